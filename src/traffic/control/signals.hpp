// Traffic lights, on fixed times or following the traffic.
#pragma once

#include "traffic/control/loops.hpp"

namespace throng::driving {

/// One set of lights.
struct Signal {
    const SignalPlan* plan = nullptr;
    std::vector<uint32_t> lights;   ///< the movements that have one
    std::vector<SignalLoop> loops;  ///< if it is actuated and came from SUMO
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
    float lasts = -1;            ///< s that a command has given the present phase; below 0, none has
    std::vector<Aspect> held{};  ///< by signal group: what a command shows in place of the plan

    bool is_handing_over() const { return handed_over > -kFar; }
    std::span<const Aspect> aspects_in(const SignalPlan& plan) const {
        return held.empty() ? plan.phases[phase].aspects : held;
    }
    void transfer(Archive& archive) {
        archive("began", began, "review", review, "phase", phase, "junction", junction, "detected", detected,
                "handed_over", handed_over, "clearing", clearing, "lasts", lasts, "held", held);
    }
};

struct Signals {
    std::vector<SetJunction> switches;  ///< what the user has made of junctions
    std::vector<SignalClock> clocks;    ///< beside `sets`
    std::vector<ReplacePlan> plans{};  ///< that commands have given signals, each named by its first junction

    // Derived
    std::vector<Signal> sets;
    std::vector<uint32_t> set_of;  ///< by junction
    std::vector<uint16_t> groups;  ///< by movement; kNoSignal without a light
    std::vector<Aspect> aspects;   ///< by movement

    void transfer(Archive& archive) { archive("switches", switches, "plans", plans, "clocks", clocks); }
};

/// Lists the lights of each plan, and shows the phases that the clocks are in.
void wire_signals(const RoadNetwork& network, const Layout& layout, Signals& signals);
/// The same, once the rules of `junction` have changed. In a run that is under way no green turns red at
/// once.
void rewire_signals(const Step& step, const Roads& roads, uint32_t junction, Signals& signals);
/// Shows what the signal's clock now says, and puts the lanes whose lights change on the arbiter's agenda.
void show_phase(const Layout& layout, Signals& signals, size_t index, Roads& roads);
/// Sets the clock to the phase that the plan is in by `now`, if it has kept its times since the run's
/// `begin`.
void start_clock(const SignalPlan& plan, double begin, double now, SignalClock& clock);
/// The shortest and the longest that the clock's phase lasts, in s.
std::pair<float, float> span_of(const SignalPlan& plan, const SignalClock& clock, SignalMode mode);
/// s for which the light of a movement stays green, if traffic keeps coming to prolong it.
float green_left(const Step& step, uint32_t movement);
/// Puts the lanes whose lights change on the arbiter's agenda.
void change_signals(const Step& step, Signals& signals, Roads& roads);
/// Green or Red, or Permissive if the crossing has no light.
Aspect aspect_for_walkers(const RoadNetwork& network, const Layout& layout, const Signals& signals,
                          uint32_t crossing);

}  // namespace throng::driving
