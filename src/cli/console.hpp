// Standard error: progress, warnings, and the Ctrl-C that comes from the same terminal.
#pragma once

#include <chrono>
#include <string_view>

#include "core/report.hpp"

namespace throng {

/// Appears only once the work has taken a second. In a log it is a plain line every few seconds.
class ProgressBar {
public:
    ProgressBar() = default;
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;
    ~ProgressBar();

    /// `share` is from 0 to 1, or negative if the end is not known.
    void show(std::string_view doing, double share);

private:
    using Clock = std::chrono::steady_clock;

    Clock::time_point start_ = Clock::now();
    double next_second_ = 1;
};

/// One line, clear of any progress bar.
void say(std::string_view line);
void say_warnings(const Messages& warnings);

/// From now on the first SIGINT or SIGTERM only sets what interrupted() returns.
void catch_interrupts();
bool interrupted();

}  // namespace throng
