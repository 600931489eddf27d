// The obstacles as the fronts look them up: a copy of each in every cell that it crosses.
#pragma once

#include <optional>
#include <vector>

#include "waves/engine/records.hpp"
#include "world/world.hpp"

namespace throng::kernel {

struct ObstacleGrid {
    Grid grid{};
    std::vector<uint> starts;  ///< where each cell's items start, and then their end
    std::vector<Obstacle> items;
    uint64_t version = 0;  ///< grows with each rebuild
};

class ObstacleGrids {
public:
    /// Rebuilds what has changed: dropping a rock on a city leaves its walls alone.
    void follow(const World& world);
    /// After a rewind, a revision seen before may stand for other obstacles.
    void distrust_revision() { revision_.reset(); }

    const ObstacleGrid& walls() const { return walls_; }
    const ObstacleGrid& rocks() const { return rocks_; }
    /// For Rules::ring_depth.
    float ring_depth() const;

private:
    ObstacleGrid walls_;
    ObstacleGrid rocks_;
    std::optional<uint64_t> revision_;
    std::optional<std::vector<Wall>> placed_walls_;
};

}  // namespace throng::kernel
