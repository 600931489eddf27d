// The roads and junctions that a scenario names, by place or by id.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <variant>

#include "core/box_grid.hpp"
#include "core/report.hpp"
#include "io/scenario/reach.hpp"

namespace throng {

/// m: a place further than this from any road is taken for a mistake.
constexpr double kFurthestFromRoad = 250;

/// Where a trip begins or ends: a road, or a place that stands for a road near it.
using TripEnd = std::variant<uint32_t, Point>;

/// Each method throws InputError if it finds nothing. An index is built when it is first needed.
class RoadFinder {
public:
    explicit RoadFinder(const RoadNetwork& network) : network_(network) {}

    uint32_t road_named(const std::string& id);
    /// By its kerb lane.
    uint32_t road_near(Point place);
    uint32_t junction_near(Point place);
    uint32_t junction_named(const std::string& id);

    /// The roads nearest to two ends that have a route between them for all of `classes`, or else for all of
    /// `fallback`. They are sought up to a kilometre away; if there are none, it returns the nearest of all.
    Reach::Ends roads_for_trip(const TripEnd& from, const TripEnd& to, ClassMask classes, ClassMask fallback);
    /// How many of those so far have had an end further than kFurthestFromRoad from its place.
    size_t trips_moved_far() const { return trips_moved_far_; }
    /// Of ids that the map no longer has.
    const Messages& warnings() const { return warnings_; }

private:
    /// Nearest first.
    std::vector<Reach::Choice> roads_round(const TripEnd& end, double radius);

    const RoadNetwork& network_;
    std::unordered_map<std::string, uint32_t> ids_;
    std::unordered_map<std::string, uint32_t> junction_ids_;
    std::map<ClassMask, Reach> reaches_;
    std::optional<BoxGrid> roads_;
    std::optional<BoxGrid> junctions_;
    size_t trips_moved_far_ = 0;
    Messages warnings_;
};

}  // namespace throng
