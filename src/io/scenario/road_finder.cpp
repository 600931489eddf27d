#include "io/scenario/road_finder.hpp"

#include "core/error.hpp"
#include "core/function_ref.hpp"

namespace throng {
namespace {

/// m: a place further than this from any road is taken for a mistake.
constexpr double kFurthestFromRoad = 250;

BoxGrid grid_of(size_t count, FunctionRef<Box(uint32_t)> box_of) {
    std::vector<Box> boxes(count);
    for (uint32_t i = 0; i < count; ++i) boxes[i] = box_of(i);
    return {boxes, kFurthestFromRoad};
}

uint32_t nearest_in(const BoxGrid& grid, Point place, std::string_view kind,
                    FunctionRef<Point(uint32_t)> nearest_point_of) {
    std::pair nearest{kFurthestFromRoad, kNone};
    grid.for_each(Box::around(place, kFurthestFromRoad), [&](uint32_t i) {
        nearest = std::min(nearest, {glm::distance(nearest_point_of(i), place), i});
    });
    if (nearest.second != kNone) return nearest.second;
    throw InputError("no {} lies within {} m of ({:.1f}, {:.1f})", kind, kFurthestFromRoad, place.x, place.y);
}

}  // namespace

uint32_t RoadFinder::road_named(const std::string& id) {
    if (ids_.empty()) {
        for (uint32_t road = 0; road < network_.roads.size(); ++road)
            ids_.emplace(network_.id_of(road), road);
    }
    const auto found = ids_.find(id);
    if (found == ids_.end()) throw InputError("the map has no road '{}'", id);
    return found->second;
}

uint32_t RoadFinder::road_near(Point place) {
    const auto kerb_of = [&](uint32_t road) { return network_.lanes[network_.roads[road].lanes.first].path; };
    if (!roads_)
        roads_ =
            grid_of(network_.roads.size(), [&](uint32_t road) { return network_.bounds_of(kerb_of(road)); });
    return nearest_in(*roads_, place, "road", [&](uint32_t road) {
        return network_.point_at(kerb_of(road), network_.nearest_on(kerb_of(road), place));
    });
}

uint32_t RoadFinder::junction_near(Point place) {
    const auto centre_of = [&](uint32_t junction) { return network_.junctions[junction].centre; };
    if (!junctions_)
        junctions_ =
            grid_of(network_.junctions.size(), [&](uint32_t i) { return Box::around(centre_of(i), 0); });
    return nearest_in(*junctions_, place, "junction", centre_of);
}

}  // namespace throng
