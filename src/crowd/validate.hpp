// Each throws InputError unless what was restored holds all that the kernels take for granted.
#pragma once

#include "crowd/motion.hpp"

namespace throng::crowd {

/// Before it is sorted.
void validate(const Population& population);
/// What boids and walkers both keep beside their population. `asked` is the count that they have acted on.
void validate(const Population& population, const Outlook& outlook, const Tally& tally, int asked);
/// The walkers' own columns, in a scenario with that many crowds, stages and crossings.
void validate_walkers(const Agents& walkers, size_t crowds, size_t stages, size_t crossings,
                      const Floors* floors);
/// On a map with ways.
void validate_strollers(const Agents& walkers, FunctionRef<bool(uint32_t)> is_link);

}  // namespace throng::crowd
