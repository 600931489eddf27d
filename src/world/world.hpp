// What does not move. Constant during a step.
#pragma once

#include <memory>

#include "world/map.hpp"
#include "world/obstacles.hpp"

namespace throng {

/// Cheap to copy, so that a thread that draws can keep its own.
struct World {
    Box bounds;         ///< its edge stops agents, not waves
    bool wrap = false;  ///< opposite edges are joined
    std::shared_ptr<const Map> map = std::make_shared<const Map>();
    Obstacles obstacles;
};

}  // namespace throng
