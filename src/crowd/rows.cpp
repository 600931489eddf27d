// Each task sorts one band of rows: it sifts the band's agents from the few blocks that reach into it, orders
// them by counting, and copies their columns. The result does not depend on how the bands are cut.
#include "crowd/rows.hpp"

#include <bit>
#include <functional>
#include <numeric>
#include <span>

#include "core/parallel.hpp"
#include "crowd/shuffle.hpp"

namespace throng::crowd {
namespace {

constexpr size_t kBlockSize = 1024;
/// A large band sifts fewer agents in vain, but there should be bands enough for many threads.
constexpr size_t kBandsWanted = 32;
constexpr size_t kSmallestBand = 2 * kBlockSize;
constexpr size_t kLargestBand = 16 * kBlockSize;
constexpr size_t kMostRows = 1U << 18U;
constexpr int32_t kCellsPerRange = 8;
constexpr int64_t kMostBinsPerAgent = 2;
constexpr int32_t kLeastRangeInSlacks = 4;
/// The next steps may be this much longer than the last.
constexpr double kSpare = 1.03;
/// Heights of rows, in ranges. In lower ones than the least, nearly every batch still reaches into another.
constexpr double kBestHeightAtOneFlanking = 13;
constexpr double kLeastUsefulHeight = 16;
constexpr double kGreatestHeight = 128;

/// How far from its true place `row_of` may put the edge of a row.
int32_t rounding_in(const Frame& frame) {
    return 1 + (frame.size.y >> 20);
}

/// Where agents are sparse a bin spans several cells, so that the cost follows the agents.
Band band_of(std::span<const Block> blocks, int32_t first_row, int32_t end_row, int32_t cell_bits) {
    Band band{first_row, end_row, INT32_MAX, cell_bits};
    int32_t east = 0;
    int64_t agents = 0;
    for (const Block& block : blocks) {
        if (!band.meets(block)) continue;
        band.west = std::min(band.west, block.west & -(1 << cell_bits));
        east = std::max(east, block.east);
        agents += block.remaining();
    }
    if (agents == 0) return band;
    const int64_t most_per_row = 1 + kMostBinsPerAgent * agents / (end_row - first_row);
    while ((east - band.west) >> band.bin_bits >= most_per_row) ++band.bin_bits;
    band.bins_per_row = ((east - band.west) >> band.bin_bits) + 1;
    return band;
}

/// Puts the agents of one band in order.
class BandSorter {
public:
    /// Returns how many agents lie south of the band.
    uint32_t collect(const Agents& agents, const RowLayout& layout, std::span<const Block> blocks,
                     const Band& band) {
        uint32_t south = 0;
        count_ = 0;
        for (const Block& block : blocks) {
            if (block.high_row < band.first_row) south += block.remaining();
            if (!band.meets(block)) continue;
            if (const size_t room = count_ + kBlockSize + kMostLanes; order_.size() < room) {
                for (auto* list : {&indices_, &bins_, &places_, &order_}) list->resize(2 * room);
            }
            const Sifted sifted = sift(agents, layout, block, band, &indices_[count_], &bins_[count_]);
            south += sifted.south;
            count_ += sifted.written;
        }
        return south;
    }

    /// In several short loops, since a store to a place that was only just counted holds the processor up.
    void order_by_bin(const Band& band) {
        starts_.assign(band.bin_count() + 1, 0);
        const size_t count = count_;
#pragma GCC unroll 4
        for (size_t i = 0; i < count; ++i) places_[i] = starts_[bins_[i]]++;
        counts_to_starts(starts_);
#pragma GCC unroll 4
        for (size_t i = 0; i < count; ++i) places_[i] += starts_[bins_[i]];
#pragma GCC unroll 4
        for (size_t i = 0; i < count; ++i) order_[places_[i]] = indices_[i];
    }

    /// Few agents have overtaken another in their bin, so this looks for those.
    void order_by_cell(const Agents& agents, const Band& band, int32_t row, int32_t cell_bits) {
        const auto key = [&](int32_t i) { return int64_t{agents.x[i] >> cell_bits} << 32U | i; };
        int32_t* const order = order_.data();
        int32_t* const end = order + bin_start(band.bin_of(row + 1, band.west));
        int32_t* at = order + bin_start(band.bin_of(row, band.west));
        for (;;) {
            at = std::ranges::is_sorted_until(at, end, {}, key);
            if (at == end) return;
            const int32_t bin = band.bin_of(row, agents.x[*at]);
            at = std::ranges::sort(order + bin_start(bin), order + bin_start(bin + 1), {}, key);
        }
    }

    uint32_t bin_start(int32_t bin) const { return starts_[bin]; }
    std::span<const int32_t> order() const { return std::span(order_).first(starts_.back()); }

private:
    size_t count_ = 0;
    std::vector<int32_t> indices_;
    std::vector<int32_t> bins_;
    std::vector<int32_t> places_;
    std::vector<int32_t> order_;
    std::vector<int32_t> starts_;  ///< by bin
};

}  // namespace

void Rows::lay_out(const Frame& frame, double range, size_t agents, int32_t slack, int32_t most_rows) {
    slack_ = slack;
    layout_.range = static_cast<int32_t>(std::clamp(std::ceil(range / frame.unit), 1.0, 0x1p29));
    most_rows = std::min(most_rows, static_cast<int32_t>(std::min(1024 + agents / 2, kMostRows)));
    const int32_t least_height = layout_.range + 2 * slack + rounding_in(frame);
    layout_.rows = std::clamp(frame.size.y / least_height, 1, most_rows);
    layout_.rows_per_unit = static_cast<float>(layout_.rows / static_cast<double>(frame.size.y));
    const auto cell = static_cast<uint32_t>(std::max(1, layout_.range / kCellsPerRange));
    layout_.cell_bits = static_cast<int32_t>(std::bit_width(cell)) - 1;
}

/// Over n steps, a sort costs each step one nth, and the wider search grows with n - 1.
int32_t Rows::slack_for(const Effort& step, size_t agents) const {
    const double move = kSpare * step.furthest_move;
    const double search = step.search / static_cast<double>(agents);
    const double most = static_cast<double>(layout_.range) / kLeastRangeInSlacks;
    if (move == 0 || move > most) return 0;
    const double steps = std::round(std::sqrt(layout_.range / (search * 2 * move)));
    return static_cast<int32_t>(std::clamp(steps - 1, 0.0, std::floor(most / move)) * move);
}

/// Those who flank an agent in its own row grow in number with the row's height, and the share of batches
/// that reach into another row falls with it.
int32_t Rows::most_rows_for(const Effort& step, const Frame& frame, size_t agents) const {
    const double ranges = static_cast<double>(frame.size.y) / layout_.range;
    const double height = ranges / layout_.rows;
    const double flanking = static_cast<double>(step.flanking + 1) / static_cast<double>(agents);
    // Low rows say little about much higher ones.
    const double best = std::min({kBestHeightAtOneFlanking * std::sqrt(height / flanking),
                                  kLeastUsefulHeight * height, kGreatestHeight});
    if (best < kLeastUsefulHeight) return INT32_MAX;
    // Other rows would scramble the order, which makes a sort slow.
    if (best < 2 * height && height < 2 * best) return layout_.rows;
    return std::max(1, static_cast<int32_t>(ranges / best));
}

std::pair<int32_t, int32_t> Rows::interior(const Frame& frame, int32_t row) const {
    const double height = static_cast<double>(frame.size.y) / layout_.rows;
    const int32_t margin = layout_.range + drift_ + rounding_in(frame) + 1;
    return {static_cast<int32_t>(row * height) + margin, static_cast<int32_t>((row + 1) * height) - margin};
}

bool Rows::absorb(int32_t move, Agents& before) {
    if (move > slack_ - drift_) return false;
    if (drift_ == 0 && move > 0) {
        std::swap(sorted_x_, before.x);
        std::swap(sorted_y_, before.y);
        before.resize(before.count);
    }
    drift_ += move;
    return true;
}

void Rows::sort(const Agents& from, Agents& to) {
    drift_ = 0;
    const size_t band_size = std::clamp(from.count / kBandsWanted, kSmallestBand, kLargestBand);
    blocks_.resize(chunk_count(from.count, kBlockSize));
    parallel_each(blocks_.size(), band_size / kBlockSize, [&](size_t n) {
        blocks_[n] = survey_block(from, layout_, n * kBlockSize, std::min(from.count, (n + 1) * kBlockSize));
    });
    cut_into_bands(band_size);
    starts_.resize(layout_.rows + 1);
    starts_.back() = std::transform_reduce(blocks_.begin(), blocks_.end(), 0U, std::plus{},
                                           std::mem_fn(&Block::remaining));
    to.resize(starts_.back());

    parallel_each(band_rows_.size() - 1, 1, [&](size_t n) {
        thread_local BandSorter sorter;
        const Band band = band_of(blocks_, band_rows_[n], band_rows_[n + 1], layout_.cell_bits);
        const uint32_t first = sorter.collect(from, layout_, blocks_, band);
        sorter.order_by_bin(band);
        for (int32_t row = band.first_row; row < band.end_row; ++row) {
            starts_[row] = first + sorter.bin_start(band.bin_of(row, band.west));
            if (band.bin_bits > layout_.cell_bits) sorter.order_by_cell(from, band, row, layout_.cell_bits);
        }
        thread_local Shuffle shuffle;
        shuffle.plan(sorter.order());
        const auto copy = [&](const auto& source, auto& target) {
            shuffle.copy(source.data(), target.data() + first);
        };
        for_each_column(copy, from, to);
    });
}

uint32_t Rows::first_from(const Agents& agents, int32_t row, int32_t bound) const {
    const int32_t* const x = sorted_x(agents);
    const auto before = [&](int32_t each) { return each < bound; };
    return static_cast<uint32_t>(std::partition_point(x + start(row), x + start(row + 1), before) - x);
}

void Rows::transfer(Archive& archive) {
    if (archive.is_restoring()) slack_ = drift_ = 0;
    archive("layout", layout_, "slack", slack_, "drift", drift_);
    if (drift_ > 0) archive("sorted_x", sorted_x_, "sorted_y", sorted_y_);
}

void Rows::find_starts(const Agents& agents) {
    const std::span ys(sorted_y(agents), agents.count);
    starts_.resize(layout_.rows + 1);
    for (int32_t row = 0; row <= layout_.rows; ++row)
        starts_[row] =
            std::ranges::lower_bound(ys, row, {}, [&](int32_t y) { return row_of(y); }) - ys.begin();
}

bool Rows::covers(const Frame& frame, const Agents& agents) const {
    if (drift_ < 0 || drift_ > slack_ || slack_ > layout_.range / kLeastRangeInSlacks) return false;
    if (slack_ > 0 && layout_.rows > 1 && frame.size.y / layout_.rows < layout_.range + 2 * slack_)
        return false;
    return drift_ == 0 || (sorted_x_.size() == agents.x.size() && sorted_y_.size() == agents.y.size());
}

/// At the rows of evenly spaced blocks, so that the bands hold about as many agents each.
void Rows::cut_into_bands(size_t band_size) {
    band_rows_ = {0, layout_.rows};
    for (size_t n = 0; n < blocks_.size(); n += band_size / kBlockSize)
        band_rows_.push_back(blocks_[n].low_row);
    std::ranges::sort(band_rows_);
    band_rows_.erase(std::ranges::unique(band_rows_).begin(), band_rows_.end());
}

}  // namespace throng::crowd
