#include "view/panel/tracing.hpp"

#include <filesystem>

#include "io/files.hpp"
#include "io/scenario/scenario_file.hpp"
#include "view/panel/tools.hpp"
#include "view/render/picture.hpp"

namespace throng::ui {
namespace {

std::shared_ptr<const Picture> read_traced(const std::string& path) {
    constexpr size_t kLargestFile = size_t{64} << 20U;
    const std::string bytes = read_whole(path, kLargestFile);
    std::shared_ptr<const Picture> picture;
    blame(path, [&] { picture = std::make_shared<const Picture>(decode_picture(bytes)); });
    return picture;
}

size_t index_of_picture(const Entries& entries) {
    // One that a file has left out may lack anything.
    const auto is_picture = [](const DocumentEntry& entry) {
        return entry.table == "picture" && value_of<std::string>(entry, "file") &&
               form_of(entry) == Form::Point;
    };
    return std::ranges::find_if(entries, is_picture) - entries.begin();
}

}  // namespace

void trace_picture(PanelState& panel, const std::string& path) {
    panel.attempt([&] {
        const std::string file = std::filesystem::absolute(path).string();
        const std::shared_ptr<const Picture> picture = read_traced(file);
        const Point fits = 0.8 * panel.camera.visible_area().size() / Point(picture->size);
        const Point size = Point(picture->size) * std::min(fits.x, fits.y);
        DocumentEntry entry{"picture", {{"file", file}}};
        set_key(entry, "at", to_document_value(glm::round(panel.camera.centre - size / 2.0) + 0.0));
        set_key(entry, "width", std::ceil(size.x));
        const size_t index = index_of_picture(panel.editor.entries());
        if (index < panel.editor.entries().size()) {
            panel.editor.replace("Replace", index, entry);
        } else {
            panel.editor.add(entry);
        }
        panel.traced_file = file;
        panel.view.underlay.picture = picture;
        panel.select(EntryPick{index});
        panel.building = true;
        take_tool(panel, Tool::Scale);
    });
}

void scale_picture(PanelState& panel, double factor) {
    const size_t index = index_of_picture(panel.editor.entries());
    if (index == panel.editor.entries().size()) return;
    DocumentEntry entry = panel.editor.entries()[index];
    // About the middle of the view, which is then zoomed to show the same part of the picture.
    const Point centre = panel.camera.centre;
    set_points(entry, {centre + (points_of(entry).front() - centre) * factor});
    set_key(entry, "width", to_millimetres(Point(number_of(entry, "width") * factor)).x);
    if (panel.attempt([&] { panel.editor.replace("Scale", index, entry); }))
        panel.camera.zoom_at(Vec2(panel.camera.size) / 2.0F, 1 / factor);
}

void lay_traced_picture(PanelState& panel) {
    const Entries& entries = panel.editor.entries();
    const size_t index = index_of_picture(entries);
    Underlay& underlay = panel.view.underlay;
    const std::string file = index < entries.size() ? *value_of<std::string>(entries[index], "file") : "";
    if (std::exchange(panel.traced_file, file) != file) {
        underlay = {};
        if (!file.empty()) panel.attempt([&] { underlay.picture = read_traced(file); });
    }
    if (file.empty()) return;
    underlay.at = points_of(entries[index]).front();
    underlay.width = number_of(entries[index], "width");
}

}  // namespace throng::ui
