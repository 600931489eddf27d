#include "traffic/follow/lanes.hpp"

#include "traffic/follow/marks.hpp"
#include "traffic/junction/merging.hpp"
#include "traffic/junction/parting.hpp"
#include "traffic/lane_change/lane_change.hpp"

namespace throng::driving {
namespace {

template <class Visit>
void for_each_shadow(const Layout& layout, const Roads& roads, uint32_t lane, const Visit& visit) {
    if (roads.lanes[lane].shadows == 0) return;
    for (const LaneChange& change : roads.clusters[layout.lanes[lane].cluster].changes) {
        if (change.from == lane && roads.vehicles.odometers[change.slot] < change.end)
            visit(shadow_of(layout, roads.vehicles, change));
    }
}

/// Whether its leader will have to wait for oncoming traffic, while it could go on in the next lane.
bool may_be_held_by_turn(const Layout& layout, const Vehicles& vehicles, Slot slot) {
    constexpr float kLongLane = 100;  // m; on a shorter one the room is worth more
    const Vehicle& vehicle = vehicles[slot];
    const uint32_t theirs = vehicles[vehicle.leader].movement;
    return both(theirs != vehicle.movement, theirs != kNone, vehicles.is(slot, Flag::MayOvertake)) &&
           layout.lanes[vehicle.lane].length >= kLongLane && layout.lanes[vehicle.lane].has_neighbours() &&
           layout.connectors[theirs].waits_inside;
}

}  // namespace

Neighbour shadow_of(const Layout& layout, const Vehicles& vehicles, const LaneChange& change) {
    const float position = vehicles.odometers[change.slot] - change.origin;
    const float length = vehicles[change.slot].length;
    const float front = layout.abreast(change.into, position, change.from);
    return {change.slot, front,
            std::min(front - length, layout.abreast(change.into, position - length, change.from))};
}

Neighbour nearer_shadow(const Layout& layout, const Roads& roads, uint32_t lane, float position,
                        Neighbour nearest) {
    for_each_shadow(layout, roads, lane, [&](const Neighbour& shadow) {
        if (shadow.front > position && shadow.front < nearest.front) nearest = shadow;
    });
    return nearest;
}

Surroundings surroundings_at(const Layout& layout, const Roads& roads, uint32_t lane, float position,
                             Slot known) {
    const Vehicles& vehicles = roads.vehicles;
    Surroundings around{known, known != kNobody ? vehicles[known].follower : roads.lanes[lane].first};
    const Slot last = roads.lanes[lane].last;
    if (last != kNobody && vehicles.position(last) > position) around = {last, kNobody};
    while (around.follower != kNobody && vehicles.position(around.follower) > position)
        around.leader = std::exchange(around.follower, vehicles[around.follower].follower);
    around.ahead = nearest_ahead(layout, roads, lane, around.leader, position);
    if (around.follower != kNobody) around.behind = neighbour_of(vehicles, around.follower);
    for_each_shadow(layout, roads, lane, [&](const Neighbour& shadow) {
        if (shadow.front <= position && shadow.front > around.behind.front) around.behind = shadow;
    });
    return around;
}

Neighbour nearest_entering(const Layout& layout, const Roads& roads, uint32_t lane) {
    Neighbour nearest = kNobodyBehind;
    for (const Reservation& it : roads.clusters[layout.lanes[lane].upstream].reservations) {
        if (it.stage != Reservation::Stage::Granted || it.to != lane) continue;
        const float front =
            roads.vehicles.odometers[it.slot] - it.line - layout.connectors[it.movement].length;
        if (front > nearest.front) nearest = {it.slot, front, front - roads.vehicles[it.slot].length};
    }
    return nearest;
}

void link_ahead(const Layout& layout, Roads& roads, Slot slot) {
    Vehicles& vehicles = roads.vehicles;
    const Vehicle& vehicle = vehicles[slot];
    const float position = vehicles.position(slot);
    const Neighbour ahead =
        nearest_ahead(layout, roads, vehicle.lane, leader_in_way(layout, vehicles, slot), position);
    if (ahead.slot == kNobody) {
        vehicles.unlink(slot, Ahead);
        return;
    }
    const uint8_t on_lane = layout.lanes[vehicle.lane].curvature;
    uint8_t curvature = on_lane;
    float least = 0;
    for (const Slot each : {slot, ahead.slot}) {
        if (vehicles.is(each, Flag::Changing)) least = vehicles.gap_while_changing(slot, ahead.slot, on_lane);
        if (!vehicles.is(each, Flag::InJunction) || each == vehicle.leader) continue;
        curvature = std::max(curvature, layout.connectors[vehicles[each].via].curvature);
        least = std::max(least, kLeastGap);
    }
    float margin = 0;
    if (ahead.rear < 0 && vehicle.via != kNone && vehicles[ahead.slot].via != vehicle.via &&
        vehicles[ahead.slot].via != kNone) {
        margin = margin_behind(layout, vehicles, slot, vehicle.via, ahead.slot);
        curvature = std::max(curvature, layout.connectors[vehicles[ahead.slot].via].curvature);
        vehicles.set(slot, Flag::Looks, true);  // so that it closes up once they are on the lane
    }
    if (ahead.slot == vehicle.leader &&
        (awaits_grant(vehicles, ahead.slot) || is_over_line(layout, vehicles, ahead.slot))) {
        // It may pull forward into the junction.
        least = std::max(least, kLeastGap);
        curvature = std::max(curvature, layout.connectors[vehicles[ahead.slot].movement].curvature);
    }
    if (awaits_grant(vehicles, slot) && ahead.slot == roads.lanes[vehicle.lane].tail)
        margin = margin_behind_tail(layout, vehicle, vehicles[ahead.slot]);
    if (may_be_held_by_turn(layout, vehicles, slot)) least = std::max(least, pull_out_gap(kChangeRun));
    least = std::max(least, vehicles.gap_on_curve(slot, ahead.slot, curvature));
    vehicles.link(slot, Ahead, ahead.slot, ahead.rear - position - margin, least);
}

void relink_at_line(const Layout& layout, Roads& roads, Slot slot) {
    if (is_over_line(layout, roads.vehicles, roads.vehicles[slot].leader)) link_ahead(layout, roads, slot);
}

void relink_behind(const Layout& layout, Roads& roads, uint32_t lane, Slot follower) {
    if (follower != kNobody) {
        link_ahead(layout, roads, follower);
    } else if (nearest_entering(layout, roads, lane).slot != kNobody) {
        roads.to_arbitrate.add_cluster(layout, layout.lanes[lane].upstream);
    }
}

void wake_shadows(const Layout& layout, Roads& roads, uint32_t lane) {
    if (roads.lanes[lane].shadows != 0) roads.to_change.add_cluster(layout, layout.lanes[lane].cluster);
}

void join_lane(Roads& roads, Slot slot, uint32_t lane, Slot leader, Slot follower) {
    Vehicles& vehicles = roads.vehicles;
    LaneState& state = roads.lanes[lane];
    Vehicle& vehicle = vehicles[slot];
    vehicle.lane = lane;
    vehicle.leader = leader;
    vehicle.follower = follower;
    (leader != kNobody ? vehicles[leader].follower : state.first) = slot;
    (follower != kNobody ? vehicles[follower].leader : state.last) = slot;
    ++state.count;
    state.totals.vehicle_seconds -= roads.clock;
    state.totals.vehicle_metres -= vehicles.position(slot);
}

void leave_lane(Roads& roads, Slot slot) {
    Vehicles& vehicles = roads.vehicles;
    const Vehicle& vehicle = vehicles[slot];
    LaneState& state = roads.lanes[vehicle.lane];
    (vehicle.leader != kNobody ? vehicles[vehicle.leader].follower : state.first) = vehicle.follower;
    (vehicle.follower != kNobody ? vehicles[vehicle.follower].leader : state.last) = vehicle.leader;
    --state.count;
    state.totals.vehicle_seconds += roads.clock;
    state.totals.vehicle_metres += vehicles.position(slot);
}

void cut_in(const Step& step, Roads& roads, Slot slot, uint32_t lane, const Surroundings& around) {
    join_lane(roads, slot, lane, around.leader, around.follower);
    link_ahead(step.layout, roads, slot);
    relink_behind(step.layout, roads, lane, around.follower);
    if (roads.vehicles.has_asked(around.follower)) roads.to_arbitrate.add(step.layout.lanes[lane]);
}

void pull_out(const Step& step, Roads& roads, Slot slot) {
    const Vehicles& vehicles = roads.vehicles;
    const Vehicle& vehicle = vehicles[slot];
    if (is_off_lane(roads, slot)) return;
    leave_lane(roads, slot);
    relink_behind(step.layout, roads, vehicle.lane, vehicle.follower);
    if (vehicles.has_asked(slot) || vehicles.is(vehicle.follower, Flag::Leaves)) {
        roads.to_arbitrate.add(step.layout.lanes[vehicle.lane]);
    } else if (vehicle.follower != kNobody) {
        ask_in_time(step, roads, vehicle.follower);
    }
}

void take_aside(const Step& step, Roads& roads, Slot slot) {
    Vehicles& vehicles = roads.vehicles;
    pull_out(step, roads, slot);
    wake_shadows(step.layout, roads, vehicles[slot].lane);
    vehicles[slot].leader = vehicles[slot].follower = kNobody;
    vehicles.set(slot, Flag::Courteous | Flag::Evades, false);
    for (const LinkKind kind : {Ahead, Beyond, Beside}) vehicles.unlink(slot, kind);
}

}  // namespace throng::driving
