// The walkers' model. As in the collision-free speed model (Tordeux, Chraibi and Seyfried 2016), a walker
// first chooses a heading and then the speed that the gap on that heading allows. It also slows with the
// density ahead, and steps aside for those who stand or come the other way.
#include "crowd/walk/walk.hpp"

#include "crowd/walk/columns.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "crowd/walk/walk_simd.cpp"
#include <hwy/foreach_target.h>

#include "crowd/batch_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace throng::crowd::HWY_NAMESPACE {
namespace {

/// How hard a walker is pushed by someone who touches it and has precedence; its wish pulls with 1.
constexpr float kPush = 5;
/// The least that one with the right of way, but out of patience, is pushed by anyone.
constexpr float kLoosening = 2.3F;
/// How sharply precedence passes from one to the other as they draw level.
constexpr float kPrecedence = 3;
constexpr float kWallPush = 0.3F;
/// How much a denser crowd behind keeps a walker from stepping aside.
constexpr float kSteadying = 1.5F;
/// How much a walker steps aside for one who stands. It is 1 more for the oncoming, and 1 less for its own
/// stream.
constexpr float kOvertaking = 2.4F;
/// m: whoever is this little to the right of dead ahead is still passed on the right.
constexpr float kKeepRight = 0.2F;
/// m: half the width of the strip along its way in which a walker judges the density.
constexpr float kStripHalfWidth = 0.85F;
/// The share of its speed that a walker keeps in the densest crowd, and the weighted density ahead, in 1/m²,
/// at which it has lost about half of the rest.
constexpr float kCrawl = 0.24F;
constexpr float kHalvingDensity = 1.32F;
/// The weight of the density's cube in that, beside its fourth power.
constexpr float kEarlySlowing = 0.3F;
/// A wall is beside a walker if the sine of its bearing is this large. Two such make a single file, which
/// begins to tell over this many metres of their width.
constexpr float kAbeam = 0.8F;
constexpr float kFileFade = 0.08F;
/// How much denser a single file between walls is than its strip shows.
constexpr float kSingleFile = 2.3F;
/// A denser crowd behind urges a walker on, which is why a door passes more than a corridor as wide.
constexpr float kUrging = 4;
constexpr float kLeastUrging = 0.25F;
/// The share by which a walker speeds up for someone at its heels, so that the slowest does not set the pace
/// of all.
constexpr float kHastening = 0.08F;
/// How much further off someone counts who only grazes the path.
constexpr float kGrazing = 3;
constexpr float kTurnSeconds = 0.16F;
constexpr float kAcceleration = 6;  // m/s²
/// s: a walker closes on an obstacle no faster than would reach it in this time.
constexpr float kWallSeconds = 0.2F;
/// A walker is held up below this share of its speed, and out of patience after that many seconds.
constexpr float kHeldUp = 0.08F;
constexpr double kPatienceSeconds = 8;
constexpr double kCalmingSeconds = 2;
/// Those who are held up take turns to insist and to give way, which breaks a standoff between equals.
constexpr double kMoodPeriod = 3;  // s
constexpr float kMoodSwing = 0.9F;
constexpr float kFidget = 0.5F;
/// Between opposite aims, precedence goes by a direction that turns slowly, so two streams share a door.
constexpr float kTide = 0.2F;
constexpr double kTidePeriod = 40;    // s
constexpr float kFullyRestless = 40;  // of kImpatience

/// In the frame's units.
constexpr float kBeyondTheWorld = 0x1p31F;

/// The others in the strip along a walker's way, weighted by nearness.
struct Impression {
    Floats ahead;
    Floats behind;
    Floats dodge;  ///< above 0 if more of them are in its way on the left
};

/// What a walker shows the others, in one word: the upper halves of its aim's two floats, and in the last two
/// bits its rank and whether it is held up. The x that comes back has the rest in its last places.
HWY_INLINE Ints demeanour(Vectors aim, Floats rank, Mask held_up) {
    const Ints x = hn::AndNot(all(0xffff), hn::BitCast(kInts, aim.x + all(1e-10F)));  // never a subnormal
    const Ints y = hn::And(hn::ShiftRight<16>(hn::BitCast(kInts, aim.y + all(1e-10F))), all(0xfffc));
    return x + y + hn::NearestInt(rank) +
           hn::IfThenElseZero(hn::RebindMask(kInts, held_up), all(kAsksForRoom));
}

HWY_INLINE Vectors aim_in(Ints word) {
    return {hn::BitCast(kFloats, word), hn::BitCast(kFloats, hn::ShiftLeft<16>(word))};
}

/// Good to three digits, and far quicker than `polar`.
HWY_INLINE Polar rough_polar(Vectors a, Vectors fallback) {
    const Floats squared = dot(a, a);
    const Floats least = all(kAtRest * kAtRest / 1e4F);
    const Floats per_length = rough_reciprocal_root(hn::Max(squared, least));
    return {select(squared > least, a * per_length, fallback), squared * per_length};
}

/// Walkers see only those whose level is near their own.
class Storey {
public:
    HWY_INLINE Storey(const Motion& motion, const Batch& batch)
        : levels_(motion.around.levels), own_(levels_ ? hn::LoadU(kInts, levels_ + batch.first) : all(0)) {}

    /// Only for a world with levels.
    HWY_INLINE Vectors hide_others(Others others, Vectors offset) const {
        const Mask seen = hn::RebindMask(kFloats, hn::Abs(others.of(levels_) - own_) < all(kOutOfSight));
        return {hn::IfThenElse(seen, offset.x, all(kBeyondTheWorld)), offset.y};
    }
    /// Calls `visit(others, offset)`.
    template <class Visit>
    HWY_INLINE void for_each(const Shortlist& close, const Visit& visit) const {
        close.for_each([&](Others others, Vectors offset) HWY_ATTR {
            visit(others, levels_ ? hide_others(others, offset) : Vectors{offset.x, offset.y});
        });
    }

private:
    const int32_t* levels_;
    Ints own_;
};

class WalkRule {
public:
    WalkRule(const Motion& motion, const WalkerParams& params, const Wishes& wishes, size_t first)
        : motion_(motion),
          agents_(motion.population.now),
          params_(params),
          wishes_(wishes),
          first_(first),
          kerbs_(wishes.kerbs),
          unit_(static_cast<float>(motion.population.frame.unit)),
          dt_(static_cast<float>(motion.tick.dt)),
          turning_(-std::expm1(-dt_ / kTurnSeconds)),
          crowding_(params.crowding /
                    (kHalvingDensity * params.sight * kStripHalfWidth * static_cast<float>(kPi / 4))),
          stretch_(std::sqrt(1 / (kStripHalfWidth * kStripHalfWidth) - 1 / (params.sight * params.sight))),
          mood_(phase_of(motion.tick.time / kMoodPeriod)),
          tide_(direction(kTau * motion.tick.time / kTidePeriod) * double{kTide}),
          fretting_(ticks(kImpatience.most / kPatienceSeconds)),
          calming_(ticks(kImpatience.most / kCalmingSeconds)) {}

    HWY_INLINE Move operator()(Batch& batch) {
        fetch_for_guide(batch.first + kAgentChunk);
        add_kerbs(batch);
        const Polar old = rough_polar(batch.velocity, {all(1.0F), zero()});
        const Polar wish = rough_polar({load(wishes_.x, batch), load(wishes_.y, batch)}, old.heading);
        const Floats haste = hn::IfThenElse(batch.alarmed(), all(kHurryHaste), all(1.0F));
        const Floats full = batch.trait(kSpeedTrait) * haste * load(wishes_.pace, batch) * all(params_.speed);
        const Floats drive =
            within_unit(wish.length *
                        rough_reciprocal(hn::Max(full * all(std::max(dt_, kArrivalSeconds)), all(kAtRest))));

        // Acting on where the others were a step ago already takes part of the time gap.
        const Floats time_gap =
            hn::Max(batch.trait(kReactionTrait) * all(params_.time_gap) - all(dt_), all(dt_));
        const Floats two_steps = all(2 * dt_ * (1 + kHastening));
        const Floats heeded = hn::Max(full * hn::Max(time_gap, two_steps), all(params_.personal_space));
        Shortlist close(
            batch, agents_,
            (heeded + all(2 * params_.radius + motion_.population.frame.skin())) * all(1 / unit_));
        const Impression seen = motion_.around.levels ? look<true>(batch, wish.heading, close)
                                                      : look<false>(batch, wish.heading, close);
        const Vectors aim = wish.heading * drive;
        const Floats rank = load(wishes_.rank, batch);
        const Floats in_file = in_single_file(batch, wish.heading);
        const Vectors urge = aim + avoidance(batch, sidestep(seen, in_file), close, aim, rank);
        const Polar steered = rough_polar(urge, old.heading);
        const Floats limit = full * speed_share(seen, in_file);
        const Vectors wanted = steered.heading * (hn::Min(steered.length, all(1.0F)) * limit);
        const Polar now = polar(
            deflected(batch, mul_add(wanted - batch.velocity, all(turning_), batch.velocity)), old.heading);

        Floats speed = hn::Min(hn::Min(now.length, limit), old.length + all(kAcceleration * dt_));
        const Floats started = hn::IfThenElse(batch.used, load(wishes_.started, batch), all(1.0F));
        const Floats free = freedom(batch, close, started);
        speed = speed * free;
        const Floats step = batch.short_of_contacts(
            now.heading, safe_step(batch, close, now.heading, speed * all(dt_), time_gap));
        const Mask under_way = wish.length > zero();
        log(batch, under_way, step);
        // One that is asked for room passes the request on, since it may be hemmed in itself.
        batch.store(demeanour(aim, rank, hn::Or(restlessness(batch) > all(0.1F), free > started)),
                    motion_.population.next.extra[kFacing]);
        const Mask held_up =
            hn::And(under_way, dot(now.heading, wish.heading) * step < full * drive * all(kHeldUp * dt_));
        const Ints change = hn::IfThenElse(hn::RebindMask(kInts, held_up), all(fretting_), all(-calming_));
        return {now.heading, step, added_to_field(batch.timers, kImpatience, change), zero()};
    }

private:
    int32_t ticks(double per_second) const {
        return ticks_between(motion_.tick.time, motion_.tick.end_time(), per_second);
    }

    HWY_INLINE Floats load(const Wishes::Column& column, const Batch& batch) const {
        return hn::LoadU(kFloats, &column[batch.first - first_]);
    }

    /// The guide of the next chunk does little but wait for these, while here there is time to spare.
    HWY_INLINE void fetch_for_guide(size_t place) const {
        place = std::min(place, agents_.count - 1);
        for (const WalkerColumn column : {kPlan, kDepart, kAimX, kAimY})
            __builtin_prefetch(&agents_.extra[column][place], 0, 2);
        __builtin_prefetch(&agents_.timers[place], 0, 2);
    }

    HWY_INLINE void add_kerbs(Batch& batch) {
        const auto is_due = [&] { return !kerbs_.empty() && kerbs_[0].walker < batch.first + batch.count; };
        if (!is_due() && !wishes_.has_edges) return;
        thread_local std::vector<ContactLanes> contacts;
        // Most batches need as many as the last, and then nothing is cleared only to be overwritten.
        contacts.resize(batch.contacts.size() + (wishes_.has_edges ? 1 : 0));
        std::ranges::copy(batch.contacts, contacts.begin());
        if (wishes_.has_edges) {
            ContactLanes& edges = contacts.back();
            hn::Store(load(wishes_.edge_x, batch), kFloats, edges.x.data());
            hn::Store(load(wishes_.edge_y, batch), kFloats, edges.y.data());
            hn::Store(load(wishes_.edge_gap, batch), kFloats, edges.gap.data());
        }
        const size_t first = contacts.size();
        for (; is_due(); kerbs_ = kerbs_.subspan(1)) {
            const KerbContact& kerb = kerbs_[0];
            enter_contact(kerb.contact, kerb.walker - batch.first, first + kerb.nth, contacts);
        }
        batch.contacts = contacts;
    }

    template <bool HasLevels>
    HWY_INLINE Impression look(const Batch& batch, Vectors forward, Shortlist& close) const {
        const int32_t* const aims = agents_.extra[kFacing].data();
        const Floats one = all(1.0F);
        const Floats per_sight_squared = all(std::pow(unit_ / params_.sight, 2));
        const Vectors left = left_of(forward) * all(stretch_ * unit_);
        const Floats keep_right = all(kKeepRight * stretch_);
        const Floats back_y = hn::Neg(forward.y);
        Floats around = zero();
        Floats ahead = zero();
        Floats dodge = zero();
        const Storey storey(motion_, batch);
        batch.for_each_other(agents_, [&](Others others, Vectors offset) HWY_ATTR {
            if constexpr (HasLevels) offset = storey.hide_others(others, offset);
            const Floats squared = dot(offset, offset);
            close.offer(others, squared);
            const Floats aside = hn::MulAdd(left.x, offset.x, hn::MulAdd(left.y, offset.y, keep_right));
            const Floats weight =
                above_zero(hn::NegMulAdd(aside, aside, hn::NegMulAdd(squared, per_sight_squared, one)));
            const Where is_ahead(forward.x * offset.x > back_y * offset.y);
            const Vectors theirs = aim_in(others.of(aims));
            const Floats against =
                hn::NegMulAdd(forward.x, theirs.x, hn::NegMulAdd(forward.y, theirs.y, all(kOvertaking)));
            around = around + weight;
            ahead = is_ahead.add(weight, ahead);
            dodge =
                is_ahead.add_product(weight, hn::Xor(against, hn::And(aside, hn::SignBit(kFloats))), dodge);
        });
        return {ahead, around - ahead - hn::NegMulAdd(keep_right, keep_right, one), dodge};
    }

    /// Calls `visit(toward, nearness, demeanour)`, where `nearness` is 1 at touching and 0 beyond personal
    /// space.
    template <class Visit>
    HWY_INLINE void for_each_intruder(const Batch& batch, const Shortlist& close, const Visit& visit) const {
        const int32_t* const aims = agents_.extra[kFacing].data();
        const Floats per_space = all(unit_ / params_.personal_space);
        const Floats space_edge = all(1 + 2 * params_.radius / params_.personal_space);
        Storey(motion_, batch).for_each(close, [&](Others others, Vectors offset) HWY_ATTR {
            const Floats squared = dot(offset, offset);
            const Floats inverse = rough_reciprocal_root(squared + all(1.0F));
            const Floats near = above_zero(hn::NegMulAdd(squared * inverse, per_space, space_edge));
            visit(offset * inverse, near * near, others.of(aims));
        });
    }

    /// Toward those that a walker makes room for. Of two walkers, the one that is further along the sum of
    /// their aims has precedence. Both agree on that, so no arch forms at a door.
    HWY_INLINE Vectors pressure(const Batch& batch, const Shortlist& close, Vectors aim, Floats rank,
                                Floats restless) const {
        // The idle make room for anyone. One with the right of way backs out of touch, or it could be wedged.
        const Floats least = hn::Max((all(1.0F) - dot(aim, aim)) * all(kPush),
                                     restless * rank * all(kLoosening / kRightOfWay));
        const Vectors own = mul_add({all(tide_.x), all(tide_.y)}, restless, aim);
        Vectors sum = no_vectors();
        for_each_intruder(batch, close, [&](Vectors toward, Floats nearness, Ints theirs) HWY_ATTR {
            const Floats outranked = to_floats(hn::And(theirs, all(kRightOfWay))) - rank;
            const Floats push = hn::MulAdd(dot(own + aim_in(theirs), toward) + outranked,
                                           all(kPush * kPrecedence), all(kPush / 2));
            sum = mul_add(toward, nearness * hn::Min(hn::Max(push, least), all(kPush)), sum);
        });
        return {sum.x, sum.y};
    }

    /// 1 for a walker that may stir. One that has yet to start does so only to let someone by who is held up.
    HWY_INLINE Floats freedom(const Batch& batch, const Shortlist& close, Floats started) const {
        if (hn::AllFalse(kFloats, started == zero())) return started;
        // Once it has been asked, it goes on asking.
        Floats begged = to_floats(hn::And(batch.load(agents_.extra[kFacing]), all(kAsksForRoom)));
        for_each_intruder(batch, close, [&](Vectors /*toward*/, Floats nearness, Ints theirs) HWY_ATTR {
            begged = hn::MulAdd(nearness, to_floats(hn::And(theirs, all(kAsksForRoom))), begged);
        });
        return hn::IfThenElse(begged > zero(), all(1.0F), started);
    }

    static HWY_INLINE Floats restlessness(const Batch& batch) {
        return within_unit(to_floats(field_of(batch.timers, kImpatience)) * all(1 / kFullyRestless));
    }

    /// To the right. It is less for one who has no room, or is urged on into a door.
    HWY_INLINE Floats sidestep(const Impression& seen, Floats in_file) const {
        const Floats steadiness =
            hn::MulAdd(above_zero(seen.behind - seen.ahead), all(kSteadying), all(1.0F) + seen.ahead);
        return seen.dodge * (all(1.0F) - in_file) * all(params_.sidestep) * rough_reciprocal(steadiness);
    }

    HWY_INLINE Vectors avoidance(const Batch& batch, Floats dodge, const Shortlist& close, Vectors aim,
                                 Floats rank) const {
        const Floats restless = restlessness(batch);
        const Ints phase = personal_phase(batch.load(agents_.id)) + all(mood_);
        const Floats yielding = hn::MulAdd(wave(phase) * restless, all(kMoodSwing), all(1.0F));
        const Floats fidget = wave(phase + phase) * restless * all(kFidget);
        Vectors sum = no_vectors() - mul_add(pressure(batch, close, aim, rank, restless), yielding,
                                             left_of(aim) * (dodge + fidget));
        batch.for_each_contact([&](Vectors toward, Floats gap) HWY_ATTR {
            const Floats near = hn::Min(above_zero(all(1.0F) - gap * all(1 / kWallSpace)), all(3.0F));
            sum = mul_add(toward, near * near * all(-kWallPush), sum);
        });
        return sum;
    }

    /// 1 between two walls that leave no room for two abreast, and else 0.
    static HWY_INLINE Floats in_single_file(const Batch& batch, Vectors forward) {
        if (batch.contacts.size() < 2) return zero();
        Floats left = all(kWallSight);
        Floats right = all(kWallSight);
        batch.for_each_contact([&](Vectors toward, Floats gap) HWY_ATTR {
            const Floats aside = cross(forward, toward);
            left = hn::IfThenElse(aside > all(kAbeam), hn::Min(left, gap), left);
            right = hn::IfThenElse(aside < all(-kAbeam), hn::Min(right, gap), right);
        });
        return within_unit((all(kWallSight) - left - right) * all(1 / kFileFade));
    }

    /// The share of its own speed that a walker keeps.
    HWY_INLINE Floats speed_share(const Impression& seen, Floats in_file) const {
        const Floats surplus = seen.behind - seen.ahead;
        const Floats urged = above_zero(surplus - all(kLeastUrging)) * all(kUrging);
        const Floats density = above_zero(seen.ahead - urged) *
                               hn::MulAdd(in_file, all((kSingleFile - 1) * crowding_), all(crowding_));
        const Floats slowing =
            hn::MulAdd(density * density * density, density + all(kEarlySlowing), all(1.0F));
        return all(kCrawl) +
               hn::MulAdd(within_unit(surplus), all(kHastening), all(1 - kCrawl)) * rough_reciprocal(slowing);
    }

    /// Less whatever would bring it too fast to an obstacle.
    HWY_INLINE Vectors deflected(const Batch& batch, Vectors velocity) const {
        const Floats rate = all(1 / std::max(kWallSeconds, 1.2F * dt_));
        batch.for_each_contact([&](Vectors toward, Floats gap) HWY_ATTR {
            velocity = velocity -
                       toward * above_zero(dot(velocity, toward) - (above_zero(gap) - all(0.005F)) * rate);
        });
        return velocity;
    }

    /// As much of `step` as keeps the time gap to whoever is in the way, and half the gap to everyone.
    HWY_INLINE Floats safe_step(const Batch& batch, const Shortlist& close, Vectors heading, Floats step,
                                Floats time_gap) const {
        const float touching = 2 * params_.radius / unit_;
        const Floats touching_squared = all(touching * touching);

        HalfGap half_gap(motion_, heading);
        Floats nearest = all(kEndless * kEndless);
        Storey(motion_, batch).for_each(close, [&](Others /*others*/, Vectors offset) HWY_ATTR {
            half_gap.meet(offset);
            const Floats ahead = dot(heading, offset);
            const Floats squared = dot(offset, offset);
            const Floats aside_squared = hn::NegMulAdd(ahead, ahead, squared);
            const Mask in_way = hn::And(ahead > zero(), aside_squared < touching_squared);
            nearest = hn::IfThenElse(
                in_way, hn::Min(nearest, hn::MulAdd(aside_squared, all(kGrazing), squared)), nearest);
        });
        const Floats distance = nearest * rough_reciprocal_root(nearest + all(1.0F)) * all(unit_);
        const Floats paced =
            above_zero(distance - all(2 * params_.radius)) * all(dt_) * rough_reciprocal(time_gap);
        step = hn::IfThenElse(distance < all(params_.sight), hn::Min(step, paced), step);
        return hn::Min(hn::Min(step, all(motion_.around.outlook.longest_step)), half_gap.longest_step());
    }

    /// Adds to the distance walked and the time stood.
    HWY_INLINE void log(const Batch& batch, Mask under_way, Floats step) const {
        const auto add = [&](WalkerColumn which, Floats more) HWY_ATTR {
            LargeVector<int32_t>& column = agents_.extra[which];
            batch.update(hn::BitCast(kInts, hn::BitCast(kFloats, batch.load(column)) + more), column);
        };
        const Mask at_kerb =
            hn::RebindMask(kFloats, field_of(batch.load(agents_.extra[kPlan]), kAtKerb) > all(0));
        const Mask on_trip = hn::Or(under_way, at_kerb);
        add(kWalked, hn::IfThenElseZero(on_trip, step));
        add(kStood, hn::IfThenElseZero(hn::And(on_trip, step < all(kStanding * dt_)), all(dt_)));
    }

    const Motion& motion_;
    Agents& agents_;
    const WalkerParams& params_;
    const Wishes& wishes_;
    size_t first_;                        ///< the walker that the wishes begin with
    std::span<const KerbContact> kerbs_;  ///< those of the batches to come
    float unit_;
    float dt_;
    float turning_;   ///< the share of a change of mind that one step takes
    float crowding_;  ///< turns the weight in the strip into a share of the halving density
    /// 1/m: distances to the side count for more, which makes the disc of sight a narrow ellipse.
    float stretch_;
    int32_t mood_;
    Vec2 tide_;
    int32_t fretting_;
    int32_t calming_;
};

HWY_FLATTEN Moved walk_chunk(const Motion& motion, const WalkerParams& params, const Wishes& wishes,
                             Chunk chunk) {
    return move_batches(motion, chunk, WalkRule(motion, params, wishes, chunk.begin));
}

}  // namespace
}  // namespace throng::crowd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace throng::crowd {

HWY_EXPORT(walk_chunk);

Moved move_walking(const Motion& motion, const WalkerParams& params, const Wishes& wishes, Chunk chunk) {
    return HWY_DYNAMIC_DISPATCH(walk_chunk)(motion, params, wishes, chunk);
}

}  // namespace throng::crowd
#endif
