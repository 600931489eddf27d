#include "waves/exposure.hpp"

namespace throng {

ExposureLayout ExposureLayout::of(const World& world, const WaveParams& params) {
    const Point extent = world.bounds.size();
    if (!params.exposure || extent.x <= 0 || extent.y <= 0) return {};
    double cell = params.exposure_cell;
    if (cell == 0) {
        constexpr double kCellsAcross = 512;  // at most, with a power of two for the cell
        cell = std::exp2(std::ceil(std::log2(std::max(extent.x, extent.y) / kCellsAcross)));
    }
    cell = std::max({cell, std::sqrt(extent.x * extent.y / kMostExposureCells),
                     (extent.x + extent.y) / kMostExposureCells});
    if (!world.wrap) return {world.bounds.min, cell, glm::ceil(extent / cell)};
    // A centre beyond the edge would stand for ground that another cell has.
    cell = std::min({cell, extent.x, extent.y});
    return {world.bounds.min, cell, glm::ceil(extent / cell - 0.5)};
}

kernel::Grid ExposureLayout::grid() const {
    if (words() == 0) return {};
    return kernel::grid_over({corner, corner + Point(size) * cell}, cell, size);
}

ExposureMap ExposureLayout::map_of(std::span<const uint32_t> sums) const {
    ExposureMap map{corner, cell, static_cast<uint32_t>(size.x), static_cast<uint32_t>(size.y)};
    map.values.resize(words() / kernel::kWordsPerExposureCell);
    for (size_t i = 0; i < sums.size() / kernel::kWordsPerExposureCell; ++i) {
        const uint32_t* sum = &sums[i * kernel::kWordsPerExposureCell];
        map.values[i] = static_cast<float>(sum[0] * 0x1p-32 + sum[1] + sum[2] * 0x1p32);
    }
    return map;
}

}  // namespace throng
