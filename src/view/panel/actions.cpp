#include "view/panel/actions.hpp"

#include <fmt/core.h>
#include <imgui_internal.h>

#include <filesystem>

#include "io/files.hpp"
#include "view/panel/shaping.hpp"
#include "view/panel/tracing.hpp"
#include "view/render/picture.hpp"

namespace throng::ui {
namespace {

template <class Enum>
Enum next_of(Enum value, size_t count) {
    return static_cast<Enum>((static_cast<size_t>(value) + 1) % count);
}

template <class Step>
void step_by_hand(PanelState& panel) {
    panel.paused = true;
    panel.editor.ask(Step{});
}

void toggle_street(PanelState& panel) {
    panel.street = !panel.street;
    panel.following = false;
    if (panel.street && !panel.report.player) panel.editor.ask(SeatPlayer{panel.camera.centre});
    if (panel.street || !panel.report.player) return;
    panel.camera.eye.reset();
    if (!panel.camera.visible_area().contains(panel.report.player->pose.at))
        panel.camera.centre = panel.report.player->pose.at;
}

void toggle_following(PanelState& panel) {
    if (!std::holds_alternative<AgentPick>(panel.selection)) {
        panel.tell("Click an agent first, then F follows it.");
        return;
    }
    panel.following = !panel.following;
}

void back_out(PanelState& panel) {
    if (ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup)) {
        ImGui::ClosePopupToLevel(0, true);
    } else if (panel.street) {
        toggle_street(panel);
    } else if (!panel.large_plot.empty()) {
        panel.large_plot.clear();
    } else if (!panel.sketch.empty() || panel.grab) {
        panel.sketch.clear();
        panel.grab.reset();
    } else if (const Tool usual = panel.building ? Tool::Inspect : Tool::Wave; panel.tool != usual) {
        take_tool(panel, usual);
    } else {
        panel.select({});
        panel.search.clear();
    }
}

/// Afterwards the selected index may be another entry's.
void step_history(PanelState& panel, const char* done, const Revision* edit, void (Editor::*step)()) {
    if (!edit) return;
    panel.tell(done + edit->label);
    const size_t entries = panel.editor.entries().size();
    panel.grab.reset();
    panel.attempt([&] { (panel.editor.*step)(); });
    if (panel.editor.entries().size() != entries && std::holds_alternative<EntryPick>(panel.selection))
        panel.select({});
}

void undo_edit(PanelState& panel) {
    if (!panel.sketch.empty()) {
        panel.sketch.pop_back();
        return;
    }
    step_history(panel, "Undone: ", panel.editor.history().to_undo(), &Editor::undo);
}

void redo_edit(PanelState& panel) {
    step_history(panel, "Redone: ", panel.editor.history().to_redo(), &Editor::redo);
}

void ask_to_open(PanelState& panel) {
    const std::filesystem::path folder = std::filesystem::path(panel.path).parent_path();
    panel.dialog = {.kind = DialogKind::Open, .text = folder.empty() ? "" : (folder / "").string()};
}

void lizard_at_pointer(PanelState& panel) {
    const Vec2 pointer = vec(ImGui::GetIO().MousePos);
    place_lizard(panel, panel.layout.map.contains(pointer) ? panel.to_world(pointer) : panel.camera.centre);
}

void sound_horn(PanelState& panel) {
    if (!panel.report.player) {
        panel.tell("The horn is in the car: press Tab to get in.");
        return;
    }
    panel.editor.ask(PlayerCommand{SoundHorn{}});
}

KeyGroup run_keys() {
    return {"Run",
            {{"Space", "Pause, or go on", [](PanelState& panel) { panel.paused = !panel.paused; }},
             {".", "One step on", step_by_hand<StepOn>, Where::Anywhere, true},
             {",", "One step back", step_by_hand<StepBack>, Where::Anywhere, true},
             {"+", "Faster, up to flat out",
              [](PanelState& panel) { panel.speed = std::min(panel.speed + 1, kSpeeds.size() - 1); }},
             {"-", "Slower", [](PanelState& panel) { panel.speed -= panel.speed > 0 ? 1 : 0; }},
             {"R", "Restart with what is tuned and placed",
              [](PanelState& panel) { panel.editor.ask(Restart{}); }}}};
}

KeyGroup file_keys() {
    return {"Edit",
            {{"Ctrl+Z", "Undo", undo_edit, Where::Anywhere, true},
             {"Ctrl+Y", "Redo", redo_edit, Where::Anywhere, true},
             {"Ctrl+F", "Search the parameters and the streets",
              [](PanelState& panel) { panel.focus_search = panel.show_panel = true; }},
             {"Ctrl+O", "Open a file", ask_to_open},
             {"Ctrl+S", "Save the scenario", [](PanelState& panel) { save_scenario_now(panel); }},
             {"F12", "Save a screenshot", [](PanelState& panel) { panel.editor.ask(TakeScreenshot{}); }},
             {"Ctrl+Q", "Quit", [](PanelState& panel) { panel.leave_for(Quit{}); }}}};
}

void toggle_building(PanelState& panel) {
    panel.building = !panel.building;
    take_tool(panel, panel.building ? Tool::Inspect : Tool::Wave);
}

template <int Step>
void change_floor(PanelState& panel) {
    panel.view.floor = std::clamp(panel.view.floor + Step, kLowestFloor, kHighestFloor);
    panel.select({});
}

void take_back_point(PanelState& panel) {
    panel.sketch.empty() ? delete_selected(panel) : panel.sketch.pop_back();
}

KeyGroup build_keys() {
    return {"Build",
            {{"B", "Show or hide the tools that build a level", toggle_building, Where::Overview},
             {"Enter", "Finish what is being drawn", finish_sketch, Where::Overview},
             {"Backspace", "Take back its last point", take_back_point, Where::Overview},
             {"Ctrl+D", "Duplicate the selection", duplicate_selected, Where::Overview},
             {"Delete", "Delete the selection", delete_selected, Where::Overview},
             {"Page Up", "Show the floor above", change_floor<1>, Where::Overview},
             {"Page Down", "Show the floor below", change_floor<-1>, Where::Overview}}};
}

KeyGroup view_keys() {
    return {
        "View",
        {{"Home", "Fit the map", [](PanelState& panel) { panel.fit_wanted = true; }, Where::Overview},
         {"F", "Follow the selected agent", toggle_following, Where::Overview},
         {"C", "Colour by speed or state",
          [](PanelState& panel) {
              panel.view.colouring = next_of(panel.view.colouring, kColouringNames.size());
          }},
         {"M", "Next heat map",
          [](PanelState& panel) { show_heat_map(panel, next_of(panel.view.heat_map, kHeatMapNames.size())); },
          Where::Overview},
         {"P", "Show or hide the plots", [](PanelState& panel) { panel.show_plots = !panel.show_plots; }},
         {"T", "Show or hide the stage times",
          [](PanelState& panel) { panel.show_stages = !panel.show_stages; }},
         {"F2", "Show or hide the whole panel",
          [](PanelState& panel) { panel.show_panel = !panel.show_panel; }},
         {"F1", "List the keys", [](PanelState& panel) { panel.dialog = {.kind = DialogKind::Keys}; }}}};
}

KeyGroup map_keys() {
    return {"Map",
            {{"Drag", "Pan; the arrow keys do too"},
             {"Wheel", "Zoom at the pointer"},
             {"Click", "Emit a wave, or inspect an agent"},
             {"Right click", "Drop a rock"},
             {"W", "Place a lizard at the pointer", lizard_at_pointer, Where::Overview},
             {"1 to 9, 0", "Take a tool"},
             {"Escape", "Put down the tool or the selection", back_out}}};
}

KeyGroup street_keys() {
    return {"Street",
            {{"Tab", "Between street level and the overview", toggle_street},
             {"W A S D", "Move; so do the arrows and a gamepad"},
             {"Drag", "On foot, look round"},
             {"V", "First person, or from behind",
              [](PanelState& panel) { panel.from_behind = !panel.from_behind; }, Where::Street},
             {"E", "Leave the car, or return to it",
              [](PanelState& panel) { panel.editor.ask(PlayerCommand{ToggleOnFoot{}}); }, Where::Street},
             {"H", "Sound the horn", sound_horn}}};
}

const KeyBinding* binding_of(std::string_view key) {
    if (key == "=") key = "+";  // which needs Shift on many keyboards
    if (key == "Ctrl+Shift+Z") key = "Ctrl+Y";
    for (const KeyGroup& group : key_groups()) {
        const auto found = std::ranges::find(group.bindings, key, &KeyBinding::key);
        if (found != group.bindings.end()) return &*found;
    }
    return nullptr;
}

}  // namespace

std::span<const KeyGroup> key_groups() {
    static const std::array kGroups{run_keys(),  map_keys(),  street_keys(),
                                    view_keys(), file_keys(), build_keys()};
    return kGroups;
}

void press(PanelState& panel, const KeyPress& press) {
    if (panel.dialog.kind != DialogKind::None) {
        const bool closes =
            press.key == "Escape" || (press.key == "F1" && panel.dialog.kind == DialogKind::Keys);
        if (closes && !press.repeated) panel.dialog = {};
        return;
    }
    if (const size_t tool = kToolKeys.find(press.key); tool < kToolKeys.size())
        take_tool(panel, static_cast<Tool>(tool));
    const KeyBinding* binding = binding_of(press.key);
    if (!binding || !binding->action || (press.repeated && !binding->repeats)) return;
    if (binding->where != (panel.street ? Where::Overview : Where::Street)) binding->action(panel);
}

std::string key_hint(std::string_view key) {
    return fmt::format("{}  ({})", binding_of(key)->help, key);
}

void ask_to_save(PanelState& panel, SaveKind kind, std::optional<Request> then) {
    std::filesystem::path path = panel.path;
    if (path.empty()) path = panel.name.substr(0, panel.name.find('.'));
    constexpr std::array kExtensions{".toml", ".snap", ".recording", ".csv", ".csv"};
    if (kind == SaveKind::Plots) path.replace_filename(path.stem().string() + "-plots");
    if (kind == SaveKind::StressTable) path.replace_filename("stress");
    path.replace_extension(kExtensions[static_cast<size_t>(kind)]);
    panel.dialog = {.kind = DialogKind::Save, .file = kind, .text = path.string(), .then = std::move(then)};
}

void save_scenario_now(PanelState& panel, std::optional<Request> then) {
    if (!panel.saved_here) {
        ask_to_save(panel, SaveKind::Scenario, std::move(then));
        return;
    }
    panel.after_saving = std::move(then);
    panel.editor.ask(SaveFile{SaveKind::Scenario, panel.path});
}

void open_file(PanelState& panel, const std::string& path) {
    bool is_picture = false;
    std::error_code missing;
    if (std::filesystem::is_regular_file(path, missing) &&
        !panel.attempt([&] { is_picture = is_png_or_jpeg(read_start(path, 8)); }))
        return;
    is_picture ? trace_picture(panel, path) : panel.leave_for(OpenInput{path});
}

void show_heat_map(PanelState& panel, HeatMap heat_map) {
    const std::string label = "Exposure map";
    panel.view.heat_map = heat_map;
    if (heat_map == HeatMap::Exposure) {
        panel.exposure_for_map = panel.exposure_for_map || !panel.editor.params().waves.exposure;
        panel.set(label, {{{"waves.exposure", true}}});
    } else if (std::exchange(panel.exposure_for_map, false)) {
        // Undone if it can be, so that a passing look leaves nothing to save.
        const Revision* last = panel.editor.history().to_undo();
        last && last->label == label ? panel.editor.undo()
                                     : panel.set("No exposure", {{{"waves.exposure", false}}});
    }
}

}  // namespace throng::ui
