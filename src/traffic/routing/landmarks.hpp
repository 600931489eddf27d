// Lower bounds on travel times, from the times to and from a few landmarks (Goldberg and Harrelson 2005).
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

#include "traffic/routing/graph.hpp"
#include "traffic/routing/vectors.hpp"

namespace throng::driving {

/// A node's ticks on an empty map from each of four landmarks, and minus its ticks to each of four others.
/// No entry grows along a path by more than the path takes and one tick of rounding, so the greatest growth
/// between two nodes bounds the time between them from below.
using Potentials = vec128::Shorts;

constexpr size_t kLandmarks = sizeof(Potentials) / sizeof(int16_t);
/// No way counts for more ticks, and the lack of one counts for INT16_MAX. So a bound above this proves that
/// there is no way.
constexpr int16_t kMostTicks = INT16_MAX / 2;

struct Landmarks {
    Landmarks(const RoadNetwork& network, const RouteGraph& graph);

    float tick = 0;                      ///< s
    std::vector<Potentials> potentials;  ///< by node
};

/// The bounds of one search, which may have several nodes at either end.
class RouteBounds {
public:
    void add_start(Potentials node) { start_ = vec128::max(start_, node); }
    void add_goal(Potentials node) { goal_ = vec128::min(goal_, node); }

    /// False only if there is surely no way.
    bool may_connect() const {
        int most = 0;
        for (size_t i = 0; i < kLandmarks; ++i) most = std::max(most, goal_[i] - start_[i]);
        return most <= kMostTicks;
    }

    /// For each of four nodes, its ticks to the goal minus its ticks from the start.
    vec128::Ints balances(Potentials a, Potentials b, Potentials c, Potentials d) const {
        const vec128::Ints both = fold(fold(growths(a), growths(c)), fold(growths(b), growths(d)));
        return (both << 16 >> 16) - (both >> 16);
    }

private:
    static_assert(std::endian::native == std::endian::little);

    /// Four pairs, each of a bound to the goal in its low half and one from the start in its high half.
    vec128::Ints growths(Potentials node) const {
        const Potentials ahead = goal_ - node;
        const Potentials behind = node - start_;
        return std::bit_cast<vec128::Ints>(
            vec128::max(__builtin_shufflevector(ahead, behind, 0, 8, 1, 9, 2, 10, 3, 11),
                        __builtin_shufflevector(ahead, behind, 4, 12, 5, 13, 6, 14, 7, 15)));
    }

    /// Keeps the greater half of the pairs of each, and interleaves them.
    static vec128::Ints fold(vec128::Ints a, vec128::Ints b) {
        return std::bit_cast<vec128::Ints>(
            vec128::max(std::bit_cast<Potentials>(__builtin_shufflevector(a, b, 0, 4, 1, 5)),
                        std::bit_cast<Potentials>(__builtin_shufflevector(a, b, 2, 6, 3, 7))));
    }

    Potentials start_ = Potentials{} - INT16_MAX;
    Potentials goal_ = Potentials{} + INT16_MAX;
};

}  // namespace throng::driving
