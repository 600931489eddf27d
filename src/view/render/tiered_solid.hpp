// Trees and pitched roofs: sunlit facets that are the same from above and from the street.
#pragma once

#include <optional>

#include "view/render/map_paint.hpp"

namespace throng {

/// Level rings with as many corners each, anticlockwise and from the lowest up, joined by sloping facets.
struct TieredSolid {
    struct Tier {
        Polygon ring;
        double height = 0;  ///< m
    };

    std::vector<Tier> tiers;
    Colour colour;
};

/// `colour` on a surface that faces along the unit vector `normal`.
Colour sunlit(Colour colour, glm::vec3 normal);

void paint_solid(Brush brush, const TieredSolid& solid);
/// Without its top, which no eye in the street is high enough to see.
void raise_solid(std::vector<FacadeVertex>& triangles, Point origin, const TieredSolid& solid);

/// Slopes up from every side of `eaves` until two slopes meet. None if the outline is too intricate.
std::optional<TieredSolid> hipped_roof(const Polygon& eaves, double height, Colour colour);

}  // namespace throng
