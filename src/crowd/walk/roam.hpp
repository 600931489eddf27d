// Most strollers on open ground only have to keep on toward their aims.
#pragma once

#include "crowd/walk/walk.hpp"

namespace throng::crowd {

/// Gives each walker of the chunk the way to its aim as its wish. Lists those who need more attention, such
/// as the ones within `near_enough` metres of their aims, and returns how many they are. `others` needs room
/// for the chunk and kMostLanes more. `now` is the clock of kDepart.
size_t roam_on(const Population& population, Chunk chunk, int32_t now, float near_enough, Wishes& wishes,
               int32_t* others);

}  // namespace throng::crowd
