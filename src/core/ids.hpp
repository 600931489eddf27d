// Indices into the columns and tables of the simulation.
#pragma once

#include <cstdint>
#include <ranges>

namespace throng {

/// Stands for "no such thing" wherever an index or an id is expected.
constexpr uint32_t kNone = UINT32_MAX;

/// A run of consecutive indices: `for (uint32_t lane : road.lanes)`.
struct IndexRange {
    uint32_t first = 0;
    uint32_t count = 0;

    auto begin() const { return std::views::iota(first).begin(); }
    auto end() const { return std::views::iota(first + count).begin(); }
    bool contains(uint32_t index) const { return index - first < count; }
    void transfer(auto& archive) { archive("first", first, "count", count); }
};

}  // namespace throng
