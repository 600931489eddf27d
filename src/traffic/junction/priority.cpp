// Right of way: whether the gap in the traffic with priority is long enough.
#include "traffic/junction/approvals.hpp"

namespace throng::driving {
namespace {

float seconds_to_cover(float distance, float speed, float acceleration, float top_speed) {
    speed = std::min(speed, top_speed);
    const float gaining = (top_speed * top_speed - speed * speed) / (2 * acceleration);
    if (distance >= gaining) return (top_speed - speed) / acceleration + (distance - gaining) / top_speed;
    return (std::sqrt(speed * speed + 2 * acceleration * std::max(distance, 0.0F)) - speed) / acceleration;
}

/// Whether a vehicle that stands is about to go.
bool is_starting(const Step& step, const Vehicles& vehicles, Slot slot) {
    const uint32_t movement = vehicles[slot].movement;
    switch (vehicles.hold(slot)) {
        case Hold::None: return true;
        case Hold::Leader: return vehicles[slot].leader != kNobody;
        case Hold::Light: return movement != kNone && step.aspects[movement] > Aspect::Amber;
        case Hold::CrossingTraffic: return movement != kNone && !gives_way(step, movement);
        default: return false;
    }
}

/// A vehicle that will reach the conflict by `movement` within `seconds`, or kNobody.
Slot approaching(const Step& step, const Roads& roads, Slot asker, uint32_t movement,
                 const Conflict& conflict, float seconds, bool moving_only) {
    const Vehicles& vehicles = roads.vehicles;
    const Connector& connector = step.layout.connectors[movement];
    for (Slot slot = roads.lanes[connector.from].first; slot != kNobody; slot = vehicles[slot].follower) {
        if (vehicles.stands(slot) && (moving_only || !is_starting(step, vehicles, slot))) return kNobody;
        const float speed = vehicles.speeds[slot];
        const float distance = step.layout.lanes[connector.from].length - vehicles.position(slot);
        const float top_speed = std::max(speed, vehicles.wanted(slot, connector.limit));
        const auto reaches = [&](float metres) {
            return metres <= top_speed * seconds &&
                   seconds_to_cover(metres, speed, vehicles.accelerations[slot], top_speed) <= seconds;
        };
        if (!reaches(distance)) return kNobody;
        if (vehicles[slot].movement != movement || slot == asker) continue;
        if (control_hold(step, vehicles, slot, movement, distance) != Hold::None) return kNobody;
        if (conflict.large_only && !vehicles.is(asker, Flag::Large) && !vehicles.is(slot, Flag::Large))
            continue;
        if (reaches(distance + conflict.there.begin)) return slot;
    }
    return kNobody;
}

}  // namespace

Refusal yield_to_priority(const Step& step, const Roads& roads, Slot slot, const Hop& hop, bool moving_only) {
    constexpr float kSharedRun = 4;  // m at the end of a merge on which the foe simply follows
    const Vehicles& vehicles = roads.vehicles;
    const Connector& connector = step.layout.connectors[hop.movement];
    const float top_speed = vehicles.wanted(slot, connector.limit);
    const float speed = vehicles.speeds[slot];
    const float distance = hop.line - vehicles.odometers[slot];
    for (const Conflict& conflict : step.layout.conflicts_of(connector)) {
        const uint32_t other = step.layout.other_of(hop.movement, conflict);
        const Aspect aspect = step.aspects[other];
        if (conflict.kind == ConflictKind::Diverging || aspect == Aspect::Red) continue;
        const bool is_protected = connector.control == Control::Light && aspect == Aspect::Green &&
                                  step.layout.controls[other] == Control::Light;
        if (!conflict.yields && !is_protected) continue;
        const float shared =
            conflict.kind == ConflictKind::Merging ? std::min(connector.length, kSharedRun) : 0;
        const float cleared_at = conflict.here.end + vehicles[slot].length - shared;
        const float crossing = speed > top_speed ? distance / speed + cleared_at / top_speed
                                                 : seconds_to_cover(distance + cleared_at, speed,
                                                                    vehicles.accelerations[slot], top_speed);
        const Slot foe =
            approaching(step, roads, slot, other, conflict, crossing + step.params.critical_gap, moving_only);
        if (foe == kNobody) continue;
        return until_passed(vehicles, foe,
                            step.layout.lanes[vehicles[foe].lane].length - vehicles.position(foe));
    }
    return {};
}

}  // namespace throng::driving
