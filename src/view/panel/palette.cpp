// The card with the tools that build a level.
#include "view/panel/actions.hpp"
#include "view/panel/labels.hpp"
#include "view/panel/parts.hpp"
#include "view/panel/rows.hpp"
#include "view/panel/tools.hpp"
#include "view/panel/widgets.hpp"

namespace throng::ui {
namespace {

constexpr float kPaletteWidth = 176;

void draw_build_tools(PanelState& panel) {
    constexpr std::array kInOrder{Tool::Inspect, Tool::Road,     Tool::Building, Tool::Wall, Tool::Door,
                                  Tool::Stair,   Tool::Crowd,    Tool::Source,   Tool::Goal, Tool::Line,
                                  Tool::Area,    Tool::Listener, Tool::Detector};
    const float width = half_width();
    for (size_t i = 0; i < kInOrder.size(); ++i) {
        const Tool tool = kInOrder[i];
        const std::string_view name = tool == Tool::Inspect ? "select" : info_of(tool).name;
        if (i % 2 == 1) ImGui::SameLine();
        if (button(fmt::format("build.{}", name), label_of(name),
                   panel.tool == tool ? Look::Chosen : Look::Plain, width))
            take_tool(panel, tool);
        hint(info_of(tool).help);
    }
    ImGui::SameLine();
    if (button("build.picture", "Picture", Look::Plain, width)) panel.dialog = {.kind = DialogKind::Picture};
    hint("Lay a PNG or JPEG picture on the ground, to trace it.");
}

void choose_grid(PanelState& panel) {
    constexpr std::array<std::string_view, 6> kNames{"off", "10 cm", "50 cm", "1 m", "5 m", "10 m"};
    constexpr std::array kSteps{0.0, 0.1, 0.5, 1.0, 5.0, 10.0};
    if (const auto chosen =
            choice_row({"grid", "Grid"}, kNames, std::ranges::find(kSteps, panel.grid) - kSteps.begin()))
        panel.grid = kSteps.at(*chosen);
}

void choose_floor(PanelState& panel) {
    if (icon_button("floor.down", Icon::Minus, Look::Plain)) press(panel, {"Page Down"});
    hint(key_hint("Page Down"));
    ImGui::SameLine();
    const Vec2 corner = vec(ImGui::GetCursorScreenPos());
    const Vec2 size(
        ImGui::GetContentRegionAvail().x - ImGui::GetFrameHeight() - ImGui::GetStyle().ItemSpacing.x,
        ImGui::GetFrameHeight());
    ImGui::Dummy(im(size));
    draw_text(*ImGui::GetWindowDrawList(), corner + size / 2.0F, kMiddle, ink::kText,
              fmt::format("Floor {}", panel.view.floor));
    ImGui::SameLine();
    if (icon_button("floor.up", Icon::Plus, Look::Plain)) press(panel, {"Page Up"});
    hint(key_hint("Page Up"));
}

void point_to_fault(PanelState& panel) {
    const Faults& faults = panel.editor.faults();
    if (faults.empty()) return;
    const std::string label = fmt::format("{} left out  →", faults.size());
    if (!button("left_out", label, Look::Chosen, ImGui::GetContentRegionAvail().x)) return;
    const auto* selected = std::get_if<EntryPick>(&panel.selection);
    const auto next = selected ? faults.upper_bound(selected->index) : faults.end();
    panel.select(EntryPick{(next == faults.end() ? faults.begin() : next)->first});
    take_tool(panel, Tool::Inspect);
    const Line points = points_of(*panel.selected_entry());
    if (!points.empty() && !panel.camera.visible_area().contains(points.front()))
        panel.camera.centre = points.front();
    panel.view.floor = static_cast<int>(number_of(*panel.selected_entry(), "floor"));
}

bool has_floors(const PanelState& panel) {
    return panel.view.floor != 0 || panel.report.frame.has_floors;
}

}  // namespace

float palette_width(const PanelState& panel) {
    const bool is_shown = panel.building || has_floors(panel) || !panel.editor.faults().empty();
    return is_shown && !panel.street ? px(kPaletteWidth + 10) : 0;
}

void draw_palette(PanelState& panel) {
    if (palette_width(panel) == 0) return;
    card("palette", panel.layout.map.min + px(10, 36), {0, 0}, px(kPaletteWidth), [&] {
        if (panel.building) {
            draw_build_tools(panel);
            gap(2);
            choose_grid(panel);
        }
        if (panel.building || has_floors(panel)) choose_floor(panel);
        if (panel.tool == Tool::Door)
            edit_number(panel, {"door_width", "Width"}, &panel.door_width,
                        {.unit = "m", .min = 0.5, .max = 10});
        point_to_fault(panel);
    });
}

}  // namespace throng::ui
