// What decides the flow where roads are full: merges, the choice of lanes, and turns across traffic.
#include <set>

#include "traffic/drive.hpp"

namespace throng::test {
namespace {

Departure flow(const RoadNetwork& network, Point from, Point to, double per_hour, double end) {
    return {.end = end, .rate = per_hour / 3600, .via = edge_roads(network, from, to), .speed = 50};
}

uint32_t movement_of(const RoadNetwork& network, Point from, Turn turn) {
    for (const uint32_t lane : network.roads[road_between(network, from, {0, 0})].lanes) {
        for (const uint32_t movement : network.lanes[lane].movements) {
            if (network.movements[movement].turn == turn) return movement;
        }
    }
    FAIL("there is no such movement");
    return kNone;
}

}  // namespace

TEST_CASE("hardly anyone stops where an on-ramp joins a busy motorway") {
    const auto [main_flow, ramp_flow] = GENERATE(table<double, double>({{2800, 700}, {3000, 600}}));
    const uint64_t seed = GENERATE(1, 2, 3);
    CAPTURE(main_flow, ramp_flow, seed);
    constexpr Point kStart{-1100, 0};
    constexpr Point kRamp{-450, -170};
    constexpr Point kEnd{1100, 0};
    StreetPlan plan;
    const uint32_t nose = plan.add_node({0, 0});
    plan.add_way({add_edge(plan, kStart), nose, add_edge(plan, kEnd)}, Street::one_way(2, 27.8F)).road_class =
        RoadClass::Motorway;
    Street& ramp =
        plan.add_way({add_edge(plan, kRamp), plan.add_node({-150, -25}), nose}, Street::one_way(1, 20));
    ramp.road_class = RoadClass::Motorway;
    ramp.slip = true;
    const RoadNetwork network = build_network(plan);
    const TrafficSetup setup{.departures = {flow(network, kStart, kEnd, main_flow, 800),
                                            flow(network, kRamp, kEnd, ramp_flow, 800)}};
    Drive drive(world_of(network), {}, setup, 0.2, seed);
    drive.run(1000);
    CHECK(drive.traffic.finished(drive.params));
    const auto stopped =
        std::ranges::count_if(drive.trips, [](const Trip& trip) { return trip.waiting > 0; });
    CHECK(stopped * 50 <= std::ssize(drive.trips));
}

TEST_CASE("a small roundabout carries 510 an hour from each arm") {
    const double radius = GENERATE(12, 16);
    const uint64_t seed = GENERATE(1, 2);
    CAPTURE(radius, seed);
    const RoadNetwork network = roundabout(radius);
    TrafficSetup setup;
    for (const Point from : {kEast, kNorth, kWest, kSouth}) {
        for (const Point to : {kEast, kNorth, kWest, kSouth}) {
            if (from != to) setup.departures.push_back(flow(network, from, to, 170, 1800));
        }
    }
    Drive drive(world_of(network), {}, setup, 0.5, seed);
    drive.run(1800);
    CHECK(drive.figure("arrived") >= 0.9 * (drive.figure("inserted") + drive.figure("waiting")));
    CHECK(drive.figure("longest_stop_seconds") <= 120);
}

TEST_CASE("one who turns across a stream waits inside the junction, and goes when the light changes") {
    const double dt = GENERATE(0.1, 0.5, 1.0);
    CAPTURE(dt);
    const RoadNetwork network = crossroads(Sign::None);
    const uint32_t turn = movement_of(network, kWest, Turn::Left);
    const SetJunction light{junction_at(network, {0, 0}), JunctionControl::Light, {.green = 30}};
    const TrafficSetup setup{.departures = {repeated(across(network, kEast, kWest), 1.5, 600),
                                            repeated(across(network, kSouth, kNorth), 6, 600),
                                            across(network, kWest, kNorth, 150)},
                             .overrides = {light}};
    Drive drive(world_of(network), plain_params(), setup, dt);
    const auto turner = [&] {
        const std::vector<Body> bodies = drive.bodies();
        const auto found = std::ranges::find(bodies, network.movements[turn].from,
                                             [&](const Body& body) { return drive.report(body.id).lane; });
        return found == bodies.end() ? kNone : found->id;
    };
    REQUIRE(drive.run_until([&] { return turner() != kNone; }, 200));
    const uint32_t id = turner();
    REQUIRE(drive.run_until([&] { return drive.stands_for(id, Hold::CrossingTraffic); }, 100));
    const Body body = drive.report(id).body;
    CHECK(body.centre.x + body.length / 2 > network.movements[turn].path.origin.x + 1);
    REQUIRE(drive.run_until([&] { return drive.traffic.aspects()[turn] == Aspect::Red; }, 60));
    CHECK(drive.run_until([&] { return drive.report(id).body.centre.y > 10; }, 6));
}

TEST_CASE("one who waited inside a junction stays ahead of one who is let into its lane in the same step") {
    // The side street of a busy dual carriageway waits long, and is then let in right behind a turner.
    const double half = GENERATE(5, 9, 11);
    CAPTURE(half);
    StreetPlan plan;
    const uint32_t south = plan.add_node({0, -half});
    const uint32_t north = plan.add_node({0, half});
    const Point lower{0, -half};
    const Point upper{0, half};
    plan.add_way({add_edge(plan, kSouth), south, north, add_edge(plan, kNorth)},
                 Street::two_way(1, kTownLimit));
    Street carriageway = Street::one_way(1, kTownLimit);
    carriageway.road_class = RoadClass::Primary;
    plan.add_way({add_edge(plan, kWest + lower), south, add_edge(plan, kEast + lower)}, carriageway);
    plan.add_way({add_edge(plan, kEast + upper), north, add_edge(plan, kWest + upper)}, carriageway);
    const RoadNetwork network = build_network(plan);
    const TrafficSetup setup{.departures = {flow(network, kEast + upper, kWest + upper, 1200, 7200),
                                            flow(network, kWest + lower, kEast + lower, 600, 7200),
                                            flow(network, kWest + lower, kNorth, 150, 7200),
                                            flow(network, kSouth, kNorth, 100, 7200)}};
    Drive drive(world_of(network), {}, setup, 1);
    drive.run(7200);
    CHECK(drive.figure("arrived") > 2000);
}

TEST_CASE("one who has begun to stop for amber does not speed up again") {
    const FollowingModel model = GENERATE(FollowingModel::Linear, FollowingModel::Krauss);
    const RoadNetwork network = crossroads(Sign::Signal);
    const uint32_t ahead = movement_of(network, kWest, Turn::Straight);
    const TrafficSetup setup{.departures = {repeated(across(network, kWest, kEast), 2.3, 3000)}};
    Drive drive(world_of(network), {.model = model, .deceleration = 4.5F}, setup, 1);
    std::set<uint32_t> stopping;
    drive.run_until(
        [&] {
            for (const Body& body : drive.bodies()) {
                const VehicleReport report = drive.report(body.id);
                if (drive.traffic.aspects()[ahead] > Aspect::Amber) stopping.clear();
                if (drive.traffic.aspects()[ahead] != Aspect::Amber) continue;
                if (stopping.contains(body.id)) REQUIRE(report.hold == Hold::Light);
                if (report.hold == Hold::Light) stopping.insert(body.id);
            }
            return false;
        },
        3000);
    CHECK(drive.trips.size() > 400);
}

TEST_CASE("drivers who set off on one lane spread over the two that lead on") {
    const RoadNetwork network = crossroads(Sign::Signal, 2);
    const auto arrivals = [&](DepartLane choice) {
        Departure stream = flow(network, kWest, kEast, 1500, 1800);
        stream.lane_choice = choice;
        Drive drive(world_of(network), {}, {.departures = {stream}}, 1);
        drive.run(1800);
        return drive.figure("arrived");
    };
    CHECK(arrivals(DepartLane::Kerb) > 0.95 * arrivals(DepartLane::Best));
}

TEST_CASE("cars and buses that want each other's lanes all reach their destinations") {
    const uint64_t seed = GENERATE(range(1, 7));
    CAPTURE(seed);
    const RoadNetwork network = crossroads(Sign::Signal, 3);
    TrafficSetup setup;
    for (const auto& [lane, to] : {std::pair(0, kNorth), std::pair(2, kSouth)}) {
        setup.departures.push_back({.end = 900,
                                    .rate = 0.12,
                                    .via = across(network, kWest, to).via,
                                    .lane_choice = DepartLane::Given,
                                    .lane = static_cast<uint8_t>(lane),
                                    .speed = kTownLimit});
    }
    Drive drive(world_of(network), {.bus = {0.25F, 11.5F, 25, 0.25F}}, setup, 0.5, seed);
    CHECK(drive.run_until([&] { return drive.traffic.finished(drive.params); }, 2400));
    CHECK(drive.figure("strayed") == 0);
    CHECK(drive.figure("arrived") > 150);
}

TEST_CASE("a step of two seconds lets more than one vehicle over a line") {
    const RoadNetwork network = crossroads(Sign::None);
    Drive drive(world_of(network), plain_params(), {.departures = {flow(network, kWest, kEast, 3000, 1000)}},
                2);
    drive.run(100);
    drive.trips.clear();
    drive.run(600);
    CHECK(drive.trips.size() > 600 / 2);
}

TEST_CASE("a queue does not stop for one who comes by at speed in the next lane") {
    StreetPlan plan;
    const uint32_t fork = plan.add_node({0, 0});
    plan.add_way({add_edge(plan, {-600, 0}), fork, add_edge(plan, kEast)}, Street::one_way(2, 25));
    plan.add_way({fork, add_edge(plan, {200, -100})}, Street::one_way(1, 1));
    const RoadNetwork network = build_network(plan);
    Departure leaving{.via = edge_roads(network, {-600, 0}, {200, -100}), .lane_choice = DepartLane::Given};
    Departure beside = leaving;
    beside.lane = 1;
    beside.time = 200;
    Drive drive(world_of(network), plain_params(),
                {.departures = {repeated(leaving, 2, 400), repeated(beside, 20, 400)}}, 1);
    int let_in = 0;
    int stopped_in_vain = 0;
    while (drive.tick.time < 400) {
        drive.step();
        for (const Body& body : drive.bodies()) {
            const VehicleReport report = drive.report(body.id);
            if (report.hold != Hold::Courtesy || body.speed > 0 || report.waits_for == kNone) continue;
            ++(drive.report(report.waits_for).body.speed > 15 ? stopped_in_vain : let_in);
        }
    }
    CHECK(let_in > 0);
    CHECK(stopped_in_vain == 0);
}

}  // namespace throng::test
