#include <fmt/core.h>

#include "core/units.hpp"
#include "traffic/law.hpp"
#include "view/panel/chart.hpp"
#include "view/panel/labels.hpp"
#include "view/panel/parts.hpp"
#include "view/panel/scale.hpp"
#include "view/panel/widgets.hpp"

namespace throng::ui {
namespace {

Vec2 curve_size() {
    return {ImGui::CalcItemWidth(), px(116)};
}

}  // namespace

void draw_following_curve(const PanelState& panel) {
    constexpr auto kTownLimit = static_cast<float>(50 / kToKmh);
    const TrafficParams& params = panel.editor.params().traffic;
    const LinearLaw law = LinearLaw::of(params);
    const Point top(round_above(std::max(100.0, 1.1 * law.brake_distance)),
                    round_above(1.2 * law.max_velocity));
    const Chart chart("curve.following", curve_size(), {Point(0), top}, "Speed (m/s) against gap",
                      fmt::format("time gap {:.2f} s", law.time_gap()));
    chart.rule_at_x(law.brake_distance, ink::kLine);
    chart.line(std::array<Point, 4>{{{0, 0},
                                     {law.stop_distance, 0},
                                     {law.brake_distance, law.max_velocity},
                                     {top.x, law.max_velocity}}},
               ink::kBlue);
    chart.dot({law.stop_distance, 0}, 3, ink::kRed);
    chart.dot({law.brake_distance, law.max_velocity}, 3, ink::kAmber);
    chart.label_axes(quantity_text(top.y), "0", quantity_text(top.x, "m"));
    note(fmt::format("A 50 km/h lane carries {} vehicles an hour.",
                     quantity_text(law.capacity(kTownLimit, params.length))));
    if (params.model != FollowingModel::Linear)
        note("This is the linear law; another model is chosen.", ink::kAmber);
}

void draw_intensity_curve(const PanelState& panel) {
    const WaveParams& params = panel.editor.params().waves;
    const double reach = reach_of(params.placed, params.threshold, params.spreading);
    const double threshold = std::log10(params.threshold);
    const double first = std::log10(intensity_at(params.placed, 0, params.spreading));
    // The intensity spans many powers of ten, so its axis is logarithmic.
    const Box range{{0, std::floor(threshold) - 1},
                    {round_above(1.1 * std::max(reach, params.placed.radius)),
                     std::ceil(std::max(first, threshold + 1))}};
    const Chart chart("curve.intensity", curve_size(), range, "Intensity against radius",
                      "reach " + quantity_text(reach, "m"));
    chart.rule_at_y(threshold, faded(ink::kAmber, 0.6F));
    chart.curve(
        [&](double radius) {
            return std::log10(std::max(intensity_at(params.placed, radius, params.spreading), 1e-30));
        },
        ink::kBlue);
    chart.dot({reach, threshold}, 3, ink::kAmber);
    chart.label_axes(fmt::format("1e{:.0f}", range.max.y), "0", quantity_text(range.max.x, "m"));
    const WithFace small(Face::Small);
    draw_text(*ImGui::GetWindowDrawList(), chart.place_of({range.max.x, threshold}) - px(0, 4), {1, 1},
              ink::kAmber, "threshold");
    const double lifetime = std::max(reach - params.placed.radius, 0.0) / params.placed.speed;
    note(fmt::format("A wave starts at intensity {} and lasts {}.", quantity_text(std::pow(10, first)),
                     quantity_text(lifetime, "s")));
}

}  // namespace throng::ui
