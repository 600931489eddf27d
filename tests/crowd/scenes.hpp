// Worlds and a stepping harness for the tests of boids and walkers.
#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "core/parallel.hpp"
#include "core/random.hpp"
#include "crowd/boids.hpp"
#include "crowd/instruction_set.hpp"
#include "crowd/walkers.hpp"
#include "support/catch.hpp"

namespace throng::test {

inline World field(double width, double height, bool wrap = false) {
    return {.bounds = {{0, 0}, {width, height}}, .wrap = wrap};
}

inline Polygon rectangle(Point low, Point high) {
    return {low, {high.x, low.y}, high, {low.x, high.y}};
}

inline void add_wall(World& world, const std::vector<Point>& points) {
    world.obstacles.add({}, walls_along(points));
}

inline void add_rock(World& world, Point at, double radius) {
    world.obstacles.add(std::vector<Rock>{{at, radius}}, {});
}

/// A star-shaped outline, about half of whose corners are concave.
inline Polygon random_outline(Random& random, Point centre, double radius) {
    const uint32_t corners = 7 + random.below(8);
    Polygon outline;
    for (uint32_t n = 0; n < corners; ++n) {
        const double angle = kTau * (n + random.uniform(0, 0.8)) / corners;
        outline.push_back(centre + direction(angle) * radius * random.uniform(0.45, 1));
    }
    return outline;
}

struct RoomTrial {
    Polygon outline;
    double dt;
    double density;  ///< agents a square metre
};

/// Twelve seeds in a row cover every pair of step and density.
inline RoomTrial room_trial(uint64_t seed) {
    Random random(seed, "test room");
    return {random_outline(random, {10, 10}, 9), std::array{1.0 / 60, 0.05, 0.2}[seed % 3],
            std::array{1.0, 2.0, 3.0, 4.0}[seed % 4]};
}

/// A square world that is one building, but for a room of that outline.
inline World room(const Polygon& outline, double side) {
    World world = field(side, side);
    const Polygon hole(outline.rbegin(), outline.rend());
    world.obstacles = Obstacles({{{rectangle({-1, -1}, Point(side + 1)), hole}, 3}});
    return world;
}

/// Calls `body` once with each instruction set pinned.
template <class Work>
void on_each_instruction_set(const Work& body) {
    for (const std::string& name : instruction_sets()) {
        INFO("instruction set " << name);
        pin_instruction_set(name);
        body();
    }
    pin_instruction_set("auto");
}

template <class System, class Params, class Setup, class Inputs>
struct Run {
    World world;
    Params params;
    Tick tick;
    System system;
    Inputs inputs;
    StageTimes times;
    Messages violations;
    std::vector<Trip> trips;

    Run(World the_world, const Params& the_params, double dt, const Setup& setup = {}, uint64_t seed = 1)
        : world(std::move(the_world)),
          params(the_params),
          tick{0, 0, dt, seed},
          system(world, params, setup, seed) {}

    void step() {
        system.step(world, params, tick, inputs, times);
        tick = tick.next();
        if constexpr (requires { system.trips(); }) {
            trips.insert(trips.end(), system.trips().begin(), system.trips().end());
        }
    }
    void run(double seconds) {
        for (long n = std::lround(seconds / tick.dt); n > 0; --n) step();
    }
    void run_checked(double seconds) {
        for (long n = std::lround(seconds / tick.dt); n > 0; --n) {
            step();
            system.check(world, params, violations);
        }
        if (!violations.empty()) FAIL(violations.front());
    }
    /// In order of id.
    std::vector<Body> bodies() const {
        std::vector<Body> all;
        system.append_bodies(world, params, Box::everywhere(), all);
        std::ranges::sort(all, {}, &Body::id);
        return all;
    }
    double figure(const std::string& name) const {
        const Figures figures = system.figures();
        const auto found = std::ranges::find(figures, name, &Figure::name);
        REQUIRE(found != figures.end());
        const auto* whole = std::get_if<uint64_t>(&found->value);
        return whole ? static_cast<double>(*whole) : std::get<double>(found->value);
    }
};

using BoidRun = Run<Boids, BoidParams, BoidSetup, BoidInputs>;
using WalkerRun = Run<Walkers, WalkerParams, WalkerSetup, WalkerInputs>;

/// One line of the validation table.
inline void report(const std::string& what, double value) {
    fmt::print("{:<64}{:8.2f}\n", what, value);
}

inline double closest_pair(const std::vector<Body>& bodies) {
    double closest = 1e9;
    for (size_t i = 0; i < bodies.size(); ++i) {
        for (size_t j = 0; j < i; ++j) {
            closest = std::min(closest, glm::distance(bodies[i].centre, bodies[j].centre));
        }
    }
    return closest;
}

inline double moving_share(const std::vector<Body>& bodies) {
    const auto moving = std::ranges::count_if(bodies, [](const Body& body) { return body.speed >= 0.1F; });
    return static_cast<double>(moving) / static_cast<double>(bodies.size());
}

/// Checks that the runs which `make` gives agree on any number of threads, and across a save and a restore.
template <class Make>
void check_repeatable(const Make& make, double seconds) {
    std::vector<uint64_t> hashes;
    for (const int threads : {1, 2, 7}) {
        with_threads(threads, [&] {
            auto run = make();
            run.run(2 * seconds);
            hashes.push_back(hash_of(run.system));
        });
    }
    auto first = make();
    first.run(seconds);
    CHECK(hash_of(first.system) != hashes[0]);
    auto second = make();
    restore(second.system, bytes_of(first.system));
    second.tick = first.tick;
    second.run(seconds);
    hashes.push_back(hash_of(second.system));
    CHECK(hashes == std::vector(4, hashes[0]));
}

}  // namespace throng::test
