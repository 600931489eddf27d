#include "view/panel/chart.hpp"

#include <array>

#include "view/panel/widgets.hpp"

namespace throng::ui {

Chart::Chart(const std::string& name, Vec2 size, const Box& range, std::string_view title,
             std::string_view reading)
    : range_(range), list_(ImGui::GetWindowDrawList()) {
    ImGui::InvisibleButton(name.c_str(), im(glm::max(size, Vec2(1))));
    hovered_ = ImGui::IsItemHovered();
    const Rect area = name_last_item(name);
    plot_ = {area.min + px(32, 28), area.max - px(8, 19)};
    list_->AddRectFilled(im(area.min), im(area.max), ink::kWell, px(5));
    rule_at_y(range.min.y, ink::kLine);

    const WithFace small(Face::Small);
    const float right = plot_.max.x - size_of_text(reading).x - px(6);
    draw_text(*list_, {plot_.max.x, area.min.y + px(6)}, {1, 0}, ink::kText, reading);
    list_->PushClipRect(im(area.min), {right, area.max.y}, true);
    draw_text(*list_, area.min + px(8, 6), {0, 0}, ink::kMuted, title);
    list_->PopClipRect();
}

Vec2 Chart::place_of(Point value) const {
    const Point share = glm::clamp((value - range_.min) / glm::max(range_.size(), Point(1e-300)), 0.0, 1.0);
    return plot_.min + Vec2(share.x, 1 - share.y) * plot_.size();
}

void Chart::line(std::span<const Point> points, ImU32 colour, bool tinted) const {
    for (size_t i = 1; tinted && i < points.size(); ++i) {
        const Vec2 a = place_of(points[i - 1]);
        const Vec2 b = place_of(points[i]);
        // A bare quad, for smoothed edges would show as seams between neighbours.
        const ImVec2 white = ImGui::GetFontTexUvWhitePixel();
        list_->PrimReserve(6, 4);
        list_->PrimQuadUV(im(a), im(b), {b.x, plot_.max.y}, {a.x, plot_.max.y}, white, white, white, white,
                          faded(colour, 0.13F));
    }
    for (const Point point : points) list_->PathLineTo(im(place_of(point)));
    list_->PathStroke(colour, 0, 1.5F * Theme::present().scale());
}

void Chart::curve(FunctionRef<double(double)> y_of_x, ImU32 colour, bool tinted) const {
    std::array<Point, 96> points{};
    for (size_t i = 0; i < points.size(); ++i) {
        const double x = std::lerp(range_.min.x, range_.max.x, static_cast<double>(i) / (points.size() - 1));
        points[i] = {x, y_of_x(x)};
    }
    line(points, colour, tinted);
}

void Chart::dot(Point at, float radius, ImU32 colour) const {
    list_->AddCircleFilled(im(place_of(at)), radius * Theme::present().scale(), colour, 8);
}

void Chart::rule_at_x(double x, ImU32 colour) const {
    if (x < range_.min.x || x > range_.max.x) return;
    const float at = std::floor(place_of({x, 0}).x);
    list_->AddRectFilled({at, plot_.min.y}, {at + px(1), plot_.max.y}, colour);
}

void Chart::rule_at_y(double y, ImU32 colour) const {
    const float at = std::floor(place_of({0, y}).y);
    list_->AddRectFilled({plot_.min.x, at}, {plot_.max.x, at + px(1)}, colour);
}

void Chart::label_axes(std::string_view top, std::string_view left, std::string_view right) const {
    const WithFace small(Face::Small);
    // A long figure juts into the plot rather than out of the chart.
    const float left_edge = std::max(plot_.min.x - px(5) - size_of_text(top).x, plot_.min.x - px(29));
    draw_text(*list_, {left_edge, plot_.min.y + px(2)}, kLeftMiddle, ink::kFaint, top);
    if (size_of_text(left).x + size_of_text(right).x < plot_.size().x)
        draw_text(*list_, {plot_.min.x, plot_.max.y + px(3)}, {0, 0}, ink::kFaint, left);
    draw_text(*list_, plot_.max + px(0, 3), {1, 0}, ink::kFaint, right);
}

std::optional<double> Chart::pointed_x() const {
    if (!hovered_) return std::nullopt;
    const double share = (ImGui::GetIO().MousePos.x - plot_.min.x) / plot_.size().x;
    return std::lerp(range_.min.x, range_.max.x, glm::clamp(share, 0.0, 1.0));
}

}  // namespace throng::ui
