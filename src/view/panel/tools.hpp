// What the pointer does on the map.
#pragma once

#include <array>
#include <string_view>

#include "view/panel/panel_state.hpp"

namespace throng::ui {

struct ToolInfo {
    std::string_view name;
    std::string_view help;
    Form form = Form::None;  ///< of what it draws
    std::string_view table;  ///< of the entry that it adds
};

/// By Tool. Those with a key come first.
constexpr std::array<ToolInfo, 22> kTools{
    {{"wave", "Click to emit a wave, or on an agent to inspect it. Right click drops a rock."},
     {"inspect", "Click an agent, a junction, a road or anything placed; again for what lies below."},
     {"rock", "Click for a rock, or drag to give it a size."},
     {"wall", "Drag a wall, or with Shift a room. Or click its corners, and the last one twice.", Form::Path,
      "wall"},
     {"boids", "Click to release a flock; with Shift, one boid."},
     {"lizard", "Click to place a lizard."},
     {"emitter", "Click to place a source of one wave a second. M shows the exposure."},
     {"crash", "Click a vehicle to wreck it."},
     {"car", "Click to put your car there, then press Tab to drive it."},
     {"erase", "Drag over rocks, walls, boids, walkers, lizards and emitters."},
     {"road", "Drag a road, or click its bends and the last one twice. Roads that meet form a junction.",
      Form::Path, "road"},
     {"building", "Drag a building, or click its corners and the first one again.", Form::Area, "building"},
     {"door", "Click a wall to cut a door in it. A building with a door becomes a hall."},
     {"crowd", "Drag the area in which a crowd starts, or click its corners.", Form::Area, "crowd"},
     {"source", "Drag the area in which walkers keep appearing, or click its corners.", Form::Area, "source"},
     {"goal", "Drag the area that walkers head for and leave by, or click its corners.", Form::Area, "goal"},
     {"stairs", "Drag from the foot of the stairs, on this floor, to their head on the next.", Form::Segment,
      "stair"},
     {"listener", "Click to place a listener, which notes each wave that passes.", Form::Point, "listener"},
     {"detector", "Click a lane to count the vehicles that pass there.", Form::Point, "detector"},
     {"line", "Drag a measuring line, which counts the walkers who cross it.", Form::Segment,
      "measuring_line"},
     {"area", "Drag a measuring area, for the density and the speed in it.", Form::Area, "measuring_area"},
     {"scale", "Drag along something in the picture whose length you know.", Form::Segment}}};
constexpr std::string_view kToolKeys = "1234567890";

/// In units of the design: how far off a click may be.
constexpr float kPickReach = 6;

inline const ToolInfo& info_of(Tool tool) {
    return kTools.at(static_cast<size_t>(tool));
}

/// What the left button does on the map in this frame.
struct Pointer {
    Point at{};
    bool pressed = false;
    bool down = false;
    bool released = false;
    bool dragged = false;  ///< since it was pressed
};

/// Drops what was being drawn.
void take_tool(PanelState& panel, Tool tool);

/// Covers the map with an item that pans, zooms and works the tool in hand.
void use_pointer(PanelState& panel);

void place_lizard(PanelState& panel, Point at);

}  // namespace throng::ui
