// How fast a driver goes, given one thing ahead. A vehicle's speed is the least that all such things allow.
#pragma once

#include "traffic/drive/mover.hpp"
#include "traffic/params.hpp"

namespace throng::driving {

/// m/s²: a driver who would have to brake harder goes through on amber.
constexpr float kAmberDeceleration = 4.5F;
/// m: on a curve, the corners of two bodies touch while their middles are still this far apart.
constexpr float kGapOnCurves = 1.2F;

struct Pace {
    Pace(const TrafficParams& params, float step)
        : dt(step), rate(1 / step), model(params.model), gradual(params.accelerate) {}

    /// With nothing ahead.
    float free_speed(const Mover& mover, float limit) const {
        const float wanted = mover.wanted(limit);
        if (!gradual) return wanted;
        return std::clamp(wanted, mover.speed - mover.deceleration * dt,
                          mover.speed + mover.acceleration * dt);
    }

    /// `speed`, lowered so as to be down to `target` after `distance`. Braking starts at the comfortable
    /// rate; one who is too late for that brakes at the constant rate that is needed.
    float slowing(const Mover& mover, float speed, float distance, float target) const {
        const float rate_of_braking = mover.deceleration;
        if (!gradual ||
            speed * (speed + rate_of_braking * dt) <= target * target + 2 * rate_of_braking * distance) {
            return speed;
        }
        const float comfortable = std::max(target, approach_speed(distance, target, rate_of_braking, dt / 2));
        const float needed =
            mover.speed + acceleration_to(mover.speed, target, std::max(distance, 1e-3F)) * dt;
        return std::min(speed, std::max(comfortable, std::min(needed, mover.speed - rate_of_braking * dt)));
    }

    /// `speed`, lowered for something `gap` ahead that moves at `other_speed`.
    [[gnu::always_inline]] float behind(const Mover& mover, float speed, float gap, float other_speed) const {
        const float free_gap = std::max(0.0F, gap - mover.stop_distance);
        if (model == FollowingModel::Linear) {
            speed = slowing(mover, std::min(speed, free_gap / mover.time_gap), free_gap, other_speed);
            if (mover.time_gap < dt) return mover.law().guarded(speed, gap, dt);
        } else if (model == FollowingModel::Krauss) {
            speed =
                std::min(speed, approach_speed(free_gap, other_speed, mover.deceleration, mover.time_gap));
        } else {
            speed = std::min(speed, idm_speed(mover, gap, other_speed));
        }
        return std::min(speed, free_gap * rate);
    }

    /// As `behind`, where the way curves.
    float behind_on_curve(const Mover& mover, float speed, float gap, float other_speed) const {
        return behind(mover, speed, gap - std::max(0.0F, kGapOnCurves - mover.stop_distance), other_speed);
    }

    /// The distance within which something that stands starts to matter at that speed.
    float sight(const Mover& mover, float speed) const {
        const float braking = gradual ? speed * speed / (2 * mover.deceleration) : 0;
        const float following = speed * std::max(mover.time_gap, dt);
        const float range = model == FollowingModel::Idm ? 2 * braking + following
                                                         : std::max(braking + speed * dt, following);
        return mover.stop_distance + 2 + range;
    }

    float dt;
    float rate;  ///< steps a second
    FollowingModel model;
    bool gradual;

private:
    float idm_speed(const Mover& mover, float gap, float other_speed) const {
        const Idm idm{mover.max_velocity, mover.time_gap, mover.stop_distance, mover.acceleration,
                      mover.deceleration};
        return std::max(0.0F, mover.speed + idm.acceleration_at(mover.speed, gap, other_speed) * dt);
    }
};

/// The least speed that anything allows so far, and what that is.
struct Limit {
    float speed = kFar;
    Hold hold = Hold::None;

    void lower(float allowed, Hold why) {
        if (allowed >= speed) return;
        speed = allowed;
        hold = why;
    }
    /// So as not to pass a place `distance` ahead in this step.
    void keep_before(const Pace& pace, float distance, Hold why) {
        constexpr float kRounding = 0.01F;
        lower(std::max(0.0F, distance - kRounding) * pace.rate, why);
    }
    /// So as to stand with the front `distance` ahead.
    void stop_after(const Pace& pace, const Mover& mover, float distance, Hold why) {
        if (pace.model == FollowingModel::Krauss) {
            lower(approach_speed(distance, 0, mover.deceleration, pace.dt / 2), why);
            keep_before(pace, distance, why);
        } else {
            lower(pace.behind(mover, speed, distance + mover.stop_distance, 0), why);
        }
    }
};

inline bool can_stop_within(const Mover& mover, float distance, float deceleration) {
    return mover.speed * mover.speed <= 2 * deceleration * distance;
}

/// What the sign or light of a movement says to one `distance` before it, who has not yet stopped there.
inline Hold control_hold(Control control, Aspect aspect, const Mover& mover, float distance) {
    if (control == Control::AlwaysStop) return Hold::Closed;
    if (mover.is(Mover::Siren | Mover::ClearsWay)) return Hold::None;
    if (control == Control::StopSign) return Hold::StopSign;
    const bool stops = aspect == Aspect::Red ||
                       (aspect == Aspect::Amber && can_stop_within(mover, distance, kAmberDeceleration));
    return stops ? Hold::Light : Hold::None;
}

/// Whether one who may go must still look out for others.
inline bool gives_way(const Link& link, Aspect aspect) {
    return link.control == Control::Light ? aspect == Aspect::Permissive : link.yields;
}

/// How far before a closed stop line the vehicle stands: its stop distance, if the lane has room for that.
inline float line_gap(const Pace& pace, const Track& track, const Mover& mover) {
    const float wanted = pace.model == FollowingModel::Krauss ? 1 : mover.stop_distance;
    return std::max(0.3F, std::min(wanted, track.length - mover.length - 0.7F));
}

/// Where the front of a vehicle at `position` waits that must still change lanes. Those bound for the kerb
/// wait further back, so that two who want each other's lane do not stand side by side.
inline float last_change_place(const Track& track, const Mover& mover, float position, int shift) {
    constexpr float kStagger = 15;
    const float last = track.length - kChangeMargin - kChangeRun * std::abs(shift);
    return shift < 0 && last - kStagger >= std::max(position, mover.length + 2 * mover.space())
               ? last - kStagger
               : last;
}

}  // namespace throng::driving
