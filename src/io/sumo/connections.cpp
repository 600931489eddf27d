#include "io/sumo/connections.hpp"

#include <algorithm>

#include "core/geometry.hpp"
#include "world/road_builder/line.hpp"

namespace throng::sumo {
namespace {

constexpr float kLongestLink = 2000;  // m

void lay_path(Connection& connection, std::span<const InnerLane> inner, RoadNetwork& network) {
    constexpr int kMostInnerLanes = 8;
    constexpr double kSamePlace = 0.05;
    Movement& movement = connection.movement;
    uint32_t via = connection.via;
    const Lane& from = network.lanes[movement.from];
    const Lane& to = network.lanes[movement.to];
    const Pose start = network.pose_at(from.path, from.path.length);
    const Pose end = network.pose_at(to.path, 0);
    movement.allowed &= from.allowed & to.allowed;
    // An internal junction, at which drivers wait, parts the way into two lanes.
    MovementRules& rules = connection.rules;
    rules.waits_inside = via != kNone && inner[via].next != kNone;
    if (rules.waits_inside) {
        const auto wait = static_cast<float>(polyline_length(inner[via].shape));
        rules.view = {rules.view.begin + wait, wait};
    }
    movement.speed_limit = via == kNone ? std::min(from.speed_limit, to.speed_limit) : inner[via].speed;
    std::vector<Point> shape{start.at};
    for (int i = 0; i < kMostInnerLanes && via != kNone && !connection.link.is_shortcut;
         ++i, via = inner[via].next) {
        movement.allowed &= inner[via].allowed;
        movement.speed_limit = std::min(movement.speed_limit, inner[via].speed);
        for (const Point p : inner[via].shape) {
            if (std::min(glm::distance(p, shape.back()), glm::distance(p, end.at)) > kSamePlace)
                shape.push_back(p);
        }
    }
    if (shape.back() != end.at) shape.push_back(end.at);
    std::vector<Pose> poses{start};
    if (shape.size() > 2) {
        for (const Hermite& piece : catmull_rom(shape)) flatten(piece, 2 * kSamePlace, poses);
        poses.back() = end;
    } else {
        curve_to(poses, end);
    }
    movement.path = network.add_path(poses);
    movement.path.least_radius = kStraightRadius;
}

/// A junction's table has a row for each connection: lane by lane as it lists them, and then as the file
/// does.
void number_requests(const Junction& junction, std::span<const uint32_t> lanes, Net& net) {
    const RoadNetwork& network = net.map.network;
    uint32_t row = 0;
    for (const uint32_t lane : lanes) {
        for (const uint32_t movement : junction.movements) {
            LinkControl& link = net.links[movement];
            if (network.movements[movement].from == lane) link.request = link.is_shortcut ? row - 1 : row++;
        }
    }
}

}  // namespace

void add_movements(std::span<Connection> connections, std::span<const InnerLane> inner,
                   std::span<const std::vector<uint32_t>> lane_order, const std::string& path, Net& net) {
    RoadNetwork& network = net.map.network;
    std::ranges::stable_sort(connections, {}, [](const Connection& one) {
        return std::pair(one.movement.junction, one.movement.from);
    });
    std::vector<size_t> links(network.junctions.size());
    for (const Connection& connection : connections) {
        if (++links[connection.movement.junction] > kMostLinks)
            throw InputError("{}: junction '{}' has more than the limit of {} connections", path,
                             network.texts[network.junctions[connection.movement.junction].id], kMostLinks);
    }
    for (Connection& connection : with_shortcuts(network, connections)) {
        Junction& junction = network.junctions[connection.movement.junction];
        if (junction.movements.count++ == 0)
            junction.movements.first = static_cast<uint32_t>(network.movements.size());
        lay_path(connection, inner, network);
        if (connection.movement.path.length > kLongestLink)
            throw InputError("{}: a way across junction '{}' is longer than the limit of {} m", path,
                             network.texts[junction.id], kLongestLink);
        network.movements.push_back(connection.movement);
        network.movement_rules.push_back(connection.rules);
        net.links.push_back(connection.link);
    }
    for (size_t i = 0; i < lane_order.size(); ++i) number_requests(network.junctions[i], lane_order[i], net);
    network.index_movements();
}

}  // namespace throng::sumo
