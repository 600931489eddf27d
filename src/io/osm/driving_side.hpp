#pragma once

#include "io/osm/osm_data.hpp"
#include "world/import_report.hpp"
#include "world/road_network.hpp"

namespace throng {

/// By coarse outlines of the countries that drive on the left: near a land border it can be wrong.
DrivingSide driving_side_at(LatLon place);

/// From the map's `driving_side` tags, else from the way its roundabouts turn, else from where it lies.
DrivingSide guess_driving_side(const OsmData& data, const Projection& projection, ImportReport& report);

}  // namespace throng
