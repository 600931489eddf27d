// Takes a chunk of sectors through one step, on the CPU.
//
// A shader follows one sector from start to end. Here that would be a string of branches that cannot be
// guessed, and of cache misses that wait for each other. So each part of the work is done for all sectors
// before the next begins.
#pragma once

#include <span>
#include <vector>

#include "waves/engine/kernel.hpp"

namespace throng::kernel {

/// Leaves what comes of the sectors in the kernel's harvest.
void sweep_sectors(const Kernel& kernel, std::span<const Sector> sectors);

}  // namespace throng::kernel
