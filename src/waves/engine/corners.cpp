#include "waves/engine/corners.hpp"

#include <algorithm>

#include "core/angle.hpp"

namespace throng::kernel {
namespace {

constexpr double kCornerSize = 1e-3;   // m
constexpr double kLeastExcess = 1e-5;  // rad by which the free angle must exceed half a turn

/// Adds the directions in which the wall leaves `at`. Returns whether it ends there.
bool append_directions(const Wall& wall, Point at, std::vector<double>& angles) {
    if (distance_to_segment(at, wall.a, wall.b) > kCornerSize) return false;
    const bool starts = glm::distance(wall.a, at) <= kCornerSize;
    const bool ends = glm::distance(wall.b, at) <= kCornerSize;
    const Point along = wall.b - wall.a;
    if (!ends) angles.push_back(std::atan2(along.y, along.x));
    if (!starts) angles.push_back(std::atan2(-along.y, -along.x));
    return starts != ends;
}

std::optional<Corner> corner_between(Point at, std::vector<double>& angles) {
    std::ranges::sort(angles);
    for (size_t i = 0; i < angles.size(); ++i) {
        const double next = i + 1 < angles.size() ? angles[i + 1] : angles.front() + kTau;
        if (next - angles[i] > kPi + kLeastExcess) return Corner{at, direction(next), direction(angles[i])};
    }
    return std::nullopt;
}

}  // namespace

std::vector<Corner> corners_of(std::span<const Wall> walls) {
    constexpr double kCell = 8;  // m
    std::vector<Box> boxes;
    boxes.reserve(walls.size());
    for (const Wall& wall : walls) boxes.push_back(Box::spanning(wall.a, wall.b));
    const BoxGrid grid(boxes, kCell);

    std::vector<Corner> corners;
    std::vector<double> angles;
    for (uint32_t own = 0; own < walls.size(); ++own) {
        for (const Point at : {walls[own].a, walls[own].b}) {
            uint32_t first_to_end = UINT32_MAX;
            angles.clear();
            grid.for_each(Box::around(at, kCornerSize), [&](uint32_t other) {
                if (append_directions(walls[other], at, angles)) first_to_end = std::min(first_to_end, other);
            });
            if (first_to_end != own) continue;
            if (const std::optional<Corner> corner = corner_between(at, angles)) corners.push_back(*corner);
        }
    }
    return corners;
}

}  // namespace throng::kernel
