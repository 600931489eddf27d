// The inspector's controls for a junction: how it is run, and the stages of its lights.
#pragma once

#include "view/panel/panel_state.hpp"

namespace throng::ui {

void edit_junction(PanelState& panel, JunctionReport& report);

/// The plan that runs under that command as stages, also if it was not given as such.
SignalTiming stages_under(const RoadNetwork& network, const SetJunction& rules);

/// Stages that cannot run are refused with a notice.
void change_junction(PanelState& panel, JunctionReport& report, const SetJunction& rules);

}  // namespace throng::ui
