// What a vehicle knows of the way ahead, as the marks that the vector pass drives by.
#pragma once

#include "traffic/step.hpp"

namespace throng::driving {

/// m beyond a place at which a vehicle counts as past it, so that all who measure that agree.
constexpr float kSurelyPast = 0.02F;
/// m before the end of a lane that does not lead on, from which a driver asks others for a gap.
constexpr float kRunningOut = 200;
/// m before a zipper from which its lanes form one file.
constexpr float kZipperRun = 80;
/// m that a driver sees beyond what it needs to stop.
constexpr float kSightMargin = 2;

/// The distance within which a stop mark starts to matter in the next step. The vector pass has its own copy.
inline float sight_of(const Step& step, const Vehicles& vehicles, Slot slot) {
    const float wanted = vehicles.wanted_speeds[slot];
    const float now = vehicles.speeds[slot];
    const bool gradual = step.params.accelerate;
    const float speed =
        gradual ? std::max(now, std::min(wanted, now + vehicles.accelerations[slot] * step.dt)) : wanted;
    const float braking = gradual ? speed * speed / (2 * vehicles.decelerations[slot]) : 0;
    const float following = speed * std::max(vehicles.time_gaps[slot], step.dt);
    return kSightMargin + (vehicles.is(slot, Flag::Idm) ? 2 * braking + following
                                                        : std::max(braking + speed * step.dt, following));
}

/// How far before a closed stop line the vehicle stands: its stop distance, if the lane has room for that.
/// Where a lane is shorter than that distance, a driver of SUMO's stays short of it, unseen by its counts.
inline float line_gap(const Vehicles& vehicles, Slot slot, const LaneLayout& lane) {
    const float wanted = vehicles.is(slot, Flag::Krauss) ? 1 : vehicles.stop_distances[slot];
    if (lane.length < wanted && vehicles.is(slot, Flag::Krauss)) return wanted;
    return std::max(0.3F, std::min(wanted, lane.length - vehicles[slot].length - 0.7F));
}

/// Where the front of a vehicle at `position` waits that must still change lanes. Those bound for the kerb
/// wait further back, so that two who want each other's lane do not stand side by side.
inline float last_change_place(const Layout& layout, const Vehicles& vehicles, Slot slot, uint32_t own,
                               float position, int shift) {
    constexpr float kStagger = 15;
    const float needed = kChangeMargin + kChangeRun * std::abs(shift);
    const uint32_t shortest = layout.shortest_beside(own);
    const float last = std::min(layout.lanes[own].length - needed,
                                layout.abreast(shortest, layout.lanes[shortest].length - needed, own));
    const float least =
        std::max(position - 5 * kSurelyPast, vehicles[slot].length + 2 * vehicles.space(slot));
    return shift < 0 && last - kStagger >= least ? last - kStagger : last;
}

/// Makes the vehicle be down to `speed` at `mark`, unless it must already brake sooner for something else.
inline void slow_for(Vehicles& vehicles, Slot slot, float mark, float speed) {
    const float old_speed = vehicles.slow_speeds[slot] * kSlowSpeedUnit;
    const float later = 2 * vehicles.decelerations[slot] * (mark - vehicles.slow_marks[slot]);
    if (speed * speed + later >= old_speed * old_speed) return;
    vehicles.slow_marks[slot] = mark;
    vehicles.slow_speeds[slot] =
        static_cast<uint16_t>(std::min<float>(speed / kSlowSpeedUnit + 1, UINT16_MAX));
    vehicles.triggers[slot] = std::min(vehicles.triggers[slot], mark);
}

/// The vehicle's change of lanes; null if it has none under way.
const LaneChange* change_of(const Layout& layout, const Roads& roads, Slot slot);
/// m along its lane at which a vehicle that leaves there does so.
float end_position(const Step& step, const Vehicles& vehicles, Slot slot);

/// Sets the speed that the vehicle wants where it is, what it must slow down for, and its trigger. Safe in
/// parallel for different vehicles, as is the next.
void renew_speeds(const Step& step, Roads& roads, Slot slot);
/// The same after its lane, its route or its attributes have changed. Unless it has a reservation, it is also
/// made to stop before its line.
void renew_marks(const Step& step, Roads& roads, Slot slot);
/// For one without a reservation.
void stop_before_line(const Step& step, Roads& roads, Slot slot);
/// If it is the vehicle's turn on its lane, sees to it that it asks the junction before it has to brake.
void ask_in_time(const Step& step, Roads& roads, Slot slot);

}  // namespace throng::driving
