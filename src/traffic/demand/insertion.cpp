// Putting one vehicle on the road, and taking one off.
#include "traffic/demand/demand.hpp"
#include "traffic/demand/placement.hpp"
#include "traffic/follow/marks.hpp"
#include "traffic/junction/junction.hpp"
#include "traffic/junction/lane_room.hpp"
#include "traffic/lane_change/lane_change.hpp"
#include "traffic/lane_change/steering.hpp"

namespace throng::driving {
namespace {

void insert_between(const Step& step, Roads& roads, Slot slot, uint32_t lane, float position,
                    const Surroundings& around, Scratch& scratch) {
    Vehicles& vehicles = roads.vehicles;
    const LaneLayout& layout = step.layout.lanes[lane];
    TripInfo& trip = vehicles.trip(slot);
    trip.depart_lane = lane;
    trip.distance = -position;
    trip.ideal_seconds = -position / vehicles.free_speed(slot, layout.limit);
    if (step.tick.time > vehicles.depart(slot))
        vehicles.own_timetable(slot).depart_delay =
            static_cast<float>(step.tick.time - vehicles.depart(slot));
    vehicles.depart(slot) = step.tick.time;

    vehicles.odometers[slot] = 0;
    vehicles[slot].origin = -position;
    vehicles.set(slot, Flag::Absent, false);
    cut_in(step, roads, slot, lane, around);
    wake_shadows(step.layout, roads, lane);
    if (vehicles.route(slot).empty()) {
        vehicles.route(slot).assign(std::span(&layout.road, 1));
        scratch.events.push_back({slot, Event::Kind::Unplanned});
    } else if (!steer(step, vehicles, slot)) {
        scratch.events.push_back({slot, Event::Kind::Missed});
    }
    pick_shorter_queue(step, roads, slot);
    renew_marks(step, roads, slot);
    ask_in_time(step, roads, slot);
    ++scratch.started;
}

}  // namespace

void describe_vehicle(const Step& step, Vehicles& vehicles, Slot slot, TripKind trip_kind, VehicleKind kind) {
    const uint32_t type = vehicles.timetable(slot).type;
    const VehicleType* given = type == kNone ? nullptr : &step.setup.types[type];
    const ClassMask access = given != nullptr ? mask_of(given->vehicle_class) : access_of(step.params, kind);
    vehicles.trip(slot).kind = trip_kind;
    vehicles.trip(slot).vehicle_kind = given != nullptr ? given->kind : kind;
    vehicles.route(slot).set_access(access);
    vehicles.set(slot, Flag::Ends, !is_kept(trip_kind));
    vehicles.set(slot, Flag::RoutedLarge, given != nullptr || (access & kLargeClasses) != 0);
}

Slot create_vehicle(const Step& step, Demand& demand, Vehicles& vehicles, TripKind trip_kind,
                    VehicleKind kind) {
    const Slot slot = vehicles.add_blanks(1);
    describe_vehicle(step, vehicles, slot, trip_kind, kind);
    vehicles.depart(slot) = step.tick.time;
    demand.counts.kept += is_kept(trip_kind) ? 1 : 0;
    return slot;
}

void uncreate_vehicle(Demand& demand, Vehicles& vehicles) {
    demand.counts.kept -= is_kept(vehicles.trip(vehicles.used - 1).kind) ? 1 : 0;
    vehicles.drop_last();
}

void destroy_vehicle(Demand& demand, Vehicles& vehicles, Slot slot) {
    const TripInfo& trip = vehicles.trip(slot);
    demand.counts.kept -= is_kept(trip.kind) ? 1 : 0;
    std::erase_if(demand.edits, [&](const Edit& edit) { return edit.id == trip.id; });
    vehicles.release(slot);
}

void insert_vehicle(const Step& step, Roads& roads, Slot slot, uint32_t lane, float position,
                    Scratch& scratch) {
    insert_between(step, roads, slot, lane, position, surroundings_at(step.layout, roads, lane, position),
                   scratch);
}

bool try_to_insert(const Step& step, Roads& roads, Slot slot, uint32_t lane, float position, float speed,
                   Scratch& scratch) {
    Vehicles& vehicles = roads.vehicles;
    const LaneLayout& layout = step.layout.lanes[lane];
    const Surroundings around = surroundings_at(step.layout, roads, lane, position);
    const float rear = position - vehicles[slot].length;
    float gap = around.ahead.rear - position;
    for (const Blockage& blockage : step.conditions.blockages_on(lane)) {
        if (blockage.stretch.end > rear - 1) gap = std::min(gap, blockage.stretch.begin - position);
    }
    const float least = vehicles.gap_while_changing(slot, around.ahead.slot, layout.curvature);
    if (gap < std::max(vehicles.stop_distances[slot], least) || step.conditions.roads[layout.road].closed)
        return false;
    // One who passes through a short lane has reserved its way beyond, which the newcomer might need.
    if (layout.inside_cluster && vehicles.may(around.behind.slot, Permit::Reserved)) return false;

    const float deceleration = vehicles.decelerations[slot];
    const float time_gap = vehicles.time_gaps[slot];
    speed = std::min({speed, vehicles.wanted(slot, layout.limit),
                      speed_before_line(step, vehicles, slot, lane, position),
                      approach_speed(gap - vehicles.stop_distances[slot], vehicles.speeds[around.ahead.slot],
                                     deceleration, time_gap)});
    vehicles.speeds[slot] = speed;
    const float held_up =
        vehicles.stands(around.behind.slot) ? rank_of(step, vehicles, around.behind.slot) : 0;
    if (!leaves_room_behind(step.layout, roads, slot, lane, around, rear, {time_gap / 2, deceleration}) ||
        held_up >= step.params.patience || takes_promised_room(step, roads, lane, vehicles.space(slot))) {
        vehicles.speeds[slot] = 0;
        return false;
    }
    insert_between(step, roads, slot, lane, position, around, scratch);
    return true;
}

void count_insertions(const Step& step, Demand& demand, Navigation& navigation, Roads& roads,
                      Scratches& scratches) {
    for (Scratch& scratch : scratches) {
        demand.counts.inserted += scratch.started;
        demand.counts.running += std::exchange(scratch.started, 0);
        navigation.requests.insert(navigation.requests.end(), scratch.events.begin(), scratch.events.end());
        scratch.events.clear();
    }
    plan_routes(step, navigation, roads, scratches);
}

void remove_vehicle(const Step& step, Demand& demand, Roads& roads, Slot slot) {
    const uint32_t lane = roads.vehicles[slot].lane;
    pull_out(step, roads, slot);
    wake_shadows(step.layout, roads, lane);
    drop_shadow(step, roads, slot);
    vacate_junctions(step, roads, slot);
    --demand.counts.running;
    destroy_vehicle(demand, roads.vehicles, slot);
}

}  // namespace throng::driving
