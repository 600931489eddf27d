// Crowds that block each other take turns, as people do at a door: one stands back until the other is through
// or its time is up.
#pragma once

#include "crowd/population.hpp"
#include "crowd/route/congestion.hpp"

namespace throng::crowd {

/// Sets the kTurn, and any kAway, of each walker with a goal. `occupants` is by walker.
void take_turns(Population& population, std::span<const Occupant> occupants, double time);

}  // namespace throng::crowd
