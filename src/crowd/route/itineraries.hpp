// Where each crowd goes, with its goals' names resolved.
#pragma once

#include <string>
#include <vector>

#include "core/ids.hpp"
#include "crowd/setup.hpp"
#include "world/world.hpp"

namespace throng::crowd {

/// Goals of which any will do. All who head for the same ones share a field.
struct Destination {
    std::vector<NamedArea> goals;
    std::vector<NamedArea> starts;  ///< where they set off for it, each under the label of its crowd
    Box wanted;                     ///< what the field must cover
};

/// A part of an itinerary.
struct Stage {
    uint32_t destination = 0;
    uint32_t next = kNone;  ///< after the last, the walker leaves the run
};

struct Itineraries {
    WalkerSetup setup;
    std::vector<Destination> destinations;
    std::vector<Stage> stages;
    std::vector<uint32_t> first_stages;  ///< by crowd; kNone for one without goals
    std::vector<std::string> names;      ///< by crowd: its own, or "source 3"
    Box wanted;                          ///< round all goals, and the crowds that have one

    /// Throws InputError for an unknown goal, or an area outside the world.
    Itineraries(const World& world, WalkerSetup the_setup);

    /// "crowd 'east stand'", or "source 3" if it has no name.
    std::string label(size_t crowd) const;
    /// Throws InputError, which begins with `asker`, if there is none.
    const NamedArea& goal_named(const std::string& name, const std::string& asker) const;
};

}  // namespace throng::crowd
