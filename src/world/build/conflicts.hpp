// What follows from the geometry of a network's movements.
#pragma once

#include "world/road_network.hpp"

namespace throng {

/// Finds each junction's conflicts, as yet with nobody yielding, and the movements that its crossings span.
void add_conflicts(RoadNetwork& network);

/// Takes each class off the lanes and movements from which it could neither go on nor leave the map.
void close_traps(RoadNetwork& network);

}  // namespace throng
