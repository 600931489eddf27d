// Lane lines, turn arrows and zebra crossings.
#include <utility>

#include "view/render/map_paint.hpp"
#include "view/render/palette.hpp"

namespace throng {
namespace {

constexpr double kLineWidth = 0.14;  // m
constexpr float kLinePixels = 0.15F;

struct LaneLine {
    double left = 0;  ///< m from the middle of the lane
    Colour colour;
    bool dashed = false;
};

void paint_lane_line(Brush& brush, const RoadNetwork& network, const Path& path, const LaneLine& line,
                     Detail detail) {
    constexpr float kDashPeriod = 6;  // m
    constexpr float kDashLength = 2.4F;
    if (!line.dashed || detail != Detail::Close) {
        brush.stroke(offset_line(line_of(network, path, tolerance_of(detail)), line.left),
                     {line.colour.with_opacity(line.dashed ? 0.55F : 1), kLineWidth, kLinePixels});
        return;
    }
    const auto beside = [&](float distance) {
        const Pose pose = network.pose_at(path, distance);
        return pose.at + left_of(direction(pose.heading)) * line.left;
    };
    const int dashes = static_cast<int>(std::round(path.length / kDashPeriod));
    for (int i = 0; i < dashes; ++i) {
        const float middle = (i + 0.5F) * path.length / dashes;
        brush.stroke(beside(middle - kDashLength / 2), beside(middle + kDashLength / 2),
                     {line.colour, kLineWidth, kLinePixels});
    }
}

/// One arrow for all the lane's turns, a little before its stop line.
void paint_arrow(Brush& brush, const RoadNetwork& network, const Lane& lane) {
    constexpr float kSetBack = 7;  // m, of its tail
    if (lane.path.length < kSetBack + 3) return;
    const Pose pose = network.pose_at(lane.path, lane.path.length - kSetBack);
    const Point ahead = direction(pose.heading);
    const auto place = [&](Point p) { return pose.at + ahead * p.x + left_of(ahead) * p.y; };
    const Pen pen{paint::kMarking, 0.18};
    const auto head = [&](Point base, Point along) {
        const Point across = left_of(glm::normalize(along)) * 0.3;
        const std::array triangle{Polygon{place(base - across), place(base + along), place(base + across)}};
        brush.fill(triangle, paint::kMarking);
        brush.stroke(triangle[0], {paint::kMarking, 0, 0.7F}, true);
    };

    std::array<bool, 4> turns{};
    for (const uint32_t movement : lane.movements)
        turns[static_cast<size_t>(network.movements[movement].turn)] = true;
    if (turns[static_cast<size_t>(Turn::Straight)]) {
        brush.stroke(place({0, 0}), place({2.9, 0}), pen);
        head({2.8, 0}, {1.2, 0});
    }
    for (const auto& [turn, side] : {std::pair{Turn::Left, 1.0}, std::pair{Turn::Right, -1.0}}) {
        if (!turns[static_cast<size_t>(turn)]) continue;
        brush.stroke(std::array{place({0, 0}), place({1.3, 0}), place({1.75, 0.18 * side}),
                                place({2.05, 0.55 * side})},
                     pen);
        head({2.02, 0.5 * side}, {0.45, 0.7 * side});
    }
}

}  // namespace

void paint_road_markings(GroundMesh& mesh, const RoadNetwork& network, uint32_t index, Detail detail) {
    const Road& road = network.roads[index];
    Brush brush = mesh.brush(Coat::Marking, deck_of(road.layer));
    const double inward = inward_sign(network);
    const Junction& ahead = network.junctions[road.to];
    const bool arrows = detail == Detail::Close && ahead.arms > 2 &&
                        (road.lanes.count > 1 || ahead.control == JunctionControl::Light);
    const bool edge_lines = detail == Detail::Close && road.road_class <= RoadClass::Trunk;
    constexpr double kEdgeInset = 0.25;  // m

    for (const uint32_t lane_index : road.lanes) {
        const Lane& lane = network.lanes[lane_index];
        const double edge = inward * lane.width / 2;
        const auto line = [&](const LaneLine& which) {
            paint_lane_line(brush, network, lane.path, which, detail);
        };
        if (arrows) paint_arrow(brush, network, lane);
        if (edge_lines && lane_index == road.lanes.first) line({inward * kEdgeInset - edge, paint::kMarking});
        if (road.lanes.contains(lane_index + 1)) {
            line({edge, paint::kMarking, lane.inner != kNone});
        } else if (road.opposite == kNone) {
            if (edge_lines) line({edge - inward * kEdgeInset, paint::kMarking});
        } else if (road.opposite > index && road.road_class < RoadClass::Living) {
            line(
                {edge, paint::kCentreLine, road.lanes.count + network.roads[road.opposite].lanes.count == 2});
        }
    }
}

void paint_through_lines(Brush brush, const RoadNetwork& network, const Junction& junction, Detail detail) {
    if (junction.crossings.count > 0) return;
    uint32_t last_lane = kNone;
    for (const uint32_t index : junction.movements) {
        const Movement& movement = network.movements[index];
        const Lane& from = network.lanes[movement.from];
        const Road& road = network.roads[from.road];
        const bool through =
            junction.arms == 2 || (road.opposite == kNone && movement.turn == Turn::Straight &&
                                   road.road_class <= RoadClass::Trunk);
        if (!through || movement.control != Control::NoStop || from.inner == kNone ||
            network.lanes[movement.to].inner == kNone)
            continue;
        if (std::exchange(last_lane, movement.from) == movement.from) continue;
        paint_lane_line(brush, network, movement.path,
                        {inward_sign(network) * from.width / 2, paint::kMarking, true}, detail);
    }
}

void paint_crossing(GroundMesh& mesh, const Crossing& crossing, Detail detail) {
    constexpr double kStripe = 0.5;  // m, and as much between two
    const double length = glm::distance(crossing.a, crossing.b);
    if (!crossing.marked || crossing.layer < 0 || detail >= Detail::Far || length < 2 * kStripe) return;
    Brush brush = mesh.brush(Coat::Marking, deck_of(crossing.layer));
    if (detail == Detail::Near) {
        brush.stroke(crossing.a, crossing.b, {paint::kMarking.with_opacity(0.42F), crossing.width * 0.85});
        return;
    }
    const Point across = left_of(crossing.b - crossing.a) / length * (crossing.width * 0.85 / 2);
    const int stripes = static_cast<int>(length / (2 * kStripe));
    for (int i = 0; i < stripes; ++i) {
        const Point middle = glm::mix(crossing.a, crossing.b, (i + 0.5) / stripes);
        brush.stroke(middle - across, middle + across, {paint::kMarking, kStripe});
    }
}

}  // namespace throng
