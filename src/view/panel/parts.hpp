// The parts of the panel. Each is drawn once a frame, by draw_panel() or by another part.
#pragma once

#include "view/panel/desk.hpp"

namespace throng::ui {

void draw_top_bar(Desk& desk);
void draw_sidebar(Desk& desk);
void draw_transport(Desk& desk);
void draw_plots(Desk& desk);
void draw_stage_times(Desk& desk);
void draw_following_curve(const Desk& desk);
void draw_intensity_curve(const Desk& desk);

/// What the selected agent senses, and who waits for whom in a gridlock.
void draw_overlays(const Desk& desk);
void draw_inspector(Desk& desk);
/// The scale bar, the attribution, legends, and the speedometer at street level.
void draw_map_notes(Desk& desk);
void draw_notices(Desk& desk);
void draw_dialog(Desk& desk);
/// The contents of the dialogs that open and save.
void draw_file_chooser(Desk& desk);
/// The contents of the dialog that starts a stress test, and the card that follows it.
void ask_for_stress(Desk& desk);
void draw_stress(Desk& desk);

}  // namespace throng::ui
