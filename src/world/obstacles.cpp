#include "world/obstacles.hpp"

#include <algorithm>

#include "world/obstacle_shapes.hpp"
#include "world/validate.hpp"

namespace throng {
namespace {

constexpr double kObstacleCell = 8;

BoxGrid grid_of(const std::vector<Building>& buildings) {
    std::vector<Box> boxes;
    boxes.reserve(buildings.size());
    for (const Building& building : buildings) boxes.push_back(bounds_of(building.rings.front()));
    return {boxes, kObstacleCell};
}

template <class Item>
ItemGrid grid_of(const std::vector<Item>& items) {
    return {items.size(), [&](uint32_t i) { return box_of(items[i]); }, kObstacleCell};
}

}  // namespace

Obstacles::Obstacles(std::vector<Building> buildings) {
    Built built{.buildings = std::move(buildings)};
    for (const Building& building : built.buildings) {
        for (Polygon ring : building.rings) {
            ring.push_back(ring.front());
            const std::vector<Wall> sides = walls_along(ring);
            built.walls.insert(built.walls.end(), sides.begin(), sides.end());
        }
    }
    built.building_grid = grid_of(built.buildings);
    built.wall_grid = grid_of(built.walls);
    built_ = std::make_shared<const Built>(std::move(built));
}

void Obstacles::add(std::span<const Rock> rocks, std::span<const Wall> walls) {
    rocks_.insert(rocks_.end(), rocks.begin(), rocks.end());
    walls_.insert(walls_.end(), walls.begin(), walls.end());
    reindex();
}

void Obstacles::replace(std::span<const Rock> rocks, std::span<const Wall> walls) {
    rocks_.clear();
    walls_.clear();
    add(rocks, walls);
}

void Obstacles::erase(Point centre, double radius) {
    const auto hit = [&](const auto& obstacle) { return reaches(obstacle, centre, radius); };
    if (std::erase_if(rocks_, hit) + std::erase_if(walls_, hit) > 0) reindex();
}

void Obstacles::transfer(Archive& archive) {
    uint64_t revision = revision_;
    archive("rocks", rocks_, "walls", walls_, "revision", revision);
    if (archive.is_restoring()) {
        validate_each(rocks_);
        validate_each(walls_);
        reindex();
    }
    revision_ = revision;
}

void Obstacles::reindex() {
    rock_grid_ = grid_of(rocks_);
    wall_grid_ = grid_of(walls_);
    ++revision_;
}

bool Obstacles::is_solid(Point p) const {
    bool solid = false;
    for_each_rock({p, p}, [&](const Rock& rock) { solid = solid || reaches(rock, p, 0); });
    built_->building_grid.for_each({p, p}, [&](uint32_t i) {
        const auto holds = [&](const Polygon& ring) { return polygon_contains(ring, p); };
        solid = solid || std::ranges::count_if(built_->buildings[i].rings, holds) % 2 == 1;
    });
    return solid;
}

bool Obstacles::has_room(Point centre, double radius) const {
    bool touched = false;
    const auto test = [&](const auto& obstacle) { touched = touched || reaches(obstacle, centre, radius); };
    for_each_wall(Box::around(centre, radius), test);
    for_each_rock(Box::around(centre, radius), test);
    return !touched && !is_solid(centre);
}

std::vector<Wall> walls_along(std::span<const Point> points, WallSurface surface) {
    std::vector<Wall> walls;
    for (size_t i = 1; i < points.size(); ++i) {
        if (points[i - 1] != points[i]) walls.push_back({points[i - 1], points[i], surface});
    }
    return walls;
}

}  // namespace throng
