// Fills the blocks of a town, and the belt of land round it. Places are in layout space unless said
// otherwise.
#include <algorithm>

#include "core/random.hpp"
#include "world/generate/town_layout.hpp"

namespace throng {
namespace {

constexpr double kStoreyHeight = 3.3;  // m
constexpr double kFollowStep = 12;     ///< m between the points of a side that follows the town's bends

/// One side of a plot of land, which lies to its left.
struct Frontage {
    Point start{};
    Point along{};
    double length = 0;

    Point at(double distance, double depth) const {
        return start + along * distance + left_of(along) * depth;
    }
};

std::array<Frontage, 4> frontages_of(const Box& plot) {
    const Point size = plot.size();
    return {{{plot.min, {1, 0}, size.x},
             {{plot.max.x, plot.min.y}, {0, 1}, size.y},
             {plot.max, {-1, 0}, size.x},
             {{plot.min.x, plot.max.y}, {0, -1}, size.y}}};
}

Polygon corners_of(const Box& box) {
    return {box.min, {box.max.x, box.min.y}, box.max, {box.min.x, box.max.y}};
}

/// The ground that streets and their pavements take, in the world.
class StreetRoom {
public:
    explicit StreetRoom(const StreetPlan& plan) {
        std::vector<Box> boxes;
        for (const PlanWay& way : plan.ways) {
            const double reach = way.street.half_width() + way.street.pavement;
            for (size_t i = 1; i < way.nodes.size(); ++i) {
                pieces_.push_back({plan.nodes[way.nodes[i - 1]].at, plan.nodes[way.nodes[i]].at, reach});
                boxes.push_back(Box::spanning(pieces_.back().a, pieces_.back().b).grown(reach));
            }
        }
        grid_ = BoxGrid(boxes, 40);
    }

    bool is_clear(std::span<const Point> points, double gap) const {
        bool clear = true;
        grid_.for_each(bounds_of(points).grown(gap), [&](uint32_t i) {
            const Piece& piece = pieces_[i];
            clear = clear && std::ranges::none_of(points, [&](Point p) {
                        return distance_to_segment(p, piece.a, piece.b) < piece.reach + gap;
                    });
        });
        return clear;
    }

private:
    struct Piece {
        Point a;
        Point b;
        double reach;
    };
    std::vector<Piece> pieces_;
    BoxGrid grid_;
};

class BlockFiller {
public:
    BlockFiller(const TownLayout& layout, const StreetPlan& streets, uint64_t seed)
        : layout_(layout), room_(streets), random_(seed, "town's blocks") {}

    TownLand run() {
        for (int y = 0; y < layout_.cells().y; ++y) {
            for (int x = 0; x < layout_.cells().x; ++x) {
                const TownBlock block = layout_.block_at({x, y});
                if (block.first == glm::ivec2(x, y)) fill(block);
                if (layout_.has_roundabout({x, y})) plant_island(layout_.to_world(layout_.corner({x, y})));
            }
        }
        fill_belt();
        return std::move(land_);
    }

private:
    void fill(const TownBlock& block) {
        const auto kerb = [&](glm::ivec2 corner, int axis) {
            const Street street = *layout_.street_from(corner, axis);
            return 1.12 * (street.half_width() + street.pavement) +
                   0.4;  // the bends squeeze it by up to a tenth
        };
        const Box plot{layout_.corner(block.first) + Point(kerb(block.first, 1), kerb(block.first, 0)),
                       layout_.corner(block.last) - Point(kerb({block.last.x, block.first.y}, 1),
                                                          kerb({block.first.x, block.last.y}, 0))};
        switch (block.use) {
            case LandUse::Houses: fill_with_houses(plot); break;
            case LandUse::Flats: fill_with_flats(plot); break;
            case LandUse::Terraces: fill_with_terraces(plot); break;
            case LandUse::Offices: fill_with_offices(plot); break;
            case LandUse::Market: fill_with_market(plot); break;
            case LandUse::Park: fill_with_park(plot); break;
        }
    }

    /// In the world, with enough corners to follow the bends. Land stays within the ring road.
    Polygon bent(const Polygon& outline, bool is_land = false) const {
        Polygon world;
        for (size_t i = 0; i < outline.size(); ++i) {
            const Point next = outline[(i + 1) % outline.size()];
            const int pieces = std::max(static_cast<int>(glm::distance(outline[i], next) / kFollowStep), 1);
            for (int j = 0; j < pieces; ++j) {
                const Point at = glm::mix(outline[i], next, static_cast<double>(j) / pieces);
                world.push_back(layout_.to_world(is_land ? layout_.rounded(at, 3) : at));
            }
        }
        return world;
    }

    /// In the world: `shape` with its right angles kept, its origin at `at` and its x axis `along`.
    Polygon stood_at(Polygon shape, Point at, Point along) const {
        const Point origin = layout_.to_world(at);
        const Point x_axis = direction(layout_.heading_at(at, along));
        for (Point& p : shape) p = origin + x_axis * p.x + left_of(x_axis) * p.y;
        return shape;
    }

    /// A round outline that strays from an ellipse by `roughness` of its size.
    Polygon blob(Point centre, Point radii, double roughness) {
        const int corners = std::clamp(static_cast<int>(1.5 * radii.x) + 8, 12, 48);
        const Point phases{random_.uniform(0, kTau), random_.uniform(0, kTau)};
        Polygon outline;
        for (int i = 0; i < corners; ++i) {
            const double angle = kTau * i / corners;
            const double swell = 0.6 * std::sin(2 * angle + phases.x) + 0.4 * std::sin(3 * angle + phases.y);
            outline.push_back(centre + direction(angle) * radii * (1 + roughness * swell));
        }
        return outline;
    }

    /// The outline is in the world. A roundabout or a corner of the ring road may have taken its place.
    void build(Polygon outline, int fewest_storeys, int most_storeys) {
        const double storeys = fewest_storeys + random_.below(most_storeys - fewest_storeys + 1);
        if (room_.is_clear(outline, 0))
            land_.buildings.push_back(
                {{std::move(outline)}, static_cast<float>(storeys * kStoreyHeight + 0.5)});
    }

    void cover(Polygon world_outline, AreaKind kind) {
        land_.map.areas.push_back({{std::move(world_outline)}, kind});
    }

    /// As far as the pavement, and under its edge.
    void cover_plot(const Box& plot, AreaKind kind) { cover(bent(corners_of(plot.grown(2.5)), true), kind); }

    void plant_tree(Point at) {
        const Polygon crown = blob(layout_.to_world(at), Point(random_.uniform(2.4, 4.4)), 0.08);
        if (room_.is_clear(crown, 0)) cover(crown, AreaKind::Wood);
    }

    /// `spacing` m² of ground to a tree.
    void plant_trees(const Box& ground, double spacing) {
        if (ground.empty()) return;
        const auto count = static_cast<int>(ground.size().x * ground.size().y / spacing);
        for (int i = 0; i < count; ++i) plant_tree(random_.inside(ground));
    }

    void plant_island(Point centre) {
        cover(blob(centre, Point(19), 0), AreaKind::Green);
        cover(blob(centre, Point(6), 0), AreaKind::Water);
    }

    void lay_path(const std::vector<Point>& points, float width) {
        Footway& path = land_.map.footways.emplace_back(Footway{.width = width});
        for (const Point p : points) path.points.push_back(layout_.to_world(p));
    }

    /// Cuts the stretch of a frontage between two margins into lots about `width` wide.
    template <class Visit>
    void for_each_lot(const Frontage& side, double margin, double width, const Visit& visit) {
        const double run = side.length - 2 * margin;
        const int lots = std::max(static_cast<int>(std::round(run / width)), 1);
        double begin = margin;
        for (int i = 1; i <= lots; ++i) {
            const double end = margin + run * (i + (i < lots ? random_.uniform(-0.12, 0.12) : 0)) / lots;
            visit(begin, end);
            begin = end;
        }
    }

    void build_house(const Frontage& side, double distance) {
        const double half = random_.uniform(4.6, 6.2);
        const double depth = random_.uniform(7.5, 9.5);
        Polygon shape = corners_of({{-half, 0}, {half, depth}});
        if (random_.chance(0.55)) {
            const double wing = depth + random_.uniform(2.5, 4);
            shape = {{-half, 0}, {half, 0}, {half, wing}, {0, wing}, {0, depth}, {-half, depth}};
        }
        if (random_.chance(0.5)) {
            for (Point& p : shape) p.x = -p.x;
            std::ranges::reverse(shape);
        }
        build(stood_at(shape, side.at(distance, random_.uniform(3, 5)), side.along), 1, 2);
    }

    void fill_with_houses(const Box& plot) {
        cover_plot(plot, AreaKind::Green);
        for (const Frontage& side : frontages_of(plot)) {
            for_each_lot(side, side.along.x != 0 ? 1 : 20, 21,
                         [&](double begin, double end) { build_house(side, (begin + end) / 2); });
        }
        plant_trees(plot.grown(-23), 170);
    }

    void fill_with_flats(const Box& plot) {
        cover_plot(plot, AreaKind::Green);
        const Frontage side = frontages_of(plot)[0];
        const double depth = plot.size().y;
        for_each_lot(side, 0, 33, [&](double begin, double end) {
            for (const double share : {0.26, 0.74}) {
                const Point half(0.17 * depth, 6);
                build(stood_at(corners_of({-half, half}), side.at((begin + end) / 2, share * depth), {0, 1}),
                      4, 7);
                if (begin > 0) plant_tree(side.at(begin, share * depth + random_.uniform(-9, 9)));
            }
        });
        lay_path({side.at(-3, depth / 2), side.at(side.length / 3, depth / 2),
                  side.at(side.length * 2 / 3, depth / 2), side.at(side.length + 3, depth / 2)},
                 2.5F);
    }

    /// Houses wall to wall round a yard, with a way into it from the south.
    void fill_with_terraces(const Box& plot) {
        constexpr double kCorner = 15;
        constexpr double kChamfer = 3.5;
        cover(bent(corners_of(plot.grown(-1)), true), AreaKind::Green);
        for (const Frontage& side : frontages_of(plot)) {
            build(bent({side.at(kChamfer, 0), side.at(kCorner, 0), side.at(kCorner, kCorner),
                        side.at(0, kCorner), side.at(0, kChamfer)}),
                  4, 6);
            for_each_lot(side, kCorner, 15, [&](double begin, double end) {
                const bool gate = side.along.x > 0 && begin <= side.length / 2 && end > side.length / 2;
                const double depth = random_.uniform(10.5, 14.5);
                if (!gate)
                    build(bent({side.at(begin, 0), side.at(end, 0), side.at(end, depth),
                                side.at(begin, depth)}),
                          3, 5);
            });
        }
        plant_trees(plot.grown(-21), 330);
    }

    void fill_with_offices(const Box& plot) {
        cover_plot(plot, AreaKind::Square);
        for (const Point share : corners_of({Point(0.25), Point(0.75)})) {
            const Point half = plot.size() * Point{random_.uniform(0.13, 0.17), random_.uniform(0.12, 0.16)};
            build(stood_at(corners_of({-half, half}), plot.min + plot.size() * share, {1, 0}), 8, 16);
        }
    }

    /// A paved square with a fountain, and the town hall along its north side.
    void fill_with_market(const Box& plot) {
        cover_plot(plot, AreaKind::Square);
        const double half = 0.33 * plot.size().x;
        const double wing = half - 12;
        const Polygon hall{{-half, -26}, {-wing, -26}, {-wing, -14}, {-6, -14},   {-6, -19}, {6, -19},
                           {6, -14},     {wing, -14},  {wing, -26},  {half, -26}, {half, 0}, {-half, 0}};
        build(stood_at(hall, {plot.centre().x, plot.max.y - 6}, {1, 0}), 5, 5);
        const Point fountain = layout_.to_world(plot.min + plot.size() * Point(0.5, 0.32));
        cover(blob(fountain, Point(7), 0), AreaKind::Water);
        land_.rocks.push_back({fountain, 2, 0});
    }

    /// A round walk with a path to each corner. A pond lies inside it, and rocks on the lawn beside that.
    void fill_with_park(const Box& plot) {
        cover_plot(plot, AreaKind::Green);
        const Point centre = plot.centre();
        const Point size = plot.size();
        Polygon walk = blob(centre, size * 0.36, 0.07);
        for (const Point gate : corners_of(plot.grown(2))) {
            const Point joint = std::ranges::min(walk, {}, [&](Point p) { return glm::distance(p, gate); });
            lay_path({gate, (gate + joint) / 2.0, joint}, 3);
        }
        walk.push_back(walk.front());
        lay_path(walk, 3);
        cover(bent(blob(centre + size * Point(0.14, 0.08), size * Point(0.14, 0.12), 0.25)), AreaKind::Water);
        for (const Frontage& side : frontages_of(plot)) {
            for_each_lot(side, 18, 7, [&](double begin, double /*end*/) {
                plant_tree(side.at(begin, random_.uniform(4, 0.07 * size.y + 4)));
            });
        }
        constexpr std::array<Point, 8> kRockPlaces{{{-0.2, 0.12},
                                                    {-0.09, 0.22},
                                                    {-0.26, -0.03},
                                                    {-0.09, 0},
                                                    {-0.15, -0.17},
                                                    {0, -0.24},
                                                    {0.07, -0.13},
                                                    {0.19, -0.16}}};
        for (const Point place : kRockPlaces) {
            const double radius = random_.uniform(0.014, 0.032) * std::min(size.x, size.y);
            land_.rocks.push_back(
                {layout_.to_world(centre + size * place), radius, random_.uniform(0, kTau)});
        }
        for (const Point place : {Point(-0.16, 0.04), Point(-0.04, -0.13), Point(-0.03, 0.13)})
            land_.map.lizard_places.push_back(layout_.to_world(centre + size * place));
    }

    /// Runs of houses and of trees along the outside of the ring road.
    void fill_belt() {
        const Box ring{layout_.corner({0, 0}), layout_.corner(layout_.cells())};
        for (const Frontage& inner : frontages_of(ring.grown(7.5))) {
            const Frontage side{inner.at(inner.length, 0), -inner.along, inner.length};
            bool wooded = false;
            for_each_lot(side, 55, 22, [&](double begin, double end) {
                wooded = wooded != random_.chance(0.25);
                if (!wooded) {
                    build_house(side, (begin + end) / 2);
                    return;
                }
                plant_trees(Box::spanning(side.at(begin + 3, 5), side.at(end - 3, 20)), 50);
            });
        }
    }

    const TownLayout& layout_;
    StreetRoom room_;
    Random random_;
    TownLand land_;
};

}  // namespace

TownLand fill_town_blocks(const TownLayout& layout, const StreetPlan& streets, uint64_t seed) {
    return BlockFiller(layout, streets, seed).run();
}

}  // namespace throng
