// The panel's icons, drawn as lines so that they are sharp at any scale.
#pragma once

#include "view/panel/theme.hpp"

namespace throng::ui {

enum class Icon : uint8_t {
    Play,
    Pause,
    StepOn,
    StepBack,
    Restart,
    Undo,
    Redo,
    Close,
    Minus,
    Plus,
    Down,
    Right
};

void draw_icon(Icon icon, Vec2 centre, ImU32 colour);

}  // namespace throng::ui
