#include "crowd/route/field.hpp"

#include <fmt/core.h>

#include <set>

namespace throng::crowd {
namespace {

/// How many nodes away a walker on a blocked node looks for an open one.
constexpr int kNodeSearch = 2;
constexpr size_t kMostPathSteps = 20'000;
/// s over which the delays follow the crowd. Were they quicker, people would flit between two queues.
constexpr float kDelayMemory = 4;
/// s that the first detours count as having had to form.
constexpr double kFirstLook = 0.5;
// What a renewal costs beside its march, in the time that the march takes for a node.
constexpr size_t kNodesPassedOver = 2;
constexpr size_t kWorkPerOccupant = 4;

std::string why_cut_off(const Ground& ground, const NamedArea& start, const NamedArea& goal) {
    const auto [low, high] = std::minmax(start.floor, goal.floor);
    for (int floor = low; floor < high; ++floor) {
        if (std::ranges::count(ground.floors->stairs(), floor, &Stair::floor) == 0)
            return fmt::format("no [[stair]] joins floors {} and {}", floor, floor + 1);
    }
    return "no way to it is wide enough for a walker";
}

}  // namespace

Field::Field(std::shared_ptr<const Ground> ground, Destination destination)
    : ground_(std::move(ground)), destination_(std::move(destination)), terrain_(*ground_, destination_) {
    for (const NamedArea& goal : destination_.goals) goal_boxes_.push_back(bounds_of(goal.area));
}

void Field::march(const std::stop_token& stop) {
    terrain_.draw(destination_.goals);
    std::vector<std::vector<uint32_t>> goal_nodes;
    for (const NamedArea& goal : destination_.goals) {
        const std::vector<uint32_t>& nodes = goal_nodes.emplace_back(terrain_.nodes_of(goal));
        goal_nodes_.insert(goal_nodes_.end(), nodes.begin(), nodes.end());
    }
    Front front(terrain_, goal_nodes_, {}, ground_->radius);
    front.spread({}, stop);
    for (const NamedArea& start : destination_.starts) {
        if (std::ranges::any_of(nodes_in(start), [&](uint32_t index) { return front.has_reached(index); }))
            continue;
        warnings_.push_back(
            fmt::format("{} has no way to goal '{}' by pavements and crossings, so it will step into the "
                        "road when that is clear",
                        start.name, destination_.goals.front().name));
    }
    if (goal_nodes.size() > 1 || !warnings_.empty()) find_dead_ends(goal_nodes);
    if (ground_->streets) front.spread_over_roads(stop);
    shortest_ = front.take_bearings();
}

std::vector<uint32_t> Field::nodes_in(const NamedArea& start) const {
    const Lattice& lattice = terrain_.lattice();
    const uint32_t first = terrain_.first_on(start.floor);
    std::vector<uint32_t> nodes;
    lattice.for_each_in(bounds_of(start.area), [&](glm::ivec2 node) {
        if (polygon_contains(start.area, lattice.point_at(node)))
            nodes.push_back(first + lattice.index_of(node));
    });
    // The corners stand in for an area so small that it holds no node.
    if (nodes.empty()) {
        for (const Point corner : start.area)
            nodes.push_back(first + lattice.index_of(lattice.nearest(corner)));
    }
    return nodes;
}

void Field::find_dead_ends(std::span<const std::vector<uint32_t>> goal_nodes) {
    const std::vector<uint32_t> regions = terrain_.regions();
    for (const NamedArea& start : destination_.starts) {
        std::set<uint32_t> own;
        for (const uint32_t index : nodes_in(start)) own.insert(regions[index]);
        for (size_t n = 0; n < goal_nodes.size(); ++n) {
            if (std::ranges::any_of(goal_nodes[n],
                                    [&](uint32_t index) { return own.contains(regions[index]); }))
                continue;
            const NamedArea& goal = destination_.goals[n];
            dead_ends_.push_back(fmt::format("{} cannot reach goal '{}': {}", start.name, goal.name,
                                             goal_nodes[n].empty() ? "a walker has no room to stand in it"
                                                                   : why_cut_off(*ground_, start, goal)));
        }
    }
}

size_t Field::reroute(std::span<const Occupant> occupants, uint32_t own, double time) {
    const double since = detours_.delays.empty() ? kFirstLook : std::max(time - detours_.time, 0.0);
    if (lies_.empty()) lies_ = find_lies(terrain_, shortest_);
    update_delays(terrain_, lies_, occupants, ground_->radius,
                  static_cast<float>(-std::expm1(-since / kDelayMemory)), detours_.delays);
    std::vector<uint32_t> targets;
    for (const Occupant& occupant : occupants) {
        if (occupant.field != own) continue;
        const uint32_t index = terrain_.index_of(terrain_.lattice().nearest(occupant.at), occupant.level);
        if (shortest_[index] != kNoWay && terrain_.slowness()[index] != kRoadway) targets.push_back(index);
    }
    Front front(terrain_, goal_nodes_, detours_.delays, ground_->radius);
    front.spread(targets);
    detours_.time = time;
    detours_.bearings = front.take_bearings();
    ignore_slight_turns(shortest_, lies_, detours_.bearings);
    return front.nodes_reached() + size() / kNodesPassedOver + occupants.size() * kWorkPerOccupant;
}

std::optional<Vec2> Field::way_along_corridor(Point p, int32_t level) const {
    const uint32_t index = terrain_.index_of(terrain_.lattice().nearest(p), level);
    if (detours_.delays.empty() || !lies_[index].is_corridor) return std::nullopt;
    return direction_of(shortest_[index]);
}

void Field::set_detours(Detours detours) {
    // A later release may lay its lattice otherwise, and then finds the detours anew.
    const bool fit = detours.delays.size() == size() && detours.bearings.size() == size();
    detours_ = fit ? std::move(detours) : Detours();
    if (fit && lies_.empty()) lies_ = find_lies(terrain_, shortest_);
}

const NamedArea* Field::goal_reached(Point from, Point to, int floor) const {
    const Box move = Box::spanning(from, to);
    for (size_t index = 0; index < goal_boxes_.size(); ++index) {
        if (!move.meets(goal_boxes_[index])) continue;
        const NamedArea& goal = destination_.goals[index];
        if (goal.floor != floor) continue;
        for (size_t n = 0; n < goal.area.size(); ++n) {
            if (segment_crossing(from, to, goal.area[n], goal.area[(n + 1) % goal.area.size()])) return &goal;
        }
        if (polygon_contains(goal.area, to)) return &goal;
    }
    return nullptr;
}

std::vector<Point> Field::path(Point from, int32_t level) const {
    std::vector<Point> path{from};
    while (path.size() < kMostPathSteps) {
        const Point at = path.back();
        const std::optional<Vec2> way = direction_at(at, level);
        if (!way) break;
        path.push_back(at + Point(*way) * std::max(cell(), ground_->radius));
        if (ground_->floors) level = ground_->floors->level_after_step(path.back(), level);
        if (goal_reached(at, path.back(), terrain_.floor_of(level))) break;
    }
    return path;
}

std::optional<Vec2> Field::direction_off_nodes(Point p, int32_t level) const {
    const Lattice& lattice = terrain_.lattice();
    const int floor = terrain_.floor_of(level);
    const auto is_in_view = [&](Point node) {
        if (glm::distance(p, node) < 2 * ground_->radius) return true;  // no wall fits between
        bool hidden = false;
        for_each_obstacle_set(ground_->world, ground_->floors, floor, [&](const Obstacles& obstacles) {
            obstacles.for_each_wall(Box::spanning(p, node), [&](const Wall& wall) {
                hidden = hidden || segment_crossing(p, node, wall.a, wall.b);
            });
        });
        return !hidden;
    };
    const glm::ivec2 middle = lattice.nearest(p);
    Bearing best = bearing_at(terrain_.index_of(middle, level));
    double least = best == kNoWay ? std::numeric_limits<double>::infinity() : 0;
    for (int row = -kNodeSearch; row <= kNodeSearch && least > 0; ++row) {
        for (int column = -kNodeSearch; column <= kNodeSearch; ++column) {
            const glm::ivec2 node = middle + glm::ivec2(column, row);
            if (!lattice.has(node)) continue;
            const Bearing bearing = bearing_at(terrain_.index_of(node, level));
            const double distance = glm::distance(p, lattice.point_at(node));
            if (bearing == kNoWay || distance >= least || !is_in_view(lattice.point_at(node))) continue;
            best = bearing;
            least = distance;
        }
    }
    if (best == kNoWay) return std::nullopt;
    return best == kAtGoal ? direction_into_goal(p, floor) : direction_of(best);
}

Vec2 Field::direction_into_goal(Point p, int floor) const {
    const auto offset_to = [&](const NamedArea& goal) { return nearest_on_outline(goal.area, p) - p; };
    const Point offset =
        offset_to(*std::ranges::min_element(destination_.goals, {}, [&](const NamedArea& goal) {
            return std::pair(goal.floor != floor, glm::length(offset_to(goal)));
        }));
    return offset == Point(0) ? Vec2(1, 0) : Vec2(glm::normalize(offset));
}

}  // namespace throng::crowd
