// Which lane and which movement a route asks for.
#pragma once

#include "traffic/step.hpp"

namespace throng::driving {

/// Aligned so that it is returned in registers without a stall on the stack.
struct alignas(8) Steering {
    uint32_t movement = kNone;  ///< kNone if the route ends here, or needs another lane
    int shift = 0;
    float cost = 0;  ///< of the changes still to make; kUndrivable or more if the route cannot be followed
};
constexpr float kUndrivable = 1000;

/// The best way on for a vehicle at `position` on `lane`, which is on the road at `index` of its route.
Steering steering_for(const Layout& layout, const Vehicles& vehicles, Slot slot, uint32_t lane,
                      uint32_t index, float position);
/// Of the changes that the vehicle will have to make, if it enters its next road by `lane`.
float cost_of_entering(const Step& step, const Vehicles& vehicles, Slot slot, uint32_t lane);
/// The lanes of its road that the vehicle can still reach from there.
IndexRange reachable_lanes(const Layout& layout, const Vehicles& vehicles, Slot slot, uint32_t lane,
                           float position);
/// Sets where the vehicle goes from its lane. Returns false if it cannot follow its route.
bool steer(const Step& step, Vehicles& vehicles, Slot slot, bool keeps_lane = false);

/// m short of a stop at which a vehicle counts as there; more than the gap kept before a stop line.
constexpr float kAtStop = 4;

/// The vehicle's next stop; null if it has none.
inline const VehicleStop* next_stop_of(const TrafficSetup& setup, const Vehicles& vehicles, Slot slot) {
    if (!vehicles.is(slot, Flag::HasStops)) return nullptr;
    const Timetable timetable = vehicles.timetable(slot);
    if (timetable.next_stop == kNone) return nullptr;
    const std::vector<VehicleStop>& stops = setup.departures[timetable.departure].stops;
    return timetable.next_stop < stops.size() ? &stops[timetable.next_stop] : nullptr;
}

/// m along `lane`, on the road at `index` of its route, at which the vehicle would make its next stop. If it
/// must then change lanes to go on, as out of a bay, that is no further than where it still can.
float stop_position(const Step& step, const Vehicles& vehicles, Slot slot, uint32_t lane, uint32_t index);
/// For one that has a stop to make on its road.
float stop_position(const Step& step, const Vehicles& vehicles, Slot slot);
/// On its road: its shift, and those after a stop in that lane.
int changes_to_make(const Step& step, const Vehicles& vehicles, Slot slot);

inline bool is_at_stop(const Step& step, const Vehicles& vehicles, Slot slot) {
    return stop_position(step, vehicles, slot) - vehicles.position(slot) <= kAtStop && vehicles.stands(slot);
}

/// For one that is at its stop: s for which its time there has been up, which are negative until then.
inline double overtime_at_stop(const Step& step, const Vehicles& vehicles, Slot slot) {
    const VehicleStop& stop = *next_stop_of(step.setup, vehicles, slot);
    return std::min<double>(vehicles.stood[slot] - stop.duration, step.tick.end_time() - stop.until);
}

inline bool is_stop_over(const Step& step, const Vehicles& vehicles, Slot slot) {
    return overtime_at_stop(step, vehicles, slot) >= 0;
}

}  // namespace throng::driving
