#include "crowd/route/terrain.hpp"

#include <queue>

#include "core/ids.hpp"
#include "crowd/town/streetscape.hpp"

namespace throng::crowd {
namespace {

/// In cells: the furthest that a point can be from its nearest node.
constexpr double kHalfDiagonal = 0.71;
constexpr double kCellsPerPiece = 24;
/// Waiting at the kerb makes a crossing take longer than its length.
constexpr uint8_t kOverCrossing = 2 * kLevelGround;

/// Which way a stair is taken follows from where the goals are.
uint8_t slowness_of(const Stair& stair, std::span<const NamedArea> goals) {
    const auto above =
        std::ranges::count_if(goals, [&](const NamedArea& it) { return it.floor > stair.floor; });
    const double speed = std::lerp(stair.speed_down, stair.speed_up,
                                   static_cast<double>(above) / static_cast<double>(goals.size()));
    return static_cast<uint8_t>(
        std::clamp(std::round(kLevelGround * Stair::kLevelSpeed / speed), 1.0, kRoadway - 1.0));
}

}  // namespace

Point nearest_on_outline(const Polygon& polygon, Point p) {
    Point best = polygon.front();
    for (size_t n = 0; n < polygon.size(); ++n) {
        const Point near = nearest_on_segment(p, polygon[n], polygon[(n + 1) % polygon.size()]);
        if (glm::dot(near - p, near - p) < glm::dot(best - p, best - p)) best = near;
    }
    return best;
}

Terrain::Terrain(const Ground& ground, const Destination& destination)
    : ground_(&ground),
      lattice_(lay_lattice(ground, destination)),
      floor_size_(static_cast<uint32_t>(lattice_.size())),
      lowest_floor_(ground.lowest_floor()),
      floor_count_(ground.floor_count()) {}

void Terrain::draw(std::span<const NamedArea> goals) {
    const Box region = lattice_.region();
    slowness_.assign(size(), kLevelGround);
    if (ground_->streets) draw_streets(region);
    if (ground_->floors && !ground_->floors->stairs().empty()) draw_stairs(goals);
    for (int floor = lowest_floor_; floor <= ground_->highest_floor(); ++floor) draw_obstacles(floor, region);
}

template <class Holds>
void Terrain::paint(int floor, const Box& box, uint8_t slowness, const Holds& holds) {
    uint8_t* const nodes = &slowness_[first_on(floor)];
    lattice_.for_each_in(box, [&](glm::ivec2 node) {
        uint8_t& own = nodes[lattice_.index_of(node)];
        if (own != slowness && holds(lattice_.point_at(node))) own = slowness;
    });
}

void Terrain::paint_line(int floor, Point a, Point b, double reach, uint8_t slowness) {
    // In pieces, since the box round a long slanting line holds mostly open ground.
    const double length = std::min(glm::distance(a, b), glm::length(ground_->world.bounds.size()));
    const bool slants = a.x != b.x && a.y != b.y;
    const int pieces =
        slants ? static_cast<int>(length / (kCellsPerPiece * lattice_.cell + 4 * reach)) + 1 : 1;
    const Point piece = (b - a) / static_cast<double>(pieces);
    for (int n = 0; n < pieces; ++n) {
        const Point from = a + piece * static_cast<double>(n);
        paint(floor, Box::spanning(from, from + piece).grown(reach), slowness,
              [&](Point p) { return distance_to_segment(p, a, b) < reach; });
    }
}

void Terrain::draw_streets(const Box& region) {
    // On a coarse lattice a route may graze the asphalt, or it would find no pavement. The kerb holds the
    // walker.
    const double margin = std::max(ground_->radius - lattice_.cell, -0.4);
    ground_->streets->for_each_asphalt(region.grown(ground_->radius), 0, [&](const Asphalt& piece) {
        paint_line(0, piece.a, piece.b, piece.half_width + margin, kRoadway);
    });
    ground_->streets->for_each_crosswalk(region, [&](const Crosswalk& it, uint32_t /*index*/) {
        const Point run = it.b - it.a;
        const double reach = std::max(it.half_width - ground_->radius - 0.2, 0.75 * lattice_.cell + 0.2);
        paint(0, Box::spanning(it.a, it.b).grown(reach), kOverCrossing, [&](Point p) {
            const double share = glm::dot(p - it.a, run) / glm::dot(run, run);
            return share >= 0 && share <= 1 && distance_to_segment(p, it.a, it.b) < reach;
        });
    });
}

void Terrain::draw_stairs(std::span<const NamedArea> goals) {
    halves_.assign(size(), 0);
    for (const Stair& stair : ground_->floors->stairs()) {
        const uint8_t slowness = slowness_of(stair, goals);
        lattice_.for_each_in(bounds_of(stair.corners()), [&](glm::ivec2 node) {
            const std::optional<double> share = share_up(stair, lattice_.point_at(node));
            if (!share) return;
            uint32_t own = first_on(stair.floor) + lattice_.index_of(node);
            uint32_t other = own + floor_size_;
            if (*share >= 0.5) std::swap(own, other);
            halves_[own] = *share < 0.5 ? 1 : -1;
            slowness_[own] = slowness;
            if (halves_[other] == 0) slowness_[other] = kBlocked;
        });
    }
}

void Terrain::draw_obstacles(int floor, const Box& region) {
    // So much that no wall fits between a walker and its nearest open node.
    const double clearance = std::max(ground_->radius + 1e-3, kHalfDiagonal * lattice_.cell);
    const auto draw_wall = [&](const Wall& wall) { paint_line(floor, wall.a, wall.b, clearance, kBlocked); };
    for_each_obstacle_set(ground_->world, ground_->floors, floor, [&](const Obstacles& obstacles) {
        obstacles.for_each_wall(region.grown(clearance), draw_wall);
        obstacles.for_each_rock(region.grown(clearance), [&](const Rock& rock) {
            paint_line(floor, rock.at, rock.at, rock.radius + clearance, kBlocked);
        });
    });
    if (ground_->world.wrap) return;
    const auto [low, high] = ground_->world.bounds;
    for (const Wall& edge :
         walls_along(std::array<Point, 5>{low, {high.x, low.y}, high, {low.x, high.y}, low}))
        draw_wall(edge);
}

std::vector<uint32_t> Terrain::nodes_of(const NamedArea& goal) const {
    const World& world = ground_->world;
    const double reach = kHalfDiagonal * lattice_.cell;
    const Box usable = world.bounds.grown(world.wrap ? 0 : -ground_->radius);
    std::vector<uint32_t> nodes;
    lattice_.for_each_in(bounds_of(goal.area).grown(reach), [&](glm::ivec2 node) {
        const uint32_t index = first_on(goal.floor) + lattice_.index_of(node);
        if (slowness_[index] == kBlocked) return;
        const Point p = lattice_.point_at(node);
        const Point entry = polygon_contains(goal.area, p) ? p : nearest_on_outline(goal.area, p);
        bool fits = glm::distance(p, entry) <= reach && usable.contains(entry);
        for_each_obstacle_set(world, ground_->floors, goal.floor, [&](const Obstacles& obstacles) {
            fits = fits && obstacles.has_room(entry, ground_->radius);
        });
        if (fits) nodes.push_back(index);
    });
    return nodes;
}

std::vector<uint32_t> Terrain::regions() const {
    std::vector<uint32_t> regions(size(), kNone);
    std::queue<uint32_t> open;
    for (uint32_t first = 0; first < regions.size(); ++first) {
        const auto enter = [&](uint32_t index, glm::ivec2 /*node*/) {
            if (regions[index] != kNone || slowness_[index] == kBlocked) return;
            regions[index] = first;
            open.push(index);
        };
        for (enter(first, {}); !open.empty(); open.pop()) for_each_beside(open.front(), enter);
    }
    return regions;
}

}  // namespace throng::crowd
