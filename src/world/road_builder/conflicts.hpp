// What follows from the geometry of a network's movements.
#pragma once

#include "world/road_network.hpp"

namespace throng {

/// Finds each junction's conflicts, as yet with nobody yielding, and the movements that its crossings span.
void add_conflicts(RoadNetwork& network);

/// Whether two vehicles on the one movement could touch, because its path comes round to itself.
bool meets_itself(const RoadNetwork& network, const Movement& movement);

/// Takes each class off the lanes and movements from which it could neither go on nor leave the map.
void close_traps(RoadNetwork& network);

}  // namespace throng
