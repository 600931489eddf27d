// A stroller's link is an index into ways that are derived from the map. A snapshot from a release that
// derived them otherwise is thus read by where its strollers stand.
#include <utility>

#include "crowd/validate.hpp"
#include "crowd/walk/state.hpp"

namespace throng {

using namespace crowd;

namespace {

/// The link that one at `p` most likely follows. One beside a crossing's end is not yet on that.
uint32_t likeliest_link(const Ways& ways, const BoxGrid& grid, Point p, Vec2 velocity) {
    // In metres.
    constexpr double kForCrossing = 1;
    constexpr double kForAsphalt = 2;
    constexpr double kForTurningRound = 0.1;
    std::pair best{std::numeric_limits<double>::infinity(), kNone};
    for (int doublings = 1; best.second == kNone; ++doublings) {
        grid.for_each(Box::around(p, std::ldexp(double{kLeash}, doublings)), [&](uint32_t index) {
            const WayLink& link = ways.links[index];
            double cost = distance_to_segment(p, ways.nodes[link.from].at, ways.nodes[link.to].at);
            if (link.crossing != kNone) {
                cost += kForCrossing;
            } else if (!ways.is_off_asphalt(link, p, 0)) {
                cost += kForAsphalt;
            }
            best =
                std::min(best, {cost + (glm::dot(link.along, velocity) < 0 ? kForTurningRound : 0), index});
        });
    }
    return best.second;
}

void relink_strollers(const Ways& ways, bool sets_levels, Population& population) {
    std::vector<Box> boxes;
    boxes.reserve(ways.links.size());
    for (const WayLink& link : ways.links)
        boxes.push_back(Box::spanning(ways.nodes[link.from].at, ways.nodes[link.to].at));
    const BoxGrid grid(boxes, 4 * kLeash);
    Agents& walkers = population.now;
    for (size_t i = 0; i < walkers.count; ++i) {
        if (kParty.of(walkers.extra[kPlan][i]) != 0) continue;
        const Point p = population.position(i);
        const uint32_t index = likeliest_link(ways, grid, p, walkers.velocity(i));
        const WayLink& link = ways.links[index];
        const bool is_on_way =
            distance_to_segment(p, ways.nodes[link.from].at, ways.nodes[link.to].at) < kLeash &&
            (link.crossing != kNone || ways.is_off_asphalt(link, p, 0));
        walkers.extra[kLink][i] = static_cast<int32_t>(index);
        kAstray.set(walkers.extra[kStreet][i], is_on_way ? 0 : 1);
        if (sets_levels) walkers.extra[kLevel][i] = ways.nodes[link.to].level;
    }
}

}  // namespace

uint64_t Walkers::State::present_ways_key() const {
    for (size_t i = 0; i < population.now.count; ++i) {
        if (party_of(i) == 0) return uint64_t{town()->ways.links.size()} << 32U | town()->ways.nodes.size();
    }
    return 0;
}

void Walkers::State::adopt_links() {
    if (!town()) return;
    const uint64_t key = present_ways_key();
    if (std::exchange(ways_key, key) != key) relink_strollers(town()->ways, !floors(), population);
    validate_strollers(population.now, town()->ways.links.size());
}

}  // namespace throng
