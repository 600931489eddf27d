// The experiments that walkers are judged by, all with the default parameters.
#pragma once

#include <array>

#include "crowd/scenes.hpp"

namespace throng::test {

/// Density in 1/m², and the speed that people had at it in a corridor 1.8 m wide (the Jülich experiments).
constexpr std::array<std::pair<double, double>, 6> kCorridorSpeeds{
    {{0.50, 1.34}, {1.14, 1.20}, {1.56, 0.99}, {2.06, 0.66}, {2.46, 0.43}, {3.06, 0.34}}};

struct Trial {
    double dt = 1.0 / 60;
    uint64_t seed = 1;
};

/// The time at which the last walker arrived, or `limit`.
inline double run_until_empty(WalkerRun& run, double limit) {
    while (!run.system.finished() && run.tick.time < limit) run.step();
    return run.tick.time;
}

/// A corridor without end from y = 3 up, in which each crowd walks its heading.
inline WalkerRun corridor(double length, double width, double density, const std::vector<double>& headings,
                          Trial trial) {
    World world = field(length, width + 6, true);
    for (const double y : {3.0, 3 + width}) add_wall(world, {{0, y}, {length, y}});
    const Polygon floor = rectangle({0, 3}, {length, 3 + width});
    WalkerSetup setup{.areas = {{"floor", floor}}};
    const auto each =
        static_cast<uint32_t>(std::lround(density * length * width / static_cast<double>(headings.size())));
    for (const double heading : headings)
        setup.crowds.push_back({.area = floor, .count = each, .heading = heading});
    return {world, {}, trial.dt, setup, trial.seed};
}

/// m/s along each walker's heading, over the next `seconds`. The first crowd heads east, any other west.
inline double mean_progress(WalkerRun& run, int seconds) {
    double sum = 0;
    for (int second = 0; second < seconds; ++second) {
        run.run(1);
        for (const Body& body : run.bodies())
            sum += body.speed * std::cos(body.heading) * (body.type == 1 ? 1 : -1);
    }
    return sum / seconds / static_cast<double>(run.system.count());
}

inline double corridor_speed(double density, Trial trial) {
    WalkerRun run = corridor(30, 1.8, density, {0}, trial);
    run.run(20);
    return mean_progress(run, 20);
}

/// Persons per metre and second through a passage from a room into the open; 0 if anyone is left behind.
inline double bottleneck_flow(double width, double length, Trial trial) {
    World world = field(26, 12);
    for (const double side : {-1.0, 1.0}) {
        const double y = 6 + side * width / 2;
        add_wall(world, {{14, 6 + side * 6}, {14, y}, {14 + length, y}, {14 + length, 6 + side * 6}});
    }
    const auto count = static_cast<uint32_t>(60 + 96 * width);
    const WalkerSetup setup{
        .crowds = {{.area = rectangle({2, 0}, {13.5, 12}), .count = count, .goals = {"out"}}},
        .goals = {{"out", rectangle({22, 0}, {26, 12})}},
        .lines = {{"door", {14 + length / 2, 6 - width / 2}, {14 + length / 2, 6 + width / 2}}}};
    WalkerRun run(world, {}, trial.dt, setup, trial.seed);
    run_until_empty(run, 250);
    return run.system.finished() ? run.system.line_readings()[0].flow / width : 0;
}

/// The share of the walkers in line with one, within 0.3 m to the side and 4 m along, that go its way.
inline double lane_order(const std::vector<Body>& bodies) {
    double same = 0;
    double all = 0;
    for (const Body& a : bodies) {
        for (const Body& b : bodies) {
            if (a.id == b.id || std::abs(a.centre.y - b.centre.y) > 0.3 ||
                std::abs(a.centre.x - b.centre.x) > 4)
                continue;
            all += 1;
            same += a.type == b.type ? 1 : 0;
        }
    }
    return same / all;
}

struct Counterflow {
    double order_before;
    double order_after;
    double speed;
};

inline Counterflow counterflow(double width, double density, Trial trial) {
    WalkerRun run = corridor(30, width, density, {0, kPi}, trial);
    const double before = lane_order(run.bodies());
    run.run(50);
    const double speed = mean_progress(run, 10);
    return {before, lane_order(run.bodies()), speed};
}

/// RiMEA's test 9: the time for 1,000 people to leave a room of 30 × 20 m by two or four doors of 1 m.
inline double evacuation_seconds(int doors, Trial trial) {
    World world = field(30, 30);
    WalkerSetup setup{.crowds = {{.area = rectangle({0, 5}, {30, 25}), .count = 1000}}};
    if (doors == 2) add_wall(world, {{0, 25}, {30, 25}});
    for (int side = 0; side < doors / 2; ++side) {
        const double y = side == 0 ? 5 : 25;
        for (const auto& [from, to] : {std::pair(0.0, 7.0), {8, 22}, {23, 30}})
            add_wall(world, {{from, y}, {to, y}});
        setup.goals.push_back({fmt::format("side {}", side), rectangle({0, side * 28}, {30, side * 28 + 2})});
        setup.crowds[0].goals.push_back(setup.goals.back().name);
    }
    WalkerRun run(world, {}, trial.dt, setup, trial.seed);
    return run_until_empty(run, 1000);
}

}  // namespace throng::test
