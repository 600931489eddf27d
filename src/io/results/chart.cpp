#include "io/results/chart.hpp"

#include <array>

#include "core/vec.hpp"
#include "io/files.hpp"

namespace throng {
namespace {

constexpr Point kChartSize{860, 500};
constexpr Box kPlotArea{{80, 50}, {660, 440}};
/// Okabe and Ito's colours, which stay apart under colour blindness.
constexpr std::array kSeriesColours{"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                    "#e69f00", "#56b4e9", "#000000"};

class ChartAxis {
public:
    /// Values from `low` to `high` fall between the pixels `from` and `to`.
    ChartAxis(double low, double high, bool logarithmic, double from, double to)
        : logarithmic_(logarithmic), from_(from), to_(to) {
        low = low <= high ? scaled(low) : 0;
        high = std::max(low, scaled(high));
        const double span = high > low ? high - low : std::max(1.0, std::abs(low));
        const double decade = std::pow(10, std::floor(std::log10(span / 8)));
        for (const double factor : {10, 5, 2, 1}) {
            if (span / (decade * factor) <= 8) step_ = logarithmic ? 1 : decade * factor;
        }
        first_ = std::floor(low / step_);
        last_ = std::max(first_ + 1, std::ceil(high / step_));
    }

    double pixel(double value) const {
        return std::lerp(from_, to_, (scaled(value) / step_ - first_) / (last_ - first_));
    }

    std::vector<double> ticks() const {
        std::vector<double> values;
        for (int tick = 0; tick <= last_ - first_; ++tick) {
            values.push_back(logarithmic_ ? std::pow(10, first_ + tick) : (first_ + tick) * step_);
        }
        return values;
    }

private:
    double scaled(double value) const { return logarithmic_ ? std::log10(std::max(value, 1e-9)) : value; }

    bool logarithmic_;
    double from_;
    double to_;
    double step_ = 1;
    double first_ = 0;  ///< in steps
    double last_ = 1;
};

std::string svg_text(Point at, std::string_view text, std::string_view attributes) {
    return fmt::format("<text x='{:.1f}' y='{:.1f}' {}>{}</text>\n", at.x, at.y, attributes, xml_text(text));
}

std::string svg_line(Point a, Point b, std::string_view colour) {
    return fmt::format("<path d='M{:.1f} {:.1f}L{:.1f} {:.1f}' stroke='{}'/>\n", a.x, a.y, b.x, b.y, colour);
}

std::string svg_axes(const Chart& chart, const ChartAxis& x, const ChartAxis& y) {
    std::string svg;
    const std::vector<double> ticks = x.ticks();
    for (size_t i = 0; i < (chart.x_names.empty() ? ticks.size() : chart.x_names.size()); ++i) {
        const double at = x.pixel(chart.x_names.empty() ? ticks[i] : static_cast<double>(i));
        svg += svg_line({at, kPlotArea.min.y}, {at, kPlotArea.max.y}, "#e4e4e4");
        svg += svg_text({at, kPlotArea.max.y + 18},
                        chart.x_names.empty() ? fmt::format("{:.8g}", ticks[i]) : chart.x_names[i],
                        "text-anchor='middle'");
    }
    for (const double tick : y.ticks()) {
        svg += svg_line({kPlotArea.min.x, y.pixel(tick)}, {kPlotArea.max.x, y.pixel(tick)}, "#e4e4e4");
        svg += svg_text({kPlotArea.min.x - 8, y.pixel(tick) + 4}, fmt::format("{:.8g}", tick),
                        "text-anchor='end'");
    }
    svg += svg_text({kPlotArea.min.x, 28}, chart.title, "font-size='16' font-weight='bold'");
    svg += svg_text({kPlotArea.centre().x, kPlotArea.max.y + 44}, chart.x_label, "text-anchor='middle'");
    return svg + svg_text({-kPlotArea.centre().y, 18}, chart.y_label,
                          "text-anchor='middle' transform='rotate(-90)'");
}

std::string svg_series(const ChartSeries& series, size_t index, const ChartAxis& x, const ChartAxis& y) {
    const char* colour = kSeriesColours[index % kSeriesColours.size()];
    std::string svg;
    std::string corners;
    for (const ChartPoint& point : series.points) {
        const Point at{x.pixel(point.x), y.pixel(point.y)};
        corners += fmt::format("{:.1f},{:.1f} ", at.x, at.y);
        if (point.high > point.low)
            svg += svg_line({at.x, y.pixel(point.low)}, {at.x, y.pixel(point.high)}, colour);
        svg += fmt::format("<circle cx='{:.1f}' cy='{:.1f}' r='3' fill='{}'/>\n", at.x, at.y, colour);
    }
    if (series.joined)
        svg += fmt::format("<polyline points='{}' fill='none' stroke='{}' stroke-width='2'/>\n", corners,
                           colour);
    return svg + svg_text({kPlotArea.max.x + 16, kPlotArea.min.y + 12 + 18.0 * static_cast<double>(index)},
                          series.name, fmt::format("fill='{}'", colour));
}

}  // namespace

std::string chart_svg(const Chart& chart) {
    Box extent;
    for (const ChartSeries& series : chart.series) {
        for (const ChartPoint& point : series.points) {
            extent.add({point.x, point.y});
            if (point.high > point.low) extent.add(Box{{point.x, point.low}, {point.x, point.high}});
        }
    }
    const ChartAxis x(extent.min.x, extent.max.x, chart.logarithmic, kPlotArea.min.x, kPlotArea.max.x);
    const ChartAxis y(extent.min.y, extent.max.y, chart.logarithmic, kPlotArea.max.y, kPlotArea.min.y);
    std::string svg = fmt::format(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{0}' height='{1}' font-family='sans-serif' "
        "font-size='13'>\n"
        "<rect width='{0}' height='{1}' fill='white'/>\n",
        kChartSize.x, kChartSize.y);
    svg += svg_axes(chart, x, y);
    for (size_t i = 0; i < chart.series.size(); ++i) svg += svg_series(chart.series[i], i, x, y);
    return svg + "</svg>\n";
}

bool is_chart_svg(std::string_view start) {
    return start.starts_with("<svg xmlns='http://www.w3.org/2000/svg' width='");
}

}  // namespace throng
