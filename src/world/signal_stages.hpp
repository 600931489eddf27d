// Signal plans as a traffic engineer gives them: a list of stages.
#pragma once

#include <utility>

#include "world/movement_names.hpp"

namespace throng {

/// The pairs of a junction's movements that cannot have priority together: they come from different roads,
/// and their centre lines cross or they lead into one lane. Two that face each other and both turn across
/// traffic are no such pair.
std::vector<std::pair<uint32_t, uint32_t>> clashes_at(const RoadNetwork& network, uint32_t junction);

/// Whether the two come from about opposite sides.
bool face_each_other(const RoadNetwork& network, const Movement& a, const Movement& b);

/// Throws InputError, naming the movements, if the stage gives a clashing pair priority or a time is out of
/// range. `number` counts from 1.
void check_stage(const RoadNetwork& network, uint32_t junction, const SignalStage& stage, size_t number);
/// The same for each stage, and if a movement has a green in none.
void check_stages(const RoadNetwork& network, uint32_t junction, std::span<const SignalStage> stages);

/// Fills in the phases and the signal groups of `rules` from the timing's stages, after checking them.
void plan_stages(const RoadNetwork& network, uint32_t junction, const SignalTiming& timing,
                 JunctionRules& rules);

/// The stages that come nearest to a plan of phases, whoever made it, with the same cycle and offset.
SignalTiming stages_of(const RoadNetwork& network, uint32_t junction, const JunctionRules& rules);

}  // namespace throng
