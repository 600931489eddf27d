// Finds the runs of agents that may be in range of each batch of a row. Highway includes this once per
// instruction set.
#if defined(THRONG_CROWD_RUNS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef THRONG_CROWD_RUNS_INL
#undef THRONG_CROWD_RUNS_INL
#else
#define THRONG_CROWD_RUNS_INL
#endif

#include <array>
#include <span>

#include "core/parallel.hpp"
#include "crowd/lanes_inl.hpp"
#include "crowd/population.hpp"

HWY_BEFORE_NAMESPACE();
namespace throng::crowd::HWY_NAMESPACE {

/// Narrower vectors gain less by showing agents abreast than it costs to find the runs for that.
constexpr bool kShowsAbreast = kLanes >= 16;

/// Consecutive agents, and the shift that brings the batch beside them across an edge that wraps.
struct Run {
    uint32_t begin;
    uint32_t end;
    Spot shift;
};

struct BatchRuns {
    uint32_t first;           ///< the batch's first agent,
    uint32_t agents;          ///< and how many it has
    std::array<Run, 9> runs;  ///< one for each row, then those across the west and east edges
    uint32_t count;
    bool are_abreast;  ///< they are those of the first lane, and each next lane's lie one agent further on

    size_t turns() const {
        size_t sum = 0;
        for (const Run& run : std::span(runs).first(count)) sum += run.end - run.begin;
        return sum;
    }
};

/// Follows the batches of a row from west to east, and keeps track of the runs beside them.
class RunFinder {
public:
    /// `first` is the first agent of the first batch.
    HWY_INLINE RunFinder(const Population& population, int32_t row, size_t first)
        : population_(population),
          rows_(population.rows),
          xs_(rows_.sorted_x(population.now)),
          reach_(rows_.range() + 2 * rows_.drift()) {
        const int32_t west = rows_.cell_start(rows_.cell_start(xs_[first]) - reach_);
        for (int32_t wanted = row - 1; wanted <= row + 1; ++wanted) {
            const int32_t laps =
                static_cast<int32_t>(wanted < 0) - static_cast<int32_t>(wanted >= rows_.count());
            if (laps != 0 && !population.frame.wrap) continue;
            const int32_t beside = wanted + laps * rows_.count();
            const uint32_t start = first == rows_.start(row) ? rows_.start(beside)
                                                             : rows_.first_from(population.now, beside, west);
            runs_[count_] = {start, start, {0, laps * population.frame.size.y}};
            row_[count_++] = beside;
        }
    }

    /// For the next batch. If it marks the runs as abreast, `put_abreast` has yet to make them so.
    HWY_INLINE void find(size_t first, size_t count, BatchRuns& found) {
        const int32_t west = rows_.cell_start(xs_[first]) - reach_;
        const int32_t east = rows_.cell_end(xs_[first + count - 1]) + reach_;
        const Ints west_bound = all(rows_.cell_start(west));
        const Ints east_bound = all(rows_.cell_end(east - 1));
        bool is_amid_rows = count == kLanes;
        for (size_t n = 0; n < count_; ++n) {
            const uint32_t row_end = rows_.start(row_[n] + 1);
            const uint32_t begin = runs_[n].begin = advanced(runs_[n].begin, row_end, west_bound);
            const uint32_t end = runs_[n].end = advanced(runs_[n].end, row_end, east_bound);
            found.runs[n] = {begin, end, runs_[n].shift};
            is_amid_rows &= begin >= rows_.start(row_[n]) + kLanes && end + kLanes <= row_end;
        }
        found.first = first;
        found.agents = count;
        found.count = count_;
        found.are_abreast = false;
        if (population_.frame.wrap && (west < 0 || east > population_.frame.size.x)) {
            add_runs_across_edges(west, east, found);
        } else {
            found.are_abreast = kShowsAbreast && is_amid_rows && count_ == runs_.size();
        }
    }

private:
    /// The first agent from `from` on that is not west of `bound`.
    HWY_INLINE uint32_t advanced(size_t from, size_t end, Ints bound) const {
        const auto is_west = [&](size_t at) HWY_ATTR { return hn::LoadU(kInts, xs_ + at) < bound; };
        for (; from + 2 * kLanes <= end; from += 2 * kLanes) {
            const size_t passed =
                hn::CountTrue(kInts, is_west(from)) + hn::CountTrue(kInts, is_west(from + kLanes));
            if (passed < 2 * kLanes) return from + passed;
        }
        const auto west_in_row = [&](size_t at) HWY_ATTR {
            const auto in_row = hn::Iota(kInts, 0) < all(static_cast<int32_t>(end - at));
            return hn::CountTrue(kInts, hn::And(in_row, is_west(at)));
        };
        return from + west_in_row(from) + west_in_row(from + kLanes);
    }

    void add_runs_across_edges(int32_t west, int32_t east, BatchRuns& found) const {
        const int32_t width = population_.frame.size.x;
        for (size_t n = 0; n < count_; ++n) {
            if (west < 0) {
                const uint32_t begin =
                    rows_.first_from(population_.now, row_[n], rows_.cell_start(west + width));
                found.runs[found.count++] = {begin, rows_.start(row_[n] + 1), {width, runs_[n].shift.y}};
            }
            if (east > width) {
                const uint32_t end = rows_.first_from(population_.now, row_[n], rows_.cell_end(east - width));
                found.runs[found.count++] = {rows_.start(row_[n]), end, {-width, runs_[n].shift.y}};
            }
        }
    }

    const Population& population_;
    const Rows& rows_;
    const int32_t* xs_;
    int32_t reach_;  ///< between two that were sorted so far apart, and may be in range now
    std::array<Run, 3> runs_;
    std::array<int32_t, 3> row_;
    uint32_t count_ = 0;
};

/// Unless that would take more turns. It finds by halving the first and the last turn that any lane needs.
HWY_INLINE void put_abreast(const Rows& rows, const Agents& agents, BatchRuns& found) {
    const int32_t* const xs = rows.sorted_x(agents);
    const Ints x = hn::LoadU(kInts, &agents.x[found.first]);
    const Ints reach = all(rows.range() + rows.drift());
    const Ints cell_mask = all(rows.cell_start(-1));
    const Ints west = hn::And(x - reach, cell_mask);
    const Ints east = hn::And(x + reach, cell_mask) - cell_mask;
    std::array<size_t, 3> begins{};
    std::array<size_t, 3> ends{};
    for (size_t n = 0; n < 3; ++n) {
        begins[n] = found.runs[n].begin - (kLanes - 1);
        ends[n] = found.runs[n].end;
    }
    for (size_t step = kLanes / 2; step > 0; step /= 2) {
        for (size_t n = 0; n < 3; ++n) {
            begins[n] += step * static_cast<size_t>(
                                    hn::AllTrue(kInts, hn::LoadU(kInts, xs + begins[n] + step - 1) < west));
            ends[n] -=
                step * static_cast<size_t>(hn::AllFalse(kInts, hn::LoadU(kInts, xs + ends[n] - step) < east));
        }
    }
    size_t turns_abreast = 0;
    for (size_t n = 0; n < 3; ++n) {
        ends[n] = std::max(begins[n], ends[n]);
        turns_abreast += ends[n] - begins[n];
    }
    found.are_abreast = turns_abreast < found.turns();
    for (size_t n = 0; n < 3; ++n) {
        found.runs[n].begin = found.are_abreast ? begins[n] : found.runs[n].begin;
        found.runs[n].end = found.are_abreast ? ends[n] : found.runs[n].end;
    }
}

/// For the batches of a chunk. Found all at once, their searches overlap. Valid until this thread's next
/// call.
HWY_INLINE std::span<const BatchRuns> find_runs(const Population& population, Chunk chunk) {
    thread_local std::vector<BatchRuns> found(kAgentChunk);
    BatchRuns* next = found.data();
    for (size_t first = chunk.begin; first < chunk.end;) {
        const int32_t row = population.rows.row_of(population.rows.sorted_y(population.now)[first]);
        const size_t end = std::min<size_t>(population.rows.start(row + 1), chunk.end);
        for (RunFinder finder(population, row, first); first < end; first += next++->agents)
            finder.find(first, std::min(kLanes, end - first), *next);
    }
    const std::span batches(found.data(), next);
    for (BatchRuns& runs : batches) {
        if (kShowsAbreast && runs.are_abreast) put_abreast(population.rows, population.now, runs);
    }
    return batches;
}

}  // namespace throng::crowd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
