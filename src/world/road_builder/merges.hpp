// Where two one-way streets become one: who gets which lanes, and the acceleration lanes of on-ramps.
#pragma once

#include "world/road_builder/draft.hpp"

namespace throng {

/// Gives each on-ramp of a motorway or a trunk road a lane of its own that ends further on, unless the map
/// has one or the next junction leaves no room.
void add_acceleration_lanes(Draft& draft, ImportReport& report);

/// The general lanes of `next` that `approach` may lead into. Where a merge has lanes for both of its
/// streets, each keeps to its own.
IndexRange lanes_open_to(const Draft& draft, const Site& junction, LinkEnd approach, LinkEnd next);

/// Whether the junction is such a merge, with no sign that asks either street to give way.
bool runs_side_by_side(const Draft& draft, const Site& junction);

}  // namespace throng
