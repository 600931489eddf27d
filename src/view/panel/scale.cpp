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

double round_above(double value) {
    const double power = power_of_ten_below(value);
    for (const double factor : {1.0, 1.5, 2.0, 3.0, 5.0}) {
        if (factor * power >= value) return factor * power;
    }
    return 10 * power;
}

}  // namespace throng::ui
