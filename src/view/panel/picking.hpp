// What lies under the pointer. `reach` is how far off, in metres, a click may be.
#pragma once

#include <optional>

#include "view/panel/report.hpp"

namespace throng::ui {

/// The nearest agent of the frame, as it is drawn `lag` seconds before it.
std::optional<AgentPick> agent_at(const Frame& frame, double lag, Point place, double reach,
                                  std::optional<AgentKind> only = {});

/// A junction of three arms or more, or else a road, or else nothing.
Selection street_at(const RoadNetwork& network, Point place, double reach);

}  // namespace throng::ui
