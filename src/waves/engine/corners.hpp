// The corners round which a front can bend.
#pragma once

#include <span>
#include <vector>

#include "world/obstacles.hpp"

namespace throng::kernel {

/// All its walls lie anticlockwise from `first` to `last`, within less than half a turn.
struct Corner {
    Point at{};
    Vec2 first{};
    Vec2 last{};
};

/// Ends within a millimetre of each other are one corner, and a wall that passes as near belongs to it too.
std::vector<Corner> corners_of(std::span<const Wall> walls);

}  // namespace throng::kernel
