// Who goes first at a junction, for any kind of control. Pure functions of the network's geometry.
#pragma once

#include <cstdint>
#include <vector>

#include "world/road_network.hpp"

namespace throng {

struct SignalTiming {
    float green = 0;  ///< s for each main stage; 0 takes a length that suits the roads
    float amber = 0;  ///< s; 0 takes a length that suits the speed limit
    float all_red = 2;
    bool actuated = false;

    void transfer(Archive& archive) {
        archive("green", green, "amber", amber, "all_red", all_red, "actuated", actuated);
    }
};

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
JunctionRules make_rules(const RoadNetwork& network, uint32_t junction, JunctionControl control,
                         const SignalTiming& timing = {});

/// Writes the rules into a network that is being made, in which no junctions share their conflicts.
void set_rules(RoadNetwork& network, uint32_t junction, JunctionRules rules);

}  // namespace throng
