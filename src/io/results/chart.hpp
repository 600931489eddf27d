// Line charts as SVG.
#pragma once

#include <string>
#include <vector>

namespace throng {

struct ChartPoint {
    double x = 0;
    double y = 0;
    double low = 0;  ///< a bar is drawn from `low` to `high` if they differ
    double high = 0;
};

struct ChartSeries {
    std::string name;
    std::vector<ChartPoint> points;  ///< in order of x
    bool joined = true;
};

struct Chart {
    std::string title;
    std::string x_label;
    std::string y_label;
    std::vector<ChartSeries> series;
    std::vector<std::string> x_names;  ///< if x counts through choices
    bool logarithmic = false;          ///< both axes
};

std::string chart_svg(const Chart& chart);
bool is_chart_svg(std::string_view start);

}  // namespace throng
