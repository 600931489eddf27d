// Who goes first at a junction, for any kind of control. Pure functions of the network's geometry.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "world/road_network.hpp"

namespace throng {

constexpr size_t kMostStages = 64;
/// s, of any part of a stage.
constexpr float kLongestStage = 3600;
constexpr float kShortestStage = 1;
constexpr float kLatestOffset = 1e7;  // s

/// A green for some movements, and the change to the next stage. Whoever goes in both keeps its green.
struct SignalStage {
    std::vector<Aspect> aspects;  ///< by movement of the junction; none is Amber
    float green = 20;             ///< s
    float amber = 3;
    float all_red = 2;
    float min_green = 0;  ///< s, if actuated; 0 takes a length that suits `green`
    float max_green = 0;
    /// Walkers cross only in the stages that say so or, if none does, in any. Either way they cross only
    /// where no vehicle goes over them but by turning.
    bool walkers = false;

    float seconds() const { return green + amber + all_red; }
    /// The shortest and the longest green, if actuated.
    std::pair<float, float> green_span() const;
    bool operator==(const SignalStage&) const = default;
    void transfer(Archive& archive);
};

struct SignalTiming {
    float green = 0;  ///< s for each main stage; 0 takes a length that suits the roads
    float amber = 0;  ///< s; 0 takes a length that suits the speed limit
    float all_red = 2;
    bool actuated = false;
    float offset = 0;  ///< s: a time at which the first stage begins
    /// If there are none, they are made to suit the junction, with the three times above.
    std::vector<SignalStage> stages{};

    void transfer(Archive& archive) {
        archive("green", green, "amber", amber, "all_red", all_red, "actuated", actuated, "offset", offset,
                "stages", stages);
    }
};

/// The phase that follows, unless the traffic asks for another.
inline uint32_t phase_after(const SignalPlan& plan, uint32_t phase) {
    const std::vector<uint32_t>& next = plan.phases[phase].next;
    return next.empty() ? (phase + 1) % plan.phases.size() : next.front();
}

/// Replaces what the network says of one junction. Each list is counted from the first of the junction's
/// range.
struct JunctionRules {
    JunctionControl control = JunctionControl::NoStop;
    std::vector<Control> controls;          ///< by movement
    std::vector<uint16_t> signal_groups;    ///< by movement
    std::vector<Conflict> conflicts;        ///< the junction's, with `yields` set anew
    std::vector<uint16_t> crossing_groups;  ///< by crossing
    SignalPlan plan;                        ///< has no phases unless under a Light
};

/// The rules that the map gives the junction.
JunctionRules rules_of(const RoadNetwork& network, uint32_t junction);

/// The rules for running the junction under `control`. In those made here, exactly one of two movements that
/// cross or merge yields (at an all-way stop neither), and no circle of movements yields each to the next.
/// Throws InputError if the timing has stages that cannot run.
JunctionRules make_rules(const RoadNetwork& network, uint32_t junction, JunctionControl control,
                         const SignalTiming& timing = {});

/// Writes the rules into a network that is being made, in which no junctions share their conflicts.
void set_rules(RoadNetwork& network, uint32_t junction, JunctionRules rules);

}  // namespace throng
