// The ears of one step, as a list for each cell of a grid.
#pragma once

#include <span>
#include <vector>

#include "waves/engine/records.hpp"
#include "world/world.hpp"

namespace throng::kernel {

/// A coarse map of where a front can be heard in this step, so that ears elsewhere stay on the host.
class Earshot {
public:
    void cover_everything() { size_ = {}; }
    /// Covers nothing, until discs of up to `largest_radius` are added.
    void clear(const Box& bounds, double largest_radius);
    void add(Point centre, double radius);
    /// For an ear that has moved by `stride` in this step.
    bool may_hold(Point at, Vec2 stride) const;

private:
    [[gnu::always_inline]] ivec2 cell_of(Point p) const {
        return glm::clamp((p - corner_) * per_metre_, Point(0), Point(size_ - 1));
    }

    Point corner_{};
    double per_metre_ = 0;
    ivec2 size_{};
    std::vector<uint8_t> covered_;
};

class EarGrid {
public:
    /// The order within a cell depends on the threads; the hearings are sorted later.
    void build(const World& world, std::span<const EarGroup> groups, double dt, const Earshot& earshot);

    const Grid& grid() const { return grid_; }
    std::span<const uint> heads() const { return {heads_.data(), cell_count(grid_)}; }
    std::span<const EarNode> nodes() const { return {nodes_.data(), count_}; }
    uint id_of(uint node) const { return ids_[node]; }

private:
    /// A slice of one group, and which of its ears are within earshot.
    struct Batch {
        std::span<const Ear> ears;
        uint group = 0;
        std::vector<uint16_t> chosen;
        Box bounds;
        float longest_stride_squared = 0;
        size_t first_node = 0;
    };

    size_t cut_batches(std::span<const EarGroup> groups);
    void link(const Batch& batch, const World& world, Point corner, float dt);

    Grid grid_{};
    size_t count_ = 0;
    std::vector<Batch> batches_;
    std::vector<uint> heads_;  ///< 1 + the first ear of each cell, or 0
    std::vector<EarNode> nodes_;
    std::vector<uint> ids_;
};

}  // namespace throng::kernel
