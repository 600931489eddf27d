#pragma once

#include "world/generate.hpp"
#include "world/plan.hpp"

namespace throng {

inline DrivingSide side_for(const WorldParams& params) {
    return params.driving_side == SideChoice::Left ? DrivingSide::Left : DrivingSide::Right;
}

StreetPlan plan_grid(const WorldParams& params, int blocks);
RoadNetwork make_grid(const WorldParams& params);

}  // namespace throng
