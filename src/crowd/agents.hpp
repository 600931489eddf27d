// The columns that boids and walkers have in common.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "core/large_vector.hpp"
#include "core/random.hpp"
#include "crowd/setup.hpp"
#include "world/world.hpp"

namespace throng::crowd {

/// The most agents that a kernel takes at once.
constexpr size_t kMostLanes = 16;
/// m/s: slower than this, an agent stands.
constexpr float kStanding = 0.1F;
/// m/s: the speed of an agent at rest, whose velocity thus still gives its heading.
constexpr float kAtRest = 1e-5F;

/// A position in fixed point.
using Spot = glm::ivec2;

/// Positions are integers from the world's south-west corner. Differences between them are exact, so they
/// become floats that are as fine in a far corner of a map as in its middle.
struct Frame {
    Point origin{};
    double unit = 1;  ///< m; a power of two, 0.1 mm for a world of 50 km
    Spot size{1};
    bool wrap = false;

    Frame() = default;
    explicit Frame(const Box& bounds, bool wraps = false);
    explicit Frame(const World& world) : Frame(world.bounds, world.wrap) {}

    Point point_at(Spot spot) const { return origin + Point(spot) * unit; }
    /// Held to the world.
    Spot spot_of(Point p) const { return {glm::clamp((p - origin) / unit + 0.5, Point(0), Point(size - 1))}; }
    /// The shortest of the offsets that lead to the same place.
    Point shortest(Point offset) const {
        return wrap ? offset - glm::round(offset / extent()) * extent() : offset;
    }
    Point extent() const { return Point(size) * unit; }
    /// m: kept between bodies, so that rounding a move never makes them overlap.
    float skin() const { return static_cast<float>(std::max(2 * unit, 1e-4)); }

    /// Calls `visit(shift)` for each shift by whole worlds that brings part of `box` into the world.
    template <class Visit>
    void for_each_image(const Box& box, const Visit& visit) const {
        if (!wrap) {
            visit(Point(0));
            return;
        }
        for (int image = 0; image < 9; ++image) {
            const Point shift = Point(Spot(image % 3, image / 3) - 1) * extent();
            if (Box{box.min + shift, box.max + shift}.meets({origin, origin + extent()})) visit(shift);
        }
    }
};

/// Part of an agent's `timers`.
struct BitField {
    int shift;
    int32_t most;

    constexpr int32_t of(int32_t word) const { return (word >> shift) & most; }
    constexpr void set(int32_t& word, int32_t value) const {
        word = (word & ~(most << shift)) | (std::clamp(value, 0, most) << shift);
    }
};

constexpr double kAlarmTicksPerSecond = 256;
constexpr BitField kAlarm{0, 0x3fff};      ///< ticks for which it still flees
constexpr BitField kImpatience{14, 0xff};  ///< rises while it is held up
constexpr BitField kQuiet{22, 0xff};       ///< steps before any wall or rock can matter to it
constexpr BitField kTrapped{30, 1};        ///< it may be inside a building, having stopped flying there

/// How many ticks of a clock with that rate fall within a step. The counts of successive steps add up without
/// drift, so a timer of a few bits serves any length of step.
inline int32_t ticks_between(double start, double end, double per_second) {
    return static_cast<int32_t>(std::min(std::floor(end * per_second) - std::floor(start * per_second), 1e6));
}

/// An agent's `traits` hold two factors of 15 bits.
constexpr float kTraitUnit = 1.0F / 8192;
constexpr BitField kSpeedTrait{0, 0x7fff};
constexpr BitField kReactionTrait{16, 0x7fff};

int32_t packed(const Traits& traits);
inline Traits unpacked(int32_t traits) {
    return {static_cast<float>(kSpeedTrait.of(traits)) * kTraitUnit,
            static_cast<float>(kReactionTrait.of(traits)) * kTraitUnit};
}

/// The `y` of an agent that the next sort drops.
constexpr int32_t kGone = -1;

/// Each column ends in zeros, so that whole vectors can be loaded from any agent on.
struct Agents {
    static constexpr size_t kPadding = 2 * kMostLanes;

    size_t count = 0;
    LargeVector<int32_t> x;
    LargeVector<int32_t> y;
    LargeVector<float> vx;
    LargeVector<float> vy;
    LargeVector<int32_t> id;
    LargeVector<int32_t> timers;
    LargeVector<int32_t> traits;
    std::vector<LargeVector<int32_t>> extra;        ///< the columns that only one kind of agent has
    std::span<const std::string_view> extra_names;  ///< by which they are saved

    Spot spot(size_t i) const { return {x[i], y[i]}; }
    Vec2 velocity(size_t i) const { return {vx[i], vy[i]}; }
    void set_velocity(size_t i, Vec2 velocity) {
        vx[i] = velocity.x;
        vy[i] = velocity.y;
    }

    void resize(size_t new_count);
    void transfer(Archive& archive);
};

/// Calls `visit` with each column of `agents`, and with the same column of any `others`.
template <class Visit, class Some, class... Others>
void for_each_column(const Visit& visit, Some& agents, Others&... others) {
    for (auto column : {&Agents::x, &Agents::y, &Agents::id, &Agents::timers, &Agents::traits})
        visit(agents.*column, others.*column...);
    for (auto column : {&Agents::vx, &Agents::vy}) visit(agents.*column, others.*column...);
    for (size_t n = 0; n < agents.extra.size(); ++n) visit(agents.extra[n], others.extra[n]...);
}

}  // namespace throng::crowd
