// How fast a vehicle may go, as pure functions of the gap ahead.
#pragma once

#include <algorithm>
#include <cmath>

#include "traffic/params.hpp"

namespace throng {

/// Speed rises in a straight line, from 0 at the stop distance to the top speed at the brake distance.
struct LinearLaw {
    float max_velocity = 0;
    float brake_distance = 0;
    float stop_distance = 0;

    static LinearLaw of(const TrafficParams& params) {
        return {params.max_velocity, params.brake_distance, params.stop_distance};
    }

    /// s
    float time_gap() const { return (brake_distance - stop_distance) / max_velocity; }

    float speed(float gap) const {
        return std::clamp((gap - stop_distance) / time_gap(), 0.0F, max_velocity);
    }

    /// Vehicles an hour that one lane carries at `speed_limit`.
    float capacity(float speed_limit, float length) const {
        const float pace = std::min(speed_limit, max_velocity);
        return 3600 * pace / (pace * time_gap() + stop_distance + length);
    }
};

/// The highest speed that can be held for `reaction` seconds and still, braking at `deceleration`, be down to
/// `target` within `distance`. With a step for the reaction it is the curve of braking at that constant rate;
/// with a time gap and the leader's speed it is the safe speed of Krauss (1998).
inline float approach_speed(float distance, float target, float deceleration, float reaction) {
    const float lag = deceleration * reaction;
    return std::sqrt(lag * lag + target * target + 2 * deceleration * std::max(distance, 0.0F)) - lag;
}

}  // namespace throng
