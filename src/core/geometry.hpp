// Segments and polygons.
#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

#include "core/vec.hpp"

namespace throng {

/// Corners in order; the first is not repeated at the end.
using Polygon = std::vector<Point>;

template <class T>
glm::vec<2, T> nearest_on_segment(glm::vec<2, T> p, glm::vec<2, T> a, glm::vec<2, T> b) {
    const glm::vec<2, T> along = b - a;
    const T length_squared = glm::dot(along, along);
    if (length_squared == 0) return a;
    return a + along * std::clamp(glm::dot(p - a, along) / length_squared, T(0), T(1));
}

inline double distance_to_segment(Point p, Point a, Point b) {
    return glm::distance(p, nearest_on_segment(p, a, b));
}

/// How far along a→b, from 0 to 1, it meets the segment c→d. Parallel segments never meet.
std::optional<double> segment_crossing(Point a, Point b, Point c, Point d);

/// By the even-odd rule.
bool polygon_contains(std::span<const Point> polygon, Point p);

/// Positive if the corners run anticlockwise.
double signed_area(std::span<const Point> polygon);

Box bounds_of(std::span<const Point> points);

}  // namespace throng
