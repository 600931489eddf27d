// Two that leave one lane by different connectors follow each other until their ways have parted.
#pragma once

#include "traffic/follow/lanes.hpp"

namespace throng::driving {

/// m by which one on `other` must keep further behind one from the same lane on `movement`, since two ways
/// that bend differently do not measure alike.
inline float parting_margin(const Layout& layout, uint32_t movement, uint32_t other) {
    constexpr float kCaution = 0.93F;
    const Conflict* conflict = layout.conflict_between(movement, other);
    return conflict == nullptr
               ? 0
               : conflict->here.end - kCaution * std::min(conflict->here.end, conflict->there.end);
}

/// For one who may pull forward into the junction, on a way that parts from that of its lane's tail.
inline float margin_behind_tail(const Layout& layout, const Vehicle& vehicle, const Vehicle& tail) {
    const bool parts =
        tail.via != kNone && tail.via != vehicle.movement && layout.connectors[tail.via].from == vehicle.lane;
    return parts ? parting_margin(layout, tail.via, vehicle.movement) : 0;
}

/// Whether the vehicle, with its rear so far along `movement`, is clear of all who take `other`.
inline bool has_parted(const Layout& layout, const Vehicles& vehicles, Slot slot, float rear,
                       uint32_t movement, uint32_t other) {
    const Conflict* conflict = layout.conflict_between(movement, other);
    return conflict == nullptr || rear > conflict->here_for(vehicles.is(slot, Flag::Large)).end;
}

/// Whether `other`, of the same lane, waits so far inside the junction that the vehicle's way is clear of it.
inline bool can_pass_inside(const Layout& layout, const Vehicles& vehicles, Slot slot, Slot other) {
    if (!awaits_grant(vehicles, other) || slot == kNobody || vehicles[slot].movement == kNone) return false;
    const Connector& own = layout.connectors[vehicles[slot].movement];
    const uint32_t theirs = vehicles[other].movement;
    const float rear = vehicles.rear(other) - layout.lanes[own.from].length;
    // The next driver follows the one who passes until that has parted, and must by then see the other again.
    return rear > own.parts_at && own.to != layout.connectors[theirs].to &&
           has_parted(layout, vehicles, other, rear, theirs, vehicles[slot].movement);
}

/// The nearest of the lane's own vehicles ahead that it cannot pass like that.
inline Slot leader_in_way(const Layout& layout, const Vehicles& vehicles, Slot slot) {
    Slot leader = vehicles[slot].leader;
    while (can_pass_inside(layout, vehicles, slot, leader)) leader = vehicles[leader].leader;
    return leader;
}

}  // namespace throng::driving
