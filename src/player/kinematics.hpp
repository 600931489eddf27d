// How the player moves in the open: pure functions of a pose and of controls held for one step.
#pragma once

#include "core/archive.hpp"
#include "core/vec.hpp"

namespace throng {

/// For the car, `at` is the middle of the rear axle.
struct PlayerPose {
    Point at{};
    double heading = 0;  ///< in [0, 2π)

    void transfer(Archive& archive) { archive("at", at, "heading", heading); }
};

/// One fourth-order Runge-Kutta step at `speed` (negative in reverse), turning at `turn_rate` rad/s.
PlayerPose advance_pose(const PlayerPose& pose, double speed, double turn_rate, double dt);

/// The turn rate of the bicycle model, with the front wheels at `steering` rad to the left.
double car_turn_rate(double speed, double steering, double wheelbase);

}  // namespace throng
