// Which lanes of an approach take which turn.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "world/plan.hpp"

namespace throng {

struct TurnChoice {
    double angle = 0;  ///< above 0 toward the centre line and across traffic, below 0 toward the kerb
    size_t lanes = 0;  ///< of the road that it leads into
};

/// Turns within this angle go straight on.
constexpr double kStraightOn = radians(35);

/// For each of `turns`, which are in order of angle, its lanes counted from the kerb. Each lane gets a turn
/// and each turn a lane. Arrows decide where there are any.
std::vector<std::vector<uint32_t>> lanes_for_turns(std::span<const PlanLane> lanes,
                                                   std::span<const TurnChoice> turns, DrivingSide side);

/// The run of lanes that are not kept for buses or the like; all lanes if there is no such run.
IndexRange general_lanes(std::span<const PlanLane> lanes);

}  // namespace throng
