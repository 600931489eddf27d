// What others can ask of the traffic.
#include <fmt/core.h>

#include "core/parallel.hpp"
#include "traffic/follow/lanes.hpp"
#include "traffic/junction/junction.hpp"
#include "traffic/junction/parting.hpp"
#include "traffic/poses.hpp"

namespace throng {
namespace {

using driving::Flag;
using driving::kFar;
using driving::Slot;

void append_path(const RoadNetwork& network, const Path& path, float from, std::vector<Point>& points) {
    for (const PathVertex& vertex : network.vertices_of(path)) {
        if (vertex.distance > from) points.push_back(path.origin + Point(vertex.at));
    }
}

/// A movement from one road into another, from `lane` if there is one.
uint32_t movement_between(const driving::State& state, uint32_t lane, uint32_t road) {
    uint32_t found = kNone;
    for (const uint32_t other : state.layout.road_lanes[state.layout.lanes[lane].road]) {
        for (const uint32_t movement : state.layout.lanes[other].movements) {
            if (state.layout.connectors[movement].to_road == road && (found == kNone || other == lane))
                found = movement;
        }
    }
    return found;
}

std::vector<Point> route_of(const driving::State& state, Slot slot, const VehicleReport& report) {
    const RoadNetwork& network = state.network();
    std::vector points{report.body.centre +
                       direction<double>(report.body.heading) * (report.body.length / 2.0)};
    if (report.movement != kNone)
        append_path(network, network.movements[report.movement].path, report.position, points);
    uint32_t lane = report.lane;
    float from = state.roads.vehicles.position(slot);
    for (const uint32_t road : state.roads.vehicles.route(slot).onward()) {
        const uint32_t movement = movement_between(state, lane, road);
        if (movement == kNone) break;
        append_path(network, network.lanes[network.movements[movement].from].path, std::exchange(from, 0),
                    points);
        append_path(network, network.movements[movement].path, 0, points);
        lane = network.movements[movement].to;
    }
    append_path(network, network.lanes[lane].path, from, points);
    return points;
}

void explain_hold(const driving::State& state, Slot slot, VehicleReport& report) {
    const driving::Roads& roads = state.roads;
    const driving::Vehicles& vehicles = roads.vehicles;
    const auto id_of = [&](Slot other) {
        return other == driving::kNobody ? kNone : vehicles.trip(other).id;
    };
    const float position = vehicles.position(slot);
    driving::Neighbour leader = nearest_ahead(state.layout, roads, report.lane,
                                              leader_in_way(state.layout, vehicles, slot), position);
    if (leader.slot == driving::kNobody && vehicles[slot].movement != kNone) {
        const driving::Connector& connector = state.layout.connectors[vehicles[slot].movement];
        leader = rearmost_on(state.layout, roads, connector.to);
        leader.rear += state.layout.lanes[report.lane].length + connector.length;
    }
    if (leader.slot != slot) report.leader = id_of(leader.slot);
    if (report.leader != kNone) report.gap = leader.rear - position;
    report.hold = vehicles.hold(slot);
    report.standing_seconds = vehicles.stood[slot];
    report.waits_for = id_of(awaited_by(state.layout, roads, slot));
    if (report.hold >= Hold::Closed && report.hold <= Hold::Siren)
        report.waits_at_junction = state.network().roads[state.layout.lanes[report.lane].road].to;
}

}  // namespace

void Traffic::append_bodies(const World& /*world*/, const TrafficParams& /*params*/, const Box& area,
                            std::vector<Body>& bodies) const {
    constexpr size_t kBodyChunk = 2048;
    std::vector<Slot> slots;
    for_each_vehicle(*state_, area, [&](Slot slot) { slots.push_back(slot); });
    const size_t first = bodies.size();
    bodies.resize(first + slots.size());
    parallel_each(slots.size(), kBodyChunk,
                  [&](size_t i) { bodies[first + i] = body_of(*state_, slots[i]); });
}

void Traffic::list_ears(const World& /*world*/, const TrafficParams& params, std::vector<Ear>& ears) const {
    ears.clear();
    // Further away, a driver who heard a siren would have nothing to do about it.
    constexpr double kEarshot = 300;  // m
    const driving::Vehicles& vehicles = state_->roads.vehicles;
    Box area;
    for (const uint32_t id : state_->incidents.sirens) {
        const Slot slot = vehicles.with_id(id);
        if (vehicles.is(slot, Flag::Siren)) area.add(Box::around(body_of(*state_, slot).centre, kEarshot));
    }
    if (area.empty() || !params.make_way) return;
    for_each_vehicle(*state_, area, [&](Slot slot) {
        const Body body = body_of(*state_, slot);
        if (!vehicles.is(slot, Flag::Siren | Flag::Wreck))
            ears.push_back({body.centre, body.id, direction(body.heading) * body.speed});
    });
}

std::optional<VehicleReport> Traffic::inspect(const World& /*world*/, uint32_t id, bool with_route) const {
    const driving::State& state = *state_;
    const driving::Vehicles& vehicles = state.roads.vehicles;
    const Slot slot = vehicles.with_id(id);
    if (slot == driving::kNobody) return {};
    VehicleReport report{.body = body_of(state, slot),
                         .attributes = attributes_of(vehicles, slot),
                         .name = name_of(id),
                         .type = std::string(type_name(state.setup, vehicles.timetable(slot).type,
                                                       vehicles.trip(slot).vehicle_kind)),
                         .lane = vehicles[slot].lane,
                         .position = vehicles.position(slot)};
    if (report.position < 0 && vehicles[slot].via != kNone) {
        report.movement = vehicles[slot].via;
        report.position += state.layout.connectors[report.movement].length;
    }
    explain_hold(state, slot, report);
    if (with_route) report.route = route_of(state, slot, report);
    return report;
}

std::string Traffic::name_of(uint32_t id) const {
    return driving::name_of(*state_, state_->roads.vehicles.with_id(id));
}

std::span<const Trip> Traffic::trips() const {
    return state_->demand.trips;
}

std::span<const TripDetail> Traffic::trip_details() const {
    return state_->demand.trip_details;
}

std::span<const Emission> Traffic::emissions() const {
    return state_->incidents.emissions;
}

std::span<const uint8_t> Traffic::open_crossings() const {
    return state_->crossings.open;
}

std::vector<Body> Traffic::turning() const {
    constexpr size_t kBodyChunk = 32;
    std::vector<Slot> slots;
    for (const uint32_t id : state_->incidents.sweeps.turning) {
        if (const Slot slot = state_->roads.vehicles.with_id(id)) slots.push_back(slot);
    }
    std::vector<Body> bodies(slots.size());
    parallel_each(slots.size(), kBodyChunk, [&](size_t n) { bodies[n] = body_of(*state_, slots[n]); });
    return bodies;
}

std::span<const Body> Traffic::sweeps() const {
    return state_->incidents.sweeps.ground;
}

Aspect Traffic::walkers_light(uint32_t crossing) const {
    return state_->is_set_up
               ? aspect_for_walkers(state_->network(), state_->layout, state_->signals, crossing)
               : Aspect::Permissive;
}

std::span<const Control> Traffic::controls() const {
    return state_->layout.controls;
}

std::span<const Aspect> Traffic::aspects() const {
    return state_->signals.aspects;
}

JunctionControl Traffic::control_of(const World& world, uint32_t junction) const {
    const auto rules = state_->layout.switched.find(junction);
    return rules == state_->layout.switched.end() ? world.map->network.junctions[junction].control
                                                  : rules->second.control;
}

std::optional<SetJunction> Traffic::switch_of(uint32_t junction) const {
    const std::vector<SetJunction>& switches = state_->signals.switches;
    const auto found = std::ranges::find(switches, junction, &SetJunction::junction);
    return found == switches.end() ? std::nullopt : std::optional(*found);
}

float Traffic::speed_limit_of(const World& world, uint32_t road) const {
    const float set = state_->is_set_up ? state_->conditions.roads[road].limit : 0;
    return set > 0 ? set : world.map->network.roads[road].speed_limit;
}

std::span<const uint32_t> Traffic::closed_roads() const {
    return state_->conditions.closed_roads;
}

std::vector<uint32_t> Traffic::gridlocked() const {
    std::vector<uint32_t> ids;
    const driving::Vehicles& vehicles = state_->roads.vehicles;
    for (const Slot slot : state_->roads.heirs) {
        if (vehicles.is(slot, Flag::Gridlocked)) ids.push_back(vehicles.trip(slot).id);
    }
    return ids;
}

RoadTotals Traffic::totals_of(uint32_t road) const {
    return state_->is_set_up ? totals_on(state_->roads, state_->layout.road_lanes[road]) : RoadTotals{};
}

RoadLoad Traffic::load_of(const World& world, uint32_t road) const {
    return state_->is_set_up ? load_on(state_->layout, state_->roads, state_->navigation, road)
                             : RoadLoad{.speed = speed_limit_of(world, road)};
}

TrafficNow Traffic::now() const {
    const driving::TripCounts& counts = state_->demand.counts;
    const driving::Tally& last = state_->statistics.last;
    const double speed = last.speed / 1000.0 / std::max<uint64_t>(last.vehicles, 1);
    const double density = counts.running == 0 ? 0 : counts.running / state_->lane_kilometres;
    return {counts.running, last.standing, state_->demand.waiting.size() + counts.trips_due,
            speed,          density,       density * speed * 3.6};
}

bool Traffic::finished(const TrafficParams& params) const {
    return state_->demand.counts.running == 0 && !state_->demand.has_more() && params.vehicles == 0 &&
           params.trips_per_hour == 0;
}

std::span<const Reading> Traffic::readings() const {
    return state_->detectors.readings();
}

std::vector<Reading> Traffic::open_readings() const {
    return state_->detectors.open_readings();
}

Figures Traffic::figures() const {
    const driving::TripCounts& it = state_->demand.counts;
    const driving::Statistics& statistics = state_->statistics;
    Figures figures{
        {"inserted", it.inserted},
        {"running", it.running},
        {"waiting", now().waiting},
        {"arrived", it.arrived},
        {"removed", it.removed},
        {"updates", statistics.all.vehicles},
        {"mean_trip_seconds", it.trip_seconds / std::max<uint64_t>(it.arrived, 1)},
        {"mean_speed", statistics.all.speed / 1000.0 / std::max<uint64_t>(statistics.all.vehicles, 1)},
        {"longest_stop_seconds", statistics.all.longest_stop},
        {"lane_changes", statistics.all.lane_changes},
        {"reroutes", statistics.reroutes},
        {"gridlocks", statistics.gridlocks},
        {"accidents", state_->incidents.wrecked},
        {"towed", state_->incidents.towed},
        {"withdrawn", it.withdrawn},
        {"strayed", it.strayed},
        {"unroutable", it.unroutable}};
    const uint64_t unfinished =
        it.running + now().waiting + it.removed + it.strayed + it.withdrawn + state_->incidents.towed;
    for (const Figures& more : {state_->journeys.figures(state_->demand, state_->roads.vehicles, unfinished),
                                state_->detectors.figures()})
        figures.insert(figures.end(), more.begin(), more.end());
    return figures;
}

uint32_t nearest_road(const RoadNetwork& network, Point place) {
    std::pair nearest{static_cast<double>(kFar), kNone};
    for (uint32_t road = 0; road < network.roads.size(); ++road) {
        const Path& path = network.lanes[network.roads[road].lanes.first].path;
        if (glm::distance(path.origin, place) - path.length > nearest.first) continue;
        nearest = std::min(
            nearest, {glm::distance(network.point_at(path, network.nearest_on(path, place)), place), road});
    }
    return nearest.second;
}

std::string vehicle_name(const TrafficSetup& setup, uint32_t departure, uint32_t repeat, uint32_t id) {
    if (departure == kNone || setup.departures[departure].id.empty()) return std::to_string(id);
    const std::string_view flow = flow_name(setup, departure);
    return flow.empty() ? setup.departures[departure].id : fmt::format("{}.{}", flow, repeat);
}

std::string_view flow_name(const TrafficSetup& setup, uint32_t departure) {
    if (departure == kNone) return {};
    const Departure& it = setup.departures[departure];
    return it.period > 0 || it.rate > 0 ? std::string_view(it.id) : std::string_view();
}

std::string_view type_name(const TrafficSetup& setup, uint32_t type, VehicleKind kind) {
    return type != kNone ? setup.types[type].id : kVehicleKindNames[static_cast<size_t>(kind)];
}

}  // namespace throng
