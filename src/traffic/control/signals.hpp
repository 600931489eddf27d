// Traffic lights, on fixed times or following the traffic.
#pragma once

#include "traffic/control/loops.hpp"

namespace throng::driving {

/// One set of lights.
struct Signal {
    const SignalPlan* plan = nullptr;
    std::vector<IndexRange> movements;  ///< of its junctions; not all of them need have a light
    std::vector<SignalLoop> loops;      ///< if it is actuated and came from SUMO
};

struct SignalClock {
    double began = -kFar;   ///< s; -kFar until it has run
    double review = -kFar;  ///< s: nothing changes before then
    uint32_t phase = 0;
    uint32_t junction = 0;    ///< the first that it serves
    double detected = -kFar;  ///< s: when a loop of this phase was last in use
    /// After a change of plan, the movements that were going keep at least an amber until then, and no others
    /// go.
    double handed_over = -kFar;
    std::vector<uint32_t> clearing{};

    bool is_handing_over() const { return handed_over > -kFar; }
    void transfer(Archive& archive) {
        archive("began", began, "review", review, "phase", phase, "junction", junction, "detected", detected,
                "handed_over", handed_over, "clearing", clearing);
    }
};

struct Signals {
    std::vector<SetJunction> switches;  ///< what the user has made of junctions
    std::vector<SignalClock> clocks;    ///< beside `sets`

    // Derived
    std::vector<Signal> sets;
    std::vector<uint32_t> set_of;  ///< by junction
    std::vector<uint16_t> groups;  ///< by movement; kNoSignal without a light
    std::vector<Aspect> aspects;   ///< by movement

    void transfer(Archive& archive) { archive("switches", switches, "clocks", clocks); }
};

/// Lists the lights of each plan, and shows the phases that the clocks are in.
void wire_signals(const RoadNetwork& network, const Layout& layout, Signals& signals);
/// The same, once the rules of `junction` have changed. In a run that is under way no green turns red at
/// once.
void rewire_signals(const Step& step, const Roads& roads, uint32_t junction, Signals& signals);
/// Puts the lanes whose lights change on the arbiter's agenda.
void change_signals(const Step& step, Signals& signals, Roads& roads);
/// Green or Red, or Permissive if the crossing has no light.
Aspect aspect_for_walkers(const RoadNetwork& network, const Layout& layout, const Signals& signals,
                          uint32_t crossing);

}  // namespace throng::driving
