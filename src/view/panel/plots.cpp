#include <fmt/core.h>

#include "view/panel/actions.hpp"
#include "view/panel/chart.hpp"
#include "view/panel/labels.hpp"
#include "view/panel/parts.hpp"
#include "view/panel/scale.hpp"
#include "view/panel/widgets.hpp"

namespace throng::ui {
namespace {

struct Plot {
    std::string name;
    std::string title;
    double Sample::* value;  ///< null for flow against density
    std::string_view unit;
    double least_top;
    ImU32 colour;
};

struct TimeSpan {
    double from = 0;
    double to = 0;
};

/// The last minutes. After a rewind it reaches ahead, to show what came next the first time.
TimeSpan plotted_span(const Report& report) {
    const Trends& trends = report.trends;
    const double now = report.tick.time;
    if (trends.samples().empty()) return {now, now + 1};
    const double first = std::min(trends.samples().front().time, now);
    const double end = std::max(trends.samples().back().time,
                                trends.abandoned().empty() ? now : trends.abandoned().back().time);
    const double width = std::clamp(end - first, 30.0, std::max(120.0, 600 * report.tick.dt));
    const double from = std::max(first, std::clamp(end, now, now + width / 2) - width);
    return {from, from + width};
}

TimeSpan whole_run(const Report& report) {
    TimeSpan span{report.tick.time, report.tick.time};
    for (const auto* samples : {&report.trends.samples(), &report.trends.abandoned()}) {
        if (!samples->empty())
            span = {std::min(span.from, samples->front().time), std::max(span.to, samples->back().time)};
    }
    return {span.from, std::max(span.to, span.from + 10)};
}

std::vector<Point> series_of(std::span<const Sample> samples, double Sample::* value, TimeSpan span) {
    std::vector<Point> points;
    // About one to a pixel.
    const double least_gap = (span.to - span.from) / 800;
    for (const Sample& sample : samples) {
        if (sample.time >= span.from && sample.time <= span.to &&
            (points.empty() || sample.time - points.back().x >= least_gap))
            points.emplace_back(sample.time, sample.*value);
    }
    return points;
}

const Sample& sample_near(const std::vector<Sample>& samples, double time) {
    static const Sample kNoSample;
    const auto after = std::ranges::upper_bound(samples, time, {}, &Sample::time);
    return after == samples.begin() ? kNoSample : *std::prev(after);
}

std::string reading_text(double value, std::string_view unit) {
    return fmt::format("{:.{}f} {}", value, value >= 100 || unit.empty() || unit == "%" ? 0 : 1, unit);
}

void explain_moment(const Trends& trends, const Plot& plot, double time, double near) {
    ImGui::BeginTooltip();
    ImGui::TextUnformatted(("At " + clock_text(time)).c_str());
    const auto tell = [&](const std::vector<Sample>& samples, const char* run, ImU32 colour) {
        if (samples.empty() || time < samples.front().time || time > samples.back().time + near) return;
        ImGui::TextColored(ImGui::ColorConvertU32ToFloat4(colour), "%s%s",
                           quantity_text(sample_near(samples, time).*plot.value, plot.unit).c_str(), run);
    };
    tell(trends.samples(), trends.abandoned().empty() ? "" : " in this run", plot.colour);
    tell(trends.abandoned(), " in the earlier run", ink::kMuted);
    for (const Mark& mark : trends.marks()) {
        if (std::abs(mark.time - time) > near) continue;
        ImGui::TextColored(ImGui::ColorConvertU32ToFloat4(ink::kAmber), "%s changed", mark.key.c_str());
    }
    ImGui::EndTooltip();
}

void draw_time_plot(const Report& report, const Plot& plot, Vec2 size, TimeSpan span) {
    const Trends& trends = report.trends;
    const double now = report.tick.time;
    const std::vector<Point> past = series_of(trends.samples(), plot.value, {span.from, now});
    const std::vector<Point> ahead = series_of(trends.samples(), plot.value, {now, span.to});
    const std::vector<Point> abandoned = series_of(trends.abandoned(), plot.value, span);
    double top = plot.least_top;
    for (const auto* points : {&past, &ahead, &abandoned}) {
        for (const Point point : *points) top = std::max(top, point.y);
    }
    top = std::string_view(plot.unit) == "%" ? std::min(round_above(top), 100.0) : round_above(top);

    const Chart chart("plot." + plot.name, size, {{span.from, 0}, {span.to, top}}, plot.title,
                      reading_text(sample_near(trends.samples(), now).*plot.value, plot.unit));
    for (const Mark& mark : trends.marks()) chart.rule_at_x(mark.time, faded(ink::kAmber, 0.7F));
    chart.line(abandoned, ink::kMuted, false);
    chart.line(ahead, faded(plot.colour, 0.35F), false);
    chart.line(past, plot.colour);
    const auto minutes = [](double time) { return clock_text(time).substr(0, clock_text(time).size() - 2); };
    chart.label_axes(quantity_text(top), minutes(span.from), minutes(span.to));
    if (const std::optional<double> time = chart.pointed_x()) {
        chart.rule_at_x(*time, ink::kFaint);
        explain_moment(trends, plot, *time, (span.to - span.from) / 30);
    }
}

void draw_flow_plot(const Report& report, const Plot& plot, Vec2 size) {
    constexpr size_t kMostDots = 120;
    const Sample& present = sample_near(report.trends.samples(), report.tick.time);
    Point top(1, 100);
    for (const auto* samples : {&report.trends.samples(), &report.trends.abandoned()}) {
        for (const Sample& sample : *samples) top = glm::max(top, 1.1 * Point(sample.density, sample.flow));
    }
    top = {round_above(top.x), round_above(top.y)};
    const Chart chart("plot." + plot.name, size, {Point(0), top}, plot.title,
                      fmt::format("{:.0f}/h", present.flow));
    hint(
        "Vehicles an hour against vehicles a kilometre, for one lane, over the whole map. Drag the number of "
        "vehicles to trace the curve.");
    const auto scatter = [&](const std::vector<Sample>& samples, ImU32 colour) {
        for (size_t i = 0; i < samples.size(); i += 1 + samples.size() / kMostDots)
            chart.dot({samples[i].density, samples[i].flow}, 1.5F, colour);
    };
    scatter(report.trends.abandoned(), ink::kFaint);
    scatter(report.trends.samples(), faded(ink::kGreen, 0.5F));
    chart.dot({present.density, present.flow}, 3, ink::kText);
    chart.label_axes(quantity_text(top.y), "0", quantity_text(top.x) + "/km");
}

std::vector<Plot> plots_for(const PanelState& panel, bool roomy) {
    const std::string who = label_of(kAgentKindNames[static_cast<size_t>(panel.report.plotted)]);
    std::vector<Plot> plots{
        {"speed", roomy ? who + " speed" : "Speed", &Sample::mean_speed, "m/s", 1, ink::kBlue},
        {"stopped", roomy ? who + "s stopped" : "Stopped", &Sample::stopped_share, "%", 10, ink::kRed},
        {"flow", roomy ? "Flow by density" : "Flow", nullptr, "", 0, ink::kGreen},
        {"waves", roomy ? "Waves alive" : "Waves", &Sample::waves, "", 5, ink::kPink},
        {"step", roomy ? "Step time" : "Step", &Sample::step_ms, "ms", 0.1, ink::kText}};
    if (panel.network().roads.empty()) std::erase_if(plots, [](const Plot& plot) { return !plot.value; });
    return plots;
}

Plot evacuation_plot() {
    return {"walkers", "Walkers left", &Sample::walkers_left, "", 5, ink::kGreen};
}

/// A click on a small one enlarges it.
void draw_plot(PanelState& panel, const Plot& plot, Vec2 size, TimeSpan span) {
    plot.value ? draw_time_plot(panel.report, plot, size, span) : draw_flow_plot(panel.report, plot, size);
    if (plot.name == "large") return;
    if (ImGui::IsItemHovered()) ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
    if (ImGui::IsItemClicked()) panel.large_plot = panel.large_plot == plot.name ? "" : plot.name;
}

/// A door is a measuring line, or else the goal beyond it.
void list_doors(const Report& report) {
    constexpr size_t kMostListed = 6;
    const WithFace small(Face::Small);
    std::vector<std::tuple<uint64_t, std::string_view, double>> doors;
    doors.reserve(report.goals.size() + report.lines.size());
    for (const GoalReading& goal : report.goals) doors.emplace_back(goal.arrived, goal.name, goal.flow);
    for (const LineReading& line : report.lines)
        doors.emplace_back(line.forward + line.backward, line.name, line.flow);
    if (doors.size() > kMostListed) std::ranges::sort(doors, std::greater());
    for (const auto& [count, name, flow] : std::span(doors).first(std::min(doors.size(), kMostListed)))
        fact(tail_of(name, 20),
             fmt::format("{}  ·  {:.2f} a second", quantity_text(static_cast<double>(count)), flow));
    if (doors.size() > kMostListed)
        note(fmt::format("{} more have fewer; their counts are on the map.", doors.size() - kMostListed));
}

}  // namespace

void draw_plots(PanelState& panel) {
    const auto count = static_cast<float>(plots_for(panel, true).size());
    const Vec2 room = vec(ImGui::GetContentRegionAvail());
    const Vec2 size(std::floor((room.x - (count - 1) * ImGui::GetStyle().ItemSpacing.x) / count),
                    room.y - px(2));
    for (const Plot& plot : plots_for(panel, size.x >= px(170))) {
        draw_plot(panel, plot, size, plotted_span(panel.report));
        ImGui::SameLine();
    }
}

void draw_large_plot(PanelState& panel) {
    if (panel.large_plot.empty()) return;
    std::vector<Plot> plots = plots_for(panel, true);
    plots.push_back(evacuation_plot());
    const auto plot = std::ranges::find(plots, panel.large_plot, &Plot::name);
    if (plot == plots.end()) {
        panel.large_plot.clear();
        return;
    }
    const Rect& map = panel.layout.map;
    card("large_plot", map.min + px(10, 10), {0, 0}, map.size().x - px(20), [&] {
        if (title_row("large_plot.close", plot->title + " over the whole run")) panel.large_plot.clear();
        const bool is_of_steps = std::exchange(plot->name, "large") == "step";
        plot->title = plot->unit;
        draw_plot(panel, *plot, {ImGui::GetContentRegionAvail().x, map.size().y - px(104)},
                  whole_run(panel.report));
        if (button("large_plot.save", "Save as CSV…")) ask_to_save(panel, SaveKind::Plots);
        hint("Every plot's values, of this run and the earlier one.");
        if (!is_of_steps) return;
        ImGui::SameLine();
        if (!button("large_plot.stages", "Stage times  (T)")) return;
        panel.large_plot.clear();
        panel.show_stages = true;
    });
}

void draw_evacuation(PanelState& panel) {
    const Report& report = panel.report;
    const bool has_begun =
        std::ranges::any_of(report.goals, [](const GoalReading& goal) { return goal.arrived > 0; });
    if (!panel.show_evacuation || !panel.show_panel || !has_begun || panel.selection != Selection{}) return;
    card("evacuation", {panel.layout.map.max.x - px(10), panel.layout.map.min.y + px(36)}, {1, 0}, px(268),
         [&] {
             const std::string title =
                 report.all_out ? "All out at " + clock_text(*report.all_out) : "Evacuation";
             if (title_row("evacuation.close", title, report.all_out ? ink::kGreen : ink::kText))
                 panel.show_evacuation = false;
             TimeSpan span = whole_run(report);
             if (report.all_out && report.trends.abandoned().empty())
                 span.to = std::min(span.to, std::max(1.1 * *report.all_out, span.from + 10));
             draw_plot(panel, evacuation_plot(), {ImGui::GetContentRegionAvail().x, px(110)}, span);
             list_doors(report);
         });
}

}  // namespace throng::ui
