// The paved ground of a junction.
#pragma once

#include "core/geometry.hpp"
#include "world/road_builder/draft.hpp"

namespace throng {

/// The kerb line, anticlockwise and measured from `centre`. Every movement lies within it. Empty if there is
/// no one such line, or the road just ends.
Polygon junction_outline(const Draft& draft, const Site& junction, Point centre);

}  // namespace throng
