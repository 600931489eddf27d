#include "player/kinematics.hpp"

#include "core/angle.hpp"

namespace throng {

PlayerPose advance_pose(const PlayerPose& pose, double speed, double turn_rate, double dt) {
    // The heading's rate is constant, so the method's two middle slopes are one and the same.
    const auto slope = [&](double after) { return speed * direction(pose.heading + turn_rate * after); };
    const Point mean_slope = (slope(0) + 4.0 * slope(dt / 2) + slope(dt)) / 6.0;
    return {pose.at + mean_slope * dt, wrap_heading(pose.heading + turn_rate * dt)};
}

double car_turn_rate(double speed, double steering, double wheelbase) {
    return speed / wheelbase * std::tan(steering);
}

}  // namespace throng
