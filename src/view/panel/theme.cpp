#include "view/panel/theme.hpp"

#include <array>
#include <utility>

#include "core/embedded.hpp"

namespace throng {
std::span<const EmbeddedFile> view_fonts();
}

namespace throng::ui {
namespace {

/// Latin, Greek and Cyrillic for street names, then punctuation, arrows and a few signs.
constexpr std::array<ImWchar, 15> kGlyphRanges{0x20,   0x17F,  0x370,  0x45F,  0x2010, 0x203A, 0x2190, 0x2193,
                                               0x2212, 0x2212, 0x221E, 0x221E, 0x2264, 0x2265, 0};

ImFont* add_font(std::string_view file, float height) {
    ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
    const std::string_view bytes = find_embedded(view_fonts(), file);
    ImFontConfig config;
    config.FontDataOwnedByAtlas = false;
    config.OversampleH = 2;
    config.RasterizerMultiply = 1.15F;  // light letters on a dark ground look thin
    return atlas.AddFontFromMemoryTTF(const_cast<char*>(bytes.data()), static_cast<int>(bytes.size()),
                                      std::round(height), &config, kGlyphRanges.data());
}

void set_colours(ImGuiStyle& style) {
    constexpr ImU32 kClear = 0;
    const std::initializer_list<std::pair<ImGuiCol, ImU32>> colours{
        {ImGuiCol_Text, ink::kText},
        {ImGuiCol_TextDisabled, ink::kMuted},
        {ImGuiCol_TextSelectedBg, ink::kFillHover},
        {ImGuiCol_WindowBg, ink::kPanel},
        {ImGuiCol_PopupBg, IM_COL32(35, 40, 49, 255)},
        {ImGuiCol_Border, ink::kLine},
        {ImGuiCol_Separator, ink::kLine},
        {ImGuiCol_FrameBg, ink::kWell},
        {ImGuiCol_FrameBgHovered, ink::kHover},
        {ImGuiCol_FrameBgActive, ink::kHover},
        {ImGuiCol_Button, ink::kField},
        {ImGuiCol_ButtonHovered, ink::kHover},
        {ImGuiCol_ButtonActive, ink::kFillHover},
        {ImGuiCol_Header, ink::kFill},
        {ImGuiCol_HeaderHovered, ink::kHover},
        {ImGuiCol_HeaderActive, ink::kFillHover},
        {ImGuiCol_CheckMark, ink::kBlue},
        {ImGuiCol_ScrollbarBg, kClear},
        {ImGuiCol_ScrollbarGrab, ink::kHover},
        {ImGuiCol_ScrollbarGrabHovered, ink::kFaint},
        {ImGuiCol_ScrollbarGrabActive, ink::kMuted},
        {ImGuiCol_ModalWindowDimBg, IM_COL32(8, 10, 14, 140)}};
    for (const auto& [part, colour] : colours) style.Colors[part] = ImGui::ColorConvertU32ToFloat4(colour);
}

void set_measures(ImGuiStyle& style) {
    style.WindowPadding = {12, 10};
    style.FramePadding = {9, 5};
    style.ItemSpacing = {6, 4};
    style.WindowRounding = style.PopupRounding = 7;
    style.FrameRounding = style.ScrollbarRounding = 4;
    style.WindowBorderSize = 0;
    style.ScrollbarSize = 10;
    style.WindowMinSize = {8, 8};
}

}  // namespace

Theme::Theme(float scale, float density) : scale_(scale) {
    ImGuiIO& io = ImGui::GetIO();
    io.UserData = this;
    io.IniFilename = nullptr;
#if IMGUI_VERSION_NUM >= 19200
    density = 1;  // it draws each glyph at the screen's density by itself
#else
    io.FontGlobalScale = 1 / density;
#endif
    fonts_.push_back(add_font("Inter-Regular.otf", 16 * scale * density));
    fonts_.push_back(add_font("Inter-Regular.otf", 14 * scale * density));
    fonts_.push_back(add_font("Inter-SemiBold.otf", 16 * scale * density));

    ImGuiStyle& style = ImGui::GetStyle() = ImGuiStyle();
    set_colours(style);
    set_measures(style);
    style.ScaleAllSizes(scale);
}

WithFace::WithFace(Face face) {
    ImFont* font = Theme::present().font(face);
#if IMGUI_VERSION_NUM >= 19200
    ImGui::PushFont(font, font->LegacySize);
#else
    ImGui::PushFont(font);
#endif
}

}  // namespace throng::ui
