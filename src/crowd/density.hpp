#pragma once

#include <cstdint>
#include <vector>

#include "core/vec.hpp"

namespace throng {

/// Agents counted into equal cells over an area.
struct DensityGrid {
    Box area;
    glm::ivec2 cells{0};
    std::vector<uint32_t> counts;  ///< row by row from the south-west corner

    void reset(const Box& new_area, glm::ivec2 new_cells) {
        area = new_area;
        cells = new_cells;
        counts.assign(static_cast<size_t>(cells.x) * cells.y, 0);
    }
};

}  // namespace throng
