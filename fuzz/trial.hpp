// What is done with an input once a reader has accepted it.
#pragma once

#include "sim/timeline.hpp"

namespace throng::fuzz {

/// Each throws InputError at a size that is allowed, but would take the time of thousands of other inputs.
void require_light(const Params& params);
void require_light(const Command& command);

/// Starts the scenario, takes some steps and reads all that it shows. Replays its recording, and rewinds.
/// Unless it came from a snapshot, the snapshot of where it ends must open, with the same hash.
void put_on_trial(Scenario scenario, int steps, bool is_from_snapshot = false);

}  // namespace throng::fuzz
