// Asks the processor for what a stage is about to read. On a large map each vehicle is at the end of a chain
// of cache misses; followed link by link for many at once, the chains take little longer than one.
#pragma once

#include "traffic/drive/state.hpp"

namespace throng::driving {

void fetch_callers(const State& state, std::span<const uint32_t> clusters, Scratch& scratch);
void fetch_roads(const State& state, std::span<const uint32_t> roads);
void fetch_passages(const State& state, std::span<const uint32_t> clusters);

}  // namespace throng::driving
