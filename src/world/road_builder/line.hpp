// The shapes of streets, lanes and movements while a network is laid out.
#pragma once

#include <span>
#include <vector>

#include "core/curves.hpp"
#include "world/road_builder/band.hpp"

namespace throng {

/// Unlike a Path or a Track, it holds its own table.
struct OwnedPath {
    Point origin{};
    std::vector<PathVertex> table;

    static OwnedPath through(std::span<const Pose> poses);

    Track track() const { return {origin, table}; }
    float length() const { return table.back().distance; }
    /// Its heading is not wrapped.
    Pose pose_at(float distance) const;
    Pose start() const { return {origin + Point(table.front().at), table.front().heading}; }
    Pose end() const { return {origin + Point(table.back().at), table.back().heading}; }
    float nearest(Point p) const { return nearest_distance(table, Vec2(p - origin)); }
    /// The poses from `begin` to `end`, either way round, facing the way they run.
    std::vector<Pose> poses_between(float begin, float end) const;
};

/// `pose` moved to its left by `offset`.
Pose beside(const Pose& pose, double offset);
Pose reversed(const Pose& pose);

double polyline_length(std::span<const Point> points);

/// The spline through a street's points, with corners rounded to `radius` where there is room.
OwnedPath centre_line(std::span<const Point> points, double radius);

/// Appends the curve from the last of `poses` to `to`. A `squareness` above 1 bends it later and harder.
void curve_to(std::vector<Pose>& poses, const Pose& to, double squareness = 1);

}  // namespace throng
