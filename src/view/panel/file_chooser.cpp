#include <fmt/core.h>

#include <cstdlib>
#include <filesystem>

#include "core/text.hpp"
#include "view/panel/actions.hpp"
#include "view/panel/parts.hpp"
#include "view/panel/tracing.hpp"
#include "view/panel/widgets.hpp"

namespace throng::ui {
namespace {

namespace fs = std::filesystem;

fs::path typed_path(const std::string& text) {
    const char* home = std::getenv("HOME");
    return text.starts_with("~/") && home ? fs::path(home) / text.substr(2) : fs::path(text);
}

/// Folders first. One that cannot be read lists only its parent.
std::vector<FolderEntry> entries_in(const fs::path& folder) {
    std::vector<FolderEntry> entries{{"..", true}};
    std::error_code error;
    for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
        std::error_code ignored;
        const std::string name = entry->path().filename().string();
        if (!name.starts_with('.')) entries.push_back({name, entry->is_directory(ignored)});
    }
    std::ranges::sort(entries, {}, [](const FolderEntry& entry) {
        return std::pair(!entry.is_folder, lower_case(entry.name));
    });
    return entries;
}

/// Returns whether a file was double-clicked.
bool browse(Dialog& dialog) {
    std::error_code error;
    const fs::path typed = typed_path(dialog.text);
    const fs::path folder =
        fs::absolute(typed.has_parent_path() ? typed.parent_path() : ".", error).lexically_normal();
    if (dialog.folder != folder.string()) {
        dialog.folder = folder.string();
        dialog.entries = entries_in(folder);
    }
    note(*dialog.folder);
    bool taken = false;
    ImGui::PushStyleColor(ImGuiCol_ChildBg, ink::kWell);
    ImGui::BeginChild("entries", {0, px(220)});
    ImGuiListClipper visible;
    visible.Begin(static_cast<int>(dialog.entries.size()));
    while (visible.Step()) {
        for (int i = visible.DisplayStart; i < visible.DisplayEnd; ++i) {
            const FolderEntry& entry = dialog.entries[i];
            const bool chosen = !entry.is_folder && entry.name == typed.filename();
            const bool clicked = list_item(fmt::format("dialog.entry.{}", i), entry.name,
                                           entry.is_folder ? "folder" : "", chosen);
            taken |= chosen && ImGui::IsItemHovered() && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
            if (!clicked) continue;
            const fs::path kept = dialog.kind == DialogKind::Save ? typed.filename() : "";
            dialog.text = (entry.is_folder ? folder / entry.name / kept : folder / entry.name)
                              .lexically_normal()
                              .string();
        }
    }
    ImGui::EndChild();
    ImGui::PopStyleColor();
    return taken;
}

void confirm(PanelState& panel, const fs::path& path) {
    Dialog dialog = std::exchange(panel.dialog, {});
    if (dialog.kind == DialogKind::Open) {
        open_file(panel, path.string());
        return;
    }
    if (dialog.kind == DialogKind::Picture) {
        trace_picture(panel, path.string());
        return;
    }
    panel.after_saving = std::move(dialog.then);
    panel.editor.ask(SaveFile{dialog.file, path.string()});
}

}  // namespace

void draw_file_chooser(PanelState& panel) {
    constexpr std::array kSaveTitles{"Save the scenario", "Save a snapshot", "Save the recording",
                                     "Save the plots as CSV", "Save the table as CSV"};
    Dialog& dialog = panel.dialog;
    const bool saving = dialog.kind == DialogKind::Save;
    const char* const opens = dialog.kind == DialogKind::Picture
                                  ? "Open a picture to trace"
                                  : "Open a scenario, a map, a floor plan or a snapshot";
    heading(saving ? kSaveTitles[static_cast<size_t>(dialog.file)] : opens);
    bool confirmed = browse(dialog) && !saving;
    gap(2);
    confirmed |= text_field("dialog.text", "Path", dialog.text, -1, dialog.frames_open == kFrameToFocus);

    std::error_code error;
    const fs::path path = typed_path(dialog.text);
    const bool is_folder = dialog.text.empty() || fs::is_directory(path, error);
    const bool replaces = saving && !is_folder && fs::exists(path, error);
    gap(6);
    const char* const verb = saving ? "Save" : "Open";
    confirmed |=
        button("dialog.ok", replaces ? "Replace" : verb, is_folder ? Look::Disabled : Look::Chosen, px(90));
    ImGui::SameLine();
    if (button("dialog.cancel", "Cancel")) {
        panel.dialog = {};
        return;
    }
    if (replaces) {
        ImGui::SameLine(0, px(14));
        ImGui::AlignTextToFramePadding();
        paragraph("That file exists, and will be written anew.", ink::kAmber);
    }
    if (!confirmed) return;
    if (!is_folder) {
        confirm(panel, path);
        return;
    }
    dialog.text = (path / "").string();
    dialog.frames_open = kFrameToFocus - 1;
}

}  // namespace throng::ui
