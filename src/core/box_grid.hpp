// Finds the boxes near a place. Memory follows the boxes, not the extent of the map.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "core/function_ref.hpp"
#include "core/large_vector.hpp"
#include "core/prefetch.hpp"
#include "core/vec.hpp"

namespace throng {

/// For items whose boxes are quicker to work out again than to fetch: `box_of(index)` must always give the
/// same.
class ItemGrid {
public:
    ItemGrid() = default;
    /// Cells are at least `cell_size` wide, and wider where there would be far more cells than items.
    ItemGrid(size_t count, FunctionRef<Box(uint32_t)> box_of, double cell_size);

    /// Calls `visit(index)` once for each item whose box meets `area`, in an order that depends on nothing
    /// else.
    template <class BoxOf, class Visit>
    void for_each(const Box& area, const BoxOf& box_of, const Visit& visit) const {
        if (!area.meets(bounds_)) return;
        const glm::ivec2 low = cell_of(area.min);
        const glm::ivec2 high = cell_of(area.max);
        for (int y = low.y; y <= high.y; ++y) {
            for (int x = low.x; x <= high.x; ++x) {
                for (const uint32_t item : items_in({x, y})) {
                    const Box box = box_of(item);
                    // A box in several cells counts only in the first of them that the area covers.
                    if (box.meets(area) && glm::max(cell_of(box.min), low) == glm::ivec2(x, y)) visit(item);
                }
            }
        }
    }

    /// Sends for the `items` that lie within `reach` of each of the places.
    template <class Items>
    void prefetch(std::span<const Point> places, double reach, const Items& items) const {
        if (items_.empty()) return;
        // The cells of one row lie side by side, and so do their items.
        thread_local std::vector<std::pair<size_t, size_t>> rows;
        rows.clear();
        for (const Point p : places) {
            const glm::ivec2 low = cell_of(p - reach);
            const glm::ivec2 high = cell_of(p + reach);
            for (int y = low.y; y <= high.y; ++y) {
                rows.emplace_back(index_of({low.x, y}), index_of({high.x, y}) + 1);
                fetch_at(index_of({low.x, y}), starts_);
            }
        }
        for (const auto& [first, end] : rows) fetch_at(starts_[first], items_);
        for (const auto& [first, end] : rows) {
            for (uint32_t n = starts_[first]; n < starts_[end]; ++n) fetch_at(items_[n], items);
        }
    }

private:
    glm::ivec2 cell_of(Point p) const {
        return glm::clamp((p - bounds_.min) * cells_per_metre_, Point(0), Point(cells_ - 1));
    }
    size_t index_of(glm::ivec2 cell) const { return static_cast<size_t>(cell.y) * cells_.x + cell.x; }
    std::span<const uint32_t> items_in(glm::ivec2 cell) const {
        const size_t index = index_of(cell);
        return {items_.data() + starts_[index], items_.data() + starts_[index + 1]};
    }

    Box bounds_;
    double cells_per_metre_ = 0;
    glm::ivec2 cells_{1};
    LargeVector<uint32_t> starts_{0, 0};
    LargeVector<uint32_t> items_;
};

/// The same, with a copy of the boxes.
class BoxGrid {
public:
    BoxGrid() = default;
    BoxGrid(std::span<const Box> boxes, double cell_size)
        : boxes_(boxes.begin(), boxes.end()),
          grid_(boxes.size(), [&](uint32_t item) { return boxes[item]; }, cell_size) {}

    template <class Visit>
    void for_each(const Box& area, const Visit& visit) const {
        grid_.for_each(area, [&](uint32_t item) { return boxes_[item]; }, visit);
    }

private:
    std::vector<Box> boxes_;
    ItemGrid grid_;
};

}  // namespace throng
