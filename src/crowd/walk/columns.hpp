// What a walker has beyond the columns of every agent.
#pragma once

#include <bit>

#include "crowd/agents.hpp"

namespace throng::crowd {

/// Indices into Agents::extra.
enum WalkerColumn : uint8_t {
    kPlan,    ///< the bit fields below
    kDepart,  ///< when its trip began or will begin; see millis_of
    kWalked,  ///< m of this trip, as a float's bits
    kStood,   ///< s of this trip, likewise
    kFacing,  ///< its last wish, for others to see; the kernel writes the next one to Herd::next
    kAimX,    ///< where a stroller is going; on a map's ways, the link that it is on
    kAimY,
    kWalkerColumns,
    kLink = kAimX
};

constexpr BitField kParty{0, 0xffff};  ///< 0 for a stroller of `walkers.count`, else 1 + its crowd's index
constexpr BitField kAway{16, 0xff};    ///< the Bearing in which it hurries
constexpr BitField kRoute{24, 0xf};    ///< which of the ways' sets of places it heads for
constexpr BitField kAtKerb{28, 1};     ///< it waits to cross

/// How much faster than usual a walker hurries.
constexpr float kHurryHaste = 2;

/// A clock that wraps round: only differences count, and those up to 24 days.
inline int32_t millis_of(double seconds) {
    return static_cast<int32_t>(std::llround(seconds * 1000));
}

inline int32_t millis_between(int32_t from, int32_t to) {
    return static_cast<int32_t>(static_cast<uint32_t>(to) - static_cast<uint32_t>(from));
}

inline float float_in(int32_t word) {
    return std::bit_cast<float>(word);
}

}  // namespace throng::crowd
