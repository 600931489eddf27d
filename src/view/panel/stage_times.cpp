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

void draw_stage_times(Desk& desk) {
    card("stages", desk.layout.map.min + px(10, 10), {0, 0}, px(250), [&] {
        if (title_row("stages.close", fmt::format("One step: {:.2f} ms", desk.report.step_seconds * 1000)))
            desk.show_stages = false;
        ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, im(px(6, 1)));
        draw_stage_bars(desk.report.stages, std::max(desk.report.step_seconds, 1e-9), ink::kBlue);
        note(desk.waves_on_cpu ? "The waves run on the CPU." : "The waves run on Vulkan.");
        gap(4);
        note("One picture on " + desk.device, ink::kText);
        draw_stage_bars(desk.passes, 1 / std::max(desk.frame_rate, 1.0), ink::kGreen);
        ImGui::PopStyleVar();
    });
}

}  // namespace throng::ui
