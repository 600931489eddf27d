#include "traffic/drive.hpp"

#include <algorithm>

#include "world/generate.hpp"

namespace throng::test {

World world_of(RoadNetwork network) {
    return {.bounds = Box::around({0, 0}, 2000), .map = std::make_shared<const Map>(Map{std::move(network)})};
}

RoadNetwork crossroads(Sign sign, size_t lanes) {
    StreetPlan plan;
    const uint32_t middle = plan.add_node({0, 0});
    const auto edge = [&](Point at) {
        plan.nodes.push_back({.at = at, .map_edge = true});
        return static_cast<uint32_t>(plan.nodes.size() - 1);
    };
    plan.add_way({edge(kWest), middle, edge(kEast)}, Street::two_way(lanes, kTownLimit)).road_class =
        RoadClass::Primary;
    plan.add_way({edge(kSouth), middle, edge(kNorth)}, Street::two_way(1, kTownLimit));
    plan.nodes[middle].sign = sign;
    return build_network(plan);
}

RoadNetwork straight_road(size_t lanes, double length) {
    StreetPlan plan;
    plan.nodes = {{.at = {0, 0}, .map_edge = true}, {.at = {length, 0}, .map_edge = true}};
    plan.add_way({0, 1}, Street::one_way(lanes, kTownLimit));
    return build_network(plan);
}

uint32_t add_edge(StreetPlan& plan, Point at) {
    plan.nodes.push_back({.at = at, .map_edge = true});
    return static_cast<uint32_t>(plan.nodes.size() - 1);
}

RoadNetwork roundabout(double radius) {
    constexpr uint32_t kNodes = 16;
    StreetPlan plan;
    std::vector<uint32_t> ring;
    ring.reserve(kNodes + 1);
    for (uint32_t i = 0; i < kNodes; ++i)
        ring.push_back(plan.add_node(direction(kTau * i / kNodes) * radius));
    ring.push_back(ring.front());
    plan.add_way(ring, Street::one_way(1, kTownLimit)).roundabout = true;
    uint32_t mouth = 0;
    for (const Point end : {kEast, kNorth, kWest, kSouth})
        plan.add_way({std::exchange(mouth, mouth + kNodes / 4), add_edge(plan, end)},
                     Street::two_way(1, kTownLimit));
    return build_network(plan);
}

std::vector<uint32_t> edge_roads(const RoadNetwork& network, Point from, Point to) {
    const auto road_with = [&](uint32_t Road::* end, Point place) -> uint32_t {
        return std::ranges::find(network.roads, junction_at(network, place), end) - network.roads.begin();
    };
    return {road_with(&Road::from, from), road_with(&Road::to, to)};
}

World generated(const std::string& kind, double size) {
    if (kind == "ring")
        return generate_world({.generate = Generator::Ring, .length = size, .speed_limit = 40}, 1);
    if (kind == "grid")
        return generate_world({.generate = Generator::Grid, .blocks = static_cast<int>(size)}, 1);
    return generate_world({.size = {size, size * 2 / 3}, .generate = Generator::Town}, 1);
}

uint32_t junction_at(const RoadNetwork& network, Point place) {
    const auto distance = [&](const Junction& junction) { return glm::distance(junction.centre, place); };
    return std::ranges::min_element(network.junctions, {}, distance) - network.junctions.begin();
}

uint32_t road_between(const RoadNetwork& network, Point from, Point to) {
    const std::pair ends(junction_at(network, from), junction_at(network, to));
    const auto road =
        std::ranges::find(network.roads, ends, [](const Road& it) { return std::pair(it.from, it.to); });
    REQUIRE(road != network.roads.end());
    return road - network.roads.begin();
}

Departure across(const RoadNetwork& network, Point from, Point to, double time) {
    return {.time = time,
            .via = {road_between(network, from, {0, 0}), road_between(network, {0, 0}, to)},
            .speed = kTownLimit};
}

Departure repeated(Departure departure, double period, double end) {
    departure.period = period;
    departure.end = end;
    return departure;
}

TrafficParams plain_params() {
    return {.spread = 0, .send_emergency = false};
}

Drive::Drive(World given_world, const TrafficParams& given_params, const TrafficSetup& setup, double dt,
             uint64_t seed)
    : world(std::move(given_world)),
      params(given_params),
      tick{.dt = dt, .seed = seed},
      traffic(world, params, setup, seed) {}

void Drive::step() {
    StageTimes times;
    traffic.step(world, params, tick, inputs, times);
    tick = tick.next();
    trips.insert(trips.end(), traffic.trips().begin(), traffic.trips().end());
    emissions.insert(emissions.end(), traffic.emissions().begin(), traffic.emissions().end());
    traffic.check(world, params, violations);
    if (!violations.empty() && !expects_violations) FAIL("at " << tick.time << " s: " << violations.front());
}

void Drive::run(double seconds) {
    run_until([] { return false; }, seconds);
}

bool Drive::run_until(const std::function<bool()>& done, double seconds) {
    for (const double end = tick.time + seconds - tick.dt / 2; tick.time < end;) {
        step();
        if (done()) return true;
    }
    return false;
}

double Drive::share_moving_within(double seconds) {
    const std::vector<Body> before = bodies();
    REQUIRE_FALSE(before.empty());
    const size_t earlier_trips = trips.size();
    run(seconds);
    const auto has_moved = [&](const Body& body) {
        const std::optional<VehicleReport> now = traffic.inspect(world, body.id, false);
        return now ? glm::distance(now->body.centre, body.centre) > 1
                   : std::ranges::count(std::span(trips).subspan(earlier_trips), body.id, &Trip::id) > 0;
    };
    return static_cast<double>(std::ranges::count_if(before, has_moved)) / static_cast<double>(before.size());
}

std::vector<Body> Drive::bodies() const {
    std::vector<Body> all;
    traffic.append_bodies(world, params, Box::everywhere(), all);
    std::ranges::sort(all, {}, &Body::id);
    return all;
}

VehicleReport Drive::report(uint32_t id) const {
    std::optional<VehicleReport> found = traffic.inspect(world, id);
    if (!found) FAIL("vehicle " << id << " is not on the road");
    return std::move(*found);
}

bool Drive::stands_for(uint32_t id, Hold hold) const {
    const std::optional<VehicleReport> found = traffic.inspect(world, id, false);
    return found && found->standing_seconds > 0 && found->hold == hold;
}

double Drive::figure(std::string_view name) const {
    const Figures figures = traffic.figures();
    const auto found = std::ranges::find(figures, name, &Figure::name);
    if (found == figures.end()) FAIL("there is no figure " << name);
    const auto* whole = std::get_if<uint64_t>(&found->value);
    return whole != nullptr ? static_cast<double>(*whole) : std::get<double>(found->value);
}

Trip Drive::trip(uint32_t id) const {
    const auto found = std::ranges::find(trips, id, &Trip::id);
    if (found == trips.end()) FAIL("vehicle " << id << " has not arrived");
    return *found;
}

driving::State state_of(Drive& drive, const TrafficSetup& setup) {
    driving::State state{.map = drive.world.map};
    state.setup = setup;
    restore(state, bytes_of(drive.traffic));
    return state;
}

}  // namespace throng::test
