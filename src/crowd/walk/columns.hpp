// What a walker has beyond the columns of every agent.
#pragma once

#include <bit>

#include "crowd/agents.hpp"

namespace throng::crowd {

// Indices into Agents::extra.
using WalkerColumn = size_t;
constexpr WalkerColumn kPlan = 0;    ///< the bit fields below
constexpr WalkerColumn kDepart = 1;  ///< when its trip began or will begin; see millis_of
constexpr WalkerColumn kWalked = 2;  ///< m of this trip, as a float's bits
constexpr WalkerColumn kStood = 3;   ///< s of this trip, likewise
constexpr WalkerColumn kFacing = 4;  ///< its last wish, for others to see; the next goes to Population::next
constexpr WalkerColumn kAimX = 5;    ///< where a stroller on open ground is going
constexpr WalkerColumn kAimY = 6;
constexpr WalkerColumn kLink = kAimX;  ///< on a map's ways, the link that it is on
constexpr size_t kWalkerColumns = 7;
/// In a snapshot. A column that one lacks is all zeros.
inline constexpr std::array<std::string_view, kWalkerColumns> kWalkerColumnNames{
    "plan", "depart", "walked", "stood", "facing", "aim_x", "aim_y"};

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
