// A wood no larger than one crown is drawn as a tree.
#include "view/render/palette.hpp"
#include "view/render/tiered_solid.hpp"

namespace throng {
namespace {

constexpr double kTrunkHeight = 2.4;  // m
constexpr double kTrunkRadius = 0.2;

struct Tree {
    Point at;
    double radius = 0;
    Random look;

    explicit Tree(const Area& area) : look(look_of(area.rings)) {
        const Box box = bounds_of(area.rings.front());
        at = box.centre();
        radius = (box.size().x + box.size().y) / 4;
    }

    /// `profile` gives the radius and the height of each tier.
    TieredSolid turned(std::initializer_list<Point> profile, int corners, Colour colour) {
        TieredSolid solid{.colour = colour};
        const double start = look.uniform(0, kTau);
        for (const Point tier : profile) {
            Polygon ring;
            for (int i = 0; i < corners; ++i)
                ring.push_back(at + direction(start + kTau * i / corners) * tier.x * look.uniform(0.9, 1.08));
            solid.tiers.push_back({std::move(ring), tier.y});
        }
        return solid;
    }

    TieredSolid crown(int corners) {
        const Colour colour = paint::kCrowns.at(look.below(paint::kCrowns.size()));
        const double rise = radius * look.uniform(0.85, 1.2);
        return turned({{kTrunkRadius / 2, kTrunkHeight},
                       {radius, kTrunkHeight + 0.5 * rise},
                       {0.8 * radius, kTrunkHeight + 1.3 * rise},
                       {0.3 * radius, kTrunkHeight + 1.75 * rise}},
                      corners, colour);
    }
};

}  // namespace

bool is_tree(const Area& area) {
    if (area.kind != AreaKind::Wood || area.rings.size() != 1) return false;
    const Point size = bounds_of(area.rings.front()).size();
    return std::max(size.x, size.y) < 10 && std::min(size.x, size.y) > 1;
}

void paint_tree(GroundMesh& mesh, const Area& area, Detail detail) {
    if (detail == Detail::Regional) return;
    const TieredSolid crown = Tree(area).crown(detail == Detail::Close ? 11 : 7);
    const Polygon& rim = crown.tiers[1].ring;
    Brush brush = mesh.brush(Coat::Building);
    if (detail == Detail::Far) {
        brush.fill({&rim, 1}, paint::kWood);
        return;
    }
    paint_solid(brush, crown);
    brush.stroke(rim, {blend(crown.colour, paint::kShade, 0.25F).with_opacity(0.6F), 0, 1}, true);
}

void shade_tree(GroundMesh& mesh, const Area& area) {
    Tree tree(area);
    tree.at -= Point(paint::kToSun) * (0.5 * tree.radius);
    mesh.brush(Coat::Shadow)
        .wash({&tree.turned({{tree.radius, 0}}, 9, {}).tiers[0].ring, 1}, paint::kShadow.with_opacity(0.14F));
}

void raise_tree(std::vector<FacadeVertex>& triangles, Point origin, const Area& area, Detail detail) {
    const bool far_off = detail >= Detail::Far;
    Tree tree(area);
    TieredSolid crown = tree.crown(far_off ? 5 : 6);
    if (far_off) crown.tiers.erase(crown.tiers.begin() + 2);
    raise_solid(triangles, origin, crown);
    raise_solid(triangles, origin,
                tree.turned({{1.3 * kTrunkRadius, 0}, {kTrunkRadius, kTrunkHeight + 0.2}}, 3, paint::kBark));
}

}  // namespace throng
