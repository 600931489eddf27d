// Drawing new entries with the pointer, and dragging those that are there.
#pragma once

#include "view/panel/tools.hpp"

namespace throng::ui {

/// A point of the level that is near, if it may go `to_points`; else on the grid, or as round as the zoom
/// allows.
Point snapped(const PanelState& panel, Point place, bool to_points = true);

/// A refusal becomes a notice. Returns whether there was none.
bool add_to_level(PanelState& panel, const DocumentEntry& entry);

/// For a tool that has a form.
void draw_with_tool(PanelState& panel, const Pointer& pointer);
/// What has been clicked so far, and a piece on to `next`.
void show_sketch(const PanelState& panel, std::optional<Point> next);
/// Adds it to the level. If that is refused, the sketch stays, to be mended.
void finish_sketch(PanelState& panel);

/// Of all that lies there, selects what comes after the present selection.
void select_next_at(PanelState& panel, Point place, std::optional<AgentPick> agent);
/// Moves an entry, or one of its points, or pulls a new point out of a side.
void drag_entry(PanelState& panel, const Pointer& pointer);

void delete_selected(PanelState& panel);
void duplicate_selected(PanelState& panel);

}  // namespace throng::ui
