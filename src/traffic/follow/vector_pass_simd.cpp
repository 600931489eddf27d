// The loops over one group of slots. Several short ones, whose turns the processor can overlap and whose
// constants stay in registers, are quicker than one long one.
#include "traffic/follow/vector_pass.hpp"
#include "traffic/state/fetch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "traffic/follow/vector_pass_simd.cpp"
#include <hwy/foreach_target.h>

#include "core/places_inl.hpp"
#include "traffic/follow/flags_inl.hpp"
#include "traffic/follow/models_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace throng::driving::HWY_NAMESPACE {
namespace {

using simd::HWY_NAMESPACE::list_byte_places;
using simd::HWY_NAMESPACE::list_places;

constexpr hn::Rebind<uint8_t, decltype(kFloats)> kBytes;

/// There are more columns than the processor follows by itself, so each loop fetches some for the next group.
template <class... Values>
HWY_INLINE void fetch_next(size_t place, const Values*... columns) {
    (fetch_item(columns, place + kGroupSize), ...);
}

HWY_INLINE Mask is_somebody(Ints slots) {
    return hn::RebindMask(kFloats, slots > ints(kNobody));
}

/// Where one kind of leader was before the step, for the slots of a group.
struct Leaders {
    alignas(64) std::array<float, kGroupSize> odometers;
    alignas(64) std::array<float, kGroupSize> speeds;
};

/// Fetching a few one by one is quicker than a gather instruction.
HWY_INLINE void fetch_each(const Vehicles& vehicles, const Slot* leaders, std::span<const uint8_t> places,
                           Leaders& found) {
    const float* const odometers = vehicles.old_odometers.data();
    const float* const speeds = vehicles.old_speeds.data();
    for (const size_t place : places) {
        found.odometers[place] = odometers[leaders[place]];
        found.speeds[place] = speeds[leaders[place]];
    }
}

/// Most leaders on the lane lie in the slot before.
HWY_INLINE void gather_ahead(const Vehicles& vehicles, const Group& group, Leaders& found) {
    const Slot* const leaders = &vehicles.links[Ahead].leaders[group.first];
    const Slot before = std::max<Slot>(group.first, 1) - 1;
    const float* const odometers = &vehicles.old_odometers[before];
    const float* const speeds = &vehicles.old_speeds[before];
    std::array<uint8_t, kGroupSize + 8> others;
    size_t count = 0;
    Ints next = hn::Iota(kInts, 0) + ints(before);
    for (size_t place = 0; place < group.blocks * kLanes; place += kLanes, next = next + ints(kLanes)) {
        fetch_next(place, leaders, odometers, speeds);
        const Ints slots = load(leaders + place);
        const Mask is_next = hn::RebindMask(kFloats, slots == next);
        hn::Store(hn::IfThenElse(is_next, load(odometers + place), all(kNowhere)), kFloats,
                  &found.odometers[place]);
        hn::Store(hn::IfThenElseZero(is_next, load(speeds + place)), kFloats, &found.speeds[place]);
        count += list_byte_places(kFloats, hn::AndNot(is_next, is_somebody(slots)), place, &others[count]);
    }
    fetch_each(vehicles, leaders, {others.data(), count}, found);
}

/// Few have a leader of the other kinds, so only the blocks with one are filled.
struct FewLeaders : Leaders {
    std::array<int32_t, kGroupSize / kLanes> blocks;  ///< their places
    size_t count;
};

HWY_INLINE void gather_few(const Vehicles& vehicles, const Group& group, LinkKind kind, FewLeaders& found) {
    const Slot* const leaders = &vehicles.links[kind].leaders[group.first];
    size_t blocks = 0;
    for (size_t place = 0; place < group.blocks * kLanes; place += kLanes) {
        fetch_next(place, leaders);
        found.blocks[blocks] = static_cast<int32_t>(place);
        blocks += any(is_somebody(load(leaders + place))) ? 1 : 0;
    }
    found.count = blocks;
    std::array<uint8_t, kGroupSize + 8> some;
    size_t count = 0;
    for (const int32_t place : std::span(found.blocks).first(blocks)) {
        fetch_at(group.first + place, vehicles.links[kind].offsets);
        hn::Store(all(kOutOfSight), kFloats, &found.odometers[place]);
        hn::Store(all(0), kFloats, &found.speeds[place]);
        count += list_byte_places(kFloats, is_somebody(load(leaders + place)), place, &some[count]);
    }
    fetch_each(vehicles, leaders, {some.data(), count}, found);
}

struct Sums {
    Ints absent;
    Ints standing;
    Ints speed;  ///< mm/s
    Floats longest_stop;
};

template <uint32_t Models, LinkKind kind>
HWY_INLINE void heed_few(const Vehicles& vehicles, const Group& group, const FewLeaders& found,
                         SeenColumns& columns) {
    const float* const offsets = &vehicles.links[kind].offsets[group.first];
    for (const int32_t place : std::span(found.blocks).first(found.count)) {
        const Drivers<Models> drivers(group, place);
        Seen seen = drivers.recall(columns);
        drivers.heed_leader(seen, kind, load(&found.odometers[place]) + load(offsets + place),
                            load(&found.speeds[place]));
        drivers.keep(seen, columns);
    }
}

template <uint32_t Models>
HWY_INLINE void see_leaders(const Vehicles& vehicles, const Group& group, Leaders& ahead,
                            SeenColumns& columns) {
    FewLeaders beyond;
    FewLeaders beside;
    gather_few(vehicles, group, Beyond, beyond);
    gather_few(vehicles, group, Beside, beside);
    gather_ahead(vehicles, group, ahead);
    const float* const offsets = &vehicles.links[Ahead].offsets[group.first];
    for (size_t place = 0; place < group.blocks * kLanes; place += kLanes) {
        const Drivers<Models> drivers(group, place);
        fetch_next(place, offsets, group.stop_distances, group.decelerations);
        const Floats mark = load(&ahead.odometers[place]) + load(offsets + place);
        drivers.keep(drivers.see_first(mark, load(&ahead.speeds[place])), columns);
    }
    heed_few<Models, Beyond>(vehicles, group, beyond, columns);
    heed_few<Models, Beside>(vehicles, group, beside, columns);
}

template <uint32_t Models>
HWY_INLINE void see_barriers(const Group& group, const BarrierColumns& barriers, SeenColumns& columns) {
    for (size_t place = 0; place < group.blocks * kLanes; place += kLanes) {
        const Drivers<Models> drivers(group, place);
        Seen seen = drivers.recall(columns);
        drivers.heed_barriers(seen, barriers, place);
        drivers.keep(seen, columns);
    }
}

template <uint32_t Models>
HWY_INLINE void choose_speeds(const Group& group, SeenColumns& columns, LeastColumns& limits) {
    for (size_t place = 0; place < group.blocks * kLanes; place += kLanes) {
        fetch_next(place, group.stop_marks, group.slow_marks, group.slow_speeds, group.permits,
                   group.wanted_speeds, group.time_gaps, group.accelerations);
        const Drivers<Models> drivers(group, place);
        Seen seen = drivers.recall(columns);
        limits.put(place, drivers.follow(seen));
        columns.braking.put(place, seen.braking);
    }
    for (size_t place = 0; place < group.blocks * kLanes; place += kLanes) {
        fetch_next(place, group.odometers, group.speeds, group.stood);
        Least limit = limits.at(place);
        Drivers<Models>(group, place).settle(limit, columns.braking.at(place));
        limits.put(place, limit);
    }
}

HWY_INLINE Mask drives(const Group& group, size_t place) {
    return lacks(load(group.flags + place), Flag::Absent | Flag::Wreck);
}

/// Adds the slots of one block that are in the mask to the `count` in the list, and returns the new count.
HWY_INLINE size_t list_slots(Slot first, Mask mask, SlotList& list, size_t count) {
    return count + list_places(kWords, hn::RebindMask(kWords, mask), first, &list.slots[count]);
}

HWY_INLINE void move(const Group& group, const LeastColumns& limits, Sums& sums, Flagged& flagged) {
    constexpr float kWhole = 0x1p23F;  // beyond this, the low bits of a float count whole numbers
    const Floats dt = all(group.rules.dt);
    size_t starting = flagged.starting.count;
    size_t triggered = flagged.triggered.count;
    for (size_t place = 0; place < group.blocks * kLanes; place += kLanes) {
        fetch_next(place, group.triggers, group.statuses, group.flags);
        const Least limit = limits.at(place);
        const Ints flags = load(group.flags + place);
        const Mask drives = lacks(flags, Flag::Absent | Flag::Wreck);
        // Adding zero turns -0 into 0, on which the instruction sets' Min and Max disagree.
        const Floats speed = hn::IfThenElseZero(drives, limit.value) + all(0);
        const Floats odometer = load(group.old_odometers + place) + speed * dt;
        const Mask is_still = speed < all(kStandingSpeed);
        const Mask stands = hn::And(drives, is_still);
        const Floats stood = load(group.stood + place) + hn::IfThenElseZero(stands, dt);
        const Mask brakes = speed < load(group.old_speeds + place) - all(0.5F * group.rules.dt);
        const Ints status = limit.cause | bit_if(brakes, Status::Braking) |
                            bit_if(has(load(group.permits + place), Permit::HasRoom), Status::HadRoom);
        const Ints idle = bit_if(has(flags, Flag::Wreck), static_cast<uint8_t>(Hold::Wrecked));
        hn::StoreU(odometer, kFloats, group.odometers + place);
        hn::StoreU(speed, kFloats, group.speeds + place);
        hn::StoreU(stood, kFloats, group.stood + place);
        hn::StoreU(hn::DemoteTo(kBytes, choose(drives, status, idle)), kBytes, group.statuses + place);

        static_assert(Flag::Absent == 1);
        sums.absent = sums.absent + (flags & ints(Flag::Absent));
        sums.standing = sums.standing - hn::BitCast(kInts, hn::VecFromMask(kFloats, stands));
        sums.speed = sums.speed + hn::BitCast(kInts, speed * all(1000) + all(kWhole)) -
                     hn::BitCast(kInts, all(kWhole));
        sums.longest_stop = hn::Max(
            sums.longest_stop, hn::IfThenElseZero(hn::AndNot(holds(limit.cause, Hold::Stop), stands), stood));
        const Mask starts = hn::And(hn::AndNot(is_still, drives), stood > all(0));
        starting = list_slots(group.first + place, starts, flagged.starting, starting);
        const Mask is_past = hn::And(drives, odometer >= load(group.triggers + place));
        triggered = list_slots(group.first + place, is_past, flagged.triggered, triggered);
    }
    flagged.starting.count = starting;
    flagged.triggered.count = triggered;
}

template <class Test>
HWY_INLINE void flag_where(const Group& group, SlotList& list, const Test& test) {
    size_t count = list.count;
    for (size_t place = 0; place < group.blocks * kLanes; place += kLanes)
        count = list_slots(group.first + place, hn::And(drives(group, place), test(place)), list, count);
    list.count = count;
}

template <uint32_t Models>
HWY_INLINE void flag(const Group& group, const Leaders& ahead, Floats longest_stop, Flagged& flagged) {
    const FollowRules& rules = group.rules;
    const auto idm = [&](size_t place) HWY_ATTR {
        return (Models & Flag::Idm) != 0 ? has(load(group.flags + place), Flag::Idm) : none();
    };
    if (group.is_turn(rules.retry_mask)) {
        flag_where(group, flagged.asking,
                   [&](size_t place) HWY_ATTR { return asks(group, place, true, idm(place)); });
    } else {
        flag_where(group, flagged.asking,
                   [&](size_t place) HWY_ATTR { return asks(group, place, false, idm(place)); });
    }
    if (any(longest_stop >= all(std::min(rules.impatient_at_head, rules.impatient_at_light))))
        flag_where(group, flagged.impatient,
                   [&](size_t place) HWY_ATTR { return is_impatient(group, place); });
    if (!group.is_turn(rules.shift_mask)) return;
    // One who still has far to go tries less often.
    const uint32_t reviewed = group.is_turn(rules.overtake_mask) ? Flag::Courteous | Flag::Looks : 0;
    const float reach = group.is_turn(rules.overtake_mask / 2) ? kFar : kRunningOut;
    flag_where(group, flagged.looking,
               [&](size_t place) HWY_ATTR { return looks(group, place, reach, reviewed); });
    const float share = overtaking_share(group);
    if (share < 0) return;
    flag_where(group, flagged.held_up, [&](size_t place) HWY_ATTR {
        return is_held_up(group, place, load(&ahead.speeds[place]), share);
    });
}

template <uint32_t Models>
HWY_NOINLINE HWY_FLATTEN void follow_under(const FollowRules& rules, const BarrierColumns* barriers,
                                           Slot first, Vehicles& vehicles, Sums& all_sums, Flagged& flagged) {
    const Group group(rules, vehicles, first);
    Sums sums = all_sums;
    Leaders ahead;
    SeenColumns seen;
    LeastColumns limits;
    see_leaders<Models>(vehicles, group, ahead, seen);
    if (barriers != nullptr) see_barriers<Models>(group, *barriers, seen);
    choose_speeds<Models>(group, seen, limits);
    move(group, limits, sums, flagged);
    flag<Models>(group, ahead, sums.longest_stop, flagged);
    all_sums = sums;
}

/// A group whose drivers all have one model spares the sums of the others.
HWY_INLINE auto* follower_for(std::span<const uint32_t> group) {
    Ints some = ints(0);
    Ints every = ints(Flag::Krauss | Flag::Idm);
    for (size_t place = 0; place < group.size(); place += kLanes) {
        const Ints flags = load(&group[place]);
        some = some | flags;
        every = choose(has(flags, Flag::Absent), every, every & flags);
    }
    if (hn::AllTrue(kFloats, lacks(some, Flag::Krauss | Flag::Idm))) return follow_under<kLinear>;
    return hn::AllTrue(kFloats, has(every, Flag::Krauss)) ? follow_under<Flag::Krauss>
                                                          : follow_under<kAllModels>;
}

Tally follow_lanes(const FollowRules& rules, std::span<const Barrier> barriers, std::span<const Slot> firsts,
                   Vehicles& vehicles, Flagged& flagged) {
    Sums sums{ints(0), ints(0), ints(0), all(0)};
    size_t slots = 0;
    for (const Slot first : firsts) {
        const std::span flags(&vehicles.flags[first],
                              std::min<size_t>(kGroupSize, vehicles.flags.size() - first));
        BarrierColumns columns;
        const bool is_barred = !barriers.empty() && columns.spread(barriers, first);
        follower_for(flags)(rules, is_barred ? &columns : nullptr, first, vehicles, sums, flagged);
        slots += flags.size();
    }
    const auto total = [](Ints counts)
                           HWY_ATTR -> uint64_t { return hn::GetLane(hn::SumOfLanes(kInts, counts)); };
    return {.vehicles = slots - total(sums.absent),
            .standing = total(sums.standing),
            .speed = total(sums.speed),
            .longest_stop = hn::GetLane(hn::MaxOfLanes(kFloats, sums.longest_stop))};
}

}  // namespace
}  // namespace throng::driving::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace throng::driving {

HWY_EXPORT(follow_lanes);

bool BarrierColumns::spread(std::span<const Barrier> barriers, Slot first) {
    const auto begin = std::ranges::lower_bound(barriers, first, {}, &Barrier::slot);
    auto last = std::ranges::lower_bound(barriers, first + kGroupSize, {}, &Barrier::slot);
    if (begin == last) return false;
    marks.fill(kNowhere);
    speeds.fill(0);
    holds.fill(0);
    while (last-- != begin) {
        const size_t place = last->slot - first;
        marks[place] = last->mark;
        speeds[place] = last->speed;
        holds[place] = static_cast<int32_t>(last->hold);
    }
    return true;
}

Tally follow_groups(const FollowRules& rules, std::span<const Barrier> barriers, std::span<const Slot> firsts,
                    Vehicles& vehicles, Flagged& flagged) {
    return HWY_DYNAMIC_DISPATCH(follow_lanes)(rules, barriers, firsts, vehicles, flagged);
}

}  // namespace throng::driving
#endif
