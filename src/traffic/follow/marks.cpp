#include "traffic/follow/marks.hpp"

#include "traffic/aside/aside.hpp"
#include "traffic/follow/lanes.hpp"
#include "traffic/lane_change/overtaking.hpp"
#include "traffic/lane_change/steering.hpp"

namespace throng::driving {
namespace {

void trigger_at(Vehicles& vehicles, Slot slot, float mark) {
    vehicles.triggers[slot] = std::min(vehicles.triggers[slot], mark);
}

/// The junction behind must hear when the rear parts from the other ways, and when it is out.
void heed_junction_behind(const Layout& layout, Vehicles& vehicles, Slot slot, float& limit) {
    const Vehicle& vehicle = vehicles[slot];
    const Connector& via = layout.connectors[vehicle.via];
    if (via.limit < limit && vehicles.position(slot) < 0) {
        limit = via.limit;
        trigger_at(vehicles, slot, vehicle.origin);
    }
    const float out = vehicle.origin + vehicle.length + 2 * kSurelyPast;
    trigger_at(vehicles, slot, vehicles.is(slot, Flag::Parting) ? out - via.length + via.parts_at : out);
    const bool spans_lane = vehicles.rear(slot) + via.length + layout.lanes[via.from].length < kSurelyPast;
    if (spans_lane) trigger_at(vehicles, slot, vehicles.odometers[slot]);
}

void heed_bends(const Step& step, Vehicles& vehicles, Slot slot) {
    const Vehicle& vehicle = vehicles[slot];
    const float fastest =
        std::max(vehicles.wanted(slot, step.layout.lanes[vehicle.lane].limit), vehicles.speeds[slot]);
    const float position = vehicles.position(slot);
    const std::span<const Bend> bends = step.layout.bends[vehicle.lane];
    const float braking = fastest * (fastest / (2 * vehicles.decelerations[slot]) + 2 * step.dt);
    auto bend = std::ranges::upper_bound(bends, position + kSurelyPast, {},
                                         [](const Bend& it) { return it.stretch.end; });
    for (; bend != bends.end(); ++bend) {
        if (bend->speed >= fastest) continue;
        const float begin = vehicle.origin + bend->stretch.begin;
        if (bend->stretch.begin <= position + kSurelyPast) {
            vehicles.wanted_speeds[slot] = std::min(vehicles.wanted_speeds[slot], bend->speed);
            trigger_at(vehicles, slot, vehicle.origin + bend->stretch.end);
        } else if (begin - braking > vehicles.triggers[slot]) {
            return;
        } else {
            slow_for(vehicles, slot, begin, bend->speed);
        }
    }
}

/// For one who has no way on from its lane. A change that is under way must be able to end.
float waiting_mark(const Step& step, const Roads& roads, Slot slot) {
    constexpr float kBeyondChange = 0.3F;  // m, since a place is approached ever more slowly
    const Vehicles& vehicles = roads.vehicles;
    const Vehicle& vehicle = vehicles[slot];
    const LaneLayout& lane = step.layout.lanes[vehicle.lane];
    if (vehicle.shift == 0) return vehicle.origin + lane.length - line_gap(vehicles, slot, lane);
    const int changes = changes_to_make(step, vehicles, slot) * (vehicle.shift > 0 ? 1 : -1);
    const float mark = vehicle.origin + last_change_place(step.layout, vehicles, slot, vehicle.lane,
                                                          vehicles.position(slot), changes);
    const LaneChange* change = change_of(step.layout, roads, slot);
    return change == nullptr ? mark : std::max(mark, change->end + kBeyondChange);
}

/// m after which places on two lanes of a bending road have drifted apart enough to renew the links between
/// them.
float run_abreast(const LaneLayout& lane) {
    constexpr float kMostDrift = 0.02F;  // m
    constexpr float kLaneWidth = 4;      // m
    return kMostDrift / (kLaneWidth * kCurvatureUnit * (lane.curvature + 1.0F));
}

}  // namespace

const LaneChange* change_of(const Layout& layout, const Roads& roads, Slot slot) {
    if (!roads.vehicles.is(slot, Flag::Changing)) return nullptr;
    const auto& changes = roads.clusters[layout.lanes[roads.vehicles[slot].lane].cluster].changes;
    const auto change = std::ranges::find(changes.rbegin(), changes.rend(), slot, &LaneChange::slot);
    return change == changes.rend() ? nullptr : &*change;
}

float end_position(const Step& step, const Vehicles& vehicles, Slot slot) {
    const float length = step.layout.lanes[vehicles[slot].lane].length;
    const uint32_t departure = vehicles.timetable(slot).departure;
    if (departure == kNone || vehicles.trip(slot).kind == TripKind::Strays) return length;
    const float given = step.setup.departures[departure].arrival_position;
    return given >= 0 ? std::min(given, length) : length;
}

void renew_speeds(const Step& step, Roads& roads, Slot slot) {
    constexpr float kLookAround = 0.7F;  // s between two looks at the lanes beside, on a fast road
    Vehicles& vehicles = roads.vehicles;
    const Vehicle& vehicle = vehicles[slot];
    const LaneLayout& lane = step.layout.lanes[vehicle.lane];
    const float odometer = vehicles.odometers[slot];
    const float line = vehicle.origin + lane.length;
    if (vehicles.slow_marks[slot] <= odometer + kSurelyPast) vehicles.slow_marks[slot] = kNowhere;
    // One who waits inside the junction gets the trigger of its line back with its grant.
    const bool waits_inside = awaits_grant(vehicles, slot) && odometer > line;
    vehicles.triggers[slot] = std::min(waits_inside ? kNowhere : line, vehicles.slow_marks[slot]);

    float limit = lane.limit;
    if (vehicles.is(slot, Flag::InJunction)) heed_junction_behind(step.layout, vehicles, slot, limit);
    vehicles.wanted_speeds[slot] = vehicles.wanted(slot, limit);
    if (lane.bends && step.params.accelerate) heed_bends(step, vehicles, slot);
    if (lane.zips && !vehicles.may(slot, Permit::Cleared)) trigger_at(vehicles, slot, line - kZipperRun);
    if (has_lane_discipline(step.params, lane))
        trigger_at(vehicles, slot, odometer + lane.limit * kLookAround);
    if (vehicles.max_velocities[slot] < kSlowVehicle) trigger_at(vehicles, slot, odometer + kSlowVehicle);

    if (!vehicles.is(slot, Flag::Changing | Flag::Stops | Flag::Leaves)) return;
    if (const LaneChange* change = change_of(step.layout, roads, slot))
        trigger_at(vehicles, slot,
                   lane.parallel ? change->end : std::min(change->end, odometer + run_abreast(lane)));
    if (vehicles.is(slot, Flag::Stops)) {
        trigger_at(vehicles, slot, vehicle.origin + stop_position(step, vehicles, slot) - kStopApproach);
    } else if (vehicles.is(slot, Flag::Leaves)) {
        trigger_at(vehicles, slot, vehicle.origin + end_position(step, vehicles, slot));
    }
}

void renew_marks(const Step& step, Roads& roads, Slot slot) {
    roads.vehicles.slow_marks[slot] = kNowhere;
    renew_speeds(step, roads, slot);
    if (!roads.vehicles.may(slot, Permit::Reserved)) stop_before_line(step, roads, slot);
}

void stop_before_line(const Step& step, Roads& roads, Slot slot) {
    Vehicles& vehicles = roads.vehicles;
    const Vehicle& vehicle = vehicles[slot];
    const LaneLayout& lane = step.layout.lanes[vehicle.lane];
    float mark = kNowhere;
    Hold reason = Hold::None;
    if (vehicle.movement != kNone) {
        mark = vehicle.origin + lane.length - line_gap(vehicles, slot, lane);
    } else if (!vehicles.is(slot, Flag::Leaves)) {
        mark = waiting_mark(step, roads, slot);
        reason = Hold::LaneChange;
    }
    if (vehicles.is(slot, Flag::Stops)) {
        const float stop = vehicle.origin + stop_position(step, vehicles, slot);
        if (reason == Hold::None || stop - kAtStop < mark) reason = Hold::Stop;
        mark = std::min(mark, stop);
    }
    vehicles.stop_marks[slot] = mark;
    vehicles.permits[slot] = static_cast<uint8_t>(reason);
    vehicles.unlink(slot, Beyond);
}

void ask_in_time(const Step& step, Roads& roads, Slot slot) {
    Vehicles& vehicles = roads.vehicles;
    const Vehicle& vehicle = vehicles[slot];
    const Slot leader = vehicle.leader;
    if (leader != kNobody && !vehicles.may(leader, Permit::Reserved) && !vehicles.is(leader, Flag::Leaves))
        return;
    if (vehicle.movement == kNone) return;
    if (vehicles.may(slot, Permit::Reserved) ||
        vehicles.stop_marks[slot] - vehicles.odometers[slot] <= sight_of(step, vehicles, slot)) {
        roads.to_arbitrate.add(step.layout.lanes[vehicle.lane]);
    } else {
        vehicles.permits[slot] |= Permit::Asks;
    }
}

}  // namespace throng::driving
