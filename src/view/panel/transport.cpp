#include <fmt/core.h>

#include "sim/timeline.hpp"
#include "view/panel/actions.hpp"
#include "view/panel/labels.hpp"
#include "view/panel/parts.hpp"
#include "view/panel/widgets.hpp"

namespace throng::ui {
namespace {

void key_icon(PanelState& panel, const char* name, Icon icon, const char* key, Look look = Look::Flat) {
    if (icon_button(name, icon, look)) press(panel, {key});
    hint(key_hint(key));
    ImGui::SameLine(0, px(2));
}

void fixed_text(std::string_view text, float width, Vec2 anchor, ImU32 colour) {
    const Vec2 corner = vec(ImGui::GetCursorScreenPos());
    const Vec2 size(width, ImGui::GetFrameHeight());
    ImGui::Dummy(im(size));
    draw_text(*ImGui::GetWindowDrawList(), corner + size * anchor, anchor, colour, text);
}

void draw_speed(PanelState& panel) {
    const double wanted = kSpeeds[panel.speed];
    const double possible = panel.report.tick.dt / std::max(panel.report.step_seconds, 1e-9);
    const bool behind = !panel.paused && possible < 0.9 * wanted;
    key_icon(panel, "slower", Icon::Minus, "-");
    std::string text = std::isinf(wanted) ? "flat out" : fmt::format("{}×", wanted);
    if (behind) text = possible < 10 ? fmt::format("{:.2g}×", possible) : fmt::format("{:.0f}×", possible);
    fixed_text(text, px(46), kMiddle, behind ? ink::kAmber : ink::kText);
    hint(behind ? "This is as fast as the machine can step it" : "Simulated seconds in a second");
    ImGui::SameLine(0, px(2));
    key_icon(panel, "faster", Icon::Plus, "+");
}

void draw_timeline(PanelState& panel, float width) {
    const Report& report = panel.report;
    ImGui::InvisibleButton("timeline", {std::max(width, px(40)), ImGui::GetFrameHeight()});
    const Rect area = name_last_item("timeline");
    const float left = area.min.x + px(8);
    const float length = area.size().x - px(16);
    const auto steps = static_cast<double>(report.last_step - report.first_step);
    double share = steps > 0 ? static_cast<double>(report.tick.step - report.first_step) / steps : 1;
    if (ImGui::IsItemActive()) {
        share = std::clamp((ImGui::GetIO().MousePos.x - left) / length, 0.0F, 1.0F);
        panel.paused = true;
        const bool moved = ImGui::IsItemActivated() || ImGui::GetIO().MouseDelta.x != 0;
        if (moved) panel.editor.ask(Seek{report.first_step + std::llround(share * steps)});
    }
    tooltip([&] {
        note(
            "Drag to go back. Change anything there and the run takes a new course, with the old one left on "
            "the plots.",
            ink::kText);
        note(fmt::format("Saved states take {} of {} MiB.", report.timeline_bytes >> 20U,
                         Timeline::kDefaultBudget >> 20U));
    });

    ImDrawList& list = *ImGui::GetWindowDrawList();
    const float middle = std::floor(area.centre().y);
    const float knob = left + static_cast<float>(share) * length;
    list.AddRectFilled({left, middle - px(2)}, {left + length, middle + px(2)}, ink::kHover, px(2));
    list.AddRectFilled({left, middle - px(2)}, {knob, middle + px(2)}, ink::kFillHover, px(2));
    const bool lit = ImGui::IsItemHovered() || ImGui::IsItemActive();
    list.AddCircleFilled({knob, middle}, px(lit ? 7 : 5), share < 1 ? ink::kAmber : ink::kBlue);
}

std::string census_of(const Report& report) {
    std::string text;
    for (const AgentKind kind : {AgentKind::Vehicle, AgentKind::Boid, AgentKind::Walker}) {
        const uint64_t count = report.count_of(kind);
        if (count == 0) continue;
        text += fmt::format("{} {}{}  ·  ", quantity_text(static_cast<double>(count)),
                            kAgentKindNames[static_cast<size_t>(kind)], count == 1 ? "" : "s");
    }
    return text;
}

}  // namespace

void draw_transport(PanelState& panel) {
    key_icon(panel, "restart", Icon::Restart, "R");
    key_icon(panel, "step_back", Icon::StepBack, ",");
    key_icon(panel, "pause", panel.paused ? Icon::Play : Icon::Pause, "Space",
             panel.paused ? Look::Chosen : Look::Plain);
    key_icon(panel, "step_on", Icon::StepOn, ".");
    ImGui::SameLine(0, px(10));
    draw_speed(panel);
    ImGui::SameLine(0, px(12));
    fixed_text(clock_text(panel.report.tick.time), px(panel.report.tick.time < 3600 ? 50 : 68), kLeftMiddle,
               ink::kText);
    ImGui::SameLine();

    const float room = ImGui::GetContentRegionAvail().x;
    const bool roomy = room > px(520);
    const float figures = px(roomy ? 330 : 50);
    draw_timeline(panel, room - figures - ImGui::GetStyle().ItemSpacing.x);
    ImGui::SameLine();
    const Vec2 corner = vec(ImGui::GetCursorScreenPos());
    ImGui::Dummy({figures, ImGui::GetFrameHeight()});
    const Vec2 end = corner + Vec2(figures, ImGui::GetFrameHeight() / 2);
    const WithFace small(Face::Small);
    ImDrawList& list = *ImGui::GetWindowDrawList();
    draw_text(list, end, kRightMiddle, ink::kMuted,
              panel.paused ? "paused" : fmt::format("{:.0f} fps", panel.frame_rate));
    if (roomy) draw_text(list, end - px(42, 0), kRightMiddle, ink::kMuted, census_of(panel.report));
}

}  // namespace throng::ui
