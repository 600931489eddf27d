// Overloaded roads: all must keep moving, and nobody may be starved.
#include "traffic/drive.hpp"

namespace throng::test {
namespace {

constexpr int kRingArms = 4;

Point arm_end(int arm) {
    return direction(kTau * arm / kRingArms) * 200.0;
}

Point arm_mouth(int arm) {
    return direction(kTau * arm / kRingArms) * 26.0;
}

RoadNetwork four_arm_roundabout(size_t lanes = 1, double radius = 26) {
    constexpr int kNodesPerArm = 6;
    StreetPlan plan;
    std::vector<uint32_t> ring;
    ring.reserve(kRingArms * kNodesPerArm + 1);
    for (int i = 0; i < kRingArms * kNodesPerArm; ++i)
        ring.push_back(plan.add_node(direction(kTau * i / (kRingArms * kNodesPerArm)) * radius));
    for (int arm = 0; arm < kRingArms; ++arm) {
        const uint32_t edge = plan.add_node(arm_end(arm));
        plan.nodes[edge].map_edge = true;
        plan.add_way({edge, ring[arm * kNodesPerArm]}, Street::two_way(1, kTownLimit));
    }
    ring.push_back(ring.front());
    plan.add_way(ring, Street::one_way(lanes, kTownLimit)).roundabout = true;
    return build_network(plan);
}

/// One-way streets that alternate, with a signal at each junction and room for three cars between two.
RoadNetwork close_signals(uint32_t side) {
    constexpr double kBlock = 50;
    StreetPlan plan;
    for (uint32_t i = 0; i < side * side; ++i)
        plan.nodes[plan.add_node(Point(glm::uvec2(i % side, i / side)) * kBlock)].sign = Sign::Signal;
    for (uint32_t line = 0; line < side; ++line) {
        std::vector<uint32_t> row;
        std::vector<uint32_t> column;
        for (uint32_t i = 0; i < side; ++i) {
            row.push_back(line * side + (line % 2 == 0 ? i : side - 1 - i));
            column.push_back((line % 2 == 0 ? side - 1 - i : i) * side + line);
        }
        plan.add_way(row, Street::one_way(1, kTownLimit));
        plan.add_way(column, Street::one_way(1, kTownLimit));
    }
    return build_network(plan);
}

}  // namespace

TEST_CASE("a roundabout that all arms overload never fills up") {
    const RoadNetwork network = four_arm_roundabout();
    TrafficSetup setup;
    for (int arm = 0; arm < kRingArms; ++arm) {
        const Departure three_quarters{.via = {road_between(network, arm_end(arm), arm_mouth(arm)),
                                               road_between(network, arm_mouth(arm + 3), arm_end(arm + 3))}};
        setup.departures.push_back(repeated(three_quarters, 3, 300));
    }
    // While one exit is shut, the queue for it reaches round the ring.
    const uint32_t exit = road_between(network, arm_mouth(0), arm_end(0));
    TrafficParams params = plain_params();
    params.reroute = false;
    Drive drive(world_of(network), params, setup, 0.5);
    drive.run(30);
    drive.apply(SetSpeedLimit{exit, 0.5F});
    drive.run(200);
    drive.apply(SetSpeedLimit{exit, 0});
    CHECK(drive.run_until([&] { return drive.traffic.finished(drive.params); }, 2500));
    CHECK(drive.trips.size() == 400);
    CHECK(drive.figure("gridlocks") == 0);
    CHECK(drive.figure("longest_stop_seconds") < 300);
}

TEST_CASE("every lane of a roundabout has a way out, even with no room to change lanes") {
    const RoadNetwork network = four_arm_roundabout(3, 22);
    std::vector<bool> leads_out(network.lanes.size());
    size_t ring_lanes = 0;
    for (uint32_t lane = 0; lane < network.lanes.size(); ++lane) {
        leads_out[lane] = network.lanes[lane].is_exit();
        ring_lanes += network.roads[network.lanes[lane].road].roundabout ? 1 : 0;
    }
    REQUIRE(ring_lanes == 12);
    for (size_t round = 0; round < network.lanes.size(); ++round) {
        for (const Movement& movement : network.movements) {
            if (leads_out[movement.to]) leads_out[movement.from] = true;
        }
    }
    CHECK(std::ranges::count(leads_out, false) == 0);
}

TEST_CASE("lorries keep off a roundabout that they could never leave") {
    RoadNetwork network = four_arm_roundabout();
    const auto is_ring = [&](uint32_t lane) { return network.roads[network.lanes[lane].road].roundabout; };
    for (Movement& movement : network.movements) {
        const bool leaves = is_ring(movement.from) && !is_ring(movement.to);
        movement.allowed = leaves ? kAllClasses & ~kLargeClasses : kAllClasses;
    }
    for (Lane& lane : network.lanes) lane.allowed = kAllClasses;
    TrafficParams params = plain_params();
    params.vehicles = 12;
    params.lorry.share = 0.5F;
    Drive drive(world_of(network), params, {}, 0.5);
    drive.expects_violations = true;  // the layout was not made for lorries
    const auto lorry_on_ring = [&] {
        return std::ranges::any_of(drive.bodies(), [&](const Body& body) {
            return body.type == static_cast<uint8_t>(VehicleKind::Lorry) &&
                   is_ring(drive.report(body.id).lane);
        });
    };
    CHECK_FALSE(drive.run_until(lorry_on_ring, 600));
    CHECK(drive.trips.size() > 100);
}

TEST_CASE("among close signals that are overloaded, nobody is starved") {
    const uint64_t seed = GENERATE(1, 2, 3);
    TrafficParams params = plain_params();
    params.vehicles = 110;
    params.trip_length = 300;
    Drive drive(world_of(close_signals(6)), params, {}, 1, seed);
    drive.run(1800);
    CHECK(drive.figure("longest_stop_seconds") < 300);
    CHECK(drive.trips.size() > 300);
    CHECK(drive.share_moving_within(300) > 0.9);
}

}  // namespace throng::test
