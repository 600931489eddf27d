// The grids behind the heat maps.
#pragma once

#include "crowd/density.hpp"
#include "view/render/frame.hpp"

namespace throng {

/// Empty cells over `area`, at least `cell` wide. They keep to a lattice, so that a moving view does not
/// shimmer.
void lay_grid(DensityGrid& grid, const Box& area, double cell);

/// Does nothing if `p` is outside.
void count_point(DensityGrid& grid, Point p);

/// Agents a square metre, blurred `passes` times over the neighbouring cells.
void smooth_density(const DensityGrid& grid, int passes, ValueGrid& density);

/// The part of `exposure` in `area`, with its cells merged until they are at least `cell` wide.
void crop_in_decibels(const ExposureMap& exposure, const Box& area, double cell, ValueGrid& levels);

}  // namespace throng
