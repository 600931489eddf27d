// Parks, water, paths and buildings.
#include <bit>

#include "core/random.hpp"
#include "view/render/map_paint.hpp"
#include "view/render/palette.hpp"

namespace throng {
namespace {

/// Leaves out the rings that shrink to nothing; all of them, if the outline does.
std::vector<Polygon> simplified_rings(std::span<const Polygon> rings, double tolerance) {
    std::vector<Polygon> kept;
    for (const Polygon& ring : rings) {
        if (ring.empty()) continue;
        Polygon loop = ring;
        loop.push_back(ring.front());
        loop = simplified(loop, tolerance);
        loop.pop_back();
        if (loop.size() >= 3) kept.push_back(std::move(loop));
        if (kept.empty()) break;
    }
    return kept;
}

/// The same numbers for a building wherever it is drawn.
Random random_for(const Building& building) {
    const Point corner = building.rings.front().front();
    return {0, "building's look", std::bit_cast<uint64_t>(corner.x), std::bit_cast<uint64_t>(corner.y)};
}

void paint_shadow(Brush brush, const Polygon& ring, double height) {
    const Point reach = Point(-paint::kToSun.x, -paint::kToSun.y) * std::min(1.5 + 0.3 * height, 9.0);
    for (size_t i = 0; i < ring.size(); ++i) {
        const Point b = ring[(i + 1) % ring.size()];
        if (cross(b - ring[i], reach) < 0) brush.fade(ring[i], b, reach, paint::kShadow.with_opacity(0.3F));
    }
}

void raise_wall(std::vector<FacadeVertex>& triangles, Vec2 a, Vec2 b, float height, Colour colour,
                float bay_width) {
    constexpr float kStorey = 3.3F;  // m
    const float length = glm::distance(a, b);
    const float sunlit = glm::dot(-left_of(b - a) / length, Vec2(paint::kToSun));
    const float bays = std::floor(length / bay_width);
    const float storeys = std::max(std::round(height / kStorey), 1.0F);
    Colour lit = blend(paint::kShade, colour, 0.77F + 0.28F * sunlit);
    lit.a = bays > 0 ? colour.a : 0;
    // A little more than the whole storeys, for the wall above the top windows.
    const float top = storeys + 0.15F;
    const FacadeVertex low_a{{a, 0}, {0, 0}, lit};
    const FacadeVertex high_b{{b, height}, {bays, top}, lit};
    triangles.insert(triangles.end(),
                     {low_a, {{b, 0}, {bays, 0}, lit}, high_b, low_a, high_b, {{a, height}, {0, top}, lit}});
}

}  // namespace

void paint_area(GroundMesh& mesh, const Area& area, Detail detail) {
    struct Look {
        Coat coat;
        Colour fill;
        Colour edge;
    };
    constexpr std::array<Look, 4> kLooks{{{Coat::Green, paint::kGreen, paint::kGreen},
                                          {Coat::Wood, paint::kWood, paint::kWood},
                                          {Coat::Water, paint::kWater, paint::kShore},
                                          {Coat::Square, paint::kPavement, paint::kPavement}}};
    const Look& look = kLooks.at(static_cast<size_t>(area.kind));
    const std::vector<Polygon> rings = simplified_rings(area.rings, tolerance_of(detail));
    Brush brush = mesh.brush(look.coat);
    brush.fill(rings, look.fill);
    if (detail == Detail::Regional) return;
    for (const Polygon& ring : rings) brush.stroke(ring, {look.edge, 0.1, 1}, true);
}

void paint_footway(GroundMesh& mesh, const Footway& footway, Detail detail) {
    if (footway.layer < 0 || detail >= Detail::Far) return;
    const Line line = simplified(footway.points, tolerance_of(detail));
    const int deck = deck_of(footway.layer);
    if (deck > 0) mesh.brush(Coat::Square, deck).stroke(line, {paint::kParapet, footway.width + 0.4, 0.8F});
    mesh.brush(Coat::Path, deck).stroke(line, {paint::kPavement, footway.width, 0.2F});
}

void paint_building(GroundMesh& mesh, const Building& building, Detail detail) {
    // Houses are smaller than the coarsest tolerance, and would vanish.
    const std::vector<Polygon> rings = simplified_rings(building.rings, std::min(tolerance_of(detail), 1.5));
    if (rings.empty()) return;
    const Colour roof = paint::kRoofs.at(random_for(building).below(paint::kRoofs.size()));
    Brush brush = mesh.brush(Coat::Building);
    brush.fill(rings, detail == Detail::Regional ? blend(roof, paint::kEaves, 0.3F) : roof);
    if (detail == Detail::Regional) return;
    for (const Polygon& ring : rings) {
        brush.stroke(ring, {blend(roof, paint::kEaves, detail == Detail::Far ? 0.5F : 1.0F), 0.1, 0.85F},
                     true);
        if (detail <= Detail::Near) paint_shadow(mesh.brush(Coat::Shadow), ring, building.height);
    }
}

void raise_building(std::vector<FacadeVertex>& triangles, Point origin, const Building& building) {
    constexpr float kHighestEye = 12;  // m: nobody sees a roof above this
    const std::vector<Polygon> rings = simplified_rings(building.rings, 0.1);
    if (rings.empty()) return;
    Random random = random_for(building);
    const Colour roof = paint::kRoofs.at(random.below(paint::kRoofs.size())).with_opacity(0);
    const Colour plaster = paint::kFacades.at(random.below(paint::kFacades.size()));
    const Colour wall = plaster.with_opacity(static_cast<float>(random.uniform(0.18, 0.28)));
    const auto bay_width = static_cast<float>(random.uniform(2.5, 3.3));
    const float height = std::max(building.height, 2.5F);
    for (const Polygon& ring : rings) {
        for (size_t i = 0; i < ring.size(); ++i) {
            raise_wall(triangles, ring[i] - origin, ring[(i + 1) % ring.size()] - origin, height, wall,
                       bay_width);
        }
    }
    if (height > kHighestEye) return;
    triangulate(rings, [&](Point a, Point b, Point c) {
        for (const Point corner : {a, b, c}) triangles.push_back({{corner - origin, height}, {0, 2}, roof});
    });
}

}  // namespace throng
