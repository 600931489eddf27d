// A lattice on each floor, with the obstacles, the stairs and the roads drawn in.
#pragma once

#include <vector>

#include "crowd/route/lattice.hpp"

namespace throng::crowd {

// The time that a metre takes at a node, with two values that mean something else.
constexpr uint8_t kBlocked = 0;
constexpr uint8_t kLevelGround = 8;
constexpr uint8_t kRoadway = 255;

/// The point of a polygon's outline that is nearest to `p`.
Point nearest_on_outline(const Polygon& polygon, Point p);

class Terrain {
public:
    /// Quick: it only lays the lattice. Refers to `ground`.
    Terrain(const Ground& ground, const Destination& destination);
    /// Call this once, before anything below but the sizes.
    void draw(std::span<const NamedArea> goals);

    const Lattice& lattice() const { return lattice_; }
    /// Nodes, over all floors.
    size_t size() const { return size_t{floor_size_} * floor_count_; }
    uint32_t first_on(int floor) const { return (floor - lowest_floor_) * floor_size_; }
    /// A stroller on a bridge is on the ground floor.
    int floor_of(int32_t level) const { return floor_count_ == 1 ? 0 : floor_at(level); }
    glm::ivec2 node_at(uint32_t index) const {
        return lattice_.node_at(index < floor_size_ ? index : index % floor_size_);
    }
    /// For a walker on that level. In the middle of a stair, the node may belong to the other floor.
    uint32_t index_of(glm::ivec2 node, int32_t level) const {
        const uint32_t place = lattice_.index_of(node);
        if (halves_.empty() || std::abs((level & (kStorey - 1)) - kStorey / 2) > kStorey / 4)
            return first_on(floor_of(level)) + place;
        const uint32_t below = first_on(floor_at(level - kStorey / 2)) + place;
        return halves_[below] > 0 ? below : below + floor_size_;
    }
    /// The node that is reached by a step toward `next`, its neighbour on the same floor.
    uint32_t step(uint32_t from, uint32_t next) const {
        if (halves_.empty() || halves_[from] == 0 || halves_[next] == halves_[from]) return next;
        const uint32_t beyond = halves_[from] > 0 ? next + floor_size_ : next - floor_size_;
        return halves_[beyond] == -halves_[from] ? beyond : next;
    }
    /// Calls `visit(index, node)` for each of the four neighbours that the node has.
    template <class Visit>
    void for_each_beside(uint32_t index, const Visit& visit) const {
        const glm::ivec2 node = node_at(index);
        const int columns = lattice_.x.size();
        if (node.x > 0) visit(step(index, index - 1), node - glm::ivec2(1, 0));
        if (node.x + 1 < columns) visit(step(index, index + 1), node + glm::ivec2(1, 0));
        if (node.y > 0) visit(step(index, index - columns), node - glm::ivec2(0, 1));
        if (node.y + 1 < lattice_.y.size()) visit(step(index, index + columns), node + glm::ivec2(0, 1));
    }
    std::span<const uint8_t> slowness() const { return slowness_; }

    /// The open nodes in a goal, or so near that it could lie between them.
    std::vector<uint32_t> nodes_of(const NamedArea& goal) const;
    /// By node: equal for two that are joined by a way, and kNone for one that is blocked.
    std::vector<uint32_t> regions() const;

private:
    template <class Holds>
    void paint(int floor, const Box& box, uint8_t slowness, const Holds& holds);
    void paint_line(int floor, Point a, Point b, double reach, uint8_t slowness);
    void draw_streets(const Box& region);
    void draw_stairs(std::span<const NamedArea> goals);
    void draw_obstacles(int floor, const Box& region);

    const Ground* ground_;
    Lattice lattice_;
    uint32_t floor_size_;
    int lowest_floor_;
    int floor_count_;
    std::vector<uint8_t> slowness_;  ///< by node
    /// By node, if there are stairs: 1 on the lower half of one, −1 on the upper half, and else 0.
    std::vector<int8_t> halves_;
};

}  // namespace throng::crowd
