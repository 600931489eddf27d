// The ends of trips.
#include <fmt/core.h>

#include "traffic/demand/demand.hpp"

namespace throng::driving {
namespace {

std::string name_of(const Step& step, const Vehicles& vehicles, Slot slot) {
    const Timetable timetable = vehicles.timetable(slot);
    return vehicle_name(step.setup, timetable.departure, timetable.repeat, vehicles.trip(slot).id);
}

std::string road_of(const Step& step, const Vehicles& vehicles, Slot slot) {
    return step.network.describe_road(step.layout.lanes[vehicles[slot].lane].road);
}

void record_trip(const Step& step, const Vehicles& vehicles, Slot slot, Demand& demand) {
    const auto [trip, detail] = trip_so_far(step.layout, vehicles, slot, step.tick.end_time());
    demand.trips.push_back(trip);
    demand.trip_details.push_back(detail);
    ++demand.counts.arrived;
    demand.counts.trip_seconds += trip.arrive - trip.depart;
}

/// One of the kept population has reached its destination, and goes on from there.
void take_new_trip(const Step& step, Vehicles& vehicles, Slot slot) {
    TripInfo& trip = vehicles.trip(slot);
    trip.distance = -vehicles.position(slot);
    trip.ideal_seconds =
        trip.distance / vehicles.free_speed(slot, step.layout.lanes[vehicles[slot].lane].limit);
    trip.waiting = -vehicles.stood[slot];
    vehicles.depart(slot) = step.tick.end_time();
    trip.depart_lane = vehicles[slot].lane;
    trip.reroutes = 0;
    vehicles.halts[slot] = 0;
}

}  // namespace

std::pair<Trip, TripDetail> trip_so_far(const Layout& layout, const Vehicles& vehicles, Slot slot,
                                        double now) {
    const TripInfo& trip = vehicles.trip(slot);
    const Timetable timetable = vehicles.timetable(slot);
    const LaneLayout& lane = layout.lanes[vehicles[slot].lane];
    const float driven = std::min(vehicles.position(slot), lane.length);
    const float ideal_seconds = trip.ideal_seconds + driven / vehicles.free_speed(slot, lane.limit);
    const double seconds = now - vehicles.depart(slot);
    return {
        {trip.id, vehicles.depart(slot), now, trip.distance + driven, trip.waiting + vehicles.stood[slot],
         std::max(0.0, seconds - ideal_seconds)},
        {timetable.departure, timetable.repeat, timetable.type, trip.depart_lane, vehicles[slot].lane,
         timetable.depart_delay, vehicles.speeds[slot], trip.reroutes, trip.vehicle_kind,
         timetable.depart_position, timetable.depart_speed, std::max(driven, 0.0F), timetable.stop_seconds,
         vehicles[slot].speed_factor(), vehicles.halts[slot] + one_if(vehicles.stood[slot] > 0)}};
}

void end_trip(const Step& step, const Event& event, Demand& demand, Roads& roads) {
    Vehicles& vehicles = roads.vehicles;
    const Slot slot = event.slot;
    if (event.kind == Event::Kind::Removed) {
        ++demand.counts.removed;
        demand.warnings.add(
            "removed",
            fmt::format("vehicle {} was removed from {} after standing for {:.0f} s: {}",
                        name_of(step, vehicles, slot), road_of(step, vehicles, slot), vehicles.stood[slot],
                        kHoldTexts[static_cast<size_t>(vehicles.hold(slot))]));
    } else if (vehicles.trip(slot).kind == TripKind::Strays) {
        ++demand.counts.strayed;
        demand.warnings.add(
            "strayed", fmt::format("vehicle {} found no way to its destination, and ended its trip on {}",
                                   name_of(step, vehicles, slot), road_of(step, vehicles, slot)));
    } else {
        record_trip(step, vehicles, slot, demand);
    }
    if (event.kind == Event::Kind::Reached) {
        take_new_trip(step, vehicles, slot);
    } else {
        remove_vehicle(step, demand, roads, slot);
    }
}

}  // namespace throng::driving
