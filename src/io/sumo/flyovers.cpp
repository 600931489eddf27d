#include <algorithm>

#include "core/box_grid.hpp"
#include "io/sumo/net.hpp"

namespace throng::sumo {
namespace {

bool kerb_lanes_cross(const RoadNetwork& network, const Road& first, const Road& second) {
    const Path& a = network.lanes[first.lanes.first].path;
    const Path& b = network.lanes[second.lanes.first].path;
    const auto own = network.vertices_of(a);
    const auto other = network.vertices_of(b);
    const Point shift = b.origin - a.origin;
    for (size_t i = 1; i < own.size(); ++i) {
        for (size_t j = 1; j < other.size(); ++j) {
            if (segment_crossing(own[i - 1].at, own[i].at, shift + Point(other[j - 1].at),
                                 shift + Point(other[j].at)))
                return true;
        }
    }
    return false;
}

}  // namespace

void raise_flyovers(RoadNetwork& network) {
    constexpr double kCell = 100;
    constexpr int kHighestLayer = 5;
    std::vector<Box> boxes;
    boxes.reserve(network.roads.size());
    for (const Road& road : network.roads)
        boxes.push_back(network.bounds_of(network.lanes[road.lanes.first].path));
    const BoxGrid grid(boxes, kCell);
    for (uint32_t i = 0; i < network.roads.size(); ++i) {
        Road& road = network.roads[i];
        grid.for_each(boxes[i], [&](uint32_t j) {
            const Road& other = network.roads[j];
            const bool meet = road.from == other.from || road.from == other.to || road.to == other.from ||
                              road.to == other.to;
            if (j >= i || meet || road.layer > other.layer || !kerb_lanes_cross(network, road, other)) return;
            road.layer = static_cast<int8_t>(std::min(other.layer + 1, kHighestLayer));
        });
    }
}

}  // namespace throng::sumo
