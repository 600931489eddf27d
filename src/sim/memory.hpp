// Refuses a population that would not fit, before the system kills the process for it.
#pragma once

#include "sim/params.hpp"
#include "traffic/detector.hpp"
#include "world/road_network.hpp"

namespace throng {

/// Throws InputError, with the number that would fit, if growing the populations from those of `present` to
/// those of `wanted` takes more than `free_bytes`.
void require_memory_for(const Params& wanted, const Params& present, uint64_t free_bytes);

/// Of all edge data together. Each lane takes 120 bytes, and twice that when its interval ends.
constexpr size_t kMostSummedLanes = 5'000'000;

/// For how many lanes the detector keeps sums, at most. Its own lanes must be in the network.
size_t lanes_summed_by(const Detector& detector, const RoadNetwork& network);

}  // namespace throng
