// Moving the vehicles: one vector pass over all of them, and then work only for those that it flags.
#pragma once

#include "traffic/step.hpp"

namespace throng::driving {

/// Something that is no vehicle, which one must keep behind in this step.
struct Barrier {
    Slot slot = kNobody;
    float mark = kNowhere;
    float speed = 0;
    Hold hold = Hold::None;
};

/// s between two tries at a junction.
constexpr float kRetryPeriod = 0.25F;
/// s between two surveys of who waits for whom.
constexpr double kSurveyPeriod = 2;
/// s of standing after which a vehicle gives back what it has reserved and not entered, and asks anew.
constexpr float kStallSeconds = 2;
/// m/s from which a driver at a stop sign comes to rest at once.
constexpr float kPullUpSpeed = 0.6F;

/// kRetryPeriod, in whole steps.
float retry_seconds(float dt);
/// The Permit::SkipBits of one who has no reason to ask again for that many seconds.
uint16_t skips_for(float seconds, float dt);

/// Each vehicle sees its leaders where they were before the step, and none ever goes backward, so the gaps
/// that it finds are certain. `barriers` are in order of their slots, and then of their marks.
void follow_leaders(const Step& step, std::span<const Barrier> barriers, Roads& roads, Scratches& scratches);

}  // namespace throng::driving
