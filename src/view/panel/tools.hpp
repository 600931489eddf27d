// What the pointer does on the map.
#pragma once

#include <array>
#include <string_view>

#include "view/panel/panel_state.hpp"

namespace throng::ui {

struct ToolInfo {
    std::string_view name;
    std::string_view help;
};

/// By Tool.
constexpr std::array<ToolInfo, 10> kTools{
    {{"wave", "Click to emit a wave, or on an agent to inspect it. Right click drops a rock."},
     {"inspect", "Click an agent, a junction or a road."},
     {"rock", "Click for a rock, or drag to give it a size."},
     {"wall", "Drag from one end to the other. Ends snap to those of other walls."},
     {"boids", "Click to release a flock; with Shift, one boid."},
     {"lizard", "Click to place a lizard."},
     {"emitter", "Click to place a source of one wave a second. M shows the exposure."},
     {"crash", "Click a vehicle to wreck it."},
     {"car", "Click to put your car there, then press Tab to drive it."},
     {"erase", "Drag over rocks, walls, boids, walkers, lizards and emitters."}}};
constexpr std::string_view kToolKeys = "1234567890";

/// Covers the map with an item that pans, zooms and works the tool in hand.
void use_pointer(PanelState& panel);

void place_lizard(PanelState& panel, Point at);

}  // namespace throng::ui
