// Random numbers as a pure function of a key, so that no order of evaluation changes them.
#pragma once

#include <cmath>
#include <cstdint>
#include <string_view>

#include "core/angle.hpp"

namespace throng {

/// The finaliser of SplitMix64 (Steele, Lea and Flood 2014).
constexpr uint64_t scramble(uint64_t x) {
    x = (x ^ (x >> 30U)) * 0xbf58476d1ce4e5b9ULL;
    x = (x ^ (x >> 27U)) * 0x94d049bb133111ebULL;
    return x ^ (x >> 31U);
}

/// Names what numbers are drawn for, so that two uses with one agent and step are independent.
struct Purpose {
    uint64_t key = 0;

    consteval Purpose(const char* name) {
        for (const char letter : std::string_view(name)) key = scramble(key + static_cast<uint64_t>(letter));
    }
};

/// A cheap stream, made where it is used: `Random(seed, "lizard turn", id, step).uniform(-1, 1)`.
class Random {
public:
    constexpr Random(uint64_t seed, Purpose purpose, uint64_t agent = 0, uint64_t step = 0)
        : state_(scramble(scramble(scramble(seed ^ purpose.key) + agent) + step)) {}

    constexpr uint64_t bits() { return scramble(state_ += 0x9e3779b97f4a7c15ULL); }
    /// In [0, 1).
    constexpr double uniform() { return static_cast<double>(bits() >> 11U) * 0x1p-53; }
    constexpr double uniform(double low, double high) { return low + (high - low) * uniform(); }
    /// In [0, count).
    constexpr uint32_t below(uint32_t count) { return static_cast<uint32_t>((bits() >> 32U) * count >> 32U); }
    constexpr bool chance(double probability) { return uniform() < probability; }
    /// Mean 0, deviation 1.
    double normal() {
        const double radius = std::sqrt(-2 * std::log(1 - uniform()));
        return radius * std::cos(kTau * uniform());
    }
    Point inside(const Box& box) {
        return Point{uniform(box.min.x, box.max.x), uniform(box.min.y, box.max.y)};
    }

private:
    uint64_t state_;
};

}  // namespace throng
