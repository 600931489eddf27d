// How much room there is at the start of a lane, and how much of it is promised.
#pragma once

#include "traffic/step.hpp"

namespace throng::driving {

/// The vehicle that keeps `metres` at the start of the lane from being free, even once those who move have
/// closed up. kNobody if there is room. `curvature` is that of the way in. Those behind `last` do not count.
Slot room_taker(const Step& step, const Roads& roads, uint32_t lane, Slot last, float metres,
                uint8_t curvature = 0);
/// Whether one who needs `space` would take room on the lane that the junction before it has promised.
/// Mere requests count only from a higher rank than its own.
bool takes_promised_room(const Step& step, const Roads& roads, uint32_t lane, float space, float rank = -1);

}  // namespace throng::driving
