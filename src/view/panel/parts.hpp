// The parts of the panel. Each is drawn once a frame, by draw_panel() or by another part.
#pragma once

#include "view/panel/panel_state.hpp"

namespace throng::ui {

void draw_top_bar(PanelState& panel);
void draw_sidebar(PanelState& panel);
void draw_transport(PanelState& panel);
void draw_plots(PanelState& panel);
/// The enlarged plot, and the card of an evacuation.
void draw_large_plot(PanelState& panel);
void draw_evacuation(PanelState& panel);
void draw_stage_times(PanelState& panel);
void draw_following_curve(const PanelState& panel);
void draw_intensity_curve(const PanelState& panel);

/// What the selected agent senses, and who waits for whom in a gridlock.
void draw_overlays(const PanelState& panel);
void draw_inspector(PanelState& panel);
/// The inspector's contents for an entry of the level.
void inspect_entry(PanelState& panel);
/// The grid, the level's outlines, and the counts at its goals and measuring lines.
void draw_level(const PanelState& panel);
void draw_street_names(PanelState& panel);
/// The card with the tools that build a level, or else only the choice of the floor.
void draw_palette(PanelState& panel);
/// How far from the map's left edge other cards keep.
float palette_width(const PanelState& panel);
/// The scale bar, the attribution, legends, and the speedometer at street level.
void draw_map_notes(PanelState& panel);
void draw_notices(PanelState& panel);
void draw_dialog(PanelState& panel);
/// The contents of the dialogs that open and save.
void draw_file_chooser(PanelState& panel);
/// The contents of the dialog that starts a stress test, and the card that follows it.
void ask_for_stress(PanelState& panel);
void draw_stress(PanelState& panel);

}  // namespace throng::ui
