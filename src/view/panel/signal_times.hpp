// What the inspector says of a junction's lights, whoever made their plan.
#pragma once

#include "world/road_network.hpp"

namespace throng::ui {

/// The longest of each in a cycle, in seconds.
struct SignalTimes {
    float green = 0;
    float amber = 0;
};

SignalTimes times_in(const SignalPlan& plan);

}  // namespace throng::ui
