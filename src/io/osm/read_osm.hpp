#pragma once

#include <string>

#include "world/drawn.hpp"
#include "world/params.hpp"
#include "world/progress.hpp"
#include "world/world.hpp"

namespace throng {

/// Reads OpenStreetMap data: PBF, or XML that may be packed with gzip or bzip2, told apart by content. Throws
/// InputError if the file is missing, damaged, of another kind, or holds nothing of use. `roads` join the
/// map's own.
World read_osm(const std::string& path, const WorldParams& params, const LoadProgress& progress = {},
               std::span<const DrawnRoad> roads = {});

}  // namespace throng
