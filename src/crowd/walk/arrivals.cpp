#include "crowd/walk/arrivals.hpp"

#include "crowd/placement.hpp"

namespace throng::crowd {
namespace {

/// A source tries again in the next step once this many spots in a row were taken.
constexpr int kSourceMisses = 24;
constexpr size_t kFewestDraws = 256;
constexpr size_t kMostDraws = 200'000;
/// The ways count as full once a smaller share of the spots drawn is free.
constexpr double kLeastYield = 0.02;

/// By link: the area of all ways up to it, as far as people start on them.
std::vector<double> summed_areas(const Ways& ways) {
    std::vector<double> sums;
    sums.reserve(ways.links.size());
    double sum = 0;
    for (const WayLink& link : ways.links) {
        const double weight = link.shortcut ? 0.1 : 1;
        if (link.crossing == kNone) sum += weight * link.length * std::min<double>(link.half_width, kLeash);
        sums.push_back(sum);
    }
    return sums;
}

}  // namespace

size_t WalkerPlacer::fill(size_t crowd) const {
    const Crowd& which = errands.setup.crowds[crowd];
    const Site site{bounds_of(which.area), std::abs(signed_area(which.area)), params.radius,
                    seed + population.next_id};
    return add(find_spots(population.frame, site, population.memory_for(which.count),
                          [&](Point p) { return fits(crowd, p); }),
               static_cast<int32_t>(crowd + 1));
}

size_t WalkerPlacer::release(size_t crowd, size_t count, uint64_t step) const {
    const Box box = bounds_of(errands.setup.crowds[crowd].area);
    const double apart = 2 * (params.radius + population.frame.skin());
    Random random(seed, "source", crowd, step);
    std::vector<Spot> spots;
    for (int misses = 0; spots.size() < count && misses < kSourceMisses; ++misses) {
        const Point p = random.inside(box);
        const auto is_near = [&](Spot other) {
            return glm::distance(p, population.frame.point_at(other)) < apart;
        };
        if (!fits(crowd, p) || std::ranges::any_of(spots, is_near)) continue;
        spots.push_back(population.frame.spot_of(p));
        misses = -1;
    }
    return add(spots, static_cast<int32_t>(crowd + 1));
}

size_t WalkerPlacer::spread(size_t count, const Town* town) const {
    if (town) return spread_on(town->ways, count);
    const Site site{world.bounds, world.bounds.size().x * world.bounds.size().y, params.radius,
                    seed + population.next_id};
    return add(find_spots(population.frame, site, count, [&](Point p) { return fits(p); }), 0);
}

bool WalkerPlacer::fits(Point p) const {
    return is_open_ground(world, population.frame, p, params.radius) &&
           !population.is_anyone_near(p, 2 * (params.radius + population.frame.skin()));
}

/// Nobody starts where there is no way out, such as inside a pillar.
bool WalkerPlacer::fits(size_t crowd, Point p) const {
    const uint32_t field = errands.field_of_crowd[crowd];
    return polygon_contains(errands.setup.crowds[crowd].area, p) && fits(p) &&
           (field == kNone || keeper.fields().direction_at(field, p));
}

size_t WalkerPlacer::spread_on(const Ways& ways, size_t count) const {
    const std::vector<double> areas = summed_areas(ways);
    const double apart = 2 * (params.radius + population.frame.skin());
    size_t added = 0;
    while (added < count && areas.back() > 0) {
        // No more at once than can fall apart from each other.
        const size_t most = std::min(kMostDraws, 1 + static_cast<size_t>(areas.back() / (4 * apart * apart)));
        // A count near the capacity draws as any larger one does, so the number in a refusal does fit.
        const size_t draws = count > most ? most : std::min(std::max(count - added, kFewestDraws), most);
        std::vector<Box> drawn(draws);
        std::vector<uint32_t> links(draws);
        parallel_each(draws, kAgentChunk, [&](size_t n) {
            Random random(seed, "pavement", population.next_id, n);
            links[n] = std::ranges::upper_bound(areas, random.uniform() * areas.back()) - areas.begin();
            const WayLink& link = ways.links[links[n]];
            const Point along(link.along);
            const double aside = random.uniform() * std::min<double>(link.half_width, kLeash - params.radius);
            const Point p =
                ways.nodes[link.from].at + along * random.uniform(0, link.length) - left_of(along) * aside;
            if (ways.is_off_asphalt(link, p, params.radius) && fits(p)) drawn[n].add(p);
        });
        std::vector<Box> free;
        std::vector<uint32_t> free_links;
        for (size_t n = 0; n < draws; ++n) {
            if (drawn[n].empty()) continue;
            free.push_back(drawn[n]);
            free_links.push_back(links[n]);
        }
        const BoxGrid grid(free, apart);
        std::vector<Spot> spots;
        links.clear();
        for (uint32_t n = 0; n < free.size() && added + spots.size() < count; ++n) {
            bool first = true;
            grid.for_each(free[n].grown(apart), [&](uint32_t other) { first = first && other >= n; });
            if (!first) continue;
            spots.push_back(population.frame.spot_of(free[n].min));
            links.push_back(free_links[n]);
        }
        added += add(spots, 0, links);
        if (static_cast<double>(free.size()) <= kLeastYield * static_cast<double>(draws)) break;
    }
    return added;
}

size_t WalkerPlacer::add(std::span<const Spot> spots, int32_t party, std::span<const uint32_t> links) const {
    if (spots.empty()) return 0;
    const Crowd crowd = party > 0 ? errands.setup.crowds[party - 1] : Crowd{};
    const size_t first = population.add(spots, {seed, params.spread, static_cast<float>(crowd.speed_factor)});
    Agents& agents = population.now;
    parallel_each(spots.size(), kAgentChunk, [&](size_t n) {
        const size_t i = first + n;
        Random random(seed, "walker start", agents.id[i]);
        const double delay = crowd.rate > 0 ? 0 : random.uniform(crowd.delay_min, crowd.delay_max);
        kParty.set(agents.extra[kPlan][i], party);
        kRoute.set(agents.extra[kPlan][i], static_cast<int32_t>(random.below(kRoutes)));
        agents.extra[kDepart][i] = millis_of(clock + delay);
        agents.extra[kAimY][i] = kGone;
        if (!links.empty()) agents.extra[kLink][i] = static_cast<int32_t>(links[n]);
    });
    population.sort(population.range > 0 ? population.range : params.sight);
    return spots.size();
}

}  // namespace throng::crowd
