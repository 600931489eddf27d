// Which parts of which lanes the vehicles have covered in a step. All measuring reads this, and so knows
// nothing of junctions or lane changes. Most vehicles only drive on along a lane that no detector watches,
// and those get no visit.
#pragma once

#include <algorithm>
#include <span>

#include "traffic/step.hpp"

namespace throng::driving {

struct State;

/// One vehicle's step, as seen from one lane that it has touched. It drives at one speed throughout.
struct Visit {
    /// That the front spends between two places on the lane.
    double seconds_between(double from, double to) const {
        if (after <= before) return before >= from && before <= to ? duration : 0;
        return duration * metres_between(from, to) / (static_cast<double>(after) - before);
    }
    double metres_between(double from, double to) const {
        return std::max(0.0, std::min<double>(after, to) - std::max<double>(before, from));
    }

    Slot slot = kNobody;
    uint32_t lane = 0;
    uint32_t via = kNone;  ///< the movement that it came by
    float before = 0;      ///< m along the lane, of the front; it may lie beyond either end
    float after = 0;
    float duration = 0;  ///< s from one to the other
    // While the front was on the lane or in the junction before it.
    float seconds = 0;
    float metres = 0;
    float lost_seconds = 0;
    int8_t changed_by = 0;  ///< the lanes that it has moved toward the centre line to get here
    bool departs = false;
    bool enters = false;  ///< its front comes out of the junction
    bool leaves = false;  ///< its front crosses the stop line
    bool arrives = false;
    bool is_last = false;  ///< the vehicle is gone after this step
};

/// None of it is state. The three methods are called in this order, between the stages of a step.
class Visits {
public:
    /// What a slot's vehicle has done in the step.
    enum class Course : uint8_t {
        None,    ///< it was not driving
        Steady,  ///< its front was on one lane or in one junction throughout; it has no visit
        Traced
    };
    /// Where a slot's vehicle was when the step began, and when it began to drive.
    struct Start {
        uint32_t earlier_lane = kNone;
        uint32_t lane = kNone;
        float front = 0;
        float head_start = 0;  ///< m: one who was due between two steps is put where it has got to since
        bool is_last = false;
        Course course = Course::None;
    };

    /// After any sort, and before vehicles set off or change lanes.
    void note_lanes(const Roads& roads);
    /// Just before they drive.
    void note_places(const Roads& roads);
    /// After they have crossed, and before trips end. `watched` tells by lane where even a steady vehicle
    /// needs a visit, unless it is empty.
    void trace(const Step& step, const State& state, std::span<const uint8_t> watched);

    /// By slot.
    std::span<const Start> starts() const { return starts_; }
    /// In the order of the slots, and for each vehicle from its front backward.
    template <class Take>
    void for_each(const Take& take) const {
        for (const std::vector<Visit>& chunk : chunks_) {
            for (const Visit& visit : chunk) take(visit);
        }
    }

private:
    std::vector<Start> starts_;
    std::vector<std::vector<Visit>> chunks_;
};

/// The share of its time that the vehicle loses at its present speed, against the one it wants on the lane.
inline float share_lost(const Layout& layout, const Vehicles& vehicles, const Visit& visit) {
    const float wanted = vehicles.free_speed(visit.slot, layout.lanes[visit.lane].limit);
    return std::max(0.0F, 1 - vehicles.speeds[visit.slot] / wanted);
}

/// Whether it stands at one of the stops of its departure, which is no delay.
inline bool serves_stop(const Vehicles& vehicles, Slot slot) {
    return both(vehicles.hold(slot) == Hold::Stop, vehicles.stands(slot));
}

}  // namespace throng::driving
