// The window in words, for tests and scripts: where its controls are, and what the simulation holds.
#pragma once

#include <string>

#include "view/panel/panel_state.hpp"

namespace throng::ui {

/// One line for each fact: a name, a tab and a value. Call it after the frame's panel has been drawn.
std::string status_text(const PanelState& panel, uint64_t frame);

}  // namespace throng::ui
