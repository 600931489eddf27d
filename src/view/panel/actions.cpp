#include "view/panel/actions.hpp"

#include <fmt/core.h>
#include <imgui_internal.h>

#include <filesystem>

#include "view/panel/tools.hpp"

namespace throng::ui {
namespace {

template <class Enum>
Enum next_of(Enum value, size_t count) {
    return static_cast<Enum>((static_cast<size_t>(value) + 1) % count);
}

template <class Step>
void step_by_hand(Desk& desk) {
    desk.paused = true;
    desk.bench.ask(Step{});
}

void toggle_street(Desk& desk) {
    desk.street = !desk.street;
    desk.following = false;
    if (desk.street && !desk.report.player) desk.bench.ask(SeatPlayer{desk.camera.centre});
    if (desk.street || !desk.report.player) return;
    desk.camera.eye.reset();
    if (!desk.camera.visible_area().contains(desk.report.player->pose.at))
        desk.camera.centre = desk.report.player->pose.at;
}

void toggle_following(Desk& desk) {
    if (!std::holds_alternative<AgentPick>(desk.selection)) {
        desk.tell("Click an agent first, then F follows it.");
        return;
    }
    desk.following = !desk.following;
}

void back_out(Desk& desk) {
    if (ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup)) {
        ImGui::ClosePopupToLevel(0, true);
    } else if (desk.street) {
        toggle_street(desk);
    } else if (desk.tool != Tool::Wave) {
        desk.tool = Tool::Wave;
    } else {
        desk.select({});
        desk.search.clear();
    }
}

void undo_edit(Desk& desk) {
    if (const Edit* edit = desk.bench.history().to_undo()) desk.tell("Undone: " + edit->label);
    desk.bench.undo();
}

void redo_edit(Desk& desk) {
    if (const Edit* edit = desk.bench.history().to_redo()) desk.tell("Redone: " + edit->label);
    desk.bench.redo();
}

void ask_to_open(Desk& desk) {
    const std::filesystem::path folder = std::filesystem::path(desk.path).parent_path();
    desk.dialog = {.kind = DialogKind::Open, .text = folder.empty() ? "" : (folder / "").string()};
}

void lizard_at_pointer(Desk& desk) {
    const Vec2 pointer = vec(ImGui::GetIO().MousePos);
    place_lizard(desk, desk.layout.map.contains(pointer) ? desk.to_world(pointer) : desk.camera.centre);
}

void sound_horn(Desk& desk) {
    if (!desk.report.player) {
        desk.tell("The horn is in the car: press Tab to get in.");
        return;
    }
    desk.bench.ask(PlayerCommand{SoundHorn{}});
}

KeyGroup run_keys() {
    return {"Run",
            {{"Space", "Pause, or go on", [](Desk& desk) { desk.paused = !desk.paused; }},
             {".", "One step on", step_by_hand<StepOn>, Where::Anywhere, true},
             {",", "One step back", step_by_hand<StepBack>, Where::Anywhere, true},
             {"+", "Faster, up to flat out",
              [](Desk& desk) { desk.speed = std::min(desk.speed + 1, kSpeeds.size() - 1); }},
             {"-", "Slower", [](Desk& desk) { desk.speed -= desk.speed > 0 ? 1 : 0; }},
             {"R", "Restart with what is tuned and placed", [](Desk& desk) { desk.bench.ask(Restart{}); }}}};
}

KeyGroup file_keys() {
    return {
        "Edit",
        {{"Ctrl+Z", "Undo", undo_edit, Where::Anywhere, true},
         {"Ctrl+Y", "Redo", redo_edit, Where::Anywhere, true},
         {"Ctrl+F", "Search the parameters", [](Desk& desk) { desk.focus_search = desk.show_panel = true; }},
         {"Ctrl+O", "Open a file", ask_to_open},
         {"Ctrl+S", "Save the scenario", [](Desk& desk) { save_scenario_now(desk); }},
         {"F12", "Save a screenshot", [](Desk& desk) { desk.bench.ask(TakeScreenshot{}); }},
         {"Ctrl+Q", "Quit", [](Desk& desk) { desk.leave_for(Quit{}); }}}};
}

KeyGroup view_keys() {
    return {"View",
            {{"Home", "Fit the map", [](Desk& desk) { desk.fit_wanted = true; }, Where::Overview},
             {"F", "Follow the selected agent", toggle_following, Where::Overview},
             {"C", "Colour by speed or state",
              [](Desk& desk) { desk.view.colouring = next_of(desk.view.colouring, kColouringNames.size()); }},
             {"M", "Next heat map",
              [](Desk& desk) { show_heat_map(desk, next_of(desk.view.heat_map, kHeatMapNames.size())); },
              Where::Overview},
             {"P", "Show or hide the plots", [](Desk& desk) { desk.show_plots = !desk.show_plots; }},
             {"T", "Show or hide the stage times", [](Desk& desk) { desk.show_stages = !desk.show_stages; }},
             {"F2", "Show or hide the whole panel", [](Desk& desk) { desk.show_panel = !desk.show_panel; }},
             {"F1", "List the keys", [](Desk& desk) { desk.dialog = {.kind = DialogKind::Keys}; }}}};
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
             {"W A S D", "Drive; so do the arrows and a gamepad"},
             {"V", "First person, or from behind", [](Desk& desk) { desk.from_behind = !desk.from_behind; },
              Where::Street},
             {"E", "Leave the car, or return to it",
              [](Desk& desk) { desk.bench.ask(PlayerCommand{ToggleOnFoot{}}); }, Where::Street},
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
    static const std::array kGroups{run_keys(), map_keys(), street_keys(), view_keys(), file_keys()};
    return kGroups;
}

void press(Desk& desk, const KeyPress& press) {
    if (desk.dialog.kind != DialogKind::None) {
        const bool closes =
            press.key == "Escape" || (press.key == "F1" && desk.dialog.kind == DialogKind::Keys);
        if (closes && !press.repeated) desk.dialog = {};
        return;
    }
    if (const size_t tool = kToolKeys.find(press.key); tool < kTools.size())
        desk.tool = static_cast<Tool>(tool);
    const KeyBinding* binding = binding_of(press.key);
    if (!binding || !binding->action || (press.repeated && !binding->repeats)) return;
    if (binding->where != (desk.street ? Where::Overview : Where::Street)) binding->action(desk);
}

std::string key_hint(std::string_view key) {
    return fmt::format("{}  ({})", binding_of(key)->help, key);
}

void ask_to_save(Desk& desk, SaveKind kind, std::optional<Request> then) {
    std::filesystem::path path = desk.path;
    if (path.empty()) path = desk.name.substr(0, desk.name.find('.'));
    constexpr std::array kExtensions{".toml", ".snap", ".recording"};
    path.replace_extension(kExtensions[static_cast<size_t>(kind)]);
    desk.dialog = {.kind = DialogKind::Save, .file = kind, .text = path.string(), .then = std::move(then)};
}

void save_scenario_now(Desk& desk, std::optional<Request> then) {
    if (!desk.saved_here) {
        ask_to_save(desk, SaveKind::Scenario, std::move(then));
        return;
    }
    desk.after_saving = std::move(then);
    desk.bench.ask(SaveFile{SaveKind::Scenario, desk.path});
}

void show_heat_map(Desk& desk, HeatMap heat_map) {
    const std::string label = "Exposure map";
    desk.view.heat_map = heat_map;
    if (heat_map == HeatMap::Exposure) {
        desk.exposure_for_map = desk.exposure_for_map || !desk.bench.params().waves.exposure;
        desk.set(label, {{{"waves.exposure", true}}});
    } else if (std::exchange(desk.exposure_for_map, false)) {
        // Undone if it can be, so that a passing look leaves nothing to save.
        const Edit* last = desk.bench.history().to_undo();
        last && last->label == label ? desk.bench.undo()
                                     : desk.set("No exposure", {{{"waves.exposure", false}}});
    }
}

}  // namespace throng::ui
