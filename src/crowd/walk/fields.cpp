#include "crowd/walk/fields.hpp"

#include <set>

#include "core/error.hpp"
#include "core/text.hpp"
#include "crowd/walk/columns.hpp"
#include "crowd/walk/terrain.hpp"

namespace throng::crowd {
namespace {

constexpr size_t kMostNodes = 4'000'000;
constexpr size_t kMostNodesOfAllFields = 64'000'000;
/// How many nodes away a walker on a blocked node looks for an open one.
constexpr int kNodeSearch = 2;
constexpr size_t kMostPathSteps = 20'000;

uint32_t index_of_goal(const WalkerSetup& setup, const std::string& name, const std::string& asker) {
    const auto found = std::ranges::find(setup.goals, name, &NamedArea::name);
    if (found != setup.goals.end()) return static_cast<uint32_t>(found - setup.goals.begin());
    std::vector<std::string_view> names;
    names.reserve(setup.goals.size());
    for (const NamedArea& goal : setup.goals) names.emplace_back(goal.name);
    throw InputError("{} heads for '{}', but no [[goal]] has that name{}", asker, name,
                     suggestion(name, names));
}

void require_ground(const World& world, const Polygon& area, const std::string& owner) {
    if (area.size() < 3) throw InputError("the area of {} needs three corners at least", owner);
    if (!bounds_of(area).meets(world.bounds))
        throw InputError("the area of {} lies outside the world", owner);
}

Lattice lattice_for(const World& world, const Errands& errands, double radius, double cell) {
    LatticeOrder order{.goals = errands.goals, .radius = radius, .cell = cell};
    order.most_nodes = std::min(kMostNodes, kMostNodesOfAllFields / errands.goals_of_field.size());
    for (const Polygon& goal : errands.goals) order.wanted.add(bounds_of(goal));
    for (const Crowd& crowd : errands.setup.crowds) {
        if (!crowd.goals.empty()) order.wanted.add(bounds_of(crowd.area));
    }
    return lay_lattice(world, order);
}

Messages find_dead_ends(const Errands& errands, const Lattice& lattice, const Terrain& terrain,
                        std::span<const std::vector<uint32_t>> goal_nodes) {
    const std::vector<uint32_t> regions = terrain.regions();
    Messages dead_ends;
    for (size_t crowd = 0; crowd < errands.setup.crowds.size(); ++crowd) {
        if (errands.field_of_crowd[crowd] == kNone) continue;
        const Polygon& area = errands.setup.crowds[crowd].area;
        std::set<uint32_t> starts;
        // The corners stand in for an area so small that it holds no node.
        lattice.for_each_in(bounds_of(area), [&](glm::ivec2 node) {
            if (polygon_contains(area, lattice.point_at(node)))
                starts.insert(regions[lattice.index_of(node)]);
        });
        if (starts.empty()) {
            for (const Point corner : area) starts.insert(regions[lattice.index_of(lattice.nearest(corner))]);
        }
        for (const uint32_t goal : errands.goals_of_field[errands.field_of_crowd[crowd]]) {
            if (std::ranges::any_of(goal_nodes[goal],
                                    [&](uint32_t n) { return starts.contains(regions[n]); }))
                continue;
            dead_ends.push_back(fmt::format(
                "{} cannot reach goal '{}': {}", errands.label(crowd), errands.setup.goals[goal].name,
                goal_nodes[goal].empty() ? "a walker has no room to stand in it"
                                         : "no way to it is wide enough for a walker"));
        }
    }
    return dead_ends;
}

}  // namespace

Errands::Errands(const World& world, WalkerSetup the_setup) : setup(std::move(the_setup)) {
    if (setup.crowds.size() >= kParty.most)
        throw InputError("there are {} crowds and sources; the most is {}", setup.crowds.size(),
                         kParty.most - 1);
    for (const NamedArea& goal : setup.goals) {
        require_ground(world, goal.area, fmt::format("goal '{}'", goal.name));
        goals.push_back(goal.area);
    }
    for (size_t crowd = 0; crowd < setup.crowds.size(); ++crowd) {
        require_ground(world, setup.crowds[crowd].area, label(crowd));
        std::set<uint32_t> named;
        for (const std::string& name : setup.crowds[crowd].goals)
            named.insert(index_of_goal(setup, name, label(crowd)));
        const std::vector<uint32_t> own(named.begin(), named.end());
        const size_t field = std::ranges::find(goals_of_field, own) - goals_of_field.begin();
        if (!own.empty() && field == goals_of_field.size()) goals_of_field.push_back(own);
        field_of_crowd.push_back(own.empty() ? kNone : static_cast<uint32_t>(field));
    }
}

std::string Errands::label(size_t crowd) const {
    const Crowd& which = setup.crowds[crowd];
    const std::string_view kind = which.rate > 0 ? "source" : "crowd";
    if (!which.name.empty()) return fmt::format("{} '{}'", kind, which.name);
    const auto same_kind = [&](const Crowd& other) { return (other.rate > 0) == (which.rate > 0); };
    return fmt::format("{} {}", kind,
                       std::ranges::count_if(std::span(setup.crowds).first(crowd + 1), same_kind));
}

DistanceFields::DistanceFields(World world, const Errands& errands, double radius, double cell)
    : world_(std::move(world)),
      errands_(errands),
      radius_(radius),
      lattice_(lattice_for(world_, errands, radius, cell)) {
    for (const Polygon& goal : errands.goals) goal_boxes_.push_back(bounds_of(goal));
}

void DistanceFields::march(const std::stop_token& stop) {
    const Terrain terrain(world_, lattice_, radius_);
    std::vector<std::vector<uint32_t>> goal_nodes;
    goal_nodes.reserve(errands_.goals.size());
    for (const Polygon& goal : errands_.goals) goal_nodes.push_back(terrain.nodes_of(goal));
    dead_ends_ = find_dead_ends(errands_, lattice_, terrain, goal_nodes);
    for (const std::vector<uint32_t>& goals : errands_.goals_of_field) {
        std::vector<uint32_t> nodes;
        for (const uint32_t goal : goals)
            nodes.insert(nodes.end(), goal_nodes[goal].begin(), goal_nodes[goal].end());
        bearings_.push_back(terrain.march(nodes, stop));
    }
}

bool DistanceFields::arrives(uint32_t field, Point from, Point to) const {
    const Box move = Box::spanning(from, to);
    return std::ranges::any_of(errands_.goals_of_field[field], [&](uint32_t index) {
        if (!move.meets(goal_boxes_[index])) return false;
        const Polygon& goal = errands_.goals[index];
        for (size_t n = 0; n < goal.size(); ++n) {
            if (segment_crossing(from, to, goal[n], goal[(n + 1) % goal.size()])) return true;
        }
        return polygon_contains(goal, to);
    });
}

std::vector<Point> DistanceFields::path(uint32_t field, Point from) const {
    std::vector<Point> path{from};
    while (path.size() < kMostPathSteps) {
        const Point at = path.back();
        const std::optional<Vec2> way = direction_at(field, at);
        if (!way) break;
        path.push_back(at + Point(*way) * std::max(lattice_.cell, radius_));
        if (arrives(field, at, path.back())) break;
    }
    return path;
}

std::optional<Vec2> DistanceFields::direction_off_nodes(uint32_t field, Point p) const {
    const auto is_in_view = [&](Point node) {
        if (glm::distance(p, node) < 2 * radius_) return true;  // no wall fits between
        bool hidden = false;
        world_.obstacles.for_each_wall(Box::spanning(p, node), [&](const Wall& wall) {
            hidden = hidden || segment_crossing(p, node, wall.a, wall.b);
        });
        return !hidden;
    };
    const glm::ivec2 middle = lattice_.nearest(p);
    Bearing best = bearings_[field][lattice_.index_of(middle)];
    double least = best == kNoWay ? std::numeric_limits<double>::infinity() : 0;
    for (int row = -kNodeSearch; row <= kNodeSearch && least > 0; ++row) {
        for (int column = -kNodeSearch; column <= kNodeSearch; ++column) {
            const glm::ivec2 node = middle + glm::ivec2(column, row);
            if (!lattice_.has(node)) continue;
            const Bearing bearing = bearings_[field][lattice_.index_of(node)];
            const double distance = glm::distance(p, lattice_.point_at(node));
            if (bearing == kNoWay || distance >= least || !is_in_view(lattice_.point_at(node))) continue;
            best = bearing;
            least = distance;
        }
    }
    if (best == kNoWay) return std::nullopt;
    return best == kAtGoal ? direction_into_goal(field, p) : direction_of(best);
}

Vec2 DistanceFields::direction_into_goal(uint32_t field, Point p) const {
    const auto offset_to = [&](uint32_t goal) { return nearest_on_outline(errands_.goals[goal], p) - p; };
    const Point offset = offset_to(std::ranges::min(
        errands_.goals_of_field[field], {}, [&](uint32_t goal) { return glm::length(offset_to(goal)); }));
    return offset == Point(0) ? Vec2(1, 0) : Vec2(glm::normalize(offset));
}

}  // namespace throng::crowd
