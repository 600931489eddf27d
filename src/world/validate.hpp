// Each throws InputError unless every index is in range, and all that the systems take for granted holds.
#pragma once

#include "core/validate.hpp"
#include "world/world.hpp"

namespace throng {

void validate(const SignalPlan& plan);
void validate(const Rock& rock);
void validate(const WallSurface& surface);
void validate(const Wall& wall);
void validate(const Building& building);
/// `bounds` are those of its world.
void validate(const Map& map, const Box& bounds);

}  // namespace throng
