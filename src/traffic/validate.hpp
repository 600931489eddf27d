// Each throws InputError unless the restored state holds all that the stages take for granted.
#pragma once

#include "traffic/drive/state.hpp"

namespace throng::driving {

/// Before anything is derived from it.
void validate_saved(const State& state);
/// Once the layout says how many clusters there are.
void validate_clusters(const State& state);

}  // namespace throng::driving
