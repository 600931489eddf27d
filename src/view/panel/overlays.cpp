#include "view/panel/map_pen.hpp"
#include "view/panel/parts.hpp"
#include "view/render/map_paint.hpp"

namespace throng::ui {
namespace {

/// The place `distance` along a polyline, and the direction there. Beyond its end it runs straight on.
Pose along_route(std::span<const Point> route, Pose start, double distance) {
    for (const Point next : route) {
        const double length = glm::distance(start.at, next);
        if (length < 1e-3) continue;
        start.heading = heading_of(next - start.at);
        if (distance <= length) break;
        distance -= length;
        start.at = next;
    }
    return {start.at + direction(start.heading) * distance, start.heading};
}

void overlay(const PanelState& panel, const MapPen& pen, const VehicleReport& vehicle) {
    const Body body = panel.selected_body().value_or(vehicle.body);
    const auto front_of = [](const Body& of) {
        return of.centre + direction<double>(of.heading) * (of.length / 2.0);
    };
    std::vector<Point> route{front_of(body)};
    route.insert(route.end(), vehicle.route.begin(), vehicle.route.end());
    pen.line(route, ink::kBlue, 2.5F);
    if (!vehicle.route.empty()) pen.dot(route.back(), 4, ink::kBlue);

    const double half_width = std::max(2.0, panel.metres_in(px(6)));
    const auto bar_at = [&](float distance, std::string_view text, ImU32 colour) {
        const Pose pose = along_route(route, {route.front(), body.heading}, distance);
        const Point side = left_of(direction(pose.heading)) * half_width;
        pen.line(pose.at - side, pose.at + side, colour, 3);
        if (distance > panel.metres_in(px(8))) pen.label(pose.at + (side.y > 0 ? side : -side), text, colour);
    };
    bar_at(vehicle.attributes.stop_distance, "stop distance", ink::kRed);
    bar_at(vehicle.attributes.brake_distance, "brake distance", ink::kAmber);

    const auto point_out = [&](uint32_t id, std::string_view text, ImU32 colour) {
        const MovingBody* other = id == kNone ? nullptr : panel.find({AgentKind::Vehicle, id});
        if (!other) return;
        pen.ring(body_at(*other, panel.lag), colour);
        if (other->body.length > panel.metres_in(px(24)))
            pen.label(other->centre_at(panel.lag), text, colour);
    };
    if (vehicle.leader != vehicle.waits_for) point_out(vehicle.leader, "leader", ink::kGreen);
    point_out(vehicle.waits_for, "waited for", ink::kPink);
    if (vehicle.waits_at_junction != kNone)
        pen.dot(panel.network().junctions[vehicle.waits_at_junction].centre, 4, ink::kPink);
}

/// Returns where the agent is drawn. Its neighbours are moved by as much as it is.
Point draw_neighbours(const PanelState& panel, const MapPen& pen, const Body& body, float sight,
                      std::span<const Point> neighbours) {
    constexpr size_t kMostLines = 300;
    const Point centre = panel.selected_body().value_or(body).centre;
    if (std::isfinite(sight) && sight > 0) pen.circle(centre, sight, ink::kBlue);
    if (sight < panel.metres_in(px(14))) return centre;
    for (size_t i = 0; i < neighbours.size(); i += 1 + neighbours.size() / kMostLines) {
        const Point neighbour = neighbours[i] + centre - body.centre;
        ImGui::GetWindowDrawList()->AddLine(im(panel.to_window(centre)), im(panel.to_window(neighbour)),
                                            faded(ink::kFillHover, 0.6F));
        pen.dot(neighbour, 2, ink::kBlue);
    }
    return centre;
}

void overlay(const PanelState& panel, const MapPen& pen, const BoidInspection& boid) {
    const Point centre = draw_neighbours(panel, pen, boid.body, boid.sight, boid.neighbours);
    const double reach = boid.reaction_distance;
    if (reach < panel.metres_in(px(10))) return;
    pen.circle(centre, reach, ink::kAmber);
    for (const double bearing : boid.bearings)
        pen.line(centre + direction(bearing) * (0.7 * reach), centre + direction(bearing) * (1.15 * reach),
                 ink::kRed, 2);
    if (boid.way_out)
        pen.arrow(centre, centre + direction<double>(*boid.way_out) * (1.5 * reach), ink::kGreen);
}

void overlay(const PanelState& panel, const MapPen& pen, const WalkerInspection& walker) {
    pen.line(walker.path, ink::kGreen, 2);
    if (!walker.path.empty()) pen.dot(walker.path.back(), 4, ink::kGreen);
    draw_neighbours(panel, pen, walker.body, walker.sight, walker.neighbours);
}

void overlay(const PanelState& panel, const MapPen& pen, const JunctionReport& report) {
    constexpr std::array kOfAspect{ink::kRed, ink::kAmber, faded(ink::kGreen, 0.55F), ink::kGreen};
    const RoadNetwork& network = panel.network();
    const Junction& junction = network.junctions[report.junction];
    double radius = panel.metres_in(px(10));
    for (const Vec2 corner : network.outline_of(junction))
        radius = std::max(radius, 1.1 * glm::length(corner));
    pen.circle(junction.centre, radius, ink::kText);
    if (radius < panel.metres_in(px(24))) return;
    for (uint32_t i = 0; i < junction.movements.count; ++i) {
        const Path& path = network.movements[junction.movements.first + i].path;
        const bool has_light = i < report.aspects.size();
        const ImU32 colour = has_light ? kOfAspect[static_cast<size_t>(report.aspects[i])] : ink::kBlue;
        if (has_light && report.aspects[i] == Aspect::Red) {
            pen.dot(path.origin, 3, colour);
        } else {
            pen.line(line_of(network, path, tolerance_of(Detail::Close)), colour);
        }
    }
}

void overlay(const PanelState& panel, const MapPen& pen, const RoadReport& report) {
    const RoadNetwork& network = panel.network();
    const ImU32 colour = report.closed ? ink::kRed : ink::kBlue;
    for (const uint32_t lane : network.roads[report.road].lanes) {
        const Path& path = network.lanes[lane].path;
        pen.line(line_of(network, path, tolerance_of(Detail::Close)), colour, 2);
        pen.arrow(network.point_at(path, path.length - 0.5F), network.point_at(path, path.length), colour);
    }
}

}  // namespace

void draw_overlays(const PanelState& panel) {
    const MapPen pen(panel);
    for (const GridlockLink& link : panel.report.gridlock) pen.arrow(link.from, link.to, ink::kPink);
    if (panel.report.inspected == panel.selection) {
        std::visit(
            [&](const auto& inspected) {
                if constexpr (requires { overlay(panel, pen, inspected); }) overlay(panel, pen, inspected);
            },
            panel.report.inspection);
    }
    if (const std::optional<Body> body = panel.selected_body()) pen.ring(*body, ink::kText);
    // Among hundreds of vehicles, one's own is hard to find again.
    for (const MovingBody& own : panel.report.frame.of(AgentKind::Player)) {
        if (own.body.length < panel.metres_in(px(16))) pen.ring(body_at(own, panel.lag), ink::kAmber);
    }
}

}  // namespace throng::ui
