#include "view/render/tiered_solid.hpp"

#include "view/render/palette.hpp"

namespace throng {
namespace {

using Facet = std::array<glm::dvec3, 4>;

/// Anticlockwise from outside, with its unit normal.
void for_each_facet(const TieredSolid& solid, FunctionRef<void(const Facet&, glm::vec3)> visit) {
    for (size_t tier = 1; tier < solid.tiers.size(); ++tier) {
        const TieredSolid::Tier& low = solid.tiers[tier - 1];
        const TieredSolid::Tier& high = solid.tiers[tier];
        for (size_t i = 0; i < low.ring.size(); ++i) {
            const size_t next = (i + 1) % low.ring.size();
            const Facet facet{{{low.ring[i], low.height},
                               {low.ring[next], low.height},
                               {high.ring[next], high.height},
                               {high.ring[i], high.height}}};
            visit(facet, glm::normalize(glm::cross(facet[2] - facet[0], facet[3] - facet[1])));
        }
    }
}

/// The ring moved inward by `depth`, if every corner then keeps that far from every side.
std::optional<Polygon> inset(const Polygon& ring, double depth) {
    Polygon moved(ring.size());
    for (size_t i = 0; i < ring.size(); ++i) {
        moved[i] = ring[i] + mitre_at(ring, i, true) * depth;
        if (!polygon_contains(ring, moved[i])) return std::nullopt;
        for (size_t side = 0; side < ring.size(); ++side) {
            if (distance_to_segment(moved[i], ring[side], ring[(side + 1) % ring.size()]) < 0.98 * depth)
                return std::nullopt;
        }
    }
    return moved;
}

}  // namespace

Colour sunlit(Colour colour, glm::vec3 normal) {
    const float light = 0.85F + 0.19F * glm::dot(normal, paint::kToSun);
    return blend(paint::kShade, colour.with_opacity(1), std::min(light, 1.0F));
}

void paint_solid(Brush brush, const TieredSolid& solid) {
    for_each_facet(solid, [&](const Facet& facet, glm::vec3 normal) {
        if (normal.z > 0)
            brush.fill(std::array{Polygon(facet.begin(), facet.end())}, sunlit(solid.colour, normal));
    });
    brush.fill({&solid.tiers.back().ring, 1}, sunlit(solid.colour, {0, 0, 1}));
}

void raise_solid(std::vector<FacadeVertex>& triangles, Point origin, const TieredSolid& solid) {
    for_each_facet(solid, [&](const Facet& facet, glm::vec3 normal) {
        const Colour lit = sunlit(solid.colour, normal);
        for (const size_t corner : {0, 1, 2, 0, 2, 3})
            triangles.push_back(plain_vertex(facet[corner] - glm::dvec3(origin, 0), lit));
    });
}

std::optional<TieredSolid> hipped_roof(const Polygon& eaves, double height, Colour colour) {
    constexpr size_t kMostCorners = 12;
    constexpr double kShallowest = 1.5;  // m from the eaves to the ridge
    constexpr double kSlope = 0.65;
    if (eaves.size() > kMostCorners) return std::nullopt;
    std::optional<Polygon> ridge = inset(eaves, kShallowest);
    if (!ridge) return std::nullopt;
    double depth = kShallowest;
    for (const double step : {2.0, 1.0, 0.5, 0.25, 0.125}) {
        if (std::optional<Polygon> deeper = inset(eaves, depth + step)) {
            ridge = std::move(deeper);
            depth += step;
        }
    }
    return TieredSolid{{{eaves, height}, {*ridge, height + kSlope * depth}}, colour};
}

}  // namespace throng
