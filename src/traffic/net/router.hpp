// Quickest routes: A* with landmarks (Goldberg and Harrelson 2005).
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "traffic/net/graph.hpp"

namespace throng::driving {

struct RouteQuery {
    std::span<const RouteEdge> starts;  ///< the ways to take first
    uint32_t goal = 0;                  ///< road
    ClassMask access = 0;
    std::span<const float> delays;  ///< s by road, on top of the time on an empty map
    float greed = 1;                ///< the route takes at most this many times the best
};

/// What one thread reuses from search to search.
struct RouteSearch {
    struct Label {
        float seconds = 0;
        uint32_t parent = 0;
        uint32_t visit = 0;  ///< twice the number of the search that reached it, and one more once settled
    };
    std::vector<Label> labels;
    std::vector<uint64_t> heap;
    uint32_t visit = 0;
};

class Router {
public:
    Router() = default;
    Router(const RoadNetwork& network, const RouteGraph& graph);

    bool ready() const { return !bearings_.empty(); }
    /// Appends the roads from one of the starts to the goal, and returns the seconds that they take:
    /// infinity, with nothing appended, if there is no way.
    float find(const RoadNetwork& network, const RouteGraph& graph, const RouteQuery& query,
               RouteSearch& search, std::vector<uint32_t>& route) const;

private:
    static constexpr size_t kLandmarks = 8;
    /// The seconds from each landmark, then minus the seconds to each. No entry grows along a path by more
    /// than the path takes, so the greatest growth between two nodes bounds the time between them from below.
    struct alignas(64) Bearings : std::array<float, 2 * kLandmarks> {};

    std::vector<Bearings> bearings_;
};

}  // namespace throng::driving
