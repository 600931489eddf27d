// Which stretches of which lanes and movements a shape lies on.
#pragma once

#include <cstdint>

#include "core/box_grid.hpp"
#include "core/function_ref.hpp"
#include "world/road_network.hpp"

namespace throng::driving {

struct Footprint {
    uint32_t lane = kNone;      ///< it lies on a lane
    uint32_t movement = kNone;  ///< or else on a movement
    Stretch stretch;
    Vec2 along{};  ///< the direction of travel there
};

class FootprintFinder {
public:
    explicit FootprintFinder(const RoadNetwork& network);

    /// The shape lies within `radius` of `centre`, and `distance` measures from a point to it.
    void find(const RoadNetwork& network, Point centre, double radius, int layer,
              FunctionRef<double(Point)> distance, FunctionRef<void(const Footprint&)> found) const;

private:
    BoxGrid grid_;  ///< the lanes, then the movements
};

}  // namespace throng::driving
