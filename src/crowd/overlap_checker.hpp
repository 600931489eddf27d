// The invariants of a population, checked in doubles and without its rows or its kernels.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "core/report.hpp"
#include "crowd/population.hpp"

namespace throng::crowd {

struct Promises {
    std::string_view kind;  ///< "boid" or "walker"
    double radius = 0;
    bool apart = false;     ///< they keep clear of each other
    bool grounded = false;  ///< and of walls and rocks
};

/// Remembers where everyone was at the last check. A step may neither make an overlap nor deepen one; an
/// overlap that was there already, under today's radius and obstacles, came from a change and is let be.
class OverlapChecker {
public:
    OverlapChecker() = default;
    /// For a population that was just placed, and so has no overlap unless the radius or the obstacles
    /// change.
    OverlapChecker(const World& world, double radius) : placed_for_({world.obstacles.revision(), radius}) {}

    /// `steps` counts the steps that the population has taken.
    void check(const World& world, const Population& population, const Promises& promises, uint64_t steps,
               Messages& violations);

private:
    std::vector<std::optional<Point>> seen_;  ///< by id
    std::vector<bool> trapped_;               ///< by id
    std::optional<uint64_t> steps_;
    std::optional<std::pair<uint64_t, double>> placed_for_;
};

}  // namespace throng::crowd
