#include "core/error.hpp"
#include "core/overloaded.hpp"
#include "traffic/drive/stages.hpp"

namespace throng::driving {
namespace {

bool is_within(float value, float least, float most) {
    return value >= least && value <= most;
}

bool exists(State& state, std::string_view what, uint32_t index, size_t count) {
    if (index >= count)
        state.warnings.push_back(fmt::format("there is no {} {}: the map has {}", what, index, count));
    return index < count;
}

Mover* vehicle_on_road(State& state, uint32_t id) {
    Mover* mover = state.with_id(id);
    if (mover == nullptr) state.warnings.push_back(fmt::format("vehicle {} is not on the road", id));
    return mover;
}

void set_junction(State& state, const SetJunction& set) {
    const RoadNetwork& network = state.network();
    if (!is_within(set.timing.green, 0, 600) || !is_within(set.timing.amber, 0, 60) ||
        !is_within(set.timing.all_red, 0, 60)) {
        throw InputError(
            "junction {}: green must lie between 0 and 600 s, amber and all-red between 0 and 60 s",
            set.junction);
    }
    if (!exists(state, "junction", set.junction, network.junctions.size())) return;
    std::erase_if(state.switches, [&](const SetJunction& old) { return old.junction == set.junction; });
    std::erase_if(state.clocks, [&](const SignalClock& clock) { return clock.junction == set.junction; });
    state.switches.push_back(set);
    state.layout.set_rules(network, set.junction, make_rules(network, set.junction, set.control, set.timing));
    wire_signals(state);
}

void set_speed_limit(State& state, const SetSpeedLimit& set) {
    if (set.limit != 0 && !is_within(set.limit, 0.5F, 100)) {
        throw InputError("road {}: a speed limit lies between 0.5 and 100 m/s, or is 0 for the map's; not {}",
                         set.road, set.limit);
    }
    if (!exists(state, "road", set.road, state.roads.size())) return;
    state.roads[set.road].limit = set.limit;
    state.layout.set_limit(state.network(), set.road, set.limit);
    update_delay(state, set.road);
}

void close_road(State& state, const CloseRoad& close) {
    if (!exists(state, "road", close.road, state.roads.size())) return;
    state.roads[close.road].closed = close.closed;
    std::erase(state.closed_roads, close.road);
    if (close.closed) state.closed_roads.push_back(close.road);
    update_delay(state, close.road);
}

void wreck_vehicle(const Step& step, const WreckVehicle& command) {
    std::pair nearest{std::numeric_limits<double>::infinity(), command.vehicle};
    if (command.vehicle == kNone) {
        for_each_vehicle(step.state, Box::everywhere(), [&](uint32_t /*lane*/, const Mover& mover) {
            const Body body = body_of(step.state, mover);
            if (!mover.is(Mover::Wreck))
                nearest = std::min(nearest, {glm::distance(body.centre, command.near), body.id});
        });
    }
    if (nearest.second == kNone) {
        step.state.warnings.emplace_back("there is no vehicle to wreck");
    } else if (Mover* mover = vehicle_on_road(step.state, nearest.second)) {
        wreck(step, *mover);
    }
}

void edit_vehicle(const Step& step, const EditVehicle& edit) {
    const VehicleAttributes& it = edit.attributes;
    if (!is_within(it.max_velocity, 0.1F, 200) || !is_within(it.stop_distance, 0.01F, 50) ||
        !is_within(it.length, 0.5F, 100) || !is_within(it.brake_distance, it.stop_distance + 0.01F, 1e4F) ||
        !is_within(it.acceleration, 0.01F, 50) || !is_within(it.speed_offset, -50, 50)) {
        throw InputError(
            "vehicle {}: an attribute is out of range, or the brake distance is not above the stop distance",
            edit.vehicle);
    }
    if (Mover* mover = vehicle_on_road(step.state, edit.vehicle)) edit_driver(step, *mover, it);
}

void send_across(const Step& step, const SendEmergency& send) {
    const uint32_t from = nearest_road(step.network, send.from);
    const uint32_t to = nearest_road(step.network, send.to);
    if (from != kNone && to != kNone && send_emergency(step, from, to) != kNone) return;
    step.state.warnings.push_back(
        fmt::format("no road leads an emergency vehicle from ({:.0f}, {:.0f}) to ({:.0f}, {:.0f})",
                    send.from.x, send.from.y, send.to.x, send.to.y));
}

}  // namespace

void apply_command(const Step& step, const TrafficCommand& command) {
    State& state = step.state;
    std::visit(Overloaded{[&](const SetJunction& set) { set_junction(state, set); },
                          [&](const SetSpeedLimit& set) { set_speed_limit(state, set); },
                          [&](const CloseRoad& close) { close_road(state, close); },
                          [&](const WreckVehicle& which) { wreck_vehicle(step, which); },
                          [&](const KnockVehicle& hit) {
                              if (!std::isfinite(glm::length(hit.velocity)))
                                  throw InputError("the velocity of a knock must be finite");
                              if (Mover* mover = vehicle_on_road(state, hit.vehicle))
                                  knock(step, *mover, hit.velocity);
                          },
                          [&](const EditVehicle& edit) { edit_vehicle(step, edit); },
                          [&](const SendEmergency& send) { send_across(step, send); }},
               command);
}

}  // namespace throng::driving
