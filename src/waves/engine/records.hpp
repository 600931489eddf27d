// The records that the shaders work on, as C++ sees them.
#pragma once

#include <glm/vec4.hpp>

#include <algorithm>
#include <cstdint>

#include "core/sound.hpp"

namespace throng::kernel {

using uint = uint32_t;
using glm::ivec2;
using glm::vec2;
using glm::vec4;

#define CONSTANT constexpr
#include "waves/passes.glsl"
#include "waves/records.glsl"
#undef CONSTANT

static_assert(kSourceCount == kSourceNames.size());
static_assert(sizeof(Wave) == 32 && sizeof(Birth) == 48 && sizeof(EarNode) == 32 && sizeof(Heard) == 40);
static_assert(sizeof(Beam) == 80 && sizeof(Trace) == 128);
static_assert(sizeof(Grid) % 16 == 0 && sizeof(SourceRules) % 16 == 0 && sizeof(GroupRules) % 16 == 0);

inline void transfer_fields(Archive& archive, Sector& sector) {
    archive("wave", sector.wave, "start", sector.start, "width", sector.width, "radius", sector.radius);
}

inline void transfer_fields(Archive& archive, Beam& beam) {
    archive("x", beam.origin.x, "y", beam.origin.y, "fine_x", beam.origin.z, "fine_y", beam.origin.w);
    archive("image", beam.image, "entry", beam.entry, "stop", beam.stop, "wave", beam.wave, "start",
            beam.start, "width", beam.width, "turns", beam.turns, "state", beam.state, "gain", beam.gain);
    archive("offset", beam.offset, "radius", beam.radius, "wake", beam.wake, "until", beam.until);
}

/// A multiple of 1/64, which floats add and subtract exactly up to 262 km, and the remainder.
inline vec2 split(double length) {
    constexpr double kRounder = 0x1.8p46;  // doubles of this size are 1/64 apart
    const auto coarse = static_cast<float>((length + kRounder) - kRounder);
    return {coarse, static_cast<float>(length - coarse)};
}

inline vec4 place_of(Point p) {
    const vec2 x = split(p.x);
    const vec2 y = split(p.y);
    return {x[0], y[0], x[1], y[1]};
}

/// A grid from the south-west corner of `area`. Its margin covers the rounding of floats of that size.
inline Grid grid_over(const Box& area, double cell, ivec2 size) {
    return {.corner = place_of(area.min),
            .size = size,
            .cell = static_cast<float>(cell),
            .per_metre = static_cast<float>(1 / cell),
            .margin = static_cast<float>(1e-3 + 1e-6 * (area.size().x + area.size().y))};
}

/// Covers `area` with cells of at least `cell`: larger ones where there would be far more than `most_cells`.
inline Grid grid_over(const Box& area, double cell, double most_cells) {
    const Point extent = area.size();
    cell = std::max({cell, std::sqrt(extent.x * extent.y / most_cells), (extent.x + extent.y) / most_cells});
    return grid_over(area, cell, glm::max(ivec2(glm::ceil(extent / cell)), 1));
}

inline size_t cell_count(const Grid& grid) {
    return static_cast<size_t>(grid.size.x) * grid.size.y;
}

}  // namespace throng::kernel
