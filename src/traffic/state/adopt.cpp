// Taking up traffic in its plain saved form. Only this derives reservations, links and marks; a snapshot of
// the engine's own columns holds them all.
#include "core/validate.hpp"
#include "traffic/follow/lanes.hpp"
#include "traffic/junction/junction.hpp"
#include "traffic/lane_change/steering.hpp"
#include "traffic/state/saved.hpp"

namespace throng::driving {
namespace {

constexpr Expect kSavedVehicle("a vehicle");
constexpr Expect kSavedTraffic("the traffic");
/// Tables are kept by id.
constexpr uint32_t kMostSavedIds = 1U << 28U;

void validate_saved_trip(const SavedVehicle& vehicle, const RoadNetwork& network, const TrafficSetup& setup) {
    kSavedVehicle.kind(vehicle.trip_kind, TripKind::Strays);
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
        kSavedVehicle.that(vehicle.trip_kind > TripKind::Wanders && !change.under_way);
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
    const auto kept = std::ranges::count_if(
        saved.vehicles, [](const SavedVehicle& vehicle) { return vehicle.trip_kind <= TripKind::Wanders; });
    kSavedTraffic.that(saved.counters.kept == static_cast<uint64_t>(kept));
}

void adopt_settings(const SavedTraffic& saved, State& state) {
    const SavedTraffic::Counters& counters = saved.counters;
    state.dt = saved.dt;
    state.steps = saved.steps;
    state.roads.clock = state.roads.sorted_at = saved.steps * saved.dt;
    state.roads.vehicles.slot_of.assign(saved.next_id, kNobody);
    state.signals = {saved.switches, saved.clocks};
    state.crossings = {saved.open_crossings, saved.walkers_waited};
    state.incidents = {saved.accidents, saved.knocks,    saved.sirens,       saved.listeners,
                       saved.crashes,   saved.emissions, counters.accidents, counters.towed};
    state.statistics = {counters.all, counters.last, counters.gridlocks, counters.reroutes};
    state.demand.due = saved.due;
    state.demand.edits = saved.edits;
    state.demand.counts = {counters.inserted,  counters.running,     counters.kept,    counters.arrived,
                           counters.removed,   counters.withdrawn,   counters.strayed, counters.unroutable,
                           counters.trips_due, counters.trip_seconds};
    state.navigation.delays = saved.delays;
    state.navigation.history.clear();
    for (const SavedTraffic::History& it : saved.history)
        state.navigation.history.push_back({it.counted, it.seconds, it.metres});
    state.conditions.roads.clear();
    for (const SavedTraffic::Road& it : saved.roads)
        state.conditions.roads.push_back({it.limit, it.closed, it.blocked});
}

Slot adopt_trip(const SavedVehicle& it, Vehicles& vehicles) {
    const Slot slot = vehicles.add_blanks(1);
    vehicles.slot_of.pop_back();
    vehicles.slot_of[it.id] = slot;
    vehicles.trip(slot) = {.id = it.id,
                           .depart_lane = it.depart_lane,
                           .distance = it.distance,
                           .ideal_seconds = it.ideal_seconds,
                           .waiting = it.waiting,
                           .reroutes = static_cast<uint8_t>(std::min<uint32_t>(it.reroutes, UINT8_MAX)),
                           .kind = it.trip_kind,
                           .vehicle_kind = it.kind};
    vehicles.depart(slot) = it.depart;
    vehicles.route(slot).set_access(it.access);
    vehicles.route(slot).assign(it.route);
    vehicles.route(slot).index = it.index;
    if (!is_kept(it.trip_kind))
        vehicles.own_timetable(slot) = {it.departure, it.repeat, it.type, it.next_stop, it.depart_delay};
    vehicles.set(slot, Flag::Ends, it.end_position < kFar);
    vehicles.set(slot, Flag::RoutedLarge, it.large);
    vehicles.set(slot, Flag::HasStops, it.next_stop != kNone);
    return slot;
}

/// Reserves each connector that some of the vehicle is still on, and remembers the way that it came.
void adopt_way_behind(const Layout& layout, const SavedVehicle& it, Slot slot, Roads& roads) {
    constexpr uint32_t kByte = 8;
    Vehicles& vehicles = roads.vehicles;
    uint32_t lane = it.lane;
    float line = vehicles[slot].origin;
    for (uint32_t depth = 0; depth < it.movements.size(); ++depth) {
        const uint32_t movement = it.movements[depth];
        if (movement == kNone || layout.connectors[movement].to != lane) return;
        const Connector& connector = layout.connectors[movement];
        line -= connector.length;
        const float rear = -line - it.length;
        if (depth == 0) {
            vehicles[slot].via = movement;
            vehicles.set(slot, Flag::InJunction, rear < connector.length);
            vehicles.set(slot, Flag::Parting, rear < connector.parts_at);
        } else {
            vehicles.trip(slot).trail |= uint32_t{connector.entry} << (kByte * (depth - 1));
        }
        const uint32_t cluster = layout.lanes[lane = connector.from].cluster;
        if (rear < connector.length && cluster == layout.lanes[it.lane].upstream) {
            roads.clusters[cluster].reservations.push_back({.slot = slot,
                                                            .movement = movement,
                                                            .from = connector.from,
                                                            .to = connector.to,
                                                            .line = line,
                                                            .stage = Reservation::Stage::Entered,
                                                            .has_room = true,
                                                            .parting = rear < connector.parts_at});
        }
        line -= layout.lanes[lane].length;
    }
}

void adopt_place(const Step& step, const SavedVehicle& it, Slot slot, Roads& roads) {
    Vehicles& vehicles = roads.vehicles;
    vehicles.odometers[slot] = 0;
    vehicles.speeds[slot] = it.speed;
    vehicles.stood[slot] = it.stood;
    vehicles.statuses[slot] = static_cast<uint8_t>(it.hold) | (it.braking ? Status::Braking : 0);
    vehicles[slot].origin = -it.position;
    vehicles[slot].length = it.length;
    vehicles[slot].unsettled = it.unsettled;
    vehicles.set(slot, Flag::Absent, false);
    vehicles.set(slot, Flag::Wreck, it.wreck);
    vehicles.set(slot, Flag::Gridlocked, it.gridlocked);
    const Surroundings around = surroundings_at(step.layout, roads, it.lane, it.position);
    join_lane(roads, slot, it.lane, around.leader, around.follower);
    steer(step, vehicles, slot);

    const LaneLayout& lane = step.layout.lanes[it.lane];
    if (it.change.under_way) {
        const float start = it.change.start - it.position;
        roads.clusters[lane.cluster].changes.push_back(
            {slot, it.change.from, it.lane, -it.position, start, start + it.change.run});
        ++roads.lanes[it.change.from].shadows;
        vehicles.set(slot, Flag::Changing, true);
    } else {
        adopt_way_behind(step.layout, it, slot, roads);
    }
    // Those who are among junctions, or too near one to stop, get their reservations first.
    const bool is_committed =
        (lane.inside_cluster && lane.length < it.length + 1) ||
        !vehicles.can_stop_within(slot, lane.length - it.position, 2 * kAmberDeceleration);
    vehicles[slot].inherited = is_committed ? UINT16_MAX : 0;
    if (is_committed || it.gridlocked) roads.heirs.push_back(slot);
}

}  // namespace

void adopt(const SavedTraffic& saved, State& state) {
    kSavedTraffic.flag(saved.awake);
    for (const SavedTraffic::Road& road : saved.roads) kSavedTraffic.flag(road.closed, road.blocked);
    kSavedTraffic.that(saved.awake || saved.next_id == 0);
    validate_saved_fleet(saved, state.network(), state.setup);
    state = {.map = state.map, .setup = std::move(state.setup), .seed = state.seed};
    if (saved.awake) state.set_up();
    adopt_settings(saved, state);
    validate_settings(state);
    if (!saved.awake) return;
    state.derive();

    Roads& roads = state.roads;
    for (uint32_t road = 0; road < saved.roads.size(); ++road)
        roads.lanes[state.layout.road_lanes[road].first].totals = saved.roads[road].totals;
    // The next step draws the drivers again, by the run's own parameters, and links them.
    const TrafficParams params;
    const Step step = state.step_for(params, {.dt = 1});
    for (const SavedVehicle& vehicle : saved.vehicles) {
        const Slot slot = adopt_trip(vehicle, roads.vehicles);
        roads.vehicles.set(slot, Flag::Siren, vehicle.siren);
        draw_driver(step, state.demand.edits, roads.vehicles, slot);
        if (vehicle.lane != kNone) adopt_place(step, vehicle, slot, roads);
    }
    for (const uint32_t id : saved.waiting) state.demand.waiting.push_back(roads.vehicles.slot_of[id]);
    for (const SavedVehicle& vehicle : saved.vehicles) {
        if (const Slot slot = roads.vehicles.with_id(vehicle.id)) link_ahead(state.layout, roads, slot);
    }
}

}  // namespace throng::driving
