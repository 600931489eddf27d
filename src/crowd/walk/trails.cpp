#include "crowd/walk/trails.hpp"

namespace throng::crowd {
namespace {

// In metres.
constexpr double kShapeTolerance = 0.12;
constexpr double kKerbClearance = 0.25;
constexpr double kWallClearance = 0.4;
constexpr float kVergeWidth = 1.6F;
constexpr double kSquareSpacing = 0.69 * kJoinReach;  // so that the diagonals are joined too
constexpr double kWidestSquare = 1500;                // a wider one has a stray node
constexpr double kAsphaltCell = 12;

Line shape_of(const RoadNetwork& network, const Path& path) {
    Line line;
    for (const PathVertex& vertex : network.vertices_of(path)) line.push_back(path.origin + Point(vertex.at));
    return simplified(line, kShapeTolerance);
}

double distance_between(Point a, Point b, Point c, Point d) {
    if (segment_crossing(a, b, c, d)) return 0;
    return std::min({distance_to_segment(a, c, d), distance_to_segment(b, c, d), distance_to_segment(c, a, b),
                     distance_to_segment(d, a, b)});
}

/// Where the longest car lies while it cuts the corner of a tight turn, whose own width is `width`.
std::vector<Wall> cut_corners(const RoadNetwork& network, const Movement& movement, float width) {
    constexpr float kStep = 1.5F;  // m
    const Path& before = network.lanes[movement.from].path;
    const float length = movement.path.length;
    const auto point_at = [&](float along) {
        if (along < 0) return network.point_at(before, before.length + along);
        if (along > length) return network.point_at(network.lanes[movement.to].path, along - length);
        return network.point_at(movement.path, along);
    };
    std::vector<Wall> bodies;
    for (int step = 0; movement.turn != Turn::Straight && step * kStep <= length; ++step) {
        const float middle = step * kStep;
        const Wall body{point_at(middle - kSmallBody.length / 2), point_at(middle + kSmallBody.length / 2)};
        if (distance_to_segment(point_at(middle), body.a, body.b) >
            (width - kSmallBody.width) / 2 + kKerbClearance)
            bodies.push_back(body);
    }
    return bodies;
}

/// Where a map shows no footway and no pavement, people walk on the edges of its roads.
float pavement_of(const Road& road, bool verges) {
    return verges && road.road_class != RoadClass::Motorway ? kVergeWidth : road.pavement;
}

void add_pavements(const RoadNetwork& network, bool verges, std::vector<Trail>& trails) {
    const double kerb_side = network.side == DrivingSide::Right ? -1 : 1;
    std::vector<float> round_junction(network.junctions.size());
    for (const Road& road : network.roads) {
        const float width = pavement_of(road, verges);
        if (width <= 0 || road.lanes.count == 0) continue;
        const auto add_beside = [&](const Lane& lane, double side) {
            const Line line = offset_line(shape_of(network, lane.path), side * (lane.width + width) / 2);
            trails.push_back({line, width / 2, road.layer});
        };
        add_beside(network.lanes[road.lanes.first], kerb_side);
        if (road.opposite == kNone)
            add_beside(network.lanes[road.lanes.first + road.lanes.count - 1], -kerb_side);
        for (const uint32_t end : {road.from, road.to}) {
            if (end != kNone) round_junction[end] = std::max(round_junction[end], width);
        }
    }
    for (size_t index = 0; index < network.junctions.size(); ++index) {
        const Junction& junction = network.junctions[index];
        Line outline;
        for (const Vec2 corner : network.outline_of(junction))
            outline.push_back(junction.centre + Point(corner));
        outline = simplified(outline, kShapeTolerance);
        if (round_junction[index] <= 0 || outline.size() < 3) continue;
        Trail& ring = trails.emplace_back(Trail{{}, round_junction[index] / 2, junction.layer});
        for (size_t n = 0; n <= outline.size(); ++n) {
            const size_t corner = n % outline.size();
            ring.points.push_back(outline[corner] -
                                  mitre_at(outline, corner, true) * double{ring.half_width});
        }
    }
}

void add_square(const Area& square, std::vector<Trail>& trails) {
    const Box box = bounds_of(square.rings.front());
    if (glm::length(box.size()) > kWidestSquare) return;
    const glm::ivec2 spots(box.size() / kSquareSpacing + 1.0);
    for (int row = 0; row < spots.y; ++row) {
        for (int column = 0; column < spots.x; ++column) {
            const Point p = box.min + (Point(column, row) + 0.5) * kSquareSpacing;
            const auto holds = [&](const Polygon& ring) { return polygon_contains(ring, p); };
            if (std::ranges::count_if(square.rings, holds) % 2 == 1)
                trails.push_back({{p}, kSquareSpacing / 2, 0});
        }
    }
}

}  // namespace

std::vector<Trail> trails_of(const Map& map) {
    std::vector<Trail> trails;
    const auto is_paved = [](const Road& road) { return road.pavement > 0; };
    add_pavements(map.network, std::ranges::none_of(map.network.roads, is_paved), trails);
    for (const Footway& footway : map.footways) {
        if (footway.points.empty()) continue;
        trails.push_back({simplified(footway.points, kShapeTolerance), footway.width / 2, footway.layer});
    }
    for (const Area& area : map.areas) {
        if (area.kind == AreaKind::Square && !area.rings.empty()) add_square(area, trails);
    }
    return trails;
}

Streetscape::Streetscape(const World& world)
    : bounds_(world.bounds.grown(-kWallClearance)), buildings_(world.obstacles) {
    buildings_.replace({}, {});
    const RoadNetwork& network = world.map->network;
    std::vector<Box> boxes;
    const auto add = [&](const Asphalt& piece) {
        asphalt_.push_back(piece);
        boxes.push_back(Box::spanning(piece.a, piece.b).grown(piece.half_width));
    };
    const auto pave = [&](const Path& path, float width, int8_t layer) {
        const Line line = shape_of(network, path);
        for (size_t n = 1; n < line.size(); ++n) add({line[n - 1], line[n], width / 2, layer});
    };
    for (const Lane& lane : network.lanes) pave(lane.path, lane.width, network.roads[lane.road].layer);
    for (const Movement& movement : network.movements) {
        const float width = std::min(network.lanes[movement.from].width, network.lanes[movement.to].width);
        const int8_t layer = network.junctions[movement.junction].layer;
        pave(movement.path, width, layer);
        for (const Wall& body : cut_corners(network, movement, width))
            add({body.a, body.b, kSmallBody.width / 2, layer});
    }
    grid_ = BoxGrid(boxes, kAsphaltCell);
}

bool Streetscape::is_clear(Point a, Point b, int8_t layer) const {
    thread_local std::vector<uint32_t> found;
    found.clear();
    find_asphalt(a, b, layer, kKerbClearance, found);
    return found.empty() && is_clear_of_walls(a, b);
}

bool Streetscape::is_clear_of_walls(Point a, Point b) const {
    bool clear = bounds_.contains(a) && bounds_.contains(b);
    buildings_.for_each_wall(Box::spanning(a, b).grown(kWallClearance), [&](const Wall& wall) {
        clear = clear && distance_between(a, b, wall.a, wall.b) >= kWallClearance;
    });
    return clear && !buildings_.is_solid(a);
}

void Streetscape::find_asphalt(Point a, Point b, int8_t layer, double reach,
                               std::vector<uint32_t>& found) const {
    grid_.for_each(Box::spanning(a, b).grown(reach), [&](uint32_t index) {
        const Asphalt& piece = asphalt_[index];
        if (piece.layer == layer && distance_between(a, b, piece.a, piece.b) < piece.half_width + reach)
            found.push_back(index);
    });
}

}  // namespace throng::crowd
