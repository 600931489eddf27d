// The following models, and the guards round them. Highway includes this once per instruction set.
#if defined(THRONG_TRAFFIC_MODELS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef THRONG_TRAFFIC_MODELS_INL
#undef THRONG_TRAFFIC_MODELS_INL
#else
#define THRONG_TRAFFIC_MODELS_INL
#endif

#include "traffic/follow/vectors_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace throng::driving::HWY_NAMESPACE {

constexpr uint32_t kLinear = 1;
constexpr uint32_t kAllModels = kLinear | Flag::Krauss | Flag::Idm;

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
    Floats target;

    HWY_INLINE void add(Floats other_reach, Floats speed, Ints why) {
        target = hn::IfThenElse(reach.lower(other_reach, why), speed, target);
    }
};

/// What drivers make of all that is ahead of them.
struct Seen {
    Least nearest;  ///< the free gap
    Braking braking;
    Least safe;      ///< for Krauss: the reach of what is a body
    Least crowding;  ///< for IDM: minus the wanted gap over the true one
};

/// Where one sees a second leader that is nobody. That is too far to matter beside any first one, so a block
/// gives the same bits whether or not it is looked at.
constexpr float kOutOfSight = 1e6F * kNowhere;

// The same for a group, between two loops. In arrays of the structs, GCC would copy the vectors by halves,
// and to read those back stalls the processor.
struct LeastColumns {
    HWY_INLINE Least at(size_t place) const {
        return {load(&values[place]), hn::Load(kInts, &causes[place])};
    }
    HWY_INLINE void put(size_t place, const Least& least) {
        hn::Store(least.value, kFloats, &values[place]);
        hn::Store(least.cause, kInts, &causes[place]);
    }

    alignas(64) std::array<float, kGroupSize> values;
    alignas(64) std::array<int32_t, kGroupSize> causes;
};

struct BrakingColumns {
    HWY_INLINE Braking at(size_t place) const { return {reaches.at(place), load(&targets[place])}; }
    HWY_INLINE void put(size_t place, const Braking& braking) {
        reaches.put(place, braking.reach);
        hn::Store(braking.target, kFloats, &targets[place]);
    }

    LeastColumns reaches;
    alignas(64) std::array<float, kGroupSize> targets;
};

struct SeenColumns {
    LeastColumns nearest;
    BrakingColumns braking;
    LeastColumns safe;
    LeastColumns crowding;
};

/// As many vehicles as one vector holds. `Models` has the flags of those in use, and kLinear.
template <uint32_t Models>
class Drivers {
public:
    HWY_INLINE Drivers(const Group& group, size_t place)
        : group_(group),
          place_(place),
          flags_(load(group.flags + place)),
          dt_(all(group.rules.dt)),
          odometer_(load(group.old_odometers + place)),
          speed_(load(group.old_speeds + place)),
          wanted_(load(group.wanted_speeds + place)),
          time_gap_(load(group.time_gaps + place)),
          stop_distance_(load(group.stop_distances + place)),
          acceleration_(load(group.accelerations + place)),
          deceleration_(load(group.decelerations + place)),
          krauss_(has(flags_, Flag::Krauss)),
          idm_(has(flags_, Flag::Idm)) {}

    /// These two move only what the models read.
    HWY_INLINE void keep(const Seen& seen, SeenColumns& columns) const {
        columns.nearest.put(place_, seen.nearest);
        if (kHasLinear) columns.braking.put(place_, seen.braking);
        if (kHasKrauss) columns.safe.put(place_, seen.safe);
        if (kHasIdm) columns.crowding.put(place_, seen.crowding);
    }
    HWY_INLINE Seen recall(const SeenColumns& columns) const {
        return {columns.nearest.at(place_),
                kHasLinear ? columns.braking.at(place_) : Braking{{all(kNowhere), ints(0)}, all(0)},
                (kHasKrauss ? columns.safe : columns.nearest).at(place_),
                (kHasIdm ? columns.crowding : columns.nearest).at(place_)};
    }

    /// The leader on the lane, whose rear is at `mark`.
    HWY_INLINE Seen see_first(Floats mark, Floats speed) const {
        const Floats gap = mark - odometer_ - stop_distance_;
        const Floats reach = reach_of(hn::Max(gap, all(0)), speed);
        const Ints why = ints(Status::by_link(Ahead) | static_cast<uint8_t>(Hold::Leader));
        const Floats braking =
            Models == kAllModels ? only(lacks(flags_, Flag::Krauss | Flag::Idm), reach) : reach;
        return {{gap, why},
                {{braking, why}, speed},
                {reach, why},
                {kHasIdm ? crowding_by(gap, speed) : all(0), why}};
    }

    /// A leader whose rear is at `mark`.
    HWY_INLINE void heed_leader(Seen& seen, LinkKind kind, Floats mark, Floats speed) const {
        Ints why = ints(Status::by_link(kind) | static_cast<uint8_t>(Hold::Leader));
        if (kind == Beside) {
            why = choose(has(flags_, Flag::Courteous),
                         ints(Status::by_link(kind) | static_cast<uint8_t>(Hold::Courtesy)), why);
        }
        heed(seen, mark - odometer_ - stop_distance_, speed, why, true);
    }

    HWY_INLINE void heed_barriers(Seen& seen, const BarrierColumns& barriers, size_t place) const {
        const Floats gap = load(&barriers.marks[place]) - odometer_;
        const Ints why = hn::LoadU(kInts, &barriers.holds[place]) | ints(Status::by_link(Ahead));
        heed(seen, gap - hn::Max(stop_distance_, all(kLeastGap)), load(&barriers.speeds[place]), why, true);
    }

    /// Adds the marks to what is seen. Returns the speeds that the models allow, and why each is no higher.
    HWY_INLINE Least follow(Seen& seen) const {
        const Ints permits = load(group_.permits + place_);
        const Floats to_stop = load(group_.stop_marks + place_) - odometer_;
        const Ints stop_reason = permits & ints(kHoldBits);
        Mask brakes = lacks(permits, Permit::Expects);
        // IDM would feel what is however far.
        if (kHasIdm) brakes = hn::And(brakes, is_in_sight(group_, place_, to_stop, speed_, idm_));
        Least room{seen.nearest.value, seen.nearest.cause};
        heed(seen, only(brakes, to_stop), all(0), stop_reason, false);
        const Floats to_slow = hn::Max(load(group_.slow_marks + place_) - odometer_, all(0));
        const Floats slow_speed =
            hn::ConvertTo(kFloats, load(group_.slow_speeds + place_)) * all(kSlowSpeedUnit);
        seen.braking.add(reach_of(to_slow, slow_speed), slow_speed, ints(0));

        Least limit{free_speed(), ints(0)};
        const Mask linear = lacks(flags_, Flag::Krauss | Flag::Idm);
        if (kHasLinear)
            limit.lower(under(linear, linear_speed(seen.nearest.value), all(kNowhere)), seen.nearest.cause);
        if (kHasKrauss)
            limit.lower(under(krauss_, approach_speed(seen.safe.value, time_gap_), all(kNowhere)),
                        seen.safe.cause);
        if (kHasIdm)
            limit.lower(under(idm_, idm_speed(seen.crowding.value), all(kNowhere)), seen.crowding.cause);
        // The second guard, which every model obeys.
        room.lower(to_stop, stop_reason);
        limit.lower(hn::Max(room.value, all(0)) * all(1 / group_.rules.dt), room.cause);
        return limit;
    }

    /// Lowers those to the new speeds.
    HWY_INLINE void settle(Least& limit, const Braking& braking) const {
        if (group_.rules.gradual) brake(limit, braking);
        if (kHasKrauss) limit.value = under(krauss_, dawdled(limit.value), limit.value);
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

    HWY_INLINE Floats crowding_by(Floats free_gap, Floats speed) const {
        const Floats closing = speed_ * (speed_ - speed) / (all(2) * hn::Sqrt(acceleration_ * deceleration_));
        const Floats wanted_gap = stop_distance_ + hn::Max(all(0), speed_ * time_gap_ + closing);
        return hn::Neg(wanted_gap / hn::Max(free_gap + stop_distance_, all(0.01F)));
    }

    /// Something `free_gap` ahead, beyond the stop distance. Krauss keeps no time gap to a stop mark.
    HWY_INLINE void heed(Seen& seen, Floats free_gap, Floats speed, Ints why, bool is_body) const {
        seen.nearest.lower(free_gap, why);
        Floats reach = reach_of(hn::Max(free_gap, all(0)), speed);
        if (kHasKrauss && is_body) {
            seen.safe.lower(reach, why);
            if (Models == Flag::Krauss) return;
            reach = only(hn::Not(krauss_), reach);
        }
        if (kHasIdm) {
            seen.crowding.lower(crowding_by(free_gap, speed), why);
            reach = only(hn::Not(idm_), reach);
        }
        seen.braking.add(reach, speed, why);
    }

    HWY_INLINE Floats free_speed() const {
        if (!group_.rules.gradual) return wanted_;
        const Floats slowest = speed_ - deceleration_ * dt_;
        Floats fastest = speed_ + acceleration_ * dt_;
        if (kHasIdm)
            fastest = under(idm_, hn::Min(fastest, hn::Max(all(0), speed_ + idm_free() * dt_)), fastest);
        return hn::Max(hn::Min(wanted_, fastest), slowest);
    }

    /// The law and its first guard.
    HWY_INLINE Floats linear_speed(Floats free_gap) const {
        const Floats speed = hn::Max(free_gap, all(0)) / time_gap_;
        if (!any(time_gap_ < dt_)) return speed;
        const Floats top = load(group_.max_velocities + place_);
        const Floats gap = free_gap + stop_distance_;
        const Mask could_jump = hn::And(free_gap > time_gap_ * top, gap <= top * dt_);
        return hn::Min(speed, only(could_jump, gap / (dt_ + dt_)));
    }

    /// Above the wanted speed, as on entering a lower limit, it brakes no harder than is comfortable.
    HWY_INLINE Floats idm_free() const {
        const Floats pace = speed_ * speed_ / (wanted_ * wanted_);
        return hn::Max(acceleration_ * (all(1) - pace * pace), hn::Neg(deceleration_));
    }
    HWY_INLINE Floats idm_speed(Floats crowding) const {
        const Floats rate = idm_free() - acceleration_ * crowding * crowding;
        return hn::Max(all(0), speed_ + rate * dt_);
    }

    /// Braking starts at the comfortable rate. One who is too late for that takes the rate that is needed.
    HWY_INLINE void brake(Least& limit, const Braking& braking) const {
        const Floats shed = deceleration_ * dt_;
        const Mask must = limit.value * (limit.value + shed) > braking.reach.value;

        const Floats target = braking.target;
        const Floats comfortable = hn::Max(target, approach_speed(braking.reach.value, dt_ * all(0.5F)));
        const Floats over = target * target - speed_ * speed_;
        const Floats needed =
            speed_ + shed * over / hn::Max(braking.reach.value - target * target, all(0.01F));
        limit.lower(only(must, hn::Max(comfortable, hn::Min(needed, speed_ - shed))), braking.reach.cause);
    }

    HWY_INLINE Floats dawdled(Floats speed) const {
        constexpr uint32_t kStride = 0x9e3779b9U;
        auto bits = hn::Iota(kWords, 0) * hn::Set(kWords, kStride) +
                    hn::Set(kWords, (group_.first + place_) * kStride + group_.rules.dawdle_key);
        bits = (bits ^ hn::ShiftRight<16>(bits)) * hn::Set(kWords, 0x7feb352dU);
        bits = (bits ^ hn::ShiftRight<15>(bits)) * hn::Set(kWords, 0x846ca68bU);
        const Floats chance = hn::ConvertTo(kFloats, hn::BitCast(kInts, hn::ShiftRight<8>(bits)));
        const Floats share =
            hn::ConvertTo(kFloats, hn::BitCast(kInts, hn::ShiftRight<24>(hn::BitCast(kWords, flags_)))) *
            chance * all(0x1p-24F / 255 * std::min(group_.rules.dt, 1.0F));
        return hn::Max(speed - share * hn::Min(speed, acceleration_),
                       hn::Min(speed, speed_ - deceleration_ * dt_));
    }

    const Group& group_;
    size_t place_;
    Ints flags_;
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
};

}  // namespace throng::driving::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
