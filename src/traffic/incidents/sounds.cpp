// The sounds that traffic makes, and what drivers do when they hear a siren.
#include "traffic/follow/marks.hpp"
#include "traffic/lane_change/steering.hpp"
#include "traffic/poses.hpp"

namespace throng::driving {
namespace {

/// m ahead of a siren within which the way is cleared.
constexpr float kSirenLead = 120;
/// s after which drivers go on, since the emergency vehicle may be waiting for them to.
constexpr float kSirenStall = 8;

/// Notes the lanes and junctions that the emergency vehicle is about to use.
void mark_way_of(const Layout& layout, const Vehicles& vehicles, Slot slot, Conditions& conditions) {
    uint32_t lane = vehicles[slot].lane;
    uint32_t movement = vehicles[slot].movement;
    float distance = -vehicles.position(slot);
    for (uint32_t index = vehicles.route(slot).index + 1; distance < kSirenLead; ++index) {
        conditions.siren_lanes.push_back(lane);
        distance += layout.lanes[lane].length;
        if (movement == kNone || distance > kSirenLead) break;
        if (vehicles.stood[slot] < kSirenStall)
            conditions.siren_clusters.push_back(layout.lanes[lane].cluster);
        distance += layout.connectors[movement].length;
        lane = layout.connectors[movement].to;
        movement = steering_for(layout, vehicles, slot, lane, index, 0).movement;
    }
}

/// The junction ahead treats the vehicle by these flags, so it must hear of a change.
bool set_for_junction(const Step& step, Roads& roads, Slot slot, uint32_t flag, bool on) {
    if (roads.vehicles.is(slot, flag) == on) return false;
    roads.vehicles.set(slot, flag, on);
    roads.vehicles.permits[slot] |= Permit::Calls;
    roads.to_arbitrate.add(step.layout.lanes[roads.vehicles[slot].lane]);
    return true;
}

/// Switches each siren as the parameters say, and forgets the vehicles that are no longer on a call.
void sound_sirens(const Step& step, State& state) {
    Vehicles& vehicles = state.roads.vehicles;
    Conditions& conditions = state.conditions;
    conditions.siren_lanes.clear();
    conditions.siren_clusters.clear();
    std::erase_if(state.incidents.sirens, [&](uint32_t id) {
        const Slot slot = vehicles.slot_of[id];
        const bool on_call = slot != kNobody && vehicles.trip(slot).kind == TripKind::Rescue;
        if (vehicles.is(slot, Flag::Absent)) return !on_call;
        const bool sounds = on_call && step.params.sirens && !vehicles.is(slot, Flag::Wreck);
        if (set_for_junction(step, state.roads, slot, Flag::Siren, sounds)) {
            draw_driver(step, state.demand.edits, vehicles, slot);
            renew_speeds(step, state.roads, slot);
        }
        if (sounds) mark_way_of(step.layout, vehicles, slot, conditions);
        return !on_call;
    });
    std::ranges::sort(conditions.siren_lanes);
    std::ranges::sort(conditions.siren_clusters);
    for (const uint32_t cluster : conditions.siren_clusters)
        state.roads.to_arbitrate.add_cluster(step.layout, cluster);
}

bool is_behind_siren(const Vehicles& vehicles, Slot slot) {
    while (slot != kNobody && !vehicles.is(slot, Flag::Siren)) slot = vehicles[slot].leader;
    return slot != kNobody;
}

void note_hearings(const Step& step, std::span<const Hearing> hearings, std::vector<Listener>& listeners) {
    for (const Hearing& hearing : hearings) {
        if (hearing.source != Source::Siren || hearing.intensity < step.params.siren_threshold) continue;
        auto place = std::ranges::lower_bound(listeners, hearing.listener, {}, &Listener::id);
        if (place == listeners.end() || place->id != hearing.listener)
            place = listeners.insert(place, {0, hearing.listener});
        place->until = step.tick.time + 2 * step.params.siren_interval + 1;
    }
}

}  // namespace

void react_to_sirens(const Step& step, std::span<const Hearing> hearings, State& state) {
    const Vehicles& vehicles = state.roads.vehicles;
    sound_sirens(step, state);
    note_hearings(step, hearings, state.incidents.listeners);
    std::erase_if(state.incidents.listeners, [&](const Listener& listener) {
        const Slot slot = vehicles.with_id(listener.id);
        if (slot == kNobody) return true;
        const bool hears =
            step.params.make_way && step.tick.time < listener.until && !vehicles.is(slot, Flag::Siren);
        const bool in_way = hears &&
                            std::ranges::binary_search(state.conditions.siren_lanes, vehicles[slot].lane) &&
                            !is_behind_siren(vehicles, slot);
        set_for_junction(step, state.roads, slot, Flag::ClearsWay, in_way);
        set_for_junction(step, state.roads, slot, Flag::Yields, hears && !in_way);
        return !hears;
    });
}

void make_sounds(const Step& step, State& state) {
    const Vehicles& vehicles = state.roads.vehicles;
    Incidents& incidents = state.incidents;
    const auto emit = [&](Slot slot, Source source) {
        incidents.emissions.push_back({body_of(state, slot).centre, step.tick.end_time(), source});
    };
    for (const Emission& crash : incidents.crashes)
        incidents.emissions.push_back({crash.at, step.tick.time, Source::Crash});
    incidents.crashes.clear();
    for (const uint32_t id : incidents.sirens) {
        const Slot slot = vehicles.with_id(id);
        if (slot != kNobody && vehicles.is(slot, Flag::Siren) && step.every(step.params.siren_interval))
            emit(slot, Source::Siren);
    }
    if (!step.params.engines) return;
    const double interval = step.params.engine_interval;
    for_each_vehicle(state, Box::everywhere(), [&](Slot slot) {
        if (!vehicles.stands(slot) &&
            step.every(interval, Random(0, "engine", vehicles.trip(slot).id).uniform(0, interval)))
            emit(slot, Source::Engine);
    });
}

}  // namespace throng::driving
