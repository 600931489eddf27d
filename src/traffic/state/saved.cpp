#include "traffic/state/saved.hpp"

#include <algorithm>
#include <cmath>

#include "core/validate.hpp"

namespace throng::driving {
namespace {

constexpr Expect kSavedVehicle("a vehicle");
constexpr Expect kSavedTraffic("the traffic");
/// Tables are kept by id.
constexpr uint32_t kMostSavedIds = 1U << 28U;

void validate_saved_trip(const SavedVehicle& vehicle, const RoadNetwork& network, const TrafficSetup& setup) {
    kSavedVehicle.kind(vehicle.trip_kind, SavedVehicle::TripKind::Strays);
    kSavedVehicle.within(1, kAllClasses, vehicle.access);
    kSavedVehicle.below(kVehicleKindNames.size(), vehicle.kind);
    kSavedVehicle.below_or_none(setup.types.size(), vehicle.type);
    kSavedVehicle.within(0, 2000, vehicle.width);
    kSavedVehicle.each_below(network.roads.size(), vehicle.route);
    kSavedVehicle.below(vehicle.route.size(), vehicle.index);
    kSavedVehicle.within(-1e20, INFINITY, vehicle.end_position);
    kSavedVehicle.below_or_none(setup.departures.size(), vehicle.departure);
    kSavedVehicle.that(vehicle.next_stop == kNone ||
                       (vehicle.departure != kNone &&
                        vehicle.next_stop <= setup.departures[vehicle.departure].stops.size()));
    kSavedVehicle.below_or_none(network.lanes.size(), vehicle.depart_lane);
    kSavedVehicle.up_to(1e20, vehicle.next_review, vehicle.depart, vehicle.depart_delay, vehicle.distance,
                        vehicle.ideal_seconds, vehicle.waiting);
}

void validate_saved_place(const SavedVehicle& vehicle, const RoadNetwork& network) {
    const SavedVehicle::LaneChange& change = vehicle.change;
    kSavedVehicle.flag(vehicle.large, vehicle.wreck, vehicle.siren, vehicle.braking, vehicle.gridlocked,
                       change.under_way);
    kSavedVehicle.below_or_none(network.lanes.size(), vehicle.lane, change.from, change.into);
    for (const uint32_t movement : vehicle.movements)
        kSavedVehicle.below_or_none(network.movements.size(), movement);
    kSavedVehicle.up_to(1e9, vehicle.position, change.start, change.run);
    kSavedVehicle.that(change.into == kNone || (change.from != kNone && change.run >= 1));
    if (vehicle.lane == kNone) {
        kSavedVehicle.that(vehicle.trip_kind > SavedVehicle::TripKind::Wanders && !change.under_way);
        return;
    }
    const uint32_t road = network.lanes[vehicle.lane].road;
    kSavedVehicle.that(vehicle.route[vehicle.index] == road && vehicle.depart_lane != kNone);
    const uint32_t last = vehicle.movements.front();
    kSavedVehicle.that(vehicle.position >= 0 ||
                       (last != kNone && network.movements[last].to == vehicle.lane));
    kSavedVehicle.that(!change.under_way || (change.into == vehicle.lane && change.from != vehicle.lane &&
                                             network.lanes[change.from].road == road));
    kSavedVehicle.within(0, 1e5, vehicle.speed);
    kSavedVehicle.within(1e-6, 1e6, vehicle.length);
    kSavedVehicle.within(0, kLatestSaved, vehicle.stood);
    kSavedVehicle.below(kHoldTexts.size(), vehicle.hold);
}

void validate_saved_fleet(const SavedTraffic& saved, const RoadNetwork& network, const TrafficSetup& setup) {
    kSavedTraffic.below(kMostSavedIds, saved.next_id);
    std::vector<uint32_t> without_lane;
    uint32_t least_id = 0;
    for (const SavedVehicle& vehicle : saved.vehicles) {
        kSavedVehicle.that(vehicle.id >= least_id && vehicle.id < saved.next_id);
        least_id = vehicle.id + 1;
        validate_saved_trip(vehicle, network, setup);
        validate_saved_place(vehicle, network);
        if (vehicle.lane == kNone) without_lane.push_back(vehicle.id);
    }
    std::vector<uint32_t> waiting = saved.waiting;
    std::ranges::sort(waiting);
    kSavedTraffic.that(waiting == without_lane);
    kSavedTraffic.that(saved.counters.running == saved.vehicles.size() - waiting.size());
    const auto kept = std::ranges::count_if(saved.vehicles, [](const SavedVehicle& vehicle) {
        return vehicle.trip_kind <= SavedVehicle::TripKind::Wanders;
    });
    kSavedTraffic.that(saved.counters.kept == static_cast<uint64_t>(kept));
}

void validate_saved_roads(const SavedTraffic& saved, const RoadNetwork& network) {
    const size_t roads = saved.awake ? network.roads.size() : 0;
    kSavedTraffic.that(saved.roads.size() == roads && saved.history.size() == roads &&
                       saved.delays.size() == roads);
    for (size_t i = 0; i < roads; ++i) {
        const SavedTraffic::Road& road = saved.roads[i];
        const SavedTraffic::History& history = saved.history[i];
        kSavedTraffic.flag(road.closed, road.blocked);
        kSavedTraffic.that(road.limit == 0 || (road.limit >= 0.5F && road.limit <= 100));
        kSavedTraffic.within(0, 1e20, history.seconds, history.metres, saved.delays[i],
                             road.totals.vehicle_seconds, road.totals.vehicle_metres);
        kSavedTraffic.within(0, road.totals.vehicle_seconds, history.counted.vehicle_seconds);
        kSavedTraffic.within(0, road.totals.vehicle_metres, history.counted.vehicle_metres);
    }
    const size_t junctions = saved.awake ? network.junctions.size() : 0;
    for (const SetJunction& set : saved.switches) {
        kSavedTraffic.below(junctions, set.junction);
        kSavedTraffic.below(kJunctionControlNames.size(), set.control);
        kSavedTraffic.flag(set.timing.actuated);
        kSavedTraffic.within(0, 600, set.timing.green, set.timing.amber, set.timing.all_red);
    }
    for (const SavedTraffic::Clock& clock : saved.clocks) {
        kSavedTraffic.below(junctions, clock.junction);
        kSavedTraffic.within(-INFINITY, 10 * kLatestSaved, clock.began, clock.review);
    }
    const size_t crossings = saved.awake ? network.crossings.size() : 0;
    for (const size_t size : {saved.open_crossings.size(), saved.walkers_waited.size()})
        kSavedTraffic.that(size == 0 || size == crossings);
    for (const float seconds : saved.walkers_waited) kSavedTraffic.within(0, kLatestSaved, seconds);
}

void validate_saved_incidents(const SavedTraffic& saved) {
    validate_each(saved.crashes);
    validate_each(saved.emissions);
    kSavedTraffic.each_below(saved.next_id, saved.sirens);
    for (const SavedTraffic::Accident& accident : saved.accidents) {
        kSavedTraffic.within(0, kLatestSaved, accident.time);
        kSavedTraffic.below(saved.next_id, accident.wreck);
        kSavedTraffic.below_or_none(saved.next_id, accident.rescue);
    }
    for (const SavedTraffic::Knock& knock : saved.knocks) {
        kSavedVehicle.below(saved.next_id, knock.id);
        kSavedVehicle.up_to(10, knock.offset, knock.yaw, knock.slid);
        kSavedVehicle.within(0, kLatestSaved, knock.driven, knock.age);
    }
    for (const SavedTraffic::Listener& listener : saved.listeners) {
        kSavedVehicle.below(saved.next_id, listener.id);
        kSavedVehicle.up_to(10 * kLatestSaved, listener.until);
    }
    for (const SavedTraffic::Edit& edit : saved.edits) {
        kSavedVehicle.below(saved.next_id, edit.id);
        kSavedVehicle.within(1e-7, 1e7, edit.max_velocity, edit.braking_span, edit.stop_distance, edit.length,
                             edit.acceleration);
        kSavedVehicle.up_to(1000, edit.speed_offset);
    }
}

}  // namespace

void SavedVehicle::transfer(Archive& archive) {
    archive("id", id, "trip_kind", trip_kind, "access", access, "kind", kind, "type", type, "width", width);
    archive("large", large, "lane", lane, "position", position, "speed", speed, "length", length);
    archive("stood", stood, "hold", hold, "wreck", wreck, "siren", siren, "braking", braking);
    archive("gridlocked", gridlocked, "movements", movements, "change", change, "unsettled", unsettled);
    archive("route", route, "index", index, "end_position", end_position, "next_stop", next_stop);
    archive("next_review", next_review, "depart", depart, "departure", departure, "repeat", repeat);
    archive("depart_lane", depart_lane, "depart_delay", depart_delay, "distance", distance);
    archive("ideal_seconds", ideal_seconds, "waiting", waiting, "reroutes", reroutes);
}

void SavedTraffic::Edit::transfer(Archive& archive) {
    archive("id", id, "max_velocity", max_velocity, "braking_span", braking_span, "length", length);
    archive("stop_distance", stop_distance, "acceleration", acceleration, "speed_offset", speed_offset);
}

void SavedTraffic::Tally::transfer(Archive& archive) {
    archive("vehicles", vehicles, "standing", standing, "speed", speed);
    archive("lane_changes", lane_changes, "longest_stop", longest_stop);
}

void SavedTraffic::Counters::transfer(Archive& archive) {
    archive("inserted", inserted, "running", running, "kept", kept, "arrived", arrived, "removed", removed);
    archive("withdrawn", withdrawn, "towed", towed, "strayed", strayed, "unroutable", unroutable);
    archive("accidents", accidents, "gridlocks", gridlocks, "reroutes", reroutes, "trips_due", trips_due);
    archive("trip_seconds", trip_seconds, "all", all, "last", last);
}

void SavedTraffic::transfer(Archive& archive) {
    archive("awake", awake, "dt", dt, "steps", steps, "next_id", next_id, "vehicles", vehicles);
    archive("waiting", waiting, "roads", roads, "history", history, "delays", delays, "switches", switches);
    archive("clocks", clocks, "due", due, "accidents", accidents, "knocks", knocks, "sirens", sirens);
    archive("listeners", listeners, "edits", edits, "crashes", crashes, "emissions", emissions);
    archive("open_crossings", open_crossings, "walkers_waited", walkers_waited, "counters", counters);
}

void validate(const SavedTraffic& saved, const RoadNetwork& network, const TrafficSetup& setup) {
    kSavedTraffic.flag(saved.awake);
    kSavedTraffic.that(saved.awake || (saved.next_id == 0 && saved.due.empty()));
    kSavedTraffic.within(0, 2, saved.dt);
    validate_saved_fleet(saved, network, setup);
    validate_saved_roads(saved, network);
    validate_saved_incidents(saved);
    for (const SavedTraffic::Due& due : saved.due) {
        kSavedTraffic.below(setup.departures.size(), due.departure);
        kSavedTraffic.within(0, INFINITY, due.time);
    }
}

}  // namespace throng::driving
