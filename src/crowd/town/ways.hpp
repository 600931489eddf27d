// Where a map's walkers may stroll: its pavements, footways, squares and crossings as one graph. It is made
// from their shapes alone, so it does not rely on how carefully a map joins them.
#pragma once

#include <span>
#include <vector>

#include "core/ids.hpp"
#include "crowd/town/streetscape.hpp"

namespace throng::crowd {

/// m: how far a walker may stray from the link that it follows.
constexpr float kLeash = 2.5F;

struct WayNode {
    Point at{};
    float half_width = 0;
    int8_t layer = 0;
    bool is_on_island = false;  ///< between two carriageways, with little room
    int16_t level = 0;          ///< see kStorey; it follows the layer by a ramp
};

/// One direction of a straight way.
struct WayLink {
    uint32_t from = 0;
    uint32_t to = 0;
    uint32_t crossing = kNone;  ///< of the road network
    IndexRange kerbs;           ///< in Ways::kerbs
    Vec2 along{1, 0};
    float length = 0;
    float half_width = 0;
    bool shortcut = false;  ///< it only joins two ways, and no map shows it
};

struct Ways {
    std::vector<WayNode> nodes;
    std::vector<WayLink> links;        ///< in order of `from`
    std::vector<uint32_t> first_link;  ///< by node, and one beyond
    std::span<const Asphalt> asphalt;  ///< the Streetscape's
    std::vector<uint32_t> kerbs;       ///< for each link, the asphalt within its leash
    bool has_levels = false;

    IndexRange links_from(uint32_t node) const {
        return {first_link[node], first_link[node + 1] - first_link[node]};
    }
    uint32_t reverse_of(uint32_t link) const;
    /// For a disc within the leash of `link`.
    bool is_off_asphalt(const WayLink& link, Point p, double radius) const;
    std::span<const uint32_t> kerbs_of(const WayLink& link) const {
        return {kerbs.data() + link.kerbs.first, link.kerbs.count};
    }
};

/// A node has no more links than this.
constexpr uint32_t kMostLinks = 250;

/// Whether it may have any.
inline bool has_ways(const Map& map) {
    return !map.network.lanes.empty() || !map.footways.empty() || !map.areas.empty();
}

/// Depends on the map and the buildings, and on nothing that can change. Empty for a plain field.
Ways find_ways(const Map& map, const Streetscape& streets);

}  // namespace throng::crowd
