#include "core/box_grid.hpp"

#include <numeric>

namespace throng {
namespace {

double cells_covered(size_t count, FunctionRef<Box(uint32_t)> box_of, double cells_per_metre) {
    double sum = 0;
    for (uint32_t item = 0; item < count; ++item) {
        const Point cells = glm::max(box_of(item).size(), 0.0) * cells_per_metre + 1.0;
        sum += cells.x * cells.y;
    }
    return sum;
}

}  // namespace

ItemGrid::ItemGrid(size_t count, FunctionRef<Box(uint32_t)> box_of, double cell_size) {
    for (uint32_t item = 0; item < count; ++item) bounds_.add(box_of(item));
    if (bounds_.empty()) return;

    const double most_cells = 1024 + 8.0 * static_cast<double>(count);
    const Point size = bounds_.size();
    const double narrowest =
        std::max(std::sqrt(size.x * size.y / most_cells), (size.x + size.y) / most_cells);
    cells_per_metre_ = 1 / std::max(cell_size, narrowest);
    // Many large boxes would each be listed in most of the cells.
    while (cells_covered(count, box_of, cells_per_metre_) > 1e6 + 256.0 * static_cast<double>(count))
        cells_per_metre_ /= 2;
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
    for (uint32_t item = 0; item < count; ++item)
        for_each_cell(box_of(item), [&](size_t cell) { ++starts_[cell]; });
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    items_.resize(starts_.back());
    for (auto item = static_cast<uint32_t>(count); item-- > 0;)
        for_each_cell(box_of(item), [&](size_t cell) { items_[--starts_[cell]] = item; });
}

}  // namespace throng
