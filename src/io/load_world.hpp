#pragma once

#include "sim/scenario.hpp"
#include "world/progress.hpp"

namespace throng {

/// Reads or generates the world that the scenario's parameters name. A SUMO scenario also brings its demand,
/// and values for some parameters.
void load_world(Scenario& scenario, const LoadProgress& progress);

/// Gives a map that came with no scenario some life, in numbers that suit its size.
void suit_populations_to_map(Scenario& scenario);

}  // namespace throng
