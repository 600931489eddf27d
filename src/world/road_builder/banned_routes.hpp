// Turn restrictions that reach over several junctions, as runs of roads that a route must not hold.
#pragma once

#include <unordered_set>
#include <vector>

#include "world/road_builder/draft.hpp"

namespace throng {

/// What the movements of the finished draft do not forbid already. Adds the id of each restriction whose ways
/// it could follow to `met`.
std::vector<DraftBan> find_banned_routes(const Draft& draft, std::span<const TurnRestriction> restrictions,
                                         std::unordered_set<int64_t>& met);

}  // namespace throng
