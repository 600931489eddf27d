// A stroller's link is an index into ways that are derived from the map. A snapshot from a release that
// derived them otherwise is thus read by where its strollers stand.
#include <utility>

#include "crowd/validate.hpp"
#include "crowd/walk/state.hpp"

namespace throng {

using namespace crowd;

namespace {

/// How unlikely it is that one at `p` follows the link, in metres. One beside a crossing's end is not yet on
/// that.
double misfit_of(const Ways& ways, const WayLink& link, Point p, Vec2 velocity) {
    constexpr double kForCrossing = 1;
    constexpr double kForAsphalt = 2;
    constexpr double kForTurningRound = 0.1;
    return distance_to_segment(p, link.start, link.end) + (link.crossing != kNone ? kForCrossing : 0) +
           (ways.is_off_asphalt(link, p, 0) ? 0 : kForAsphalt) +
           (glm::dot(link.along, velocity) < 0 ? kForTurningRound : 0);
}

/// `grid` has a box round the links of each node.
uint32_t likeliest_link(const Ways& ways, const BoxGrid& grid, Point p, Vec2 velocity) {
    std::pair best{std::numeric_limits<double>::infinity(), kNone};
    for (int doublings = 1; best.second == kNone; ++doublings) {
        grid.for_each(Box::around(p, std::ldexp(double{kLeash}, doublings)), [&](uint32_t node) {
            for (const uint32_t index : ways.links_from(node))
                best = std::min(best, {misfit_of(ways, ways.link(index), p, velocity), index});
        });
    }
    return best.second;
}

void relink_strollers(const Ways& ways, bool sets_levels, Population& population) {
    std::vector<Box> boxes(ways.nodes.size());
    for (uint32_t node = 0; node < boxes.size(); ++node) {
        boxes[node].add(ways.place_of(node));
        for (const uint32_t link : ways.links_from(node)) boxes[node].add(ways.place_of(ways.end_of(link)));
    }
    const BoxGrid grid(boxes, 4 * kLeash);
    Agents& walkers = population.now;
    for (size_t i = 0; i < walkers.count; ++i) {
        if (kParty.of(walkers.extra[kPlan][i]) != 0) continue;
        const Point p = population.position(i);
        const uint32_t index = likeliest_link(ways, grid, p, walkers.velocity(i));
        const WayLink link = ways.link(index);
        const bool is_on_way =
            distance_to_segment(p, link.start, link.end) < kLeash && ways.is_off_asphalt(link, p, 0);
        walkers.extra[kLink][i] = static_cast<int32_t>(index);
        kAstray.set(walkers.extra[kStreet][i], is_on_way ? 0 : 1);
        if (sets_levels) walkers.extra[kLevel][i] = ways.nodes[link.to].level;
    }
}

}  // namespace

uint64_t Walkers::State::present_ways_key() const {
    for (size_t i = 0; i < population.now.count; ++i) {
        if (party_of(i) == 0)
            return uint64_t{town()->ways.edges.size()} << 32U | town()->ways.nodes.size() << kLinkBits;
    }
    return 0;
}

void Walkers::State::adopt_links() {
    if (!town()) return;
    const uint64_t key = present_ways_key();
    if (std::exchange(ways_key, key) != key) relink_strollers(town()->ways, !floors(), population);
    validate_strollers(population.now, [&](uint32_t link) { return town()->ways.has_link(link); });
}

}  // namespace throng
