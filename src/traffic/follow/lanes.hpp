// Who is where on a lane, and the links that follow from that.
#pragma once

#include "traffic/step.hpp"

namespace throng::driving {

/// m/s: a slower vehicle counts as the end of a queue.
constexpr float kQueueSpeed = 1;
/// m/s: the mean speed of one who sets off, over its first few lengths.
constexpr float kStartingPace = 4;

/// A vehicle, a shadow or a tail, with its front and rear in metres along some lane.
struct Neighbour {
    Slot slot = kNobody;
    float front = kFar;
    float rear = kFar;
};
constexpr Neighbour kNobodyBehind{kNobody, -kFar, -kFar};

inline Neighbour neighbour_of(const Vehicles& vehicles, Slot slot) {
    const float front = vehicles.position(slot);
    return {slot, front, front - vehicles[slot].length};
}

Neighbour shadow_of(const Layout& layout, const Vehicles& vehicles, const LaneChange& change);

/// `nearest`, or a shadow on the lane that lies between `position` and that.
Neighbour nearer_shadow(const Layout& layout, const Roads& roads, uint32_t lane, float position,
                        Neighbour nearest);

/// The nearest ahead of `position` on the lane. `leader` is the nearest of the lane's own vehicles there.
[[gnu::always_inline]] inline Neighbour nearest_ahead(const Layout& layout, const Roads& roads, uint32_t lane,
                                                      Slot leader, float position) {
    const LaneState& state = roads.lanes[lane];
    Neighbour nearest;
    if (leader != kNobody) nearest = neighbour_of(roads.vehicles, leader);
    const float line = layout.lanes[lane].length;
    if (both(state.tail != kNobody, nearest.front > line)) {
        // It may be passing some who wait inside the junction.
        const float front = line + (roads.vehicles.odometers[state.tail] - state.tail_line);
        const float rear = front - roads.vehicles[state.tail].length;
        if (front > position && rear < nearest.rear) nearest = {state.tail, front, rear};
    }
    return state.shadows == 0 ? nearest : nearer_shadow(layout, roads, lane, position, nearest);
}
/// The first that one who enters the lane would meet.
inline Neighbour rearmost_on(const Layout& layout, const Roads& roads, uint32_t lane) {
    return nearest_ahead(layout, roads, lane, roads.lanes[lane].last, -kFar);
}

/// What lies round a place on a lane.
struct Surroundings {
    Slot leader = kNobody;  ///< the lane's own vehicles between which one at that place belongs
    Slot follower = kNobody;
    Neighbour ahead;
    Neighbour behind = kNobodyBehind;  ///< it may not yet have crossed the junction before the lane
};
/// `known` is a vehicle of the lane that is ahead of `position`, or kNobody.
Surroundings surroundings_at(const Layout& layout, const Roads& roads, uint32_t lane, float position,
                             Slot known = kNobody);
/// The nearest of those that have been let toward the lane and are not yet in it.
Neighbour nearest_entering(const Layout& layout, const Roads& roads, uint32_t lane);
/// Whoever would follow one at that place, be it on the lane or still before it.
inline Neighbour nearest_behind(const Layout& layout, const Roads& roads, uint32_t lane,
                                const Surroundings& around) {
    return around.behind.slot != kNobody ? around.behind : nearest_entering(layout, roads, lane);
}

/// It has a reservation, but may not yet cross on it.
inline bool awaits_grant(const Vehicles& vehicles, Slot slot) {
    return (vehicles.permits[slot] & (Permit::Reserved | Permit::Cleared)) == Permit::Reserved;
}

/// Whether the vehicle has pulled forward over its line, to wait inside the junction.
inline bool is_over_line(const Layout& layout, const Vehicles& vehicles, Slot slot) {
    return vehicles.may(slot, Permit::Reserved) &&
           vehicles.position(slot) > layout.lanes[vehicles[slot].lane].length;
}

/// Renews the vehicle's link to what is ahead on its lane.
void link_ahead(const Layout& layout, Roads& roads, Slot slot);
/// The same if its leader waits inside the junction, and so may or may not be in the way of its movement.
void relink_at_line(const Layout& layout, Roads& roads, Slot slot);
/// For a leader whose rear is `gap` ahead, past the junction.
inline void link_beyond(Vehicles& vehicles, Slot slot, Slot leader, float gap, uint8_t curvature) {
    const float least = vehicles.is(leader, Flag::Changing)
                            ? vehicles.gap_while_changing(slot, leader, curvature)
                            : vehicles.gap_on_curve(slot, leader, curvature);
    vehicles.link(slot, Beyond, leader, gap, std::max(least, kLeastGap));
}
/// For when the lane has changed just ahead of `follower`; with kNobody, ahead of those about to enter it.
void relink_behind(const Layout& layout, Roads& roads, uint32_t lane, Slot follower);
/// For when a vehicle has come or gone in the middle of the lane: those who are changing out of it follow
/// whoever is ahead there, and must look again.
void wake_shadows(const Layout& layout, Roads& roads, uint32_t lane);
/// Puts the vehicle, whose origin is set, into the lane between two that are next to each other.
void join_lane(Roads& roads, Slot slot, uint32_t lane, Slot leader, Slot follower);
void leave_lane(Roads& roads, Slot slot);

/// The same in the middle of a lane: they also relink, and wake those whom it concerns.
void cut_in(const Step& step, Roads& roads, Slot slot, uint32_t lane, const Surroundings& around);
void pull_out(const Step& step, Roads& roads, Slot slot);
/// The same for one that keeps its place along the lane, and will cut in again.
void take_aside(const Step& step, Roads& roads, Slot slot);

}  // namespace throng::driving
