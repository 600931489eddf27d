// Parks, water, paths and buildings.
#include <bit>

#include "view/render/palette.hpp"
#include "view/render/tiered_solid.hpp"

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

float wall_height(const Building& building) {
    return std::max(building.height, 2.5F);
}

/// Low, small buildings are taken for houses.
std::optional<TieredSolid> roof_of_house(const Building& building) {
    constexpr float kTallest = 10;  // m
    constexpr double kLongest = 28;
    if (building.height > kTallest || building.rings.size() != 1 ||
        glm::length(bounds_of(building.rings[0]).size()) > kLongest)
        return std::nullopt;
    const std::vector<Polygon> rings = simplified_rings(building.rings, 0.1);
    if (rings.empty()) return std::nullopt;
    return hipped_roof(rings[0], wall_height(building),
                       paint::kTiles.at(look_of(building.rings).below(paint::kTiles.size())));
}

void raise_wall(std::vector<FacadeVertex>& triangles, Vec2 a, Vec2 b, float height, Colour colour,
                float bay_width) {
    constexpr float kStorey = 3.3F;  // m
    const float length = glm::distance(a, b);

    const float bays = std::floor(length / bay_width);
    const float storeys = std::max(std::round(height / kStorey), 1.0F);
    Colour lit = sunlit(colour, {-left_of(b - a) / length, 0});
    lit.a = bays > 0 ? colour.a : 0;
    // A little more than the whole storeys, for the wall above the top windows.
    const float top = storeys + 0.15F;
    const FacadeVertex low_a{{a, 0}, {0, 0}, lit};
    const FacadeVertex high_b{{b, height}, {bays, top}, lit};
    triangles.insert(triangles.end(),
                     {low_a, {{b, 0}, {bays, 0}, lit}, high_b, low_a, high_b, {{a, height}, {0, top}, lit}});
}

}  // namespace

Random look_of(std::span<const Polygon> rings) {
    const Point corner = rings.front().front();
    return {0, "shape's look", std::bit_cast<uint64_t>(corner.x), std::bit_cast<uint64_t>(corner.y)};
}

void paint_area(GroundMesh& mesh, const Area& area, Detail detail) {
    struct Look {
        Coat coat;
        Colour fill;
        Colour edge;
    };
    constexpr std::array<Look, 4> kLooks{{{Coat::Green, paint::kGreen, paint::kGreen},
                                          {Coat::Wood, paint::kWood, paint::kWood},
                                          {Coat::Water, paint::kWater, paint::kShore},
                                          {Coat::Square, paved(paint::kPavement), paint::kPavement}}};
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
    Colour roof = paint::kRoofs.at(look_of(building.rings).below(paint::kRoofs.size()));
    Brush brush = mesh.brush(Coat::Building);
    if (detail == Detail::Regional) {
        brush.fill(rings, blend(roof, paint::kEaves, 0.3F));
        return;
    }
    if (const std::optional<TieredSolid> hipped =
            detail == Detail::Far ? std::nullopt : roof_of_house(building)) {
        paint_solid(brush, *hipped);
        roof = hipped->colour;
    } else {
        brush.fill(rings, roof);
    }
    const Colour eaves = blend(roof, paint::kEaves, detail == Detail::Far ? 0.5F : 0.9F);
    for (const Polygon& ring : rings) brush.stroke(ring, {eaves, 0.1, 0.85F}, true);
}

void shade_building(GroundMesh& mesh, const Building& building, Detail detail) {
    const Point reach = -Point(paint::kToSun) * std::min(1.5 + 0.3 * building.height, 9.0);
    Brush brush = mesh.brush(Coat::Shadow);
    for (const Polygon& ring : simplified_rings(building.rings, tolerance_of(detail))) {
        for (size_t i = 0; i < ring.size(); ++i) {
            const Point b = ring[(i + 1) % ring.size()];
            if (cross(b - ring[i], reach) < 0)
                brush.fade(ring[i], b, reach, paint::kShadow.with_opacity(0.3F));
        }
    }
}

void raise_building(std::vector<FacadeVertex>& triangles, Point origin, const Building& building,
                    Detail detail) {
    const std::vector<Polygon> rings = simplified_rings(building.rings, std::max(tolerance_of(detail), 0.1));
    if (rings.empty()) return;
    Random random = look_of(building.rings);
    const Colour roof = paint::kRoofs.at(random.below(paint::kRoofs.size()));
    const Colour plaster = paint::kFacades.at(random.below(paint::kFacades.size()));
    const Colour wall = plaster.with_opacity(static_cast<float>(random.uniform(0.18, 0.28)));
    const auto bay_width = static_cast<float>(random.uniform(2.5, 3.3));
    const float height = wall_height(building);
    for (const Polygon& ring : rings) {
        for (size_t i = 0; i < ring.size(); ++i) {
            raise_wall(triangles, ring[i] - origin, ring[(i + 1) % ring.size()] - origin, height, wall,
                       bay_width);
        }
    }
    if (const std::optional<TieredSolid> hipped = roof_of_house(building)) {
        raise_solid(triangles, origin, *hipped);
        return;
    }
    constexpr float kHighestEye = 5;  // m: nobody sees a flat roof above this
    if (height > kHighestEye) return;
    triangulate(rings, [&](Point a, Point b, Point c) {
        for (const Point corner : {a, b, c})
            triangles.push_back(plain_vertex({corner - origin, height}, roof));
    });
}

}  // namespace throng
