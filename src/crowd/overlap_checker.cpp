#include "crowd/overlap_checker.hpp"

#include <fmt/core.h>

#include "core/box_grid.hpp"
#include "core/parallel.hpp"

namespace throng::crowd {
namespace {

constexpr double kAllowedOverlap = 1e-3;  // m

/// One check of all agents.
struct Audit {
    const World& world;
    const Population& population;
    const Promises& promises;
    std::span<const std::optional<Point>> seen;
    /// Whether `seen` is one step old. If it is not, an overlap could have come from any change since.
    bool recent = false;
    BoxGrid grid;

    std::optional<Point> before(size_t i) const {
        const auto id = static_cast<size_t>(population.now.id[i]);
        return id < seen.size() ? seen[id] : std::nullopt;
    }
    Point shortest(Point offset) const {
        return world.wrap ? offset - glm::round(offset / world.bounds.size()) * world.bounds.size() : offset;
    }
    bool is_fault(double depth, std::optional<double> depth_before) const {
        if (!recent || depth <= kAllowedOverlap) return false;
        return !depth_before || *depth_before <= kAllowedOverlap ||
               depth > *depth_before + population.frame.skin();
    }
    void report(size_t i, std::string_view what, Messages& faults) const {
        const Point p = population.position(i);
        faults.push_back(
            fmt::format("{} {} at ({:.3f}, {:.3f}) {}", promises.kind, population.now.id[i], p.x, p.y, what));
    }

    void check_pairs(size_t i, Messages& faults) const {
        const Box near = Box::around(population.position(i), 2 * promises.radius);
        const auto depth_of = [&](Point a, Point b) {
            return 2 * promises.radius - glm::length(shortest(a - b));
        };
        population.frame.for_each_image(near, [&](Point shift) {
            grid.for_each({near.min + shift, near.max + shift}, [&](uint32_t other) {
                if (other <= i) return;
                const double depth = depth_of(population.position(i), population.position(other));
                std::optional<double> was;
                if (before(i) && before(other)) was = depth_of(*before(i), *before(other));
                if (!is_fault(depth, was)) return;
                report(
                    i,
                    fmt::format("overlaps {} {} by {:.4f} m", promises.kind, population.now.id[other], depth),
                    faults);
            });
        });
    }

    void check_obstacles(size_t i, Messages& faults) const {
        const Point p = population.position(i);
        const std::optional<Point> was = before(i);
        const auto check_depth = [&](std::string_view what, const auto& distance_from) {
            const double depth = promises.radius - distance_from(p);
            if (!is_fault(depth, was ? std::optional(promises.radius - distance_from(*was)) : std::nullopt))
                return;
            report(i, fmt::format("is {:.4f} m deep in a {}", depth, what), faults);
        };
        const Point from = was && recent ? p + shortest(*was - p) : p;
        const Box swept = Box::spanning(from, p).grown(promises.radius);
        world.obstacles.for_each_rock(swept, [&](const Rock& rock) {
            check_depth("rock", [&](Point at) { return glm::distance(at, rock.at) - rock.radius; });
        });
        world.obstacles.for_each_wall(swept, [&](const Wall& wall) {
            check_depth("wall", [&](Point at) { return distance_to_segment(at, wall.a, wall.b); });
            if (segment_crossing(from, p, wall.a, wall.b)) report(i, "passed through a wall", faults);
        });
    }
};

BoxGrid grid_of_agents(const Population& population, double radius) {
    std::vector<Box> points(population.now.count);
    for (size_t i = 0; i < points.size(); ++i) points[i].add(population.position(i));
    return {points, 4 * radius};
}

}  // namespace

void OverlapChecker::check(const World& world, const Population& population, const Promises& promises,
                           uint64_t steps, Messages& violations) {
    const Agents& agents = population.now;
    const bool recent =
        steps_ ? steps - *steps_ <= 1
               : steps <= 1 && placed_for_ == std::pair(world.obstacles.revision(), promises.radius);
    const Audit audit{world,    population,
                      promises, seen_,
                      recent,   promises.apart ? grid_of_agents(population, promises.radius) : BoxGrid()};
    trapped_.resize(population.next_id);
    std::vector<Messages> faults(chunk_count(agents.count, kAgentChunk));
    parallel_each(agents.count, kAgentChunk, [&](size_t i) {
        Messages& own = faults[i / kAgentChunk];
        if (!std::isfinite(agents.vx[i] + agents.vy[i]))
            audit.report(i, "has a velocity that is no number", own);
        if (!world.bounds.contains(population.position(i))) audit.report(i, "has left the world", own);
        if (promises.apart) audit.check_pairs(i, own);
        // One that stopped flying over a building leaves it through the wall.
        const bool leaving = trapped_[agents.id[i]] || kTrapped.of(agents.timers[i]);
        if (promises.grounded && !leaving) audit.check_obstacles(i, own);
    });
    for (const Messages& own : faults) violations.insert(violations.end(), own.begin(), own.end());

    seen_.resize(population.next_id);
    for (size_t i = 0; i < agents.count; ++i) {
        seen_[agents.id[i]] = population.position(i);
        trapped_[agents.id[i]] = kTrapped.of(agents.timers[i]) != 0;
    }
    steps_ = steps;
}

}  // namespace throng::crowd
