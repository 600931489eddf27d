#include "traffic/routing/graph.hpp"

#include <algorithm>
#include <ranges>

namespace throng::driving {
namespace {

/// s that a driver expects to lose at a junction.
float expected_wait(const Movement& movement) {
    constexpr float kTurningBack = 15;
    constexpr std::array<float, 5> kByControl{0, 0, 2, 4, 1.5F};
    return kByControl[static_cast<size_t>(movement.control)] +
           (movement.turn == Turn::Back ? kTurningBack : 0);
}

/// s across the junction and along the lane after it, on an empty map.
float seconds_over(const RoadNetwork& network, const Movement& movement) {
    constexpr float kLeastSpeed = 0.1F;
    const Lane& lane = network.lanes[movement.to];
    return movement.path.length / std::max(movement.speed_limit, kLeastSpeed) + expected_wait(movement) +
           lane.path.length / std::max(lane.speed_limit, kLeastSpeed);
}

/// The classes whose longest bodies have room for that many changes, from the start of the lane.
ClassMask classes_for_changes(const Layout& layout, uint32_t lane, int changes) {
    const auto fits = [&](const DesignBody& body) {
        return layout.changes_from(lane, 0, body.length) >= changes;
    };
    if (fits(kLargeBody)) return kAllClasses;
    return fits(kSmallBody) ? kAllClasses & ~kLargeClasses : 0;
}

/// Visits what `start` reaches that is not yet `seen`, each node after all that it leads to.
template <class Visit>
void depth_first(const Lists<RouteEdge>& edges, ClassMask access, uint32_t start, std::vector<uint8_t>& seen,
                 const Visit& visit) {
    if (seen[start]) return;
    seen[start] = 1;
    std::vector<std::pair<uint32_t, uint32_t>> stack{{start, 0}};
    while (!stack.empty()) {
        auto& [node, tried] = stack.back();
        if (tried == edges[node].size()) {
            visit(node);
            stack.pop_back();
            continue;
        }
        const RouteEdge& edge = edges[node][tried++];
        if ((edge.allowed & access) == 0 || seen[edge.node]) continue;
        seen[edge.node] = 1;
        stack.emplace_back(edge.node, 0);
    }
}

}  // namespace

RouteGraph::RouteGraph(const RoadNetwork& network, const Layout& layout) : node_of(network.lanes.size()) {
    seconds_.reserve(network.movements.size());
    for (const Movement& movement : network.movements) seconds_.push_back(seconds_over(network, movement));
    std::vector<uint32_t> lane_of;
    for (uint32_t road = 0; road < network.roads.size(); ++road) {
        const IndexRange lanes = network.roads[road].lanes;
        const bool whole = std::ranges::all_of(lanes, [&](uint32_t lane) {
            return layout.lanes[lane].outward + layout.lanes[lane].inward + 1U == lanes.count &&
                   classes_for_changes(layout, lane, static_cast<int>(lanes.count) - 1) == kAllClasses;
        });
        for (const uint32_t lane : lanes) {
            if (!whole || lane == lanes.first) {
                road_of.push_back(road);
                lane_of.push_back(lane);
            }
            node_of[lane] = road_of.size() - 1;
        }
    }
    std::vector<std::pair<uint32_t, RouteEdge>> edges;
    for (uint32_t node = 0; node < size(); ++node) {
        const LaneLayout& own = layout.lanes[lane_of[node]];
        const size_t first = edges.size();
        for (uint32_t lane = lane_of[node] - own.outward; lane <= lane_of[node] + own.inward; ++lane) {
            const ClassMask able =
                classes_for_changes(layout, lane_of[node], std::abs(static_cast<int>(lane - lane_of[node])));
            for (const uint32_t movement : able == 0 ? IndexRange{} : layout.lanes[lane].movements) {
                RouteEdge edge = edge_of(layout, movement);
                edge.allowed &= able;
                const auto same = std::find_if(edges.begin() + first, edges.end(), [&](const auto& known) {
                    return known.second.node == edge.node;
                });
                if (same == edges.end()) {
                    edges.emplace_back(node, edge);
                } else {
                    same->second.allowed |= edge.allowed;
                }
            }
        }
    }
    out = {size(), edges};
    if (!network.banned_routes.empty()) add_bans(network);
}

void RouteGraph::add_bans(const RoadNetwork& network) {
    bans_ = BanMatcher(network.banned_routes);
    node_shifts_.resize(bans_.states().size());
    std::vector<std::pair<uint32_t, uint32_t>> meanings;  // by node: the one that it copies, and its state
    meanings.reserve(size());
    for (uint32_t node = 0; node < size(); ++node) meanings.emplace_back(node, bans_.next(0, road_of[node]));
    for (uint32_t state = 0; state < node_shifts_.size(); ++state) {
        if (bans_.states()[state].depth < 2 || bans_.pending(state) != state) continue;
        const uint32_t road = bans_.states()[state].road;
        const IndexRange lanes = network.roads[road].lanes;
        node_shifts_[state] = size() - node_of[lanes.first];
        for (uint32_t node = node_of[lanes.first]; node <= node_of[lanes.first + lanes.count - 1]; ++node) {
            further_nodes.emplace(road, size());
            road_of.push_back(road);
            meanings.emplace_back(node, state);
        }
    }
    std::vector<std::pair<uint32_t, RouteEdge>> edges;
    for (uint32_t node = 0; node < size(); ++node) {
        const auto [original, state] = meanings[node];
        for (const RouteEdge& edge : out[original]) edges.emplace_back(node, in_state(state, edge));
    }
    std::erase_if(edges, [](const auto& entry) { return entry.second.allowed == 0; });
    out = {size(), edges};
}

RouteEdge RouteGraph::in_state(uint32_t state, RouteEdge edge) const {
    if (state == 0) return edge;
    const uint32_t next = bans_.next(state, edge.road);
    edge.allowed &= ~bans_.states()[next].barred;
    edge.node += node_shifts_[bans_.pending(next)];
    return edge;
}

std::span<const uint32_t> RouteGraph::binding_part(std::span<const uint32_t> driven) const {
    return driven.last(std::max(bans_.states()[bans_.pending(bans_.after(driven))].depth, 1U));
}

Lists<RouteEdge> RouteGraph::reversed() const {
    std::vector<std::pair<uint32_t, RouteEdge>> edges;
    for (uint32_t node = 0; node < size(); ++node) {
        for (RouteEdge edge : out[node]) {
            const uint32_t to = std::exchange(edge.node, node);
            edges.emplace_back(to, edge);
        }
    }
    return {size(), edges};
}

RouteEdge RouteGraph::edge_of(const Layout& layout, uint32_t movement) const {
    const Connector& connector = layout.connectors[movement];
    return {node_of[connector.to], connector.to_road, connector.allowed, seconds_[movement]};
}

std::vector<uint8_t> RouteGraph::leading_to(std::span<const uint8_t> goals, ClassMask access) const {
    const Lists<RouteEdge> in = reversed();
    std::vector<uint8_t> seen(size());
    for (uint32_t node = 0; node < size(); ++node) {
        if (goals[node] != 0) depth_first(in, access, node, seen, [](uint32_t /*done*/) {});
    }
    return seen;
}

// Kosaraju's two passes.
std::vector<uint8_t> RouteGraph::core(const RoadNetwork& network, ClassMask access) const {
    std::vector<uint32_t> finished;
    std::vector<uint8_t> seen(size());
    for (uint32_t node = 0; node < size(); ++node) {
        depth_first(out, access, node, seen, [&](uint32_t done) { finished.push_back(done); });
    }
    std::ranges::fill(seen, 0);
    const Lists<RouteEdge> in = reversed();
    std::vector<uint32_t> part;
    std::vector<uint32_t> largest;
    double longest = 0;
    for (const uint32_t start : finished | std::views::reverse) {
        part.clear();
        double length = 0;
        depth_first(in, access, start, seen, [&](uint32_t node) {
            part.push_back(node);
            length += network.lanes[network.roads[road_of[node]].lanes.first].path.length;
        });
        const bool loops = part.size() > 1 || std::ranges::any_of(out[start], [&](const RouteEdge& edge) {
                               return edge.node == start && (edge.allowed & access) != 0;
                           });
        if (!loops || length <= longest) continue;
        longest = length;
        std::swap(largest, part);
    }
    std::vector<uint8_t> marks(size());
    for (const uint32_t node : largest) marks[node] = 1;
    return marks;
}

}  // namespace throng::driving
