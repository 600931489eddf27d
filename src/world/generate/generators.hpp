#pragma once

#include "world/generate.hpp"

namespace throng {

inline DrivingSide side_for(const WorldParams& params) {
    return params.driving_side == SideChoice::Left ? DrivingSide::Left : DrivingSide::Right;
}

RoadNetwork make_grid(const WorldParams& params);

}  // namespace throng
