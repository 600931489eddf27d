#include "cli/console.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>

namespace throng {
namespace {

std::atomic<bool> was_interrupted{false};

bool on_terminal() {
    static const bool terminal = isatty(STDERR_FILENO) != 0;
    return terminal;
}

void erase_line() {
    if (on_terminal()) std::fputs("\r\x1b[K", stderr);
}

std::string progress_text(double share, double elapsed) {
    if (share < 0) return fmt::format("{:.0f} s so far", elapsed);
    constexpr int kWidth = 24;
    const int filled = std::clamp(static_cast<int>(share * kWidth), 0, kWidth);
    const std::string left =
        share > 0.01 ? fmt::format(", {:.0f} s left", elapsed * (1 - share) / share) : "";
    return fmt::format("[{:<{}}] {:3.0f}%{}", std::string(static_cast<size_t>(filled), '='), kWidth,
                       100 * share, left);
}

}  // namespace

ProgressBar::~ProgressBar() {
    erase_line();
}

void ProgressBar::show(std::string_view doing, double share) {
    const double elapsed = std::chrono::duration<double>(Clock::now() - start_).count();
    if (elapsed < next_second_) return;
    next_second_ = elapsed + (on_terminal() ? 0.1 : 5);
    erase_line();
    fmt::print(stderr, "{} {}{}", doing, progress_text(share, elapsed), on_terminal() ? "" : "\n");
}

void say(std::string_view line) {
    erase_line();
    fmt::print(stderr, "{}\n", line);
}

void say_warnings(const Messages& warnings) {
    for (const std::string& warning : warnings) say("warning: " + warning);
}

void catch_interrupts() {
    struct sigaction action{};
    action.sa_handler = [](int /*signal*/) { was_interrupted = true; };
    action.sa_flags = SA_RESETHAND | SA_RESTART;  // a second one ends the program at once
    sigaction(SIGINT, &action, nullptr);
    sigaction(SIGTERM, &action, nullptr);
}

bool interrupted() {
    return was_interrupted;
}

}  // namespace throng
