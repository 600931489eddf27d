// Right of way: whether the gap in the traffic with priority is long enough.
#include "traffic/follow/marks.hpp"
#include "traffic/junction/approvals.hpp"
#include "traffic/junction/merging.hpp"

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

/// The multiple of `traffic.critical_gap` that one who gives way wants to have to spare. It is least where
/// the driver sees all that comes at a glance, and most where it must look both ways from a standstill.
float caution_at(const Connector& connector, bool merges) {
    if (connector.control == Control::StopSign) return 3;
    if (merges) return 0.5F;
    return connector.waits_inside ? 0.2F : 1;
}

enum class Foes : uint8_t { All, Moving, NotYetLetOn };

/// A vehicle that will be `place` metres along `movement` within `seconds`, or kNobody.
Slot approaching(const Step& step, const Roads& roads, Slot asker, uint32_t movement,
                 const Conflict& conflict, float place, float seconds, Foes foes) {
    const Vehicles& vehicles = roads.vehicles;
    const Connector& connector = step.layout.connectors[movement];
    for (Slot slot = roads.lanes[connector.from].first; slot != kNobody; slot = vehicles[slot].follower) {
        if (vehicles.stands(slot) && (foes == Foes::Moving || !is_starting(step, vehicles, slot)))
            return kNobody;
        const float speed = vehicles.speeds[slot];
        const float distance = step.layout.lanes[connector.from].length - vehicles.position(slot);
        const float top_speed = std::max(speed, vehicles.wanted(slot, connector.limit));
        const auto reaches = [&](float metres) {
            return metres <= top_speed * seconds &&
                   seconds_to_cover(metres, speed, vehicles.accelerations[slot], top_speed) <= seconds;
        };
        if (!reaches(distance)) return kNobody;
        if (vehicles[slot].movement != movement || slot == asker) continue;
        if (foes == Foes::NotYetLetOn && vehicles.may(slot, Permit::Cleared)) continue;
        if (control_hold(step, vehicles, slot, movement, distance) != Hold::None) return kNobody;
        if (conflict.large_only && !vehicles.is(asker, Flag::Large) && !vehicles.is(slot, Flag::Large))
            continue;
        if (reaches(distance + place)) return slot;
    }
    return kNobody;
}

}  // namespace

float seconds_to_clear(const Layout& layout, const Vehicles& vehicles, const Reservation& other,
                       uint32_t movement) {
    const Connector& theirs = layout.connectors[other.movement];
    const Conflict* conflict = layout.conflict_between(movement, other.movement);
    const bool is_held = vehicles.stands(other.slot) && vehicles.hold(other.slot) == Hold::Leader;
    if (other.stage < Reservation::Stage::Granted || !other.has_room || other.passes || is_held ||
        conflict == nullptr || conflict->kind != ConflictKind::Crossing)
        return kFar;
    return seconds_to_cover(
        conflict->there_for(vehicles.is(other.slot, Flag::Large)).end - other.rear(vehicles),
        vehicles.speeds[other.slot], vehicles.accelerations[other.slot],
        vehicles.wanted(other.slot, theirs.limit));
}

Refusal yield_to_priority(const Step& step, const Roads& roads, Slot slot, const Hop& hop, bool moving_only,
                          float delay) {
    constexpr float kSharedRun = 4;  // m at the end of a merge on which the foe simply follows
    constexpr float kSlack = 1.5F;   // m by which a conflict reaches further than bodies do
    const Vehicles& vehicles = roads.vehicles;
    const Connector& connector = step.layout.connectors[hop.movement];
    const float top_speed = vehicles.wanted(slot, connector.limit);
    const float speed = vehicles.speeds[slot];
    const float distance = hop.line - vehicles.odometers[slot];
    const bool is_large = vehicles.is(slot, Flag::Large);
    const Foes later = delay > 0 ? Foes::NotYetLetOn : Foes::All;
    for (const Conflict& conflict : step.layout.conflicts_of(connector)) {
        const uint32_t other = step.layout.other_of(hop.movement, conflict);
        const Aspect aspect = step.aspects[other];
        if (conflict.kind == ConflictKind::Diverging || aspect == Aspect::Red) continue;
        const bool is_protected = connector.control == Control::Light && aspect == Aspect::Green &&
                                  step.layout.controls[other] == Control::Light;
        const bool merges = conflict.kind == ConflictKind::Merging;
        const Connector& theirs = step.layout.connectors[other];
        if ((!conflict.yields && !is_protected) || (merges && connector.zips && theirs.zips)) continue;
        const Stretch here = conflict.here_for(is_large);
        if (here.begin < -distance - kSurelyPast) continue;  // it waits in that one's way already
        const float shared = merges ? std::min(connector.length, kSharedRun) : 0;
        const float cleared_at = here.end + vehicles[slot].length - (merges ? shared : kSlack);
        const float crossing = speed > top_speed ? distance / speed + cleared_at / top_speed
                                                 : seconds_to_cover(distance + cleared_at, speed,
                                                                    vehicles.accelerations[slot], top_speed);
        float place = conflict.there_for(false).begin + kSlack;
        float seconds = delay + crossing + step.params.critical_gap * caution_at(connector, merges);
        if (merges && merging_margin(step.layout, other, hop.movement, is_large) < kFar) {
            // The foe falls in behind, and must not have to wait for the driver to gain speed.
            const float slower = std::max(0.0F, theirs.limit - top_speed);
            place = std::max(place, theirs.length - shared);
            seconds += slower * slower / (2 * vehicles.accelerations[slot] * theirs.limit);
        }
        const Slot foe = approaching(step, roads, slot, other, conflict, place, seconds,
                                     moving_only ? Foes::Moving : later);
        if (foe == kNobody) continue;
        return until_passed(vehicles, foe,
                            step.layout.lanes[vehicles[foe].lane].length - vehicles.position(foe));
    }
    return {};
}

}  // namespace throng::driving
