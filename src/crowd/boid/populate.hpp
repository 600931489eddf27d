// Where new boids start.
#pragma once

#include "crowd/params.hpp"
#include "crowd/population.hpp"

namespace throng::crowd {

/// Adds boids to a sorted population and leaves it sorted. Each function returns how many fitted.
struct BoidPlacer {
    const World& world;
    const BoidParams& params;
    uint64_t seed;
    Population& population;

    /// All over the world: evenly, or in flocks if they would hardly see each other otherwise.
    size_t spread(size_t count) const;
    size_t gather(const PlaceBoids& flock) const;

private:
    bool fits(Point p) const;
    double flock_radius(size_t count) const;
    std::vector<Spot> spots_round(Point centre, double radius, size_t count) const;
    void add(std::span<const Spot> spots, size_t flock_size) const;
    size_t spread_in_flocks(size_t count) const;
};

}  // namespace throng::crowd
