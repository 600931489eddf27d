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

struct LiveWave {
    uint32_t id = 0;
    Source source = Source::Placed;
    Point origin{};
    double radius = 0;
    double intensity = 0;
    std::vector<Arc> arcs;  ///< in order; an arc across ±π stands as two
};

/// One instance for the renderer; 32 bytes.
struct DrawnArc {
    Vec2 origin{};  ///< relative to the centre of the area that was asked for
    float radius = 0;
    float intensity = 0;
    float start = 0;  ///< in [−π, π]
    float end = 0;    ///< above `start`, by at most 2π
    float speed = 0;
    uint32_t source = 0;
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
