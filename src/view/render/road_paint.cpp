// Road surfaces, kerbs and pavements.
#include "view/render/map_paint.hpp"
#include "view/render/palette.hpp"

namespace throng {
namespace {

constexpr double kKerbWidth = 0.22;  // m
/// Surfaces overlap by this many pixels, so that no seam shows between them.
constexpr float kSeamPixels = 0.9F;

Pen kerb_pen(int deck) {
    // Half of it is covered by the asphalt.
    return {deck > 0 ? paint::kParapet : paint::kKerb, 2 * kKerbWidth, kSeamPixels + 0.8F};
}

/// One side of a road: `outward` is +1 if that is the left side of `lane`, else −1.
void paint_verge(GroundMesh& mesh, const RoadNetwork& network, const Road& road, const Lane& lane,
                 double outward, Detail detail) {
    const int deck = deck_of(road.layer);
    const Line line = line_of(network, lane.path, tolerance_of(detail));
    const auto beside = [&](double gap) { return offset_line(line, outward * (lane.width / 2 + gap)); };
    if (deck > 0) {
        mesh.brush(Coat::Path, deck).stroke(beside(road.pavement), {paint::kShadow, 2.2, 1});
        mesh.brush(Coat::Kerb, deck).stroke(beside(road.pavement), kerb_pen(deck));
    }
    if (road.pavement > 0) {
        mesh.brush(Coat::Pavement, deck).stroke(beside(road.pavement / 2), {paint::kPavement, road.pavement});
    }
    if (detail == Detail::Close) mesh.brush(Coat::Kerb, deck).stroke(beside(0), kerb_pen(0));
}

void paint_road_as_line(GroundMesh& mesh, const RoadNetwork& network, uint32_t index, Detail detail) {
    const Road& road = network.roads[index];
    if (road.opposite < index || (detail == Detail::Regional && road.road_class == RoadClass::Service))
        return;
    Line line = road_axis(network, road, tolerance_of(detail));
    double width = road_width(network, road);
    if (road.opposite != kNone) {
        const double other = road_width(network, network.roads[road.opposite]);
        if (detail == Detail::Far) line = offset_line(line, inward_sign(network) * other / 2);
        width += other;
    }
    const bool major = road.road_class <= RoadClass::Secondary;
    const bool lesser = road.road_class > RoadClass::Tertiary;
    Pen pen{paint::kAsphalt, width, major ? 0.9F : 0.4F};
    if (lesser) pen = {paint::kLesserRoad, width, 0.25F};
    mesh.brush(lesser ? Coat::Kerb : Coat::Asphalt).stroke(line, pen);
}

/// A faint trace of where the road goes on.
void paint_tunnel(GroundMesh& mesh, const RoadNetwork& network, const Road& road, Detail detail) {
    mesh.brush(Coat::Path)
        .stroke(road_axis(network, road, tolerance_of(detail)),
                {paint::kTunnel, road_width(network, road), 0.3F});
}

/// What the roads that meet at a junction say of it.
struct JunctionSetting {
    int lowest = 0;
    int highest = 0;
    float pavement = 0;
};

JunctionSetting setting_of(const RoadNetwork& network, const Junction& junction) {
    JunctionSetting setting{junction.layer, junction.layer};
    for (const uint32_t movement : junction.movements) {
        for (const uint32_t lane : {network.movements[movement].from, network.movements[movement].to}) {
            const Road& road = network.roads[network.lanes[lane].road];
            setting = {std::min<int>(setting.lowest, road.layer), std::max<int>(setting.highest, road.layer),
                       std::max(setting.pavement, road.pavement)};
        }
    }
    return setting;
}

void paint_island(GroundMesh& mesh, const Junction& junction, int deck) {
    constexpr int kCorners = 32;
    std::array<Polygon, 1> disc;
    for (int i = 0; i < kCorners; ++i)
        disc[0].push_back(junction.centre + direction(kTau * i / kCorners) * double{junction.island});
    Brush brush = mesh.brush(Coat::Marking, deck);
    brush.fill(disc, paint::kGreen);
    brush.stroke(disc[0], {paint::kKerb, kKerbWidth, 1}, true);
}

}  // namespace

Line line_of(const RoadNetwork& network, const Path& path, double tolerance) {
    Line line;
    for (const PathVertex& vertex : network.vertices_of(path)) line.push_back(path.origin + Point(vertex.at));
    return simplified(line, tolerance);
}

double road_width(const RoadNetwork& network, const Road& road) {
    double width = 0;
    for (const uint32_t lane : road.lanes) width += network.lanes[lane].width;
    return width;
}

Line road_axis(const RoadNetwork& network, const Road& road, double tolerance) {
    const Lane& kerb_lane = network.lanes[road.lanes.first];
    Line line = offset_line(line_of(network, kerb_lane.path, tolerance / 2),
                            inward_sign(network) * (road_width(network, road) - kerb_lane.width) / 2);
    if (line.size() < 2) return line;
    // Straight on, as far as abreast of the junction's centre.
    const auto extend = [](Point& end, Point neighbour, Point centre) {
        const Point onward = glm::normalize(end - neighbour);
        end += onward * std::max(glm::dot(centre - end, onward), 0.0);
    };
    extend(line.front(), line[1], network.junctions[road.from].centre);
    extend(line.back(), line[line.size() - 2], network.junctions[road.to].centre);
    return simplified(line, tolerance / 2);
}

void paint_road(GroundMesh& mesh, const RoadNetwork& network, uint32_t index, Detail detail) {
    const Road& road = network.roads[index];
    if (road.lanes.count == 0) return;
    if (road.layer < 0) {
        paint_tunnel(mesh, network, road, detail);
        return;
    }
    if (detail >= Detail::Far) {
        paint_road_as_line(mesh, network, index, detail);
        return;
    }
    const double inward = inward_sign(network);
    for (const uint32_t lane_index : road.lanes) {
        const Lane& lane = network.lanes[lane_index];
        const bool for_cars = (lane.allowed & mask_of(VehicleClass::Passenger, VehicleClass::Bus)) != 0;
        // Each lane's line strays on its own, so it reaches under its neighbour.
        const bool has_neighbour = road.lanes.contains(lane_index + 1) || road.opposite != kNone;
        const double overlap = has_neighbour ? 2 * tolerance_of(detail) + 0.1 : 0;
        mesh.brush(Coat::Asphalt, deck_of(road.layer))
            .stroke(offset_line(line_of(network, lane.path, tolerance_of(detail)), inward * overlap / 2),
                    {for_cars ? paint::kAsphalt : paint::kPavement, lane.width + overlap, kSeamPixels});
    }
    paint_verge(mesh, network, road, network.lanes[road.lanes.first], -inward, detail);
    if (road.opposite == kNone) {
        paint_verge(mesh, network, road, network.lanes[road.lanes.first + road.lanes.count - 1], inward,
                    detail);
    }
    paint_road_markings(mesh, network, index, detail);
}

void paint_junction(GroundMesh& mesh, const RoadNetwork& network, const Junction& junction, Detail detail) {
    if (detail >= Detail::Far) return;
    const JunctionSetting setting = setting_of(network, junction);
    if (setting.highest < 0) return;
    const int deck = deck_of(setting.lowest);
    Brush asphalt = mesh.brush(Coat::Asphalt, deck);

    Polygon corners;
    for (const Vec2 corner : network.outline_of(junction)) corners.push_back(junction.centre + Point(corner));
    const std::array outline{simplified(corners, tolerance_of(detail))};
    if (outline[0].size() < 3) {
        for (const uint32_t index : junction.movements) {
            const Movement& movement = network.movements[index];
            asphalt.stroke(line_of(network, movement.path, tolerance_of(detail)),
                           {paint::kAsphalt, network.lanes[movement.from].width, kSeamPixels});
        }
        return;
    }
    if (setting.pavement > 0)
        mesh.brush(Coat::Pavement, deck).stroke(outline[0], {paint::kPavement, 2 * setting.pavement}, true);
    if (detail == Detail::Close) mesh.brush(Coat::Kerb, deck).stroke(outline[0], kerb_pen(0), true);
    asphalt.fill(outline, paint::kAsphalt);
    asphalt.stroke(outline[0], {paint::kAsphalt, 0.04, kSeamPixels + 0.2F}, true);
    if (junction.island > 0) paint_island(mesh, junction, deck);
    paint_through_lines(mesh.brush(Coat::Marking, deck), network, junction, detail);
}

}  // namespace throng
