// Overloaded roads: all must keep moving, and nobody may be starved.
#include <set>

#include "traffic/awkward_maps.hpp"
#include "traffic/drive.hpp"
#include "traffic/junction/junction.hpp"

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

uint32_t add_edge_node(StreetPlan& plan, Point at) {
    plan.nodes.push_back({.at = at, .map_edge = true});
    return static_cast<uint32_t>(plan.nodes.size() - 1);
}

/// A place `along` one of four one-way streets, `apart` from each other, that run anticlockwise round (0, 0).
Point round_block(int side, double along, double apart) {
    const Point ahead = direction(kTau * side / 4);
    return ahead * along - left_of(ahead) * (apart / 2);
}

/// Those streets, with one lane each and no signals.
RoadNetwork one_way_block(double apart) {
    StreetPlan plan;
    for (int side = 0; side < 4; ++side) plan.add_node(round_block(side, -apart / 2, apart));
    for (int side = 0; side < 4; ++side) {
        Street street = Street::one_way(1, kTownLimit);
        street.lane_width = 4;
        plan.add_way(
            {add_edge_node(plan, round_block(side, -400, apart)), static_cast<uint32_t>(side),
             static_cast<uint32_t>(side + 1) % 4, add_edge_node(plan, round_block(side, 400, apart))},
            street);
    }
    return build_network(plan);
}

/// In by one of those streets, and out after that many left turns.
Departure turning_left(const RoadNetwork& network, double apart, int side, int turns) {
    return {.via = {nearest_road(network, round_block(side, -350, apart)),
                    nearest_road(network, round_block(side + turns, 350, apart))}};
}

/// A one-way street from west to east, which crosses a quiet street at (-50, 0) and a main road at (0, 0).
RoadNetwork two_crossings() {
    StreetPlan plan;
    const uint32_t quiet = plan.add_node({-50, 0});
    const uint32_t busy = plan.add_node({0, 0});
    const Street street = Street::one_way(1, kTownLimit);
    plan.add_way({add_edge_node(plan, kWest), quiet, busy, add_edge_node(plan, kEast)}, street);
    plan.add_way({add_edge_node(plan, {-50, 200}), quiet, add_edge_node(plan, {-50, -200})}, street);
    plan.add_way({add_edge_node(plan, kSouth), busy, add_edge_node(plan, kNorth)}, street).road_class =
        RoadClass::Primary;
    return build_network(plan);
}

/// Two lanes from west to east, whose limit changes at (`change`, 0), cross a side street at (0, 0).
RoadNetwork crossing_after_new_limit(double change) {
    StreetPlan plan;
    const uint32_t sign = plan.add_node({change, 0});
    const uint32_t crossing = plan.add_node({0, 0});
    plan.add_way({add_edge_node(plan, kWest), sign}, Street::one_way(2, 20)).road_class = RoadClass::Primary;
    plan.add_way({sign, crossing, add_edge_node(plan, kEast)}, Street::one_way(2, 19)).road_class =
        RoadClass::Primary;
    plan.add_way({add_edge_node(plan, kNorth), crossing, add_edge_node(plan, kSouth)},
                 Street::one_way(1, kTownLimit));
    return build_network(plan);
}

void require_drains(Drive& drive, double seconds) {
    const auto is_over = [&] {
        return drive.traffic.finished(drive.params) || drive.figure("longest_stop_seconds") > 300;
    };
    CHECK(drive.run_until(is_over, seconds));
    REQUIRE(drive.figure("longest_stop_seconds") <= 300);
    CHECK(drive.figure("arrived") == drive.figure("inserted"));
}

}  // namespace

TEST_CASE("a roundabout that all arms overload drains") {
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
    CHECK(drive.figure("longest_stop_seconds") < 300);
}

TEST_CASE("a driver who stops to let another in gives up a crossing that lies beyond its own line") {
    const Point sign{-22, 0};
    const RoadNetwork network = crossing_after_new_limit(sign.x);
    const uint32_t road = road_between(network, kWest, sign);
    const uint32_t inner = network.roads[road].lanes.first + 1;
    const float end = network.lanes[inner].path.length;
    const Departure parked{.via = {road, road_between(network, {0, 0}, kEast)},
                           .stops = {{.lane = inner, .position = end - 10, .duration = 1000}},
                           .lane_choice = DepartLane::Given,
                           .lane = 1,
                           .place = DepartPlace::Given,
                           .position = end - 11};
    // It brakes gently, and so reserves the crossing from afar.
    const Departure giver{.types = {{0}}, .via = parked.via, .lane_choice = DepartLane::Kerb, .speed = 20};
    // It appears as the giver comes up, and is too close behind the parked one to pull out.
    const Departure turner{.time = 4,
                           .via = {road, road_between(network, {0, 0}, kSouth)},
                           .lane_choice = DepartLane::Given,
                           .lane = 1,
                           .place = DepartPlace::Given,
                           .position = end - 18};
    Drive drive(world_of(network), plain_params(),
                {.types = {{.deceleration = 1.5F}},
                 .departures = {parked, giver, turner, across(network, kNorth, kSouth, 20)}});
    drive.run(70);
    REQUIRE(drive.stands_for(1, Hold::Courtesy));
    CHECK(drive.figure("arrived") == 1);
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

TEST_CASE("a driver whose way is barred does not turn into a circuit with no way out") {
    StreetPlan plan;
    const uint32_t fork = plan.add_node({0, 0});
    const uint32_t mouth = plan.add_node({0, 60});
    plan.add_way({add_edge_node(plan, {-600, 0}), fork, add_edge_node(plan, {600, 0})},
                 Street::one_way(1, kTownLimit));
    plan.add_way({fork, mouth}, Street::one_way(1, kTownLimit));
    plan.add_way({mouth, plan.add_node({40, 100}), plan.add_node({0, 140}), plan.add_node({-40, 100}), mouth},
                 Street::one_way(1, kTownLimit));
    TrafficParams params = plain_params();
    params.vehicles = 10;
    Drive drive(world_of(build_network(plan)), params, {}, 0.5);
    drive.apply(CloseRoad{road_between(drive.network(), {0, 0}, {600, 0}), true});
    const auto has_turned = [&] {
        return std::ranges::any_of(drive.bodies(), [](const Body& body) { return body.centre.y > 30; });
    };
    CHECK_FALSE(drive.run_until(has_turned, 300));
    CHECK(drive.figure("longest_stop_seconds") > 200);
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

TEST_CASE("a driver who holds up one who is overdue inherits its rank, and is let in") {
    constexpr double kFilled = 70;  // s
    const bool holds_up = GENERATE(false, true);
    const RoadNetwork network = two_crossings();
    const uint32_t quiet = junction_at(network, {-50, 0});
    const uint32_t link = road_between(network, {-50, 0}, {0, 0});
    const uint32_t out = road_between(network, {0, 0}, kEast);
    TrafficSetup setup{.departures = {repeated(across(network, kSouth, kNorth), 2.2, 500)},
                       .overrides = {SetJunction{quiet, JunctionControl::AlwaysStop},
                                     SetJunction{junction_at(network, {0, 0}), JunctionControl::GiveWay}}};
    if (holds_up) setup.departures.push_back({.via = {road_between(network, kWest, {-50, 0}), out}});
    // Newcomers fill the link between the two junctions, and wait for a gap that never comes.
    const uint32_t lane = network.roads[link].lanes.first;
    const float front = network.lanes[lane].path.length - 2;
    for (int car = 0; front - 7.05F * car > 5; ++car) {
        setup.departures.push_back({.time = kFilled,
                                    .via = {link, out},
                                    .place = DepartPlace::Given,
                                    .position = front - 7.05F * car});
    }
    Drive drive(world_of(network), plain_params(), setup);
    drive.run(kFilled + 2);
    const std::vector<Body> bodies = drive.bodies();
    const auto first =
        std::ranges::find(bodies, lane, [&](const Body& body) { return drive.report(body.id).lane; });
    REQUIRE(first != bodies.end());
    REQUIRE(drive.stands_for(first->id, Hold::CrossingTraffic));
    drive.apply(SetJunction{quiet, JunctionControl::NoStop});
    drive.run(80);
    const double waited = drive.trip(first->id).waiting;
    CAPTURE(holds_up, waited);
    CHECK((holds_up ? waited < 12 : waited >= drive.params.patience));
}

TEST_CASE("a cycle of full lanes moves up, whatever the lengths of its vehicles") {
    const double apart = GENERATE(45, 60, 80);
    const uint64_t seed = GENERATE(1, 2);
    CAPTURE(apart, seed);
    const RoadNetwork network = one_way_block(apart);
    TrafficSetup setup;
    for (int side = 0; side < 4; ++side)
        setup.departures.push_back(repeated(turning_left(network, apart, side, 2), 4, 200));
    TrafficParams params{.reroute = false, .spread = 0.2F};
    params.van.share = params.bus.share = params.lorry.share = 0.25F;
    Drive drive(world_of(network), params, setup, 0.5, seed);
    const auto has_bus_in_cycle = [&] {
        return std::ranges::any_of(drive.traffic.gridlocked(),
                                   [&](uint32_t id) { return drive.report(id).body.length > 8; });
    };
    CHECK(drive.run_until(has_bus_in_cycle, 1200));
    require_drains(drive, 7200);
    CHECK(drive.trips.size() == 200);
}

TEST_CASE("one who stands in a junction short of a merge can let another into their lane first") {
    const double dt = GENERATE(0.1, 1.0);
    const double freed_after = GENERATE(0.0, 1.0, 2.0, 3.0, 20.0);  // s
    CAPTURE(dt, freed_after);
    const RoadNetwork network = crossroads(Sign::None);
    TrafficSetup setup{.departures = {across(network, kSouth, kWest), across(network, kEast, kWest, 15)}};
    setup.departures[0].place = DepartPlace::Given;
    setup.departures[0].position = -4;
    setup.departures[0].speed = 0;
    Drive drive(world_of(network), plain_params(), setup, dt);
    drive.step();
    drive.apply(CapSpeed{0, 0.5F});
    const auto is_bound_west = [&](uint32_t id) {
        return network.lanes[drive.report(id).lane].road == setup.departures[id].via.back();
    };
    REQUIRE(drive.run_until([&] { return is_bound_west(0); }, 20));
    drive.apply(CapSpeed{0, 0});
    drive.run(40);
    REQUIRE(drive.stands_for(1, Hold::NoRoom));

    // As the survey does if the first waits for the second, by way of others.
    driving::State state = state_of(drive, setup);
    const driving::Vehicles& vehicles = state.roads.vehicles;
    driving::let_pass(state.layout, state.roads, vehicles.with_id(1), vehicles.with_id(0));
    restore(drive.traffic, bytes_of(state));
    REQUIRE(drive.run_until([&] { return !drive.stands_for(1, Hold::NoRoom); }, 5));
    drive.run(freed_after);
    drive.apply(CapSpeed{0});
    require_drains(drive, 60);
    CHECK(drive.trip(1).arrive < drive.trip(0).arrive);
}

TEST_CASE("a driver who turns across traffic into a short link may take either lane") {
    const auto [apart, lanes] = GENERATE(std::pair(55.0, 2U), std::pair(90.0, 1U));
    const RoadNetwork network = wide_crossing(apart);
    const uint32_t link = nearest_road(network, round_block(1, 0, apart));
    REQUIRE((network.lanes[network.roads[link].lanes.first].path.length < 50) == (lanes == 2));
    Drive drive(world_of(network), plain_params(),
                {.departures = {repeated(turning_left(network, apart, 0, 1), 4, 80)}}, 0.25);
    std::set<uint32_t> entered;
    const auto note_entries = [&] {
        for (const Body& body : drive.bodies()) {
            const VehicleReport report = drive.report(body.id);
            if (report.movement != kNone && network.lanes[report.lane].road == link)
                entered.insert(report.lane);
        }
        return drive.traffic.finished(drive.params);
    };
    CHECK(drive.run_until(note_entries, 600));
    CHECK(entered.size() == lanes);
    CHECK(drive.trips.size() == 20);
}

TEST_CASE("a crossing of two dual carriageways drains on fixed-time signals") {
    const double apart = GENERATE(range(30, 61, 5));
    CAPTURE(apart);
    const RoadNetwork network = wide_crossing(apart, false);
    TrafficSetup setup;
    for (int side = 0; side < 4; ++side) {
        for (const int turns : {0, 1}) {
            Departure& flow = setup.departures.emplace_back(turning_left(network, apart, side, turns));
            flow.end = 1800;
            flow.rate = (turns == 0 ? 450.0 : 350.0) / 3600;
        }
    }
    Drive drive(world_of(network), {}, setup, 0.5);
    require_drains(drive, 4 * 3600);
    // Four deviations of a Poisson count.
    CHECK(drive.figure("arrived") == Approx(1600).margin(160));
}

}  // namespace throng::test
