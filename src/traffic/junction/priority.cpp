// Right of way: whether the gap in the traffic with priority is long enough.
#include "traffic/follow/marks.hpp"
#include "traffic/junction/approvals.hpp"
#include "traffic/junction/merging.hpp"
#include "traffic/junction/parting.hpp"

namespace throng::driving {
namespace {

float seconds_to_cover(float distance, float speed, float acceleration, float top_speed) {
    speed = std::min(speed, top_speed);
    const float gaining = (top_speed * top_speed - speed * speed) / (2 * acceleration);
    if (distance >= gaining) return (top_speed - speed) / acceleration + (distance - gaining) / top_speed;
    return (std::sqrt(speed * speed + 2 * acceleration * std::max(distance, 0.0F)) - speed) / acceleration;
}

/// Whether a vehicle that stands is about to go.
bool is_starting(const Step& step, const Vehicles& vehicles, Slot slot, bool shares_room) {
    const uint32_t movement = vehicles[slot].movement;
    switch (vehicles.hold(slot)) {
        case Hold::None: return true;
        case Hold::Leader: return vehicles[slot].leader != kNobody;
        case Hold::Light:
            // Without a light of its own, it waits for one further on.
            return movement != kNone && step.layout.connectors[movement].control == Control::Light &&
                   step.aspects[movement] > Aspect::Amber;
        case Hold::NoRoom: return shares_room;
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

bool must_yield(const Step& step, uint32_t movement, const Conflict& conflict) {
    const uint32_t other = step.layout.other_of(movement, conflict);
    const Connector& own = step.layout.connectors[movement];
    const Connector& theirs = step.layout.connectors[other];
    if (conflict.kind == ConflictKind::Diverging || step.aspects[other] == Aspect::Red) return false;
    const bool is_protected = own.control == Control::Light && theirs.control == Control::Light &&
                              step.aspects[other] == Aspect::Green;
    const bool takes_turns = conflict.kind == ConflictKind::Merging && own.zips && theirs.zips;
    return (conflict.yields || is_protected) && !takes_turns;
}

/// Nobody with priority may be `place` metres along its connector within `seconds`.
struct NeededGap {
    float place = 0;
    float seconds = 0;
};

NeededGap gap_for(const Step& step, const Vehicles& vehicles, Slot slot, const Hop& hop,
                  const Conflict& conflict) {
    constexpr float kSharedRun = 4;  // m at the end of a merge on which the foe simply follows
    constexpr float kSlack = 1.5F;   // m by which a conflict reaches further than bodies do
    const Connector& own = step.layout.connectors[hop.movement];
    const uint32_t other = step.layout.other_of(hop.movement, conflict);
    const bool merges = conflict.kind == ConflictKind::Merging;
    const bool is_large = vehicles.is(slot, Flag::Large);
    const float spare = merges ? std::min(own.length, kSharedRun) : kSlack;
    const float cleared_at = conflict.here_for(is_large).end + vehicles[slot].length - spare;
    const float distance = hop.line - vehicles.odometers[slot];
    const float speed = vehicles.speeds[slot];
    const float top_speed = vehicles.wanted(slot, own.limit);
    const float crossing = speed > top_speed ? distance / speed + cleared_at / top_speed
                                             : seconds_to_cover(distance + cleared_at, speed,
                                                                vehicles.accelerations[slot], top_speed);
    NeededGap gap{conflict.there_for(false).begin + kSlack,
                  crossing + step.params.critical_gap * caution_at(own, merges)};
    if (!merges || merging_margin(step.layout, other, hop.movement, is_large) == kFar) return gap;
    // The foe falls in behind, and must not have to wait for the driver to gain speed.
    const Connector& theirs = step.layout.connectors[other];
    const float slower = std::max(0.0F, theirs.limit - top_speed);
    gap.place = std::max(gap.place, theirs.length - spare);
    gap.seconds += slower * slower / (2 * vehicles.accelerations[slot] * theirs.limit);
    return gap;
}

/// The first on the lane, or the one behind those who wait inside the junction if it can pass them.
Slot first_to_cross(const Layout& layout, const Roads& roads, uint32_t lane) {
    const Vehicles& vehicles = roads.vehicles;
    const Slot first = roads.lanes[lane].first;
    Slot slot = first;
    while (is_over_line(layout, vehicles, slot)) slot = vehicles[slot].follower;
    return slot != kNobody && leader_in_way(layout, vehicles, slot) == kNobody ? slot : first;
}

enum class Foes : uint8_t { All, Moving, NotYetLetOn };

/// A vehicle that will be `place` metres along `movement` within `seconds`, or kNobody.
Slot approaching(const Step& step, const Roads& roads, Slot asker, uint32_t movement,
                 const Conflict& conflict, float place, float seconds, Foes foes) {
    const Vehicles& vehicles = roads.vehicles;
    const Connector& connector = step.layout.connectors[movement];
    // At a light, room that comes free is first of all for those with a full green.
    const bool shares_room = conflict.kind == ConflictKind::Merging && connector.control == Control::Light;
    for (Slot slot = first_to_cross(step.layout, roads, connector.from); slot != kNobody;
         slot = vehicles[slot].follower) {
        if (vehicles.stands(slot) &&
            (foes == Foes::Moving ||
             !is_starting(step, vehicles, slot, shares_room && vehicles[slot].movement == movement)))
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

bool is_across_before(const Step& step, const Vehicles& vehicles, Slot slot, const Hop& hop,
                      const Reservation& other) {
    const Conflict* conflict = step.layout.conflict_between(hop.movement, other.movement);
    if (conflict == nullptr || conflict->kind == ConflictKind::Diverging) return false;
    const NeededGap gap = gap_for(step, vehicles, slot, hop, *conflict);
    const float speed = vehicles.speeds[other.slot];
    const float top_speed =
        std::max(speed, vehicles.wanted(other.slot, step.layout.connectors[other.movement].limit));
    return seconds_to_cover(gap.place - other.front(vehicles), speed, vehicles.accelerations[other.slot],
                            top_speed) > gap.seconds;
}

Refusal yield_to_priority(const Step& step, const Roads& roads, Slot slot, const Hop& hop, bool moving_only,
                          float delay) {
    const Vehicles& vehicles = roads.vehicles;
    const Foes later = delay > 0 ? Foes::NotYetLetOn : Foes::All;
    const float front = vehicles.odometers[slot] - hop.line;
    for (const Conflict& conflict : step.layout.conflicts_of(step.layout.connectors[hop.movement])) {
        // Where it stands in the way already, to wait would help nobody.
        if (!must_yield(step, hop.movement, conflict) ||
            conflict.here_for(vehicles.is(slot, Flag::Large)).begin < front - kSurelyPast)
            continue;
        const NeededGap gap = gap_for(step, vehicles, slot, hop, conflict);
        const Slot foe =
            approaching(step, roads, slot, step.layout.other_of(hop.movement, conflict), conflict, gap.place,
                        delay + gap.seconds, moving_only ? Foes::Moving : later);
        if (foe == kNobody) continue;
        return until_passed(vehicles, foe,
                            step.layout.lanes[vehicles[foe].lane].length - vehicles.position(foe));
    }
    return {};
}

}  // namespace throng::driving
