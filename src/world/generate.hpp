#pragma once

#include <cstdint>

#include "world/drawn.hpp"
#include "world/params.hpp"
#include "world/world.hpp"

namespace throng {

/// The plain field, town, grid or ring that `params.generate` names, with `roads` among its own.
World generate_world(const WorldParams& params, uint64_t seed, std::span<const DrawnRoad> roads = {});

}  // namespace throng
