// The wave model by brute force: doubles, true angles, every obstacle, no steps and no grid.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "waves/params.hpp"
#include "waves/views.hpp"
#include "world/world.hpp"

namespace throng::test {

class Oracle {
public:
    /// For a wave from `origin`, up to `reach`.
    Oracle(const World& world, Point origin, double reach, RockShadow shadow);

    /// Nothing if the centre of a rock lay within rounding of an arc's end, where the rule is discontinuous.
    std::optional<std::vector<Arc>> arcs_at(double radius) const;
    /// Whether the front reaches that offset from the origin. Nothing if rounding could decide it.
    std::optional<bool> reaches(Point offset) const;

private:
    std::vector<Wall> walls_;  ///< relative to the origin
    std::vector<Rock> rocks_;  ///< likewise, in order of contact
    RockShadow shadow_;
};

/// The widest stretch of directions that lies in one set of arcs and not in the other.
double largest_difference(std::span<const Arc> a, std::span<const Arc> b);

/// How many of `arcs` touch none of `expected`, however narrow they are.
size_t count_leaks(std::span<const Arc> arcs, std::span<const Arc> expected);

/// The shifts of all copies of the world that come within `reach` of it; only zero if it does not wrap.
std::vector<Point> laps_within(const World& world, double reach);

}  // namespace throng::test
