// The loop that all kernels share. The lanes of a vector hold a batch of consecutive agents of one row, and
// everyone who may be in range of any of them is shown to all lanes at once. In an even crowd it takes fewer
// turns to show them abreast: one to the first lane, the next to the second, and so on. Highway includes this
// once per instruction set.
#if defined(THRONG_CROWD_BATCH_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef THRONG_CROWD_BATCH_INL
#undef THRONG_CROWD_BATCH_INL
#else
#define THRONG_CROWD_BATCH_INL
#endif

#include <array>
#include <span>

#include "crowd/motion.hpp"
#include "crowd/runs_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace throng::crowd::HWY_NAMESPACE {

/// Sorting one agent takes about as long as this many turns.
constexpr double kSortInTurns = kLanes >= 16 ? 2.6 : 3.6;

/// Whom the lanes are shown in one turn.
struct Others {
    size_t first;
    uint32_t run;  ///< in Batch::runs
    bool are_abreast;

    template <class Value>
    HWY_INLINE auto of(const Value* column) const {
        const hn::Rebind<Value, FloatTag> tag;
        return are_abreast ? hn::LoadU(tag, column + first) : hn::Set(tag, column[first]);
    }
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
    size_t turns;  ///< of all the runs
    bool are_abreast;
    std::span<const ContactLanes> contacts;

    HWY_INLINE Floats load(const LargeVector<float>& column) const {
        return hn::LoadU(kFloats, column.data() + first);
    }
    HWY_INLINE Ints load(const LargeVector<int32_t>& column) const {
        return hn::LoadU(kInts, column.data() + first);
    }
    /// For the columns of Population::next, where later batches overwrite what the unused lanes leave. A
    /// masked store takes 16 cycles on some processors.
    template <class Value>
    HWY_INLINE void store(hn::Vec<hn::Rebind<Value, FloatTag>> values, LargeVector<Value>& column) const {
        const hn::Rebind<Value, FloatTag> tag;
        if (may_spill) {
            hn::StoreU(values, tag, column.data() + first);
        } else {
            hn::BlendedStore(values, hn::RebindMask(tag, used), tag, column.data() + first);
        }
    }
    /// For the columns of Population::now.
    HWY_INLINE void update(Ints values, LargeVector<int32_t>& column) const {
        store(hn::IfThenElse(hn::RebindMask(kInts, used), values, load(column)), column);
    }
    HWY_INLINE Floats trait(BitField field) const {
        return to_floats(field_of(traits, field)) * all(kTraitUnit);
    }
    HWY_INLINE Mask alarmed() const { return hn::RebindMask(kFloats, field_of(timers, kAlarm) > all(0)); }

    /// Calls `visit(others, offset)`, in the frame's units, for everyone in range and for some who are not.
    /// An agent meets itself too.
    template <class Visit>
    HWY_INLINE void for_each_other(const Agents& agents, const Visit& visit) const {
        if (kShowsAbreast && are_abreast) {
            for_each_in_runs<true>(agents, visit);
        } else {
            for_each_in_runs<false>(agents, visit);
        }
    }
    template <bool AreAbreast, class Visit>
    HWY_INLINE void for_each_in_runs(const Agents& agents, const Visit& visit) const {
        const int32_t* const xs = agents.x.data();
        const int32_t* const ys = agents.y.data();
        for (uint32_t n = 0; n < runs.size(); ++n) {
            const Run& run = runs[n];
            const Ints own_x = x + all(run.shift.x);
            const Ints own_y = y + all(run.shift.y);
            const auto offset_to = [&](size_t j) HWY_ATTR {
                const Others others{j, n, AreAbreast};
                return Vectors{to_floats(others.of(xs) - own_x), to_floats(others.of(ys) - own_y)};
            };
            // Working one turn ahead shortens the chain of sums that wait for each other.
            Vectors next = offset_to(run.begin);
            for (size_t j = run.begin, end = run.end; j < end; ++j) {
                const Vectors offset{next.x, next.y};
                next = offset_to(j + 1);
                visit(Others{j, n, AreAbreast}, offset);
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
    /// `reach` is in the frame's units. The unused lanes hold agents that another thread may be changing, so
    /// nobody is close to those. Valid until this thread makes another.
    HWY_INLINE Shortlist(const Batch& batch, const Agents& agents, Floats reach)
        : reach_squared_(hn::IfThenElseZero(batch.used, reach * reach)),
          batch_(batch),
          agents_(agents),
          own_(batch.first) {
        thread_local std::vector<Entry> room;
        if (room.size() <= batch.turns) room.resize(2 * (batch.turns + 1));
        entries_ = room.data();
    }

    HWY_INLINE void offer(Others others, Floats squared) {
        entries_[count_] = {static_cast<uint32_t>(others.first), others.run};
        // In a sparse crowd, the list would seldom hold more than the turn in which all meet themselves.
        const bool are_themselves = others.are_abreast && others.first == own_;
        count_ += static_cast<size_t>(!hn::AllFalse(kFloats, squared < reach_squared_)) &
                  static_cast<size_t>(!are_themselves);
    }
    /// Calls `visit(others, offset)`. An agent may meet itself too.
    template <class Visit>
    HWY_INLINE void for_each(const Visit& visit) const {
        if (kShowsAbreast && batch_.are_abreast) {
            for_each<true>(visit);
        } else {
            for_each<false>(visit);
        }
    }

private:
    /// To work an offset out again for the few is quicker than to store it for all.
    struct Entry {
        uint32_t first;
        uint32_t run;
    };

    template <bool AreAbreast, class Visit>
    HWY_INLINE void for_each(const Visit& visit) const {
        const int32_t* const xs = agents_.x.data();
        const int32_t* const ys = agents_.y.data();
        for (const Entry& entry : std::span(entries_, count_)) {
            const Spot& shift = batch_.runs[entry.run].shift;
            const Others others{entry.first, entry.run, AreAbreast};
            visit(others, Vectors{to_floats(others.of(xs) - (batch_.x + all(shift.x))),
                                  to_floats(others.of(ys) - (batch_.y + all(shift.y)))});
        }
    }

    Floats reach_squared_;
    const Batch& batch_;
    const Agents& agents_;
    size_t own_;
    Entry* entries_;
    size_t count_ = 0;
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
        tightest_ = hn::Max(tightest_, dot(heading_, offset) * rough_reciprocal(room));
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

/// The kernels read more columns, in more rows, than a processor follows by itself. The northern row leads.
HWY_INLINE void prefetch_after(const Agents& agents, size_t i) {
    constexpr size_t kLead = 96;
    const size_t wanted = std::min(i + kLead, agents.count);
    for_each_column([&](const auto& column) { fetch_at(wanted, column); }, agents);
}

HWY_INLINE Batch load_batch(const Motion& motion, const BatchRuns& runs, Chunk chunk) {
    const size_t first = runs.first;
    const size_t count = runs.agents;
    Agents& now = motion.population.now;
    Batch batch;
    batch.first = first;
    batch.count = count;
    batch.used = hn::FirstN(kFloats, count);
    batch.may_spill = first + kLanes <= chunk.end;
    batch.runs = std::span(runs.runs).first(runs.count);
    batch.turns = runs.turns();
    batch.are_abreast = runs.are_abreast;
    prefetch_after(now, batch.runs.back().end);
    fetch_item(motion.population.rows.sorted_x(now), batch.runs.back().end + kAgentChunk);  // for `find_runs`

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

/// Moves the agents of a chunk as `rule(batch)` says. For `most_rows_abreast`, see `find_runs`.
template <class Rule>
HWY_INLINE Moved move_batches(const Motion& motion, Chunk chunk, Rule rule, size_t most_rows_abreast = 3) {
    Population& population = motion.population;
    const Frame& frame = population.frame;
    const int32_t calming = ticks_between(motion.tick.time, motion.tick.end_time(), kAlarmTicksPerSecond);
    const auto per_second = static_cast<float>(1 / motion.tick.dt);
    const auto per_metre = static_cast<float>(1 / frame.unit);
    Tally tally{.updates = chunk.end - chunk.begin};
    size_t turns = 0;
    uint64_t flanking = 0;
    Ints neighbours = all(0);
    prefetch_obstacles(motion.around, population.now, chunk.begin, chunk.end);
    for (const BatchRuns& runs : find_runs(population, chunk, most_rows_abreast)) {
        Batch batch = load_batch(motion, runs, chunk);
        flanking += runs.flanking;
        turns += batch.turns;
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
    std::array<int32_t, kLanes> sums{};
    hn::StoreU(neighbours, kInts, sums.data());
    for (const int32_t sum : sums) tally.neighbours += sum;
    return {tally, {.search = static_cast<double>(turns) / kSortInTurns, .flanking = flanking}};
}

}  // namespace throng::crowd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
