#include "crowd/town/signposts.hpp"

#include <bit>
#include <queue>
#include <unordered_set>

#include "core/parallel.hpp"
#include "core/random.hpp"

namespace throng::crowd {
namespace {

constexpr float kShortcutFactor = 1.4F;
constexpr float kCrossingPenalty = 8;  // m
constexpr float kLinkPenalty = 0.05F;  // m; no link is free, so no route goes in a circle

float cost_of(const WayLink& link) {
    return link.length * (link.shortcut ? kShortcutFactor : 1) +
           (link.crossing == kNone ? kLinkPenalty : kCrossingPenalty);
}

/// Dijkstra's search, outward from the places.
class PlaceSearch {
public:
    explicit PlaceSearch(const Ways& ways)
        : ways_(ways),
          costs_(ways.nodes.size(), std::numeric_limits<float>::infinity()),
          signposts_(ways.nodes.size()) {}

    bool has_reached(uint32_t node) const { return std::isfinite(costs_[node]); }
    void add_place(uint32_t node) { offer(node, 0); }
    void spread() {
        while (!open_.empty()) {
            const auto node = static_cast<uint32_t>(open_.top());
            const auto cost = std::bit_cast<float>(static_cast<uint32_t>(open_.top() >> 32U));
            open_.pop();
            if (cost > costs_[node]) continue;
            for (const uint32_t index : ways_.links_from(node)) {
                if (costs_[ways_.end_of(index)] <= cost) continue;
                const WayLink link = ways_.link(index);
                const float total = cost + cost_of(link);
                if (total >= costs_[link.to]) continue;
                offer(link.to, total);
                signposts_[link.to] = {
                    static_cast<uint8_t>(ways_.reverse_of(index) & kMostLinks),
                    static_cast<uint8_t>(std::min(total / kPlaceSize, 1.0F) * Signpost::kFurthest)};
            }
        }
    }
    std::vector<Signpost> take() { return std::move(signposts_); }

private:
    void offer(uint32_t node, float cost) {
        costs_[node] = cost;
        open_.push(uint64_t{std::bit_cast<uint32_t>(cost)} << 32U | node);
    }

    const Ways& ways_;
    std::vector<float> costs_;
    std::vector<Signpost> signposts_;
    std::priority_queue<uint64_t, std::vector<uint64_t>, std::greater<>> open_;
};

std::vector<Signpost> signposts_of(const Ways& ways, double spacing, Random random) {
    // Stepping by a large prime visits the nodes in a scattered order.
    constexpr uint64_t kStride = 4294967311;
    const uint64_t count = ways.nodes.size();
    const uint64_t start = random.below(count);
    const auto scattered = [&](uint64_t n) {
        return static_cast<uint32_t>((start + n * (kStride % count)) % count);
    };
    const Point shift = random.inside({Point(0), Point(spacing)});

    PlaceSearch search(ways);
    std::unordered_set<int64_t> cells;
    for (uint64_t n = 0; n < count; ++n) {
        const uint32_t node = scattered(n);
        if (ways.links_from(node).count == 0) continue;
        const glm::vec<2, int64_t> cell(glm::floor((ways.place_of(node) + shift) / spacing));
        if (cells.insert(cell.x * INT32_MAX + cell.y).second) search.add_place(node);
    }
    search.spread();
    // A part of the graph that is cut off from the rest needs a place of its own.
    for (uint64_t n = 0; n < count; ++n) {
        if (search.has_reached(scattered(n))) continue;
        search.add_place(scattered(n));
        search.spread();
    }
    return search.take();
}

}  // namespace

Signposts put_up_signposts(const Ways& ways, double spacing, uint64_t seed) {
    Signposts all;
    if (ways.edges.empty()) return all;
    parallel_each(kRoutes, 1, [&](size_t route) {
        all[route] = signposts_of(ways, spacing, Random(seed, "places", route));
    });
    return all;
}

}  // namespace throng::crowd
