#pragma once

#include "cli/input_options.hpp"

namespace throng {

struct SoakLength {
    double minutes = 30;  ///< of wall time; one seed is always run to its end
    double seconds_a_seed = 120;
};

/// Runs one seed after another under --check, with random edits, until one fails or the time is up.
ExitStatus soak(InputOptions input, const WaveHardware& hardware, const SoakLength& length);

}  // namespace throng
