// [[road]], [[building]] and [[picture]].
#include <filesystem>

#include "core/error.hpp"
#include "io/scenario/tables.hpp"
#include "world/road_builder/line.hpp"

namespace throng {
namespace {

void require_room_for(const DrawnRoad& road, const std::vector<DrawnRoad>& others) {
    constexpr double kLongestRoad = 100'000;  // m
    size_t points = road.points.size();
    for (const DrawnRoad& other : others) points += other.points.size();
    if (others.size() >= kMostDrawnRoads || points > kMostRoadPoints)
        throw InputError("there are more than the limit of {} roads, or of {} points in them",
                         kMostDrawnRoads, kMostRoadPoints);
    const double length = polyline_length(road.points);
    if (length < kShortestDrawnRoad || length > kLongestRoad) {
        throw InputError("{} is {:.1f} m long, and a road takes {} m to {} km", road.label(), length,
                         kShortestDrawnRoad, kLongestRoad / 1000);
    }
}

void declare_drawn_road(Fields& fields, DrawnRoad& road) {
    fields.optional("name", IdField{road.name});
    fields.required("points", road.points);
    if (fields.reading()) require_room_for(road, fields.scenario().roads);
    if (fields.reading() || road.lanes != 1)
        fields.optional("lanes", road.lanes, {.min = 1, .max = DrawnRoad::kMostLanes});
    if (fields.reading() || road.oneway) fields.optional("oneway", road.oneway);
    if (fields.reading() || road.limit != DrawnRoad::kUsualLimit)
        fields.optional("limit", road.limit, {.unit = "m/s", .min = 1, .max = 100});
}

void declare_building(Fields& fields, Building& building) {
    constexpr float kUsualHeight = 9;  // m
    if (fields.reading()) building = {{Polygon()}, kUsualHeight};
    fields.required("points", AreaField{building.rings.front()});
    building = building_from(building.rings.front(), building.height);
    if (fields.reading() || building.height != kUsualHeight)
        fields.optional("height", building.height, {.unit = "m", .min = 0.1, .max = 1000});
}

void declare_picture(Fields& fields, TracedPicture& picture) {
    fields.required("file", picture.file);
    fields.required("at", picture.at);
    fields.required("width", picture.width, {.unit = "m", .min = 0.1, .max = 1e6});
    if (!fields.reading()) return;
    const std::filesystem::path folder = std::filesystem::path(fields.scenario().path).parent_path();
    picture.file = std::filesystem::absolute("." / folder / picture.file).lexically_normal().string();
}

}  // namespace

void add_drawn_tables(std::vector<Table>& tables) {
    tables.push_back(list_table("road", [](auto& all) -> auto& { return all.roads; }, declare_drawn_road));
    tables.push_back(
        list_table("building", [](auto& all) -> auto& { return all.buildings; }, declare_building));
    tables.push_back(list_table("picture", [](auto& all) -> auto& { return all.pictures; }, declare_picture));
}

}  // namespace throng
