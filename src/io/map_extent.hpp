// How far a map of any kind may reach.
#pragma once

#include <string>

#include "core/error.hpp"
#include "core/vec.hpp"

namespace throng {

constexpr double kWidestMap = 1e6;  // m; the projection's scale is off by 0.3% at the edge of that

inline void require_map_within_limit(const Box& content, const std::string& path) {
    const double width = glm::length(content.size());
    if (width < kWidestMap) return;
    throw InputError("{}: the map is {:.0f} km across, and the limit is {:.0f} km", path, width / 1000,
                     kWidestMap / 1000);
}

}  // namespace throng
