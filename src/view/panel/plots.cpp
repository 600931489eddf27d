#include <fmt/core.h>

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
    double Sample::* value;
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

std::vector<Point> points_of(std::span<const Sample> samples, double Sample::* value, TimeSpan span) {
    std::vector<Point> points;
    for (const Sample& sample : samples) {
        if (sample.time >= span.from && sample.time <= span.to)
            points.emplace_back(sample.time, sample.*value);
    }
    return points;
}

const Sample& sample_near(const Trends& trends, double time) {
    static const Sample kNoSample;
    const auto after = std::ranges::upper_bound(trends.samples(), time, {}, &Sample::time);
    return after == trends.samples().begin() ? kNoSample : *std::prev(after);
}

std::string reading_text(double value, std::string_view unit) {
    return fmt::format("{:.{}f} {}", value, value >= 100 || unit.empty() || unit == "%" ? 0 : 1, unit);
}

void explain_moment(const Trends& trends, const Plot& plot, double time, double near) {
    ImGui::BeginTooltip();
    ImGui::TextUnformatted(fmt::format("{} at {}",
                                       quantity_text(sample_near(trends, time).*plot.value, plot.unit),
                                       clock_text(time))
                               .c_str());
    for (const Mark& mark : trends.marks()) {
        if (std::abs(mark.time - time) > near) continue;
        ImGui::TextColored(ImGui::ColorConvertU32ToFloat4(ink::kAmber), "%s changed", mark.key.c_str());
    }
    ImGui::EndTooltip();
}

void draw_time_plot(const Report& report, const Plot& plot, Vec2 size) {
    const Trends& trends = report.trends;
    const TimeSpan span = plotted_span(report);
    const double now = report.tick.time;
    const std::vector<Point> past = points_of(trends.samples(), plot.value, {span.from, now});
    const std::vector<Point> ahead = points_of(trends.samples(), plot.value, {now, span.to});
    const std::vector<Point> abandoned = points_of(trends.abandoned(), plot.value, span);
    double top = plot.least_top;
    for (const auto* points : {&past, &ahead, &abandoned}) {
        for (const Point point : *points) top = std::max(top, point.y);
    }
    top = std::string_view(plot.unit) == "%" ? std::min(round_above(top), 100.0) : round_above(top);

    const Chart chart("plot." + plot.name, size, {{span.from, 0}, {span.to, top}}, plot.title,
                      reading_text(sample_near(trends, now).*plot.value, plot.unit));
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

void draw_flow_plot(const Report& report, std::string_view title, Vec2 size) {
    constexpr size_t kMostDots = 120;
    const Sample& present = sample_near(report.trends, report.tick.time);
    Point top(1, 100);
    for (const auto* samples : {&report.trends.samples(), &report.trends.abandoned()}) {
        for (const Sample& sample : *samples) top = glm::max(top, 1.1 * Point(sample.density, sample.flow));
    }
    top = {round_above(top.x), round_above(top.y)};
    const Chart chart("plot.flow", size, {Point(0), top}, title, fmt::format("{:.0f}/h", present.flow));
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

}  // namespace

void draw_plots(PanelState& panel) {
    const Report& report = panel.report;
    const std::string who = label_of(kAgentKindNames[static_cast<size_t>(report.plotted)]);
    const bool has_roads = !panel.network().roads.empty();
    const float count = has_roads ? 5 : 4;
    const Vec2 room = vec(ImGui::GetContentRegionAvail());
    const Vec2 size(std::floor((room.x - (count - 1) * ImGui::GetStyle().ItemSpacing.x) / count),
                    room.y - px(2));

    const bool roomy = size.x >= px(170);
    draw_time_plot(
        report, {"speed", roomy ? who + " speed" : "Speed", &Sample::mean_speed, "m/s", 1, ink::kBlue}, size);
    ImGui::SameLine();
    draw_time_plot(
        report,
        {"stopped", roomy ? who + "s stopped" : "Stopped", &Sample::stopped_share, "%", 10, ink::kRed}, size);
    ImGui::SameLine();
    if (has_roads) {
        draw_flow_plot(report, roomy ? "Flow by density" : "Flow", size);
        ImGui::SameLine();
    }
    draw_time_plot(report, {"waves", roomy ? "Waves alive" : "Waves", &Sample::waves, "", 5, ink::kPink},
                   size);
    ImGui::SameLine();
    draw_time_plot(report,
                   {"step", roomy ? "Step time ›" : "Step ›", &Sample::step_ms, "ms", 0.1, ink::kText}, size);
    if (ImGui::IsItemClicked()) panel.show_stages = !panel.show_stages;
}

}  // namespace throng::ui
