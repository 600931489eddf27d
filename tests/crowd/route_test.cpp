// Walkers who choose their way by the time that it takes.
#include <map>

#include "crowd/experiments.hpp"

namespace throng::test {
namespace {

constexpr double kStep = 0.05;

/// persons/s that reach the goal, all of whom must.
double flow_into_goal(const World& world, const Polygon& from, uint32_t count, const Polygon& to,
                      uint64_t seed = 1) {
    WalkerRun run(world, {}, kStep, errand(from, count, to), seed);
    REQUIRE(run_until_empty(run, 400) < 400);
    return run.system.goal_readings()[0].flow;
}

/// 30 × 10 m, with a door in the middle of a wall across it.
World two_rooms(double door) {
    World world = field(30, 10);
    add_wall(world, {{15, 0}, {15, 5 - door / 2}});
    add_wall(world, {{15, 5 + door / 2}, {15, 10}});
    return world;
}

Crowd stander_at(Point p) {
    return {.area = rectangle(p - 0.01, p + 0.01), .count = 1, .goals = {"out"}, .speed_factor = 0};
}

}  // namespace

TEST_CASE("a crowd uses the width of a bend", "[validation]") {
    const auto [width, count] = GENERATE(std::pair(2.0, 120U), std::pair(4.0, 300U), std::pair(6.0, 500U));
    const Polygon start = rectangle({0.3, 0.3}, {30, width - 0.3});
    World bent = field(36 + width, 26);
    add_wall(bent, {{0, width}, {36, width}, {36, 26}});
    const double straight = flow_into_goal(field(60, width), start, count, rectangle({58, 0}, {60, width}));
    const double round = flow_into_goal(bent, start, count, rectangle({36, 24}, {36 + width, 26}));
    report(fmt::format("a bend {} m wide, against the straight corridor", width), round / straight);
    CHECK(round > 0.7 * straight);
}

TEST_CASE("a crowd uses the width of a door that it turns behind", "[validation]") {
    const auto [width, count] = GENERATE(std::pair(2.0, 200U), std::pair(3.0, 300U), std::pair(4.0, 500U));
    World world = field(50, 36);
    add_wall(world, {{0, 11}, {14, 11}});
    add_wall(world, {{14 + width, 11}, {50, 11}});
    const Polygon start = rectangle({5, 12}, {25, 25});
    const uint64_t seed = GENERATE(1, 2, 3);
    const double ahead = flow_into_goal(world, start, count, rectangle({5, 0}, {25, 2}), seed);
    const double aside = flow_into_goal(world, start, count, rectangle({40, 3}, {42, 7}), seed);
    report(fmt::format("a door {} m wide with a turn behind it, against none", width), aside / ahead);
    CHECK(aside > 0.8 * ahead);
}

TEST_CASE("some leave a queue for a free door, and do not flit between the two", "[validation]") {
    const auto [width, count] = GENERATE(std::pair(0.8, 200U), std::pair(1.0, 300U), std::pair(1.5, 400U));
    World world = field(26, 24);
    for (const auto& [from, to] : {std::pair(0.0, 4.0), {4 + width, 16}, {16 + width, 24}})
        add_wall(world, {{20, from}, {20, to}});
    WalkerSetup setup = errand(rectangle({2, 0.5}, {14, 9}), count, rectangle({22, 3}, {23, 6}));
    setup.goals.push_back({"far", rectangle({22, 15}, {23, 18})});
    setup.crowds[0].goals.emplace_back("far");
    setup.lines = {{"between", {0, 11}, {20, 11}}};
    WalkerRun run(world, {}, kStep, setup, GENERATE(1, 2, 3));
    REQUIRE(run_until_empty(run, 300) < 300);
    const double share = static_cast<double>(run.system.goal_readings()[1].arrived) / count;
    report(fmt::format("share of {} that take a second door of {} m", count, width), share);
    CHECK(share == Approx(0.35).margin(0.15));
    CHECK(run.figure("lines.between.forward") < 0.05 * count);
}

TEST_CASE("two crowds take turns at a door", "[validation]") {
    const auto [width, count] = GENERATE(std::pair(0.9, 30U), std::pair(1.2, 50U), std::pair(2.0, 100U));
    const uint64_t seed = GENERATE(1, 2);
    WalkerSetup setup = errand(rectangle({5, 1}, {13, 9}), 2 * count, rectangle({28, 0}, {30, 10}));
    WalkerRun one_way(two_rooms(width), {}, kStep, setup, seed);
    setup.goals.push_back({"back", rectangle({0, 0}, {2, 10})});
    setup.crowds[0].count = count;
    setup.crowds.push_back({.area = rectangle({17, 1}, {25, 9}), .count = count, .goals = {"back"}});
    WalkerRun both_ways(two_rooms(width), {}, kStep, setup, seed);
    const double ratio = run_until_empty(both_ways, 300) / run_until_empty(one_way, 300);
    report(fmt::format("time for both ways through a door of {} m, against one way", width), ratio);
    CHECK(ratio <= 1.6);
}

TEST_CASE("two dense crowds that meet in a corridor each keep to their right", "[validation]") {
    WalkerSetup setup = errand(rectangle({2, 0}, {25, 4}), 150, rectangle({59, 0}, {60, 4}));
    setup.goals.push_back({"back", rectangle({0, 0}, {1, 4})});
    setup.crowds.push_back({.area = rectangle({35, 0}, {58, 4}), .count = 150, .goals = {"back"}});
    WalkerRun run(field(60, 4), {}, kStep, setup, GENERATE(1, 2));
    report("150 each way down a corridor of 60 × 4 m, s", run_until_empty(run, 300));
    CHECK(run.tick.time < 170);
}

TEST_CASE("a walker goes round a row of people who stand") {
    const int half = GENERATE(1, 2, 4);
    WalkerSetup setup = errand(spot_at({2, 5}), 1, rectangle({18, 4.5}, {19, 5.5}));
    for (int n = -half; n <= half; ++n)
        setup.crowds.push_back(stander_at({10 - 0.28 * std::abs(n), 5 + 0.5 * n}));
    WalkerRun run(field(GENERATE(20.0, 300.0), 10), {}, kStep, setup);
    run.run_checked(20);
    CHECK(run.trips.size() == 1);
}

TEST_CASE("a walker is not wedged between a wall and someone who stands") {
    const double gap = GENERATE(0.25, 0.35, 0.39);
    World world = field(20, 10);
    add_wall(world, {{4, 5}, {16, 5}});
    WalkerSetup setup = errand(spot_at({5, 5.35}), 1, rectangle({15, 5.05}, {15.5, 5.6}));
    for (const Point p : {Point(10, 5.2 + gap), Point(9.8, 5.7 + gap)}) setup.crowds.push_back(stander_at(p));
    WalkerRun run(world, {}, kStep, setup);
    run.run_checked(15);
    CHECK(run.trips.size() == 1);
}

TEST_CASE("a crowd keeps to the exit that it was assigned, however free another is") {
    WalkerSetup setup = errand(rectangle({5, 1}, {13, 9}), 100, rectangle({28, 0}, {30, 10}));
    setup.goals.push_back({"near", rectangle({0, 0}, {2, 10})});
    WalkerRun run(two_rooms(0.8), {}, 0.1, setup);
    run_until_empty(run, 200);
    CHECK(run.system.goal_readings()[0].arrived == 100);
}

TEST_CASE("a door that walkers barely fit is named") {
    WalkerRun run(two_rooms(0.41), {}, kStep,
                  errand(rectangle({5, 1}, {13, 9}), 5, rectangle({28, 0}, {30, 10})));
    CHECK_THAT(run.system.take_warnings().at(0), mentions("the gap at (15.00, 5.00) is 0.41 m wide"));
}

TEST_CASE("a walker who is stuck for long is reported once, with the place") {
    WalkerSetup setup = errand(rectangle({5, 1}, {13, 9}), 3, rectangle({28, 0}, {30, 10}));
    setup.crowds.push_back(stander_at({15, 5}));
    WalkerRun run(two_rooms(0.8), {}, 0.1, setup);
    run.run(400);
    const Messages warnings = run.system.take_warnings();
    CHECK_THAT(warnings.at(0), mentions("has been stuck for 60 s at (1") && mentions("heading for 'out'"));
    CHECK(warnings.size() <= 3);
    CHECK(run.figure("stuck") == Approx(2).margin(1));
}

TEST_CASE("a cell too coarse for a door is named as the cause") {
    const WalkerSetup setup = errand(rectangle({5, 1}, {13, 9}), 3, rectangle({28, 0}, {30, 10}));
    CHECK_THROWS_WITH(Walkers(two_rooms(1), {.field_cell = 1}, setup, 1),
                      mentions("walkers.field_cell = 1 is too coarse") && !mentions("wide enough"));
    CHECK_THROWS_WITH(Walkers(two_rooms(0.3), {.field_cell = 1}, setup, 1), mentions("wide enough"));
}

TEST_CASE("a crowd that no packing would fit is refused without a search") {
    const WalkerSetup setup{.crowds = {{.area = rectangle({0, 0}, {2000, 2000}), .count = 50'000'000}}};
    CHECK_THROWS_WITH(Walkers(field(2000, 2000), {}, setup, 1),
                      mentions("room for only 288") && mentions("at most"));
    CHECK_THROWS_WITH(Walkers(field(2000, 2000), {.count = 50'000'000}, {}, 1), mentions("at most"));
}

TEST_CASE("walkers pass their waypoints in order") {
    WalkerSetup setup = errand(spot_at({1, 1}), 1, rectangle({0, 2}, {2, 4}));
    setup.goals.push_back({"east", rectangle({21, 0}, {22, 2})});
    setup.goals.push_back({"north", rectangle({0, 19}, {22, 20})});
    setup.crowds[0].via = {"east", "north"};
    WalkerRun run(field(30, 20), {}, kStep, setup);
    run.run_checked(65);
    CHECK(run.trips.at(0).distance == Approx(20 + 18 + std::hypot(19, 15)).margin(1));
    CHECK(run.system.goal_readings()[1].arrived == 0);
}

TEST_CASE("the times at which half, most and all are out are those of the trips") {
    WalkerSetup setup = errand(rectangle({5, 1}, {13, 9}), 30, rectangle({28, 0}, {30, 10}));
    setup.crowds.push_back({.area = rectangle({1, 1}, {3, 9}), .count = 10, .rate = 0.3, .goals = {"out"}});
    WalkerRun run(two_rooms(1), {.count = 5}, kStep, setup);
    run.run(5);
    CHECK(std::get<std::string>(run.system.figures().back().value).empty());
    std::vector<double> times;
    while (times.size() < 40 && run.tick.time < 200) {
        run.step();
        for (const WalkerTripDetail& detail : run.system.trip_details()) {
            if (detail.goal == "out") times.push_back(run.tick.time);
        }
    }
    CHECK(run.figure("out_50_seconds") == Approx(times.at(19)));
    CHECK(run.figure("out_95_seconds") == Approx(times.at(37)));
    CHECK(run.figure("out_all_seconds") == Approx(times.at(39)));
}

TEST_CASE("a distribution has its mean and its deviation, and keeps to its range") {
    using Shape = Distribution::Shape;
    const Distribution it = GENERATE(Distribution{40 - 10 * std::sqrt(3), 40 + 10 * std::sqrt(3)},
                                     Distribution{0, 1000, Shape::Normal, 40, 10},
                                     Distribution{0, 1000, Shape::LogNormal, 40, 10});
    constexpr int kDraws = 20'000;
    Random random(1, "test draws");
    std::array<double, 3> moments{};
    for (int n = 0; n < kDraws; ++n) {
        const double z = (it.draw(random) - 40) / 10;
        for (int power = 0; power < 3; ++power) moments[power] += std::pow(z, power + 1) / kDraws;
    }
    CHECK(moments[0] == Approx(0).margin(0.03));
    CHECK(moments[1] == Approx(1).margin(0.05));
    CHECK(moments[2] == Approx(it.shape == Shape::LogNormal ? 0.766 : 0).margin(0.15));
    for (int n = 0; n < 100; ++n)
        CHECK(Distribution{38, 45, it.shape, 40, 10}.draw(random) == Approx(41.5).margin(3.5));
}

TEST_CASE("commands add a walker and send one elsewhere, and are kept by a restore") {
    const auto make = [] {
        return WalkerRun(two_rooms(1), {.count = 1}, kStep,
                         {.goals = {{"east", rectangle({28, 0}, {30, 10})}}});
    };
    WalkerRun run = make();
    const auto apply = [&](const WalkerCommand& command) {
        run.system.apply(run.world, run.params, command, run.tick);
    };
    CHECK_THROWS_WITH(apply(AddWalker{{15, 1}}), mentions("no room"));
    CHECK_THROWS_WITH(apply(AddWalker{{1, 1}, 0, {"eats"}}), mentions("did you mean 'east'"));
    CHECK_THROWS_WITH(apply(SendWalker{7, {"east"}}), mentions("no walker 7"));
    CHECK(run.system.next_id() == 1);
    apply(AddWalker{{1, 1}, 0, {"east"}});
    apply(SendWalker{0, {.place = Point(2, 9)}});
    run.run_checked(3);
    WalkerRun again = make();
    restore(again.system, bytes_of(run.system));
    again.tick = run.tick;
    CHECK(run_until_empty(run, 60) == run_until_empty(again, 60));
    CHECK(hash_of(run.system) == hash_of(again.system));
    CHECK(run.system.finished());
    CHECK(run.system.goal_readings()[0].arrived == 1);
}

TEST_CASE("many sources send their walkers in one step without an overlap") {
    WalkerSetup setup;
    for (int n = 0; n < 400; ++n)
        setup.crowds.push_back(
            {.area = rectangle({n * 0.05, 1}, {n * 0.05 + 2, 9}), .count = 1, .rate = 1, .heading = 0});
    WalkerRun run(field(100, 10), {}, 0.001, setup);
    run.step();
    CHECK(run.system.count() > 380);
    CHECK(closest_pair(run.bodies()) > 0.4);
}

}  // namespace throng::test
