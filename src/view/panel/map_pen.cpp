#include "view/panel/map_pen.hpp"

#include "view/panel/widgets.hpp"

namespace throng::ui {
namespace {

constexpr ImU32 kPenEdge = faded(ink::kBar, 0.7F);

}  // namespace

void MapPen::line(std::span<const Point> points, ImU32 colour, float width) const {
    constexpr int kLongestStroke = 2000;  // points; ImGui's indices have 16 bits
    const Box window{panel_.layout.map.min, panel_.layout.map.max};
    const float scale = Theme::present().scale();
    ImVector<ImVec2> stroke;
    const auto flush = [&] {
        list_.AddPolyline(stroke.Data, stroke.Size, kPenEdge, 0, (width + 2) * scale);
        list_.AddPolyline(stroke.Data, stroke.Size, colour, 0, width * scale);
        stroke.resize(0);
    };
    for (size_t i = 1; i < points.size(); ++i) {
        const Vec2 a = panel_.to_window(points[i - 1]);
        const Vec2 b = panel_.to_window(points[i]);
        const bool seen = Box::spanning(a, b).meets(window);
        if (!seen || stroke.Size >= kLongestStroke) flush();
        if (!seen) continue;
        if (stroke.empty()) stroke.push_back(im(a));
        if (glm::distance(vec(stroke.back()), b) >= 1 || i + 1 == points.size()) stroke.push_back(im(b));
    }
    flush();
}

void MapPen::line(Point a, Point b, ImU32 colour, float width) const {
    line(std::array{a, b}, colour, width);
}

void MapPen::arrow(Point from, Point to, ImU32 colour) const {
    if (from == to) return;
    const Point back = glm::normalize(from - to) * panel_.metres_in(px(8));
    line(from, to, colour, 2);
    line(std::array{to + back + left_of(back) * 0.6, to, to + back - left_of(back) * 0.6}, colour, 2);
}

void MapPen::circle(Point centre, double radius, ImU32 colour) const {
    std::array<Point, 65> points{};
    for (size_t i = 0; i < points.size(); ++i) {
        points[i] = centre + radius * direction(kTau * static_cast<double>(i) / (points.size() - 1));
    }
    line(points, colour);
}

void MapPen::dot(Point at, float radius, ImU32 colour) const {
    const Vec2 centre = panel_.to_window(at);
    if (!panel_.layout.map.contains(centre)) return;
    list_.AddCircleFilled(im(centre), px(radius + 1), kPenEdge, 10);
    list_.AddCircleFilled(im(centre), px(radius), colour, 10);
}

void MapPen::ring(const Body& body, ImU32 colour) const {
    const double margin = panel_.metres_in(px(3));
    if (body.length < 1.3F * body.width || body.length < 4 * margin) {
        circle(body.centre, std::max(body.length / 2 + margin, 2.5 * margin), colour);
        return;
    }
    Body grown = body;
    grown.length += static_cast<float>(2 * margin);
    grown.width += static_cast<float>(2 * margin);
    const std::array<Point, 4> corners = corners_of(grown);
    const Point start = (corners[3] + corners[0]) / 2.0;
    line(std::array{start, corners[0], corners[1], corners[2], corners[3], start}, colour);
}

void MapPen::label(Point at, std::string_view text, ImU32 colour) const {
    const WithFace small(Face::Small);
    const Vec2 corner = glm::floor(panel_.to_window(at) + px(10, -24));
    list_.AddRectFilled(im(corner), im(corner + size_of_text(text) + px(10, 4)), ink::kCard, px(4));
    draw_text(list_, corner + px(5, 2), {0, 0}, colour, text);
}

}  // namespace throng::ui
