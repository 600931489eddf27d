// The paint that changes while the simulation runs.
#include "view/render/draw_list.hpp"
#include "view/render/map_paint.hpp"
#include "view/render/palette.hpp"

namespace throng {
namespace {

void paint_stop_line(GroundMesh& mesh, const Shot& shot, const StopLine& line) {
    const RoadNetwork& network = shot.frame.world.map->network;
    const Lane& lane = network.lanes[line.lane];
    const bool close = shot.camera.eye || shot.camera.metres_per_pixel < 0.4;
    if (!close && line.control != Control::Light && line.control != Control::AlwaysStop) return;
    const Pose pose = network.pose_at(lane.path, lane.path.length - 0.25F);
    if (!shot.sees(pose.at, lane.width)) return;
    const Point across = left_of(direction(pose.heading)) * (lane.width / 2 - 0.1);
    Brush brush = mesh.brush(Coat::Marking, deck_of(network.roads[lane.road].layer));
    if (line.control == Control::GiveWay) {
        for (const double from : {-0.9, -0.4, 0.1, 0.6}) {
            brush.stroke(pose.at + across * from, pose.at + across * (from + 0.3), {paint::kMarking, 0.3});
        }
        return;
    }
    Pen pen{paint::kMarking, 0.4};
    if (line.control == Control::AlwaysStop) pen = {paint::kLamps[0], 0.45, 1};
    if (line.control == Control::Light && !shot.camera.eye)
        pen = {paint::kLamps.at(lamp_of(line.aspect)), 0.45, 1.2F};
    brush.stroke(pose.at - across, pose.at + across, pen);
}

/// Colours a whole road. From afar the two directions of a street are pushed apart, so that both show.
void tint_road(GroundMesh& mesh, const Shot& shot, uint32_t index, Colour colour) {
    const RoadNetwork& network = shot.frame.world.map->network;
    const Road& road = network.roads[index];
    if (road.layer < 0 || road.lanes.count == 0) return;
    const double pixel = shot.camera.eye ? 0.02 : shot.camera.metres_per_pixel;
    const double real_width = road_width(network, road);
    const double width = std::max(real_width * 0.8, (pixel < 6 ? 3 : 2) * pixel);
    Line line = road_axis(network, road, pixel / 2);
    if (line.size() < 2) return;
    if (road.opposite != kNone && width > real_width)
        line = offset_line(line, inward_sign(network) * (real_width - width) / 2);
    mesh.brush(Coat::Marking, deck_of(road.layer)).stroke(line, {colour, width});
}

void paint_vehicle_shadows(GroundMesh& mesh, const Shot& shot) {
    constexpr double kReach = 90;  // m
    Brush brush = mesh.brush(Coat::Shadow, kDecks - 1);
    for (const AgentKind kind : {AgentKind::Vehicle, AgentKind::Player}) {
        for (const MovingBody& moving : shot.frame.of(kind)) {
            const Point centre = moving.centre_at(shot.lag);
            if (moving.body.layer < 0 || glm::distance(centre, shot.origin()) > kReach) continue;
            const Point half = direction(moving.heading_at(shot.lag)) * (moving.body.length / 2 + 0.1);
            brush.stroke(centre - half, centre + half,
                         {paint::kShadow.with_opacity(0.45F), moving.body.width + 0.3});
        }
    }
}

void paint_walls(GroundMesh& mesh, const Shot& shot, std::span<const Wall> walls, Colour colour) {
    const Pen pen{colour, 0.04, 2};
    for (const Wall& wall : walls) {
        const double length = glm::distance(wall.a, wall.b);
        if (length == 0 || !shot.sees((wall.a + wall.b) / 2.0, length)) continue;
        const Point cap =
            (wall.b - wall.a) / length * (pen.width + pen.pixels * shot.camera.metres_per_pixel) / 2.0;
        mesh.brush(Coat::Building, kDecks - 1).stroke(wall.a - cap, wall.b + cap, pen);
    }
}

/// Treads that darken toward the foot, between two side walls.
void paint_stair(GroundMesh& mesh, const Shot& shot, const Stair& stair) {
    constexpr double kTread = 0.28;  // m
    constexpr double kMostTreads = 200;
    if (!shot.sees(stair.foot, stair.length() + stair.width)) return;
    const std::array<Point, 4> corners = stair.corners();
    const auto treads = static_cast<int>(std::min(std::ceil(stair.length() / kTread), kMostTreads));
    for (int i = 0; i < treads; ++i) {
        const Point from = glm::mix(stair.foot, stair.head, static_cast<double>(i) / treads);
        const Point to = glm::mix(stair.foot, stair.head, (i + 0.8) / treads);
        mesh.brush(Coat::Shadow)
            .stroke(from, to, {paint::kWall.with_opacity(0.45F - 0.3F * i / treads), stair.width});
    }
    if (!shot.camera.eye)
        paint_walls(mesh, shot, std::array{Wall{corners[1], corners[2]}, Wall{corners[3], corners[0]}},
                    paint::kWall);
}

}  // namespace

void paint_outside(const Shot& shot, GroundMesh& mesh) {
    mesh.reset(shot.origin());
    const Box seen = shot.camera.visible_area().grown(10);
    const Box& bounds = shot.frame.world.bounds;
    if (bounds.empty()) return;
    const Box inside{glm::clamp(bounds.min, seen.min, seen.max), glm::clamp(bounds.max, seen.min, seen.max)};
    for (const Box& outside :
         {Box{seen.min, {inside.min.x, seen.max.y}}, Box{{inside.max.x, seen.min.y}, seen.max},
          Box{{inside.min.x, seen.min.y}, {inside.max.x, inside.min.y}},
          Box{{inside.min.x, inside.max.y}, {inside.max.x, seen.max.y}}}) {
        mesh.brush(Coat::Outside).fill(outside, paint::kOutside);
    }
}

void paint_overlay(const Shot& shot, GroundMesh& mesh) {
    const Frame& frame = shot.frame;
    mesh.reset(shot.origin());

    if (frame.floor != 0 || (frame.heat_map != HeatMap::None && !frame.world.map->network.roads.empty())) {
        // The map steps back behind another floor, and so that a heat map reads as its legend does.
        const Box seen = shot.camera.visible_area();
        const Point half{seen.size().x, 0};
        mesh.brush(Coat::Base)
            .stroke(seen.centre() - half, seen.centre() + half,
                    {paint::kGround.with_opacity(frame.floor != 0 ? 0.8F : 0.6F), 2 * seen.size().y});
    }
    for (const RoadCongestion& road : frame.congestion)
        tint_road(mesh, shot, road.road, ramp_of(HeatMap::Congestion).at(100 * road.share));
    for (const uint32_t road : frame.closed_roads)
        tint_road(mesh, shot, road, paint::kLamps[0].with_opacity(0.55F));
    for (const StopLine& line : frame.stop_lines) paint_stop_line(mesh, shot, line);
    for (const Stair& stair : frame.stairs) paint_stair(mesh, shot, stair);
    if (shot.options.places) {
        for (const Polygon& goal : frame.goals) {
            mesh.brush(Coat::Shadow).wash({&goal, 1}, paint::kTeal.with_opacity(0.25F));
            mesh.brush(Coat::Shadow).stroke(goal, {paint::kTeal, 0.02, 1.5F}, true);
        }
    }
    if (shot.camera.eye) {
        mesh.brush(Coat::Base).fill(shot.camera.visible_area().grown(10), paved(paint::kEarth));
        paint_vehicle_shadows(mesh, shot);
        return;
    }
    paint_walls(mesh, shot, frame.world.obstacles.placed_walls(),
                paint::kWall.with_opacity(frame.floor == 0 ? 1 : 0.12F));
    paint_walls(mesh, shot, frame.floor_walls, paint::kWall);
}

}  // namespace throng
