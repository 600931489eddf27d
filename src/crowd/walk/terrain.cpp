#include "crowd/walk/terrain.hpp"

#include <bit>
#include <queue>

#include "core/ids.hpp"

namespace throng::crowd {
namespace {

/// In cells: the furthest that a point can be from its nearest node.
constexpr double kHalfDiagonal = 0.71;
constexpr double kForesight = 1.5;  // in radii
constexpr double kCellsPerPiece = 24;
constexpr float kUnreached = std::numeric_limits<float>::infinity();
constexpr std::array<glm::ivec2, 4> kNodeSides{{{1, 0}, {-1, 0}, {0, 1}, {0, -1}}};

/// The front of one run of the fast marching method.
class Front {
public:
    Front(const Lattice& lattice, std::span<const uint8_t> blocked, double foresight)
        : lattice_(lattice),
          blocked_(blocked),
          foresight_(static_cast<float>(foresight)),
          distances_(lattice.size(), kUnreached),
          bearings_(lattice.size(), kNoWay) {}

    std::vector<Bearing> run(std::span<const uint32_t> goal_nodes, const std::stop_token& stop) {
        for (const uint32_t index : goal_nodes) {
            distances_[index] = 0;
            bearings_[index] = kAtGoal;
        }
        for (const uint32_t index : goal_nodes) spread_from(lattice_.node_at(index));
        while (!open_.empty() && !stop.stop_requested()) {
            const auto index = static_cast<uint32_t>(open_.top());
            open_.pop();
            if (bearings_[index] != kNoWay) continue;
            const glm::ivec2 node = lattice_.node_at(index);
            bearings_[index] = bearing_at(node, distances_[index]);
            spread_from(node);
        }
        return std::move(bearings_);
    }

private:
    /// The cheaper of a node's two settled neighbours along one axis.
    struct Upwind {
        float distance = kUnreached;
        float offset = 1;  ///< m, signed
        Bearing bearing = kNoWay;
    };

    Upwind upwind(glm::ivec2 node, int axis) const {
        const Axis& lines = axis == 0 ? lattice_.x : lattice_.y;
        Upwind best;
        for (const int side : {-1, 1}) {
            glm::ivec2 other = node;
            other[axis] += side;
            if (other[axis] < 0 || other[axis] >= lines.size()) continue;
            const uint32_t index = lattice_.index_of(other);
            if (bearings_[index] == kNoWay || distances_[index] >= best.distance) continue;
            best = {distances_[index], static_cast<float>(lines[other[axis]] - lines[node[axis]]),
                    bearings_[index]};
        }
        return best;
    }

    /// Down the slope, and turning early toward where the way leads next: walkers at the two jambs of a door
    /// then aim into it, and not at each other.
    Bearing bearing_at(glm::ivec2 node, float distance) const {
        Vec2 slope(0);
        Vec2 onward(0);
        for (int axis = 0; axis < 2; ++axis) {
            const Upwind from = upwind(node, axis);
            if (from.distance >= distance) continue;
            slope[axis] = (distance - from.distance) / from.offset;
            onward += direction_of(from.bearing) * (slope[axis] / from.offset);
        }
        return bearing_of(slope + onward * foresight_);
    }

    /// Solves |∇distance| = 1.
    static float distance_from(Upwind a, Upwind b) {
        const float along_one = std::min(a.distance + std::abs(a.offset), b.distance + std::abs(b.offset));
        if (along_one <= std::max(a.distance, b.distance)) return along_one;
        const float aa = a.offset * a.offset;
        const float bb = b.offset * b.offset;
        const float lead = b.distance - a.distance;
        const float root = std::sqrt(std::max(0.0F, aa * bb * (aa + bb - lead * lead)));
        return a.distance + (lead * aa + root) / (aa + bb);
    }

    void spread_from(glm::ivec2 settled) {
        for (const glm::ivec2 side : kNodeSides) {
            const glm::ivec2 node = settled + side;
            if (!lattice_.has(node)) continue;
            const uint32_t index = lattice_.index_of(node);
            if (bearings_[index] != kNoWay || blocked_[index]) continue;
            const float distance = distance_from(upwind(node, 0), upwind(node, 1));
            if (distance >= distances_[index]) continue;
            distances_[index] = distance;
            open_.push(uint64_t{std::bit_cast<uint32_t>(distance)} << 32U | index);
        }
    }

    const Lattice& lattice_;
    std::span<const uint8_t> blocked_;
    float foresight_;  ///< m
    std::vector<float> distances_;
    std::vector<Bearing> bearings_;  ///< kNoWay until settled
    /// A distance's bits, which order as it does, above a node's index.
    std::priority_queue<uint64_t, std::vector<uint64_t>, std::greater<>> open_;
};

}  // namespace

Point nearest_on_outline(const Polygon& polygon, Point p) {
    Point best = polygon.front();
    for (size_t n = 0; n < polygon.size(); ++n) {
        const Point near = nearest_on_segment(p, polygon[n], polygon[(n + 1) % polygon.size()]);
        if (glm::dot(near - p, near - p) < glm::dot(best - p, best - p)) best = near;
    }
    return best;
}

template <class Distance>
void Terrain::draw(const Box& box, const Distance& distance_to) {
    lattice_.for_each_in(box.grown(clearance_), [&](glm::ivec2 node) {
        if (distance_to(lattice_.point_at(node)) < clearance_) blocked_[lattice_.index_of(node)] = 1;
    });
}

Terrain::Terrain(const World& world, const Lattice& lattice, double radius)
    : world_(world),
      lattice_(lattice),
      radius_(radius),
      clearance_(std::max(radius + 1e-3, kHalfDiagonal * lattice.cell)),
      blocked_(lattice.size()) {
    const Box region{lattice.point_at({0, 0}),
                     lattice.point_at({lattice.x.size() - 1, lattice.y.size() - 1})};
    const auto draw_wall = [&](const Wall& wall) {
        // In pieces, since the box round a long slanting wall holds mostly open ground.
        const double length = std::min(glm::distance(wall.a, wall.b), glm::length(region.size()));
        const auto pieces = static_cast<int>(length / (kCellsPerPiece * lattice.cell)) + 1;
        const Point piece = (wall.b - wall.a) / static_cast<double>(pieces);
        for (int n = 0; n < pieces; ++n) {
            const Point from = wall.a + piece * static_cast<double>(n);
            draw(Box::spanning(from, from + piece),
                 [&](Point p) { return distance_to_segment(p, wall.a, wall.b); });
        }
    };
    world.obstacles.for_each_wall(region.grown(clearance_), draw_wall);
    world.obstacles.for_each_rock(region.grown(clearance_), [&](const Rock& rock) {
        draw(Box::around(rock.at, rock.radius),
             [&](Point p) { return glm::distance(p, rock.at) - rock.radius; });
    });
    if (world.wrap) return;
    const auto [low, high] = world.bounds;
    for (const Wall& edge :
         walls_along(std::array<Point, 5>{low, {high.x, low.y}, high, {low.x, high.y}, low})) {
        draw_wall(edge);
    }
}

std::vector<uint32_t> Terrain::nodes_of(const Polygon& goal) const {
    const double reach = kHalfDiagonal * lattice_.cell;
    const Box usable = world_.bounds.grown(world_.wrap ? 0 : -radius_);
    std::vector<uint32_t> nodes;
    lattice_.for_each_in(bounds_of(goal).grown(reach), [&](glm::ivec2 node) {
        if (blocked_[lattice_.index_of(node)]) return;
        const Point p = lattice_.point_at(node);
        const Point entry = polygon_contains(goal, p) ? p : nearest_on_outline(goal, p);
        if (glm::distance(p, entry) <= reach && usable.contains(entry) &&
            world_.obstacles.has_room(entry, radius_))
            nodes.push_back(lattice_.index_of(node));
    });
    return nodes;
}

std::vector<uint32_t> Terrain::regions() const {
    std::vector<uint32_t> regions(lattice_.size(), kNone);
    std::queue<glm::ivec2> open;
    const auto enter = [&](glm::ivec2 node, uint32_t region) {
        if (!lattice_.has(node)) return;
        const uint32_t index = lattice_.index_of(node);
        if (regions[index] != kNone || blocked_[index]) return;
        regions[index] = region;
        open.push(node);
    };
    for (uint32_t first = 0; first < regions.size(); ++first) {
        if (regions[first] != kNone) continue;
        for (enter(lattice_.node_at(first), first); !open.empty(); open.pop()) {
            for (const glm::ivec2 side : kNodeSides) enter(open.front() + side, first);
        }
    }
    return regions;
}

std::vector<Bearing> Terrain::march(std::span<const uint32_t> goal_nodes, const std::stop_token& stop) const {
    return Front(lattice_, blocked_, kForesight * radius_).run(goal_nodes, stop);
}

}  // namespace throng::crowd
