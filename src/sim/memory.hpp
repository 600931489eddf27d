// Refuses a population that would not fit, before the system kills the process for it.
#pragma once

#include "sim/params.hpp"

namespace throng {

/// Throws InputError, with the number that would fit, if growing the populations from those of `present` to
/// those of `wanted` takes more than `free_bytes`.
void require_memory_for(const Params& wanted, const Params& present, uint64_t free_bytes);

}  // namespace throng
