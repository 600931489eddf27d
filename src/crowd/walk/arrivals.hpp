// Brings walkers into the world: crowds, the people from sources, and strollers.
#pragma once

#include <unordered_map>

#include "crowd/walk/guide.hpp"

namespace throng::crowd {

/// Throws InputError for a large crowd that no packing would fit in, without looking for places.
void refuse_far_too_many(const World& world, const WalkerParams& params, const Itineraries& itineraries);

/// Each method that places walkers returns how many it found room for.
struct WalkerPlacer {
    const World& world;
    const WalkerParams& params;
    const Itineraries& itineraries;
    const FieldKeeper& keeper;
    const Floors* floors;
    uint64_t seed;
    double clock;  ///< s since the run began
    Population& population;

    /// Those who have yet to be sorted in, by cell: a sort for each of many sources would cost too much.
    std::unordered_multimap<int64_t, size_t> newcomers;
    bool is_unsorted = false;

    size_t fill(size_t crowd);
    /// Up to `count` of a source's walkers, on free spots drawn at random.
    size_t release(size_t crowd, size_t count, uint64_t step);
    /// Strollers: on the ways if there is a town, and else anywhere.
    size_t spread(size_t count, const Town* town);
    /// `prepare` runs while they are still the last of the population.
    size_t add(std::span<const Spot> spots, int32_t party, int floor, FunctionRef<void()> prepare = [] {});
    /// Call this last. It leaves the population sorted.
    void finish();

    bool has_room(Point p, int floor) const;

private:
    bool fits(size_t crowd, Point p) const;
    int64_t cell_of(Point p) const;
    size_t spread_on(const Ways& ways, size_t count);
    void put_on_link(const Ways& ways, uint32_t link, size_t i) const;
};

}  // namespace throng::crowd
