#include "view/panel/widgets.hpp"

#include <imgui_internal.h>

#include <array>
#include <cfloat>

namespace throng::ui {
namespace {

constexpr ImGuiWindowFlags kBareWindow = ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove |
                                         ImGuiWindowFlags_NoFocusOnAppearing | ImGuiWindowFlags_NoNav |
                                         ImGuiWindowFlags_NoScrollWithMouse;

/// An item of that size with a button's ground. Returns whether it was clicked.
bool pressable(const std::string& name, Vec2 size, Look look, Rect& area) {
    const bool clicked = ImGui::InvisibleButton(name.c_str(), im(size)) && look != Look::Disabled;
    area = name_last_item(name);
    const bool hovered = ImGui::IsItemHovered() && look != Look::Disabled;
    ImU32 ground = look == Look::Plain ? ink::kField : 0;
    if (hovered) ground = ink::kHover;
    if (look == Look::Chosen) ground = hovered ? ink::kFillHover : ink::kFill;
    ImGui::GetWindowDrawList()->AddRectFilled(im(area.min), im(area.max), ground, px(4));
    return clicked;
}

ImU32 ink_of(Look look) {
    return look == Look::Disabled ? ink::kFaint : ink::kText;
}

/// Beside a row and above or below a button, toward the window's middle, so that it hides no neighbour.
void place_tooltip(const Rect& item, float width) {
    const Vec2 screen = vec(ImGui::GetIO().DisplaySize);
    const bool low = item.centre().y > screen.y / 2;
    Vec2 at(item.centre().x - width / 2, low ? item.min.y - px(10) : item.max.y + px(10));
    if (item.size().x > px(200) && item.max.y < screen.y - px(160)) {
        at = {item.centre().x < screen.x / 2 ? item.max.x + px(36) : item.min.x - px(18) - width,
              low ? item.max.y : item.min.y};
    }
    at.x = std::max(std::min(at.x, screen.x - width - px(6)), px(6));
    ImGui::SetNextWindowPos(im(at), ImGuiCond_Always, {0, low ? 1.0F : 0.0F});
    ImGui::SetNextWindowSize({width, 0});
}

int resize_text(ImGuiInputTextCallbackData* data) {
    auto& text = *static_cast<std::string*>(data->UserData);
    text.resize(data->BufTextLen);
    data->Buf = text.data();
    return 0;
}

}  // namespace

Vec2 size_of_text(std::string_view text) {
    return text.empty() ? Vec2(0) : vec(ImGui::CalcTextSize(text.data(), text.data() + text.size()));
}

void draw_text(ImDrawList& list, Vec2 at, Vec2 anchor, ImU32 colour, std::string_view text) {
    if (text.empty()) return;
    list.AddText(ImGui::GetFont(), ImGui::GetFontSize(), im(glm::floor(at - anchor * size_of_text(text))),
                 colour, text.data(), text.data() + text.size());
}

Rect name_last_item(const std::string& name) {
    const Rect area{vec(ImGui::GetItemRectMin()), vec(ImGui::GetItemRectMax())};
    const ImGuiWindow& window = *ImGui::GetCurrentWindow();
    if (!window.Hidden && window.ClipRect.Contains(im(area.centre()))) Theme::present().controls[name] = area;
    return area;
}

void docked(const char* name, const Rect& area, ImU32 colour, Vec2 padding, FunctionRef<void()> content) {
    ImGui::SetNextWindowPos(im(area.min));
    ImGui::SetNextWindowSize(im(area.size()));
    ImGui::PushStyleColor(ImGuiCol_WindowBg, colour);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 0.0F);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, im(padding));
    const bool visible = ImGui::Begin(name, nullptr, kBareWindow | ImGuiWindowFlags_NoBringToFrontOnFocus);
    ImGui::PopStyleVar(2);
    ImGui::PopStyleColor();
    if (visible) content();
    ImGui::End();
}

void card(const char* name, Vec2 at, Vec2 anchor, float width, FunctionRef<void()> content,
          ImGuiWindowFlags flags) {
    ImGui::SetNextWindowPos(im(at), ImGuiCond_Always, im(anchor));
    const float tallest = anchor.y == 0 ? ImGui::GetIO().DisplaySize.y - at.y - px(8) : FLT_MAX;
    ImGui::SetNextWindowSizeConstraints({width, 0}, {width, tallest});
    ImGui::PushStyleColor(ImGuiCol_WindowBg, ink::kCard);
    const bool visible = ImGui::Begin(
        name, nullptr,
        (kBareWindow & ~ImGuiWindowFlags_NoScrollWithMouse) | ImGuiWindowFlags_AlwaysAutoResize | flags);
    ImGui::PopStyleColor();
    if (visible) content();
    ImGui::End();
}

void menu(const std::string& name, std::string_view label, FunctionRef<void()> content) {
    Rect area;
    const Vec2 size(size_of_text(label).x + px(32), ImGui::GetFrameHeight());
    const Look look = ImGui::IsPopupOpen(name.c_str()) ? Look::Plain : Look::Flat;
    if (pressable(name, size, look, area)) ImGui::OpenPopup(name.c_str());
    draw_text(*ImGui::GetWindowDrawList(), {area.min.x + px(9), area.centre().y}, kLeftMiddle, ink::kText,
              label);
    draw_icon(Icon::Down, {area.max.x - px(12), area.centre().y + px(1)}, ink::kMuted);

    const float width = px(270);
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    if (!ImGui::IsPopupOpen(name.c_str())) return;
    ImGui::SetNextWindowPos({std::min(area.min.x, screen.x - width - px(8)), area.max.y + px(6)});
    ImGui::SetNextWindowSizeConstraints({width, 0}, {width, screen.y - area.max.y - px(14)});
    if (!ImGui::BeginPopup(name.c_str(), ImGuiWindowFlags_NoMove)) return;
    content();
    ImGui::EndPopup();
}

bool list_item(const std::string& name, std::string_view label, std::string_view remark, bool chosen,
               float width) {
    Rect area;
    const Vec2 size(width > 0 ? width : ImGui::GetContentRegionAvail().x, ImGui::GetFrameHeight());
    const bool clicked = pressable(name, size, chosen ? Look::Chosen : Look::Flat, area);
    ImDrawList& list = *ImGui::GetWindowDrawList();
    draw_text(list, {area.min.x + px(8), area.centre().y}, kLeftMiddle, ink::kText, label);
    const WithFace small(Face::Small);
    draw_text(list, {area.max.x - px(8), area.centre().y}, kRightMiddle, ink::kMuted, remark);
    return clicked;
}

bool menu_item(const std::string& name, std::string_view label, std::string_view shortcut, bool ticked,
               float width) {
    const bool clicked = list_item(name, label, shortcut, ticked, width);
    if (clicked) ImGui::CloseCurrentPopup();
    return clicked;
}

void paragraph(std::string_view text, ImU32 colour) {
    if (text.empty()) return;
    ImGui::PushStyleColor(ImGuiCol_Text, colour);
    ImGui::PushTextWrapPos();
    ImGui::TextUnformatted(text.data(), text.data() + text.size());
    ImGui::PopTextWrapPos();
    ImGui::PopStyleColor();
}

void note(std::string_view text, ImU32 colour) {
    const WithFace small(Face::Small);
    paragraph(text, colour);
}

void heading(std::string_view text) {
    const WithFace strong(Face::Strong);
    paragraph(text);
}

void fact(std::string_view label, std::string_view value) {
    const Vec2 corner = vec(ImGui::GetCursorScreenPos());
    const float width = ImGui::GetContentRegionAvail().x;
    ImGui::Dummy({width, ImGui::GetFontSize()});
    draw_text(*ImGui::GetWindowDrawList(), corner, {0, 0}, ink::kMuted, label);
    draw_text(*ImGui::GetWindowDrawList(), corner + Vec2(width, 0), {1, 0}, ink::kText, value);
}

void gap(float height) {
    ImGui::Dummy({0, px(height)});
}

float half_width() {
    return std::floor((ImGui::GetContentRegionAvail().x - ImGui::GetStyle().ItemSpacing.x) / 2);
}

void tooltip(FunctionRef<void()> content) {
    constexpr float kRestSeconds = 0.45F;
    if (!ImGui::IsItemHovered() || ImGui::IsAnyItemActive() ||
        GImGui->HoveredIdNotActiveTimer < kRestSeconds) {
        return;
    }
    place_tooltip({vec(ImGui::GetItemRectMin()), vec(ImGui::GetItemRectMax())}, px(290));
    ImGui::BeginTooltip();
    content();
    ImGui::EndTooltip();
}

void hint(std::string_view text) {
    tooltip([&] { note(text, ink::kText); });
}

bool button(const std::string& name, std::string_view label, Look look, float width) {
    Rect area;
    const Vec2 size(width > 0 ? width : size_of_text(label).x + px(18), ImGui::GetFrameHeight());
    const bool clicked = pressable(name, size, look, area);
    draw_text(*ImGui::GetWindowDrawList(), area.centre(), kMiddle, ink_of(look), label);
    return clicked;
}

bool icon_button(const std::string& name, Icon icon, Look look) {
    Rect area;
    const bool clicked = pressable(name, Vec2(ImGui::GetFrameHeight()), look, area);
    draw_icon(icon, area.centre(), ink_of(look));
    return clicked;
}

bool title_row(const std::string& name, std::string_view title, ImU32 colour) {
    const Vec2 corner = vec(ImGui::GetCursorScreenPos());
    const Vec2 size(ImGui::GetContentRegionAvail().x - ImGui::GetFrameHeight(), ImGui::GetFrameHeight());
    ImGui::Dummy(im(size));
    ImGui::PushClipRect(im(corner), im(corner + size), true);
    {
        const WithFace strong(Face::Strong);
        draw_text(*ImGui::GetWindowDrawList(), corner + size * kLeftMiddle, kLeftMiddle, colour, title);
    }
    ImGui::PopClipRect();
    ImGui::SameLine(0, 0);
    return icon_button(name, Icon::Close);
}

bool fold(const std::string& name, std::string_view label, std::string_view remark, bool open, float width) {
    Rect area;
    const bool clicked = pressable(name, {width, px(26)}, Look::Flat, area);
    ImDrawList& list = *ImGui::GetWindowDrawList();
    draw_icon(open ? Icon::Down : Icon::Right, {area.min.x + px(9), area.centre().y}, ink::kMuted);
    {
        const WithFace strong(Face::Strong);
        draw_text(list, {area.min.x + px(22), area.centre().y}, kLeftMiddle, ink::kText, label);
    }
    const WithFace small(Face::Small);
    draw_text(list, {area.max.x - px(6), area.centre().y}, kRightMiddle, ink::kAmber, remark);
    return clicked;
}

bool text_field(const std::string& name, const char* placeholder, std::string& text, float width,
                bool focus) {
    constexpr ImGuiInputTextFlags kFlags = ImGuiInputTextFlags_EnterReturnsTrue |
                                           ImGuiInputTextFlags_AutoSelectAll |
                                           ImGuiInputTextFlags_CallbackResize;
    if (focus) ImGui::SetKeyboardFocusHere();
    ImGui::SetNextItemWidth(width);
    const bool entered = ImGui::InputTextWithHint(("##" + name).c_str(), placeholder, text.data(),
                                                  text.capacity() + 1, kFlags, resize_text, &text);
    name_last_item(name);
    return entered;
}

}  // namespace throng::ui
