// Connections, with the lanes that carry them across their junctions, become movements.
#pragma once

#include "io/sumo/net.hpp"

namespace throng::sumo {

constexpr size_t kMostLinks = 256;  ///< of one junction, as in SUMO

/// A lane inside a junction, or a crossing.
struct InnerLane {
    std::vector<Point> shape;
    float speed = 0;
    float width = 0;
    ClassMask allowed = 0;
    uint32_t next = kNone;     ///< the inner lane that it leads into
    uint32_t crossed = kNone;  ///< a crossing's place among the crossings
};

struct Connection {
    Movement movement;
    MovementRules rules;
    LinkControl link;
    uint32_t via = kNone;
};

/// Each connection, followed by copies that lead into the other lanes of an edge too short to change on.
std::vector<Connection> with_shortcuts(const RoadNetwork& network, std::span<const Connection> connections);

/// `lane_order` has each junction's incoming lanes as its table lists them. `path` is for messages.
void add_movements(std::span<Connection> connections, std::span<const InnerLane> inner,
                   std::span<const std::vector<uint32_t>> lane_order, const std::string& path, Net& net);

}  // namespace throng::sumo
