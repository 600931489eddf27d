// Brings walkers into the world: crowds, the people from sources, and strollers.
#pragma once

#include "crowd/walk/guide.hpp"

namespace throng::crowd {

/// Each method leaves the population sorted, and returns how many walkers it found room for.
struct WalkerPlacer {
    const World& world;
    const WalkerParams& params;
    const Errands& errands;
    const FieldKeeper& keeper;
    uint64_t seed;
    double clock;  ///< s since the run began
    Population& population;

    size_t fill(size_t crowd) const;
    /// Up to `count` of a source's walkers, on free spots drawn at random.
    size_t release(size_t crowd, size_t count, uint64_t step) const;
    /// Strollers: on the ways if there is a town, and else anywhere.
    size_t spread(size_t count, const Town* town) const;

private:
    bool fits(Point p) const;
    bool fits(size_t crowd, Point p) const;
    size_t spread_on(const Ways& ways, size_t count) const;
    size_t add(std::span<const Spot> spots, int32_t party, std::span<const uint32_t> links = {}) const;
};

}  // namespace throng::crowd
