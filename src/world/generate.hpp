#pragma once

#include <cstdint>

#include "world/params.hpp"
#include "world/world.hpp"

namespace throng {

/// The plain field, town, grid or ring that `params.generate` names.
World generate_world(const WorldParams& params, uint64_t seed);

}  // namespace throng
