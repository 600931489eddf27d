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

    /// `wanted`, lowered so that a step of `dt` cannot jump what lies `gap` ahead. Every model obeys this.
    float guarded(float wanted, float gap, float dt) const {
        if (gap > brake_distance && gap <= max_velocity * dt) wanted = std::min(wanted, gap / (2 * dt));
        return std::min(wanted, std::max(0.0F, gap - stop_distance) / dt);
    }

    /// Vehicles an hour that one lane carries at `speed_limit`.
    float capacity(float speed_limit, float length) const {
        const float pace = std::min(speed_limit, max_velocity);
        return 3600 * pace / (pace * time_gap() + stop_distance + length);
    }
};

/// The constant acceleration that turns `speed` into `target` over `distance`.
inline float acceleration_to(float speed, float target, float distance) {
    return (target * target - speed * speed) / (2 * distance);
}

/// The highest speed that can be held for `reaction` seconds and still, braking at `deceleration`, be down to
/// `target` within `distance`. With a step for the reaction it is the curve of braking at that constant rate;
/// with a time gap and the leader's speed it is the safe speed of Krauss (1998).
inline float approach_speed(float distance, float target, float deceleration, float reaction) {
    const float lag = deceleration * reaction;
    return std::sqrt(lag * lag + target * target + 2 * deceleration * std::max(distance, 0.0F)) - lag;
}

/// The Intelligent Driver Model (Treiber, Hennecke and Helbing 2000).
struct Idm {
    float wanted_speed = 0;
    float time_gap = 0;
    float stop_distance = 0;
    float acceleration = 0;
    float deceleration = 0;

    float acceleration_at(float speed, float gap, float leader_speed) const {
        const float closing = speed * (speed - leader_speed) / (2 * std::sqrt(acceleration * deceleration));
        const float crowding =
            (stop_distance + std::max(0.0F, speed * time_gap + closing)) / std::max(gap, 0.01F);
        const float pace = speed * speed / (wanted_speed * wanted_speed);
        return acceleration * (1 - pace * pace - crowding * crowding);
    }
};

}  // namespace throng
