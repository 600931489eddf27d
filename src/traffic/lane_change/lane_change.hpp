// Changing lanes. The vehicle joins the new lane at once, and leaves a shadow in the old one until it is
// across.
#pragma once

#include "traffic/follow/lanes.hpp"

namespace throng::driving {

/// How close a driver cuts in.
struct Boldness {
    float headway = 0;       ///< s
    float deceleration = 0;  ///< m/s²
};

/// Whether the one behind a place on the lane could follow the vehicle, if that had its rear at `rear`.
bool leaves_room_behind(const Layout& layout, const Roads& roads, Slot slot, uint32_t lane,
                        const Surroundings& around, float rear, Boldness bold);

/// By cluster: lets those who look aside change lanes if they want to and can, and relinks the shadows.
void change_lanes(const Step& step, Roads& roads, Scratches& scratches);
/// For one that is taken off the road. Not in parallel.
void drop_shadow(const Step& step, Roads& roads, Slot slot);

}  // namespace throng::driving
