#include "cli/run_length.hpp"

#include "core/error.hpp"

namespace throng {
namespace {

constexpr double kLongestRun = 1e7;  // s
constexpr uint64_t kMostRunSteps = INT32_MAX;

}  // namespace

void declare_length_options(Subcommand& command, LengthOptions& options) {
    command.number("--seconds", "S", &options.seconds,
                   {.unit = "s",
                    .min = 0,
                    .max = kLongestRun,
                    .help = "Simulated time to run for (default: the input's own, else 60)"});
    command.number("--steps", "N", &options.steps,
                   {.min = 0, .max = kMostRunSteps, .help = "Steps to run for, in place of --seconds"});
}

RunLength::RunLength(const LengthOptions& options, Simulation& simulation)
    : start_(simulation.tick()), seconds_(options.seconds), steps_(options.steps) {
    if (seconds_ >= 0 && steps_ >= 0) throw InputError("give --seconds or --steps, not both");
    if (seconds_ < 0 && steps_ < 0) take_own_length(simulation);
    const double steps =
        steps_ >= 0 ? static_cast<double>(steps_) : std::ceil(seconds_ / start_.dt - kClockTolerance);
    if (steps <= kMostRunSteps && (steps - 1) * start_.dt < kLongestRun) return;
    const std::string excess =
        fmt::format("{:.0f} steps of {:.6g} s are beyond the limit of a run, which is {} steps and {:.0f} s",
                    steps, start_.dt, kMostRunSteps, kLongestRun);
    if (options.seconds >= 0) throw InputError("--seconds {}: {}", options.seconds, excess);
    simulation.warn(excess + "; this one ends there");
}

void RunLength::take_own_length(const Simulation& simulation) {
    const Params& params = simulation.params();
    if (const uint64_t recorded = simulation.origin().recording.last_step; recorded > start_.step) {
        steps_ = static_cast<int64_t>(recorded - start_.step);
    } else if (params.seconds > 0) {
        // A snapshot from within a scenario of some length of its own runs to that scenario's end.
        const double left = params.begin + params.seconds - start_.time;
        seconds_ = params.seconds != Params{}.seconds && left > start_.dt / 2 ? left : params.seconds;
    } else if (params.traffic.vehicles > 0 || params.traffic.trips_per_hour > 0 || params.walkers.count > 0) {
        throw InputError(
            "seconds = 0 runs until every trip has ended, which a kept population never does: give "
            "--seconds");
    }
}

bool RunLength::over(const Simulation& simulation) const {
    const Tick& now = simulation.tick();
    const auto has_lasted = [&](double seconds) {
        return now.time + now.dt * kClockTolerance >= start_.time + seconds;
    };
    if (now.step - start_.step >= kMostRunSteps || has_lasted(kLongestRun)) return true;
    if (steps_ >= 0) return now.step - start_.step >= static_cast<uint64_t>(steps_);
    if (seconds_ >= 0) return has_lasted(seconds_);
    return simulation.traffic().finished(simulation.params().traffic) && simulation.walkers().finished();
}

double RunLength::share_done(const Simulation& simulation) const {
    const Tick& now = simulation.tick();
    if (steps_ > 0) return static_cast<double>(now.step - start_.step) / static_cast<double>(steps_);
    return seconds_ > 0 ? (now.time - start_.time) / seconds_ : -1;
}

}  // namespace throng
