// The waves as others see them: in result files and on the screen.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "core/sound.hpp"

namespace throng {

namespace gpu {
class Buffer;
}

/// From `start` anticlockwise to `end`, with −π ≤ start < end ≤ π.
struct Arc {
    double start = 0;
    double end = 0;
};

/// An arc of a front that was reflected, bent or let through a wall.
struct LiveEcho {
    Point centre{};  ///< the origin, a mirror image of it, or a corner
    double radius = 0;
    double intensity = 0;  ///< in its loudest direction
    uint32_t bounces = 0;
    uint32_t diffractions = 0;
    Point entry{};  ///< from the centre to the nearest point on the line of the wall that it left; or 0
    std::vector<Arc> arcs;
};

struct LiveWave {
    uint32_t id = 0;
    Source source = Source::Placed;
    Point origin{};
    double radius = 0;
    double intensity = 0;
    std::vector<Arc> arcs;  ///< in order; an arc across ±π stands as two
    std::vector<LiveEcho> echoes;
    bool has_beams = false;  ///< it has echoes, or some that its front has yet to reach
};

/// One instance for the renderer; 56 bytes.
struct DrawnArc {
    Vec2 origin{};  ///< relative to the centre of the area that was asked for
    float radius = 0;
    float intensity = 0;
    float start = 0;  ///< in [−π, π]
    float end = 0;    ///< above `start`, by at most 2π
    float speed = 0;
    uint32_t source = 0;
    /// A bent arc is fainter than `intensity` by Maekawa's factor, which follows from these, as for a Beam.
    Vec2 image{};
    float offset = 0;
    float per_detour = 0;  ///< 0 unless it is bent
    Vec2 entry{};
};

/// The arcs of one moment, in no fixed order. Later steps leave it alone, so another thread may draw it.
/// In a world that wraps, every arc is listed once, and the renderer repeats it for each lap.
struct ArcList {
    uint32_t count = 0;
    std::vector<DrawnArc> on_host;           ///< from the CPU version, or another device
    std::shared_ptr<gpu::Buffer> on_device;  ///< holds `count` DrawnArcs if `on_host` is empty
};

/// The sum of the intensities with which fronts have passed the centre of each cell.
struct ExposureMap {
    Point corner{};  ///< the south-west corner of the south-west cell
    double cell = 0;
    uint32_t columns = 0;
    uint32_t rows = 0;
    std::vector<float> values;  ///< row by row from the south; empty if the map is off

    float at(uint32_t column, uint32_t row) const {
        return values[static_cast<size_t>(row) * columns + column];
    }
};

/// The exposure of 0 dB: the lowest that waves.threshold can be.
constexpr double kReferenceExposure = 1e-6;

inline double decibels(double exposure) {
    return 10 * std::log10(exposure / kReferenceExposure);
}

}  // namespace throng
