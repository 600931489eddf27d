#include <algorithm>

#include "core/random.hpp"
#include "support/catch.hpp"
#include "world/network_oracle.hpp"
#include "world/plan.hpp"

namespace throng {
namespace {

/// A carriageway along the x axis, which a ramp joins at the origin. Its ways count from 1.
struct OnRamp {
    static constexpr int64_t kRampWay = 99;

    DrivingSide side = DrivingSide::Right;
    bool at_kerb = true;
    float limit = 30;
    size_t ramp_lanes = 1;
    double angle = radians(10);
    RoadClass road_class = RoadClass::Motorway;
    /// Where each way ends, and its lanes.
    std::vector<std::pair<double, size_t>> ways{{0, 2}, {1000, 2}};

    StreetPlan plan() const {
        StreetPlan plan{.side = side};
        plan.add_node({-500, 0});
        for (const auto& [end, lanes] : ways) {
            const uint32_t node = plan.add_node({end, 0});
            plan.add_way({node - 1, node}, Street::one_way(lanes, limit), node).road_class = road_class;
        }
        const double left = (side == DrivingSide::Left) == at_kerb ? 1 : -1;
        Street& ramp = plan.add_way({plan.add_node(direction(kPi - left * angle) * 300.0), 1},
                                    Street::one_way(ramp_lanes, 20), kRampWay);
        ramp.slip = true;
        ramp.road_class = road_class;
        return plan;
    }
};

RoadNetwork sound_network(const StreetPlan& plan) {
    RoadNetwork network = build_network(plan);
    CHECK(test::structure_faults(network) == test::kNoFaults);
    CHECK(test::overlap_faults(network, 3) == test::kNoFaults);
    return network;
}

const Road& road_of_way(const RoadNetwork& network, int64_t way) {
    return *std::ranges::find(network.roads, way, &Road::osm_way);
}

/// Follows a lane that has one way on at a time, to where it has none.
Point end_of_lane(const RoadNetwork& network, uint32_t lane) {
    while (network.lanes[lane].movements.count > 0) {
        REQUIRE(network.lanes[lane].movements.count == 1);
        lane = network.movements[network.lanes[lane].movements.first].to;
    }
    return network.point_at(network.lanes[lane].path, network.lanes[lane].path.length);
}

/// Checks that no two lanes merge, and returns how far the ramp's lanes reach.
double reach_of_ramp(const RoadNetwork& network) {
    for (const Lane& lane : network.lanes) CHECK(lane.incoming.count <= 1);
    for (const Movement& movement : network.movements) CHECK(movement.control == Control::NoStop);
    return end_of_lane(network, road_of_way(network, OnRamp::kRampWay).lanes.first).x;
}

void check_through_lanes_run_straight(const RoadNetwork& network, float limit) {
    for (const uint32_t lane : road_of_way(network, 1).lanes) {
        const Point end = end_of_lane(network, lane);
        CHECK(end.x == Approx(1000).margin(1));
        CHECK(end.y == Approx(network.lanes[lane].path.origin.y).margin(0.01));
    }
    for (const Movement& movement : network.movements) {
        if (network.roads[network.lanes[movement.from].road].slip) continue;
        CHECK(movement.speed_limit == Approx(limit));
    }
}

bool ramp_gives_way(const RoadNetwork& network) {
    const Lane& ramp = network.lanes[road_of_way(network, OnRamp::kRampWay).lanes.first];
    const Movement& movement = network.movements[ramp.movements.first];
    return movement.control != Control::NoStop && network.lanes[movement.to].incoming.count == 2;
}

}  // namespace

TEST_CASE("An on-ramp gets a lane of its own for some eight seconds, which then ends") {
    const size_t lanes = GENERATE(1, 3);
    const OnRamp map{.side = GENERATE(DrivingSide::Right, DrivingSide::Left),
                     .at_kerb = GENERATE(true, false),
                     .limit = GENERATE(20.0F, 33.0F),
                     .ramp_lanes = lanes == 1 ? size_t{1} : GENERATE(as<size_t>(), 1, 2),
                     .angle = radians(GENERATE(3.0, 25.0)),
                     .ways = {{0, lanes}, {1000, lanes}}};
    CAPTURE(lanes, map.side, map.at_kerb, map.limit, map.ramp_lanes, map.angle);
    const RoadNetwork network = sound_network(map.plan());
    CHECK(reach_of_ramp(network) == Approx(8 * map.limit).margin(25));
    check_through_lanes_run_straight(network, map.limit);
    CHECK(network.id_of(1) == "2#1");  // as without the lane
}

TEST_CASE(
    "A ramp that is drawn alongside keeps to its side, and a bend at the merge does not slow the main road") {
    const double apart = GENERATE(1.0, 3.0, 4.5, 8.0);
    const double bend = radians(GENERATE(-8.0, 0.0, 8.0));
    CAPTURE(apart, bend);
    StreetPlan plan = OnRamp{}.plan();
    plan.nodes[2].at = direction(bend) * 1000.0;
    plan.ways.back().nodes = {3, plan.add_node({-120, -apart - 4}), plan.add_node({-45, -apart}), 1};
    const RoadNetwork network = sound_network(plan);
    CHECK(reach_of_ramp(network) == Approx(240).margin(25));
    for (const uint32_t lane : road_of_way(network, 1).lanes) {
        const Movement& through = network.movements[network.lanes[lane].movements.first];
        CHECK(through.speed_limit == Approx(30));
        CHECK(end_of_lane(network, lane).x > 900);
    }
}

TEST_CASE("An acceleration lane runs on over a bridge, and along a way that is drawn backwards") {
    const double bridge = GENERATE(40, 120, 170, 230);
    StreetPlan plan = OnRamp{.ways = {{0, 2}, {bridge, 2}, {bridge + 60, 2}, {1000, 2}}}.plan();
    plan.ways[2].street.layer = 1;
    if (GENERATE(false, true)) {
        for (PlanWay& way : plan.ways) {
            std::ranges::reverse(way.nodes);
            std::ranges::reverse(way.street.directions);
        }
    }
    CAPTURE(bridge);
    const RoadNetwork network = sound_network(plan);
    CHECK(reach_of_ramp(network) == Approx(240).margin(50));
    check_through_lanes_run_straight(network, 30);
}

TEST_CASE("A lane that the map adds at an on-ramp is the ramp's alone") {
    const double length = GENERATE(90, 250, 600);
    OnRamp map{.side = GENERATE(DrivingSide::Right, DrivingSide::Left)};
    SECTION("and ends where the map says") {
        map.ways = {{0, 2}, {length, 3}, {1000, 2}};
        const RoadNetwork network = sound_network(map.plan());
        CHECK(reach_of_ramp(network) == Approx(length).margin(15));
        check_through_lanes_run_straight(network, map.limit);
    }
    SECTION("or goes on, even if the map starts it late") {
        map.ways = {{0, 2}, {length / 3, GENERATE(as<size_t>(), 2, 3)}, {1000, 3}};
        CHECK(reach_of_ramp(sound_network(map.plan())) == Approx(1000).margin(1));
    }
}

TEST_CASE("Near the next junction an acceleration lane is shorter, or there is none") {
    const double gap = GENERATE(80, 150, 250);
    StreetPlan plan = OnRamp{.ways = {{0, 2}, {gap, 2}, {1000, 2}}}.plan();
    plan.add_way({2, plan.add_node({gap + 300, -60})}, Street::one_way(1, 20), 50).slip = true;
    const RoadNetwork network = sound_network(plan);
    CHECK(ramp_gives_way(network) == (gap < 100));
    if (gap < 100) return;
    const double reach = end_of_lane(network, road_of_way(network, OnRamp::kRampWay).lanes.first).x;
    CHECK(reach == Approx(gap - 60).margin(10));
}

TEST_CASE("Ramps at any spacing along a winding motorway leave a sound network in which no lane is a trap") {
    const uint64_t seed = GENERATE(range(0, 12));
    CAPTURE(seed);
    Random random(seed, "ramps");
    StreetPlan plan{.side = random.chance(0.5) ? DrivingSide::Left : DrivingSide::Right};
    Pose pose;
    uint32_t last = plan.add_node(pose.at);
    for (int way = 1; way <= 12; ++way) {
        pose.heading += random.uniform(-0.2, 0.2);
        pose.at += direction(pose.heading) * random.uniform(5, random.chance(0.5) ? 80 : 400);
        const uint32_t next = plan.add_node(pose.at);
        Street street = Street::one_way(random.chance(0.6) ? 2 : 1 + random.below(4), 30);
        street.road_class = RoadClass::Motorway;
        plan.add_way({std::exchange(last, next), next}, street, way);
        if (random.chance(0.4)) continue;
        const Point start =
            pose.at - direction(pose.heading + random.uniform(-1, 1)) * random.uniform(20, 200);
        plan.add_way({plan.add_node(start), next}, Street::one_way(1 + random.below(3), 20), 20 + way).slip =
            true;
    }
    const RoadNetwork network = sound_network(plan);
    for (const Road& road : network.roads) {
        const auto ends = [&](uint32_t lane) { return network.lanes[lane].movements.count == 0; };
        if (std::ranges::all_of(road.lanes, ends)) continue;
        const auto ending = static_cast<float>(std::ranges::count_if(road.lanes, ends));
        CHECK(network.lanes[road.lanes.first].path.length >= 29 * ending);
    }
}

TEST_CASE("A slip road gets no lane on a town street, at a stop sign or from square on") {
    CHECK_FALSE(ramp_gives_way(sound_network(OnRamp{.road_class = RoadClass::Trunk}.plan())));
    CHECK(ramp_gives_way(sound_network(OnRamp{.limit = 13.9F, .road_class = RoadClass::Trunk}.plan())));
    CHECK(ramp_gives_way(sound_network(OnRamp{.road_class = RoadClass::Primary}.plan())));
    CHECK(ramp_gives_way(sound_network(OnRamp{.angle = radians(85)}.plan())));
    StreetPlan plan = OnRamp{}.plan();
    plan.nodes[1].sign = Sign::Stop;
    CHECK(ramp_gives_way(sound_network(plan)));
}

}  // namespace throng
