// The obstacles as the fronts look them up: a copy of each in every cell that it crosses.
#pragma once

#include <optional>
#include <vector>

#include "core/large_vector.hpp"
#include "waves/engine/records.hpp"
#include "world/world.hpp"

namespace throng::kernel {

struct ObstacleGrid {
    Grid grid{};
    LargeVector<uint> starts;  ///< where each cell's items start, and then their end
    LargeVector<Obstacle> items;
    std::vector<vec4> surfaces;  ///< the absorption and transmission of each item, if any wall has its own
    uint64_t version = 0;        ///< grows with each rebuild
};

class ObstacleGrids {
public:
    /// Rebuilds what has changed: dropping a rock on a city leaves its walls alone.
    void follow(const World& world);
    /// After that, if there are to be beams: the same for their grids.
    void follow_for_beams(const World& world, bool with_corners);
    /// After a rewind, a revision seen before may stand for other obstacles.
    void distrust_revision() { revision_.reset(); }

    const ObstacleGrid& walls() const { return walls_; }
    const ObstacleGrid& rocks() const { return rocks_; }
    /// Walls and rocks together.
    const ObstacleGrid& faces() const { return faces_; }
    const ObstacleGrid& corners() const { return corners_; }
    bool any_wall_transmits() const { return any_wall_transmits_; }
    /// For Rules::ring_depth.
    float ring_depth() const;

private:
    void follow_walls(const World& world);
    void find_corners(const World& world);

    ObstacleGrid walls_;
    ObstacleGrid rocks_;
    ObstacleGrid faces_;
    ObstacleGrid corners_;
    bool faces_are_current_ = false;
    bool corners_are_current_ = false;
    bool any_wall_transmits_ = false;
    std::optional<uint64_t> revision_;
    std::optional<std::vector<Wall>> placed_walls_;
};

}  // namespace throng::kernel
