// Where a map's walkers may stroll: its pavements, footways, squares and crossings as one graph. A city has
// millions of nodes and links, so they are packed, and a link's shape is worked out when it is asked for.
#pragma once

#include <vector>

#include "core/ids.hpp"
#include "crowd/town/streetscape.hpp"

namespace throng::crowd {

/// m: how far a walker may stray from the link that it follows.
constexpr float kLeash = 2.5F;

/// A link's index is that of its first node, and in these last bits its place among the links of that.
constexpr uint32_t kLinkBits = 5;
constexpr uint32_t kMostLinks = (1U << kLinkBits) - 1;

enum class WayKind : uint8_t {
    Path,
    Shortcut,  ///< it only joins two ways, and no map shows it
    Crossing
};

struct WayNode {
    static constexpr float kWidthUnit = 0.05F;  // m

    Spot spot{};        ///< in the Streetscape's frame
    int16_t level = 0;  ///< see kStorey; it follows the layer by a ramp
    int8_t layer = 0;
    uint8_t half_width : 7 = 0;
    bool is_on_island : 1 = false;  ///< between two carriageways, with little room
};

/// One direction of a straight way.
struct WayLink {
    uint32_t from = 0;
    uint32_t to = 0;
    uint32_t crossing = kNone;  ///< of the road network
    Point start{};
    Point end{};
    Vec2 along{1, 0};
    float length = 0;
    float half_width = 0;
    bool shortcut = false;
};

struct Ways {
    /// Where a link leads.
    class Edge {
    public:
        Edge() = default;
        Edge(uint32_t to, WayKind kind) : bits_(to << 2U | static_cast<uint32_t>(kind)) {}

        uint32_t to() const { return bits_ >> 2U; }
        WayKind kind() const { return static_cast<WayKind>(bits_ & 3U); }

    private:
        uint32_t bits_ = 0;
    };

    const Streetscape* streets = nullptr;
    std::vector<WayNode> nodes;
    LargeVector<Edge> edges;            ///< in order of their first nodes
    LargeVector<uint32_t> first_edges;  ///< by node, and one beyond
    std::vector<uint32_t> crossings;    ///< of the road network. The last nodes are their ends, two by two
    bool has_levels = false;

    Point place_of(uint32_t node) const { return streets->frame().point_at(nodes[node].spot); }
    IndexRange links_from(uint32_t node) const {
        return {node << kLinkBits, first_edges[node + 1] - first_edges[node]};
    }
    bool has_link(uint32_t link) const {
        return start_of(link) < nodes.size() && links_from(start_of(link)).contains(link);
    }
    static uint32_t start_of(uint32_t link) { return link >> kLinkBits; }
    Edge edge_of(uint32_t link) const { return edges[first_edges[start_of(link)] + (link & kMostLinks)]; }
    uint32_t end_of(uint32_t link) const { return edge_of(link).to(); }
    bool crosses(uint32_t link) const { return edge_of(link).kind() == WayKind::Crossing; }
    uint32_t first_crossing_node() const {
        return static_cast<uint32_t>(nodes.size() - 2 * crossings.size());
    }

    WayLink link(uint32_t index) const;
    uint32_t reverse_of(uint32_t link) const;
    /// For a disc near `link`. The asphalt that a crossing leads over does not count.
    bool is_off_asphalt(const WayLink& link, Point p, double radius) const;
    /// Appends the asphalt within the leash of `link`, unless that is a crossing.
    void find_kerbs(const WayLink& link, std::vector<uint32_t>& found) const;

private:
    void find_asphalt(const WayLink& link, Point a, Point b, double reach,
                      std::vector<uint32_t>& found) const;
};

/// Whether it may have any.
inline bool has_ways(const Map& map) {
    return !map.network.lanes.empty() || !map.footways.empty() || !map.areas.empty();
}

/// Depends on the map and the buildings, and on nothing that can change. Empty for a plain field. `streets`
/// must outlive them.
Ways find_ways(const Map& map, const Streetscape& streets);

}  // namespace throng::crowd
