// The lane, the place and the speed with which a vehicle sets off.
#pragma once

#include "traffic/step.hpp"

namespace throng::driving {

enum class Start : uint8_t { NoRoom, Started, NotHere, NoWay };

/// Whether a vehicle of that length can be put on the road without reaching back into a junction.
bool can_start_on(const Step& step, uint32_t road, float length);

/// The speed from which a vehicle at `position` can stop at the end of the lane, if a junction is there.
inline float speed_before_line(const Step& step, const Vehicles& vehicles, Slot slot, uint32_t lane,
                               float position) {
    const LaneLayout& layout = step.layout.lanes[lane];
    return layout.movements.count > 0
               ? approach_speed(layout.length - position, 0, vehicles.decelerations[slot], 0)
               : kFar;
}

/// Puts a waiting vehicle on the road that its route is at, if there is room. Those who want one lane keep
/// their order: a lane that has no room is marked in `is_full`, and is not tried again. Safe in parallel for
/// different roads.
Start try_departure(const Step& step, Roads& roads, Slot slot, uint32_t road, std::span<uint8_t> is_full,
                    Scratch& scratch);

}  // namespace throng::driving
