// The loop that all kernels share. The lanes of a vector hold a batch of consecutive agents of one row, and
// everyone who may be in range of any of them is shown to all lanes at once. Highway includes this once per
// instruction set.
#if defined(THRONG_CROWD_BATCH_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef THRONG_CROWD_BATCH_INL
#undef THRONG_CROWD_BATCH_INL
#else
#define THRONG_CROWD_BATCH_INL
#endif

#include <array>
#include <span>

#include "crowd/lanes_inl.hpp"
#include "crowd/motion.hpp"

HWY_BEFORE_NAMESPACE();
namespace throng::crowd::HWY_NAMESPACE {

/// Consecutive agents, and the shift that brings the batch beside them across an edge that wraps.
struct Run {
    size_t begin;
    size_t end;
    Spot shift;
};

struct Batch {
    size_t first;
    size_t count;
    Mask used;
    bool may_spill;  ///< a whole vector from `first` on stays within this thread's chunk
    Ints x;
    Ints y;
    Vectors velocity;
    Ints timers;
    Ints traits;
    std::span<const Run> runs;
    std::span<const ContactLanes> contacts;

    HWY_INLINE Floats load(const std::vector<float>& column) const {
        return hn::LoadU(kFloats, column.data() + first);
    }
    HWY_INLINE Ints load(const std::vector<int32_t>& column) const {
        return hn::LoadU(kInts, column.data() + first);
    }
    /// For the columns of Population::next, where later batches overwrite what the unused lanes leave. A
    /// masked store takes 16 cycles on some processors.
    template <class Value>
    HWY_INLINE void store(hn::Vec<hn::Rebind<Value, FloatTag>> values, std::vector<Value>& column) const {
        const hn::Rebind<Value, FloatTag> tag;
        if (may_spill) {
            hn::StoreU(values, tag, column.data() + first);
        } else {
            hn::BlendedStore(values, hn::RebindMask(tag, used), tag, column.data() + first);
        }
    }
    /// For the columns of Population::now.
    HWY_INLINE void update(Ints values, std::vector<int32_t>& column) const {
        store(hn::IfThenElse(hn::RebindMask(kInts, used), values, load(column)), column);
    }
    HWY_INLINE Floats trait(BitField field) const {
        return to_floats(field_of(traits, field)) * all(kTraitUnit);
    }
    HWY_INLINE Mask alarmed() const { return hn::RebindMask(kFloats, field_of(timers, kAlarm) > all(0)); }

    /// Calls `visit(index, offset)`, in the frame's units, for everyone in range and for some who are not. An
    /// agent meets itself too.
    template <class Visit>
    HWY_INLINE void for_each_other(const Agents& agents, const Visit& visit) const {
        const int32_t* const xs = agents.x.data();
        const int32_t* const ys = agents.y.data();
        for (const Run& run : runs) {
            const Ints own_x = x + all(run.shift.x);
            const Ints own_y = y + all(run.shift.y);
            const size_t end = run.end;
#pragma GCC unroll 2
            for (size_t j = run.begin; j < end; ++j) {
                visit(j, Vectors{to_floats(all(xs[j]) - own_x), to_floats(all(ys[j]) - own_y)});
            }
        }
    }

    /// Calls `visit(toward, gap)`, in metres.
    template <class Visit>
    HWY_INLINE void for_each_contact(const Visit& visit) const {
        for (const ContactLanes& contact : contacts) {
            visit(Vectors{hn::Load(kFloats, contact.x.data()), hn::Load(kFloats, contact.y.data())},
                  hn::Load(kFloats, contact.gap.data()));
        }
    }

    /// As much of a step as covers no more than the gap toward any contact.
    HWY_INLINE Floats short_of_contacts(Vectors heading, Floats step) const {
        for_each_contact([&](Vectors toward, Floats gap) HWY_ATTR {
            const Floats approach = dot(heading, toward);
            step = hn::IfThenElse(approach * step > above_zero(gap), above_zero(gap) / approach, step);
        });
        return step;
    }
};

/// The few of a batch's others that are close to any of its agents, kept for a closer look.
class Shortlist {
public:
    /// `reach` is in the frame's units. Valid until this thread makes another.
    HWY_INLINE Shortlist(const Batch& batch, Floats reach) : reach_squared_(reach * reach) {
        thread_local std::vector<Entry> room;
        size_t others = 1;
        for (const Run& run : batch.runs) others += run.end - run.begin;
        if (room.size() < others) room.resize(2 * others);
        begin_ = end_ = room.data();
    }

    HWY_INLINE void offer(size_t index, Vectors offset, Floats squared) {
        hn::Store(offset.x, kFloats, end_->x.data());
        hn::Store(offset.y, kFloats, end_->y.data());
        end_->index = index;
        end_ += static_cast<size_t>(!hn::AllFalse(kFloats, squared < reach_squared_));
    }
    /// Calls `visit(index, offset)`.
    template <class Visit>
    HWY_INLINE void for_each(const Visit& visit) const {
        for (const Entry* entry = begin_; entry != end_; ++entry) {
            visit(entry->index,
                  Vectors{hn::Load(kFloats, entry->x.data()), hn::Load(kFloats, entry->y.data())});
        }
    }

private:
    struct Entry {
        alignas(sizeof(Floats)) std::array<float, kLanes> x;
        alignas(sizeof(Floats)) std::array<float, kLanes> y;
        size_t index;
    };

    Floats reach_squared_;
    Entry* begin_;
    Entry* end_;
};

/// Finds how far a step may go, if it covers at most half the free gap toward anyone. Two agents that both
/// keep to that cannot overlap.
class HalfGap {
public:
    HWY_INLINE HalfGap(const Motion& motion, Vectors heading)
        : heading_(heading),
          touching_squared_(all(std::pow((2 * motion.around.outlook.radius + motion.population.frame.skin()) /
                                             motion.population.frame.unit,
                                         2))),
          unit_(static_cast<float>(motion.population.frame.unit)) {}

    /// At distance d and with bodies touching at l, the step may be (d − l) d / 2a, where a is how far the
    /// other lies ahead. (d² − l²) / 4a is a little less, and needs no root.
    HWY_INLINE void meet(Vectors offset) {
        const Floats room = hn::Max(dot(offset, offset) - touching_squared_, all(kNoRoom));
        tightest_ = hn::Max(tightest_, dot(heading_, offset) * hn::ApproximateReciprocal(room));
    }
    HWY_INLINE Floats longest_step() const { return all(unit_ * kBelowRoughness / 4) / tightest_; }

private:
    static constexpr float kNoRoom = 1e-3F;
    static constexpr float kBelowRoughness = 0.99F;  ///< of the approximate reciprocal

    Vectors heading_;
    Floats touching_squared_;
    Floats tightest_ = all(1e-20F);
    float unit_;
};

/// What a rule decides for a batch.
struct Move {
    Vectors heading;
    Floats step;  ///< m
    Ints timers;
    Floats neighbours;
};

/// Follows the batches of a row from west to east, and keeps track of the runs beside them.
class RunFinder {
public:
    /// `first` is the first agent of the first batch.
    HWY_INLINE RunFinder(const Population& population, int32_t row, size_t first) : population_(population) {
        const Rows& rows = population.rows;
        const int32_t west = rows.cell_start(rows.cell_start(population.now.x[first]) - rows.range());
        for (int32_t wanted = row - 1; wanted <= row + 1; ++wanted) {
            const int32_t laps =
                static_cast<int32_t>(wanted < 0) - static_cast<int32_t>(wanted >= rows.count());
            if (laps != 0 && !population.frame.wrap) continue;
            const int32_t beside = wanted + laps * rows.count();
            const uint32_t start =
                first == rows.start(row) ? rows.start(beside) : rows.first_from(population.now, beside, west);
            runs_[rows_] = {start, start, {0, laps * population.frame.size.y}};
            row_[rows_++] = beside;
        }
    }

    HWY_INLINE std::span<const Run> around(int32_t first_x, int32_t last_x) {
        const Rows& rows = population_.rows;
        const int32_t west = rows.cell_start(first_x) - rows.range();
        const int32_t east = rows.cell_end(last_x) + rows.range();
        const int32_t* const xs = population_.now.x.data();
        const Ints west_bound = all(rows.cell_start(west));
        const Ints east_bound = all(rows.cell_end(east - 1));
        for (size_t n = 0; n < rows_; ++n) {
            const uint32_t row_end = rows.start(row_[n] + 1);
            runs_[n].begin = advanced(xs, runs_[n].begin, row_end, west_bound);
            runs_[n].end = advanced(xs, runs_[n].end, row_end, east_bound);
        }
        const bool wraps = population_.frame.wrap && (west < 0 || east > population_.frame.size.x);
        return {runs_.data(), wraps ? add_runs_across_edges(west, east) : rows_};
    }

private:
    /// The first agent from `from` on that is not west of `bound`.
    static HWY_INLINE size_t advanced(const int32_t* xs, size_t from, size_t end, Ints bound) {
        const auto is_west = [&](size_t at) HWY_ATTR { return hn::LoadU(kInts, xs + at) < bound; };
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

    /// Returns how many runs there then are.
    size_t add_runs_across_edges(int32_t west, int32_t east) {
        const Rows& rows = population_.rows;
        const int32_t width = population_.frame.size.x;
        size_t count = rows_;
        for (size_t n = 0; n < rows_; ++n) {
            if (west < 0) {
                const uint32_t begin =
                    rows.first_from(population_.now, row_[n], rows.cell_start(west + width));
                runs_[count++] = {begin, rows.start(row_[n] + 1), {width, runs_[n].shift.y}};
            }
            if (east > width) {
                const uint32_t end = rows.first_from(population_.now, row_[n], rows.cell_end(east - width));
                runs_[count++] = {rows.start(row_[n]), end, {-width, runs_[n].shift.y}};
            }
        }
        return count;
    }

    const Population& population_;
    std::array<Run, 9> runs_;  ///< one for each row, then those across the west and east edges
    std::array<int32_t, 3> row_;
    size_t rows_ = 0;
};

/// The kernels read more columns, in more rows, than a processor follows by itself. The northern row leads.
HWY_INLINE void prefetch_after(const Agents& agents, size_t i) {
    constexpr size_t kLead = 96;
    const size_t wanted = std::min(i + kLead, agents.count);
    for_each_column([&](const auto& column) { fetch_at(wanted, column); }, agents);
}

HWY_INLINE Batch load_batch(const Motion& motion, RunFinder& finder, Chunk chunk, size_t first,
                            size_t count) {
    Agents& now = motion.population.now;
    Batch batch;
    batch.first = first;
    batch.count = count;
    batch.used = hn::FirstN(kFloats, count);
    batch.may_spill = first + kLanes <= chunk.end;
    batch.runs = finder.around(now.x[first], now.x[first + count - 1]);
    prefetch_after(now, batch.runs.back().end);

    const auto restless = hn::RebindMask(kFloats, field_of(batch.load(now.timers), kQuiet) == all(0));
    std::array<uint8_t, 8> due{};
    hn::StoreMaskBits(kFloats, hn::And(restless, batch.used), due.data());
    if (const uint32_t lanes = due[0] | due[1] << 8U; lanes != 0 || motion.around.all_look()) {
        batch.contacts = gather_contacts(motion.around, now, first, count, lanes);
    }
    batch.x = batch.load(now.x);
    batch.y = batch.load(now.y);
    batch.velocity = {batch.load(now.vx), batch.load(now.vy)};
    batch.timers = batch.load(now.timers);
    batch.traits = batch.load(now.traits);
    return batch;
}

HWY_INLINE Ints moved(Ints from, Floats units, int32_t size, bool wrap) {
    Ints to = from + hn::NearestInt(units);
    if (wrap) {
        to = to + hn::IfThenElseZero(to < all(0), all(size)) - hn::IfThenZeroElse(to < all(size), all(size));
    }
    return hn::Min(hn::Max(to, all(0)), all(size - 1));
}

/// Moves the agents of a chunk as `rule(batch)` says.
template <class Rule>
HWY_INLINE Tally move_batches(const Motion& motion, Chunk chunk, Rule rule) {
    Population& population = motion.population;
    const Frame& frame = population.frame;
    const int32_t calming = ticks_between(motion.tick.time, motion.tick.end_time(), kAlarmTicksPerSecond);
    const auto per_second = static_cast<float>(1 / motion.tick.dt);
    const auto per_metre = static_cast<float>(1 / frame.unit);
    Tally tally{.updates = chunk.end - chunk.begin};
    Ints neighbours = all(0);
    prefetch_obstacles(motion.around, population.now, chunk.begin, chunk.end);
    for (size_t first = chunk.begin; first < chunk.end;) {
        const int32_t row = population.rows.row_of(population.now.y[first]);
        const size_t end = std::min<size_t>(population.rows.start(row + 1), chunk.end);
        RunFinder finder(population, row, first);
        for (; first < end; first = std::min(first + kLanes, end)) {
            Batch batch = load_batch(motion, finder, chunk, first, std::min(kLanes, end - first));
            const Move move = rule(batch);
            const Vectors units = move.heading * (move.step * all(per_metre));
            const Floats speed = hn::Max(move.step * all(per_second), all(kAtRest));
            const Ints calmer = added_to_field(move.timers, kAlarm, all(-calming));
            batch.store(moved(batch.x, units.x, frame.size.x, frame.wrap), population.next.x);
            batch.store(moved(batch.y, units.y, frame.size.y, frame.wrap), population.next.y);
            batch.store(move.heading.x * speed, population.next.vx);
            batch.store(move.heading.y * speed, population.next.vy);
            batch.update(calmer - all(1 << kQuiet.shift), population.now.timers);
            neighbours = neighbours + hn::NearestInt(hn::IfThenElseZero(batch.used, move.neighbours));
            tally.moving += hn::CountTrue(kFloats, hn::And(batch.used, speed >= all(kStanding)));
        }
    }
    std::array<int32_t, kLanes> sums{};
    hn::StoreU(neighbours, kInts, sums.data());
    for (const int32_t sum : sums) tally.neighbours += sum;
    return tally;
}

}  // namespace throng::crowd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
