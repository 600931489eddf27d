// Finds places for new agents, up to dense packing.
#pragma once

#include <vector>

#include "core/function_ref.hpp"
#include "crowd/population.hpp"

namespace throng::crowd {

struct Site {
    Box box;
    double area = 0;    ///< m² of the box that may be used; a guess will do
    double radius = 0;  ///< of what is placed
    uint64_t seed = 0;
};

/// `count` spots that `accepts` (called in parallel), spread evenly on a jittered hexagonal lattice, with no
/// two bodies overlapping. Fewer if no more fit.
std::vector<Spot> find_spots(const Frame& frame, Site site, size_t count, FunctionRef<bool(Point)> accepts);

/// No more bodies of that radius fit into the site, however they are packed.
double most_that_fit(const Site& site);

/// Whether a body at `p` touches neither an obstacle nor the world's edge.
bool is_open_ground(const World& world, const Frame& frame, Point p, double radius);

}  // namespace throng::crowd
