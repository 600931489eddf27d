#pragma once

#include "core/params.hpp"

namespace throng {

struct PlayerParams {
    bool present = false;
    Point at{};
    double heading = 0;  ///< degrees, like every angle that users type
    double wheelbase = 2.7;
    double steering_limit = 35;
    double top_speed = 25;
    double reverse_speed = 6;
    double acceleration = 5;
    double braking = 9;
    double walk_speed = 2.5;
    double turn_rate = 120;
    double eye_height = 1.5;
};

void describe(ParamTable& table, PlayerParams& params);

}  // namespace throng
