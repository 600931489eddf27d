// Agents sorted into rows at least one range high, and within a row into narrow cells from west to east.
// Whoever is in range of an agent then lies in three runs of consecutive agents. There is no table of cells,
// so memory follows the agents and not the size of the world.
//
// The rows may be laid out with some slack. One order then serves until an agent may have drifted further
// than that from where it was sorted, and searches reach further by the drift.
//
// The rows of a sparse crowd are many ranges high, so that most agents need look into no other.
#pragma once

#include <cstdint>
#include <vector>

#include "crowd/sift.hpp"

namespace throng::crowd {

/// What one step of all agents took.
struct Effort {
    double search = 0;          ///< the cost of meeting the neighbours, where sorting one agent costs 1
    uint64_t flanking = 0;      ///< about how many pairs of one row are within a range in x
    int32_t furthest_move = 0;  ///< see `furthest_move`
};

class Rows {
public:
    /// Chooses the rows and cells for that many agents; they take effect with the next sort.
    void lay_out(const Frame& frame, double range, size_t agents, int32_t slack = 0,
                 int32_t most_rows = INT32_MAX);
    /// The slack that costs least, if the steps to come are like that one.
    int32_t slack_for(const Effort& step, size_t agents) const;
    /// The same for the most rows.
    int32_t most_rows_for(const Effort& step, const Frame& frame, size_t agents) const;

    /// Stable, and the same on any number of threads. Drops the agents that are gone.
    void sort(const Agents& from, Agents& to);

    /// Returns whether the order still serves after nobody has moved further than that. If so, it may trade
    /// its own columns for the positions of `before`.
    bool absorb(int32_t move, Agents& before);

    const RowLayout& layout() const { return layout_; }
    int32_t count() const { return layout_.rows; }
    /// In the frame's units.
    int32_t range() const { return layout_.range; }
    /// How far an agent may be from where it was sorted, along either axis.
    int32_t drift() const { return drift_; }
    /// Where the agents were sorted.
    const int32_t* sorted_x(const Agents& agents) const { return (drift_ > 0 ? sorted_x_ : agents.x).data(); }
    const int32_t* sorted_y(const Agents& agents) const { return (drift_ > 0 ? sorted_y_ : agents.y).data(); }
    int32_t row_of(int32_t y) const { return layout_.row_of(y); }
    /// The least and the greatest y at which nobody of another row can be in range.
    std::pair<int32_t, int32_t> interior(const Frame& frame, int32_t row) const;
    /// Where a row begins, and the one before it ends.
    uint32_t start(int32_t row) const { return starts_[row]; }
    int32_t cell_start(int32_t x) const { return x & -(1 << layout_.cell_bits); }
    int32_t cell_end(int32_t x) const { return cell_start(x) + (1 << layout_.cell_bits); }

    /// The first agent of a row whose sorted x is not below `bound`, which must be where a cell starts.
    uint32_t first_from(const Agents& agents, int32_t row, int32_t bound) const;

    /// After restoring, validate and then call `find_starts`.
    void transfer(Archive& archive);
    void find_starts(const Agents& agents);
    /// Whether the slack, the drift and the sorted positions make sense.
    bool covers(const Frame& frame, const Agents& agents) const;

private:
    void cut_into_bands(size_t band_size);

    RowLayout layout_;
    int32_t slack_ = 0;
    int32_t drift_ = 0;
    LargeVector<int32_t> sorted_x_;  ///< only valid while there is a drift
    LargeVector<int32_t> sorted_y_;
    std::vector<uint32_t> starts_{0, 0};
    std::vector<Block> blocks_;
    std::vector<int32_t> band_rows_;  ///< where each band begins, and the last one ends
};

}  // namespace throng::crowd
