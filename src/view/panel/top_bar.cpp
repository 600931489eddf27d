#include <fmt/core.h>

#include "io/scenes.hpp"
#include "view/panel/actions.hpp"
#include "view/panel/labels.hpp"
#include "view/panel/parts.hpp"
#include "view/panel/rows.hpp"
#include "view/panel/tools.hpp"
#include "view/panel/widgets.hpp"

namespace throng::ui {
namespace {

void key_item(Desk& desk, const std::string& name, std::string_view label, const char* key) {
    if (menu_item(name, label, key)) press(desk, {key});
}

void draw_file_menu(Desk& desk) {
    key_item(desk, "file.open", "Open…", "Ctrl+O");
    key_item(desk, "file.save", "Save scenario", "Ctrl+S");
    if (menu_item("file.save_as", "Save scenario as…")) ask_to_save(desk, SaveKind::Scenario);
    hint("The parameters and all that was placed by hand, as a text file that runs from the start.");
    if (menu_item("file.snapshot", "Save snapshot…")) ask_to_save(desk, SaveKind::Snapshot);
    hint("This very moment. Opened again, it goes on exactly.");
    if (menu_item("file.recording", "Save recording…")) ask_to_save(desk, SaveKind::Recording);
    hint("Every change and key press of this run, to replay it.");
    key_item(desk, "file.screenshot", "Save screenshot", "F12");
    ImGui::Separator();
    key_item(desk, "file.quit", "Quit", "Ctrl+Q");
}

void draw_scene_menu(Desk& desk) {
    for (const Scene& scene : built_in_scenes()) {
        if (menu_item(fmt::format("scene.{}", scene.name), label_of(scene.name), {},
                      desk.name == scene.name)) {
            desk.leave_for(OpenInput{std::string(scene.name)});
        }
        hint(scene.summary);
    }
    ImGui::Separator();
    if (menu_item("stress", "Stress test…")) desk.dialog = {.kind = DialogKind::Stress};
    hint("Watch how many agents this machine can carry.");
}

void remove_preset(Desk& desk, const std::string& name) {
    try {
        delete_preset(name);
        desk.tell(fmt::format("Deleted the preset “{}”.", name));
    } catch (const std::exception& error) {
        desk.tell(error.what(), true);
    }
    desk.refresh_presets();
}

void draw_preset_menu(Desk& desk) {
    if (ImGui::IsWindowAppearing()) desk.refresh_presets();
    std::optional<std::string> unwanted;
    for (const Preset& preset : desk.presets) {
        const float width = ImGui::GetContentRegionAvail().x - (preset.built_in ? 0 : px(28));
        if (menu_item(fmt::format("preset.{}{}", preset.built_in ? "built_in." : "", preset.name),
                      preset.name, {}, false, width)) {
            desk.set("Preset " + preset.name, preset.values);
        }
        if (preset.built_in) continue;
        ImGui::SameLine(0, px(2));
        if (icon_button("delete_preset." + preset.name, Icon::Close)) unwanted = preset.name;
        hint("Delete this preset");
    }
    if (unwanted) remove_preset(desk, *unwanted);
    ImGui::Separator();
    if (menu_item("save_preset", "Save as a preset…")) desk.dialog = {.kind = DialogKind::PresetName};
    if (!menu_item("reset_all", "Reset all changes")) return;
    SetParams saved;
    for (const Param& param : desk.bench.table().all())
        saved.changes.push_back({param.key(), desk.bench.saved_value(param)});
    desk.set("Reset all", saved);
}

/// A row of buttons of which one is chosen.
std::optional<size_t> segments(std::string_view name, std::span<const std::string_view> choices,
                               size_t chosen) {
    const WithFace small(Face::Small);
    float spare = ImGui::GetContentRegionAvail().x + px(2);
    for (const std::string_view choice : choices) spare -= size_of_text(label_of(choice)).x + px(2);
    std::optional<size_t> clicked;
    for (size_t i = 0; i < choices.size(); ++i) {
        if (i > 0) ImGui::SameLine(0, px(2));
        const std::string label = label_of(choices[i]);
        const float width = std::floor(size_of_text(label).x + spare / static_cast<float>(choices.size()));
        if (button(fmt::format("{}.{}", name, choices[i]), label, i == chosen ? Look::Chosen : Look::Plain,
                   width))
            clicked = i;
    }
    return clicked;
}

void draw_view_menu(Desk& desk) {
    note("Colour of agents  (C)");
    if (const auto chosen = segments("colour", kColouringNames, static_cast<size_t>(desk.view.colouring))) {
        desk.view.colouring = static_cast<Colouring>(*chosen);
    }
    note("Heat map  (M)");
    if (const auto chosen = segments("heat", kHeatMapNames, static_cast<size_t>(desk.view.heat_map))) {
        show_heat_map(desk, static_cast<HeatMap>(*chosen));
    }
    note("Show");
    const auto toggle = [](const Row& row, bool& on) { on = switch_row(row, on).value_or(on); };
    toggle({"show.waves", "Waves"}, desk.view.waves);
    toggle({"show.places", "Goals and listeners"}, desk.view.places);
    toggle({"show.plots", "Plots  (P)"}, desk.show_plots);
    toggle({"show.stages", "Stage times  (T)"}, desk.show_stages);
    note(desk.lacks_sound_device ? "Sound: there is no device to play it" : "Sound, at street level");
    edit_number(desk, {"volume", "Volume", 0, "off"}, &desk.volume, {.unit = "%", .min = 0, .max = 100});
    gap(2);
    key_item(desk, "view.fit", "Fit the map", "Home");
    key_item(desk, "view.bare", "Hide the whole panel", "F2");
}

void draw_history_button(Desk& desk, const char* name, Icon icon, const Edit* edit, const char* key) {
    ImGui::SameLine(0, px(2));
    if (icon_button(name, icon, edit ? Look::Flat : Look::Disabled)) {
        press(desk, {key});
        return;
    }
    hint(edit ? fmt::format("{}: {}  ({})", label_of(name), edit->label, key) : key_hint(key));
}

/// As a row of buttons, or as a menu where they would not fit in `room`.
void draw_tools(Desk& desk, float room) {
    for (const ToolInfo& tool : kTools) room -= size_of_text(label_of(tool.name)).x + px(20);
    const bool in_a_row = room >= 0;
    const auto list = [&] {
        for (size_t i = 0; i < kTools.size(); ++i) {
            const std::string name = fmt::format("tool.{}", kTools[i].name);
            const std::string label = label_of(kTools[i].name);
            const bool chosen = desk.tool == static_cast<Tool>(i);
            if (in_a_row && i > 0) ImGui::SameLine(0, px(2));
            const bool clicked = in_a_row ? button(name, label, chosen ? Look::Chosen : Look::Flat)
                                          : menu_item(name, label, kToolKeys.substr(i, 1), chosen);
            if (clicked) desk.tool = static_cast<Tool>(i);
            hint(fmt::format("{}  ({})", kTools[i].help, kToolKeys[i]));
        }
    };
    if (in_a_row) {
        list();
        return;
    }
    menu("menu.tool", fmt::format("Tool: {}", kTools[static_cast<size_t>(desk.tool)].name), list);
}

void key_button(Desk& desk, const char* name, std::string_view label, const char* key, Look look,
                float width = 0) {
    if (button(name, label, look, width)) press(desk, {key});
    hint(key_hint(key));
    ImGui::SameLine(0, px(4));
}

void draw_street_buttons(Desk& desk) {
    const bool on_foot = desk.report.player && desk.report.player->on_foot;
    key_button(desk, "street.eye", desk.from_behind ? "First person" : "From behind", "V", Look::Plain,
               px(100));
    key_button(desk, "street.foot", on_foot ? "Get in" : "Get out", "E", Look::Plain, px(72));
    key_button(desk, "street.horn", "Horn", "H", Look::Plain);
}

}  // namespace

void draw_top_bar(Desk& desk) {
    menu("menu.file", "File", [&] { draw_file_menu(desk); });
    ImGui::SameLine(0, 0);
    menu("menu.scenes", "Scenes", [&] { draw_scene_menu(desk); });
    ImGui::SameLine(0, 0);
    menu("menu.presets", "Presets", [&] { draw_preset_menu(desk); });
    ImGui::SameLine(0, px(20));
    ImGui::Dummy({0, 0});
    draw_history_button(desk, "undo", Icon::Undo, desk.bench.history().to_undo(), "Ctrl+Z");
    draw_history_button(desk, "redo", Icon::Redo, desk.bench.history().to_redo(), "Ctrl+Y");

    const float left = desk.layout.map.min.x + px(8);
    const float right = desk.layout.top.max.x - px(222);
    ImGui::SameLine(left);
    if (desk.street) {
        draw_street_buttons(desk);
    } else {
        draw_tools(desk, right - left);
    }
    ImGui::SameLine(right);
    menu("menu.view", "View", [&] { draw_view_menu(desk); });
    ImGui::SameLine(0, px(4));
    key_button(desk, "keys", "Keys", "F1", Look::Flat);
    key_button(desk, "street", desk.street ? "Overview" : "Drive", "Tab", Look::Chosen, px(90));
}

}  // namespace throng::ui
