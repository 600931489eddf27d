// How walkers move among each other, given where each wants to go.
#pragma once

#include "crowd/motion.hpp"
#include "crowd/params.hpp"

namespace throng::crowd {

/// m: the length of a wish to walk on without end.
constexpr float kOnward = 1000;
/// m: walls and kerbs repel from this gap on.
constexpr float kWallSpace = 0.15F;

/// The rank of a walker on a crossing. Those on the kerb make room for it, or it could never leave the road.
constexpr int32_t kRightOfWay = 2;

struct Wishes {
    /// m: the way to go. A walker slows for a short one, and for none only makes room for others.
    alignas(64) std::array<float, kMostLanes> x{};
    alignas(64) std::array<float, kMostLanes> y{};
    alignas(64) std::array<float, kMostLanes> started{};  ///< 0 during a start delay, else 1
    alignas(64) std::array<float, kMostLanes> rank{};     ///< 0 or kRightOfWay
};

/// Fills in the wishes of `count` walkers from `first` on, and returns their contacts with any of its own
/// added.
using Adviser = FunctionRef<std::span<const ContactLanes>(size_t first, size_t count,
                                                          std::span<const ContactLanes>, Wishes&)>;

Tally move_walking(const Motion& motion, const WalkerParams& params, Adviser advise, Chunk chunk);

}  // namespace throng::crowd
