// The echoes by brute force: every sequence of walls and corners is tried, in doubles, with no front and no
// grid.
#pragma once

#include <vector>

#include "waves/params.hpp"
#include "world/world.hpp"

namespace throng::test {

struct SoundPath {
    double length = 0;
    double intensity = 0;
    Point toward{};  ///< the unit vector from the ear back along it
    int bounces = 0;
    int diffractions = 0;
};

/// All paths from `origin` to each ear, however faint. Rocks cast exact shadows. The world must not wrap, and
/// no three of its points may lie on a line by chance.
std::vector<std::vector<SoundPath>> paths_by_image_sources(const World& world, const WaveParams& params,
                                                           Point origin, std::span<const Point> ears);

}  // namespace throng::test
