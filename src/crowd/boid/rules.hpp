// The boid rules. Each moves one chunk of the population.
#pragma once

#include <optional>
#include <span>

#include "crowd/motion.hpp"
#include "crowd/params.hpp"

namespace throng::crowd {

/// How much faster than usual a scattering boid moves.
constexpr float kScatterHaste = 1.6F;
/// In radii: however long a cautious boid has waited, it still heeds what is this near to touching it.
constexpr float kLeastReactionGap = 0.04F;

Moved move_flocking(const Motion& motion, const BoidParams& params, Chunk chunk);

/// The nearest and cautious rules. With unlimited sight `hull` holds the corners of the flock's convex hull.
Moved move_reacting(const Motion& motion, const BoidParams& params, std::span<const Spot> hull, Chunk chunk);

/// The heading by which a stopped cautious boid leaves obstacles that lie in these directions, if any.
std::optional<float> way_out(std::span<const Vec2> obstacles);

/// The corners of the convex hull of all agents.
class HullFinder {
public:
    std::span<const Spot> find(const Agents& agents);

private:
    struct Scratch {
        std::vector<Spot> candidates;
        std::vector<Spot> hull;
    };

    std::vector<Scratch> chunks_;
    Scratch whole_;
};

}  // namespace throng::crowd
