#include "view/panel/scale.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/text.hpp"

namespace throng::ui {
namespace {

/// The distance from the range's start over which a logarithmic scale is still about linear.
double knee_of(const SliderScale& scale) {
    constexpr double kDecadesFromZero = 1e-4;
    if (scale.min > 0) return scale.min;
    return scale.whole ? 1 : (scale.max - scale.min) * kDecadesFromZero;
}

double power_of_ten_below(double value) {
    return std::pow(10, std::floor(std::log10(value)));
}

std::string with_thousands(std::string digits) {
    const size_t first = digits.starts_with('-') ? 1 : 0;
    for (size_t end = digits.size(); end > first + 3; end -= 3) digits.insert(end - 3, ",");
    return digits;
}

}  // namespace

double SliderScale::share_of(double value) const {
    if (max <= min) return 0;
    const double along = std::clamp(value, min, max) - min;
    if (!logarithmic) return along / (max - min);
    return std::log1p(along / knee_of(*this)) / std::log1p((max - min) / knee_of(*this));
}

double SliderScale::value_at(double share) const {
    if (share <= 0 || max <= min) return min;
    if (share >= 1) return max;
    double value = 0;
    if (logarithmic) {
        value = min + knee_of(*this) * std::expm1(share * std::log1p((max - min) / knee_of(*this)));
    } else {
        const double step = power_of_ten_below((max - min) / 500);
        value = std::round((min + share * (max - min)) / step) * step;
    }
    // Through text, so that 0.3 is saved as 0.3 and not as 0.30000000000000004.
    value = parse_number(fmt::format("{:.{}g}", value, logarithmic ? 3 : 9)).value_or(value);
    return std::clamp(whole ? std::round(value) : value, min, max);
}

double round_below(double value) {
    const double power = power_of_ten_below(value);
    for (const double factor : {5.0, 2.0}) {
        if (factor * power <= value) return factor * power;
    }
    return power;
}

double round_above(double value) {
    const double power = power_of_ten_below(value);
    for (const double factor : {1.0, 1.5, 2.0, 3.0, 5.0}) {
        if (factor * power >= value) return factor * power;
    }
    return 10 * power;
}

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

std::string label_of(std::string_view name) {
    std::string label(name);
    std::ranges::replace(label, '_', ' ');
    std::ranges::replace(label, '.', ' ');
    if (!label.empty() && label[0] >= 'a' && label[0] <= 'z') label[0] += 'A' - 'a';
    return label;
}

}  // namespace throng::ui
