#include "traffic/junction/lane_room.hpp"

#include "traffic/follow/lanes.hpp"
#include "traffic/follow/marks.hpp"
#include "traffic/junction/junction.hpp"
#include "traffic/lane_change/steering.hpp"

namespace throng::driving {
namespace {

/// m along its lane that the front of a moving vehicle can be counted on to reach, whatever is ahead of it.
float furthest_on_lane(const Step& step, const Vehicles& vehicles, Slot slot) {
    const Vehicle& vehicle = vehicles[slot];
    if (!vehicles.is(slot, Flag::Courteous | Flag::Stops | Flag::Shifts)) return kFar;
    if (vehicles.is(slot, Flag::Courteous)) return vehicles.position(slot);
    if (vehicles.is(slot, Flag::Stops)) return stop_position(step, vehicles, slot);
    return vehicle.movement != kNone ? kFar
                                     : last_change_place(step.layout, vehicles, slot, vehicle.lane,
                                                         vehicles.position(slot), vehicle.shift);
}

/// Of one who moves, and `is_own` unless it is a tail or a shadow. A driver who misjudged the room in a dead
/// end would block its way out, so there nobody is counted on.
bool is_sure_to_leave(const Layout& layout, const Roads& roads, uint32_t lane, const Neighbour& it,
                      bool is_own) {
    const Vehicles& vehicles = roads.vehicles;
    if (layout.lanes[lane].dead_end) return false;
    if (!is_own) return it.front > layout.lanes[lane].length && roads.lanes[lane].tail_has_room;
    return (vehicles.is(it.slot, Flag::Leaves) && vehicles[it.slot].leader == kNobody) ||
           (vehicles.statuses[it.slot] & Status::HadRoom) != 0;
}

/// m more than usual that others keep behind it on that curve. The way out of a tail may bend more sharply.
float extra_behind_on(const Layout& layout, const Roads& roads, uint32_t lane, Slot slot, uint8_t curvature) {
    const Vehicles& vehicles = roads.vehicles;
    const float extra = vehicles.extra_behind(slot, curvature);
    if (slot != roads.lanes[lane].tail || vehicles[slot].via == kNone) return extra;
    const float on_way_out =
        vehicles.gap_on_curve(slot, slot, layout.connectors[vehicles[slot].via].curvature);
    return extra +
           std::max(0.0F, on_way_out - std::max(kLeastGap, vehicles.gap_on_curve(slot, slot, curvature)));
}

uint8_t curvature_behind(const Layout& layout, const Vehicle& vehicle) {
    return vehicle.via == kNone ? 0 : layout.connectors[vehicle.via].curvature;
}

}  // namespace

Slot room_taker(const Step& step, const Roads& roads, uint32_t lane, Slot last, float metres,
                uint8_t curvature) {
    const Vehicles& vehicles = roads.vehicles;
    const LaneLayout& layout = step.layout.lanes[lane];
    Slot next = last;
    Neighbour seen = kNobodyBehind;
    for (Slot counted = kNobody;; counted = seen.slot) {
        seen = nearest_ahead(step.layout, roads, lane, next, seen.front);
        const bool fits = metres <= layout.length;
        if (seen.slot == kNobody) return fits ? kNobody : counted;
        metres += extra_behind_on(step.layout, roads, lane, seen.slot, std::max(curvature, layout.curvature));
        if (seen.rear >= metres && fits) return kNobody;
        const bool is_own = seen.slot == next;
        if (vehicles.speeds[seen.slot] < kQueueSpeed || !fits) return seen.slot;
        if (is_own && furthest_on_lane(step, vehicles, next) - vehicles[next].length < metres) return next;
        if (is_sure_to_leave(step.layout, roads, lane, seen, is_own)) return kNobody;
        if (!is_own && seen.front > layout.length) return seen.slot;
        curvature = is_own ? curvature_behind(step.layout, vehicles[next]) : 0;
        metres += vehicles[seen.slot].length +
                  vehicles.gap_in_queue(seen.slot, std::max(curvature, layout.curvature));
        if (is_own) next = vehicles[next].leader;
    }
}

bool takes_promised_room(const Step& step, const Roads& roads, uint32_t lane, float space, float rank) {
    // One who stands where a lane simply goes on is in nobody's way, unless a short lane leaves others no
    // room.
    const auto counts_on_room = [&](uint32_t movement) {
        const Connector& connector = step.layout.connectors[movement];
        return !connector.plain || step.layout.lanes[connector.from].inside_cluster ||
               step.layout.lanes[lane].inside_cluster;
    };
    float promised = 0;
    for (const Reservation& it : roads.clusters[step.layout.lanes[lane].upstream].reservations) {
        if (it.stage == Reservation::Stage::Entered || it.to != lane) continue;
        if (it.stage == Reservation::Stage::Requested && rank_of(step, roads.vehicles, it.slot) < rank)
            continue;
        if (it.passes) return true;
        if (counts_on_room(it.movement)) promised += it.room;
    }
    const Slot last = roads.lanes[lane].last;
    const bool is_entering =
        roads.vehicles.is(last, Flag::InJunction) && counts_on_room(roads.vehicles[last].via);
    if (promised == 0 && !is_entering) return false;
    return promised + space > step.layout.lanes[lane].length ||
           room_taker(step, roads, lane, last, promised + space) != kNobody;
}

}  // namespace throng::driving
