#include "view/panel/rows.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "view/panel/labels.hpp"
#include "view/panel/panel_state.hpp"
#include "view/panel/widgets.hpp"

namespace throng::ui {
namespace {

/// The one row that the pointer or the keyboard is working on.
struct RowGesture {
    double share = 0;  ///< of the slider being dragged, finer than its rounded value
    bool dragged = false;
    std::string typing_in;  ///< the name of the row that is open as a field
    std::string typed;
    std::string before_typing;
    int frames_typing = 0;
};

RowGesture& row_gesture() {
    static RowGesture gesture;
    return gesture;
}

float width_of(const Row& row) {
    return row.width > 0 ? row.width : std::max(ImGui::GetContentRegionAvail().x, 1.0F);
}

/// Places the row as an item and draws its ground. Returns whether it was clicked.
bool row_ground(const Row& row, Rect& area) {
    const bool clicked = ImGui::InvisibleButton(row.name.c_str(), {width_of(row), ImGui::GetFrameHeight()});
    area = name_last_item(row.name);
    const bool lit = ImGui::IsItemHovered() || ImGui::IsItemActive();
    ImGui::GetWindowDrawList()->AddRectFilled(im(area.min), im(area.max), lit ? ink::kHover : ink::kField,
                                              px(4));
    return clicked;
}

void draw_row_text(const Row& row, const Rect& area, std::string_view value, float value_margin) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const float right = area.max.x - value_margin;
    draw_text(list, {right, area.centre().y}, kRightMiddle, ink::kText, value);
    list.PushClipRect(im(area.min), {right - size_of_text(value).x - px(6), area.max.y}, true);
    draw_text(list, {area.min.x + px(9), area.centre().y}, kLeftMiddle, ink::kText, row.label);
    list.PopClipRect();
}

void draw_slider_fill(const Rect& area, double share) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const float edge = std::round(area.min.x + static_cast<float>(share) * area.size().x);
    const bool lit = ImGui::IsItemHovered() || ImGui::IsItemActive();
    list.PushClipRect(im(area.min), {edge, area.max.y}, true);
    list.AddRectFilled(im(area.min), im(area.max), lit ? ink::kFillHover : ink::kFill, px(4));
    list.PopClipRect();
    if (lit) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
}

void start_typing(const Row& row, const std::string& text) {
    row_gesture() = {.typing_in = row.name, .typed = text, .before_typing = text};
}

/// Enter or a click elsewhere takes the text; Escape puts the old text back, which changes nothing.
std::optional<ParamValue> go_on_typing(const Row& row) {
    constexpr int kFramesToFocus = 2;
    RowGesture& gesture = row_gesture();
    const bool entered =
        text_field(row.name + ".typed", "", gesture.typed, width_of(row), gesture.frames_typing == 0);
    ImGui::GetWindowDrawList()->AddRect(ImGui::GetItemRectMin(), ImGui::GetItemRectMax(), ink::kBlue, px(4));
    const Vec2 right(ImGui::GetItemRectMax().x - px(9),
                     ImGui::GetItemRectMin().y + ImGui::GetFrameHeight() / 2);
    draw_text(*ImGui::GetWindowDrawList(), right, kRightMiddle, ink::kFaint, row.label);
    const bool left = ++gesture.frames_typing > kFramesToFocus && !ImGui::IsItemActive();
    if (!entered && !left) return std::nullopt;
    gesture.typing_in.clear();
    if (gesture.typed == gesture.before_typing) return std::nullopt;
    return gesture.typed;
}

/// The value moves with the pointer from where it was, so that taking hold of a slider changes nothing.
std::optional<double> drag_slider(const Rect& area, double value, const SliderScale& scale) {
    constexpr double kFineRate = 0.1;
    RowGesture& gesture = row_gesture();
    if (ImGui::IsItemActivated()) {
        gesture.share = scale.share_of(value);
        gesture.dragged = false;
    }
    if (!ImGui::IsItemActive()) return std::nullopt;
    const float moved = ImGui::GetMouseDragDelta(ImGuiMouseButton_Left, gesture.dragged ? 0 : px(3)).x;
    if (moved == 0) return std::nullopt;
    ImGui::ResetMouseDragDelta();
    gesture.dragged = true;
    gesture.share = std::clamp(
        gesture.share + moved / area.size().x * (ImGui::GetIO().KeyShift ? kFineRate : 1), 0.0, 1.0);
    const double next = scale.value_at(gesture.share);
    return next == value ? std::nullopt : std::optional(next);
}

}  // namespace

std::optional<ParamValue> slider_row(const Row& row, double value, const SliderScale& scale,
                                     std::string_view unit) {
    if (row_gesture().typing_in == row.name) return go_on_typing(row);
    Rect area;
    if (row_ground(row, area) && !row_gesture().dragged) start_typing(row, fmt::format("{:.8g}", value));
    const std::optional<double> dragged = drag_slider(area, value, scale);
    const double shown = dragged.value_or(value);
    draw_slider_fill(area, scale.share_of(shown));
    draw_row_text(
        row, area,
        shown == 0 && !row.zero.empty() ? std::string(row.zero) : quantity_text(shown, unit) + row.more,
        px(9));
    return dragged;
}

std::optional<ParamValue> text_row(const Row& row, const std::string& value) {
    constexpr size_t kLongestShown = 20;
    if (row_gesture().typing_in == row.name) return go_on_typing(row);
    Rect area;
    if (row_ground(row, area)) start_typing(row, value);
    draw_row_text(row, area, tail_of(value, kLongestShown), px(9));
    return std::nullopt;
}

std::optional<bool> switch_row(const Row& row, bool on) {
    Rect area;
    const bool clicked = row_ground(row, area);
    draw_row_text(row, area, {}, px(36));
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const Vec2 middle(area.max.x - px(22), area.centre().y);
    list.AddRectFilled(im(middle - px(14, 7)), im(middle + px(14, 7)), on ? ink::kFillHover : ink::kWell,
                       px(7));
    list.AddCircleFilled(im(middle + px(on ? 7 : -7, 0)), px(5), on ? ink::kText : ink::kFaint);
    return clicked ? std::optional(!on) : std::nullopt;
}

std::optional<size_t> choice_row(const Row& row, std::span<const std::string_view> choices, size_t chosen) {
    Rect area;
    if (row_ground(row, area)) ImGui::OpenPopup(row.name.c_str());
    draw_row_text(row, area, chosen < choices.size() ? label_of(choices[chosen]) : "Mixed", px(26));
    draw_icon(Icon::Down, {area.max.x - px(14), area.centre().y}, ink::kMuted);
    if (!ImGui::IsPopupOpen(row.name.c_str())) return std::nullopt;

    const bool below =
        area.max.y + px(28) * static_cast<float>(choices.size() + 1) < ImGui::GetIO().DisplaySize.y;
    ImGui::SetNextWindowPos({area.max.x, below ? area.max.y : area.min.y}, ImGuiCond_Always,
                            {1, below ? 0.0F : 1.0F});
    ImGui::SetNextWindowSize({px(190), 0});
    if (!ImGui::BeginPopup(row.name.c_str(), ImGuiWindowFlags_NoMove)) return std::nullopt;
    std::optional<size_t> picked;
    for (size_t i = 0; i < choices.size(); ++i) {
        if (menu_item(fmt::format("{}.{}", row.name, choices[i]), label_of(choices[i]), {}, i == chosen))
            picked = i;
    }
    ImGui::EndPopup();
    return picked;
}

std::optional<ParamValue> param_row(const Row& row, const Param& param) {
    const ParamValue value = param.get();
    const ParamInfo& info = param.info();
    switch (param.kind()) {
        case ParamKind::Flag: return switch_row(row, std::get<bool>(value));
        case ParamKind::Pair: return text_row(row, to_text(value));
        case ParamKind::Text: return text_row(row, std::get<std::string>(value));
        case ParamKind::Choice: {
            const std::span<const std::string_view> choices = param.choices();
            const auto chosen = std::ranges::find(choices, std::get<std::string>(value)) - choices.begin();
            const std::optional<size_t> picked = choice_row(row, choices, chosen);
            return picked ? std::optional<ParamValue>(std::string(choices[*picked])) : std::nullopt;
        }
        default:
            return slider_row(row, std::get<double>(value),
                              {info.min, info.max, info.logarithmic, param.kind() == ParamKind::Integer},
                              info.unit);
    }
}

bool edit_number(PanelState& panel, const Row& row, Param::Field field, const ParamInfo& info) {
    const Param param(row.label, field, info);
    const std::optional<ParamValue> value = param_row(row, param);
    if (!info.help.empty()) hint(info.help);
    return value && panel.attempt([&] { param.set(*value); });
}

}  // namespace throng::ui
