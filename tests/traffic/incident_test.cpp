#include "traffic/drive.hpp"

namespace throng::test {
namespace {

Departure stream_on(std::vector<uint32_t> via, double period, double end) {
    return repeated({.via = std::move(via), .lane_choice = DepartLane::Kerb, .speed = kTownLimit}, period,
                    end);
}

size_t count_of(const Drive& drive, Source source) {
    return std::ranges::count(drive.emissions, source, &Emission::source);
}

/// A one-way block of 60 m a side, with a street into each corner and, if asked, one out of it.
RoadNetwork one_way_block(bool with_exits) {
    StreetPlan plan;
    const std::array<Point, 4> corners{{{0, 0}, {60, 0}, {60, 60}, {0, 60}}};
    for (const Point corner : corners) plan.nodes.push_back({.at = corner, .keep = true});
    const Street street = Street::one_way(1, kTownLimit);
    for (uint32_t i = 0; i < 4; ++i) {
        const Point along = corners[(i + 1) % 4] - corners[i];
        plan.add_way({i, (i + 1) % 4}, street);
        plan.nodes.push_back({.at = corners[i] - along * 2.0, .map_edge = true});
        plan.add_way({static_cast<uint32_t>(plan.nodes.size() - 1), i}, street).road_class =
            RoadClass::Primary;
        if (!with_exits && i > 0) continue;
        plan.nodes.push_back({.at = corners[i] - left_of(along) * 2.0, .map_edge = true});
        plan.add_way({i, static_cast<uint32_t>(plan.nodes.size() - 1)}, street);
    }
    return build_network(plan);
}

/// From each corner, three sides round the block and on to the way out at the first corner.
TrafficSetup round_the_block(const RoadNetwork& network) {
    const std::array<Point, 4> corners{{{0, 0}, {60, 0}, {60, 60}, {0, 60}}};
    TrafficSetup setup;
    for (uint32_t i = 0; i < 4; ++i) {
        std::vector<uint32_t>& route = setup.routes.emplace_back();
        route.push_back(
            road_between(network, corners[i] - (corners[(i + 1) % 4] - corners[i]) * 2.0, corners[i]));
        for (uint32_t side = i; side < 8; ++side)
            route.push_back(road_between(network, corners[side % 4], corners[(side + 1) % 4]));
        route.push_back(road_between(network, corners[0], {0, -120}));
        setup.departures.push_back(repeated({.routes = {{i}}}, 2, 20));
    }
    return setup;
}

}  // namespace

TEST_CASE("followers stop behind a wreck, and the queue dissolves once it is cleared") {
    TrafficParams params = plain_params();
    params.clear_after = 60;
    Drive drive(world_of(straight_road(1, 500)), params, {.departures = {stream_on({0}, 2, 10)}},
                GENERATE(0.05, 1.0));
    drive.run(20);
    drive.apply(KnockVehicle{0, {8, 0}});
    drive.run(50);
    CHECK(drive.report(0).body.state == static_cast<uint8_t>(VehicleState::Wrecked));
    for (uint32_t id = 1; id < 5; ++id) CHECK(drive.report(id).standing_seconds > 20);
    CHECK(count_of(drive, Source::Crash) == 1);
    drive.run(50);
    CHECK(drive.figure("towed") == 1);
    CHECK(drive.trips.size() == 4);
}

TEST_CASE("followers pass a wreck in the other lane") {
    TrafficParams params = plain_params();
    params.overtake = false;
    Drive drive(world_of(straight_road(2, 500)), params, {.departures = {stream_on({0}, 3, 30)}},
                GENERATE(0.05, 1.0));
    drive.run(20);
    drive.apply(WreckVehicle{0});
    drive.run(80);
    CHECK(drive.has(0));
    CHECK(drive.trips.size() == 9);
}

TEST_CASE("the junction before a blocked road holds those who have no other way") {
    const RoadNetwork network = crossroads(Sign::None);
    const TrafficSetup setup{.departures = {across(network, kWest, kEast), across(network, kWest, kEast, 20),
                                            across(network, kSouth, kNorth, 30)}};
    Drive drive(world_of(network), plain_params(), setup);
    drive.run(24);
    drive.apply(WreckVehicle{0});
    drive.run(60);
    CHECK(drive.stands_for(1, Hold::Accident));
    CHECK(drive.trip(2).waiting == 0);
    drive.run(90);
    CHECK(drive.trip(1).waiting > 90);
}

TEST_CASE("traffic goes round a closed road, and returns when it is opened") {
    const World grid = generated("grid", 3);
    const RoadNetwork& network = grid.map->network;
    const uint32_t middle = road_between(network, {300, 300}, {600, 300});
    TrafficSetup setup{.departures = {stream_on({road_between(network, {0, 300}, {300, 300}),
                                                 road_between(network, {600, 300}, {900, 300})},
                                                10, 600)}};
    if (GENERATE(false, true)) {
        setup.routes = {{setup.departures[0].via[0], middle, setup.departures[0].via[1]}};
        setup.departures[0].routes = {{0}};
    }
    Drive drive(grid, plain_params(), setup, 0.5);
    drive.run(5);
    drive.apply(CloseRoad{middle});
    drive.run(450);
    CHECK(drive.traffic.totals_of(middle).vehicle_seconds == 0);
    CHECK(drive.trip(0).distance > 1400);
    drive.apply(CloseRoad{middle, false});
    drive.run(600);
    CHECK(drive.trips.size() == 60);
    CHECK(drive.trip(59).distance < 900);
}

TEST_CASE("a light knock pushes a car off its lane, and it comes back smoothly") {
    Drive drive(world_of(straight_road(1, 500)), plain_params(), {.departures = {stream_on({0}, 0, 0)}},
                0.02);
    drive.run(5);
    Body before = drive.report(0).body;
    const double middle = before.centre.y;
    drive.apply(KnockVehicle{0, {0, 3}});
    double furthest = 0;
    double longest_move = 0;
    for (int step = 0; step < 400; ++step) {
        drive.step();
        const Body body = drive.report(0).body;
        furthest = std::max(furthest, body.centre.y - middle);
        longest_move = std::max(longest_move, std::abs(body.centre.y - before.centre.y) +
                                                  std::abs(wrap_signed(body.heading - before.heading)));
        before = body;
    }
    CHECK(furthest > 1.4);
    CHECK(longest_move < 0.15);
    CHECK(before.centre.y == Approx(middle).margin(1e-4));
    CHECK(drive.figure("accidents") == 0);
}

TEST_CASE("vehicles stop for a body or a rock in the road, and go on when it is gone") {
    Drive drive(world_of(straight_road(1, 500)), plain_params(), {.departures = {stream_on({0}, 0, 0)}},
                GENERATE(0.05, 1.0));
    const Point place = drive.network().point_at(drive.network().lanes[0].path, 200);
    const std::array player{Body{.centre = place, .length = 4, .width = 1.8F}};
    if (GENERATE(false, true)) {
        drive.inputs.others = player;
    } else {
        drive.world.obstacles.add(std::array{Rock{place, 2}}, {});
    }
    drive.run(30);
    CHECK(drive.stands_for(0, Hold::Obstacle));
    CHECK(place.x - 2 - (drive.report(0).body.centre.x + 2.5) == Approx(2).margin(0.3));
    drive.inputs.others = {};
    drive.world.obstacles.erase(place, 5);
    CHECK(drive.run_until([&] { return !drive.has(0); }, 30));
}

TEST_CASE("a cycle of waiting vehicles is found, shown and resolved by driving") {
    const RoadNetwork network = one_way_block(GENERATE(false, true));
    Drive drive(world_of(network), plain_params(), round_the_block(network), 0.5);
    REQUIRE(drive.run_until([&] { return !drive.traffic.gridlocked().empty(); }, 200));
    const std::vector<uint32_t> cycle = drive.traffic.gridlocked();
    CHECK(cycle.size() == 4);
    CHECK(drive.report(cycle[0]).body.state == static_cast<uint8_t>(VehicleState::Gridlocked));
    CHECK(drive.run_until([&] { return drive.traffic.finished(drive.params); }, 3000));
    CHECK(drive.trips.size() == 40);
    CHECK(drive.figure("removed") == 0);
    CHECK(drive.figure("longest_stop_seconds") < 300);
}

TEST_CASE("a vehicle is removed only if the user asks for it, and that is explained") {
    const RoadNetwork network = crossroads(Sign::None);
    TrafficParams params = plain_params();
    params.horn_after = 20;
    Drive drive(world_of(network), params,
                {.departures = {across(network, kWest, kEast)},
                 .overrides = {SetJunction{junction_at(network, {0, 0}), JunctionControl::AlwaysStop}}});
    drive.run(100);
    CHECK(drive.has(0));
    CHECK(count_of(drive, Source::DriverHorn) == 4);
    drive.params.remove_after = 60;
    drive.step();
    CHECK(drive.figure("removed") == 1);
    CHECK_THAT(drive.traffic.take_warnings().at(0), mentions("the way ahead is closed"));
}

TEST_CASE("an emergency vehicle is sent to an accident, and clears it on arrival") {
    TrafficParams params{.vehicles = 60, .clear_after = 3000};
    Drive drive(generated("grid", 3), params, {}, 0.25);
    drive.run(20);
    drive.apply(WreckVehicle{.near = {450, 300}});
    CHECK(drive.run_until([&] { return drive.figure("towed") == 1; }, 300));
    CHECK(count_of(drive, Source::Siren) > 10);
    drive.run(200);
    CHECK(drive.figure("running") == 60);
}

TEST_CASE("a driver who hears a siren holds on green while it passes on red") {
    const bool hears = GENERATE(false, true);
    const RoadNetwork network = crossroads(Sign::Signal);
    Drive drive(world_of(network), plain_params(), {.departures = {across(network, kWest, kEast, 0.5)}});
    drive.step();
    drive.apply(SendEmergency{kSouth + Point{2, 10}, kNorth + Point{2, -10}});
    const std::array siren{Hearing{.intensity = 1, .listener = 1, .source = Source::Siren}};
    if (hears) drive.inputs.hearings = siren;
    CHECK(drive.run_until([&] { return drive.has(1) && drive.report(1).hold == Hold::Siren; }, 25) == hears);
    drive.run(30);
    CHECK(drive.trip(0).waiting == 0);
}

TEST_CASE("vehicles wait for walkers on a crossing, and an endless crowd does not starve them") {
    StreetPlan plan;
    plan.nodes = {{.at = {0, 0}, .map_edge = true},
                  {.at = {150, 0}, .crossing = CrossingKind::Marked},
                  {.at = {300, 0}, .map_edge = true}};
    plan.add_way({0, 1, 2}, Street::one_way(1, kTownLimit));
    Drive drive(world_of(build_network(plan)), plain_params(), {.departures = {stream_on({0}, 6, 200)}});
    REQUIRE(drive.network().crossings.size() == 1);
    std::array<uint8_t, 1> use{kCrossingWanted};
    drive.inputs.crossings = use;
    double occupied_until = 0;
    double open_seconds = 0;
    while (drive.tick.time < 300) {
        drive.step();
        if (drive.traffic.open_crossings()[0] != 0) {
            occupied_until = drive.tick.time + 4;
            open_seconds += drive.tick.time < 200 ? drive.tick.dt : 0;
        }
        use[0] = drive.tick.time < occupied_until ? kCrossingWanted | kCrossingOccupied : kCrossingWanted;
        if (drive.tick.time >= occupied_until) continue;
        for (const Body& body : drive.bodies()) REQUIRE(distance_to(body, {150, 0}) > 1);
    }
    CHECK(open_seconds > 40);
    CHECK(drive.trips.size() == 34);
    CHECK(drive.figure("longest_stop_seconds") == Approx(17).margin(10));
}

TEST_CASE("a lone vehicle that has stopped for walkers inside a junction gets its turn") {
    constexpr float kSlow = 4;  // m/s
    StreetPlan plan;
    plan.nodes = {{.at = {0, 0}, .map_edge = true},
                  {.at = {100, 0}},
                  {.at = {104, 0}, .crossing = CrossingKind::Marked},
                  {.at = {200, 0}, .map_edge = true},
                  {.at = {100, 100}, .map_edge = true}};
    // The kerb lane's way meets no other, so a driver on it may stop inside.
    plan.add_way({0, 1, 2, 3}, Street::one_way(2, kSlow));
    plan.add_way({1, 4}, Street::one_way(1, kSlow));
    const World world = world_of(build_network(plan));
    const RoadNetwork& network = world.map->network;
    const std::vector via{road_between(network, {0, 0}, {100, 0}), road_between(network, {100, 0}, {200, 0})};
    const std::vector<uint8_t> use(network.crossings.size(), kCrossingWanted);
    for (int second = 0; second < 40; second += 5) {
        CAPTURE(second);
        Drive drive(world, plain_params(),
                    {.departures = {{.time = second * 1.0, .via = via, .lane_choice = DepartLane::Kerb}}});
        drive.inputs.crossings = use;
        drive.run(150);
        CHECK(drive.trips.size() == 1);
    }
}

TEST_CASE("two queues that stand on each other's crossings do not lock") {
    const double apart = GENERATE(14, 18, 21, 25, 32);
    CAPTURE(apart);
    StreetPlan plan;
    plan.nodes = {{.at = {0, 0}, .map_edge = true},
                  {.at = {150, 0}, .crossing = CrossingKind::Marked},
                  {.at = {150 + apart, 0}, .crossing = CrossingKind::Marked},
                  {.at = {300, 0}, .map_edge = true}};
    plan.add_way({0, 1, 2, 3}, Street::two_way(1, kTownLimit));
    Drive drive(world_of(build_network(plan)), plain_params(),
                {.departures = {stream_on({0}, 4, 430), stream_on({1}, 4, 430)}});
    REQUIRE(drive.network().crossings.size() == 2);
    // Queues form over both crossings before the walkers come.
    const std::array stalled{Body{.centre = {240, -1.6}, .length = 5, .width = 2},
                             Body{.centre = {80, 1.6}, .length = 5, .width = 2}};
    drive.inputs.others = stalled;
    drive.run(120);
    std::array<uint8_t, 2> use{kCrossingWanted, kCrossingWanted};
    drive.inputs.crossings = use;
    drive.run(130);
    drive.inputs.others = {};
    std::array<bool, 2> has_opened{};
    const size_t trips = drive.trips.size();
    while (drive.tick.time < 430) {
        drive.step();
        for (size_t n = 0; n < use.size(); ++n) has_opened[n] |= drive.traffic.open_crossings()[n] != 0;
    }
    CHECK(drive.trips.size() > trips + 40);
    CHECK(has_opened == std::array{true, true});
}

}  // namespace throng::test
