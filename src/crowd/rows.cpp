#include "crowd/rows.hpp"

#include <algorithm>
#include <bit>
#include <functional>
#include <numeric>
#include <span>
#include <utility>

#include "core/parallel.hpp"

namespace throng::crowd {
namespace {

constexpr size_t kDealChunk = 16384;
constexpr size_t kRowSortChunk = 4096;
constexpr size_t kMostRows = 1U << 18U;
constexpr int32_t kCellsPerRange = 4;

/// Orders the agents of one row by cell.
class RowSorter {
public:
    std::span<const uint32_t> sorted(std::span<const uint32_t> agents, const int32_t* x, int cell_bits) {
        const size_t count = agents.size();
        if (cells_.size() < count) {
            cells_.resize(2 * count);
            sorted_.resize(2 * count);
        }
        uint32_t* const cells = cells_.data();
        uint32_t low = UINT32_MAX;
        uint32_t high = 0;
        for (size_t i = 0; i < count; ++i) {
            const uint32_t cell = x[agents[i]] >> cell_bits;
            cells[i] = cell;
            low = std::min(low, cell);
            high = std::max(high, cell);
        }
        // In a sparse row a bin spans several cells, so that the cost follows the agents.
        const int bin_bits = std::bit_width((high - low) / (4 * count));
        bins_.assign(((high - low) >> bin_bits) + 1, 0);
        uint32_t* const bins = bins_.data();
        uint32_t* const sorted = sorted_.data();
        for (size_t i = 0; i < count; ++i) ++bins[(cells[i] - low) >> bin_bits];
        std::exclusive_scan(bins_.begin(), bins_.end(), bins_.begin(), 0U);
        for (size_t i = 0; i < count; ++i) sorted[bins[(cells[i] - low) >> bin_bits]++] = agents[i];
        if (bin_bits > 0) sort_within_bins(x, cell_bits);
        return {sorted, count};
    }

private:
    void sort_within_bins(const int32_t* x, int cell_bits) {
        const auto key = [&](uint32_t i) { return static_cast<uint64_t>(x[i] >> cell_bits) << 32U | i; };
        uint32_t begin = 0;
        for (const uint32_t end : bins_) {
            if (end - begin > 1) std::ranges::sort(sorted_.data() + begin, sorted_.data() + end, {}, key);
            begin = end;
        }
    }

    std::vector<uint32_t> cells_;
    std::vector<uint32_t> bins_;
    std::vector<uint32_t> sorted_;
};

/// Columns are gathered together, since they then share the loads of their indices.
template <class... Column>
void gather(std::span<const uint32_t> order, const Agents& from, Agents& to, size_t first, Column... column) {
    const auto copy = [&](auto... ends) {
        for (size_t i = 0; i < order.size(); ++i) {
            const uint32_t source = order[i];
            ((ends.second[i] = ends.first[source]), ...);
        }
    };
    copy(std::pair(std::invoke(column, from).data(), std::invoke(column, to).data() + first)...);
}

void gather_agents(std::span<const uint32_t> order, const Agents& from, Agents& to, size_t first) {
    gather(order, from, to, first, &Agents::x, &Agents::y, &Agents::vx, &Agents::vy);
    gather(order, from, to, first, &Agents::id, &Agents::timers, &Agents::traits);
    const auto extra = [](size_t n) { return [n](auto& agents) -> auto& { return agents.extra[n]; }; };
    size_t n = 0;
    for (; n + 3 <= from.extra.size(); n += 3)
        gather(order, from, to, first, extra(n), extra(n + 1), extra(n + 2));
    for (; n < from.extra.size(); ++n) gather(order, from, to, first, extra(n));
}

}  // namespace

void Rows::lay_out(const Frame& frame, double range, size_t agents) {
    layout_.range = static_cast<int32_t>(std::min(range / frame.unit + 2, 0x1p29));
    const auto most_rows = static_cast<int64_t>(std::min(1024 + agents / 2, kMostRows));
    const int64_t least_height = layout_.range + (frame.size.y >> 15);  // the last row loses to rounding
    const int64_t wanted = std::clamp<int64_t>(frame.size.y / least_height, 1, most_rows);
    layout_.rows = static_cast<int32_t>(wanted);
    layout_.rows_per_unit = (wanted << kRowBits) / frame.size.y;
    const auto cell = static_cast<uint32_t>(std::max(1, layout_.range / kCellsPerRange));
    layout_.cell_bits = std::bit_width(cell) - 1;
}

void Rows::sort(const Agents& from, Agents& to) {
    count_shares(from);
    assign_places();
    deal_into_rows(from);
    to.resize(starts_.back());
    sort_rows(from, to);
}

uint32_t Rows::first_from(const Agents& agents, int32_t row, int32_t bound) const {
    const int32_t* const x = agents.x.data();
    const auto before = [&](int32_t each) { return each < bound; };
    return static_cast<uint32_t>(std::partition_point(x + start(row), x + start(row + 1), before) - x);
}

void Rows::count_shares(const Agents& from) {
    shares_.resize(chunk_count(from.count, kDealChunk));
    parallel_chunks(from.count, kDealChunk, [&](Chunk chunk) {
        // Agents were sorted a step ago, so a chunk of them reaches only a few rows.
        const std::span<const int32_t> ys(from.y.data() + chunk.begin, chunk.end - chunk.begin);
        uint32_t low = UINT32_MAX;  // unsigned, so that kGone counts for neither end
        int32_t high = kGone;
        for (const int32_t y : ys) {
            low = std::min(low, static_cast<uint32_t>(y));
            high = std::max(high, y);
        }
        Share& share = shares_[chunk.index];
        share.places.clear();
        if (high == kGone) return;
        const int32_t first_row = share.first_row = row_of(static_cast<int32_t>(low));
        share.places.resize(row_of(high) - first_row + 1);
        uint32_t* const counts = share.places.data();
        for (const int32_t y : ys) {
            if (y != kGone) ++counts[row_of(y) - first_row];
        }
    });
}

void Rows::assign_places() {
    // Each place is first counted from the start of its row.
    starts_.assign(layout_.rows + 1, 0);
    for (Share& share : shares_) {
        uint32_t* total = &starts_[share.first_row];
        for (uint32_t& place : share.places) {
            place = std::exchange(*total, *total + place);
            ++total;
        }
    }
    std::exclusive_scan(starts_.begin(), starts_.end(), starts_.begin(), 0U);
}

void Rows::deal_into_rows(const Agents& from) {
    order_.resize(starts_.back());
    parallel_chunks(from.count, kDealChunk, [&](Chunk chunk) {
        Share& share = shares_[chunk.index];
        const int32_t first_row = share.first_row;
        uint32_t* const places = share.places.data();
        for (size_t row = 0; row < share.places.size(); ++row) places[row] += starts_[first_row + row];
        const int32_t* const y = from.y.data();
        uint32_t* const order = order_.data();
        for (size_t i = chunk.begin; i < chunk.end; ++i) {
            if (y[i] != kGone) order[places[row_of(y[i]) - first_row]++] = static_cast<uint32_t>(i);
        }
    });
}

void Rows::sort_rows(const Agents& from, Agents& to) const {
    parallel_chunks(to.count, kRowSortChunk, [&](Chunk chunk) {
        thread_local RowSorter sorter;
        // A chunk takes the rows that start in it.
        for (auto row = std::ranges::lower_bound(starts_, chunk.begin); *row < chunk.end; ++row) {
            const std::span<const uint32_t> agents(order_.data() + row[0], row[1] - row[0]);
            if (agents.empty()) continue;
            const auto order = sorter.sorted(agents, from.x.data(), static_cast<int>(layout_.cell_bits));
            gather_agents(order, from, to, *row);
        }
    });
}

}  // namespace throng::crowd
