#include <fmt/core.h>

#include "core/text.hpp"
#include "view/panel/actions.hpp"
#include "view/panel/parts.hpp"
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

void draw_keys(Desk& desk) {
    constexpr size_t kLeftGroups = 3;
    if (title_row("dialog.cancel", "Keys")) desk.dialog = {};
    list_keys(key_groups().first(kLeftGroups));
    ImGui::SameLine();
    list_keys(key_groups().subspan(kLeftGroups));
}

void ask_about_unsaved(Desk& desk) {
    const Request then = *desk.dialog.then;
    const bool reloading = std::holds_alternative<Reload>(then);
    heading(reloading ? "The file has changed on disk" : "Save your changes?");
    paragraph(fmt::format("What you have tuned or placed in {} is not saved.", desk.name), ink::kMuted);
    gap(6);
    if (!reloading) {
        if (button("dialog.save", "Save", Look::Chosen, px(90))) {
            desk.dialog = {};
            save_scenario_now(desk, then);
        }
        ImGui::SameLine();
    }
    if (button("dialog.discard", reloading ? "Reload and lose it" : "Don’t save")) {
        desk.dialog = {};
        desk.bench.ask(then);
    }
    ImGui::SameLine();
    if (button("dialog.cancel", reloading ? "Keep mine" : "Cancel")) desk.dialog = {};
}

void ask_for_preset_name(Desk& desk) {
    heading("Save as a preset");
    note("A preset keeps the tuning, but not the populations or the world, so it suits any map.");
    bool confirmed =
        text_field("dialog.text", "Name", desk.dialog.text, -1, desk.dialog.frames_open == kFrameToFocus);
    const std::string name(trimmed(desk.dialog.text));
    const bool taken = std::ranges::any_of(
        desk.presets, [&](const Preset& preset) { return !preset.built_in && preset.name == name; });
    gap(6);
    confirmed |=
        button("dialog.ok", taken ? "Replace" : "Save", name.empty() ? Look::Disabled : Look::Chosen, px(90));
    ImGui::SameLine();
    if (button("dialog.cancel", "Cancel")) desk.dialog = {};
    if (!confirmed || name.empty()) return;
    try {
        save_preset(name, desk.bench.params());
        desk.tell(fmt::format("Saved the preset “{}”.", name));
    } catch (const std::exception& error) {
        desk.tell(error.what(), true);
    }
    desk.dialog = {};
}

float dialog_width(DialogKind kind) {
    if (kind == DialogKind::Keys) return px(746);
    return px(kind == DialogKind::Open || kind == DialogKind::Save ? 520 : 400);
}

}  // namespace

void draw_dialog(Desk& desk) {
    const DialogKind kind = desk.dialog.kind;
    if (kind != DialogKind::None && !ImGui::IsPopupOpen("dialog")) ImGui::OpenPopup("dialog");
    if (!ImGui::IsPopupOpen("dialog")) return;
    ImGui::SetNextWindowPos(im(vec(ImGui::GetIO().DisplaySize) / 2.0F), ImGuiCond_Always, im(kMiddle));
    ImGui::SetNextWindowSize({dialog_width(kind), 0});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, im(px(18, 14)));
    const bool open =
        ImGui::BeginPopupModal("dialog", nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove);
    ImGui::PopStyleVar();
    if (!open) return;
    ++desk.dialog.frames_open;
    switch (kind) {
        case DialogKind::Keys: draw_keys(desk); break;
        case DialogKind::Open:
        case DialogKind::Save: draw_file_chooser(desk); break;
        case DialogKind::Unsaved: ask_about_unsaved(desk); break;
        case DialogKind::PresetName: ask_for_preset_name(desk); break;
        case DialogKind::Stress: ask_for_stress(desk); break;
        case DialogKind::None: break;
    }
    if (desk.dialog.kind == DialogKind::None) ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
}

}  // namespace throng::ui
