#include "io/scenario/road_finder.hpp"

#include "core/error.hpp"
#include "core/function_ref.hpp"
#include "core/text.hpp"
#include "world/movement_names.hpp"

namespace throng {
namespace {

/// m from its place, at which a trip may begin or end if no nearer road will do.
constexpr double kFurthestZoneRoad = 1000;

BoxGrid grid_of(size_t count, FunctionRef<Box(uint32_t)> box_of) {
    std::vector<Box> boxes(count);
    for (uint32_t i = 0; i < count; ++i) boxes[i] = box_of(i);
    return {boxes, kFurthestFromRoad};
}

/// Nearest first.
std::vector<Reach::Choice> all_near(const BoxGrid& grid, Point place, double radius, std::string_view kind,
                                    FunctionRef<Point(uint32_t)> nearest_point_of) {
    std::vector<Reach::Choice> near;
    grid.for_each(Box::around(place, radius), [&](uint32_t i) {
        const double distance = glm::distance(nearest_point_of(i), place);
        if (distance <= radius) near.emplace_back(distance, i);
    });
    if (near.empty())
        throw InputError("no {} lies within {} m of ({:.1f}, {:.1f})", kind, radius, place.x, place.y);
    std::ranges::sort(near);
    return near;
}

/// An OpenStreetMap road's id is WAY#INDEX, and the index shifts when an import makes other roads of the map.
/// Returns the road of that way with the nearest index, or kNone.
uint32_t renumbered(const RoadNetwork& network, std::string_view id) {
    const std::vector<std::string_view> parts = split_at(id, '#');
    const std::optional<double> way = parse_number(parts.front());
    const std::optional<double> index = parse_number(parts.back());
    if (parts.size() != 2 || !way || !index || *way == 0) return kNone;
    std::pair nearest{std::numeric_limits<double>::infinity(), kNone};
    for (uint32_t road = 0; road < network.roads.size(); ++road) {
        if (static_cast<double>(network.roads[road].osm_way) == *way)
            nearest = std::min(nearest, {std::abs(road - *index), road});
    }
    return nearest.second;
}

}  // namespace

uint32_t RoadFinder::road_named(const std::string& id) {
    if (ids_.empty()) {
        for (uint32_t road = 0; road < network_.roads.size(); ++road)
            ids_.emplace(network_.id_of(road), road);
    }
    const auto found = ids_.find(id);
    if (found != ids_.end()) return found->second;
    const uint32_t road = renumbered(network_, id);
    if (road == kNone) throw InputError("the map has no road '{}'", id);
    warnings_.push_back(fmt::format("the map has no road '{}', so {} stands for it; check its direction", id,
                                    network_.describe_road(road)));
    ids_.emplace(id, road);
    return road;
}

uint32_t RoadFinder::road_near(Point place) {
    return roads_round(place, kFurthestFromRoad).front().second;
}

std::vector<Reach::Choice> RoadFinder::roads_round(const TripEnd& end, double radius) {
    if (const auto* road = std::get_if<uint32_t>(&end)) return {{0, *road}};
    const Point place = std::get<Point>(end);
    const auto kerb_of = [&](uint32_t road) { return network_.lanes[network_.roads[road].lanes.first].path; };
    if (!roads_)
        roads_ =
            grid_of(network_.roads.size(), [&](uint32_t road) { return network_.bounds_of(kerb_of(road)); });
    return all_near(*roads_, place, radius, "road", [&](uint32_t road) {
        return network_.point_at(kerb_of(road), network_.nearest_on(kerb_of(road), place));
    });
}

uint32_t RoadFinder::junction_near(Point place) {
    const auto centre_of = [&](uint32_t junction) { return network_.junctions[junction].centre; };
    if (!junctions_)
        junctions_ =
            grid_of(network_.junctions.size(), [&](uint32_t i) { return Box::around(centre_of(i), 0); });
    return all_near(*junctions_, place, kFurthestFromRoad, "junction", centre_of).front().second;
}

uint32_t RoadFinder::junction_named(const std::string& id) {
    if (junction_ids_.empty()) {
        for (uint32_t junction = 0; junction < network_.junctions.size(); ++junction)
            junction_ids_.emplace(junction_id(network_, junction), junction);
    }
    const auto found = junction_ids_.find(id);
    if (found == junction_ids_.end()) throw InputError("the map has no junction '{}'", id);
    return found->second;
}

Reach::Ends RoadFinder::roads_for_trip(const TripEnd& from, const TripEnd& to, ClassMask classes,
                                       ClassMask fallback) {
    if (std::holds_alternative<uint32_t>(from) && std::holds_alternative<uint32_t>(to))
        return {std::get<uint32_t>(from), std::get<uint32_t>(to)};
    Reach::Ends nearest;
    for (const double radius : {kFurthestFromRoad, kFurthestZoneRoad}) {
        const std::vector<Reach::Choice> origins = roads_round(from, radius);
        const std::vector<Reach::Choice> destinations = roads_round(to, radius);
        nearest = {origins.front().second, destinations.front().second};
        for (const ClassMask wanted : {classes, fallback}) {
            Reach& reach = reaches_.try_emplace(wanted, network_, wanted).first->second;
            const std::optional<Reach::Ends> joined = reach.nearest_joined(origins, destinations);
            if (!joined) continue;
            trips_moved_far_ += radius > kFurthestFromRoad ? 1 : 0;
            return *joined;
        }
    }
    return nearest;
}

}  // namespace throng
