// Numbers and names as people read them.
#pragma once

#include <string>
#include <string_view>

namespace throng::ui {

/// About three digits, thousands set apart: "12,500 m", "0.0125".
std::string quantity_text(double value, std::string_view unit = {});
/// "0:07.5", "1:02:03.0".
std::string clock_text(double seconds);
/// `text`, or "…" and as many of its last characters as take `bytes`.
std::string tail_of(std::string_view text, size_t bytes);

/// "brake_distance" as "Brake distance".
std::string label_of(std::string_view name);

}  // namespace throng::ui
