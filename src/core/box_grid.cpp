#include "core/box_grid.hpp"

#include <numeric>

namespace throng {

BoxGrid::BoxGrid(std::span<const Box> boxes, double cell_size) : boxes_(boxes.begin(), boxes.end()) {
    for (const Box& box : boxes) bounds_.add(box);
    if (bounds_.empty()) return;

    const double most_cells = 1024 + 8.0 * static_cast<double>(boxes.size());
    const Point size = bounds_.size();
    const double narrowest =
        std::max(std::sqrt(size.x * size.y / most_cells), (size.x + size.y) / most_cells);
    cells_per_metre_ = 1 / std::max(cell_size, narrowest);
    cells_ = glm::ivec2(size * cells_per_metre_) + 1;

    const auto for_each_cell = [&](const Box& box, const auto& visit) {
        const glm::ivec2 low = cell_of(box.min);
        const glm::ivec2 high = cell_of(box.max);
        for (int y = low.y; y <= high.y; ++y) {
            for (int x = low.x; x <= high.x; ++x) visit(index_of({x, y}));
        }
    };
    // Each start first marks its cell's end, and reaches its beginning as the cell is filled backwards.
    starts_.assign(index_of(cells_ - 1) + 2, 0);
    for (const Box& box : boxes) for_each_cell(box, [&](size_t cell) { ++starts_[cell]; });
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    items_.resize(starts_.back());
    for (size_t item = boxes.size(); item-- > 0;) {
        for_each_cell(boxes[item],
                      [&](size_t cell) { items_[--starts_[cell]] = static_cast<uint32_t>(item); });
    }
}

}  // namespace throng
