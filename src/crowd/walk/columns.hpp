// What a walker has beyond the columns of every agent.
#pragma once

#include <bit>

#include "core/ids.hpp"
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
constexpr WalkerColumn kLink = kAimX;    ///< on a map's ways, the link that it is on
constexpr WalkerColumn kAnchor = kAimX;  ///< with a goal or a heading: where it was when last looked for
constexpr WalkerColumn kStage = kAimY;   ///< with a goal: its stage, among the FieldKeeper's
/// A world without floors or a map does without the others.
constexpr size_t kPlainColumns = 7;
constexpr WalkerColumn kLevel = 7;   ///< see kStorey
constexpr WalkerColumn kStreet = 8;  ///< the bit fields further below
constexpr size_t kWalkerColumns = 9;
/// In a snapshot. A column that one lacks is all zeros.
inline constexpr std::array<std::string_view, kWalkerColumns> kWalkerColumnNames{
    "plan", "depart", "walked", "stood", "facing", "aim_x", "aim_y", "level", "street"};

constexpr BitField kParty{0,
                          0xffff};  ///< 0 for a stroller of `walkers.count`, kLoner, or 1 + its crowd's index
constexpr BitField kAway{16, 0xff};  ///< the Bearing in which it hurries
constexpr BitField kRoute{24, 0xf};  ///< which of the ways' sets of places it heads for
constexpr BitField kAtKerb{28, 1};   ///< it waits to cross, or for a vehicle to pass
constexpr BitField kHasGoal{29, 1};
constexpr BitField kStuck{30, 1};  ///< and has been reported

/// With a goal, in place of kRoute: its part where two crowds block each other.
constexpr BitField kTurn{24, 3};
constexpr uint8_t kNoTurn = 0;
constexpr uint8_t kGoes = 1;
constexpr uint8_t kWaits = 2;
constexpr uint8_t kStandsBack = 3;  ///< toward kAway

/// The party of a walker that a command added, or took from its stroll.
constexpr int32_t kLoner = kParty.most;

constexpr BitField kAstray{0, 1};       ///< a stroller that has left its link for a vehicle
constexpr BitField kJaywalks{1, 1};     ///< it is in the road away from a crossing, or about to be
constexpr BitField kCrossesBack{2, 1};  ///< from the crossing's b to its a
constexpr BitField kRetreat{3, 0x1f};   ///< s for which a stroller still walks away from a knot, toward kAway
constexpr BitField kCrossing{8, 0x7fffff};  ///< 1 + the crossing that it is on, unless it follows a link

/// How much faster than usual a walker hurries.
constexpr float kHurryHaste = 2;

/// With kNone, the walker has no goal.
inline void set_stage(Agents& walkers, size_t i, uint32_t stage) {
    kHasGoal.set(walkers.extra[kPlan][i], stage == kNone ? 0 : 1);
    if (stage != kNone) kRoute.set(walkers.extra[kPlan][i], kNoTurn);
    walkers.extra[kStage][i] = stage == kNone ? kGone : static_cast<int32_t>(stage);
}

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

/// Roughly, from a walker's kFacing. It is shorter than 1 for one who slows or stands.
inline Vec2 wish_in(int32_t facing) {
    const Vec2 wish(float_in(facing), std::bit_cast<float>(static_cast<uint32_t>(facing) << 16U));
    return glm::dot(wish, wish) < 2 ? wish : Vec2();
}

}  // namespace throng::crowd
