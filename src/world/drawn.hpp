// Roads and buildings that a scenario draws, in an empty field or on top of a map.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/archive.hpp"
#include "core/polyline.hpp"
#include "core/report.hpp"

namespace throng {

struct Building;
struct ImportReport;
struct StreetPlan;
struct World;

constexpr double kShortestDrawnRoad = 10;  // m
constexpr size_t kMostDrawnRoads = 2000;
constexpr size_t kMostRoadPoints = 20'000;  ///< of all roads together, and as many junctions
constexpr size_t kMostBuildingCorners = 2000;

struct DrawnRoad {
    static constexpr int kMostLanes = 6;
    static constexpr float kUsualLimit = 13.9F;

    Line points;  ///< of its middle
    std::string name;
    int lanes = 1;  ///< each way
    bool oneway = false;
    float limit = kUsualLimit;  ///< m/s

    /// For messages: "the road 'Mill Lane'", or "the road from (0, 5) to (90, 5)".
    std::string label() const;

    bool operator==(const DrawnRoad&) const = default;
    void transfer(Archive& archive);
};

/// Makes a node wherever a road crosses or touches a street at ground level, or itself. A stretch that lies
/// on another street is left out, with a warning. Throws InputError past kMostRoadPoints.
void add_drawn_roads(StreetPlan& plan, std::span<const DrawnRoad> roads, ImportReport& report);

/// Once the network is built: widens the world to hold the roads, and takes away the buildings in their way.
/// Returns a warning for each road that did not get its lanes.
Messages make_way_for(std::span<const DrawnRoad> roads, World& world);

/// Throws InputError, saying why, unless the corners enclose an area and no two sides cross.
Building building_from(Polygon outline, float height);

}  // namespace throng
