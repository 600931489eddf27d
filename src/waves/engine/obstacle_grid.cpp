#include "waves/engine/obstacle_grid.hpp"

#include <numeric>
#include <utility>

#include "core/error.hpp"
#include "waves/engine/corners.hpp"

namespace throng::kernel {
namespace {

constexpr double kSmallestObstacleCell = 1;  // m
constexpr double kLargestObstacleCell = 16;  // m, unless the obstacles are large or the map is nearly empty
constexpr double kMostLapsOfAnObstacle = 100;
/// An exact shadow reaches this many radii from the centre of its rock at the moment of contact.
constexpr double kShadowReach = 1.42;

/// A wall, or a rock or a corner as a segment of no length.
struct Footprint {
    Point a;
    Point b;
    double radius;
    WallSurface surface{};
    std::optional<vec4> traits{};  ///< Obstacle::b, unless it is a wall

    Box box() const { return Box::spanning(a, b).grown(kShadowReach * radius); }
    Obstacle record() const { return {place_of(a), traits.value_or(place_of(b))}; }
};

/// A city has a million walls, so their footprints are made as they are visited.
using FootprintVisitor = FunctionRef<void(const Footprint&)>;

/// What hangs over an edge of a world that wraps comes in again at the opposite one.
void visit_copies(const Footprint& footprint, const World& world, FootprintVisitor visit) {
    if (!world.wrap) {
        visit(footprint);
        return;
    }
    const Box& bounds = world.bounds;
    const Point laps = footprint.box().size() / bounds.size();
    if (std::max(laps.x, laps.y) > kMostLapsOfAnObstacle) {
        throw InputError("The {} at ({:.1f}, {:.1f}) would wrap round the world more than {} times",
                         footprint.radius > 0 ? "rock" : "wall", footprint.a.x, footprint.a.y,
                         kMostLapsOfAnObstacle);
    }
    const ivec2 low(glm::ceil((bounds.min - footprint.box().max) / bounds.size()));
    const ivec2 high(glm::floor((bounds.max - footprint.box().min) / bounds.size()));
    for (int y = low.y; y <= high.y; ++y) {
        for (int x = low.x; x <= high.x; ++x) {
            const Point shift = Point(x, y) * bounds.size();
            Footprint copy = footprint;
            copy.a += shift;
            copy.b += shift;
            visit(copy);
        }
    }
}

/// What the layout of a grid depends on.
struct Census {
    Box area;
    double count = 0;
    double squared_extents = 0;
    bool has_surfaces = false;

    void add(const Footprint& footprint) {
        area.add(footprint.box());
        ++count;
        const double extent = std::max(glm::distance(footprint.a, footprint.b) / 16, 2 * footprint.radius);
        squared_extents += extent * extent;
        has_surfaces = has_surfaces || footprint.surface != WallSurface{};
    }
    Grid grid() const {
        const double spacing = std::sqrt(area.size().x * area.size().y / count);
        const double cell = std::clamp(spacing, kSmallestObstacleCell, kLargestObstacleCell);
        const double least =
            std::sqrt(squared_extents / count);  // so that an obstacle is copied to a few cells only
        return grid_over(area, std::max(cell, least), std::max(0x1p18, 4 * count));
    }
};

template <class Visit>
void for_each_cell(const Footprint& footprint, const Grid& grid, Point corner, const Visit& visit) {
    const auto cell_at = [&](Point p) {
        return ivec2(glm::clamp((p - corner) / double{grid.cell}, Point(0), Point(grid.size - 1)));
    };
    const ivec2 low = cell_at(footprint.box().min);
    const ivec2 high = cell_at(footprint.box().max);
    const Point along = footprint.b - footprint.a;
    for (int y = low.y; y <= high.y; ++y) {
        ivec2 columns(low.x, high.x);
        if (low.y < high.y && footprint.radius == 0) {
            const auto crossing = [&](int row) {
                const double north = corner.y + row * double{grid.cell} - footprint.a.y;
                return cell_at(footprint.a + along * std::clamp(north / along.y, 0.0, 1.0)).x;
            };
            columns = {std::min(crossing(y), crossing(y + 1)), std::max(crossing(y), crossing(y + 1))};
        }
        for (int x = columns[0]; x <= columns[1]; ++x) visit(static_cast<size_t>(y) * grid.size.x + x);
    }
}

/// `for_each_footprint(world, visit)` is called several times.
template <class Source>
void rebuild(ObstacleGrid& index, const World& world, const Source& for_each_footprint) {
    Census census;
    for_each_footprint(world, [&](const Footprint& footprint) { census.add(footprint); });
    index = {.version = index.version + 1};
    if (census.count == 0) return;
    if (world.wrap) census.area = world.bounds;
    index.grid = census.grid();

    // A counting sort, filled from the back so that the ends of the cells turn into their starts.
    index.starts.assign(cell_count(index.grid) + 1, 0);
    for_each_footprint(world, [&](const Footprint& footprint) {
        for_each_cell(footprint, index.grid, census.area.min, [&](size_t cell) { ++index.starts[cell]; });
    });
    std::partial_sum(index.starts.begin(), index.starts.end(), index.starts.begin());
    index.items.resize(index.starts.back());
    if (census.has_surfaces) index.surfaces.resize(index.items.size());
    for_each_footprint(world, [&](const Footprint& footprint) {
        const Obstacle record = footprint.record();
        const vec4 surface(footprint.surface.absorption, footprint.surface.transmission, 0, 0);
        for_each_cell(footprint, index.grid, census.area.min, [&](size_t cell) {
            const uint item = --index.starts[cell];
            index.items[item] = record;
            if (!index.surfaces.empty()) index.surfaces[item] = surface;
        });
    });
}

void visit_rocks(const World& world, FootprintVisitor visit) {
    for (const Rock& rock : world.obstacles.rocks()) {
        if (rock.radius > 0)
            visit_copies({rock.at, rock.at, rock.radius, {}, vec4(rock.radius, 0, 1, 0)}, world, visit);
    }
}

void visit_walls(const World& world, FootprintVisitor visit) {
    for (const std::span<const Wall> list :
         {world.obstacles.building_walls(), world.obstacles.placed_walls()}) {
        for (const Wall& wall : list) visit_copies({wall.a, wall.b, 0, wall.surface}, world, visit);
    }
}

void visit_faces(const World& world, FootprintVisitor visit) {
    visit_walls(world, visit);
    visit_rocks(world, visit);
}

}  // namespace

void ObstacleGrids::follow(const World& world) {
    if (std::exchange(revision_, world.obstacles.revision()) == world.obstacles.revision()) return;
    faces_are_current_ = false;
    rebuild(rocks_, world, visit_rocks);
    follow_walls(world);
}

void ObstacleGrids::follow_for_beams(const World& world, bool with_corners) {
    if (!std::exchange(faces_are_current_, true)) rebuild(faces_, world, visit_faces);
    if (with_corners && !std::exchange(corners_are_current_, true)) find_corners(world);
}

void ObstacleGrids::follow_walls(const World& world) {
    const std::span<const Wall> placed = world.obstacles.placed_walls();
    if (placed_walls_ && std::ranges::equal(*placed_walls_, placed)) return;
    placed_walls_.emplace(placed.begin(), placed.end());
    any_wall_transmits_ =
        std::ranges::any_of(placed, [](const Wall& wall) { return wall.surface.transmission > 0; });
    corners_are_current_ = false;
    rebuild(walls_, world, visit_walls);
}

void ObstacleGrids::find_corners(const World& world) {
    std::vector<Wall> walls;
    visit_walls(world, [&](const Footprint& wall) { walls.push_back({wall.a, wall.b}); });
    std::vector<Footprint> corners;
    for (const auto& [at, first, last] : corners_of(walls)) {
        // A corner must be found once, so in a world that wraps only one of its copies counts.
        if (world.wrap && glm::floor((at - world.bounds.min) / world.bounds.size()) != Point(0)) continue;
        corners.push_back({at, at, 0, {}, vec4(first, last)});
    }
    rebuild(corners_, world,
            [&](const World& /*world*/, FootprintVisitor visit) { std::ranges::for_each(corners, visit); });
}

float ObstacleGrids::ring_depth() const {
    constexpr float kShallowest = 8;  // m
    float depth = std::numeric_limits<float>::max() / 2;
    for (const ObstacleGrid* index : {&walls_, &rocks_}) {
        if (!index->items.empty()) depth = std::min(depth, 2 * index->grid.cell);
    }
    return std::max(depth, kShallowest);
}

}  // namespace throng::kernel
