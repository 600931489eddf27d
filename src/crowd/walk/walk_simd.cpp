// The walkers' model. As in the collision-free speed model (Tordeux, Chraibi and Seyfried 2016), a walker
// first chooses a heading and then the speed that the gap on that heading allows. It also slows with the
// density ahead, and steps aside for whoever it is closing on.
#include "crowd/walk/walk.hpp"

#include "crowd/walk/columns.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "crowd/walk/walk_simd.cpp"
#include <hwy/foreach_target.h>

#include "crowd/batch_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace throng::crowd::HWY_NAMESPACE {
namespace {

/// How hard someone who touches a walker from in front, and from behind, pushes it; its wish pulls with 1.
constexpr float kPushAhead = 1.6F;
constexpr float kPushBehind = 0.2F;
constexpr float kWallPush = 0.6F;
constexpr float kSidestep = 1.5F;
/// m: whoever is this little to the right of dead ahead is still passed on the right.
constexpr float kKeepRight = 0.1F;
/// m: half the width of the strip ahead in which a walker judges the density.
constexpr float kStripHalfWidth = 0.8F;
/// The share of its speed that a walker keeps in the densest crowd, and the density, in 1/m², at which it has
/// lost half of the rest.
constexpr float kCrawl = 0.22F;
constexpr float kHalvingDensity = 1.7F;
/// m: how much further off someone counts who only grazes the path.
constexpr float kGrazing = 0.15F;
constexpr float kTurnSeconds = 0.15F;
constexpr float kAcceleration = 4;  // m/s²
/// s: a walker closes on an obstacle no faster than would reach it in this time.
constexpr float kWallSeconds = 0.2F;
/// A walker is held up below this share of its speed, and out of patience after that many seconds.
constexpr float kHeldUp = 0.08F;
constexpr double kPatienceSeconds = 8;
constexpr double kCalmingSeconds = 2;
/// Those who are held up take turns to insist and to give way, which breaks every standoff.
constexpr double kMoodPeriod = 3;  // s
constexpr float kMoodSwing = 0.9F;
constexpr float kFidget = 0.5F;
constexpr float kFullyRestless = 40;  // of kImpatience

/// What a walker makes of the others, in the frame of its wish: x ahead, y to the left.
struct Impression {
    Vectors pressure;
    Floats ahead;  ///< those in the strip, weighted
    Floats dodge;
};

class WalkRule {
public:
    WalkRule(const Motion& motion, const WalkerParams& params, Adviser advise)
        : motion_(motion),
          agents_(motion.herd.now),
          params_(params),
          advise_(advise),
          unit_(static_cast<float>(motion.herd.frame.unit)),
          dt_(static_cast<float>(motion.tick.dt)),
          turning_(-std::expm1(-dt_ / kTurnSeconds)),
          // The strip's weights fall off as parabolas, and so cover 2/3 of its length and of its width.
          crowding_(params.crowding / (kHalvingDensity * params.sight * 2 * kStripHalfWidth * 4 / 9)),
          mood_(phase_of(motion.tick.time / kMoodPeriod)),
          fretting_(ticks(kImpatience.most / kPatienceSeconds)),
          calming_(ticks(kImpatience.most / kCalmingSeconds)) {}

    HWY_INLINE Move operator()(Batch batch) const {
        Wishes wishes;
        batch.contacts = advise_(batch.first, batch.count, batch.contacts, wishes);
        batch.timers = batch.load(agents_.timers);
        const Polar old = polar(batch.velocity);
        const Polar wish =
            polar({hn::Load(kFloats, wishes.x.data()), hn::Load(kFloats, wishes.y.data())}, old.heading);
        const Floats haste = hn::IfThenElse(batch.alarmed(), all(kHurryHaste), all(1.0F));
        const Floats full = batch.trait(kSpeedTrait) * haste * all(params_.speed);
        const Floats drive =
            within_unit(wish.length / hn::Max(full * all(std::max(dt_, 0.5F)), all(kAtRest)));

        const Impression seen = look(batch, wish.heading, hn::Max(old.length, full * all(0.4F)));
        const Vectors urge = mul_add(wish.heading, drive, avoidance(batch, seen, wish.heading, drive));
        const Polar steered = polar(urge, old.heading);
        const Floats limit = full * pace_in(seen.ahead);
        const Vectors wanted = steered.heading * (hn::Min(steered.length, all(1.0F)) * limit);
        const Polar now = polar(
            deflected(batch, mul_add(wanted - batch.velocity, all(turning_), batch.velocity)), old.heading);

        Floats speed = hn::Min(hn::Min(now.length, limit), old.length + all(kAcceleration * dt_));
        speed = speed * hn::Load(kFloats, wishes.free.data());
        const Floats step =
            batch.short_of_contacts(now.heading, safe_step(batch, now.heading, speed * all(dt_)));
        const Mask under_way = wish.length > zero();
        log(batch, under_way, step);
        const Mask held_up =
            hn::And(under_way, dot(now.heading, wish.heading) * step < full * drive * all(kHeldUp * dt_));
        const Ints change = hn::IfThenElse(hn::RebindMask(kInts, held_up), all(fretting_), all(-calming_));
        return {now.heading, step, added_to_field(batch.timers, kImpatience, change), zero()};
    }

private:
    int32_t ticks(double per_second) const {
        return ticks_between(motion_.tick.time, motion_.tick.end_time(), per_second);
    }

    HWY_INLINE Impression look(const Batch& batch, Vectors forward, Floats own_speed) const {
        const float* const vx = agents_.vx.data();
        const float* const vy = agents_.vy.data();
        const Vectors scaled = forward * all(unit_);
        const Floats one = all(1.0F);
        const Floats per_space = all(1 / params_.personal_space);
        const Floats space_edge = all(1 + 2 * params_.radius / params_.personal_space);
        const Floats per_sight_squared = all(1 / (params_.sight * params_.sight));
        Impression sum{no_vectors(), zero(), zero()};
        batch.for_each_other(agents_, [&](size_t j, Vectors offset) HWY_ATTR {
            const Vectors at{dot(scaled, offset), cross(scaled, offset)};
            const Floats aside_squared = hn::MulAdd(at.y, at.y, all(1e-10F));
            const Floats squared = hn::MulAdd(at.x, at.x, aside_squared);
            const Floats inverse = hn::ApproximateReciprocalSqrt(squared);
            const Floats near = above_zero(hn::NegMulAdd(squared * inverse, per_space, space_edge));
            const Floats facing = hn::MulAdd(at.x * inverse, all((kPushAhead - kPushBehind) / 2),
                                             all((kPushAhead + kPushBehind) / 2));
            sum.pressure = mul_add(at, near * near * facing * inverse, sum.pressure);

            const Floats in_strip =
                above_zero(hn::NegMulAdd(aside_squared, all(1 / (kStripHalfWidth * kStripHalfWidth)), one));
            const Floats weight = hn::IfThenElseZero(
                at.x > zero(), in_strip * above_zero(hn::NegMulAdd(squared, per_sight_squared, one)));
            const Floats closing = above_zero(own_speed - dot(forward, {all(vx[j]), all(vy[j])}));
            sum.ahead = sum.ahead + weight;
            sum.dodge = hn::MulAdd(hn::CopySignToAbs(weight, at.y + all(kKeepRight)), closing, sum.dodge);
        });
        sum.dodge = sum.dodge / hn::Max(own_speed, all(kAtRest));
        return sum;
    }

    HWY_INLINE Vectors avoidance(const Batch& batch, const Impression& seen, Vectors forward,
                                 Floats drive) const {
        const Floats restless =
            within_unit(to_floats(field_of(batch.timers, kImpatience)) * all(1 / kFullyRestless));
        const Ints phase = personal_phase(batch.load(agents_.id)) + all(mood_);
        const Floats yielding = hn::MulAdd(wave(phase) * restless, all(kMoodSwing), all(1.0F));
        const Floats fidget = wave(phase + phase) * restless * all(kFidget);
        const Floats dodge = seen.dodge * all(kSidestep * params_.sidestep) / (all(1.0F) + seen.ahead);
        const Floats back = seen.pressure.x * yielding;
        const Floats right = hn::MulAdd(seen.pressure.y, yielding, (dodge + fidget) * drive);
        Vectors sum = no_vectors() - mul_add(forward, back, left_of(forward) * right);
        batch.for_each_contact([&](Vectors toward, Floats gap) HWY_ATTR {
            const Floats near = hn::Min(above_zero(all(1.0F) - gap * all(1 / kWallSpace)), all(3.0F));
            sum = mul_add(toward, near * near * all(-kWallPush), sum);
        });
        return sum;
    }

    /// The share of its own speed that a walker keeps.
    HWY_INLINE Floats pace_in(Floats ahead) const {
        const Floats density = ahead * all(crowding_);
        const Floats squared = density * density;
        return all(kCrawl) + all(1 - kCrawl) / hn::MulAdd(squared, squared, all(1.0F));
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
    HWY_INLINE Floats safe_step(const Batch& batch, Vectors heading, Floats step) const {
        const float touching = 2 * params_.radius / unit_;
        const Floats touching_squared = all(touching * touching);
        const Floats grazing = all(kGrazing / params_.radius);
        HalfGap half_gap(motion_, heading);
        Floats nearest = all(kEndless * kEndless);
        batch.for_each_other(agents_, [&](size_t /*index*/, Vectors offset) HWY_ATTR {
            half_gap.meet(offset);
            const Floats ahead = dot(heading, offset);
            const Floats squared = dot(offset, offset);
            const Floats aside_squared = hn::NegMulAdd(ahead, ahead, squared);
            const Mask in_way = hn::And(ahead > zero(), aside_squared < touching_squared);
            nearest = hn::IfThenElse(in_way, hn::Min(nearest, hn::MulAdd(aside_squared, grazing, squared)),
                                     nearest);
        });
        const Floats distance = hn::Sqrt(nearest) * all(unit_);
        const Floats time_gap = hn::Max(batch.trait(kReactionTrait) * all(params_.time_gap), all(dt_));
        const Floats paced = above_zero(distance - all(2 * params_.radius)) * all(dt_) / time_gap;
        step = hn::IfThenElse(distance < all(params_.sight), hn::Min(step, paced), step);
        return hn::Min(hn::Min(step, all(motion_.around.outlook.longest_step)), half_gap.longest_step());
    }

    /// Adds to the distance walked and the time stood.
    HWY_INLINE void log(const Batch& batch, Mask under_way, Floats step) const {
        const auto add = [&](WalkerColumn which, Floats more) HWY_ATTR {
            std::vector<int32_t>& column = agents_.extra[which];
            batch.store(hn::BitCast(kInts, hn::BitCast(kFloats, batch.load(column)) + more), column);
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
    Adviser advise_;
    float unit_;
    float dt_;
    float turning_;   ///< the share of a change of mind that one step takes
    float crowding_;  ///< turns the weight in the strip into a share of the halving density
    int32_t mood_;
    int32_t fretting_;
    int32_t calming_;
};

HWY_FLATTEN Tally walk_chunk(const Motion& motion, const WalkerParams& params, Adviser advise, Chunk chunk) {
    return move_batches(motion, chunk, WalkRule(motion, params, advise));
}

}  // namespace
}  // namespace throng::crowd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace throng::crowd {

HWY_EXPORT(walk_chunk);

Tally move_walking(const Motion& motion, const WalkerParams& params, Adviser advise, Chunk chunk) {
    return HWY_DYNAMIC_DISPATCH(walk_chunk)(motion, params, advise, chunk);
}

}  // namespace throng::crowd
#endif
