// Draws over the map in the world's coordinates, with a dark edge that shows on any ground.
#pragma once

#include <span>
#include <string_view>

#include "view/panel/panel_state.hpp"

namespace throng::ui {

class MapPen {
public:
    explicit MapPen(const PanelState& panel) : panel_(panel), list_(*ImGui::GetWindowDrawList()) {}

    /// Widths and the sizes of dots are in units of the design.
    void line(std::span<const Point> points, ImU32 colour, float width = 1.5F) const;
    void line(Point a, Point b, ImU32 colour, float width = 1.5F) const;
    void arrow(Point from, Point to, ImU32 colour) const;
    void circle(Point centre, double radius, ImU32 colour) const;
    void dot(Point at, float radius, ImU32 colour) const;
    /// Round a body, and large enough to see however small that is.
    void ring(const Body& body, ImU32 colour) const;
    void label(Point at, std::string_view text, ImU32 colour = ink::kText) const;

private:
    const PanelState& panel_;
    ImDrawList& list_;
};

}  // namespace throng::ui
