// Where random trips of one class of vehicle begin and end.
#pragma once

#include <cstdint>
#include <vector>

#include "core/random.hpp"
#include "traffic/routing/graph.hpp"

namespace throng::driving {

class Region {
public:
    Region(const RoadNetwork& network, const RouteGraph& graph, ClassMask access);

    /// Vehicles stay in the core if most roads belong to it. On other maps, such as one interchange, they
    /// come in at the edge and leave by it.
    bool keeps(uint32_t node) const { return !core_.empty() && core_[node] != 0; }
    /// Whether a vehicle there could only ever circle, as a bus may on a roundabout whose exits are too
    /// tight.
    bool is_trap(uint32_t node) const { return open_[node] == 0; }
    /// The lanes on which a vehicle may start, in order.
    const std::vector<uint32_t>& homes() const { return homes_; }
    /// By length; kNone if there is none.
    uint32_t random_home(Random& random) const;
    /// A home that nothing leads into, if the map is one of those with an edge; else kNone.
    uint32_t random_entry(Random& random) const;
    /// A home about `distance` from `from`, or any if there is none.
    uint32_t home_about(Point from, double distance, Random& random) const;

private:
    bool is_home(const RoadNetwork& network, const RouteGraph& graph, ClassMask access, uint32_t lane) const;
    uint32_t cell_of(Point p) const;

    std::vector<uint8_t> core_;  ///< by node; empty if it is too small to keep the traffic
    std::vector<uint8_t> open_;  ///< by node: it leads to the core or off the map
    std::vector<uint32_t> homes_;
    std::vector<double> ends_;  ///< of each home, if all were laid end to end
    std::vector<uint32_t> entries_;
    Box bounds_;
    double cell_size_ = 1;
    uint32_t columns_ = 0;
    Lists<uint32_t> cells_;
};

}  // namespace throng::driving
