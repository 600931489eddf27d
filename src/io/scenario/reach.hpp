// Which roads have a route between them, by the same graph that the traffic finds its routes in.
#pragma once

#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "traffic/routing/graph.hpp"

namespace throng {

class Reach {
public:
    /// How far a road is from where it is wanted, and the road.
    using Choice = std::pair<double, uint32_t>;
    /// The roads on which a trip begins and ends.
    using Ends = std::pair<uint32_t, uint32_t>;

    /// By the ways that are open to every one of `classes`. The network must outlive it.
    Reach(const RoadNetwork& network, ClassMask classes);

    /// Of the origins and destinations that a route joins, the pair with the least distance in all. Both
    /// lists are in order of distance.
    std::optional<Ends> nearest_joined(std::span<const Choice> origins, std::span<const Choice> destinations);

private:
    using Edges = driving::Lists<driving::RouteEdge>;

    /// Those of its lanes that are open.
    std::vector<uint32_t> nodes_of(uint32_t road) const;
    static std::vector<uint32_t> spread(std::vector<uint32_t> nodes, const Edges& edges,
                                        std::vector<uint8_t>& marks);
    const Choice* first_marked(std::span<const Choice> choices, const std::vector<uint8_t>& marks) const;
    const Choice* first_reached(uint32_t road, const Edges& edges, std::span<const Choice> choices);

    const RoadNetwork& network_;
    ClassMask classes_;
    driving::RouteGraph graph_;
    Edges in_;
    // By node. The core is the largest part in which one can get from anywhere to anywhere.
    std::vector<uint8_t> into_core_;
    std::vector<uint8_t> out_of_core_;
    std::vector<uint8_t> seen_;  ///< all 0 between two searches
};

}  // namespace throng
