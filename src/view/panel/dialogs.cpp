#include <fmt/core.h>

#include "core/text.hpp"
#include "view/panel/actions.hpp"
#include "view/panel/labels.hpp"
#include "view/panel/parts.hpp"
#include "view/panel/tracing.hpp"
#include "view/panel/widgets.hpp"

namespace throng::ui {
namespace {

void list_keys(std::span<const KeyGroup> groups) {
    ImGui::BeginGroup();
    for (const KeyGroup& group : groups) {
        ImGui::Dummy(im(px(350, 0)));
        note(group.title, ink::kBlue);
        for (const KeyBinding& binding : group.bindings) {
            const Vec2 corner = vec(ImGui::GetCursorScreenPos());
            ImGui::Dummy({0, ImGui::GetFontSize()});
            draw_text(*ImGui::GetWindowDrawList(), corner, {0, 0}, ink::kText,
                      binding.key == "-" ? "−" : binding.key);
            draw_text(*ImGui::GetWindowDrawList(), corner + px(84, 0), {0, 0}, ink::kMuted, binding.help);
        }
    }
    ImGui::EndGroup();
}

void draw_keys(PanelState& panel) {
    constexpr size_t kLeftGroups = 3;
    if (title_row("dialog.cancel", "Keys")) panel.dialog = {};
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, im(px(6, 2)));
    list_keys(key_groups().first(kLeftGroups));
    ImGui::SameLine();
    list_keys(key_groups().subspan(kLeftGroups));
    ImGui::PopStyleVar();
}

void ask_about_unsaved(PanelState& panel) {
    const Request then = *panel.dialog.then;
    const bool reloading = std::holds_alternative<Reload>(then);
    heading(reloading ? "The file has changed on disk" : "Save your changes?");
    paragraph(fmt::format("What you have tuned or placed in {} is not saved.", panel.name), ink::kMuted);
    gap(6);
    if (!reloading) {
        if (button("dialog.save", "Save", Look::Chosen, px(90))) {
            panel.dialog = {};
            save_scenario_now(panel, then);
        }
        ImGui::SameLine();
    }
    if (button("dialog.discard", reloading ? "Reload and lose it" : "Don’t save")) {
        panel.dialog = {};
        panel.editor.ask(then);
    }
    ImGui::SameLine();
    if (button("dialog.cancel", reloading ? "Keep mine" : "Cancel")) panel.dialog = {};
}

void ask_for_preset_name(PanelState& panel) {
    heading("Save as a preset");
    note(
        "A preset keeps what you have tuned since this scene was opened, but not the populations or the "
        "world.");
    bool confirmed =
        text_field("dialog.text", "Name", panel.dialog.text, -1, panel.dialog.frames_open == kFrameToFocus);
    const std::string name(trimmed(panel.dialog.text));
    const bool taken = std::ranges::any_of(
        panel.presets, [&](const Preset& preset) { return !preset.built_in && preset.name == name; });
    gap(6);
    confirmed |=
        button("dialog.ok", taken ? "Replace" : "Save", name.empty() ? Look::Disabled : Look::Chosen, px(90));
    ImGui::SameLine();
    if (button("dialog.cancel", "Cancel")) panel.dialog = {};
    if (!confirmed || name.empty()) return;
    try {
        save_preset(name, panel.editor.level().params, panel.editor.opened_params());
        panel.tell(fmt::format("Saved the preset “{}”.", name));
    } catch (const std::exception& error) {
        panel.tell(error.what(), true);
    }
    panel.dialog = {};
}

/// Returns whether the first was clicked.
bool confirm_or_cancel(PanelState& panel, std::string_view verb) {
    gap(6);
    const bool confirmed = button("dialog.ok", verb, Look::Chosen, px(90));
    ImGui::SameLine();
    if (button("dialog.cancel", "Cancel")) panel.dialog = {};
    return confirmed;
}

void ask_to_delete_preset(PanelState& panel) {
    const std::string name = panel.dialog.text;
    heading(fmt::format("Delete the preset “{}”?", name));
    note("Its file is removed, which cannot be undone.");
    if (!confirm_or_cancel(panel, "Delete")) return;
    panel.dialog = {};
    try {
        delete_preset(name);
        panel.tell(fmt::format("Deleted the preset “{}”.", name));
    } catch (const std::exception& error) {
        panel.tell(error.what(), true);
    }
}

void ask_for_true_length(PanelState& panel) {
    heading("How long is that in the real world?");
    note(fmt::format("It is now {}. The picture is scaled to suit.",
                     quantity_text(panel.dialog.drawn_length, "m")));
    const bool entered =
        text_field("dialog.text", "Metres", panel.dialog.text, -1, panel.dialog.frames_open == kFrameToFocus);
    if (!confirm_or_cancel(panel, "Scale") && !entered) return;
    double length = 0;
    if (!panel.attempt([&] {
            Param("The length", &length, {.unit = "m", .min = 0.01, .max = 1e5}).set(panel.dialog.text);
        }))
        return;
    scale_picture(panel, length / std::exchange(panel.dialog, {}).drawn_length);
}

float dialog_width(DialogKind kind) {
    if (kind == DialogKind::Keys) return px(746);
    return px(kind == DialogKind::Open || kind == DialogKind::Save || kind == DialogKind::Picture ? 520
                                                                                                  : 400);
}

}  // namespace

void draw_dialog(PanelState& panel) {
    const DialogKind kind = panel.dialog.kind;
    if (kind != DialogKind::None && !ImGui::IsPopupOpen("dialog")) ImGui::OpenPopup("dialog");
    if (!ImGui::IsPopupOpen("dialog")) return;
    ImGui::SetNextWindowPos(im(vec(ImGui::GetIO().DisplaySize) / 2.0F), ImGuiCond_Always, im(kMiddle));
    ImGui::SetNextWindowSize({dialog_width(kind), 0});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, im(px(18, 14)));
    const bool open =
        ImGui::BeginPopupModal("dialog", nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove);
    ImGui::PopStyleVar();
    if (!open) return;
    ++panel.dialog.frames_open;
    switch (kind) {
        case DialogKind::Keys: draw_keys(panel); break;
        case DialogKind::Open:
        case DialogKind::Picture:
        case DialogKind::Save: draw_file_chooser(panel); break;
        case DialogKind::Unsaved: ask_about_unsaved(panel); break;
        case DialogKind::PresetName: ask_for_preset_name(panel); break;
        case DialogKind::DeletePreset: ask_to_delete_preset(panel); break;
        case DialogKind::TrueLength: ask_for_true_length(panel); break;
        case DialogKind::Stress: ask_for_stress(panel); break;
        case DialogKind::None: break;
    }
    if (panel.dialog.kind == DialogKind::None) ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
}

}  // namespace throng::ui
