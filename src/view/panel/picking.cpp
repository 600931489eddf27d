#include "view/panel/picking.hpp"

#include "view/panel/panel_state.hpp"

namespace throng::ui {
namespace {

bool covers(const RoadNetwork& network, const Junction& junction, Point place, double reach) {
    constexpr double kWidestJunction = 150;  // m
    const double distance = glm::distance(junction.centre, place);
    if (distance > kWidestJunction + reach) return false;
    const std::span<const Vec2> outline = network.outline_of(junction);
    return distance <= reach ||
           polygon_contains(Polygon(outline.begin(), outline.end()), place - junction.centre);
}

}  // namespace

std::optional<AgentPick> agent_at(const Frame& frame, double lag, Point place, double reach,
                                  std::optional<AgentKind> only) {
    std::optional<AgentPick> nearest;
    for (size_t index = 0; index < frame.bodies.size(); ++index) {
        const auto kind = static_cast<AgentKind>(index);
        if (only && kind != *only) continue;
        for (const MovingBody& moving : frame.of(kind)) {
            if (!Box::around(place, reach + moving.body.length).contains(moving.centre_at(lag))) continue;
            const double distance = distance_to(body_at(moving, lag), place);
            if (distance >= reach && (nearest || distance > 0)) continue;
            reach = distance;
            nearest = AgentPick{kind, moving.body.id};
        }
    }
    return nearest;
}

Selection street_at(const RoadNetwork& network, Point place, double reach) {
    Selection nearest;
    double least = std::numeric_limits<double>::infinity();
    for (uint32_t index = 0; index < network.junctions.size(); ++index) {
        const Junction& junction = network.junctions[index];
        const bool has_choice = junction.arms >= 3 || junction.control != JunctionControl::NoStop;
        const double distance = glm::distance(junction.centre, place);
        if (!has_choice || distance >= least || !covers(network, junction, place, reach)) continue;
        least = distance;
        nearest = JunctionPick{index};
    }
    if (nearest != Selection{}) return nearest;

    for (const Lane& lane : network.lanes) {
        if (glm::distance(lane.path.origin, place) > lane.path.length + lane.width + reach) continue;
        const double distance =
            glm::distance(network.point_at(lane.path, network.nearest_on(lane.path, place)), place);
        if (distance >= least || distance > lane.width / 2 + reach) continue;
        least = distance;
        nearest = RoadPick{lane.road};
    }
    return nearest;
}

}  // namespace throng::ui
