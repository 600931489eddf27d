#include "core/machine.hpp"
#include "core/params.hpp"
#include "crowd/experiments.hpp"

namespace throng::test {
namespace {

/// A crowd, a source, strollers, gauges and a rock.
WalkerRun busy_square(int strollers) {
    World world = field(120, 120);
    add_wall(world, {{60, 20}, {60, 100}});
    WalkerSetup setup = errand(rectangle({30, 30}, {58, 90}), 1500, rectangle({62, 40}, {70, 105}));
    setup.crowds.push_back({.area = rectangle({70, 50}, {75, 70}), .rate = 20, .goals = {"out"}});
    setup.lines = {{"line", {55, 0}, {55, 120}}};
    setup.areas = {{"area", rectangle({50, 50}, {60, 70})}};
    WalkerRun run(world, {.count = strollers}, 0.1, setup);
    add_rock(run.world, {50, 95}, 3);
    return run;
}

}  // namespace

TEST_CASE("walkers never overlap or leave a random room, and all find its goal") {
    for (uint64_t seed = 0; seed < 12; ++seed) {
        const auto [outline, dt, density] = room_trial(seed);
        CAPTURE(seed, dt, density);
        const auto count = static_cast<uint32_t>(density * signed_area(outline));
        const Point goal = glm::mix(Point(10), outline[0], 0.6);
        WalkerRun run(room(outline, 20), {}, dt, errand(outline, count, rectangle(goal - 0.7, goal + 0.7)),
                      seed);
        while (!run.system.finished() && run.tick.time < 300) {
            run.run_checked(4);
            const std::vector<Body> bodies = run.bodies();
            REQUIRE(closest_pair(bodies) >= 0.4 - 1e-3);
            REQUIRE(std::ranges::all_of(bodies,
                                        [&](const Body& b) { return polygon_contains(outline, b.centre); }));
        }
        CHECK(run.trips.size() == count);
    }
}

TEST_CASE("a walker's way round walls and rocks is the shortest") {
    // The second world is far larger than its fields have nodes for at the finest cell.
    World world = field(GENERATE(40.0, 5000.0), 4000);
    double shortest = 0;
    SECTION("out of a pocket") {
        add_wall(world, {{8, 15}, {15, 15}, {15, 25}, {8, 25}});
        shortest = std::hypot(2, 5) + 7 + 15;
    }
    SECTION("round a rock") {
        add_rock(world, {20, 20}, 5);
        shortest = std::sqrt(75) + 5 * kPi / 6 + 10;
    }
    WalkerRun run(world, {}, 0.05, errand(spot_at({10, 20}), 1, rectangle({30, 0}, {32, 40})));
    const std::vector<Point> path = run.system.inspect(run.world, run.params, 0)->path;
    CHECK(path.back().x >= 30);
    run.run_checked(40);
    CHECK(run.trips.at(0).distance > shortest);
    CHECK(run.trips.at(0).distance < shortest + 1.2);
    CHECK(run.system.take_warnings().empty());
}

TEST_CASE("each walker takes the exit that is nearest by walking") {
    World world = field(40, 40);
    add_wall(world, {{12, 0}, {12, 38}});
    WalkerSetup setup = errand(rectangle({13, 1}, {16, 6}), 15, rectangle({8, 0}, {10, 6}));
    setup.goals.push_back({"far", rectangle({38, 0}, {40, 6})});
    setup.crowds[0].goals.emplace_back("far");
    WalkerRun run(world, {}, 0.1, setup);
    run.run(30);
    REQUIRE(run.trips.size() == 15);
    for (const Trip& trip : run.trips) CHECK(trip.distance == Approx(23.5).margin(2.5));
}

TEST_CASE("a door barely wider than a walker is found wherever it lies") {
    for (const double y : {5.0, 5.03, 5.055, 5.08}) {
        World world = field(20, 10);
        add_wall(world, {{10, 0}, {10, y}});
        add_wall(world, {{10, y + 0.44}, {10, 10}});
        WalkerRun run(world, {}, 0.05, errand(rectangle({2, 2}, {8, 8}), 12, rectangle({15, 0}, {20, 10})));
        run.run_checked(40);
        CHECK(run.trips.size() == 12);
    }
}

TEST_CASE("a goal out of reach, an unknown goal and a crowd too large are refused by name") {
    World world = field(20, 20);
    add_wall(world, {{10, 0}, {10, 10}});
    add_wall(world, {{10, 10.35}, {10, 20}});
    const Polygon west = rectangle({1, 1}, {6, 6});
    const auto start = [&](const WalkerSetup& setup, int strollers = 0) {
        Walkers(world, {.count = strollers}, setup, 1);
    };
    CHECK_THROWS_WITH(start(errand(west, 5, rectangle({15, 1}, {16, 2}))),
                      mentions("crowd 'guests' cannot reach goal 'out'"));
    CHECK_THROWS_WITH(start(errand(west, 5, rectangle({0, 8}, {0.1, 9}))), mentions("no room to stand"));
    CHECK_THROWS_WITH(start(errand(west, 5, rectangle({30, 8}, {31, 9}))),
                      mentions("goal 'out' lies outside"));
    WalkerSetup setup = errand(west, 300, rectangle({1, 15}, {2, 16}));
    CHECK_THROWS_WITH(start(setup), mentions("crowd 'guests' does not fit") && mentions("room for only 18"));
    setup.crowds[0].count = 170;
    CHECK_NOTHROW(start(setup));
    setup.crowds[0].goals = {"owt"};
    CHECK_THROWS_WITH(start(setup), mentions("did you mean 'out'"));
    CHECK_THROWS_WITH(start({}, 50'000'000), mentions("room for only 2"));
}

TEST_CASE("a wall that is added leads walkers round it, and one that shuts them in is reported") {
    WalkerRun run(field(40, 20), {}, 0.05,
                  errand(rectangle({1, 8}, {5, 12}), 20, rectangle({36, 8}, {40, 12})));
    run.run_checked(3);
    SECTION("round") {
        add_wall(run.world, {{14, 4}, {18, 4}, {18, 16}, {14, 16}});
        run.run_checked(50);
        CHECK(run.trips.size() == 20);
        CHECK(run.system.take_warnings().empty());
    }
    SECTION("shut in, and let out again") {
        add_wall(run.world, {{18, 0}, {18, 20}});
        run.run_checked(20);
        CHECK_THAT(run.system.take_warnings().at(0), mentions("cannot reach goal 'out'"));
        CHECK(run.system.inspect(run.world, run.params, 0)->doing == "cut off from 'out'");
        run.world.obstacles.erase({18, 10}, 1);
        run.run_checked(40);
        CHECK(run.trips.size() == 20);
    }
}

TEST_CASE("a source sends its walkers at its rate, and gauges count them") {
    WalkerSetup setup = errand(rectangle({0, 0}, {2, 10}), 200, rectangle({28, 0}, {30, 10}));
    setup.crowds[0].rate = 2;
    setup.crowds[0].delay.min = 5;
    setup.lines = {{"with", {15, 0}, {15, 10}}, {"against", {16, 10}, {16, 0}}, {"beside", {5, 20}, {5, 11}}};
    setup.areas = {{"middle", rectangle({5, 0}, {25, 10})}};
    WalkerRun run(field(30, 10), {.spread = 0}, GENERATE(0.03, 0.4), setup);
    run.run(4.5);
    CHECK(run.system.count() == 0);
    CHECK(!run.system.finished());
    run.run_checked(60);
    const AreaReading area = run.system.area_readings()[0];
    CHECK(area.speed == Approx(1.34).margin(0.06));
    CHECK(area.density * area.speed * 10 == Approx(2).margin(0.15));
    run_until_empty(run, 200);
    CHECK(run.trips.size() == 200);
    CHECK(run.figure("lines.with.forward") == 200);
    CHECK(run.figure("lines.against.backward") == 200);
    CHECK(run.figure("lines.beside.flow") == 0);
    CHECK(run.figure("lines.with.specific_flow") == Approx(0.2).epsilon(0.02));
}

TEST_CASE("a source with no room holds its walkers back and says how many") {
    const WalkerSetup setup{.crowds = {{.area = rectangle({1, 1}, {2, 2}), .rate = 100, .heading = 0}}};
    WalkerRun run(field(40, 3), {}, 0.1, setup);
    run.run_checked(10);
    CHECK(run.figure("count") > 10);
    CHECK(run.figure("count") + run.figure("waiting") == 991);
}

TEST_CASE("walkers have their own speeds and delays, and pass those who still stand") {
    WalkerSetup setup = errand(rectangle({1, 1}, {4, 5}), 20, rectangle({28, 0}, {30, 6}));
    setup.crowds.push_back({.area = rectangle({10, 0}, {18, 6}),
                            .count = 40,
                            .goals = {"out"},
                            .speed_factor = 0.5,
                            .delay = {80, 100}});
    WalkerRun run(field(30, 6), {}, 0.05, setup);
    const Body stander = run.bodies().back();
    run.run_checked(2);
    CHECK(run.bodies().back().centre == stander.centre);
    run.run_checked(77);
    CHECK(run.trips.size() == 20);
    CHECK(glm::distance(run.bodies().back().centre, stander.centre) < 0.5);
    std::vector<double> speeds;
    for (const Body& body : run.bodies())
        speeds.push_back(run.system.inspect(run.world, run.params, body.id)->wanted_speed);
    CHECK(std::ranges::min(speeds) == Approx(0.67 * 0.85).margin(0.03));
    CHECK(std::ranges::max(speeds) == Approx(0.67 * 1.15).margin(0.03));
    run_until_empty(run, 180);
    REQUIRE(run.trips.size() == 60);
    for (const Trip& trip : std::span(run.trips).subspan(20)) CHECK(trip.depart == Approx(90).margin(10));
}

TEST_CASE("walkers go round a car that stands across their way") {
    WalkerRun run(field(30, 20), {}, 0.05,
                  errand(rectangle({1, 9}, {5, 11}), 10, rectangle({28, 0}, {30, 20})));
    const std::vector<Body> car{{.centre = {15, 10}, .heading = kPi / 2, .length = 5, .width = 2}};
    run.inputs.bodies = car;
    while (!run.system.finished() && run.tick.time < 60) {
        run.step();
        for (const Body& body : run.bodies()) REQUIRE(distance_to(car[0], body.centre) > 0.199);
    }
    CHECK(run.tick.time < 32);
}

TEST_CASE("walkers who hasten for those behind them do not overlap the oncoming, at steps of a second") {
    // In each file two pairs face each other, a little over two unhurried steps apart.
    constexpr int kFiles = 40;
    // A runner elsewhere, since nobody steps further than the fastest would unhurried.
    WalkerSetup setup{
        .crowds = {{.area = rectangle({1, 18}, {2, 19}), .count = 1, .heading = 0, .speed_factor = 1.2}}};
    for (int file = 0; file < kFiles; ++file) {
        for (const double side : {-1.0, 1.0}) {
            for (const double behind : {0.0, 0.5}) {
                const Point at(5 + 10 * file, 10 + side * (1.5 + 0.005 * file + behind));
                setup.crowds.push_back(
                    {.area = rectangle(at - 0.002, at + 0.002), .count = 1, .heading = -side * kPi / 2});
            }
        }
    }
    on_each_instruction_set([&] {
        WalkerRun run(field(10 * kFiles, 20), {.spread = 0}, 1, setup);
        run.run_checked(1);
        CHECK(run.bodies().end()[-2].speed > run.params.speed);
    });
}

TEST_CASE("the check finds a vehicle that touches a walker, but not one on another layer") {
    WalkerRun run(field(30, 20), {}, 0.05, errand(spot_at({10, 10}), 1, rectangle({28, 0}, {30, 20})));
    run.run_checked(0.1);
    const Point at = run.bodies()[0].centre;
    const auto faults_with = [&](double gap, int8_t layer) {
        const std::array car{
            Body{.centre = at + Point(0, 1.2 + gap), .length = 5, .width = 2, .id = 7, .layer = layer}};
        Messages faults;
        run.system.check(run.world, run.params, faults, car);
        return faults;
    };
    CHECK(faults_with(0.01, 0).empty());
    CHECK(faults_with(-0.5, 1).empty());
    CHECK_THAT(faults_with(-0.01, 0).at(0), mentions("vehicle 7 touches walker 0 at (10."));
}

TEST_CASE("walkers hurry away from a crash, and then go on") {
    WalkerRun run(field(60, 20), {.spread = 0}, 0.05,
                  errand(spot_at({30, 10}), 1, rectangle({58, 0}, {60, 20})));
    std::vector<Hearing> heard{{.origin = {35, 10}, .intensity = 5, .listener = 0, .source = Source::Crash}};
    bool hurries = false;
    SECTION("a crash") {
        hurries = true;
    }
    SECTION("a faint crash") {
        heard[0].intensity = 0.1F;
    }
    SECTION("a lizard") {
        heard[0].source = Source::Lizard;
    }
    SECTION("switched off") {
        run.params.hurry = false;
    }
    run.inputs.hearings = heard;
    run.step();
    run.inputs.hearings = {};
    run.run(5);
    CHECK(run.bodies()[0].centre.x == Approx(hurries ? 30 - 5 * 2.68 : 30 + 5 * 1.34).margin(0.7));
    CHECK((run.bodies()[0].state == static_cast<uint8_t>(WalkerState::Hurrying)) == hurries);
    CHECK(run_until_empty(run, 60) < 60);
}

TEST_CASE("strollers roam open ground, and their number follows the slider") {
    World world = field(60, 60, GENERATE(false, true));
    add_wall(world, {{20, 10}, {40, 10}, {40, 50}, {20, 50}});
    add_rock(world, {10, 30}, 4);
    WalkerRun run(world, {.count = 200}, 0.1);
    run.run_checked(90);
    CHECK(run.trips.size() > 300);
    CHECK(run.figure("moving_share") > 0.7);
    for (const int count : {500, 30, 0}) {
        run.params.count = count;
        run.run_checked(1);
        CHECK(run.figure("count") == count);
    }
}

TEST_CASE("walkers that a change leaves overlapping work loose") {
    WalkerRun run(field(30, 30), {.radius = 0.05F}, 0.05,
                  {.crowds = {{.area = rectangle({14.5, 14.5}, {15.5, 15.5}), .count = 80}}});
    run.run_checked(0.05);
    run.params.radius = 0.3F;
    add_rock(run.world, {15, 15}, 1);
    run.run_checked(40);
    CHECK(closest_pair(run.bodies()) >= 0.599);
    for (const Body& body : run.bodies()) CHECK(glm::distance(body.centre, Point(15)) >= 1.299);
}

TEST_CASE("walkers repeat on any number of threads and after a restore") {
    // The shorter run is saved while new fields are being made, the longer one after they took over.
    check_repeatable([] { return busy_square(4000); }, GENERATE(0.2, 1.5));
}

TEST_CASE("walkers cross a room on every instruction set") {
    on_each_instruction_set([] { CHECK(bottleneck_flow(1, 0, {.dt = 0.1}) == Approx(2.15).margin(0.45)); });
}

TEST_CASE("every slider of boids and walkers works at either end") {
    const auto sweep = [](auto run) {
        ParamTable table;
        describe(table, run.params);
        const auto usual = run.params;
        Random random(1, "test sliders");
        for (int round = 0; round < 60; ++round) {
            run.params = usual;
            for (const Param& param : table.all()) {
                if (param.kind() == ParamKind::Choice) param.set(std::string(param.choices()[round % 3]));
                if (param.kind() != ParamKind::Number || param.info().restart || random.chance(0.5)) continue;
                param.set(random.chance(0.5) ? param.info().min : param.info().max);
            }
            run.tick.dt = std::array{0.001, 0.05, 1.0, 0.2}[round % 4];
            CAPTURE(round);
            run.run_checked(5 * run.tick.dt);
        }
        CHECK(run.system.count() > 0);
    };
    World world = field(30, 30, GENERATE(false, true));
    add_wall(world, {{15, 5}, {15, 25}});
    sweep(BoidRun(world, {.count = 150}, 0.1));
    sweep(WalkerRun(world, {.count = 100, .field_cell = 0.5F}, 0.1,
                    errand(rectangle({1, 1}, {9, 29}), 50, rectangle({25, 0}, {30, 30}))));
}

TEST_CASE("a million walkers give one hash on any threads, in under 300 MB", "[.long]") {
    std::vector<uint64_t> hashes;
    for (const int threads : {1, 2, 7}) {
        with_threads(threads, [&] {
            reset_peak_memory();
            World world = field(1100, 1000);
            add_wall(world, {{1010, 100}, {1010, 900}});
            WalkerRun run(
                world, {.count = 50'000}, 0.1,
                errand(rectangle({0, 0}, {1000, 1000}), 950'000, rectangle({1090, 0}, {1100, 1000})));
            run.run(2);
            hashes.push_back(hash_of(run.system));
            report("a million walkers, peak MB",
                   static_cast<double>(peak_memory_bytes()) / kBytesPerMegabyte);
            CHECK(peak_memory_bytes() < 300e6);
        });
    }
    CHECK(hashes == std::vector(3, hashes[0]));
}

}  // namespace throng::test
