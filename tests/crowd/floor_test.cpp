// Floors and the stairs between them.
#include "crowd/experiments.hpp"

namespace throng::test {
namespace {

/// Stairs one above the other, with a crowd on each floor that heads for a goal on the ground.
WalkerSetup tower(int lowest, int highest, uint32_t each, double turn) {
    WalkerSetup setup{.goals = {{"out", rectangle({0, 0}, {1, 14})}}};
    for (int floor = lowest; floor <= highest; ++floor) {
        setup.crowds.push_back(
            {.area = rectangle({2, 0}, {14, 14}), .count = each, .goals = {"out"}, .floor = floor});
        const Point half = direction(turn) * 2.0;
        if (floor < highest)
            setup.stairs.push_back(
                {.foot = Point(7) - half, .head = Point(7) + half, .width = 1.5, .floor = floor});
    }
    return setup;
}

}  // namespace

TEST_CASE("walkers leave a tower and its cellar without an overlap, at any step and angle") {
    const auto [dt, turn] = GENERATE(std::pair(1.0 / 60, 0.0), std::pair(0.1, 0.6), std::pair(0.5, 4.0));
    WalkerSetup setup = tower(-1, 3, 25, turn);
    for (int floor = -1; floor <= 3; ++floor)
        setup.lines.push_back({fmt::format("{}", floor), {1.5, 0}, {1.5, 14}, floor});
    WalkerRun run(field(14, 14), {}, dt, setup);
    while (!run.system.finished() && run.tick.time < 400) {
        run.run_checked(1);
        // Seen from outside, two on one floor are apart, unless one is on the flight above the other.
        const std::vector<Body> bodies = run.bodies();
        for (int floor = -1; floor <= 3; ++floor) {
            std::vector<Body> own;
            std::ranges::copy_if(bodies, std::back_inserter(own), [&](const Body& it) {
                return it.layer == floor && glm::distance(it.centre, Point(7)) > 1;
            });
            REQUIRE(closest_pair(own) > 0.399);
        }
    }
    CHECK(run.trips.size() == 125);
    CHECK(run.figure("lines.0.backward") == 125);
    CHECK(run.figure("lines.1.backward") == 0);
}

TEST_CASE("walkers on different floors pass through one place, and meet only their own floor's walls") {
    World world = field(20, 1);
    add_wall(world, {{18, 0}, {18, 1}});
    const WalkerSetup setup{
        .crowds = {{.area = spot_at({1, 0.5}), .count = 1, .goals = {"east"}, .floor = 1},
                   {.area = spot_at({17, 0.5}), .count = 1, .goals = {"west"}},
                   {.area = spot_at({1, 0.5}), .count = 1, .heading = 0, .floor = 2}},
        .goals = {{"east", rectangle({19, 0}, {20, 1}), 1}, {"west", rectangle({0, 0}, {1, 1})}},
        .walls = {{{{10, 0}, {10, 1}}, 2}}};
    WalkerRun run(world, {.spread = 0}, 0.05, setup);
    run.run_checked(20);
    REQUIRE(run.trips.size() == 2);
    for (const Trip& trip : run.trips) CHECK(trip.time_lost < 0.3);
    CHECK(run.bodies().at(0).centre.x == Approx(9.8).margin(0.1));
}

TEST_CASE("crowds that meet on a stair get past each other") {
    WalkerSetup setup = tower(0, 1, 20, 0);
    setup.goals.push_back({"top", rectangle({0, 0}, {1, 14}), 1});
    setup.crowds[0].goals = {"top"};
    WalkerRun run(field(14, 14), {}, 0.05, setup, GENERATE(1, 2, 3));
    run.run_checked(120);
    CHECK(run.system.finished());
}

TEST_CASE("a missing stair, and two that run into each other, are named") {
    WalkerSetup setup = tower(0, 2, 1, 0);
    setup.stairs[1].foot.y += 0.5;
    CHECK_THROWS_WITH(Walkers(field(14, 14), {}, setup, 1),
                      mentions("stairs 1 and 2 run into each other on floor 1"));
    setup.stairs.pop_back();
    CHECK_THROWS_WITH(Walkers(field(14, 14), {}, setup, 1),
                      mentions("crowd 3 cannot reach goal 'out': no [[stair]] joins floors 1 and 2"));
}

TEST_CASE("walkers on stairs repeat on any number of threads and after a restore") {
    check_repeatable([] { return WalkerRun(field(14, 14), {}, 0.1, tower(0, 7, 300, 1)); }, 3);
}

TEST_CASE("strollers on a bridge pass over those below") {
    World world = field(100, 100);
    world.map = std::make_shared<const Map>(
        Map{.footways = {{{{10, 50}, {90, 50}}, 2}, {{{50, 10}, {50, 90}}, 2, 1}}});
    WalkerRun run(world, {.count = 200, .stroll_distance = 100}, 0.1);
    double closest = 1;
    for (int second = 0; second < 100; ++second) {
        run.run_checked(1);
        closest = std::min(closest, closest_pair(run.bodies()));
    }
    CHECK(closest < 0.2);
}

TEST_CASE("strollers who draw level on ramps do not overlap, however long their steps") {
    const double dt = GENERATE(0.1, 0.5, 1.0);
    const uint64_t seed = GENERATE(range(1, 6));
    CAPTURE(dt, seed);
    // A chain of short tunnels, bridges and ways on the ground, which cross each other near their ends.
    Random random(seed, "ramps");
    Map map;
    Point from(50);
    for (int n = 0; n < 30; ++n) {
        const Point to = random.inside(Box::around({50, 50}, 20));
        map.footways.push_back({{from, (from + to) / 2.0, to}, 2, static_cast<int8_t>(n % 3 - 1)});
        from = to;
    }
    World world = field(100, 100);
    world.map = std::make_shared<const Map>(map);
    WalkerRun run(world, {.count = 200, .stroll_distance = 100}, dt, {}, seed);
    run.run_checked(600);
    CHECK(run.trips.size() > 200);
}

}  // namespace throng::test
