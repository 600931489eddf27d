// Angles: radians, anticlockwise from east.
#pragma once

#include <cmath>
#include <numbers>

#include "core/vec.hpp"

namespace throng {

constexpr double kPi = std::numbers::pi;
constexpr double kTau = 2 * kPi;

constexpr double radians(double angle_in_degrees) {
    return angle_in_degrees * kPi / 180;
}

constexpr double degrees(double angle_in_radians) {
    return angle_in_radians * 180 / kPi;
}

/// The same direction in [0, 2π), the range of headings.
template <class T>
T wrap_heading(T angle) {
    const T wrapped = angle - T(kTau) * std::floor(angle / T(kTau));
    return wrapped >= 0 && wrapped < T(kTau) ? wrapped : T(0);  // rounding can land on either end
}

/// The same direction in [−π, π], the range of arc ends and of turns.
template <class T>
T wrap_signed(T angle) {
    return std::remainder(angle, T(kTau));
}

template <class T>
T heading_of(glm::vec<2, T> v) {
    return wrap_heading(std::atan2(v.y, v.x));
}

}  // namespace throng
