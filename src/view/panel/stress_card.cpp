#include <fmt/core.h>

#include <filesystem>

#include "view/panel/actions.hpp"
#include "view/panel/labels.hpp"
#include "view/panel/parts.hpp"
#include "view/panel/rows.hpp"
#include "view/panel/widgets.hpp"

namespace throng::ui {
namespace {

using TrialCells = std::array<std::string, 4>;

std::string counted_text(int count, Population population) {
    return quantity_text(count, population == Population::All
                                    ? "of each kind"
                                    : kPopulationNames[static_cast<size_t>(population)]);
}

void draw_trial_cells(const TrialCells& cells, ImU32 colour) {
    const Vec2 corner = vec(ImGui::GetCursorScreenPos());
    const float column = ImGui::GetContentRegionAvail().x / static_cast<float>(cells.size());
    ImGui::Dummy({0, ImGui::GetFontSize() - px(3)});
    for (size_t i = 0; i < cells.size(); ++i) {
        draw_text(*ImGui::GetWindowDrawList(), corner + Vec2(column * static_cast<float>(i + 1), 0), {1, 0},
                  colour, cells[i]);
    }
}

void draw_trials(std::span<const StressTrial> trials) {
    const WithFace small(Face::Small);
    draw_trial_cells({"count", "median ms", "99% ms", "worst ms"}, ink::kMuted);
    for (const StressTrial& trial : trials) {
        const auto milliseconds = [&](double share) {
            return trial.refusal.empty()
                       ? fmt::format("{:.2f}", 1000 * trial.measurement.step_quantile(share))
                       : "–";
        };
        draw_trial_cells({quantity_text(trial.count), milliseconds(0.5), milliseconds(0.99), milliseconds(1)},
                         trial.holds ? ink::kText : ink::kAmber);
    }
}

}  // namespace

void ask_for_stress(PanelState& panel) {
    StartStress& wish = panel.dialog.stress;
    heading("Stress test");
    note("Doubles a population, then narrows down to the largest whose steps are in time.");
    gap(2);
    if (const auto chosen =
            choice_row({"stress.of", "Population"}, kPopulationNames, static_cast<size_t>(wish.population)))
        wish.population = static_cast<Population>(*chosen);
    edit_number(panel, {"stress.hz", "Steps a second"}, &wish.hertz,
                {.unit = "Hz", .min = 1, .max = 1000, .logarithmic = true});
    constexpr std::array<std::string_view, 2> kJudges{"median", "99th percentile"};
    if (const auto chosen = choice_row({"stress.by", "Judged by"}, kJudges, static_cast<size_t>(wish.judge)))
        wish.judge = static_cast<StressJudge>(*chosen);
    edit_number(panel, {"stress.most", "Highest count"}, &wish.most,
                {.min = 1, .max = 1e8, .logarithmic = true});
    wish.here = switch_row({"stress.here", "On this map"}, wish.here).value_or(wish.here);
    note(wish.here ? "The map is emptied of other agents." : "In a world that grows with the count.");
    gap(6);
    if (button("dialog.ok", "Start", Look::Chosen, px(90)))
        panel.leave_for(std::exchange(panel.dialog, {}).stress);
    ImGui::SameLine();
    if (button("dialog.cancel", "Cancel")) panel.dialog = {};
}

void draw_stress(PanelState& panel) {
    const StressView& view = *panel.stress;
    card("stress",
         panel.layout.map.min + px(panel.show_stages ? 270 : 10, 10) + Vec2(palette_width(panel), 0), {0, 0},
         px(290), [&] {
             if (title_row("stress.close",
                           fmt::format("Stress test at {}", quantity_text(view.wish.hertz, "Hz"))))
                 panel.editor.ask(EndStress{});
             if (view.trying) {
                 paragraph(fmt::format("Trying {}…", counted_text(*view.trying, view.wish.population)),
                           ink::kBlue);
             } else {
                 paragraph(fmt::format("This machine carries {}.",
                                       counted_text(view.result.largest, view.wish.population)),
                           ink::kGreen);
                 note(fmt::format(
                     "Limited by: {}. Drawing takes its share; “throng stress” measures without it.",
                     view.result.limited_by));
             }
             const std::string earlier = std::filesystem::path(view.earlier_input).filename().string();
             if (button("stress.back", "Back to " + earlier, Look::Plain, ImGui::GetContentRegionAvail().x))
                 panel.leave_for(OpenInput{view.earlier_input});
             draw_trials(view.result.trials);
             gap(2);
             if (!view.trying &&
                 button("stress.save", "Save the table…", Look::Plain, ImGui::GetContentRegionAvail().x))
                 ask_to_save(panel, SaveKind::StressTable);
         });
}

}  // namespace throng::ui
