// How much longer each place takes to pass for the people who are in it, after Kretz's dynamic potential.
#pragma once

#include <vector>

#include "crowd/route/front.hpp"

namespace throng::crowd {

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

/// Moves each node's delay by the share `weight` toward what the occupants cause now, for the walkers of
/// `field`. `shortest` is that field's bearings with nobody about.
void update_delays(const Terrain& terrain, std::span<const Bearing> shortest, std::span<const uint8_t> slight,
                   std::span<const Occupant> occupants, uint32_t field, double radius, float weight,
                   std::vector<uint16_t>& delays);

/// The quickest way swerves for the least gain, and a crowd that followed it would snake down a straight
/// corridor. So where the shortest ways run side by side, a slight turn from them is ignored. This gives its
/// size by node, in bearings. It is 0 near doors and corners.
std::vector<uint8_t> slight_turns(const Terrain& terrain, std::span<const Bearing> shortest);
void ignore_slight_turns(std::span<const Bearing> shortest, std::span<const uint8_t> slight,
                         std::span<Bearing> quickest);

}  // namespace throng::crowd
