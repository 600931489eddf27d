#include "crowd/boid/populate.hpp"

#include "core/parallel.hpp"
#include "crowd/placement.hpp"

namespace throng::crowd {
namespace {

constexpr size_t kStartingFlock = 60;
/// With fewer neighbours than this when spread evenly, boids start in flocks.
constexpr double kLonely = 4;
/// A flock that does not fit round its spot is tried in a wider disc, this many times.
constexpr int kWidenings = 8;

double area_of(const Box& box) {
    return box.size().x * box.size().y;
}

}  // namespace

size_t BoidPlacer::spread(size_t count) const {
    const double area = area_of(world.bounds);
    const double neighbours = static_cast<double>(count) * kPi * params.sight * params.sight / area;
    const size_t flocking =
        params.rule == BoidRule::Flock && neighbours < kLonely ? spread_in_flocks(count) : 0;
    const Site site{world.bounds, area, params.radius, seed + population.next_id};
    const std::vector<Spot> spots =
        find_spots(population.frame, site, count - flocking, [&](Point p) { return fits(p); });
    add(spots, 1);
    return flocking + spots.size();
}

size_t BoidPlacer::gather(const PlaceBoids& flock) const {
    double radius = flock_radius(flock.count);
    std::vector<Spot> spots;
    for (int tries = 0; tries < kWidenings && spots.size() < flock.count; ++tries, radius *= 1.5) {
        spots = spots_round(flock.at, radius, flock.count);
    }
    add(spots, flock.count);
    return spots.size();
}

bool BoidPlacer::fits(Point p) const {
    return (params.flying || is_open_ground(world, population.frame, p, params.radius)) &&
           !population.is_anyone_near(p, 2 * (params.radius + population.frame.skin()));
}

double BoidPlacer::flock_radius(size_t count) const {
    const double apart = std::max(3 * params.radius, 0.7F * std::min(params.spacing, params.sight));
    return apart * std::sqrt(static_cast<double>(count) / kPi);
}

std::vector<Spot> BoidPlacer::spots_round(Point centre, double radius, size_t count) const {
    const Site site{Box::around(centre, radius), kPi * radius * radius, params.radius,
                    seed + population.next_id};
    return find_spots(population.frame, site, count,
                      [&](Point p) { return glm::distance(p, centre) <= radius && fits(p); });
}

/// Each run of `flock_size` boids sets off one way.
void BoidPlacer::add(std::span<const Spot> spots, size_t flock_size) const {
    if (spots.empty()) return;
    const uint32_t first_id = population.next_id;
    const size_t first = population.add(spots, {seed, params.spread});
    const float speed = std::max(params.rule == BoidRule::Flock ? params.speed : params.walk_speed, kAtRest);
    parallel_each(spots.size(), kAgentChunk, [&](size_t n) {
        const double heading = Random(seed, "boid heading", first_id + n / flock_size).uniform(0, kTau);
        population.now.set_velocity(first + n, direction(static_cast<float>(heading)) * speed);
    });
    population.sort(params.sight);
}

size_t BoidPlacer::spread_in_flocks(size_t count) const {
    if (count == 0) return 0;
    const size_t flocks = chunk_count(count, kStartingFlock);
    const size_t each = count / flocks;
    const double radius = 1.3 * flock_radius(each);
    const Site site{world.bounds, area_of(world.bounds), radius + params.radius, seed + population.next_id};
    const std::vector<Spot> centres =
        find_spots(population.frame, site, flocks, [&](Point p) { return fits(p); });
    std::vector<std::vector<Spot>> members(centres.size());
    parallel_each(centres.size(), 16, [&](size_t n) {
        members[n] = spots_round(population.frame.point_at(centres[n]), radius, each);
    });
    std::vector<Spot> spots;
    for (const std::vector<Spot>& flock : members) {
        if (flock.size() == each) spots.insert(spots.end(), flock.begin(), flock.end());
    }
    add(spots, each);
    return spots.size();
}

}  // namespace throng::crowd
