// Lines and polygons, made ready for drawing.
#pragma once

#include <span>
#include <vector>

#include "core/function_ref.hpp"
#include "core/geometry.hpp"

namespace throng {

using Line = std::vector<Point>;

/// Drops points while the line stays within `tolerance` (Douglas and Peucker), and repeated points. The ends
/// stay.
Line simplified(std::span<const Point> line, double tolerance);

/// What moves point `i` one metre to the left of both its segments; shortened at a hairpin.
Point mitre_at(std::span<const Point> line, size_t i, bool closed);

/// The line `left` metres to the left.
Line offset_line(std::span<const Point> line, double left);

/// Covers what `rings` enclose by the even-odd rule, holes too, with triangles that do not overlap.
void triangulate(std::span<const Polygon> rings, FunctionRef<void(Point, Point, Point)> triangle);

}  // namespace throng
