// The whole of the window's face.
#pragma once

#include "view/panel/desk.hpp"

namespace throng::ui {

/// Divides the window, sizes the camera to the map's part of it, and points it at whom it follows.
void lay_out(Desk& desk);

/// Between ImGui::NewFrame() and ImGui::Render(), after lay_out().
void draw_panel(Desk& desk);

}  // namespace throng::ui
