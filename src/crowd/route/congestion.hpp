// How much longer each place takes to pass for the people who are in it, after Kretz's dynamic potential.
#pragma once

#include <vector>

#include "crowd/route/front.hpp"

namespace throng::crowd {

/// How the shortest ways lie round a node.
struct Lie {
    uint8_t bend =
        0;  ///< from 0 where they run side by side, up to 255 where they meet or turn: at a door or a corner
    bool is_corridor = false;  ///< they run side by side, with room for a lane each way
};

/// A walker, as those who choose their way see it.
struct Occupant {
    Point at{};
    Vec2 pace{};  ///< its velocity, as a share of the speed that it would have alone
    Vec2 wish{};  ///< where it wants to go; of length 1 or 0
    int32_t level = 0;
    uint32_t field = kNone;  ///< that it follows
    bool stands = false;     ///< by choice, and so is to be walked round

    bool is_held_up() const { return stands || glm::dot(pace, pace) < 0.7F * 0.7F; }
};

/// By node. `shortest` is the bearings with nobody about.
std::vector<Lie> find_lies(const Terrain& terrain, std::span<const Bearing> shortest);

/// Moves each node's delay by the share `weight` toward what the occupants cause now.
void update_delays(const Terrain& terrain, std::span<const Lie> lies, std::span<const Occupant> occupants,
                   double radius, float weight, std::vector<uint16_t>& delays);

/// The quickest way swerves for the least gain, and a crowd that followed it would snake down a straight
/// corridor. So where the shortest ways run side by side, a slight turn from them is ignored.
void ignore_slight_turns(std::span<const Bearing> shortest, std::span<const Lie> lies,
                         std::span<Bearing> quickest);

}  // namespace throng::crowd
