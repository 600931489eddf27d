// What stops agents and waves: rocks, walls and buildings.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "core/archive.hpp"
#include "core/box_grid.hpp"
#include "core/geometry.hpp"

namespace throng {

struct Rock {
    Point at{};
    double radius = 0;
    double orientation = 0;  ///< of its texture

    bool operator==(const Rock&) const = default;
    void transfer(Archive& archive) { archive("at", at, "radius", radius, "orientation", orientation); }
};

/// What a wall does to sound.
struct WallSurface {
    static constexpr float kUsual = -1;

    float absorption = kUsual;  ///< from 0 to 1, or kUsual for that of waves.absorption
    float transmission = 0;

    bool operator==(const WallSurface&) const = default;
    void transfer(Archive& archive) { archive("absorption", absorption, "transmission", transmission); }
};

struct Wall {
    Point a{};
    Point b{};
    WallSurface surface{};

    bool operator==(const Wall&) const = default;
    void transfer(Archive& archive) { archive("a", a, "b", b, "surface", surface); }
};

inline Box box_of(const Wall& wall) {
    return Box::spanning(wall.a, wall.b);
}

inline Box box_of(const Rock& rock) {
    return Box::around(rock.at, rock.radius);
}

struct Building {
    std::vector<Polygon> rings;  ///< the outline, anticlockwise; then any courtyards, clockwise
    float height = 0;            ///< m

    void transfer(Archive& archive) { archive("rings", rings, "height", height); }
};

/// Cheap to copy: the buildings, which never change, are shared between copies.
class Obstacles {
public:
    Obstacles() : Obstacles(std::vector<Building>{}) {}
    explicit Obstacles(std::vector<Building> buildings);

    std::span<const Building> buildings() const { return built_->buildings; }
    /// The sides of all buildings; the building lies to the left of a→b.
    std::span<const Wall> building_walls() const { return built_->walls; }
    /// Walls placed by the scenario or by hand. A room made of them is no building.
    std::span<const Wall> placed_walls() const { return walls_; }
    std::span<const Rock> rocks() const { return rocks_; }

    /// Grows with each change, so that whatever was derived from the obstacles can tell that it is stale.
    uint64_t revision() const { return revision_; }
    void add(std::span<const Rock> rocks, std::span<const Wall> walls);
    /// These take the place of all rocks and placed walls.
    void replace(std::span<const Rock> rocks, std::span<const Wall> walls);
    /// Removes the rocks and placed walls that reach into the disc.
    void erase(Point centre, double radius);

    /// Visits each wall, placed or of a building, whose bounding box meets `area`.
    template <class Visit>
    void for_each_wall(const Box& area, const Visit& visit) const {
        for_each_of(built_->walls, built_->wall_grid, area, visit);
        for_each_of(walls_, wall_grid_, area, visit);
    }
    template <class Visit>
    void for_each_rock(const Box& area, const Visit& visit) const {
        for_each_of(rocks_, rock_grid_, area, visit);
    }

    /// For one who is about to look that far round each of these places.
    void prefetch(std::span<const Point> places, double reach) const {
        built_->wall_grid.prefetch(places, reach, built_->walls);
        rock_grid_.prefetch(places, reach, rocks_);
    }

    /// Whether `p` lies inside a rock or a building.
    bool is_solid(Point p) const;
    /// Whether a disc fits: outside all that is solid, and touching no wall.
    bool has_room(Point centre, double radius) const;

    /// The rocks and the placed walls. The buildings are not state.
    void transfer(Archive& archive);

private:
    struct Built {
        std::vector<Building> buildings;
        std::vector<Wall> walls;
        BoxGrid building_grid;
        ItemGrid wall_grid;
    };

    template <class Item, class Visit>
    static void for_each_of(const std::vector<Item>& items, const ItemGrid& grid, const Box& area,
                            const Visit& visit) {
        grid.for_each(
            area, [&](uint32_t i) { return box_of(items[i]); }, [&](uint32_t i) { visit(items[i]); });
    }
    void reindex();

    std::shared_ptr<const Built> built_;
    std::vector<Rock> rocks_;
    std::vector<Wall> walls_;
    ItemGrid rock_grid_;
    ItemGrid wall_grid_;
    uint64_t revision_ = 0;
};

/// The segments of a polyline, less those of no length.
std::vector<Wall> walls_along(std::span<const Point> points, WallSurface surface = {});

}  // namespace throng
