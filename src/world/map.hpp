// The part of the world that no command changes.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/geometry.hpp"
#include "world/import_report.hpp"
#include "world/projection.hpp"
#include "world/road_network.hpp"

namespace throng {

/// A path for walkers. Pavements along roads are not among them: see Road::pavement.
struct Footway {
    std::vector<Point> points;
    float width = 0;
    int8_t layer = 0;

    void transfer(Archive& archive) { archive("points", points, "width", width, "layer", layer); }
};

/// Strollers use a square, and go round water that lies within one. Otherwise these are only drawn.
enum class AreaKind : uint8_t { Green, Wood, Water, Square };

struct Area {
    std::vector<Polygon> rings;  ///< the outline, anticlockwise; then any holes, clockwise
    AreaKind kind = AreaKind::Green;

    void transfer(Archive& archive) { archive("rings", rings, "kind", kind); }
};

struct Map {
    RoadNetwork network;
    std::vector<Footway> footways;
    std::vector<Area> areas;  ///< in the order to draw them in
    /// Where lizards start. If there are none, anywhere with room will do.
    std::vector<Point> lizard_places;
    std::optional<Projection> projection;  ///< only a real map has one
    std::string attribution;
    ImportReport report;

    void transfer(Archive& archive) {
        archive("network", network, "footways", footways, "areas", areas, "lizard_places", lizard_places,
                "projection", projection, "attribution", attribution, "report", report);
    }
};

}  // namespace throng
