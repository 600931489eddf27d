// The roads that lead into a junction, ranked by their claim to go first.
#pragma once

#include <vector>

#include "core/function_ref.hpp"
#include "world/junction_rules.hpp"

namespace throng {

struct Approach {
    uint32_t road = kNone;
    IndexRange movements;  ///< counted from the junction's first
    double heading = 0;    ///< at the stop line
    Control sign = Control::NoStop;
    bool is_main = false;
};

/// The main road's come first, then the others from the most important down.
std::vector<Approach> approaches_of(const RoadNetwork& network, const Junction& junction);

/// Whether the movement turns across oncoming traffic.
inline bool crosses_traffic(const RoadNetwork& network, const Movement& movement) {
    return movement.turn == Turn::Back ||
           movement.turn == (network.side == DrivingSide::Right ? Turn::Left : Turn::Right);
}

/// s for which walkers may set off.
constexpr float kWalkGreen = 7;
/// The longest that an actuated green lasts, as a multiple of its usual time.
constexpr float kGreenStretch = 1.6F;

/// s of amber that suit an approach at that speed.
float amber_for(float speed_limit);

/// Whether walkers may use the crossing while the movements go for which `goes` holds, counted from the
/// junction's first. They may if only turning vehicles leave the junction over them.
bool walks_beside(const RoadNetwork& network, const Crossing& crossing, FunctionRef<bool(uint32_t)> goes);

/// Fills in the plan and the signal groups of `rules`, whose conflicts already say who yields.
void plan_signals(const RoadNetwork& network, const Junction& junction, std::span<const Approach> approaches,
                  const SignalTiming& timing, JunctionRules& rules);

}  // namespace throng
