// Lines of straight pieces.
#pragma once

#include <span>
#include <vector>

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

}  // namespace throng
