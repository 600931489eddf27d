// Quickest routes: A* with landmarks, from both ends at once. The router keeps nothing that depends on the
// delays, so they may change freely between searches.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "traffic/routing/landmarks.hpp"

namespace throng::driving {

struct RouteQuery {
    std::span<const RouteEdge> starts;  ///< the ways to take first
    uint32_t goal = 0;                  ///< road
    ClassMask access = 0;
    std::span<const float> delays;  ///< s by road, on top of the time on an empty map; none below 0
    float greed = 1;                ///< the route takes at most this many times the best
};

/// What one thread reuses from search to search. It has no bearing on any result.
struct RouteSearch {
    /// One way between a node and an end of the search.
    struct Label {
        uint32_t vertex = 0;  ///< twice the node, and one more on the side of the goal
        float seconds = 0;    ///< the node's own delay is added when the label gets its key
        uint32_t parent = 0;  ///< label
        uint32_t next = 0;    ///< label, in the same bucket
    };
    /// Three ways on from a label.
    struct Offer {
        std::array<uint32_t, 3> vertices{};
        uint32_t label = 0;
        vec128::Floats seconds{};
    };

    std::vector<Label> labels;
    std::vector<float> keys;        ///< by label
    std::vector<uint32_t> buckets;  ///< by label
    std::vector<Offer> offers;
    std::vector<float> best;  ///< s by vertex, without its own delay; infinite between searches
};

class Router {
public:
    Router() = default;
    Router(const RoadNetwork& network, const RouteGraph& graph);

    bool ready() const { return !vertices_.empty(); }
    /// Appends the roads from one of the starts to the goal, and returns the seconds that they take:
    /// infinity, with nothing appended, if there is no way.
    float find(const RoadNetwork& network, const RouteGraph& graph, const RouteQuery& query,
               RouteSearch& search, std::vector<uint32_t>& route) const;

private:
    class Search;

    /// A node as one side of the search sees it, in one cache line. It always has three edges, so that no
    /// branch counts them: spare ones are loops that nobody may take, and further ones go into another
    /// record.
    struct alignas(64) Vertex {
        Potentials potentials{};
        std::array<uint32_t, 3> neighbours{};
        uint32_t road = 0;
        vec128::Floats seconds{};
        std::array<ClassMask, 3> allowed{};
        uint32_t more = kNone;  ///< the record with the further edges
    };

    void add_edges(uint32_t vertex, std::span<const RouteEdge> edges);

    std::vector<Vertex> vertices_;
    size_t most_records_ = 1;  ///< of one vertex
    float tick_ = 0;           ///< s
    float bucket_width_ = 0;   ///< s
};

}  // namespace throng::driving
