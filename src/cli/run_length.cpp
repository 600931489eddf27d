#include "cli/run_length.hpp"

#include "core/error.hpp"

namespace throng {

void declare_length_options(Subcommand& command, LengthOptions& options) {
    command.number("--seconds", "S", &options.seconds,
                   {.unit = "s",
                    .min = 0,
                    .max = 1e7,
                    .help = "Simulated time to run for (default: the input's own, else 60)"});
    command.number("--steps", "N", &options.steps,
                   {.min = 0, .max = INT32_MAX, .help = "Steps to run for, in place of --seconds"});
}

RunLength::RunLength(const LengthOptions& options, const Simulation& simulation)
    : start_(simulation.tick()), seconds_(options.seconds), steps_(options.steps) {
    if (seconds_ >= 0 && steps_ >= 0) throw InputError("give --seconds or --steps, not both");
    if (seconds_ >= 0 || steps_ >= 0) return;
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
    if (steps_ >= 0) return now.step - start_.step >= static_cast<uint64_t>(steps_);
    if (seconds_ >= 0) return now.time + now.dt * kClockTolerance >= start_.time + seconds_;
    return simulation.traffic().finished(simulation.params().traffic) && simulation.walkers().finished();
}

double RunLength::share_done(const Simulation& simulation) const {
    const Tick& now = simulation.tick();
    if (steps_ > 0) return static_cast<double>(now.step - start_.step) / static_cast<double>(steps_);
    return seconds_ > 0 ? (now.time - start_.time) / seconds_ : -1;
}

}  // namespace throng
