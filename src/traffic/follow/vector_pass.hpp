// The loop over all vehicles. It uses no fused multiply-add and no approximate root or reciprocal, so it
// gives the same bits on every instruction set.
#pragma once

#include "traffic/follow/follow.hpp"

namespace throng::driving {

constexpr uint32_t kFollowChunk = 1024;

/// A bit for each of `Size` slots.
template <size_t Size>
struct SlotBits {
    static constexpr size_t kBits = 64;

    /// Calls `visit(first + i)` for each bit i that is set.
    template <class Visit>
    [[gnu::always_inline]] void for_each(Slot first, const Visit& visit) const {
        for (const uint64_t word : words) {
            for (uint64_t bits = word; bits != 0; bits &= bits - 1) visit(first + std::countr_zero(bits));
            first += kBits;
        }
    }

    uint8_t* bytes_from(size_t bit) {
        static_assert(std::endian::native == std::endian::little);
        return reinterpret_cast<uint8_t*>(words.data()) + bit / 8;
    }
    SlotBits operator&(SlotBits other) const {
        for (size_t i = 0; i < words.size(); ++i) other.words[i] &= words[i];
        return other;
    }

    std::array<uint64_t, Size / kBits> words{};
};

/// The vehicles of one chunk that the pass has flagged, by why.
struct Flagged {
    SlotBits<kFollowChunk> driving;   ///< it is on the road and no wreck; the others count only if so
    SlotBits<kFollowChunk> starting;  ///< it has stood, and moves again
    SlotBits<kFollowChunk> triggered;
    SlotBits<kFollowChunk> asking;
    SlotBits<kFollowChunk> looking;    ///< it has a reason to look at the next lane
    SlotBits<kFollowChunk> held_up;    ///< by a leader that it might pass
    SlotBits<kFollowChunk> impatient;  ///< it has stood for long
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

/// Moves the slots from `begin` to `end`, at most kFollowChunk and a multiple of kSlotBlock, from their old
/// odometers and speeds. `barriers` may be null.
Tally follow_chunk(const FollowRules& rules, const BarrierColumns* barriers, Slot begin, Slot end,
                   Vehicles& vehicles, Flagged& flagged);

}  // namespace throng::driving
