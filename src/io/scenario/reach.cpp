#include "io/scenario/reach.hpp"

#include <algorithm>

namespace throng {

Reach::Reach(const RoadNetwork& network, ClassMask classes)
    : network_(network),
      classes_(classes),
      graph_(network, driving::Layout(network)),
      into_core_(graph_.size()),
      out_of_core_(graph_.size()),
      seen_(graph_.size()) {
    std::vector<std::pair<uint32_t, driving::RouteEdge>> open;
    for (uint32_t node = 0; node < graph_.size(); ++node) {
        for (const driving::RouteEdge& edge : graph_.out[node]) {
            if ((edge.allowed & classes) == classes) open.emplace_back(node, edge);
        }
    }
    graph_.out = {graph_.size(), open};
    in_ = graph_.reversed();
    const std::vector<uint8_t> core = graph_.core(network, classes);
    const auto member = static_cast<uint32_t>(std::ranges::find(core, 1) - core.begin());
    if (member == core.size()) return;
    spread({member}, in_, into_core_);
    spread({member}, graph_.out, out_of_core_);
}

std::vector<uint32_t> Reach::nodes_of(uint32_t road) const {
    std::vector<uint32_t> nodes;
    for (const uint32_t lane : network_.roads[road].lanes) {
        if ((network_.lanes[lane].allowed & classes_) == classes_) nodes.push_back(graph_.node_of[lane]);
    }
    return nodes;
}

/// Marks the nodes and all that the edges lead to from them, and returns those.
std::vector<uint32_t> Reach::spread(std::vector<uint32_t> nodes, const Edges& edges,
                                    std::vector<uint8_t>& marks) {
    for (const uint32_t node : nodes) marks[node] = 1;
    for (size_t i = 0; i < nodes.size(); ++i) {
        for (const driving::RouteEdge& edge : edges[nodes[i]]) {
            if (std::exchange(marks[edge.node], 1) == 0) nodes.push_back(edge.node);
        }
    }
    return nodes;
}

const Reach::Choice* Reach::first_marked(std::span<const Choice> choices,
                                         const std::vector<uint8_t>& marks) const {
    const auto found = std::ranges::find_if(choices, [&](const Choice& choice) {
        return std::ranges::any_of(nodes_of(choice.second), [&](uint32_t node) { return marks[node] != 0; });
    });
    return found == choices.end() ? nullptr : &*found;
}

const Reach::Choice* Reach::first_reached(uint32_t road, const Edges& edges,
                                          std::span<const Choice> choices) {
    const std::vector<uint32_t> reached = spread(nodes_of(road), edges, seen_);
    const Choice* found = first_marked(choices, seen_);
    for (const uint32_t node : reached) seen_[node] = 0;
    return found;
}

// A route through the core is known without a search. Only an end that is nearer than that route's can do
// better, and what such an end reaches is little, since it does not reach the core.
std::optional<Reach::Ends> Reach::nearest_joined(std::span<const Choice> origins,
                                                 std::span<const Choice> destinations) {
    std::optional<Ends> best;
    double least = std::numeric_limits<double>::infinity();
    const auto offer = [&](const Choice* from, const Choice* to) {
        if (!from || !to || from->first + to->first >= least) return;
        least = from->first + to->first;
        best = {from->second, to->second};
    };
    const Choice* const sure_from = first_marked(origins, into_core_);
    const Choice* const sure_to = first_marked(destinations, out_of_core_);
    offer(sure_from, sure_to);
    for (const Choice& from : origins) {
        if (&from == sure_from || from.first + destinations.front().first >= least) break;
        offer(&from, first_reached(from.second, graph_.out, destinations));
    }
    for (const Choice& to : destinations) {
        if (&to == sure_to || to.first + origins.front().first >= least) break;
        offer(first_reached(to.second, in_, origins), &to);
    }
    return best;
}

}  // namespace throng
