#include "traffic/follow/marks.hpp"
#include "traffic/follow/vector_pass.hpp"
#include "traffic/state/fetch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "traffic/follow/vector_pass_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace throng::driving::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<float, kSlotBlock> kFloats;
constexpr hn::RebindToSigned<decltype(kFloats)> kInts;
constexpr hn::RebindToUnsigned<decltype(kFloats)> kWords;
constexpr hn::Rebind<uint8_t, decltype(kFloats)> kBytes;
constexpr size_t kLanes = hn::MaxLanes(kFloats);
using Floats = hn::Vec<decltype(kFloats)>;
using Ints = hn::Vec<decltype(kInts)>;
using Mask = hn::Mask<decltype(kFloats)>;

HWY_INLINE Floats all(float value) {
    return hn::Set(kFloats, value);
}
// By way of a float, which the compiler loads from memory. A whole number it would build in three steps.
HWY_INLINE Ints ints(uint32_t value) {
    return hn::BitCast(kInts, all(std::bit_cast<float>(value)));
}
HWY_INLINE Floats load(const float* column) {
    return hn::LoadU(kFloats, column);
}
HWY_INLINE Ints load(const uint32_t* column) {
    return hn::BitCast(kInts, hn::LoadU(kWords, column));
}
template <class Narrow>
HWY_INLINE Ints load(const Narrow* column) {
    return hn::PromoteTo(kInts, hn::LoadU(hn::Rebind<Narrow, decltype(kFloats)>(), column));
}
HWY_INLINE Mask equals(Ints values, uint32_t value) {
    return hn::RebindMask(kFloats, values == ints(value));
}
HWY_INLINE Mask lacks(Ints bits, uint32_t any) {
    return equals(bits & ints(any), 0);
}
HWY_INLINE Mask has(Ints bits, uint32_t bit) {
    return equals(bits & ints(bit), bit);
}
HWY_INLINE bool any(Mask mask) {
    return !hn::AllFalse(kFloats, mask);
}
HWY_INLINE Ints choose(Mask mask, Ints yes, Ints no) {
    return hn::IfThenElse(hn::RebindMask(kInts, mask), yes, no);
}
HWY_INLINE Ints bit_if(Mask mask, uint32_t bit) {
    return hn::IfThenElseZero(hn::RebindMask(kInts, mask), ints(bit));
}

constexpr uint32_t kTurnGroup = 128;  // slots
constexpr uint32_t kLinear = 1;
constexpr uint32_t kAllModels = kLinear | Flag::Krauss | Flag::Idm;

/// For the block at `place`, whose bits are still clear.
template <size_t Size>
HWY_INLINE void set_bits(SlotBits<Size>& bits, size_t place, Mask mask) {
    static_assert(std::endian::native == std::endian::little);
    uint64_t word = 0;
    hn::StoreMaskBits(kFloats, mask, reinterpret_cast<uint8_t*>(&word));
    bits.words[place / bits.kBits] |= word << (place % bits.kBits);
}

/// Where one kind of leader was before the step, for each slot of a group.
struct Leaders {
    alignas(64) std::array<float, kTurnGroup> odometers;
    alignas(64) std::array<float, kTurnGroup> speeds;
};

/// Most leaders are nobody, or lie in the slot before. Fetching only the others, one by one, is quicker than
/// a gather instruction.
template <LinkKind kind>
HWY_INLINE void gather(const Vehicles& vehicles, Slot group, size_t size, Leaders& found) {
    const Slot* const leaders = &vehicles.links[kind].leaders[group];
    const float* const odometers = vehicles.old_odometers.data();
    const float* const speeds = vehicles.old_speeds.data();
    SlotBits<kTurnGroup> others;
    for (size_t place = 0; place < size; place += kLanes) {
        const Ints slots = load(leaders + place);
        Mask is_known = equals(slots, kNobody);
        Floats odometer = all(kNowhere);
        Floats speed = all(0);
        if (kind == Ahead) {
            const Slot before = std::max<Slot>(group + place, 1) - 1;
            const Mask is_next = hn::RebindMask(kFloats, slots == hn::Iota(kInts, 0) + ints(before));
            odometer = hn::IfThenElse(is_next, load(odometers + before), odometer);
            speed = hn::IfThenElseZero(is_next, load(speeds + before));
            is_known = hn::Or(is_known, is_next);
        }
        hn::Store(odometer, kFloats, &found.odometers[place]);
        hn::Store(speed, kFloats, &found.speeds[place]);
        set_bits(others, place, hn::Not(is_known));
    }
    others.for_each(0, [&](size_t place) {
        found.odometers[place] = odometers[leaders[place]];
        found.speeds[place] = speeds[leaders[place]];
    });
}

/// The least of some values so far, and the Status that goes with it.
struct Least {
    Floats value;
    Ints cause;

    HWY_INLINE Mask lower(Floats other, Ints why) {
        const Mask is_less = other < value;
        value = hn::Min(value, other);
        cause = choose(is_less, why, cause);
        return is_less;
    }
};

/// What a driver must brake for first. All curves of braking at one rate are alike, so that is the thing with
/// the least reach: the square of the speed from which it could just be met.
struct Braking {
    Least reach;
    Floats distance;
    Floats target;

    HWY_INLINE void add(Floats other_reach, Floats other_distance, Floats speed, Ints why) {
        const Mask is_first = reach.lower(other_reach, why);
        distance = hn::IfThenElse(is_first, other_distance, distance);
        target = hn::IfThenElse(is_first, speed, target);
    }
};

/// What drivers make of all that is ahead of them.
struct Seen {
    Least nearest;  ///< the free gap
    Braking braking;
    Least safe;      ///< for Krauss: the reach of what is a body
    Least crowding;  ///< for IDM: minus the wanted gap over the true one
    Floats leader_speed;
};

struct Sums {
    size_t vehicles;
    size_t standing;
    Ints speed;  ///< mm/s
    Floats longest_stop;
};

HWY_INLINE Seen nothing_seen() {
    const Least far{all(kNowhere), ints(0)};
    return {far, {far, all(kNowhere), all(0)}, far, {all(0), ints(0)}, all(0)};
}

/// As many vehicles as one vector holds. `Models` has the flags of those in use, and kLinear.
template <uint32_t Models>
class Block {
public:
    HWY_INLINE Block(const FollowRules& rules, Vehicles& vehicles, Slot first,
                     const Seen& seen = nothing_seen())
        : rules_(rules),
          vehicles_(vehicles),
          first_(first),
          flags_(load(&vehicles.flags[first])),
          permits_(load(&vehicles.permits[first])),
          dt_(all(rules.dt)),
          odometer_(load(&vehicles.old_odometers[first])),
          speed_(load(&vehicles.old_speeds[first])),
          wanted_(load(&vehicles.wanted_speeds[first])),
          time_gap_(load(&vehicles.time_gaps[first])),
          stop_distance_(load(&vehicles.stop_distances[first])),
          acceleration_(load(&vehicles.accelerations[first])),
          deceleration_(load(&vehicles.decelerations[first])),
          krauss_(has(flags_, Flag::Krauss)),
          idm_(has(flags_, Flag::Idm)),
          seen_(seen) {
        if (Models == Flag::Krauss) seen_.braking = nothing_seen().braking;
    }

    /// Only what the models read.
    HWY_INLINE void keep(Seen& seen) const {
        seen.nearest = seen_.nearest;
        seen.leader_speed = seen_.leader_speed;
        if (kHasLinear) seen.braking = seen_.braking;
        if (kHasKrauss) seen.safe = seen_.safe;
        if (kHasIdm) seen.crowding = seen_.crowding;
    }

    HWY_INLINE void heed_links(const std::array<Leaders, LinkKinds>& leaders, size_t place) {
        heed_link<Ahead>(leaders[Ahead], place);
        heed_link<Beyond>(leaders[Beyond], place);
        heed_link<Beside>(leaders[Beside], place);
    }

    template <LinkKind kind>
    HWY_INLINE void heed_link(const Leaders& leaders, size_t place) {
        const Floats gap =
            load(&leaders.odometers[place]) + load(&vehicles_.links[kind].offsets[first_]) - odometer_;
        const Floats speed = load(&leaders.speeds[place]);
        Ints why = ints(Status::by_link(kind) | static_cast<uint8_t>(Hold::Leader));
        if (kind == Ahead) seen_.leader_speed = speed;
        if (kind == Beside) {
            why = choose(has(flags_, Flag::Courteous),
                         ints(Status::by_link(kind) | static_cast<uint8_t>(Hold::Courtesy)), why);
        }
        heed(gap - stop_distance_, speed, why, true);
    }

    HWY_INLINE void heed_barriers(const BarrierColumns& barriers, size_t place) {
        const Floats gap = load(&barriers.marks[place]) - odometer_;
        const Ints why = hn::LoadU(kInts, &barriers.holds[place]) | ints(Status::by_link(Ahead));
        heed(gap - hn::Max(stop_distance_, all(kLeastGap)), load(&barriers.speeds[place]), why, true);
    }

    /// Returns the new speeds, and why each is no higher.
    HWY_INLINE Least choose_speed() {
        const Floats to_stop = load(&vehicles_.stop_marks[first_]) - odometer_;
        const Ints stop_reason = permits_ & ints(kHoldBits);
        Mask brakes = lacks(permits_, Permit::Expects);
        if (kHasIdm) brakes = hn::And(brakes, is_in_sight(to_stop, speed_));  // it feels what is however far
        const Least guard = seen_.nearest;
        heed(hn::IfThenElse(brakes, to_stop, all(kNowhere)), all(0), stop_reason, false);
        const Floats to_slow = hn::Max(load(&vehicles_.slow_marks[first_]) - odometer_, all(0));
        const Floats slow_speed =
            hn::ConvertTo(kFloats, load(&vehicles_.slow_speeds[first_])) * all(kSlowSpeedUnit);
        seen_.braking.add(reach_of(to_slow, slow_speed), to_slow, slow_speed, ints(0));

        Least limit{free_speed(), ints(0)};
        const Mask linear = lacks(flags_, Flag::Krauss | Flag::Idm);
        if (kHasLinear) limit.lower(under(linear, linear_speed(), all(kNowhere)), seen_.nearest.cause);
        if (kHasKrauss)
            limit.lower(under(krauss_, approach_speed(seen_.safe.value, time_gap_), all(kNowhere)),
                        seen_.safe.cause);
        if (kHasIdm) limit.lower(under(idm_, idm_speed(), all(kNowhere)), seen_.crowding.cause);
        if (rules_.gradual) brake(limit);
        // The second guard, which every model obeys.
        Least room = guard;
        room.lower(to_stop, stop_reason);
        limit.lower(hn::Max(room.value, all(0)) * all(1 / rules_.dt), room.cause);
        if (kHasKrauss) limit.value = under(krauss_, dawdled(limit.value), limit.value);
        // Adding zero turns -0 into 0, on which the instruction sets' Min and Max disagree.
        limit.value = hn::IfThenElseZero(lacks(flags_, Flag::Absent | Flag::Wreck), limit.value) + all(0);
        return limit;
    }

    /// Moves the vehicles, which lie at `place` in their chunk.
    HWY_INLINE void move(const Least& limit, Sums& sums, Flagged& flagged, size_t place) const {
        const Floats speed = limit.value;
        const Floats odometer = odometer_ + speed * dt_;
        const Mask drives = lacks(flags_, Flag::Absent | Flag::Wreck);
        const Mask stands = hn::And(drives, speed < all(kStandingSpeed));
        const Floats stood = load(&vehicles_.stood[first_]) + hn::IfThenElseZero(stands, dt_);
        const Ints status = limit.cause | bit_if(speed < speed_ - all(0.5F) * dt_, Status::Braking) |
                            bit_if(has(permits_, Permit::HasRoom), Status::HadRoom);
        const Ints idle = bit_if(has(flags_, Flag::Wreck), static_cast<uint8_t>(Hold::Wrecked));
        hn::StoreU(odometer, kFloats, &vehicles_.odometers[first_]);
        hn::StoreU(speed, kFloats, &vehicles_.speeds[first_]);
        hn::StoreU(stood, kFloats, &vehicles_.stood[first_]);
        hn::StoreU(hn::DemoteTo(kBytes, choose(drives, status, idle)), kBytes, &vehicles_.statuses[first_]);

        const Ints hold = limit.cause & ints(kHoldBits);
        const Mask waits = hn::AndNot(equals(hold, static_cast<uint8_t>(Hold::Stop)), stands);
        sums.vehicles += hn::CountTrue(kFloats, lacks(flags_, Flag::Absent));
        sums.standing += hn::CountTrue(kFloats, stands);
        sums.speed = sums.speed + hn::NearestInt(speed * all(1000));
        sums.longest_stop = hn::Max(sums.longest_stop, hn::IfThenElseZero(waits, stood));

        const Mask follows = equals(hold, static_cast<uint8_t>(Hold::Leader));
        const Floats patience =
            hn::IfThenElse(follows, all(rules_.impatient_in_queue),
                           hn::IfThenElse(equals(hold, static_cast<uint8_t>(Hold::Light)),
                                          all(rules_.impatient_at_light), all(rules_.impatient_at_head)));
        const auto flag = [&](SlotBits<kFollowChunk>& bits, Mask mask)
                              HWY_ATTR { set_bits(bits, place, hn::And(drives, mask)); };
        flag(flagged.starting, hn::AndNot(stands, stood > all(0)));
        flag(flagged.triggered, odometer >= load(&vehicles_.triggers[first_]));
        flag(flagged.asking, asks(limit, odometer, stands, stood));
        if (is_turn(rules_.shift_mask)) flag(flagged.looking, looks(hn::AndNot(stands, follows)));
        flag(flagged.impatient, hn::And(waits, stood >= patience));
    }

private:
    static constexpr bool kHasLinear = (Models & kLinear) != 0;
    static constexpr bool kHasKrauss = (Models & Flag::Krauss) != 0;
    static constexpr bool kHasIdm = (Models & Flag::Idm) != 0;

    /// For the drivers of one model.
    static HWY_INLINE Floats under(Mask model, Floats theirs, Floats others) {
        return Models == kAllModels ? hn::IfThenElse(model, theirs, others) : theirs;
    }
    static HWY_INLINE Floats only(Mask mask, Floats limit) {
        return hn::IfThenElse(mask, limit, all(kNowhere));
    }

    HWY_INLINE Floats reach_of(Floats distance, Floats target) const {
        return target * target + (deceleration_ + deceleration_) * distance;
    }
    /// As the function of that name in law.hpp.
    HWY_INLINE Floats approach_speed(Floats reach, Floats reaction) const {
        const Floats lag = deceleration_ * reaction;
        return hn::Sqrt(lag * lag + reach) - lag;
    }

    /// Something `free_gap` ahead, beyond the stop distance. Krauss keeps no time gap to a stop mark.
    HWY_INLINE void heed(Floats free_gap, Floats speed, Ints why, bool is_body) {
        seen_.nearest.lower(free_gap, why);
        const Floats distance = hn::Max(free_gap, all(0));
        Floats reach = reach_of(distance, speed);
        if (kHasKrauss && is_body) {
            seen_.safe.lower(reach, why);
            if (Models == Flag::Krauss) return;
            reach = only(hn::Not(krauss_), reach);
        }
        if (kHasIdm) {
            const Floats closing =
                speed_ * (speed_ - speed) / (all(2) * hn::Sqrt(acceleration_ * deceleration_));
            const Floats wanted_gap = stop_distance_ + hn::Max(all(0), speed_ * time_gap_ + closing);
            seen_.crowding.lower(hn::Neg(wanted_gap / hn::Max(free_gap + stop_distance_, all(0.01F))), why);
            reach = only(hn::Not(idm_), reach);
        }
        seen_.braking.add(reach, distance, speed, why);
    }

    HWY_INLINE Floats free_speed() const {
        if (!rules_.gradual) return wanted_;
        const Floats slowest = speed_ - deceleration_ * dt_;
        Floats fastest = speed_ + acceleration_ * dt_;
        if (kHasIdm)
            fastest = under(idm_, hn::Min(fastest, hn::Max(all(0), speed_ + idm_free() * dt_)), fastest);
        return hn::Max(hn::Min(wanted_, fastest), slowest);
    }

    /// The law and its first guard.
    HWY_INLINE Floats linear_speed() const {
        const Floats speed = hn::Max(seen_.nearest.value, all(0)) / time_gap_;
        if (!any(time_gap_ < dt_)) return speed;
        const Floats top = load(&vehicles_.max_velocities[first_]);
        const Floats gap = seen_.nearest.value + stop_distance_;
        const Mask could_jump = hn::And(seen_.nearest.value > time_gap_ * top, gap <= top * dt_);
        return hn::Min(speed, only(could_jump, gap / (dt_ + dt_)));
    }

    /// Above the wanted speed, as on entering a lower limit, it brakes no harder than is comfortable.
    HWY_INLINE Floats idm_free() const {
        const Floats pace = speed_ * speed_ / (wanted_ * wanted_);
        return hn::Max(acceleration_ * (all(1) - pace * pace), hn::Neg(deceleration_));
    }
    HWY_INLINE Floats idm_speed() const {
        const Floats rate = idm_free() - acceleration_ * seen_.crowding.value * seen_.crowding.value;
        return hn::Max(all(0), speed_ + rate * dt_);
    }

    /// Braking starts at the comfortable rate. One who is too late for that takes the rate that is needed.
    HWY_INLINE void brake(Least& limit) const {
        const Floats shed = deceleration_ * dt_;
        const Mask must = limit.value * (limit.value + shed) > seen_.braking.reach.value;

        const Floats target = seen_.braking.target;
        const Floats comfortable =
            hn::Max(target, approach_speed(seen_.braking.reach.value, dt_ * all(0.5F)));
        const Floats needed = speed_ + (target * target - speed_ * speed_) /
                                           (all(2) * hn::Max(seen_.braking.distance, all(1e-3F))) * dt_;
        limit.lower(only(must, hn::Max(comfortable, hn::Min(needed, speed_ - shed))),
                    seen_.braking.reach.cause);
    }

    HWY_INLINE Floats dawdled(Floats speed) const {
        auto bits =
            hn::Iota(kWords, first_) * hn::Set(kWords, 0x9e3779b9U) + hn::Set(kWords, rules_.dawdle_key);
        bits = (bits ^ hn::ShiftRight<16>(bits)) * hn::Set(kWords, 0x7feb352dU);
        bits = (bits ^ hn::ShiftRight<15>(bits)) * hn::Set(kWords, 0x846ca68bU);
        const Floats chance = hn::ConvertTo(kFloats, hn::BitCast(kInts, hn::ShiftRight<8>(bits)));
        const Floats share =
            hn::ConvertTo(kFloats, hn::BitCast(kInts, hn::ShiftRight<24>(hn::BitCast(kWords, flags_)))) *
            chance * all(0x1p-24F / 255 * std::min(rules_.dt, 1.0F));
        return hn::Max(speed - share * hn::Min(speed, acceleration_),
                       hn::Min(speed, speed_ - deceleration_ * dt_));
    }

    /// As `sight_of`, without the division.
    HWY_INLINE Mask is_in_sight(Floats distance, Floats now) const {
        const Floats speed =
            rules_.gradual ? hn::Max(now, hn::Min(wanted_, now + acceleration_ * dt_)) : wanted_;
        const Floats left = distance - all(kSightMargin);
        const Floats following = speed * hn::Max(time_gap_, dt_);
        if (!rules_.gradual) return left <= following;
        Floats braking = (left - speed * dt_) * (deceleration_ + deceleration_);
        if (kHasIdm) braking = under(idm_, (left - following) * deceleration_, braking);
        return hn::Or(left <= following, braking <= speed * speed);
    }

    /// Neighbours take their turns together, so that the work on them shares its cache lines.
    HWY_INLINE bool is_turn(uint32_t mask) const { return ((first_ / kTurnGroup + rules_.step) & mask) == 0; }

    /// Counts a turn to ask again off those that are to be skipped, and returns who had none.
    HWY_INLINE Mask take_turn() const {
        constexpr hn::Rebind<uint16_t, decltype(kFloats)> kShorts;
        const Mask is_awake = lacks(permits_, Permit::SkipBits);
        hn::StoreU(hn::DemoteTo(kShorts, choose(is_awake, permits_, permits_ - ints(Permit::OneSkip))),
                   kShorts, &vehicles_.permits[first_]);
        return is_awake;
    }

    HWY_INLINE Mask asks(const Least& limit, Floats odometer, Mask stands, Floats stood) const {
        const Ints refusal = permits_ & ints(kHoldBits);
        // One who stands behind another, on its lane or beside it, has no use for the junction yet.
        const Mask queues = hn::And(stands, has(limit.cause, Status::by_link(Ahead)));
        const Mask at_sign = equals(refusal, static_cast<uint8_t>(Hold::StopSign));
        Mask is_due = hn::Or(hn::AndNot(queues, equals(refusal, 0)), hn::And(at_sign, stands));
        if (is_turn(rules_.retry_mask))
            is_due = hn::Or(is_due, hn::AndNot(hn::Or(at_sign, equals(refusal, 0)), take_turn()));
        const Mask is_near = is_in_sight(load(&vehicles_.stop_marks[first_]) - odometer, limit.value);
        const Mask asks = hn::And(hn::And(has(permits_, Permit::Asks), is_near), is_due);
        if (!is_turn(rules_.retry_mask)) return asks;
        return hn::Or(asks,
                      hn::And(hn::And(stands, has(permits_, Permit::Reserved)), stood > all(kStallSeconds)));
    }

    HWY_INLINE Mask looks(Mask is_held_up) const {
        const Mask is_free =
            hn::And(lacks(permits_, Permit::Reserved), lacks(flags_, Flag::InJunction | Flag::Changing));
        const Floats to_stop = load(&vehicles_.stop_marks[first_]) - odometer_;
        // One who still has far to go tries less often.
        Mask wants = has(flags_, Flag::Shifts);
        if (!is_turn(rules_.overtake_mask / 2)) wants = hn::And(wants, to_stop < all(kRunningOut));
        wants = hn::Or(wants, has(flags_, Flag::ClearsWay));
        if (rules_.overtakes && is_turn(rules_.overtake_mask)) {
            // Nobody pulls out from behind one who draws away, or just before a line.
            constexpr float kLeastRun = 20;  // m
            const Mask has_room = hn::And(to_stop > all(kLeastRun), has(flags_, Flag::MayOvertake));
            // The less there is to gain, the longer a driver puts up with it.
            const float share = is_turn(4 * rules_.overtake_mask + 3)   ? 0.9F
                                : is_turn(2 * rules_.overtake_mask + 1) ? 0.7F
                                                                        : 0.4F;
            const Mask is_slow = seen_.leader_speed <= hn::Min(all(share) * wanted_, speed_ + all(0.5F));
            wants = hn::Or(wants, hn::And(hn::And(is_held_up, has_room), is_slow));
        }
        return hn::Or(hn::And(hn::And(wants, is_free), has(flags_, Flag::MayChange)),
                      has(flags_, Flag::Courteous));
    }

    const FollowRules& rules_;
    Vehicles& vehicles_;
    Slot first_;
    Ints flags_;
    Ints permits_;
    Floats dt_;
    Floats odometer_;
    Floats speed_;
    Floats wanted_;
    Floats time_gap_;
    Floats stop_distance_;
    Floats acceleration_;
    Floats deceleration_;
    Mask krauss_;
    Mask idm_;

    Seen seen_;
};

/// There are more columns than the processor follows by itself.
HWY_INLINE void fetch_ahead(const Vehicles& vehicles, Slot first) {
    const Slot slot = first + kTurnGroup;
    fetch_at(slot, vehicles.odometers, vehicles.speeds, vehicles.old_odometers, vehicles.old_speeds,
             vehicles.permits, vehicles.stop_marks, vehicles.slow_marks, vehicles.slow_speeds,
             vehicles.triggers, vehicles.stood, vehicles.statuses, vehicles.wanted_speeds, vehicles.time_gaps,
             vehicles.stop_distances, vehicles.accelerations, vehicles.decelerations);
    for (const LinkKind kind : {Ahead, Beyond, Beside}) fetch_link(vehicles, slot, kind);
    fetch_at(first + kFollowChunk, vehicles.flags);  // the next chunk begins by reading them all
}

template <uint32_t Models>
HWY_NOINLINE HWY_FLATTEN Tally follow_under(const FollowRules& given, const BarrierColumns* barriers,
                                            Slot begin, Slot end, Vehicles& vehicles, Flagged& flagged) {
    const FollowRules rules = given;
    Sums sums{0, 0, ints(0), all(0)};

    // Three short loops, each of whose turns the processor can overlap, are quicker than one long one.
    for (Slot group = begin; group < end; group += kTurnGroup) {
        std::array<Seen, kTurnGroup / kLanes> seen;
        std::array<Least, kTurnGroup / kLanes> limits;
        const size_t blocks = std::min(kTurnGroup, end - group) / kLanes;
        std::array<Leaders, LinkKinds> leaders;
        gather<Ahead>(vehicles, group, blocks * kLanes, leaders[Ahead]);
        gather<Beyond>(vehicles, group, blocks * kLanes, leaders[Beyond]);
        gather<Beside>(vehicles, group, blocks * kLanes, leaders[Beside]);
        for (size_t i = 0; i < blocks; ++i) {
            const Slot first = group + i * kLanes;
            Block<Models> block(rules, vehicles, first);
            block.heed_links(leaders, i * kLanes);
            if (barriers != nullptr) block.heed_barriers(*barriers, first - begin);
            block.keep(seen[i]);
        }
        for (size_t i = 0; i < blocks; ++i) {
            const Slot first = group + i * kLanes;
            if (first % kSlotBlock == 0) fetch_ahead(vehicles, first);
            limits[i] = Block<Models>(rules, vehicles, first, seen[i]).choose_speed();
        }
        for (size_t i = 0; i < blocks; ++i) {
            const Slot first = group + i * kLanes;
            Block<Models>(rules, vehicles, first, seen[i]).move(limits[i], sums, flagged, first - begin);
        }
    }
    return {.vehicles = sums.vehicles,
            .standing = sums.standing,
            .speed = static_cast<uint64_t>(hn::GetLane(hn::SumOfLanes(kInts, sums.speed))),
            .longest_stop = hn::GetLane(hn::MaxOfLanes(kFloats, sums.longest_stop))};
}

/// A chunk whose drivers all have one model spares the sums of the others.
Tally follow_lanes(const FollowRules& rules, const BarrierColumns* barriers, Slot begin, Slot end,
                   Vehicles& vehicles, Flagged& flagged) {
    Ints some = ints(0);
    Ints every = ints(Flag::Krauss | Flag::Idm);
    for (Slot first = begin; first < end; first += kLanes) {
        const Ints flags = load(&vehicles.flags[first]);
        some = some | flags;
        every = choose(has(flags, Flag::Absent), every, every & flags);
    }
    const auto is_only = [&](uint32_t model) { return hn::AllTrue(kFloats, has(every, model)); };
    auto* follow = follow_under<kAllModels>;
    if (hn::AllTrue(kFloats, lacks(some, Flag::Krauss | Flag::Idm))) {
        follow = follow_under<kLinear>;
    } else if (is_only(Flag::Krauss)) {
        follow = follow_under<Flag::Krauss>;
    }
    return follow(rules, barriers, begin, end, vehicles, flagged);
}

}  // namespace
}  // namespace throng::driving::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace throng::driving {

HWY_EXPORT(follow_lanes);

Tally follow_chunk(const FollowRules& rules, const BarrierColumns* barriers, Slot begin, Slot end,
                   Vehicles& vehicles, Flagged& flagged) {
    return HWY_DYNAMIC_DISPATCH(follow_lanes)(rules, barriers, begin, end, vehicles, flagged);
}

}  // namespace throng::driving
#endif
