// The controls that the panels are made of. Each takes a `name`, which is its ImGui id and its entry in
// Theme::controls. Text is always drawn as text, whatever characters it holds.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "core/function_ref.hpp"
#include "view/panel/icons.hpp"

namespace throng::ui {

/// Where a point of a text's or a card's box lies, as shares of its size.
constexpr Vec2 kLeftMiddle{0, 0.5F};
constexpr Vec2 kRightMiddle{1, 0.5F};
constexpr Vec2 kMiddle{0.5F, 0.5F};

Vec2 size_of_text(std::string_view text);
void draw_text(ImDrawList& list, Vec2 at, Vec2 anchor, ImU32 colour, std::string_view text);

/// Enters the last item in Theme::controls if it can be seen, and returns its area.
Rect name_last_item(const std::string& name);

/// A window without decoration that fills `area`.
void docked(const char* name, const Rect& area, ImU32 colour, Vec2 padding, FunctionRef<void()> content);
/// A rounded window over the map, as tall as its content.
void card(const char* name, Vec2 at, Vec2 anchor, float width, FunctionRef<void()> content,
          ImGuiWindowFlags flags = 0);
/// A button that opens `content` below it.
void menu(const std::string& name, std::string_view label, FunctionRef<void()> content);
bool list_item(const std::string& name, std::string_view label, std::string_view remark, bool chosen,
               float width = 0);
/// A list item that closes its menu.
bool menu_item(const std::string& name, std::string_view label, std::string_view shortcut = {},
               bool ticked = false, float width = 0);

/// These wrap at the window's edge.
void paragraph(std::string_view text, ImU32 colour = ink::kText);
void note(std::string_view text, ImU32 colour = ink::kMuted);
void heading(std::string_view text);
/// A muted label on the left and its value on the right.
void fact(std::string_view label, std::string_view value);
void gap(float height);
/// Of each of two items that share what is left of the row.
float half_width();

/// Shows a tooltip once the pointer has rested on the last item.
void tooltip(FunctionRef<void()> content);
void hint(std::string_view text);

enum class Look : uint8_t { Plain, Flat, Chosen, Disabled };

bool button(const std::string& name, std::string_view label, Look look = Look::Plain, float width = 0);
bool icon_button(const std::string& name, Icon icon, Look look = Look::Flat);
/// A card's heading, with a cross that is named `name`. Returns whether the cross was clicked.
bool title_row(const std::string& name, std::string_view title, ImU32 colour = ink::kText);
/// A row that folds what follows it. Returns whether it was clicked.
bool fold(const std::string& name, std::string_view label, std::string_view remark, bool open, float width);

/// Returns true on Enter. `focus` gives it the keyboard.
bool text_field(const std::string& name, const char* placeholder, std::string& text, float width,
                bool focus = false);

}  // namespace throng::ui
