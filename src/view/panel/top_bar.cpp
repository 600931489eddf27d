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

constexpr std::string_view kRimeaPrefix = "rimea-";

void key_item(PanelState& panel, const std::string& name, std::string_view label, const char* key) {
    if (menu_item(name, label, key)) press(panel, {key});
}

void draw_file_menu(PanelState& panel) {
    key_item(panel, "file.open", "Open…", "Ctrl+O");
    key_item(panel, "file.save", "Save scenario", "Ctrl+S");
    if (menu_item("file.save_as", "Save scenario as…")) ask_to_save(panel, SaveKind::Scenario);
    hint("The parameters and all that was placed by hand, as a text file that runs from the start.");
    if (menu_item("file.snapshot", "Save snapshot…")) ask_to_save(panel, SaveKind::Snapshot);
    hint("This very moment. Opened again, it goes on exactly.");
    if (menu_item("file.recording", "Save recording…")) ask_to_save(panel, SaveKind::Recording);
    hint("Every change and key press of this run, to replay it.");
    key_item(panel, "file.screenshot", "Save screenshot", "F12");
    ImGui::Separator();
    key_item(panel, "file.quit", "Quit", "Ctrl+Q");
}

void draw_scene_item(PanelState& panel, const Scene& scene, std::string_view label, float width = 0) {
    if (menu_item(fmt::format("scene.{}", scene.name), label, {}, panel.name == scene.name, width))
        panel.leave_for(OpenInput{std::string(scene.name)});
    hint(scene.summary);
}

/// By their numbers, and side by side, so that the menu fits a small screen.
void draw_rimea_cases(PanelState& panel) {
    constexpr int kInRow = 6;
    note("RiMEA's evacuation cases");
    const float width = ImGui::GetContentRegionAvail().x / kInRow;
    int count = 0;
    for (const Scene& scene : built_in_scenes()) {
        if (!scene.name.starts_with(kRimeaPrefix)) continue;
        if (count++ % kInRow != 0) ImGui::SameLine(0, 0);
        draw_scene_item(panel, scene, scene.name.substr(kRimeaPrefix.size()), width);
    }
}

void draw_scene_menu(PanelState& panel) {
    for (const Scene& scene : built_in_scenes()) {
        if (!scene.name.starts_with(kRimeaPrefix)) draw_scene_item(panel, scene, label_of(scene.name));
    }
    ImGui::Separator();
    draw_rimea_cases(panel);
    ImGui::Separator();
    if (menu_item("stress", "Stress test…")) panel.dialog = {.kind = DialogKind::Stress};
    hint("Watch how many agents this machine can carry.");
}

void draw_preset_menu(PanelState& panel) {
    if (ImGui::IsWindowAppearing()) panel.refresh_presets();
    for (const Preset& preset : panel.presets) {
        const float width = ImGui::GetContentRegionAvail().x - (preset.built_in ? 0 : px(28));
        if (menu_item(fmt::format("preset.{}{}", preset.built_in ? "built_in." : "", preset.name),
                      preset.name, {}, false, width)) {
            panel.set("Preset " + preset.name, preset.values);
        }
        if (preset.built_in) continue;
        ImGui::SameLine(0, px(2));
        if (icon_button("delete_preset." + preset.name, Icon::Close)) {
            panel.dialog = {.kind = DialogKind::DeletePreset, .text = preset.name};
            ImGui::CloseCurrentPopup();
        }
        hint("Delete this preset");
    }
    ImGui::Separator();
    if (menu_item("save_preset", "Save as a preset…")) panel.dialog = {.kind = DialogKind::PresetName};
    if (!menu_item("reset_all", "Reset all changes")) return;
    SetParams saved;
    for (const Param& param : panel.editor.table().all())
        saved.changes.push_back({param.key(), panel.editor.saved_value(param)});
    panel.set("Reset all", saved);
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

void draw_view_menu(PanelState& panel) {
    note("Colour of agents  (C)");
    if (const auto chosen = segments("colour", kColouringNames, static_cast<size_t>(panel.view.colouring))) {
        panel.view.colouring = static_cast<Colouring>(*chosen);
    }
    note("Heat map  (M)");
    if (const auto chosen = segments("heat", kHeatMapNames, static_cast<size_t>(panel.view.heat_map))) {
        show_heat_map(panel, static_cast<HeatMap>(*chosen));
    }
    note("Show");
    const auto toggle = [](const Row& row, bool& on) { on = switch_row(row, on).value_or(on); };
    toggle({"show.waves", "Waves"}, panel.view.waves);
    toggle({"show.places", "Goals, lines and listeners"}, panel.view.places);
    toggle({"show.names", "Street names"}, panel.show_names);
    toggle({"show.evacuation", "Evacuation"}, panel.show_evacuation);
    toggle({"show.plots", "Plots  (P)"}, panel.show_plots);
    toggle({"show.stages", "Stage times  (T)"}, panel.show_stages);
    note(panel.lacks_sound_device ? "Sound: there is no device to play it" : "Sound, at street level");
    edit_number(panel, {"volume", "Volume", 0, "off"}, &panel.volume, {.unit = "%", .min = 0, .max = 100});
    gap(2);
    key_item(panel, "view.fit", "Fit the map", "Home");
    key_item(panel, "view.bare", "Hide the whole panel", "F2");
}

void draw_history_button(PanelState& panel, const char* name, Icon icon, const Revision* edit,
                         const char* key) {
    ImGui::SameLine(0, px(2));
    if (icon_button(name, icon, edit ? Look::Flat : Look::Disabled)) {
        press(panel, {key});
        return;
    }
    hint(edit ? fmt::format("{}: {}  ({})", label_of(name), edit->label, key) : key_hint(key));
}

/// As a row of buttons, or as a menu where they would not fit in `room`.
void draw_tools(PanelState& panel, float room) {
    for (const ToolInfo& tool : std::span(kTools).first(kToolKeys.size()))
        room -= size_of_text(label_of(tool.name)).x + px(20);
    const bool in_a_row = room >= 0;
    const auto list = [&] {
        for (size_t i = 0; i < kToolKeys.size(); ++i) {
            const std::string name = fmt::format("tool.{}", kTools[i].name);
            const std::string label = label_of(kTools[i].name);
            const bool chosen = panel.tool == static_cast<Tool>(i);
            if (in_a_row && i > 0) ImGui::SameLine(0, px(2));
            const bool clicked = in_a_row ? button(name, label, chosen ? Look::Chosen : Look::Flat)
                                          : menu_item(name, label, kToolKeys.substr(i, 1), chosen);
            if (clicked) take_tool(panel, static_cast<Tool>(i));
            hint(fmt::format("{}  ({})", kTools[i].help, kToolKeys[i]));
        }
    };
    if (in_a_row) {
        list();
        return;
    }
    menu("menu.tool", fmt::format("Tool: {}", kTools[static_cast<size_t>(panel.tool)].name), list);
}

void key_button(PanelState& panel, const char* name, std::string_view label, const char* key, Look look,
                float width = 0) {
    if (button(name, label, look, width)) press(panel, {key});
    hint(key_hint(key));
    ImGui::SameLine(0, px(4));
}

void draw_street_buttons(PanelState& panel) {
    const bool on_foot = panel.report.player && panel.report.player->on_foot;
    key_button(panel, "street.eye", panel.from_behind ? "First person" : "From behind", "V", Look::Plain,
               px(100));
    key_button(panel, "street.foot", on_foot ? "Get in" : "Get out", "E", Look::Plain, px(72));
    key_button(panel, "street.horn", "Horn", "H", Look::Plain);
}

}  // namespace

void draw_top_bar(PanelState& panel) {
    menu("menu.file", "File", [&] { draw_file_menu(panel); });
    ImGui::SameLine(0, 0);
    menu("menu.scenes", "Scenes", [&] { draw_scene_menu(panel); });
    ImGui::SameLine(0, 0);
    menu("menu.presets", "Presets", [&] { draw_preset_menu(panel); });
    ImGui::SameLine(0, px(20));
    ImGui::Dummy({0, 0});
    draw_history_button(panel, "undo", Icon::Undo, panel.editor.history().to_undo(), "Ctrl+Z");
    draw_history_button(panel, "redo", Icon::Redo, panel.editor.history().to_redo(), "Ctrl+Y");

    const float left = panel.layout.map.min.x + px(8);
    const float right = panel.layout.top.max.x - px(282);
    ImGui::SameLine(left);
    if (panel.street) {
        draw_street_buttons(panel);
    } else {
        draw_tools(panel, right - left);
    }
    ImGui::SameLine(right);
    menu("menu.view", "View", [&] { draw_view_menu(panel); });
    ImGui::SameLine(0, px(4));
    key_button(panel, "build", "Build", "B", panel.building ? Look::Chosen : Look::Flat);
    key_button(panel, "keys", "Keys", "F1", Look::Flat);
    key_button(panel, "street", panel.street ? "Overview" : "Drive", "Tab", Look::Chosen, px(90));
}

}  // namespace throng::ui
