// Numbers as people read them: the scale of a slider, round figures, and their text.
#pragma once

#include <string>
#include <string_view>

namespace throng::ui {

/// Maps a range onto a slider's length, from 0 to 1.
struct SliderScale {
    double min = 0;
    double max = 1;
    bool logarithmic = false;  ///< a range that starts at 0 is linear very near it
    bool whole = false;

    double share_of(double value) const;
    /// Rounded to the digits that a hand can set; the ends are exact.
    double value_at(double share) const;
};

/// The largest of 1, 2 or 5 times a power of ten that is at most `value`, which is positive.
double round_below(double value);
/// The smallest such number, or 3 or 1.5 times a power of ten, that is at least `value`.
double round_above(double value);

/// About three digits, thousands set apart: "12,500 m", "0.0125".
std::string quantity_text(double value, std::string_view unit = {});
/// "0:07.5", "1:02:03.0".
std::string clock_text(double seconds);
/// "brake_distance" as "Brake distance".
std::string label_of(std::string_view name);

}  // namespace throng::ui
