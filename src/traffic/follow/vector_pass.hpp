// The loop over all vehicles. It uses no fused multiply-add and no approximate root or reciprocal, so it
// gives the same bits on every instruction set.
#pragma once

#include "traffic/follow/follow.hpp"

namespace throng::driving {

/// The groups that are moved before the work on those that are flagged.
constexpr uint32_t kGroupsAtOnce = 4;

struct SlotList {
    const Slot* begin() const { return slots.data(); }
    const Slot* end() const { return slots.data() + count; }

    size_t count = 0;
    std::array<Slot, kGroupsAtOnce * kGroupSize + kSlotBlock> slots;  ///< with room for a whole vector
};

/// The vehicles that the pass has flagged, by why. All are on the road, and none is a wreck.
struct Flagged {
    SlotList starting;  ///< it has stood, and moves again
    SlotList triggered;
    SlotList asking;
    SlotList looking;    ///< it has a reason to look at the next lane
    SlotList held_up;    ///< by a leader that it might pass
    SlotList impatient;  ///< it has stood for long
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

/// The barriers of one group, as columns.
struct BarrierColumns {
    /// Returns whether the group has any.
    bool spread(std::span<const Barrier> barriers, Slot first);

    std::array<float, kGroupSize> marks;
    std::array<float, kGroupSize> speeds;
    std::array<int32_t, kGroupSize> holds;
};

/// Moves the groups that begin at `firsts`, kGroupsAtOnce at most, from their old odometers and speeds.
Tally follow_groups(const FollowRules& rules, std::span<const Barrier> barriers, std::span<const Slot> firsts,
                    Vehicles& vehicles, Flagged& flagged);

}  // namespace throng::driving
