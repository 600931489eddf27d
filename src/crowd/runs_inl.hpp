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
constexpr bool kShowsAbreast = kLanes >= 8;

/// Consecutive agents, and the shift that brings the batch beside them across an edge that wraps.
struct Run {
    uint32_t begin;
    uint32_t end;
    Spot shift;
};

struct BatchRuns {
    uint32_t first;           ///< the batch's first agent,
    uint32_t agents;          ///< and how many it has
    std::array<Run, 9> runs;  ///< one for each row in range, then those across the west and east edges
    uint32_t count;
    uint64_t flanking;  ///< about how many pairs its agents form with those of their row who are near in x
    bool are_abreast;   ///< they are those of the first lane, and each next lane's lie one agent further on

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
          reach_(rows_.range() + 2 * rows_.drift()),
          interior_(rows_.interior(population.frame, row)),
          south_(start_on(row - 1, row, first)),
          own_(start_on(row, row, first)),
          north_(start_on(row + 1, row, first)) {}

    /// For the next batch. If it marks the runs as abreast, `put_abreast` has yet to make them so.
    HWY_INLINE void find(size_t first, size_t count, BatchRuns& found) {
        const int32_t west = rows_.cell_start(xs_[first]) - reach_;
        const int32_t east = rows_.cell_end(xs_[first + count - 1]) + reach_;
        const Ints y = hn::LoadU(kInts, &population_.now.y[first]);
        found.first = first;
        found.agents = count;
        found.count = 0;
        found.are_abreast = count == kLanes;
        if (!hn::AllFalse(kInts, y < all(interior_.first))) add_runs(south_, west, east, found);
        add_runs(own_, west, east, found);
        if (!hn::AllFalse(kInts, y > all(interior_.second))) add_runs(north_, west, east, found);
        found.flanking = (own_.run.end - own_.run.begin - count) * count + 2 * close_pairs_in(first, count);
    }

private:
    /// A row, which is empty if it lies beyond the world, and the last run on it.
    struct Beside {
        int32_t row;
        uint32_t begin;
        uint32_t end;
        Run run;
    };

    HWY_INLINE Beside start_on(int32_t wanted, int32_t own, size_t first) const {
        const int32_t laps = static_cast<int32_t>(wanted < 0) - static_cast<int32_t>(wanted >= rows_.count());
        if (laps != 0 && !population_.frame.wrap) return {};
        const int32_t row = wanted + laps * rows_.count();
        const int32_t west = rows_.cell_start(rows_.cell_start(xs_[first]) - reach_);
        const uint32_t start =
            first == rows_.start(own) ? rows_.start(row) : rows_.first_from(population_.now, row, west);
        return {row,
                rows_.start(row),
                rows_.start(row + 1),
                {start, start, {0, laps * population_.frame.size.y}}};
    }

    /// Of agents that are next to each other in the batch.
    HWY_INLINE size_t close_pairs_in(size_t first, size_t count) const {
        const Ints gaps = hn::LoadU(kInts, xs_ + first + 1) - hn::LoadU(kInts, xs_ + first);
        return hn::CountTrue(kInts, hn::And(gaps < all(reach_), hn::FirstN(kInts, count - 1)));
    }

    HWY_INLINE void add_runs(Beside& on, int32_t west, int32_t east, BatchRuns& found) const {
        if (on.begin == on.end) return;
        on.run.begin = advanced(on.run.begin, on.end, all(rows_.cell_start(west)));
        on.run.end = advanced(on.run.end, on.end, all(rows_.cell_end(east - 1)));
        found.runs[found.count++] = {on.run.begin, on.run.end, on.run.shift};
        found.are_abreast &= on.run.begin >= on.begin + kLanes && on.run.end + kLanes <= on.end;
        if (population_.frame.wrap) add_runs_across_edges(on, west, east, found);
    }

    HWY_INLINE void add_runs_across_edges(const Beside& on, int32_t west, int32_t east,
                                          BatchRuns& found) const {
        const int32_t width = population_.frame.size.x;
        found.are_abreast &= west >= 0 && east <= width;
        if (west < 0) {
            const uint32_t begin = rows_.first_from(population_.now, on.row, rows_.cell_start(west + width));
            found.runs[found.count++] = {begin, on.end, {width, on.run.shift.y}};
        }
        if (east > width) {
            const uint32_t end = rows_.first_from(population_.now, on.row, rows_.cell_end(east - width));
            found.runs[found.count++] = {on.begin, end, {-width, on.run.shift.y}};
        }
    }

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

    const Population& population_;
    const Rows& rows_;
    const int32_t* xs_;
    int32_t reach_;  ///< between two that were sorted so far apart, and may be in range now
    std::pair<int32_t, int32_t> interior_;
    Beside south_;
    Beside own_;
    Beside north_;
};

/// Unless that would take more turns. It finds by halving the first and the last turn that any lane needs.
HWY_INLINE void put_abreast(const Rows& rows, const Agents& agents, BatchRuns& found) {
    const int32_t* const xs = rows.sorted_x(agents);
    const Ints x = hn::LoadU(kInts, &agents.x[found.first]);
    const Ints reach = all(rows.range() + rows.drift());
    const Ints cell_mask = all(rows.cell_start(-1));
    const Ints west = hn::And(x - reach, cell_mask);
    const Ints east = hn::And(x + reach, cell_mask) - cell_mask;
    std::array<Run, 3> abreast;
    size_t turns_abreast = 0;
    for (size_t n = 0; n < found.count; ++n) {
        size_t begin = found.runs[n].begin - (kLanes - 1);
        size_t end = found.runs[n].end;
        for (size_t step = kLanes / 2; step > 0; step /= 2) {
            begin += step *
                     static_cast<size_t>(hn::AllTrue(kInts, hn::LoadU(kInts, xs + begin + step - 1) < west));
            end -= step * static_cast<size_t>(hn::AllFalse(kInts, hn::LoadU(kInts, xs + end - step) < east));
        }
        abreast[n].begin = begin;
        abreast[n].end = std::max(begin, end);
        turns_abreast += abreast[n].end - begin;
    }
    found.are_abreast = turns_abreast < found.turns();
    for (size_t n = 0; n < found.count; ++n) {
        found.runs[n].begin = found.are_abreast ? abreast[n].begin : found.runs[n].begin;
        found.runs[n].end = found.are_abreast ? abreast[n].end : found.runs[n].end;
    }
}

/// For the batches of a chunk. Found all at once, their searches overlap. Only those that reach into so many
/// rows at most may be shown abreast. Valid until this thread's next call.
HWY_INLINE std::span<const BatchRuns> find_runs(const Population& population, Chunk chunk,
                                                size_t most_rows_abreast) {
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
        runs.are_abreast &= kShowsAbreast && runs.count <= most_rows_abreast;
        if (runs.are_abreast) put_abreast(population.rows, population.now, runs);
    }
    return batches;
}

}  // namespace throng::crowd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
