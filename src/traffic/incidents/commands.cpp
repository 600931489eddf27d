#include "core/error.hpp"
#include "core/overloaded.hpp"
#include "traffic/poses.hpp"
#include "traffic/remote/remote.hpp"

namespace throng::driving {
namespace {

bool is_within(float value, float least, float most) {
    return value >= least && value <= most;
}

bool exists(State& state, std::string_view what, uint32_t index, size_t count) {
    if (index >= count)
        state.demand.warnings.add(fmt::format("there is no {} {}: the map has {}", what, index, count));
    return index < count;
}

Slot vehicle_on_road(State& state, uint32_t id) {
    const Slot slot = state.roads.vehicles.with_id(id);
    if (slot == kNobody) state.demand.warnings.add(fmt::format("vehicle {} is not on the road", id));
    return slot;
}

void set_junction(const Step& step, const SetJunction& set, State& state) {
    const RoadNetwork& network = state.network();
    if (!is_within(set.timing.green, 0, 600) || !is_within(set.timing.amber, 0, 60) ||
        !is_within(set.timing.all_red, 0, 60)) {
        throw InputError(
            "junction {}: green must lie between 0 and 600 s, amber and all-red between 0 and 60 s",
            set.junction);
    }
    if (!is_within(set.timing.offset, -kLatestOffset, kLatestOffset))
        throw InputError("junction {}: the offset must lie within {} s of 0", set.junction, kLatestOffset);
    if (!exists(state, "junction", set.junction, network.junctions.size())) return;
    JunctionRules rules = set.as_mapped ? rules_of(network, set.junction)
                                        : make_rules(network, set.junction, set.control, set.timing);
    std::erase_if(state.signals.switches,
                  [&](const SetJunction& old) { return old.junction == set.junction; });
    if (!set.as_mapped) state.signals.switches.push_back(set);
    state.layout.set_rules(set.junction, std::move(rules));
    rewire_signals(step, state.roads, set.junction, state.signals);
    state.is_stale = true;
}

void set_speed_limit(const Step& step, const SetSpeedLimit& set, State& state) {
    if (set.limit != 0 && !is_within(set.limit, 0.5F, 100)) {
        throw InputError("road {}: a speed limit lies between 0.5 and 100 m/s, or is 0 for the map's; not {}",
                         set.road, set.limit);
    }
    if (!exists(state, "road", set.road, state.conditions.roads.size())) return;
    state.conditions.roads[set.road].limit = set.limit;
    state.layout.set_limit(set.road, set.limit);
    update_delay(step, state.navigation, set.road);
    state.is_stale = true;
}

void close_road(const Step& step, const CloseRoad& close, State& state) {
    if (!exists(state, "road", close.road, state.conditions.roads.size())) return;
    state.conditions.roads[close.road].closed = close.closed;
    std::vector<uint32_t>& closed = state.conditions.closed_roads;
    std::erase(closed, close.road);
    if (close.closed) closed.insert(std::ranges::lower_bound(closed, close.road), close.road);
    update_delay(step, state.navigation, close.road);
    const uint32_t kerb = state.layout.road_lanes[close.road].first;
    state.roads.to_arbitrate.add_cluster(state.layout, state.layout.lanes[kerb].upstream);
}

void wreck_vehicle(const Step& step, const WreckVehicle& command, State& state) {
    std::pair nearest{std::numeric_limits<double>::infinity(), command.vehicle};
    if (command.vehicle == kNone) {
        for_each_vehicle(state, Box::everywhere(), [&](Slot slot) {
            const Body body = body_of(state, slot);
            if (!state.roads.vehicles.is(slot, Flag::Wreck))
                nearest = std::min(nearest, {glm::distance(body.centre, command.near), body.id});
        });
    }
    if (nearest.second == kNone) {
        state.demand.warnings.add("there is no vehicle to wreck");
    } else if (const Slot slot = vehicle_on_road(state, nearest.second)) {
        wreck(step, slot, state);
    }
}

void edit_vehicle(const Step& step, const EditVehicle& edit, State& state) {
    const VehicleAttributes& it = edit.attributes;
    if (!is_within(it.max_velocity, 0.1F, 200) || !is_within(it.stop_distance, 0.01F, 50) ||
        !is_within(it.length, 0.5F, 100) || !is_within(it.brake_distance, it.stop_distance + 0.01F, 1e4F) ||
        !is_within(it.acceleration, 0.01F, 50) || !is_within(it.speed_offset, -50, 50)) {
        throw InputError(
            "vehicle {}: an attribute is out of range, or the brake distance is not above the stop distance",
            edit.vehicle);
    }
    if (const Slot slot = vehicle_on_road(state, edit.vehicle)) {
        edit_driver(step, state.demand, state.roads.vehicles, slot, it);
        state.is_stale = true;
    }
}

void send_across(const Step& step, const SendEmergency& send, State& state) {
    const uint32_t from = nearest_road(step.network, send.from);
    const uint32_t to = nearest_road(step.network, send.to);
    if (from != kNone && to != kNone && send_emergency(step, from, to, state) != kNone) return;
    state.demand.warnings.add(
        fmt::format("no road leads an emergency vehicle from ({:.0f}, {:.0f}) to ({:.0f}, {:.0f})",
                    send.from.x, send.from.y, send.to.x, send.to.y));
}

}  // namespace

void apply_command(const Step& step, const TrafficCommand& command, State& state) {
    std::visit(Overloaded{[&](const SetJunction& set) { set_junction(step, set, state); },
                          [&](const SetSpeedLimit& set) { set_speed_limit(step, set, state); },
                          [&](const CloseRoad& close) { close_road(step, close, state); },
                          [&](const WreckVehicle& which) { wreck_vehicle(step, which, state); },
                          [&](const KnockVehicle& hit) {
                              if (!std::isfinite(glm::length(hit.velocity)))
                                  throw InputError("the velocity of a knock must be finite");
                              if (const Slot slot = vehicle_on_road(state, hit.vehicle))
                                  knock(step, slot, hit.velocity, state);
                          },
                          [&](const EditVehicle& edit) { edit_vehicle(step, edit, state); },
                          [&](const SendEmergency& send) { send_across(step, send, state); },
                          [&](const auto& remote) { obey(step, remote, state); }},
               command);
}

}  // namespace throng::driving
