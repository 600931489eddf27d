// What roads and junctions carry with the default parameters, against the Highway Capacity Manual.
#include <cmath>

#include "traffic/drive.hpp"

namespace throng::test {
namespace {

using Catch::Matchers::WithinAbs;

constexpr double kWarmUp = 300;    // s
constexpr double kCounted = 3600;  // s
constexpr double kStep = 0.1;      // s
constexpr float kMotorwayLimit = 33.3F;

/// Random arrivals along the roads.
Departure stream(std::vector<uint32_t> via, double per_hour) {
    return {.end = kWarmUp + kCounted, .rate = per_hour / 3600, .via = std::move(via), .speed = 50};
}

Departure stream(const RoadNetwork& network, Point from, Point to, double per_hour) {
    return stream(across(network, from, to).via, per_hour);
}

/// Vehicles an hour that arrive, of the first `counted` flows.
double carried(const RoadNetwork& network, const TrafficSetup& setup, uint64_t seed, uint32_t counted = 1) {
    const World world = world_of(network);
    const TrafficParams params;
    Traffic traffic(world, params, setup, seed);
    StageTimes times;
    size_t arrived = 0;
    for (Tick tick{.dt = kStep, .seed = seed}; tick.time < kWarmUp + kCounted; tick = tick.next()) {
        traffic.step(world, params, tick, {}, times);
        for (const TripDetail& trip : traffic.trip_details())
            arrived += tick.time >= kWarmUp && trip.departure < counted ? 1 : 0;
    }
    return static_cast<double>(arrived) * 3600 / kCounted;
}

/// Against a random stream, for a critical gap and a follow-up time in seconds.
double by_gap_acceptance(double per_hour, double critical, double follow_up) {
    return per_hour * std::exp(-per_hour * critical / 3600) / (1 - std::exp(-per_hour * follow_up / 3600));
}

/// Two kilometres, with a change in the number of lanes half way.
RoadNetwork motorway(size_t lanes, size_t lanes_after) {
    StreetPlan plan;
    plan.nodes.push_back({.keep = true});
    plan.add_way({add_edge(plan, {-1000, 0}), 0}, Street::one_way(lanes, kMotorwayLimit)).road_class =
        RoadClass::Motorway;
    plan.add_way({0, add_edge(plan, {1000, 0})}, Street::one_way(lanes_after, kMotorwayLimit)).road_class =
        RoadClass::Motorway;
    return build_network(plan);
}

double motorway_flow(size_t lanes, size_t lanes_after, uint64_t seed) {
    const RoadNetwork network = motorway(lanes, lanes_after);
    const double demand = 2800.0 * static_cast<double>(lanes_after);
    return carried(network, {.departures = {stream(network, {-1000, 0}, {1000, 0}, demand)}}, seed);
}

}  // namespace

TEST_CASE("a lane at a signal has the saturation flow of a real one") {
    const uint64_t seed = GENERATE(range(1, 6));
    const RoadNetwork network = crossroads(Sign::Signal);
    // What a longer green adds is free of the time that is lost at its start and its end.
    const auto per_cycle = [&](float green) {
        constexpr float kAmber = 3;
        constexpr float kAllRed = 2;
        const SetJunction light{
            junction_at(network, {0, 0}), JunctionControl::Light, {green, kAmber, kAllRed}};
        const TrafficSetup setup{.departures = {stream(network, kWest, kEast, 1600)}, .overrides = {light}};
        return carried(network, setup, seed) * 2 * (green + kAmber + kAllRed) / 3600;
    };
    CHECK_THAT((per_cycle(45) - per_cycle(15)) / 30 * 3600, WithinAbs(1900, 190));
}

TEST_CASE("a motorway lane carries what a real one does, and a lane drop a little less") {
    const uint64_t seed = GENERATE(range(1, 6));
    const double two_lanes = motorway_flow(2, 2, seed);
    for (const double per_lane : {motorway_flow(1, 1, seed), two_lanes / 2}) {
        CHECK(per_lane >= 0.9 * 2200);
        CHECK(per_lane <= 1.1 * 2400);
    }
    const double lost = 1 - motorway_flow(3, 2, seed) / two_lanes;
    CHECK(lost >= 0.03);
    CHECK(lost <= 0.12);
}

TEST_CASE("a roundabout's entry carries what a real one does") {
    const double circulating = GENERATE(0, 400, 800);
    const uint64_t seed = GENERATE(range(1, 6));
    CAPTURE(circulating, seed);
    const RoadNetwork network = roundabout(20);
    TrafficSetup setup{.departures = {stream(edge_roads(network, kSouth, kNorth), 1900)}};
    if (circulating > 0) setup.departures.push_back(stream(edge_roads(network, kWest, kEast), circulating));
    const double real = 1380 * std::exp(-0.00102 * circulating);
    CHECK_THAT(carried(network, setup, seed), WithinAbs(real, 0.2 * real));
}

TEST_CASE("a stop sign lets as many across a main road as a real one does") {
    const double crossing = GENERATE(400, 800);
    const uint64_t seed = GENERATE(range(1, 6));
    CAPTURE(crossing, seed);
    const RoadNetwork network = crossroads(Sign::Stop);
    const TrafficSetup setup{.departures = {stream(network, kSouth, kNorth, 1000),
                                            stream(network, kWest, kEast, crossing / 2),
                                            stream(network, kEast, kWest, crossing / 2)}};
    const double real = by_gap_acceptance(crossing, 6.5, 4);
    CHECK_THAT(carried(network, setup, seed), WithinAbs(real, 0.2 * real));
}

TEST_CASE("as many turn across oncoming traffic as on a real road") {
    const double oncoming = GENERATE(400, 800, 1200);
    const uint64_t seed = GENERATE(range(1, 6));
    CAPTURE(oncoming, seed);
    const RoadNetwork network = crossroads(Sign::None);
    const TrafficSetup setup{
        .departures = {stream(network, kWest, kNorth, 1700), stream(network, kEast, kWest, oncoming)}};
    const double real = by_gap_acceptance(oncoming, 4.1, 2.2);
    CHECK_THAT(carried(network, setup, seed), WithinAbs(real, 0.2 * real));
}

TEST_CASE("an all-way stop carries what a real one does") {
    const uint64_t seed = GENERATE(range(1, 6));
    const double turning = GENERATE(0.0, 0.15);
    CAPTURE(seed, turning);
    const RoadNetwork network = crossroads(Sign::AllWayStop);
    const std::array arms{kEast, kNorth, kWest, kSouth};
    TrafficSetup setup;
    for (size_t arm = 0; arm < arms.size(); ++arm) {
        for (const size_t exit : {1, 2, 3}) {
            const double share = exit == 2 ? 1 - 2 * turning : turning;
            if (share > 0)
                setup.departures.push_back(stream(network, arms[arm], arms[(arm + exit) % 4], 700 * share));
        }
    }
    CHECK_THAT(carried(network, setup, seed, setup.departures.size()), WithinAbs(1500, 300));
}

}  // namespace throng::test
