// Agents sorted into rows at least one range high, and within a row into narrow cells from west to east.
// Whoever is in range of an agent then lies in three runs of consecutive agents. There is no table of cells,
// so memory follows the agents and not the size of the world.
#pragma once

#include <cstdint>
#include <vector>

#include "crowd/sift.hpp"

namespace throng::crowd {

class Rows {
public:
    /// Chooses the rows and cells for that many agents; they take effect with the next sort.
    void lay_out(const Frame& frame, double range, size_t agents);

    /// Stable, and the same on any number of threads. Drops the agents that are gone.
    void sort(const Agents& from, Agents& to);

    const RowLayout& layout() const { return layout_; }
    int32_t count() const { return layout_.rows; }
    /// In the frame's units.
    int32_t range() const { return layout_.range; }
    int32_t row_of(int32_t y) const { return layout_.row_of(y); }
    /// Where a row begins, and the one before it ends.
    uint32_t start(int32_t row) const { return starts_[row]; }
    int32_t cell_start(int32_t x) const { return x & -(1 << layout_.cell_bits); }
    int32_t cell_end(int32_t x) const { return cell_start(x) + (1 << layout_.cell_bits); }

    /// The first agent of a row whose x is not below `bound`, which must be where a cell starts.
    uint32_t first_from(const Agents& agents, int32_t row, int32_t bound) const;

    /// The layout alone: sort again after restoring.
    void transfer(Archive& archive) { archive("layout", layout_); }

private:
    void cut_into_bands(size_t band_size);

    RowLayout layout_;
    std::vector<uint32_t> starts_{0, 0};
    std::vector<Block> blocks_;
    std::vector<int32_t> band_rows_;  ///< where each band begins, and the last one ends
};

}  // namespace throng::crowd
