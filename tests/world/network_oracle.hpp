// What must hold in any road network, checked by brute force and without the builder's own geometry.
#pragma once

#include "core/report.hpp"
#include "world/road_network.hpp"

namespace throng::test {

/// To compare with, so that a failed check prints the faults.
inline const Messages kNoFaults;

/// Indices agree with each other, paths join up and run forwards, conflicts mirror each other, signals are
/// safe and serve all, and no class is led into a lane that it cannot leave.
Messages structure_faults(const RoadNetwork& network);

/// Places design bodies every `step` metres along every way, as rectangles, and reports the pairs that
/// overlap though no conflict covers them and neither follows the other.
Messages overlap_faults(const RoadNetwork& network, float step);

}  // namespace throng::test
