// The fast marching method (Sethian 1996): a front spreads from the goals, and notes at each node the
// direction of the quickest way back.
#pragma once

#include <stop_token>
#include <vector>

#include "core/ids.hpp"
#include "crowd/route/bearing.hpp"
#include "crowd/route/terrain.hpp"

namespace throng::crowd {

/// In place of a node's Bearing.
constexpr Bearing kAtGoal = 254;
constexpr Bearing kNoWay = 255;

/// A node's delay counts in parts of the time that it takes with nobody there.
constexpr float kDelayUnit = 1.0F / 256;

class Front {
public:
    /// `delays` is by node, or empty. Refers to it and to `terrain`.
    Front(const Terrain& terrain, std::span<const uint32_t> goal_nodes, std::span<const uint16_t> delays,
          double radius);

    /// Over all that can be reached without crossing a road but at a crossing. If there are `targets`, it
    /// ends a little beyond the last of those nodes.
    void spread(std::span<const uint32_t> targets = {}, const std::stop_token& stop = {});
    /// Then over the roads, and what lies beyond them.
    void spread_over_roads(const std::stop_token& stop);

    bool has_reached(uint32_t index) const { return bearings_[index] != kNoWay; }
    size_t nodes_reached() const { return reached_; }
    std::vector<Bearing> take_bearings() { return std::move(bearings_); }

private:
    /// The earlier of a node's two neighbours along one axis.
    struct Upwind {
        float time;
        float offset;  ///< m, signed
        uint32_t index;
    };
    /// A node that waits in a bucket.
    struct Entry {
        uint32_t index;
        uint32_t next;
    };

    Upwind upwind(uint32_t index, int line, int axis) const;
    Bearing bearing_at(uint32_t index) const;
    void offer(uint32_t index, glm::ivec2 node);
    void spread_from(uint32_t index);

    const Terrain& terrain_;
    std::span<const uint8_t> slowness_;
    std::span<const uint16_t> delays_;
    float foresight_;  ///< m
    float buckets_per_metre_;
    bool crosses_roads_ = false;
    std::array<std::vector<float>, 2>
        gaps_;                       ///< by axis and line: m from the line before, or 0 if there is none
    std::vector<float> times_;       ///< as metres of open ground
    std::vector<Bearing> bearings_;  ///< kNoWay until settled
    size_t reached_ = 0;

    // The nodes of one bucket are so close in time that their order does not matter.
    std::vector<uint32_t> buckets_;
    std::vector<Entry> entries_;
    uint32_t spare_entry_ = kNone;
    size_t bucket_ = 0;
};

}  // namespace throng::crowd
