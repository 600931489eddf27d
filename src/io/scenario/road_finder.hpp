// The roads and junctions that a scenario names, by place or by id.
#pragma once

#include <optional>
#include <string>
#include <unordered_map>

#include "core/box_grid.hpp"
#include "world/road_network.hpp"

namespace throng {

/// Each method throws InputError if it finds nothing. An index is built when it is first needed.
class RoadFinder {
public:
    explicit RoadFinder(const RoadNetwork& network) : network_(network) {}

    uint32_t road_named(const std::string& id);
    /// By its kerb lane.
    uint32_t road_near(Point place);
    uint32_t junction_near(Point place);

private:
    const RoadNetwork& network_;
    std::unordered_map<std::string, uint32_t> ids_;
    std::optional<BoxGrid> roads_;
    std::optional<BoxGrid> junctions_;
};

}  // namespace throng
