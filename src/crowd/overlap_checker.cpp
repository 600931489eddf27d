#include "crowd/overlap_checker.hpp"

#include <fmt/core.h>

#include <utility>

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
    Heights heights;
    uint32_t first_unmoved;
    std::span<const std::optional<Point>> seen;
    /// Whether `seen` is one step old. If it is not, an overlap could have come from any change since.
    bool recent = false;
    BoxGrid grid;

    std::optional<Point> before(size_t i) const {
        const auto id = static_cast<size_t>(population.now.id[i]);
        return id < seen.size() ? seen[id] : std::nullopt;
    }
    bool has_moved(size_t i) const { return static_cast<uint32_t>(population.now.id[i]) < first_unmoved; }
    int32_t level_of(size_t i) const { return heights.levels ? heights.levels[i] : 0; }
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
                if (other <= i || !has_moved(other) || std::abs(level_of(i) - level_of(other)) >= kStorey / 2)
                    return;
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

    void check_obstacles(size_t i, const Obstacles& obstacles, Messages& faults) const {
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
        obstacles.for_each_rock(swept, [&](const Rock& rock) {
            check_depth("rock", [&](Point at) { return glm::distance(at, rock.at) - rock.radius; });
        });
        obstacles.for_each_wall(swept, [&](const Wall& wall) {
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

void OverlapChecker::note_step(const World& world, const Population& population, const Promises& promises) {
    const bool is_rebuilt = !obstacles_ || obstacles_->revision() != world.obstacles.revision();
    if (is_rebuilt) obstacles_ = world.obstacles;
    is_as_placed_ = is_as_placed_ && !is_rebuilt && promises.radius == promises_.radius;
    has_grown_ = has_grown_ || promises.radius > promises_.radius;
    promises_ = promises;
    first_unmoved_ = population.next_id;
}

void OverlapChecker::check_vehicles(const Population& population, std::span<const Body> vehicles,
                                    FunctionRef<int(size_t)> layer_of, Messages& violations) {
    const bool has_grown = std::exchange(has_grown_, false);
    const std::vector<int32_t> let_be = std::exchange(under_vehicles_, {});
    for (const Body& vehicle : vehicles) {
        const double reach = std::hypot(vehicle.length, vehicle.width) / 2 + promises_.radius;
        population.for_each_near(vehicle.centre, reach, [&](size_t i, Point offset) {
            const double depth = promises_.radius - distance_to(vehicle, vehicle.centre + offset);
            if (depth <= kAllowedOverlap || layer_of(i) != vehicle.layer) return;
            const int32_t id = population.now.id[i];
            if (has_grown || std::cmp_greater_equal(id, seen_.size()) ||
                std::ranges::binary_search(let_be, id)) {
                under_vehicles_.push_back(id);
                return;
            }
            const Point p = population.position(i);
            violations.push_back(fmt::format("vehicle {} touches {} {} at ({:.3f}, {:.3f})", vehicle.id,
                                             promises_.kind, id, p.x, p.y));
        });
    }
    std::ranges::sort(under_vehicles_);
}

void OverlapChecker::check(const World& world, const Population& population, uint64_t steps,
                           Messages& violations, Heights heights) {
    const Agents& agents = population.now;
    const bool recent = steps_ ? steps - *steps_ <= 1 : steps <= 1 && is_as_placed_;
    const World as_stepped{world.bounds, world.wrap, world.map, obstacles_.value_or(world.obstacles)};
    const Audit audit{
        as_stepped,     population,
        promises_,      heights,
        first_unmoved_, seen_,
        recent,         promises_.apart ? grid_of_agents(population, promises_.radius) : BoxGrid()};
    trapped_.resize(population.next_id);
    std::vector<Messages> faults(chunk_count(agents.count, kAgentChunk));
    parallel_each(agents.count, kAgentChunk, [&](size_t i) {
        Messages& own = faults[i / kAgentChunk];
        if (!std::isfinite(agents.vx[i] + agents.vy[i]))
            audit.report(i, "has a velocity that is no number", own);
        if (!world.bounds.contains(population.position(i))) audit.report(i, "has left the world", own);
        if (!audit.has_moved(i)) return;
        if (promises_.apart) audit.check_pairs(i, own);
        // One that stopped flying over a building leaves it through the wall.
        const bool leaving = trapped_[agents.id[i]] || kTrapped.of(agents.timers[i]);
        if (!promises_.grounded || leaving) return;
        for_each_obstacle_set(as_stepped, heights.floors, floor_at(audit.level_of(i)),
                              [&](const Obstacles& obstacles) { audit.check_obstacles(i, obstacles, own); });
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
