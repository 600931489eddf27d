#include "traffic/demand/diversions.hpp"
#include "traffic/follow/lanes.hpp"
#include "traffic/follow/marks.hpp"
#include "traffic/junction/junction.hpp"
#include "traffic/lane_change/steering.hpp"
#include "traffic/remote/remote.hpp"
#include "world/validate.hpp"

namespace throng::driving {
namespace {

/// m/s: the models divide by the speed that a driver wants.
constexpr float kLeastCap = 1e-5F;

/// It is on the road, or waits to set off.
Slot slot_with(const Vehicles& vehicles, uint32_t id) {
    if (id >= vehicles.slot_of.size() || vehicles.slot_of[id] == kNobody)
        throw InputError("there is no vehicle {}", static_cast<int32_t>(id));
    return vehicles.slot_of[id];
}

void require_roads(const RoadNetwork& network, std::span<const uint32_t> via) {
    if (via.empty()) throw InputError("a route needs at least one road");
    for (const uint32_t road : via) {
        if (road >= network.roads.size())
            throw InputError("there is no road {}: the map has {}", static_cast<int32_t>(road),
                             network.roads.size());
    }
}

Route route_via(const Step& step, std::span<const uint32_t> via, ClassMask access, State& state) {
    Route route;
    route.set_access(access);
    prepare_router(step.network, state.navigation);
    if (route_through(step, state.navigation, route, via, state.scratches.front())) return route;
    throw InputError("there is no way that the vehicle may take from {} to {}{}",
                     step.network.describe_road(via.front()), step.network.describe_road(via.back()),
                     via.size() > 2 ? " through the roads that were given" : "");
}

Departure departure_of(const AddVehicle& it, const State& state) {
    require_roads(state.network(), it.via);
    const Expect vehicle("an added vehicle");
    vehicle.below_or_none(state.setup.types.size(), it.type);
    vehicle.below(kVehicleKindNames.size(), it.kind);
    const IndexRange lanes = state.network().roads[it.via.front()].lanes;
    if (it.lane != kNone && it.lane >= lanes.count) {
        throw InputError("{} has no lane {}: it has {}, counted from 0 at the kerb",
                         state.network().describe_road(it.via.front()), static_cast<int32_t>(it.lane),
                         lanes.count);
    }
    if (std::isnan(it.speed) || it.speed < 0 || !std::isfinite(it.position))
        throw InputError("a vehicle sets off at a finite position, with a speed of 0 or more");
    Departure departure{.id = it.name,
                        .via = it.via,
                        .lane_choice = it.lane == kNone ? DepartLane::Best : DepartLane::Given,
                        .lane = static_cast<uint8_t>(it.lane),
                        .place = it.position < 0 ? DepartPlace::Base : DepartPlace::Given,
                        .position = std::max(it.position, 0.0F),
                        .speed = it.speed};
    if (it.type != kNone) departure.types = {{it.type}};
    return departure;
}

/// How many roads after its own a vehicle has reserved its way onto.
size_t roads_reserved(const Step& step, const Roads& roads, Slot slot) {
    if (roads.vehicles.is(slot, Flag::Absent)) return 0;
    const ClusterState& cluster = roads.clusters[step.layout.lanes[roads.vehicles[slot].lane].cluster];
    return std::ranges::count_if(cluster.reservations,
                                 [&](const Reservation& it) { return it.slot == slot && it.is_pending(); });
}

/// From the vehicle's road on. One who has pulled forward into a junction crosses that first.
std::vector<uint32_t> way_through(const Step& step, std::span<const uint32_t> via, Slot slot, State& state) {
    const Vehicles& vehicles = state.roads.vehicles;
    const Route& route = vehicles.route(slot);
    const bool is_bound = !vehicles.is(slot, Flag::Absent) && is_over_line(step.layout, vehicles, slot);
    const auto fixed =
        route.roads().subspan(route.index, 1 + (is_bound ? roads_reserved(step, state.roads, slot) : 0));
    std::vector<uint32_t> stations(fixed.begin(), fixed.end());
    for (const uint32_t road : fixed) via = via.subspan(!via.empty() && via.front() == road ? 1 : 0);
    stations.insert(stations.end(), via.begin(), via.end());

    const Route found = route_via(step, stations, route.access(), state);
    return {found.roads().begin(), found.roads().end()};
}

}  // namespace

void obey(const Step& step, const AddVehicle& command, State& state) {
    Departure departure = departure_of(command, state);
    Vehicles& vehicles = state.roads.vehicles;
    const TripKind kind = command.via.size() > 2 ? TripKind::Pinned : TripKind::Trip;
    const ClassMask access = command.type != kNone ? mask_of(step.setup.types[command.type].vehicle_class)
                                                   : access_of(step.params, command.kind);
    Route route = route_via(step, command.via, access, state);
    const Slot slot = create_vehicle(step, state.demand, vehicles, kind, command.kind);
    vehicles.own_timetable(slot) = {static_cast<uint32_t>(state.setup.departures.size()), 0, command.type};
    describe_vehicle(step, vehicles, slot, kind, command.kind);
    vehicles.route(slot) = std::move(route);
    state.setup.departures.push_back(std::move(departure));
    state.added.push_back(command);
    draw_driver(step, {}, vehicles, slot);
    if (!step.setup.diversions.empty())
        divert(step, state.navigation, vehicles, slot, state.scratches.front());
    state.demand.waiting.push_back(slot);
}

void obey(const Step& step, const RemoveVehicle& command, State& state) {
    Vehicles& vehicles = state.roads.vehicles;
    const Slot slot = slot_with(vehicles, command.vehicle);
    if (vehicles.is(slot, Flag::Absent)) {
        std::erase(state.demand.waiting, slot);
        destroy_vehicle(state.demand, vehicles, slot);
    } else {
        state.journeys.add_end(vehicles, {slot, Event::Kind::Removed});
        ++state.demand.counts.removed;
        remove_vehicle(step, state.demand, state.roads, slot);
    }
}

void obey(const Step& step, const RerouteVehicle& command, State& state) {
    Roads& roads = state.roads;
    Vehicles& vehicles = roads.vehicles;
    const Slot slot = slot_with(vehicles, command.vehicle);
    require_roads(step.network, command.via);
    std::vector<uint32_t> way = way_through(step, command.via, slot, state);

    Route& route = vehicles.route(slot);
    const uint32_t index = route.index;
    const auto reserved = route.roads().subspan(index, 1 + roads_reserved(step, roads, slot));
    const bool turns_off = std::ranges::mismatch(reserved, way).in1 != reserved.end();
    way.insert(way.begin(), route.roads().begin(), route.roads().begin() + index);
    route.assign(way);
    route.index = index;
    TripInfo& trip = vehicles.trip(slot);
    state.demand.counts.kept -= one_if(is_kept(trip.kind));
    trip.kind = command.via.size() > 1 ? TripKind::Pinned : TripKind::Trip;
    trip.reroutes += one_if(trip.reroutes < UINT8_MAX);
    vehicles.set(slot, Flag::Ends, true);
    if (vehicles.is(slot, Flag::Absent)) return;

    if (turns_off || !vehicles.may(slot, Permit::Reserved)) cancel_reservations(step, roads, slot);
    if (!steer(step, vehicles, slot)) state.navigation.requests.push_back({slot, Event::Kind::Missed});
    renew_marks(step, roads, slot);
    relink_at_line(step.layout, roads, slot);
    roads.to_arbitrate.add(step.layout.lanes[vehicles[slot].lane]);
    plan_routes(step, state.navigation, roads, state.scratches);
}

void obey(const Step& step, const CapSpeed& command, State& state) {
    Vehicles& vehicles = state.roads.vehicles;
    const Slot slot = slot_with(vehicles, command.vehicle);
    if (std::isnan(command.speed) || command.speed < 0)
        throw InputError("a vehicle's speed is 0 or more, and not {}", command.speed);
    std::vector<Edit>& edits = state.demand.edits;
    const auto found = std::ranges::find(edits, command.vehicle, &Edit::id);
    Edit& edit = found != edits.end() ? *found : edits.emplace_back(Edit{command.vehicle});
    edit.speed_cap = std::max(command.speed, kLeastCap);
    vehicles.own_timetable(slot);
    draw_driver(step, {&edit, 1}, vehicles, slot);
    if (!vehicles.is(slot, Flag::Absent)) renew_speeds(step, state.roads, slot);
}

void take_up_remote(State& state) {
    constexpr Expect kSignal("a signal");
    for (const ReplacePlan& it : state.signals.plans) {
        kSignal.below(state.network().junctions.size(), it.junction);
        validate(it.plan);
    }
    for (const SignalClock& clock : state.signals.clocks) {
        kSignal.below(state.network().junctions.size(), clock.junction);
        kSignal.within(-1, kLatestOffset, clock.lasts);
        for (const Aspect aspect : clock.held) kSignal.kind(aspect, Aspect::Green);
    }
    for (const Edit& edit : state.demand.edits) Expect("a vehicle").within(kLeastCap, kFar, edit.speed_cap);
    for (const AddVehicle& it : state.added) state.setup.departures.push_back(departure_of(it, state));
}

}  // namespace throng::driving
