// Does at random what a user might do to a running simulation: for soak runs and property tests.
#pragma once

#include "sim/simulation.hpp"

namespace throng {

struct RandomEdit {
    Command command;
    std::string description;
};

/// A slider change, a placement, an erasure or an accident. It follows from the simulation's seed and step.
/// The simulation may refuse it, as it would a user's.
RandomEdit random_edit(const Simulation& simulation);

}  // namespace throng
