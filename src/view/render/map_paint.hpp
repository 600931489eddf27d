// Turns the things on a map into paint, in as much detail as a zoom needs.
#pragma once

#include <glm/vec3.hpp>

#include "core/random.hpp"
#include "view/render/ground_mesh.hpp"
#include "view/render/outline.hpp"
#include "world/world.hpp"

namespace throng {

enum class Detail : uint8_t {
    Close,    ///< everything, down to dashes and arrows
    Near,     ///< lanes, junction surfaces and pavements
    Far,      ///< roads as lines
    Regional  ///< no paths, service roads or outlines
};

/// m by which a line may stray at each detail.
constexpr double tolerance_of(Detail detail) {
    return std::array{0.02, 0.15, 0.7, 4.0}[static_cast<size_t>(detail)];
}

Line line_of(const RoadNetwork& network, const Path& path, double tolerance);

/// +1 if the centre line lies to a driver's left, else −1.
inline double inward_sign(const RoadNetwork& network) {
    return network.side == DrivingSide::Right ? 1 : -1;
}

/// The middle of the whole road, from the centre of one junction to that of the next; and its width.
Line road_axis(const RoadNetwork& network, const Road& road, double tolerance);
double road_width(const RoadNetwork& network, const Road& road);

void paint_road(GroundMesh& mesh, const RoadNetwork& network, uint32_t index, Detail detail);
void paint_junction(GroundMesh& mesh, const RoadNetwork& network, const Junction& junction, Detail detail);
void paint_road_markings(GroundMesh& mesh, const RoadNetwork& network, uint32_t index, Detail detail);
/// Carries the lane lines across a junction at which a road only widens, forks or is joined by a ramp.
void paint_through_lines(Brush brush, const RoadNetwork& network, const Junction& junction, Detail detail);
void paint_crossing(GroundMesh& mesh, const Crossing& crossing, Detail detail);
void paint_area(GroundMesh& mesh, const Area& area, Detail detail);
void paint_footway(GroundMesh& mesh, const Footway& footway, Detail detail);
void paint_building(GroundMesh& mesh, const Building& building, Detail detail);

void shade_building(GroundMesh& mesh, const Building& building, Detail detail);

bool is_tree(const Area& area);
void paint_tree(GroundMesh& mesh, const Area& area, Detail detail);
void shade_tree(GroundMesh& mesh, const Area& area);

/// The same numbers for a shape wherever it is drawn.
Random look_of(std::span<const Polygon> rings);

/// The inputs of facade.vert.
struct FacadeVertex {
    glm::vec3 at{};
    Vec2 bay{};
    Colour colour;
};

/// Of a surface without windows.
inline FacadeVertex plain_vertex(glm::vec3 at, Colour colour) {
    return {at, {0, 1.5F}, colour.with_opacity(0)};
}

/// These append triangles, counted from `origin`.
void raise_building(std::vector<FacadeVertex>& triangles, Point origin, const Building& building,
                    Detail detail);
void raise_tree(std::vector<FacadeVertex>& triangles, Point origin, const Area& area, Detail detail);

}  // namespace throng
