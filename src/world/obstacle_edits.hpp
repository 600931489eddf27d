// Many changes to the obstacles at once. One by one, each would index all the obstacles again.
#pragma once

#include "world/obstacles.hpp"

namespace throng {

class ObstacleEdits {
public:
    void add(const Rock& rock) { rocks_.push_back(rock); }
    void add(std::span<const Wall> walls) { walls_.insert(walls_.end(), walls.begin(), walls.end()); }
    void erase(Point centre, double radius) {
        erasures_.push_back({centre, radius, rocks_.size(), walls_.size()});
    }

    /// Leaves what making the changes in their order would, and forgets them.
    void apply_to(Obstacles& obstacles);

private:
    struct Erasure {
        Point centre;
        double radius;
        size_t rocks_before;  ///< of the added ones
        size_t walls_before;
    };

    template <class Item>
    std::vector<Item> survivors(std::span<const Item> present, const std::vector<Item>& added,
                                size_t Erasure::* added_before) const;

    std::vector<Rock> rocks_;
    std::vector<Wall> walls_;
    std::vector<Erasure> erasures_;
};

}  // namespace throng
