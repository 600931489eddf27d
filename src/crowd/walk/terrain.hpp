// The lattice with the obstacles drawn in, and the fast marching method on it (Sethian 1996).
#pragma once

#include <stop_token>
#include <vector>

#include "crowd/walk/bearing.hpp"
#include "crowd/walk/lattice.hpp"

namespace throng::crowd {

/// In place of a node's Bearing.
constexpr Bearing kAtGoal = 254;
constexpr Bearing kNoWay = 255;

/// The point of a polygon's outline that is nearest to `p`.
Point nearest_on_outline(const Polygon& polygon, Point p);

class Terrain {
public:
    Terrain(const World& world, const Lattice& lattice, double radius);

    /// The open nodes in a goal, or so near that it could lie between them.
    std::vector<uint32_t> nodes_of(const Polygon& goal) const;
    /// By node: equal for two that are joined by a way, and kNone for one that is blocked.
    std::vector<uint32_t> regions() const;
    /// By node: the direction of the shortest way to any of `goal_nodes`.
    std::vector<Bearing> march(std::span<const uint32_t> goal_nodes, const std::stop_token& stop) const;

private:
    template <class Distance>
    void draw(const Box& box, const Distance& distance_to);

    const World& world_;
    const Lattice& lattice_;
    double radius_;
    double clearance_;  ///< m; so much that no wall fits between a walker and its nearest open node
    std::vector<uint8_t> blocked_;  ///< by node
};

}  // namespace throng::crowd
