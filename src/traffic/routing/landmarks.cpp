#include "traffic/routing/landmarks.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <functional>

#include "core/parallel.hpp"

namespace throng::driving {
namespace {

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
    std::vector<float> seconds(edges.size(), kFar);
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

float tick_for(std::span<const std::vector<float>> columns) {
    // One road at a crawl must not coarsen the whole map. Times that are cut short still give bounds.
    constexpr float kLongestTick = 2;
    float longest = 1;
    for (const std::vector<float>& column : columns) {
        for (const float seconds : column) longest = std::max(longest, seconds < kFar ? seconds : 0);
    }
    return std::min(longest / kMostTicks, kLongestTick);
}

}  // namespace

Landmarks::Landmarks(const RoadNetwork& network, const RouteGraph& graph) : potentials(graph.size()) {
    if (graph.size() == 0) return;
    const std::vector<uint8_t> core = graph.core(network, mask_of(VehicleClass::Passenger));
    const Lists<RouteEdge> in = graph.reversed();
    std::array<std::vector<float>, kLandmarks> columns;
    // Round the compass, the times from a landmark take turns with the times to one.
    const auto is_outward = [](size_t column) { return column % 2 == 0; };
    parallel_each(kLandmarks, 1, [&](size_t column) {
        const uint32_t landmark = outermost(network, graph, core, direction(kTau * column / kLandmarks));
        columns[column] = seconds_from(is_outward(column) ? graph.out : in, landmark);
    });
    tick = tick_for(columns);
    for (size_t column = 0; column < kLandmarks; ++column) {
        for (size_t node = 0; node < graph.size(); ++node) {
            const float seconds = columns[column][node];
            const float ticks = seconds < kFar ? std::min<float>(seconds / tick, kMostTicks) : INT16_MAX;
            potentials[node][column] = static_cast<int16_t>(is_outward(column) ? ticks : -ticks);
        }
    }
}

}  // namespace throng::driving
