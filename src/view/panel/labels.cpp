#include "view/panel/labels.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace throng::ui {
namespace {

std::string with_thousands(std::string digits) {
    const size_t first = digits.starts_with('-') ? 1 : 0;
    for (size_t end = digits.size(); end > first + 3; end -= 3) digits.insert(end - 3, ",");
    return digits;
}

}  // namespace

std::string quantity_text(double value, std::string_view unit) {
    constexpr double kLongest = 1e10;
    const double size = std::abs(value);
    std::string text = size >= 100 && size < kLongest ? with_thousands(fmt::format("{:.0f}", value))
                                                      : fmt::format("{:.3g}", value);
    if (std::isinf(value)) text = "∞";
    return unit.empty() ? text : fmt::format("{} {}", text, unit);
}

std::string clock_text(double seconds) {
    const auto tenths = static_cast<long long>(std::floor(seconds * 10 + 1e-6));
    const long long minutes = tenths / 600;
    const std::string tail = fmt::format("{:02}.{}", tenths / 10 % 60, tenths % 10);
    if (minutes < 60) return fmt::format("{}:{}", minutes, tail);
    return fmt::format("{}:{:02}:{}", minutes / 60, minutes % 60, tail);
}

std::string tail_of(std::string_view text, size_t bytes) {
    if (text.size() <= bytes) return std::string(text);
    text.remove_prefix(text.size() - bytes);
    const auto is_within_character = [](unsigned char byte) { return byte >> 6U == 2; };
    return "…" + std::string(std::ranges::find_if_not(text, is_within_character), text.end());
}

std::string label_of(std::string_view name) {
    std::string label(name);
    std::ranges::replace(label, '_', ' ');
    std::ranges::replace(label, '.', ' ');
    if (!label.empty() && label[0] >= 'a' && label[0] <= 'z') label[0] += 'A' - 'a';
    return label;
}

}  // namespace throng::ui
