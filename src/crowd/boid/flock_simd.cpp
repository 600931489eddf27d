// The flock rule: separation, alignment and cohesion, which give way to the avoidance of obstacles.
#include "crowd/boid/rules.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "crowd/boid/flock_simd.cpp"
#include <hwy/foreach_target.h>

#include "crowd/batch_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace throng::crowd::HWY_NAMESPACE {
namespace {

// At a weight of 1, each urge would have its way in about the inverse of its rate, in 1/s.
constexpr double kSeparationRate = 10;
constexpr double kAlignmentRate = 2.5;
constexpr double kCohesionRate = 0.8;
constexpr double kWanderRate = 0.45;
constexpr double kHomingRate = 0.8;
constexpr double kAvoidanceRate = 5;
constexpr double kCruisingRate = 2;

/// s: a boid closes on an obstacle no faster than would reach it in this time.
constexpr double kLeastTimeToContact = 0.4;
/// The turns that flocks make form a pattern that drifts over the world: two waves of these lengths, in
/// sights, and periods, in seconds.
constexpr std::array kSwirlLengths{31.0, 43.0};
constexpr std::array kSwirlPeriods{17.0, -23.0};
constexpr double kWhimPeriod = 3;  // s
/// How much faster than its cruising speed a boid may go to keep up.
constexpr float kFlockSurge = 1.2F;
/// A boid that stops short of an obstacle still has room to turn.
constexpr float kUsableWay = 0.6F;
/// A boid is cornered if it could take less than this share of its step.
constexpr float kCornered = 0.25F;

struct Neighbourhood {
    Floats count;
    Vectors offsets;
    Vectors velocities;
    Vectors crowding;  ///< offsets, weighted by how far within the spacing they lie
};

struct Threat {
    Floats urgency;   ///< from 0 to 1: by how much avoidance outranks the other urges
    Vectors looming;  ///< toward the obstacles, weighted by nearness
};

class FlockRule {
public:
    FlockRule(const Motion& motion, const BoidParams& params)
        : agents_(motion.population.now),
          params_(params),
          dt_(static_cast<float>(motion.tick.dt)),
          longest_step_(motion.around.outlook.longest_step),
          middle_(motion.population.frame.size / 2),
          whim_(phase_of(motion.tick.time / kWhimPeriod)) {
        const Frame& frame = motion.population.frame;
        const double sight = params.sight / frame.unit;
        const double spacing = std::min(params.spacing, params.sight) / frame.unit;
        const auto share = [&](double rate) { return static_cast<float>(-std::expm1(-rate * dt_)); };
        sight_squared_ = sight * sight;
        per_spacing_squared_ = 1 / (spacing * spacing);
        separation_ = share(kSeparationRate * params.separation) / spacing;
        alignment_ = share(kAlignmentRate * params.alignment);
        cohesion_ = share(kCohesionRate * params.cohesion) / sight;
        wander_ = share(kWanderRate * params.wander);
        homing_ = share(kHomingRate * params.homing) / std::max({middle_.x, middle_.y, 1});
        avoidance_ = share(kAvoidanceRate);
        cruising_ = share(kCruisingRate);
        for (size_t n = 0; n < 2; ++n) {
            swirl_per_unit_[n] = phase_of(1 / (kSwirlLengths[n] * sight));
            swirl_phase_[n] = phase_of(motion.tick.time / kSwirlPeriods[n]);
        }
    }

    HWY_INLINE Move operator()(const Batch& batch) const {
        const Neighbourhood seen = look(batch);
        const Mask alarmed = batch.alarmed();
        const Floats cruise = batch.trait(kSpeedTrait) *
                              hn::IfThenElse(alarmed, all(params_.speed * kScatterHaste), all(params_.speed));
        const Polar old = polar(batch.velocity);
        const Floats speed = mix(old.length, cruise, all(cruising_));

        const Vectors apart = seen.crowding * (cruise * all(-separation_));
        const Vectors together = select(alarmed, no_vectors(), sociable(batch, seen, old.heading, cruise));
        const Threat threat = threat_to(batch);
        Vectors wanted = mul_add(apart + together, all(1.0F) - threat.urgency, old.heading * speed);
        wanted = deflected(batch, mul_add(threat.looming, cruise * all(-avoidance_), wanted));
        const Polar now = polar(wanted, old.heading);
        // Steering changes the speed only a little, but that lets a boid drop back from the one ahead.
        const Floats paced = hn::Min(hn::Max(now.length, speed * all(0.9F)), cruise * all(kFlockSurge));
        const Floats step = hn::Min(paced * all(dt_), all(longest_step_));
        if (batch.contacts.empty()) return {now.heading, step, batch.timers, seen.count};

        const auto free_way = [&](Vectors heading) HWY_ATTR {
            return batch.short_of_contacts(heading, all(kEndless)) * all(kUsableWay);
        };
        // Sliding along one side of a sharp corner only leads into the other, so a cornered boid backs out.
        const Mask cornered = free_way(now.heading) < step * all(kCornered);
        const Vectors heading =
            select(cornered, polar(no_vectors() - threat.looming, now.heading).heading, now.heading);
        return {heading, hn::Min(step, free_way(heading)), batch.timers, seen.count};
    }

private:
    HWY_INLINE Neighbourhood look(const Batch& batch) const {
        const float* const vx = agents_.vx.data();
        const float* const vy = agents_.vy.data();
        const Floats one = all(1.0F);
        const Floats sight_squared = all(sight_squared_);
        const Floats per_spacing_squared = all(per_spacing_squared_);
        // As members of one struct, the sums would be written to memory for each neighbour.
        Floats count = zero();
        Vectors offsets = no_vectors();
        Vectors velocities = no_vectors();
        Vectors crowding = no_vectors();
        batch.for_each_other(agents_, [&](Others others, Vectors offset) HWY_ATTR {
            const Floats squared = dot(offset, offset);
            const Where in_sight(squared < sight_squared);
            const Floats close = above_zero(hn::NegMulAdd(squared, per_spacing_squared, one));
            count = in_sight.count(count);
            offsets = in_sight.add(offset, offsets);
            velocities = in_sight.add({others.of(vx), others.of(vy)}, velocities);
            crowding = mul_add(offset, close * close, crowding);
        });
        return {count - one, {offsets.x, offsets.y}, velocities - batch.velocity, {crowding.x, crowding.y}};
    }

    /// The change of velocity that all urges but separation ask for.
    HWY_INLINE Vectors sociable(const Batch& batch, const Neighbourhood& seen, Vectors heading,
                                Floats cruise) const {
        const Floats each = all(1.0F) / hn::Max(seen.count, all(1.0F));
        const Vectors mismatch = (seen.velocities - batch.velocity * seen.count) * each;
        const Floats swirl = wave(batch.x * all(swirl_per_unit_[0]) + all(swirl_phase_[0])) +
                             wave(batch.y * all(swirl_per_unit_[1]) + all(swirl_phase_[1]));
        const Floats whim = wave(personal_phase(batch.load(agents_.id)) + all(whim_));
        const Vectors home{to_floats(all(middle_.x) - batch.x), to_floats(all(middle_.y) - batch.y)};

        Vectors turn = seen.offsets * (each * all(cohesion_));
        turn = mul_add(left_of(heading), (swirl + whim) * all(wander_), turn);
        turn = mul_add(home, all(homing_), turn);
        return mul_add(turn, cruise, mismatch * all(alignment_));
    }

    HWY_INLINE Threat threat_to(const Batch& batch) const {
        Threat threat{zero(), no_vectors()};
        batch.for_each_contact([&](Vectors toward, Floats gap) HWY_ATTR {
            const Floats near = within_unit(all(1.0F) - gap * all(1 / params_.avoid_distance));
            threat.urgency = hn::Max(threat.urgency, near * near);
            threat.looming = mul_add(toward, near * near * near, threat.looming);
        });
        return threat;
    }

    /// Less whatever would bring it too fast to within a radius of an obstacle.
    HWY_INLINE Vectors deflected(const Batch& batch, Vectors velocity) const {
        const Floats rate = all(1 / std::max<double>(kLeastTimeToContact, 1.5 * dt_));
        batch.for_each_contact([&](Vectors toward, Floats gap) HWY_ATTR {
            const Floats allowed = (above_zero(gap) - all(params_.radius)) * rate;
            velocity = velocity - toward * above_zero(dot(velocity, toward) - allowed);
        });
        return velocity;
    }

    const Agents& agents_;
    const BoidParams& params_;
    float dt_;
    float longest_step_;
    Spot middle_;
    int32_t whim_;
    float sight_squared_;
    float per_spacing_squared_;
    // The share of each urge that one step takes, scaled for offsets in the frame's units.
    float separation_;
    float alignment_;
    float cohesion_;
    float wander_;
    float homing_;
    float avoidance_;
    float cruising_;
    std::array<int32_t, 2> swirl_per_unit_;
    std::array<int32_t, 2> swirl_phase_;
};

HWY_FLATTEN Moved flock_chunk(const Motion& motion, const BoidParams& params, Chunk chunk) {
    // Where a flock is dense it clumps, and narrow vectors then save too few turns by showing it abreast.
    return move_batches(motion, chunk, FlockRule(motion, params), kLanes >= 16 ? 3 : 2);
}

}  // namespace
}  // namespace throng::crowd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace throng::crowd {

HWY_EXPORT(flock_chunk);

Moved move_flocking(const Motion& motion, const BoidParams& params, Chunk chunk) {
    return HWY_DYNAMIC_DISPATCH(flock_chunk)(motion, params, chunk);
}

}  // namespace throng::crowd
#endif
