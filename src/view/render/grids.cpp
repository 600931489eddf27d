#include "view/render/grids.hpp"

#include <algorithm>

namespace throng {
namespace {

/// Along one axis of a grid. Every device has textures this large.
constexpr double kMostCells = 2048;

/// Weights of 1, 2, 1 along `count` values that lie `stride` apart.
void blur_line(float* values, int count, int stride) {
    float before = values[0];
    for (int i = 0; i < count; ++i) {
        const float here = values[i * stride];
        values[i * stride] = (before + 2 * here + values[std::min(i + 1, count - 1) * stride]) / 4;
        before = here;
    }
}

}  // namespace

void lay_grid(DensityGrid& grid, const Box& area, double cell) {
    cell = std::max(cell, std::max(area.size().x, area.size().y) / kMostCells);
    cell = std::exp2(std::ceil(2 * std::log2(cell)) / 2);
    const Point first = glm::floor(area.min / cell);
    const Point cells = glm::ceil(area.size() / cell) + 1.0;
    grid.reset({first * cell, (first + cells) * cell}, cells);
}

void count_point(DensityGrid& grid, Point p) {
    if (!grid.area.contains(p)) return;
    const glm::ivec2 cell =
        glm::min(glm::ivec2((p - grid.area.min) / grid.area.size() * Point(grid.cells)), grid.cells - 1);
    ++grid.counts[static_cast<size_t>(cell.y) * grid.cells.x + cell.x];
}

void smooth_density(const DensityGrid& grid, int passes, ValueGrid& density) {
    const Point cell = grid.area.size() / Point(grid.cells);
    const auto per_square_metre = static_cast<float>(1 / (cell.x * cell.y));
    density.area = grid.area;
    density.cells = grid.cells;
    density.values.resize(grid.counts.size());
    std::ranges::transform(grid.counts, density.values.begin(),
                           [&](uint32_t count) { return count * per_square_metre; });
    for (int pass = 0; pass < passes; ++pass) {
        for (int y = 0; y < grid.cells.y; ++y) blur_line(&density.values[y * grid.cells.x], grid.cells.x, 1);
        for (int x = 0; x < grid.cells.x; ++x) blur_line(&density.values[x], grid.cells.y, grid.cells.x);
    }
}

void crop_in_decibels(const ExposureMap& exposure, const Box& area, double cell, ValueGrid& levels) {
    levels.values.clear();
    if (exposure.values.empty()) return;
    cell = std::max(cell, std::max(area.size().x, area.size().y) / kMostCells);
    const int merge = static_cast<int>(std::ceil(cell / exposure.cell));
    const double size = merge * exposure.cell;
    const glm::ivec2 source(exposure.columns, exposure.rows);
    const Point all = glm::ceil(Point(source) / static_cast<double>(merge));
    const glm::ivec2 first(glm::clamp(glm::floor((area.min - exposure.corner) / size), Point(0), all));
    const glm::ivec2 end(glm::clamp(glm::ceil((area.max - exposure.corner) / size), Point(0), all));
    levels.area = {exposure.corner + Point(first) * size, exposure.corner + Point(end) * size};
    levels.cells = end - first;

    const auto level_of = [&](glm::ivec2 low) {
        const glm::ivec2 high = glm::min(low + merge, source);
        double sum = 0;
        for (int y = low.y; y < high.y; ++y) {
            for (int x = low.x; x < high.x; ++x) sum += exposure.at(x, y);
        }
        return decibels(std::max(sum / ((high.x - low.x) * (high.y - low.y)), kReferenceExposure));
    };
    for (int y = first.y; y < end.y; ++y) {
        for (int x = first.x; x < end.x; ++x)
            levels.values.push_back(static_cast<float>(level_of(glm::ivec2(x, y) * merge)));
    }
}

}  // namespace throng
