// What changes from one picture to the next, in the form that the shaders take. Nothing here needs Vulkan.
#pragma once

#include <glm/mat4x4.hpp>

#include "view/render/frame.hpp"
#include "view/render/ground_mesh.hpp"
#include "view/render/models.hpp"

namespace throng {

/// All that decides one picture.
struct Shot {
    const Frame& frame;
    const Camera& camera;
    const ViewOptions& options;
    double lag = 0;

    /// The shaders count positions from here, so that floats keep their digits far from the map's centre.
    Point origin() const { return camera.eye ? camera.eye->at : camera.centre; }
    /// Whether a part of the disc may be seen.
    bool sees(Point centre, double radius) const;
};

/// The push constants of view.glsl.
struct ViewConstants {
    glm::mat4 to_clip{0};
    Vec2 shift{};
    float pixel = 0;
    float lag = 0;
    glm::vec4 extra{};
};

ViewConstants view_constants(const Shot& shot);

/// The inputs of sprite.vert.
struct Sprite {
    Vec2 at{};
    Vec2 ahead{1, 0};
    Vec2 half_size{};  ///< pixels
    Colour colour;
    uint32_t style = 0;
};

/// By deck, and last what flies; then by shape.
using Sprites = std::array<std::array<std::vector<Sprite>, shader::kShapeCount>, kDecks + 1>;

/// The per-instance inputs of model.vert.
struct Solid {
    glm::vec3 at{};
    Vec2 ahead{1, 0};
    glm::vec3 size{};  ///< half the length, half the width, the height
    Colour colour;
    uint32_t style = 0;
};

/// Those near by, then those far off; each by model.
using Solids = std::array<std::array<std::vector<Solid>, kModels>, 2>;

void list_sprites(const Shot& shot, Sprites& sprites);
void list_solids(const Shot& shot, Solids& solids);
/// In the overview, the ground beyond the edge of the world.
void paint_outside(const Shot& shot, GroundMesh& mesh);
/// Stop lines, goals, placed walls and congestion; at street level, the bare ground and the shadows of
/// solids.
void paint_overlay(const Shot& shot, GroundMesh& mesh);

/// The style bits of a vehicle, or of the player's car.
uint32_t vehicle_style(AgentKind kind, const Body& body, double time);
/// rad by which a wreck is drawn off its heading.
double wreck_skew(const Body& body);
bool is_car(AgentKind kind, const Body& body);

/// The light or the sign of a road, which stands on the kerb beside its stop line.
struct RoadSign {
    Pose pose;  ///< heading with the traffic
    uint32_t marker = 0;
    int deck = 0;
};

/// One for each road in `frame.stop_lines`, as its kerb lane has it.
std::vector<RoadSign> road_signs(const Frame& frame);
/// Which of paint::kLamps is lit.
uint32_t lamp_of(Aspect aspect);

}  // namespace throng
