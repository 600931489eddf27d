// How the roads differ from the map just now: closures, what lies on them, and where a siren is bound.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "traffic/state/vehicles.hpp"

namespace throng::driving {

/// What lies on a lane or a connector, beside the vehicles that drive there.
struct Blockage {
    uint32_t segment = 0;  ///< a lane, or else a movement plus the number of lanes
    Stretch stretch;
    float speed = 0;
    Slot except = kNobody;  ///< a vehicle that is itself the blockage
    Hold hold = Hold::None;
    bool lasting = false;  ///< worth another lane or another route
    bool polite = false;   ///< only for those who can stop in comfort
};

struct RoadCondition {
    float limit = 0;  ///< the user's, or 0
    bool closed = false;
    bool blocked = false;  ///< in every lane, by wrecks or rocks

    void transfer(Archive& archive) { archive("limit", limit, "closed", closed, "blocked", blocked); }
};

struct Conditions {
    std::vector<RoadCondition> roads;

    // Derived
    std::vector<uint32_t> closed_roads;    ///< sorted
    std::vector<uint32_t> blocked_roads;   ///< likewise
    std::vector<Blockage> blockages;       ///< in order of their segments
    std::vector<uint32_t> siren_clusters;  ///< those that a siren is about to pass; sorted
    std::vector<uint32_t> siren_lanes;     ///< likewise

    std::span<const Blockage> blockages_on(uint32_t segment) const {
        if (blockages.empty()) return {};
        return std::ranges::equal_range(blockages, segment, {}, &Blockage::segment);
    }
};

inline uint32_t segment_of(const Layout& layout, uint32_t movement) {
    return static_cast<uint32_t>(layout.lanes.size()) + movement;
}

}  // namespace throng::driving
