// The network as a graph for routing. A node is a road whose lanes can all be reached from each other, or
// else one lane as it is entered. So every path through the graph can be driven, lane changes included, by
// the classes that its edges allow. A road in the middle of a banned route has further nodes, for those who
// have driven the start of that route.
#pragma once

#include <cstdint>
#include <vector>

#include "core/prefetch.hpp"
#include "traffic/net/layout.hpp"
#include "traffic/routing/bans.hpp"

namespace throng::driving {

struct RouteEdge {
    uint32_t node = 0;
    uint32_t road = 0;  ///< the one that the edge leads into
    ClassMask allowed = 0;
    float seconds = 0;  ///< across the junction and along that road, on an empty map
};

struct RouteGraph {
    RouteGraph() = default;
    RouteGraph(const RoadNetwork& network, const Layout& layout);

    size_t size() const { return road_of.size(); }
    RouteEdge edge_of(const Layout& layout, uint32_t movement) const;
    void fetch_edge(uint32_t movement) const { fetch_at(movement, seconds_); }
    /// `edge`, into a node of `node_of`, for one who has come by `driven`.
    RouteEdge after(std::span<const uint32_t> driven, RouteEdge edge) const {
        return in_state(bans_.after(driven), edge);
    }
    /// The last roads of `driven` that bear on where one may go next; one at least.
    std::span<const uint32_t> binding_part(std::span<const uint32_t> driven) const;
    /// By node: the edges into it, with `node` the one they leave.
    Lists<RouteEdge> reversed() const;
    /// Marks the nodes of the largest part, by length, in which `access` can get from anywhere to anywhere.
    std::vector<uint8_t> core(const RoadNetwork& network, ClassMask access) const;

    /// Marks the nodes from which `access` can get to one of the marked `goals`.
    std::vector<uint8_t> leading_to(std::span<const uint8_t> goals, ClassMask access) const;

    std::vector<uint32_t> node_of;  ///< by lane
    std::vector<uint32_t> road_of;  ///< by node
    Lists<RouteEdge> out;
    std::multimap<uint32_t, uint32_t> further_nodes;  ///< by road

private:
    void add_bans(const RoadNetwork& network);
    RouteEdge in_state(uint32_t state, RouteEdge edge) const;

    BanMatcher bans_;
    std::vector<uint32_t> node_shifts_;  ///< by state: from a node of its road to its own copy of that
    std::vector<float> seconds_;         ///< by movement
};

}  // namespace throng::driving
