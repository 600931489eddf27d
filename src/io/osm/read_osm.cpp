#include "io/osm/read_osm.hpp"

#include <algorithm>
#include <filesystem>

#include "core/error.hpp"
#include "io/files.hpp"
#include "io/map_extent.hpp"
#include "io/osm/driving_side.hpp"
#include "io/osm/osm_features.hpp"

namespace throng {
namespace {

constexpr double kMapMargin = 20;  // m of ground round all that a map holds
constexpr double kShareToRead = 0.15;

OsmData read_objects(const std::string& path) {
    const bool is_pbf = read_start(path, 32).find("OSMHeader") != std::string::npos;
    OsmData data = is_pbf ? read_osm_pbf(path) : read_osm_xml(path);
    data.index();
    if (data.nodes.empty()) {
        throw InputError("{}: {}", path,
                         data.ways.empty()
                             ? "the map is empty"
                             : "has ways but not their nodes: with Overpass, end the query with 'out geom;'");
    }
    return data;
}

/// The median, which stray nodes do not move. Longitudes are taken from one of them, so that the 180th
/// meridian is no seam.
LatLon middle_of(const std::vector<OsmNode>& nodes) {
    const double reference = nodes[nodes.size() / 2].place.lon;
    const auto median = [&](const auto& measure) {
        std::vector<double> values(nodes.size());
        std::ranges::transform(nodes, values.begin(), measure, &OsmNode::place);
        const auto middle = values.begin() + static_cast<std::ptrdiff_t>(values.size() / 2);
        std::ranges::nth_element(values, middle);
        return *middle;
    };
    const double east = median([&](LatLon place) { return std::remainder(place.lon - reference, 360.0); });
    // Rounded, so that the same map gives the same numbers in whichever format and order it comes.
    const auto rounded = [](double angle) { return std::round(angle * 1e3) / 1e3; };
    return {rounded(median([](LatLon place) { return place.lat; })),
            rounded(std::remainder(reference + east, 360.0))};
}

DrivingSide side_of(const OsmData& data, const WorldParams& params, Map& map) {
    if (params.driving_side == SideChoice::Auto) return guess_driving_side(data, *map.projection, map.report);
    return params.driving_side == SideChoice::Left ? DrivingSide::Left : DrivingSide::Right;
}

Box bounds_of_content(const StreetPlan& plan, std::span<const Building> buildings,
                      std::span<const Footway> footways) {
    Box box;
    for (const PlanWay& way : plan.ways) {
        for (const uint32_t node : way.nodes) box.add(plan.nodes[node].at);
    }
    for (const Building& building : buildings) box.add(bounds_of(building.rings.front()));
    if (!box.empty()) return box;
    for (const Footway& footway : footways) box.add(bounds_of(footway.points));
    return box;
}

/// A node on the other side of the Earth may have no place in the projection.
bool lies_near(const Box& bounds, std::span<const Point> points) {
    return std::ranges::all_of(points, [&](Point point) { return bounds.grown(kWidestMap).contains(point); });
}

bool belongs_to(const Box& bounds, std::span<const Point> points) {
    return bounds.meets(bounds_of(points)) && lies_near(bounds, points);
}

}  // namespace

World read_osm(const std::string& path, const WorldParams& params, const LoadProgress& progress,
               std::span<const DrawnRoad> roads) {
    if (progress) progress("reading the map", 0);
    Map map{.attribution = "© OpenStreetMap contributors"};
    StreetPlan plan;
    std::vector<Building> buildings;
    {
        const OsmData data = read_objects(path);
        map.projection = Projection::centred_on(middle_of(data.nodes));
        map.report.add_count(Outcome::LeftOut, "objects that the file marks as deleted", data.deleted);
        plan = streets_in(data, *map.projection, side_of(data, params, map), map.report);
        buildings = buildings_in(data, *map.projection, map.report);
        map.footways = footways_in(data, *map.projection);
        map.areas = areas_in(data, *map.projection);
    }
    const Box content = bounds_of_content(plan, buildings, map.footways);
    if (content.empty()) throw InputError("{}: the map has no roads, buildings or footways", path);
    require_map_within_limit(content, path);
    const Box bounds = content.grown(kMapMargin);
    std::erase_if(map.footways, [&](const Footway& footway) { return !belongs_to(bounds, footway.points); });
    std::erase_if(map.areas, [&](const Area& area) {
        return !std::ranges::all_of(area.rings, [&](const Polygon& ring) {
            return lies_near(bounds, ring);
        }) || !belongs_to(bounds, area.rings.front());
    });
    map.report.add_count(Outcome::Read, "footways", map.footways.size());
    map.report.add_count(Outcome::Read, "parks, woods, trees, waters and squares", map.areas.size());

    add_drawn_roads(plan, roads, map.report);
    map.network = build_network(std::move(plan), map.report, [&](std::string_view doing, double share) {
        if (progress) progress(doing, kShareToRead + (1 - kShareToRead) * share);
    });
    if (map.network.roads.empty())
        map.report.warn(fmt::format("{} has no roads that vehicles can use.",
                                    std::filesystem::path(path).filename().string()));
    return {.bounds = bounds,
            .map = std::make_shared<const Map>(std::move(map)),
            .obstacles = Obstacles(std::move(buildings))};
}

}  // namespace throng
