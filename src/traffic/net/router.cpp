#include "traffic/net/router.hpp"

#include <algorithm>
#include <bit>
#include <functional>

#include "core/parallel.hpp"

namespace throng::driving {
namespace {

/// s; stands for "no way", and is small enough to subtract.
constexpr float kUnreachable = 1e9F;

// A heap entry is a cost, whose bits sort as it does, above a node.
void push_entry(std::vector<uint64_t>& heap, float cost, uint32_t node) {
    heap.push_back(uint64_t{std::bit_cast<uint32_t>(cost)} << 32U | node);
    std::ranges::push_heap(heap, std::greater{});
}

uint32_t pop_entry(std::vector<uint64_t>& heap) {
    std::ranges::pop_heap(heap, std::greater{});
    const auto node = static_cast<uint32_t>(heap.back());
    heap.pop_back();
    return node;
}

std::vector<float> seconds_from(const Lists<RouteEdge>& edges, uint32_t start) {
    std::vector<float> seconds(edges.size(), kUnreachable);
    std::vector<uint8_t> settled(edges.size());
    std::vector<uint64_t> heap;
    push_entry(heap, seconds[start] = 0, start);
    while (!heap.empty()) {
        const uint32_t node = pop_entry(heap);
        if (std::exchange(settled[node], 1)) continue;
        for (const RouteEdge& edge : edges[node]) {
            const float total = seconds[node] + edge.seconds;
            if (total < seconds[edge.node]) push_entry(heap, seconds[edge.node] = total, edge.node);
        }
    }
    return seconds;
}

/// The node of the core that lies furthest along `toward`.
uint32_t outermost(const RoadNetwork& network, const RouteGraph& graph, const std::vector<uint8_t>& core,
                   Point toward) {
    std::pair best{false, -std::numeric_limits<double>::infinity()};
    uint32_t found = 0;
    for (uint32_t node = 0; node < graph.size(); ++node) {
        const Point at = network.junctions[network.roads[graph.road_of[node]].to].centre;
        const std::pair rank{core[node] != 0, glm::dot(at, toward)};
        if (rank <= best) continue;
        best = rank;
        found = node;
    }
    return found;
}

/// Four at a time, which the compiler turns into vector instructions.
template <size_t Count>
float greatest_growth(const std::array<float, Count>& from, const std::array<float, Count>& to) {
    std::array<float, 4> most{};
    for (size_t i = 0; i < Count; i += 4) {
        for (size_t k = 0; k < 4; ++k) most[k] = std::max(most[k], to[i + k] - from[i + k]);
    }
    return std::max({most[0], most[1], most[2], most[3]});
}

void begin_search(RouteSearch& search, size_t nodes) {
    if (search.labels.size() != nodes || search.visit >= UINT32_MAX - 4) {
        search.labels.assign(nodes, {});
        search.visit = 0;
    }
    search.visit += 2;
    search.heap.clear();
}

}  // namespace

Router::Router(const RoadNetwork& network, const RouteGraph& graph) : bearings_(graph.size()) {
    if (graph.size() == 0) return;
    const std::vector<uint8_t> core = graph.core(network, mask_of(VehicleClass::Passenger));
    std::array<std::vector<float>, 2 * kLandmarks> columns;
    parallel_each(columns.size(), 1, [&](size_t column) {
        const uint32_t landmark = outermost(network, graph, core, direction(kTau * column / kLandmarks));
        columns[column] = seconds_from(column < kLandmarks ? graph.out : graph.in, landmark);
    });
    for (size_t node = 0; node < graph.size(); ++node) {
        for (size_t column = 0; column < columns.size(); ++column) {
            bearings_[node][column] = column < kLandmarks ? columns[column][node] : -columns[column][node];
        }
    }
}

float Router::find(const RoadNetwork& network, const RouteGraph& graph, const RouteQuery& query,
                   RouteSearch& search, std::vector<uint32_t>& route) const {
    Bearings goal;
    goal.fill(kUnreachable);
    for (const uint32_t lane : network.roads[query.goal].lanes) {
        const Bearings& end = bearings_[graph.node_of[lane]];
        for (size_t i = 0; i < goal.size(); ++i) goal[i] = std::min(goal[i], end[i]);
    }
    begin_search(search, graph.size());
    const auto reach = [&](const RouteEdge& edge, uint32_t parent, float before) {
        RouteSearch::Label& label = search.labels[edge.node];
        const float seconds = before + edge.seconds + query.delays[edge.road];
        if ((edge.allowed & query.access) == 0 || label.visit > search.visit) return;
        if (label.visit == search.visit && label.seconds <= seconds) return;
        label = {seconds, parent, search.visit};
        const float bound = greatest_growth(bearings_[edge.node], goal);
        if (bound < kUnreachable / 2) push_entry(search.heap, seconds + bound * query.greed, edge.node);
    };
    for (const RouteEdge& start : query.starts) reach(start, kNone, 0);
    while (!search.heap.empty()) {
        const uint32_t node = pop_entry(search.heap);
        RouteSearch::Label& label = search.labels[node];
        if (std::exchange(label.visit, search.visit + 1) > search.visit) continue;
        if (graph.road_of[node] == query.goal) {
            const size_t first = route.size();
            for (uint32_t at = node; at != kNone; at = search.labels[at].parent)
                route.push_back(graph.road_of[at]);
            std::reverse(route.begin() + first, route.end());
            return label.seconds;
        }
        for (const RouteEdge& edge : graph.out[node]) {
            __builtin_prefetch(&bearings_[edge.node]);
            __builtin_prefetch(&search.labels[edge.node]);
            __builtin_prefetch(graph.out[edge.node].data());
        }
        for (const RouteEdge& edge : graph.out[node]) reach(edge, node, label.seconds);
    }
    return kFar;
}

}  // namespace throng::driving
