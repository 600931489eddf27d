// The lines that a map offers to walkers.
#pragma once

#include "core/polyline.hpp"
#include "world/world.hpp"

namespace throng::crowd {

/// m: ways this near each other are joined, if nothing lies between.
constexpr double kJoinReach = 5;

struct Trail {
    Line points;
    float half_width = 0;
    int8_t layer = 0;
    bool is_line = true;  ///< or else its points are single spots, on a square
};

/// The middle line of a lane or a movement, with few corners.
Line shape_of(const RoadNetwork& network, const Path& path);

std::vector<Trail> trails_of(const Map& map);

}  // namespace throng::crowd
