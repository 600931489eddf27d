// A small chart, placed as an item of the present window.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "core/function_ref.hpp"
#include "view/panel/theme.hpp"

namespace throng::ui {

class Chart {
public:
    /// `range` is that of the data; `title` and `reading` stand above it, left and right.
    Chart(const std::string& name, Vec2 size, const Box& range, std::string_view title,
          std::string_view reading);

    /// A line through the points, and a tint below it.
    void line(std::span<const Point> points, ImU32 colour, bool tinted = true) const;
    void curve(FunctionRef<double(double)> y_of_x, ImU32 colour, bool tinted = true) const;
    void dot(Point at, float radius, ImU32 colour) const;
    void rule_at_x(double x, ImU32 colour) const;
    void rule_at_y(double y, ImU32 colour) const;
    /// Labels the top of the vertical axis and the ends of the horizontal one.
    void label_axes(std::string_view top, std::string_view left, std::string_view right) const;

    /// Where the pointer is on the horizontal axis, while it is over the chart.
    std::optional<double> pointed_x() const;
    Vec2 place_of(Point value) const;

private:
    Box range_;
    Rect plot_;
    bool hovered_ = false;
    ImDrawList* list_;
};

}  // namespace throng::ui
