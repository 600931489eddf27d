// A direction in one byte.
#pragma once

#include <array>
#include <cstdint>

#include "core/angle.hpp"

namespace throng::crowd {

using Bearing = uint8_t;

/// The points of the compass are among them, and the values above are left for other meanings.
constexpr int kBearings = 248;

inline Bearing bearing_of(Vec2 v) {
    return static_cast<Bearing>(std::lround(heading_of(v) * (kBearings / kTau)) % kBearings);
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
