// The panel's colours, fonts and measures.
#pragma once

#include <imgui.h>

#include <cstdint>
#include <map>
#include <string>

#include "core/vec.hpp"

namespace throng::ui {

/// The accents are from Okabe and Ito's palette, which colour-blind readers can tell apart.
namespace ink {
constexpr ImU32 kBar = IM_COL32(21, 24, 30, 255);
constexpr ImU32 kPanel = IM_COL32(28, 32, 39, 255);
constexpr ImU32 kCard = IM_COL32(28, 32, 39, 242);
constexpr ImU32 kWell = IM_COL32(20, 23, 29, 255);
constexpr ImU32 kField = IM_COL32(41, 46, 56, 255);
constexpr ImU32 kHover = IM_COL32(53, 60, 72, 255);
constexpr ImU32 kLine = IM_COL32(55, 61, 73, 255);
constexpr ImU32 kFill = IM_COL32(47, 82, 113, 255);
constexpr ImU32 kFillHover = IM_COL32(54, 102, 143, 255);
constexpr ImU32 kText = IM_COL32(228, 232, 238, 255);
constexpr ImU32 kMuted = IM_COL32(150, 159, 174, 255);
constexpr ImU32 kFaint = IM_COL32(96, 104, 119, 255);
constexpr ImU32 kBlue = IM_COL32(86, 180, 233, 255);
constexpr ImU32 kAmber = IM_COL32(240, 170, 40, 255);
constexpr ImU32 kGreen = IM_COL32(40, 190, 145, 255);
constexpr ImU32 kRed = IM_COL32(240, 115, 60, 255);
constexpr ImU32 kPink = IM_COL32(214, 135, 180, 255);
}  // namespace ink

constexpr ImU32 faded(ImU32 colour, float opacity) {
    return (colour & ~IM_COL32_A_MASK) | static_cast<ImU32>(opacity * 255) << IM_COL32_A_SHIFT;
}

/// A part of the window, in its coordinates: x to the right, y down.
struct Rect {
    Vec2 min{};
    Vec2 max{};

    Vec2 size() const { return max - min; }
    Vec2 centre() const { return (min + max) / 2.0F; }
    bool contains(Vec2 p) const { return p.x >= min.x && p.x < max.x && p.y >= min.y && p.y < max.y; }
};

inline ImVec2 im(Vec2 v) {
    return {v.x, v.y};
}

inline Vec2 vec(ImVec2 v) {
    return {v.x, v.y};
}

enum class Face : uint8_t { Body, Small, Strong };

/// Styles the present ImGui context, which must not be used once this is gone.
class Theme {
public:
    /// `scale` is window units to a unit of the design; `density` is pixels to a window unit.
    Theme(float scale, float density);
    Theme(const Theme&) = delete;
    Theme& operator=(const Theme&) = delete;

    static Theme& present() { return *static_cast<Theme*>(ImGui::GetIO().UserData); }
    float scale() const { return scale_; }
    ImFont* font(Face face) const { return fonts_[static_cast<int>(face)]; }

    /// Where each named control was drawn in this frame.
    std::map<std::string, Rect> controls;

private:
    float scale_;
    ImVector<ImFont*> fonts_;
};

/// A length of the design, in whole window units.
inline float px(float length) {
    return std::round(length * Theme::present().scale());
}

inline Vec2 px(float x, float y) {
    return {px(x), px(y)};
}

/// Sets the face until the end of the scope.
class WithFace {
public:
    explicit WithFace(Face face);
    WithFace(const WithFace&) = delete;
    WithFace& operator=(const WithFace&) = delete;
    ~WithFace() { ImGui::PopFont(); }
};

}  // namespace throng::ui
