#include <fmt/core.h>

#include "core/units.hpp"
#include "view/panel/parts.hpp"
#include "view/panel/shaping.hpp"
#include "view/panel/widgets.hpp"
#include "view/render/legend.hpp"

namespace throng::ui {
namespace {

constexpr ImU32 kNoteGround = faded(ink::kPanel, 0.82F);

ImU32 ink_from(Colour colour) {
    return IM_COL32(colour.r, colour.g, colour.b, 255);
}

/// Small text on a dark ground.
void draw_tag(Vec2 at, Vec2 anchor, std::string_view text) {
    if (text.empty()) return;
    const WithFace small(Face::Small);
    const Vec2 size = size_of_text(text) + px(16, 8);
    const Vec2 corner = glm::floor(at - anchor * size);
    ImGui::GetWindowDrawList()->AddRectFilled(im(corner), im(corner + size), kNoteGround, px(5));
    draw_text(*ImGui::GetWindowDrawList(), corner + px(8, 4), {0, 0}, ink::kText, text);
}

void draw_scale_bar(const PanelState& panel, Vec2 bottom_left) {
    const WithFace small(Face::Small);
    const ScaleBar bar = scale_bar(panel.camera, px(110) * panel.density());
    const float length = std::round(bar.pixels / panel.density());
    const Vec2 size = size_of_text(bar.label) + px(24, 8) + Vec2(length, 0);
    const Vec2 start = bottom_left + Vec2(px(8), -px(7));
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(im(bottom_left - Vec2(0, size.y)), im(bottom_left + Vec2(size.x, 0)), kNoteGround,
                       px(5));
    list.AddRectFilled(im(start - px(0, 2)), im(start + Vec2(length, 0)), ink::kText);
    for (const float x : {0.0F, length - px(1)})
        list.AddRectFilled(im(start + Vec2(x, -px(7))), im(start + Vec2(x + px(1), 0)), ink::kText);
    draw_text(list, bottom_left + Vec2(size.x - px(8), -size.y / 2), kRightMiddle, ink::kText, bar.label);
}

void draw_ramp(const Legend& legend) {
    const Vec2 corner = vec(ImGui::GetCursorScreenPos());
    const Vec2 size(ImGui::GetContentRegionAvail().x, px(9));
    ImGui::Dummy({size.x, size.y + px(2) + ImGui::GetFontSize()});
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const auto pieces = static_cast<float>(std::max<size_t>(legend.entries.size(), 2) - 1);
    for (size_t i = 0; i < legend.entries.size(); ++i) {
        const float share = static_cast<float>(i) / pieces;
        const float x = corner.x + share * size.x;
        draw_text(list, {x, corner.y + size.y + px(2)}, {share, 0}, ink::kMuted, legend.entries[i].label);
        if (i == 0) continue;
        const ImU32 from = ink_from(legend.entries[i - 1].colour);
        const ImU32 to = ink_from(legend.entries[i].colour);
        list.AddRectFilledMultiColor({x - size.x / pieces, corner.y}, {x, corner.y + size.y}, from, to, to,
                                     from);
    }
}

void draw_swatches(const Legend& legend) {
    for (const Legend::Entry& entry : legend.entries) {
        const Vec2 corner = vec(ImGui::GetCursorScreenPos());
        ImGui::GetWindowDrawList()->AddRectFilled(im(corner + px(0, 2)), im(corner + px(11, 13)),
                                                  ink_from(entry.colour), px(2));
        ImGui::Dummy(im(px(12, 14)));
        ImGui::SameLine();
        paragraph(entry.label, ink::kMuted);
    }
}

void draw_legends(const PanelState& panel, Vec2 bottom_left) {
    const std::vector<Legend> legends = legends_of(panel.report.frame, panel.view);
    if (legends.empty()) return;
    card("legend", bottom_left, {0, 1}, px(250), [&] {
        const WithFace small(Face::Small);
        for (const Legend& legend : legends) {
            paragraph(legend.title);
            legend.ramp ? draw_ramp(legend) : draw_swatches(legend);
        }
    });
}

std::string_view advice_for(const PanelState& panel) {
    if (!panel.show_panel) return ImGui::GetIO().MousePos.y < px(60) ? "F2 brings the panel back" : "";
    if (panel.street && panel.paused) return "Paused: press Space to go on";
    if (panel.street) {
        if (!panel.report.player || panel.report.player->speed != 0) return "";
        return panel.report.player->on_foot ? "Walk with W A S D, and drag to look round"
                                            : "Drive with W A S D, the arrows or a gamepad";
    }
    if (!panel.sketch.empty())
        return "Click the next point. Enter finishes, Backspace takes one back, and Escape drops it all.";
    if (panel.tool == Tool::Inspect && panel.selected_entry())
        return "Drag it, one of its points, or the middle of a side.";
    // The first tool explains itself only until the user has had time to read it.
    constexpr double kReadingSeconds = 12;
    if (panel.tool == Tool::Wave && ImGui::GetTime() > kReadingSeconds) return "";
    if (panel.tool <= Tool::Inspect && panel.selection != Selection{}) return "";
    return kTools[static_cast<size_t>(panel.tool)].help;
}

void tell_pointer(const PanelState& panel, Vec2 bottom_left) {
    const Vec2 pointer = vec(ImGui::GetIO().MousePos);
    if (!panel.show_panel || !ImGui::IsWindowHovered(ImGuiHoveredFlags_AllowWhenBlockedByActiveItem)) return;
    const Point place = snapped(panel, panel.to_world(pointer), info_of(panel.tool).form != Form::None);
    draw_tag(bottom_left, {0, 1}, fmt::format("x {}   y {}", place.x, place.y));
}

void offer_later_edits(PanelState& panel) {
    card("later_edits", {panel.layout.map.centre().x, panel.layout.map.min.y + px(36)}, {0.5F, 0}, px(330),
         [&] {
             if (title_row("later_edits.close", "This is before your last changes"))
                 panel.editor.drop_later_edits();
             if (button("later_edits.keep", "Keep the present tuning from here", Look::Chosen,
                        ImGui::GetContentRegionAvail().x))
                 panel.attempt([&] { panel.editor.keep_later_edits(); });
             hint(
                 "Makes those changes now, so that the run takes a new course. Without that, Space replays "
                 "it as it was.");
         });
}

void point_to_gridlock(PanelState& panel) {
    const std::vector<GridlockLink>& links = panel.report.gridlock;
    card("gridlock", panel.layout.map.max - px(10, 36), {1, 1}, px(268), [&] {
        note(fmt::format("Gridlock: {} vehicles wait for each other.", links.size()), ink::kPink);
        if (!button("gridlock.show", "Show  →", Look::Plain, ImGui::GetContentRegionAvail().x)) return;
        constexpr double kShownAround = 100;  // m
        panel.select(AgentPick{AgentKind::Vehicle, links.front().vehicle});
        panel.camera.fit(Box::around(links.front().from, kShownAround));
    });
}

}  // namespace

void draw_map_notes(PanelState& panel) {
    const Rect& map = panel.layout.map;
    const Vec2 bottom_left(map.min.x + px(8), map.max.y - px(8));
    draw_tag(map.max - px(8, 8), {1, 1}, panel.world().map->attribution);
    draw_tag({map.centre().x, map.min.y + px(8)}, {0.5F, 0}, advice_for(panel));
    if (!panel.street) {
        draw_scale_bar(panel, bottom_left);
        tell_pointer(panel, bottom_left + px(180, 0));
    } else if (panel.report.player) {
        const double speed = panel.report.player->speed;
        draw_tag(bottom_left, {0, 1},
                 fmt::format("{:.0f} km/h{}", std::abs(speed) * kToKmh, speed < 0 ? " in reverse" : ""));
    }
    draw_legends(panel, bottom_left - px(0, 28));
    if (panel.editor.has_later_edits()) offer_later_edits(panel);
    if (!panel.street && !panel.report.gridlock.empty()) point_to_gridlock(panel);
}

}  // namespace throng::ui
