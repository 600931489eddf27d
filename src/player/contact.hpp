// What the player's body runs into.
#pragma once

#include <span>

#include "core/body.hpp"
#include "core/ids.hpp"
#include "world/world.hpp"

namespace throng {

struct PlayerContact {
    Point way_out{};           ///< a unit vector
    double depth = 0;          ///< m; 0 if nothing is touched
    uint32_t vehicle = kNone;  ///< the id of what is touched, if that is a vehicle
};

/// The deepest contact of `body`, a disc if `round`, with walls, rocks, the world's edge and `vehicles`.
PlayerContact deepest_contact(const Body& body, bool round, const World& world,
                              std::span<const Body> vehicles);

}  // namespace throng
