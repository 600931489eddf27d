// The picture that lies on the ground, to be traced.
#pragma once

#include "view/panel/panel_state.hpp"

namespace throng::ui {

/// Puts it in the middle of the view, in place of any other. A file that is no picture gives a notice.
void trace_picture(PanelState& panel, const std::string& path);
/// Makes it that many times as large.
void scale_picture(PanelState& panel, double factor);
/// Keeps the view's underlay as the level has it.
void lay_traced_picture(PanelState& panel);

}  // namespace throng::ui
