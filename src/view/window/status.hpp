// The window in words, for tests and scripts: where its controls are, and what the simulation holds.
#pragma once

#include <string>

#include "view/panel/desk.hpp"

namespace throng::ui {

/// One line for each fact: a name, a tab and a value. Call it after the frame's panel has been drawn.
std::string status_text(const Desk& desk, uint64_t frame);

}  // namespace throng::ui
