// The parts of the sort that take many agents at once.
#pragma once

#include <algorithm>
#include <cstdint>

#include "crowd/agents.hpp"

namespace throng::crowd {

struct RowLayout {
    float rows_per_unit = 0;
    int32_t rows = 1;
    int32_t range = 1;
    int32_t cell_bits = 0;

    int32_t row_of(int32_t y) const {
        return std::min(static_cast<int32_t>(static_cast<float>(y) * rows_per_unit), rows - 1);
    }
    void transfer(Archive& archive) {
        archive("rows_per_unit", rows_per_unit, "rows", rows, "range", range, "cell_bits", cell_bits);
    }
};

/// Consecutive unsorted agents. They were sorted a short way back, so they reach only a few rows.
struct Block {
    uint32_t begin = 0;
    uint32_t end = 0;
    uint32_t gone = 0;
    int32_t low_row = 0;
    int32_t high_row = -1;
    int32_t west = 0;
    int32_t east = 0;

    uint32_t remaining() const { return end - begin - gone; }
};

/// Consecutive rows that one task sorts. Each is cut into bins of one cell or more.
struct Band {
    int32_t first_row = 0;
    int32_t end_row = 0;
    int32_t west = 0;
    int32_t bin_bits = 0;
    int32_t bins_per_row = 1;

    bool meets(const Block& block) const { return block.low_row < end_row && block.high_row >= first_row; }
    int32_t bin_count() const { return (end_row - first_row) * bins_per_row; }
    int32_t bin_of(int32_t row, int32_t x) const {
        return (row - first_row) * bins_per_row + ((x - west) >> bin_bits);
    }
};

struct Sifted {
    size_t south = 0;  ///< how many of the block's agents lie south of the band
    size_t written = 0;
};

Block survey_block(const Agents& agents, const RowLayout& layout, uint32_t begin, uint32_t end);

/// Writes the index and the bin of each of the block's agents that lies within the band. Some of the others
/// come with them, in a bin beyond the last. Both lists need room for the block and kMostLanes more.
Sifted sift(const Agents& agents, const RowLayout& layout, const Block& block, const Band& band,
            int32_t* indices, int32_t* bins);

/// How far any of those agents has moved along either axis, in the frame's units. A step across an edge that
/// wraps is a long one, and for an agent that is gone this is the largest number.
int32_t furthest_move(const Agents& before, const Agents& after, size_t begin, size_t end);

/// Replaces each count by the sum of those before it.
void counts_to_starts(std::span<int32_t> counts);

}  // namespace throng::crowd
