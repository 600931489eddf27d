// The floors above and below the ground, and the stairs between them.
//
// A walker's height is its level, which changes evenly along a stair. It is on the floor nearest to that, so
// a stair's lower half belongs to the floor below and its upper half to the floor above. Stairs can therefore
// lie exactly one above the other.
#pragma once

#include <span>
#include <vector>

#include "crowd/setup.hpp"
#include "world/world.hpp"

namespace throng::crowd {

/// The levels from one floor to the next.
constexpr int32_t kStorey = 256;
/// Walkers whose levels differ by this much do not see each other.
constexpr int32_t kOutOfSight = 3 * kStorey / 4;
/// The most levels that a stroller climbs in a step. Two who do not see each other then stay half a storey
/// apart, and so cannot touch.
constexpr int32_t kMostRise = (kOutOfSight - kStorey / 2) / 2;

constexpr int floor_at(int32_t level) {
    return (level + kStorey / 2) >> 8;
}

/// " on floor 2" for a message, and nothing for the ground.
std::string on_floor(int floor);

/// From 0 at the stair's foot to 1 at its head; none off the stair.
std::optional<double> share_up(const Stair& stair, Point p);

class Floors {
public:
    /// Refers to `setup`. Throws InputError if two stairs run into each other.
    explicit Floors(const WalkerSetup& setup);

    bool is_flat() const { return lowest_ == highest_; }
    int lowest() const { return lowest_; }
    int highest() const { return highest_; }
    std::span<const Stair> stairs() const { return stairs_; }
    /// The floor's own walls, and the sides of its stairs.
    const Obstacles& walls_on(int floor) const { return walls_[floor - lowest_]; }

    /// Whether any stair that begins or ends on the floor takes up that place.
    bool is_in_stairwell(Point p, int floor) const;
    /// The stair that a walker is on who has stepped to `p` from that level, or null.
    const Stair* stair_under(Point p, int32_t level) const;
    int32_t level_after_step(Point to, int32_t level) const;
    /// m: two walkers with no longer steps see each other before they can meet on a stair.
    double longest_step(double radius) const;

private:
    /// Whether the next flight lies right above it (`rise` 1) or below it (−1).
    bool is_stacked(const Stair& stair, int rise) const;

    std::span<const Stair> stairs_;
    BoxGrid grid_;
    int lowest_ = 0;
    int highest_ = 0;
    double shortest_stair_ = INFINITY;
    std::vector<Obstacles> walls_;  ///< by floor
};

/// Calls `visit(obstacles)` with each set that stands on the floor. `floors` is null if there is only the
/// ground.
template <class Visit>
void for_each_obstacle_set(const World& world, const Floors* floors, int floor, const Visit& visit) {
    if (!floors || floor == 0) visit(world.obstacles);
    if (floors) visit(floors->walls_on(floor));
}

}  // namespace throng::crowd
