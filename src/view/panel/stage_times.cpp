#include <fmt/core.h>

#include "view/panel/parts.hpp"
#include "view/panel/widgets.hpp"

namespace throng::ui {
namespace {

void draw_stage_bars(std::span<const StageTimes::Stage> stages, double longest, ImU32 colour) {
    const WithFace small(Face::Small);
    for (const StageTimes::Stage& stage : stages) {
        const Vec2 corner = vec(ImGui::GetCursorScreenPos());
        const auto share = static_cast<float>(std::min(stage.seconds / longest, 1.0));
        ImGui::GetWindowDrawList()->AddRectFilled(
            im(corner), im(corner + Vec2(share * ImGui::GetContentRegionAvail().x, ImGui::GetFontSize())),
            faded(colour, 0.25F), px(2));
        fact(stage.name, fmt::format("{:.3f} ms", stage.seconds * 1000));
    }
}

}  // namespace

void draw_stage_times(PanelState& panel) {
    card("stages", panel.layout.map.min + px(10, 10) + Vec2(palette_width(panel), 0), {0, 0}, px(250), [&] {
        if (title_row("stages.close", fmt::format("One step: {:.2f} ms", panel.report.step_seconds * 1000)))
            panel.show_stages = false;
        ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, im(px(6, 1)));
        draw_stage_bars(panel.report.stages, std::max(panel.report.step_seconds, 1e-9), ink::kBlue);
        note(panel.waves_on_cpu ? "The waves run on the CPU." : "The waves run on Vulkan.");
        gap(4);
        note("One picture on " + panel.device, ink::kText);
        draw_stage_bars(panel.passes, 1 / std::max(panel.frame_rate, 1.0), ink::kGreen);
        ImGui::PopStyleVar();
    });
}

}  // namespace throng::ui
