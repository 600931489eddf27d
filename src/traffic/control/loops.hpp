// The induction loops by which an actuated signal of a SUMO network sees its traffic.
#pragma once

#include "traffic/state/roads.hpp"
#include "traffic/step.hpp"

namespace throng::driving {

/// One to each lane that ends at a light.
struct SignalLoop {
    struct Place {
        uint32_t lane = 0;
        float position = 0;  ///< m along the lane; negative if the loop lies before it
    };

    uint32_t lane() const { return places.front().lane; }

    /// On that lane and, where it is too short to hold the loop, on those that lead up to it.
    std::vector<Place> places;
    std::vector<bool> serves;  ///< by phase: its vehicles may all go then
};

/// Whether it lets vehicles go, and is no change from one stage to the next.
bool is_green_phase(const SignalPhase& phase);

/// `lights` are the movements that the plan controls, in order of their lanes, and `groups` is by movement.
std::vector<SignalLoop> place_loops(const RoadNetwork& network, const SignalPlan& plan,
                                    std::span<const uint32_t> lights, std::span<const uint16_t> groups);

/// How many seconds ago a vehicle was last on the loop, if that was within the `period` from one look to the
/// next; otherwise kFar. It is negative for one who is yet to clear the loop as it crosses its line. The
/// green has lasted `green` seconds.
float seconds_since_use(const Layout& layout, const Roads& roads, const SignalLoop& loop, float period,
                        float green);

/// The first of the vehicles that have reached the loop and not yet their stop line, or kNobody.
Slot first_caller(const Roads& roads, const SignalLoop& loop);

}  // namespace throng::driving
