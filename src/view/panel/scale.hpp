// The scale of a slider, and the round end of a chart's axis.
#pragma once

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

/// The smallest of 1, 1.5, 2, 3 or 5 times a power of ten that is at least `value`, which is positive.
double round_above(double value);

}  // namespace throng::ui
