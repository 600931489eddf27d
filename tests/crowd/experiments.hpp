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

inline Polygon spot_at(Point p) {
    return rectangle(p - 0.05, p + 0.05);
}

/// Walkers from one area to the goal "out".
inline WalkerSetup errand(const Polygon& from, uint32_t count, const Polygon& to) {
    return {.crowds = {{.name = "guests", .area = from, .count = count, .goals = {"out"}}},
            .goals = {{"out", to}}};
}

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

}  // namespace throng::test
