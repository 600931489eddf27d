#include "view/panel/icons.hpp"

#include "core/angle.hpp"

namespace throng::ui {
namespace {

/// Draws in units of the design round an icon's centre, mirrored if asked.
struct IconPen {
    Vec2 centre;
    ImU32 colour;
    float mirror = 1;
    ImDrawList& list = *ImGui::GetWindowDrawList();

    ImVec2 at(Vec2 p) const { return im(centre + Vec2(p.x * mirror, p.y) * Theme::present().scale()); }
    void stroke() const { list.PathStroke(colour, 0, 1.5F * Theme::present().scale()); }
    void line(std::initializer_list<Vec2> points) const {
        for (const Vec2 point : points) list.PathLineTo(at(point));
        stroke();
    }
    void bar(float left, float right) const { list.AddRectFilled(at({left, -5}), at({right, 5}), colour); }
    void triangle(Vec2 a, Vec2 b, Vec2 c) const {
        if (mirror < 0) std::swap(a, c);  // ImGui smooths only clockwise outlines
        list.AddTriangleFilled(at(a), at(b), at(c), colour);
    }
    void arc(Vec2 middle, float radius, double from_degrees, double to_degrees) const {
        constexpr int kPieces = 14;
        for (int i = 0; i <= kPieces; ++i) {
            const double angle = radians(std::lerp(from_degrees, to_degrees, i / double{kPieces}));
            list.PathLineTo(at(middle + radius * Vec2(direction(angle))));
        }
    }
};

}  // namespace

void draw_icon(Icon icon, Vec2 centre, ImU32 colour) {
    const IconPen pen{glm::floor(centre), colour,
                      icon == Icon::StepBack || icon == Icon::Redo ? -1.0F : 1.0F};
    switch (icon) {
        case Icon::Play: pen.triangle({-4, -6}, {6, 0}, {-4, 6}); return;
        case Icon::Pause:
            pen.bar(-4, -1);
            pen.bar(1, 4);
            return;
        case Icon::StepOn:
        case Icon::StepBack:
            pen.bar(3, 5);
            pen.triangle({-5, -5}, {3, 0}, {-5, 5});
            return;
        case Icon::Restart:
            pen.arc({0, 0}, 5, -140, 160);
            pen.stroke();
            pen.triangle({-6.5F, -6.5F}, {-1, -1.5F}, {-6.5F, -1});
            return;
        case Icon::Undo:
        case Icon::Redo:
            pen.list.PathLineTo(pen.at({-5, -2}));
            pen.arc({2, 1.5F}, 3.5F, -90, 90);
            pen.line({{-2, 5}});
            pen.line({{-2, -5.5F}, {-5.5F, -2}, {-2, 1.5F}});
            return;
        case Icon::Close:
            pen.line({{-4, -4}, {4, 4}});
            pen.line({{-4, 4}, {4, -4}});
            return;
        case Icon::Plus: pen.line({{0.5F, -4}, {0.5F, 5}}); [[fallthrough]];
        case Icon::Minus: pen.line({{-4, 0.5F}, {5, 0.5F}}); return;
        case Icon::Down: pen.line({{-4, -2}, {0, 2}, {4, -2}}); return;
        case Icon::Right: pen.line({{-2, -4}, {2, 0}, {-2, 4}}); return;
    }
}

}  // namespace throng::ui
