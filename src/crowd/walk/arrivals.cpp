#include "crowd/walk/arrivals.hpp"

#include <numeric>
#include <utility>

#include "core/error.hpp"
#include "crowd/placement.hpp"

namespace throng::crowd {
namespace {

/// A source tries again in the next step once this many spots in a row were taken.
constexpr int kSourceMisses = 24;
constexpr size_t kFewestDraws = 256;
constexpr size_t kMostDraws = 200'000;
/// The ways count as full once a smaller share of the spots drawn is free.
constexpr double kLeastYield = 0.02;

/// A polygon with many spikes holds somewhat more than its area and its box suggest.
constexpr double kFarTooMany = 1.1;
/// Newcomers are sorted in once they are this many, and this share of all.
constexpr size_t kFewNewcomers = 256;
constexpr size_t kWalkersPerNewcomer = 8;

/// As far as people start on it.
double starting_area(const WayLink& link) {
    const double weight = link.shortcut ? 0.1 : 1;
    return link.crossing == kNone ? weight * link.length * std::min(link.half_width, kLeash) : 0;
}

/// By node: the area of its links, and of those of all nodes before it.
std::vector<double> summed_areas(const Ways& ways) {
    std::vector<double> sums(ways.nodes.size());
    parallel_each(sums.size(), kAgentChunk, [&](size_t node) {
        for (const uint32_t link : ways.links_from(node)) sums[node] += starting_area(ways.link(link));
    });
    std::partial_sum(sums.begin(), sums.end(), sums.begin());
    return sums;
}

/// The link at which the areas add up to `area`.
uint32_t link_at(const Ways& ways, std::span<const double> sums, double area) {
    const auto node = static_cast<uint32_t>(std::ranges::upper_bound(sums, area) - sums.begin());
    uint32_t found = kNone;
    double left = sums[node] - area;
    for (const uint32_t link : ways.links_from(node)) {
        const double own = starting_area(ways.link(link));
        if (own > 0 && left > 0) found = link;
        left -= own;
    }
    return found;
}

}  // namespace

void refuse_far_too_many(const World& world, const WalkerParams& params, const Itineraries& itineraries) {
    // A smaller site is searched in a moment, which gives the exact number.
    constexpr double kLargeSite = 1e5;
    const auto require_room = [&](const Box& box, double area, size_t count, const std::string& refusal) {
        const Box inside{glm::max(box.min, world.bounds.min), glm::min(box.max, world.bounds.max)};
        const double most = std::ceil(most_that_fit({inside, area, params.radius}));
        if (most > kLargeSite && static_cast<double>(count) > kFarTooMany * most)
            throw InputError("{} room for only {:.0f} at most, of radius {} m", refusal, most, params.radius);
    };
    require_room(world.bounds, INFINITY, has_ways(*world.map) ? 0 : params.count,
                 fmt::format("walkers.count is {}, but the world has", params.count));
    for (size_t n = 0; n < itineraries.setup.crowds.size(); ++n) {
        const Crowd& crowd = itineraries.setup.crowds[n];
        if (crowd.rate > 0) continue;
        require_room(bounds_of(crowd.area), std::abs(signed_area(crowd.area)), crowd.count,
                     fmt::format("{} does not fit: it has {} walkers, and its area has", itineraries.label(n),
                                 crowd.count));
    }
}

size_t WalkerPlacer::fill(size_t crowd) {
    const Crowd& which = itineraries.setup.crowds[crowd];
    const Site site{bounds_of(which.area), std::abs(signed_area(which.area)), params.radius,
                    seed + population.next_id};
    return add(find_spots(population.frame, site, which.count, [&](Point p) { return fits(crowd, p); }),
               static_cast<int32_t>(crowd + 1), which.floor);
}

size_t WalkerPlacer::release(size_t crowd, size_t count, uint64_t step) {
    const Crowd& source = itineraries.setup.crowds[crowd];
    const Box box = bounds_of(source.area);
    Random random(seed, "source", crowd, step);
    size_t sent = 0;
    for (int misses = 0; sent < count && misses < kSourceMisses; ++misses) {
        const Point p = random.inside(box);
        if (!fits(crowd, p)) continue;
        sent += add(std::array{population.frame.spot_of(p)}, static_cast<int32_t>(crowd + 1), source.floor);
        misses = -1;
    }
    return sent;
}

size_t WalkerPlacer::spread(size_t count, const Town* town) {
    if (town) return spread_on(town->ways, count);
    const Site site{world.bounds, world.bounds.size().x * world.bounds.size().y, params.radius,
                    seed + population.next_id};
    return add(find_spots(population.frame, site, count, [&](Point p) { return has_room(p, 0); }), 0, 0);
}

void WalkerPlacer::finish() {
    if (std::exchange(is_unsorted, false))
        population.sort(population.range > 0 ? population.range : params.sight);
    newcomers.clear();
}

bool WalkerPlacer::has_room(Point p, int floor) const {
    const double clear = params.radius + population.frame.skin();
    bool is_free = world.bounds.grown(-clear).contains(p) && !(floors && floors->is_in_stairwell(p, floor));
    for_each_obstacle_set(world, floors, floor, [&](const Obstacles& obstacles) {
        is_free = is_free && obstacles.has_room(p, clear);
    });
    if (!is_free) return false;
    const auto meet = [&](size_t i) {
        is_free =
            is_free && floors && std::abs(population.now.extra[kLevel][i] - floor * kStorey) >= kOutOfSight;
    };
    population.for_each_near(p, 2 * clear, [&](size_t i, Point /*offset*/) { meet(i); });
    for (int corner = 0; corner < 4 && !newcomers.empty(); ++corner) {
        const Point offset(corner % 2 == 0 ? -1 : 1, corner < 2 ? -1 : 1);
        for (auto [it, end] = newcomers.equal_range(cell_of(p + offset * (2 * clear))); it != end; ++it) {
            if (glm::distance(p, population.position(it->second)) < 2 * clear) meet(it->second);
        }
    }
    return is_free;
}

/// Nobody starts where there is no way out, such as inside a pillar.
bool WalkerPlacer::fits(size_t crowd, Point p) const {
    const Crowd& which = itineraries.setup.crowds[crowd];
    const uint32_t stage = itineraries.first_stages[crowd];
    return polygon_contains(which.area, p) && has_room(p, which.floor) &&
           (stage == kNone || keeper.field_of(stage).direction_at(p, which.floor * kStorey));
}

/// A cell is so wide that the corners of the square round a walker's reach lie in all cells that it meets.
int64_t WalkerPlacer::cell_of(Point p) const {
    const glm::vec<2, int64_t> cell(glm::floor(p / (4.01 * (params.radius + population.frame.skin()))));
    return cell.x * INT32_MAX + cell.y;
}

size_t WalkerPlacer::spread_on(const Ways& ways, size_t count) {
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
            links[n] = link_at(ways, areas, random.uniform() * areas.back());
            const WayLink link = ways.link(links[n]);
            const Point along(link.along);
            const double aside = random.uniform() * std::min<double>(link.half_width, kLeash - params.radius);
            const Point p = link.start + along * random.uniform(0, link.length) - left_of(along) * aside;
            if (ways.is_off_asphalt(link, p, params.radius) && has_room(p, 0)) drawn[n].add(p);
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
        const size_t first = population.now.count;
        added += add(spots, 0, 0, [&] {
            for (size_t n = 0; n < links.size(); ++n) put_on_link(ways, links[n], first + n);
        });
        if (static_cast<double>(free.size()) <= kLeastYield * static_cast<double>(draws)) break;
    }
    return added;
}

void WalkerPlacer::put_on_link(const Ways& ways, uint32_t link, size_t i) const {
    population.now.extra[kLink][i] = static_cast<int32_t>(link);
    if (!floors) population.now.extra[kLevel][i] = ways.nodes[ways.end_of(link)].level;
}

size_t WalkerPlacer::add(std::span<const Spot> spots, int32_t party, int floor, FunctionRef<void()> prepare) {
    if (spots.empty()) return 0;
    const bool has_crowd = party != 0 && party != kLoner;
    const Crowd usual;
    const Crowd& crowd = has_crowd ? itineraries.setup.crowds[party - 1] : usual;
    const uint32_t stage = has_crowd ? itineraries.first_stages[party - 1] : kNone;
    const size_t first = population.add(spots, {seed, params.spread, static_cast<float>(crowd.speed_factor)});
    Agents& agents = population.now;
    parallel_each(spots.size(), kAgentChunk, [&](size_t n) {
        const size_t i = first + n;
        Random random(seed, "walker start", agents.id[i]);
        agents.extra[kDepart][i] = millis_of(clock + (crowd.rate > 0 ? 0 : crowd.delay.draw(random)));
        kParty.set(agents.extra[kPlan][i], party);
        kRoute.set(agents.extra[kPlan][i], static_cast<int32_t>(random.below(kRoutes)));
        set_stage(agents, i, stage);
        if (floors) agents.extra[kLevel][i] = floor * kStorey;
        if (!crowd.speed) return;
        Traits traits = unpacked(agents.traits[i]);
        traits.speed = static_cast<float>(crowd.speed->draw(random) * crowd.speed_factor /
                                          std::max(params.speed, kStanding));
        agents.traits[i] = packed(traits);
    });
    for (size_t i = first; crowd.speed && i < agents.count; ++i)
        population.fastest = std::max(population.fastest, unpacked(agents.traits[i]).speed);
    prepare();

    is_unsorted = true;
    if (newcomers.size() + spots.size() > std::max(kFewNewcomers, first / kWalkersPerNewcomer)) {
        finish();
    } else {
        for (size_t i = first; i < agents.count; ++i) newcomers.emplace(cell_of(population.position(i)), i);
    }
    return spots.size();
}

}  // namespace throng::crowd
