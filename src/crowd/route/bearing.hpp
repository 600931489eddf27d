// A direction in one byte.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "core/angle.hpp"

namespace throng::crowd {

using Bearing = uint8_t;

/// The points of the compass are among them, and the values above are left for other meanings.
constexpr int kBearings = 248;

/// By a parabola that is within a sixth of a bearing of the arc tangent, and far quicker.
inline Bearing bearing_of(Vec2 v) {
    constexpr float kOctant = kBearings / 8.0F;
    const Vec2 size = glm::abs(v);
    const float slope = std::min(size.x, size.y) / std::max({size.x, size.y, 1e-30F});
    float turn = kOctant * slope * (1.3476F - 0.3476F * slope);
    turn = size.y > size.x ? 2 * kOctant - turn : turn;
    turn = v.x < 0 ? 4 * kOctant - turn : turn;
    turn = v.y < 0 ? 8 * kOctant - turn : turn;
    return static_cast<Bearing>(static_cast<int>(turn + 0.5F) % kBearings);  // NOLINT(*-incorrect-roundings)
}

inline Vec2 direction_of(Bearing bearing) {
    static const auto table = [] {
        std::array<Vec2, 256> all{};
        for (int n = 0; n < kBearings; ++n) all[n] = direction(n * kTau / kBearings);
        return all;
    }();
    return table[bearing];
}

}  // namespace throng::crowd
