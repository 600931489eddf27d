// From OpenStreetMap's objects to the world's.
#pragma once

#include "io/osm/osm_data.hpp"
#include "world/map.hpp"
#include "world/obstacles.hpp"
#include "world/plan.hpp"

namespace throng {

StreetPlan streets_in(const OsmData& data, const Projection& projection, DrivingSide side,
                      ImportReport& report);
std::vector<TurnRestriction> restrictions_in(const OsmData& data, ImportReport& report);
std::vector<Building> buildings_in(const OsmData& data, const Projection& projection, ImportReport& report);
/// The larger ones first, so that the smaller are drawn over them.
std::vector<Area> areas_in(const OsmData& data, const Projection& projection);
std::vector<Footway> footways_in(const OsmData& data, const Projection& projection);

}  // namespace throng
