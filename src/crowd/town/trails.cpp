#include "crowd/town/trails.hpp"

namespace throng::crowd {
namespace {

// In metres.
constexpr double kShapeTolerance = 0.12;
constexpr float kVergeWidth = 1.6F;
constexpr double kSquareSpacing = 0.69 * kJoinReach;  // so that the diagonals are joined too
constexpr double kPoolMargin = 3;       // so that a join round a corner passes it with room to spare
constexpr double kWidestSquare = 1500;  // a wider one has a stray node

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

bool covers(const Area& area, Point p) {
    const auto holds = [&](const Polygon& ring) { return polygon_contains(ring, p); };
    return std::ranges::count_if(area.rings, holds) % 2 == 1;
}

bool is_by_pool(const Area& pool, Point p) {
    const Polygon& rim = pool.rings.front();
    for (size_t n = 0; n < rim.size(); ++n) {
        if (distance_to_segment(p, rim[n], rim[(n + 1) % rim.size()]) < kPoolMargin) return true;
    }
    return polygon_contains(rim, p);
}

struct Water {
    Box box;
    const Area* area = nullptr;
};

/// Water that reaches beyond the square is no pool on it: the square is then a bridge or a pier.
void add_square(const Area& square, std::span<const Water> waters, std::vector<Trail>& trails) {
    const Box box = bounds_of(square.rings.front());
    if (glm::length(box.size()) > kWidestSquare) return;
    std::vector<const Area*> pools;
    for (const Water& water : waters) {
        if (box.contains(water.box.min) && box.contains(water.box.max)) pools.push_back(water.area);
    }
    const glm::ivec2 spots(box.size() / kSquareSpacing + 1.0);
    Trail& trail = trails.emplace_back(Trail{.half_width = kSquareSpacing / 2, .is_line = false});
    for (int row = 0; row < spots.y; ++row) {
        for (int column = 0; column < spots.x; ++column) {
            const Point p = box.min + (Point(column, row) + 0.5) * kSquareSpacing;
            const auto is_near = [&](const Area* pool) { return is_by_pool(*pool, p); };
            if (covers(square, p) && std::ranges::none_of(pools, is_near)) trail.points.push_back(p);
        }
    }
}

void add_squares(std::span<const Area> areas, std::vector<Trail>& trails) {
    std::vector<Water> waters;
    for (const Area& area : areas) {
        if (area.kind == AreaKind::Water && !area.rings.empty())
            waters.push_back({bounds_of(area.rings.front()), &area});
    }
    for (const Area& area : areas) {
        if (area.kind == AreaKind::Square && !area.rings.empty()) add_square(area, waters, trails);
    }
}

}  // namespace

Line shape_of(const RoadNetwork& network, const Path& path) {
    Line line;
    for (const PathVertex& vertex : network.vertices_of(path)) line.push_back(path.origin + Point(vertex.at));
    return simplified(line, kShapeTolerance);
}

std::vector<Trail> trails_of(const Map& map) {
    std::vector<Trail> trails;
    const auto is_paved = [](const Road& road) { return road.pavement > 0; };
    add_pavements(map.network, std::ranges::none_of(map.network.roads, is_paved), trails);
    for (const Footway& footway : map.footways) {
        if (footway.points.empty()) continue;
        trails.push_back({simplified(footway.points, kShapeTolerance), footway.width / 2, footway.layer});
    }
    add_squares(map.areas, trails);
    return trails;
}

}  // namespace throng::crowd
