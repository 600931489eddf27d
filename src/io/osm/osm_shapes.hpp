// Outlines with their holes, from ways and multipolygon relations, however carelessly those were drawn.
#pragma once

#include <set>

#include "core/function_ref.hpp"
#include "core/geometry.hpp"
#include "io/osm/osm_data.hpp"

namespace throng {

/// An outline, anticlockwise, and then its holes, clockwise.
using Rings = std::vector<Polygon>;

/// One object of the file.
struct Shapes {
    const Tags& tags;
    int64_t id = 0;
    bool is_relation = false;
    std::vector<Rings> outlines;
    std::set<std::string_view> repairs;  ///< each completes "ways ...": "whose outline crossed itself"
};

/// Only a building's outline is closed across a wide gap: any other way may be meant as a line.
void for_each_shape(const OsmData& data, const Projection& projection, FunctionRef<bool(const Tags&)> wanted,
                    FunctionRef<void(Shapes&)> visit);

}  // namespace throng
