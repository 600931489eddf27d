// What others can ask of the traffic.
#include <fmt/core.h>

#include "traffic/traffic_state.hpp"

namespace throng {
namespace {

using driving::kFar;
using driving::Mover;

void append_path(const RoadNetwork& network, const Path& path, float from, std::vector<Point>& points) {
    for (const PathVertex& vertex : network.vertices_of(path)) {
        if (vertex.distance > from) points.push_back(path.origin + Point(vertex.at));
    }
}

/// A movement from one road into another, from `lane` if there is one.
uint32_t movement_between(const driving::State& state, uint32_t lane, uint32_t road) {
    uint32_t found = kNone;
    for (const uint32_t other : state.roads[state.layout.tracks[lane].road].lanes) {
        for (const uint32_t movement : state.layout.tracks[other].movements) {
            if (state.layout.links[movement].to_road == road && (found == kNone || other == lane))
                found = movement;
        }
    }
    return found;
}

std::vector<Point> route_of(const driving::State& state, const Mover& mover, const VehicleReport& report) {
    const RoadNetwork& network = state.network();
    std::vector points{report.body.centre + direction<double>(report.body.heading) * (mover.length / 2.0)};
    if (report.movement != kNone)
        append_path(network, network.movements[report.movement].path, report.position, points);
    uint32_t lane = report.lane;
    float from = mover.position;
    for (const uint32_t road :
         std::span(state.fleet.routes[mover.slot]).subspan(state.fleet.progress[mover.slot].index + 1)) {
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

/// With its position as seen from the vehicle's lane.
driving::Tail leader_of(const driving::State& state, const Mover& mover) {
    const uint32_t lane = state.lane_of(mover);
    const driving::LaneState& own = state.lanes[lane];
    if (&mover != own.movers.data()) return {(&mover - 1)->rear(), 0, (&mover - 1)->slot};
    if (own.tail.slot != kNone || mover.movement == kNone) return own.tail;
    const driving::Link& link = state.layout.links[mover.movement];
    const std::vector<Mover>& next = state.lanes[link.to].movers;
    if (next.empty() || &next.back() == &mover) return {};
    return {state.layout.tracks[lane].length + link.length + next.back().rear(), 0, next.back().slot};
}

void explain_hold(const driving::State& state, const Mover& mover, VehicleReport& report) {
    const auto id_of = [&](uint32_t slot) { return slot == kNone ? kNone : state.fleet.progress[slot].id; };
    const driving::Tail leader = leader_of(state, mover);
    report.leader = id_of(leader.slot);
    if (report.leader != kNone) report.gap = leader.position - mover.position;
    report.hold = mover.hold;
    report.standing_seconds = mover.stood;
    const driving::LaneState& lane = state.lanes[report.lane];
    const bool first = &mover == lane.movers.data();
    if (mover.hold == Hold::Leader)
        report.waits_for = report.leader != kNone || !first ? report.leader : id_of(lane.waits_for);
    const bool at_junction = mover.hold >= Hold::Closed && mover.hold <= Hold::Siren;
    if (at_junction)
        report.waits_at_junction = state.network().roads[state.layout.tracks[report.lane].road].to;
    if (first && mover.hold >= Hold::Accident && (at_junction || mover.hold == Hold::Courtesy)) {
        report.waits_for = id_of(lane.waits_for);
    }
}

}  // namespace

void Traffic::append_bodies(const World& /*world*/, const TrafficParams& /*params*/, const Box& area,
                            std::vector<Body>& bodies) const {
    constexpr size_t kBodyChunk = 2048;
    std::vector<const Mover*> movers;
    for_each_vehicle(*state_, area, [&](uint32_t /*lane*/, const Mover& mover) { movers.push_back(&mover); });
    const size_t first = bodies.size();
    bodies.resize(first + movers.size());
    parallel_each(movers.size(), kBodyChunk,
                  [&](size_t i) { bodies[first + i] = body_of(*state_, *movers[i]); });
}

void Traffic::append_ears(const World& /*world*/, const TrafficParams& params, std::vector<Ear>& ears) const {
    // Further away, a driver who heard a siren would have nothing to do about it.
    constexpr double kEarshot = 300;  // m
    Box area;
    for (const uint32_t id : state_->sirens) {
        const Mover* mover = state_->with_id(id);
        if (mover != nullptr && mover->is(Mover::Siren))
            area.add(Box::around(body_of(*state_, *mover).centre, kEarshot));
    }
    if (area.empty() || !params.make_way) return;
    for_each_vehicle(*state_, area, [&](uint32_t /*lane*/, const Mover& mover) {
        const Body body = body_of(*state_, mover);
        if (!mover.is(Mover::Siren | Mover::Wreck))
            ears.push_back({body.centre, body.id, direction(body.heading) * body.speed});
    });
}

std::optional<VehicleReport> Traffic::inspect(const World& /*world*/, uint32_t id, bool with_route) const {
    const driving::State& state = *state_;
    const Mover* mover = state.with_id(id);
    if (mover == nullptr) return {};
    const driving::Papers& papers = state.fleet.papers[mover->slot];
    VehicleReport report{.body = body_of(state, *mover),
                         .attributes = attributes_of(*mover),
                         .name = vehicle_name(state.setup, papers.departure, papers.repeat, id),
                         .type = papers.type != kNone
                                     ? state.setup.types[papers.type].id
                                     : std::string(kVehicleKindNames[static_cast<size_t>(papers.kind)]),
                         .lane = state.lane_of(*mover),
                         .position = mover->position};
    if (mover->position < 0) {
        report.movement = state.fleet.progress[mover->slot].trail[0];
        report.position += state.layout.links[report.movement].length;
    }
    explain_hold(state, *mover, report);
    if (with_route) report.route = route_of(state, *mover, report);
    return report;
}

std::span<const Trip> Traffic::trips() const {
    return state_->trips;
}

std::span<const TripDetail> Traffic::trip_details() const {
    return state_->trip_details;
}

std::span<const Emission> Traffic::emissions() const {
    return state_->emissions;
}

std::span<const uint8_t> Traffic::open_crossings() const {
    return state_->open_crossings;
}

Aspect Traffic::walkers_light(uint32_t crossing) const {
    return state_->signal_of.empty() ? Aspect::Permissive : driving::aspect_for_walkers(*state_, crossing);
}

std::span<const Control> Traffic::controls() const {
    return state_->layout.controls;
}

std::span<const Aspect> Traffic::aspects() const {
    return state_->aspects;
}

JunctionControl Traffic::control_of(const World& world, uint32_t junction) const {
    return state_->layout.control_of(world.map->network, junction);
}

float Traffic::speed_limit_of(const World& world, uint32_t road) const {
    const float set = state_->awake ? state_->roads[road].limit : 0;
    return set > 0 ? set : world.map->network.roads[road].speed_limit;
}

std::span<const uint32_t> Traffic::closed_roads() const {
    return state_->closed_roads;
}

std::vector<uint32_t> Traffic::gridlocked() const {
    std::vector<uint32_t> ids;
    if (state_->counters.gridlocks == 0) return ids;
    state_->busy_roads.for_each([&](uint32_t road) {
        for (const uint32_t lane : state_->roads[road].lanes) {
            const std::vector<Mover>& movers = state_->lanes[lane].movers;
            if (!movers.empty() && movers.front().is(Mover::Gridlocked))
                ids.push_back(state_->fleet.progress[movers.front().slot].id);
        }
    });
    return ids;
}

RoadTotals Traffic::totals_of(uint32_t road) const {
    return state_->awake ? state_->roads[road].totals : RoadTotals{};
}

RoadLoad Traffic::load_of(const World& world, uint32_t road) const {
    return state_->awake ? load_on(*state_, road) : RoadLoad{.speed = speed_limit_of(world, road)};
}

TrafficNow Traffic::now() const {
    const driving::Counters& counters = state_->counters;
    const double speed = counters.last.speed / 1000.0 / std::max<uint64_t>(counters.last.vehicles, 1);
    const double density = counters.running == 0 ? 0 : counters.running / state_->lane_kilometres;
    return {counters.running, counters.last.standing, state_->waiting.size() + counters.trips_due, speed,
            density,          density * speed * 3.6};
}

bool Traffic::finished(const TrafficParams& params) const {
    return state_->counters.running == 0 && state_->due.empty() && state_->waiting.empty() &&
           params.vehicles == 0 && params.trips_per_hour == 0;
}

Figures Traffic::figures() const {
    const driving::Counters& it = state_->counters;
    return {{"inserted", it.inserted},
            {"running", it.running},
            {"waiting", now().waiting},
            {"arrived", it.arrived},
            {"removed", it.removed},
            {"updates", it.all.vehicles},
            {"mean_trip_seconds", it.trip_seconds / std::max<uint64_t>(it.arrived, 1)},
            {"mean_speed", it.all.speed / 1000.0 / std::max<uint64_t>(it.all.vehicles, 1)},
            {"longest_stop_seconds", it.all.longest_stop},
            {"lane_changes", it.all.lane_changes},
            {"reroutes", it.reroutes},
            {"gridlocks", it.gridlocks},
            {"accidents", it.accidents},
            {"towed", it.towed},
            {"withdrawn", it.withdrawn},
            {"strayed", it.strayed},
            {"unroutable", it.unroutable}};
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
    const Departure& it = setup.departures[departure];
    return it.period > 0 || it.rate > 0 ? fmt::format("{}.{}", it.id, repeat) : it.id;
}

}  // namespace throng
