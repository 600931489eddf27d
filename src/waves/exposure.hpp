// The grid of the exposure map.
#pragma once

#include <span>

#include "waves/engine/engine.hpp"
#include "waves/params.hpp"

namespace throng {

constexpr double kMostExposureCells = 4e6;

struct ExposureLayout {
    Point corner{};
    double cell = 0;
    glm::ivec2 size{};  ///< 0 while the map is off

    /// Over the world's bounds. The cell is larger than asked for if there would be too many.
    static ExposureLayout of(const World& world, const WaveParams& params);

    bool operator==(const ExposureLayout&) const = default;
    size_t words() const { return kernel::kWordsPerExposureCell * size.x * size.y; }
    kernel::Grid grid() const;
    /// `sums` are the engine's; none stand for zeros.
    ExposureMap map_of(std::span<const uint32_t> sums) const;
    void transfer(Archive& archive) { archive("corner", corner, "cell", cell, "size", size); }
};

}  // namespace throng
