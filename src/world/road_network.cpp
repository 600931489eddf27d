#include "world/road_network.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace throng {
namespace {

constexpr float kSidewaysAcceleration = 4.0F;  // m/s²
constexpr float kTurningAcceleration = 5.5F;   // m/s², as in SUMO's networks
constexpr float kLeastBendSpeed = 3.0F;        // m/s

}  // namespace

float bend_speed(float radius) {
    return std::max(std::sqrt(kSidewaysAcceleration * radius), kLeastBendSpeed);
}

float turning_speed(const RoadNetwork& network, const Path& path) {
    constexpr float kMostCut = 1.3F;
    const auto [least, most] = std::ranges::minmax(network.vertices_of(path), {}, &PathVertex::heading);
    const float mean_radius = path.length / std::max(most.heading - least.heading, 1e-4F);
    const float radius = std::clamp(mean_radius, path.least_radius, kMostCut * path.least_radius);
    return bend_speed(radius * kTurningAcceleration / kSidewaysAcceleration);
}

bool RoadNetwork::is_exit(uint32_t road) const {
    return std::ranges::all_of(roads[road].lanes, [&](uint32_t lane) { return lanes[lane].is_exit(); });
}

Box RoadNetwork::bounds_of(const Path& path) const {
    Box box;
    for (const PathVertex& vertex : vertices_of(path)) box.add(path.origin + Point(vertex.at));
    return box;
}

float RoadNetwork::nearest_on(const Path& path, Point p) const {
    return nearest_distance(vertices_of(path), Vec2(p - path.origin));
}

float RoadNetwork::abreast(uint32_t lane, float distance, uint32_t other) const {
    const Path& here = lanes[lane].path;
    const Path& there = lanes[other].path;
    if (here.length == there.length || here.vertices.count != there.vertices.count) {
        return distance * (there.length / here.length);
    }
    // The lanes of a road are offset from one line, vertex by vertex.
    const size_t row = segment_at(vertices_of(here), distance);
    const auto from = vertices_of(here).subspan(row);
    const auto to = vertices_of(there).subspan(row);
    const float run = from[1].distance - from[0].distance;
    const float share = run > 0 ? (distance - from[0].distance) / run : 0;
    return to[0].distance + (to[1].distance - to[0].distance) * share;
}

std::string RoadNetwork::id_of(uint32_t road) const {
    if (roads[road].id != 0) return texts[roads[road].id];
    return roads[road].osm_way != 0 ? fmt::format("{}#{}", roads[road].osm_way, road) : std::to_string(road);
}

std::string RoadNetwork::describe_road(uint32_t road) const {
    const std::string& name = texts[roads[road].name];
    return name.empty() ? "road " + id_of(road) : fmt::format("{} (road {})", name, id_of(road));
}

double RoadNetwork::lane_kilometres() const {
    double metres = 0;
    for (const Lane& lane : lanes) metres += lane.path.length;
    return metres / 1000;
}

Path RoadNetwork::add_path(std::span<const Pose> poses) {
    std::vector<PathVertex> table;
    tabulate(poses, table);
    return add_path(poses.front().at, table);
}

Path RoadNetwork::add_path(Point origin, std::span<const PathVertex> table) {
    constexpr float kLeastLength = 0.01F;
    const IndexRange range{static_cast<uint32_t>(vertices.size()), static_cast<uint32_t>(table.size())};
    vertices.insert(vertices.end(), table.begin(), table.end());
    vertices.back().distance = std::max(vertices.back().distance, kLeastLength);
    return {origin, range, vertices.back().distance, least_radius_of(table)};
}

uint32_t RoadNetwork::add_text(std::string text) {
    if (text.empty()) return 0;
    texts.push_back(std::move(text));
    return static_cast<uint32_t>(texts.size() - 1);
}

void RoadNetwork::index_movements() {
    for (Lane& lane : lanes) lane.movements = lane.incoming = {};
    for (uint32_t i = 0; i < movements.size(); ++i) {
        IndexRange& leaving = lanes[movements[i].from].movements;
        if (leaving.count++ == 0) leaving.first = i;
        ++lanes[movements[i].to].incoming.count;
    }
    uint32_t first = 0;
    for (Lane& lane : lanes) {
        lane.incoming.first = first;
        first += std::exchange(lane.incoming.count, 0);
    }
    incoming.resize(movements.size());
    for (uint32_t i = 0; i < movements.size(); ++i) {
        IndexRange& arriving = lanes[movements[i].to].incoming;
        incoming[arriving.first + arriving.count++] = i;
    }
}

void RoadNetwork::transfer(Archive& archive) {
    archive("roads", roads, "lanes", lanes, "movements", movements, "conflicts", conflicts, "junctions",
            junctions, "plans", plans, "crossings", crossings, "crossing_spans", crossing_spans, "incoming",
            incoming, "vertices", vertices, "outlines", outlines, "texts", texts, "side", side,
            "banned_routes", banned_routes, "movement_rules", movement_rules);
}

}  // namespace throng
