// Polygons, made ready for drawing.
#pragma once

#include <span>
#include <vector>

#include "core/function_ref.hpp"
#include "core/polyline.hpp"

namespace throng {

/// Covers what `rings` enclose by the even-odd rule, holes too, with triangles that do not overlap.
void triangulate(std::span<const Polygon> rings, FunctionRef<void(Point, Point, Point)> triangle);

}  // namespace throng
