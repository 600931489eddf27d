// What rocks and walls cover.
#pragma once

#include "world/obstacles.hpp"

namespace throng {

inline bool reaches(const Rock& rock, Point centre, double radius) {
    return glm::distance(rock.at, centre) < rock.radius + radius;
}

inline bool reaches(const Wall& wall, Point centre, double radius) {
    return distance_to_segment(centre, wall.a, wall.b) < radius;
}

}  // namespace throng
