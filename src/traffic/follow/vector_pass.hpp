// The loop over all vehicles. It uses no fused multiply-add and no approximate root or reciprocal, so it
// gives the same bits on every instruction set.
#pragma once

#include "traffic/follow/follow.hpp"

namespace throng::driving {

constexpr uint32_t kFollowChunk = 1024;

/// Why the pass has flagged a vehicle.
struct Due {
    enum : uint8_t {
        Trigger = 1U << 0U,
        Asks = 1U << 1U,
        Looks = 1U << 2U,     ///< it has a reason to look at the next lane
        Starts = 1U << 3U,    ///< it has stood, and moves again
        Impatient = 1U << 4U  ///< it has stood for long
    };
};

struct FollowRules {
    float dt = 0;
    bool gradual = true;
    bool overtakes = true;
    uint32_t step = 0;
    /// Each is one less than the steps between two turns, which are a power of two.
    uint32_t retry_mask = 0;
    uint32_t shift_mask = 0;
    uint32_t overtake_mask = 0;
    uint32_t dawdle_key = 0;
    float impatient_in_queue = kNowhere;  ///< s of standing behind another
    float impatient_at_light = kNowhere;
    float impatient_at_head = kNowhere;  ///< and for any other reason
};

/// The barriers of one chunk, as columns.
struct BarrierColumns {
    std::array<float, kFollowChunk> marks;
    std::array<float, kFollowChunk> speeds;
    std::array<int32_t, kFollowChunk> holds;
};

/// What is Due for each of the chunk.
using Flagged = std::array<uint8_t, kFollowChunk>;

/// Moves the slots from `begin` to `end`, at most kFollowChunk and a multiple of kSlotBlock, from their old
/// odometers and speeds. `barriers` may be null.
Tally follow_chunk(const FollowRules& rules, const BarrierColumns* barriers, Slot begin, Slot end,
                   Vehicles& vehicles, Flagged& flagged);

}  // namespace throng::driving
