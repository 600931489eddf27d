// Seeded maps with the shapes that trouble a traffic model, and busy traffic to put on them.
#pragma once

#include <string>

#include "traffic/params.hpp"
#include "world/road_network.hpp"

namespace throng::test {

struct AwkwardCase {
    RoadNetwork network;
    TrafficParams params;
    double dt = 0;
    std::string description;
};

/// The kind of map, the step and the following model go round with the seed, and have no common period: any
/// 84 seeds in a row hold every combination. All else is drawn at random.
AwkwardCase awkward_case(uint64_t seed);
/// Whether that seed's map is one of hairpins or of curved roads.
bool is_winding(uint64_t seed);

/// Two dual carriageways of two lanes that cross at four signals, `apart` metres from each other. They run
/// anticlockwise round the island at (0, 0), and off the map 400 m from it.
RoadNetwork wide_crossing(double apart, bool actuated = true);

}  // namespace throng::test
