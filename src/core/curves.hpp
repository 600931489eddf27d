// Smooth curves, and the tables that give a place on one by the distance driven along it.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/archive.hpp"
#include "core/vec.hpp"

namespace throng {

struct Pose {
    Point at{};
    double heading = 0;  ///< in [0, 2π)
};

/// A cubic between two ends, for t from 0 to 1.
struct Hermite {
    Point start{};
    Point start_tangent{};
    Point end{};
    Point end_tangent{};

    /// With tangents as long as make the curve nearly an arc of a circle, where the poses allow one.
    static Hermite between(const Pose& from, const Pose& to);

    Point at(double t) const;
    Point tangent(double t) const;
    /// The arc length from the start to `t`.
    double length(double t = 1) const;
    /// The pose after `distance` metres of arc, held to the ends.
    Pose pose_at(double distance) const;
};

/// The pieces of the centripetal Catmull-Rom spline through `points`, no two neighbours of which are equal.
std::vector<Hermite> catmull_rom(std::span<const Point> points);

/// Appends poses along `curve`, so close that the chords between them follow it within `tolerance` metres.
/// The start is left out if `poses` already holds something.
void flatten(const Hermite& curve, double tolerance, std::vector<Pose>& poses);

/// One row of a path's table.
struct PathVertex {
    Vec2 at{};           ///< from the path's origin
    float distance = 0;  ///< from the path's start
    float heading = 0;   ///< unwrapped, so that it can be interpolated

    void transfer(Archive& archive) { archive("at", at, "distance", distance, "heading", heading); }
};

/// Appends the table of the path through `poses`, with the first of them as its origin.
void tabulate(std::span<const Pose> poses, std::vector<PathVertex>& table);

constexpr float kStraightRadius = 1e4F;

/// The radius of the path's tightest bend, and kStraightRadius at most.
float least_radius_of(std::span<const PathVertex> table);

/// The distance along the path at which it comes nearest to `p`.
float nearest_distance(std::span<const PathVertex> table, Vec2 p);

/// The row at which the segment holding `distance` starts. A table has two rows at least.
inline size_t segment_at(std::span<const PathVertex> table, float distance) {
    size_t low = 0;
    for (size_t count = table.size() - 1; count > 1;) {
        const size_t half = count / 2;
        low += table[low + half].distance <= distance ? half : 0;
        count -= half;
    }
    return low;
}

/// The place at `distance`. Beyond either end the path runs straight on.
inline PathVertex vertex_at(std::span<const PathVertex> table, float distance) {
    const size_t row = segment_at(table, distance);
    const PathVertex& a = table[row];
    const PathVertex& b = table[row + 1];
    if (distance <= a.distance)
        return {a.at + direction(a.heading) * (distance - a.distance), distance, a.heading};
    if (distance >= b.distance)
        return {b.at + direction(b.heading) * (distance - b.distance), distance, b.heading};
    const float share = (distance - a.distance) / (b.distance - a.distance);
    return {a.at + (b.at - a.at) * share, distance, a.heading + (b.heading - a.heading) * share};
}

}  // namespace throng
