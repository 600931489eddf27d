// The whole of the window's face.
#pragma once

#include "view/panel/panel_state.hpp"

namespace throng::ui {

/// Divides the window, sizes the camera to the map's part of it, and points it at whom it follows.
void lay_out(PanelState& panel);

/// Between ImGui::NewFrame() and ImGui::Render(), after lay_out().
void draw_panel(PanelState& panel);

}  // namespace throng::ui
