#include "cli/soak.hpp"

#include "cli/console.hpp"
#include "core/error.hpp"
#include "core/machine.hpp"
#include "sim/random_edit.hpp"

namespace throng {
namespace {

constexpr uint64_t kStepsBetweenEdits = 40;

/// Appends each thing that it does to `log`, and returns the first violations.
Messages soak_one_seed(Simulation& simulation, double seconds, Messages& log) {
    const double end = simulation.tick().time + seconds;
    Messages violations;
    while (violations.empty() && simulation.tick().time < end && !interrupted()) {
        if (simulation.tick().step % kStepsBetweenEdits == 0) {
            const RandomEdit edit = random_edit(simulation);
            log.push_back(fmt::format("  at {:.2f} s: {}", simulation.tick().time, edit.description));
            try {
                simulation.apply(edit.command);
            } catch (const InputError&) {
                log.back() += " (refused)";
            }
        }
        simulation.step();
        simulation.check(violations);
        simulation.take_warnings();
    }
    return violations;
}

void report_failure(const Simulation& simulation, const Messages& violations, const Messages& log) {
    constexpr size_t kShown = 10;
    for (const std::string& violation : std::span(violations).first(std::min(kShown, violations.size()))) {
        say(fmt::format("violation at {:.2f} s: {}", simulation.tick().time, violation));
    }
    say("the last changes before it:");
    for (const std::string& line : std::span(log).last(std::min(kShown, log.size()))) say(line);
    say(fmt::format("to reproduce it, run the same command with --seed {} --minutes 0",
                    simulation.tick().seed));
}

}  // namespace

ExitStatus soak(InputOptions input, const WaveHardware& hardware, const SoakLength& length) {
    if (input.input.empty()) input.input = InputOptions{}.input;
    fmt::print("{:>10} {:>8} {:>8} {:>7}  result\n", "seed", "steps", "changes", "MB");
    const size_t given = input.overrides.size();
    for (double spent = 0; spent <= length.minutes * 60 && !interrupted();) {
        const Simulator simulator = start_simulator(load_with_progress(input), hardware);
        Simulation& simulation = simulator.internals().simulation;
        const uint64_t seed = simulation.tick().seed;
        fmt::print("{:>10} ", seed);  // first, so that a crash leaves its seed behind
        std::fflush(stdout);
        Messages log;
        Messages violations;
        spent += seconds_of([&] { violations = soak_one_seed(simulation, length.seconds_a_seed, log); });
        reset_peak_memory();
        fmt::print("{:>8} {:>8} {:>7.0f}  {}\n", simulation.tick().step, log.size(),
                   static_cast<double>(resident_memory_bytes()) / kBytesPerMegabyte,
                   violations.empty() ? "clean" : "FAILED");
        std::fflush(stdout);
        if (!violations.empty()) {
            report_failure(simulation, violations, log);
            return RunFailed;
        }
        input.overrides.resize(given);
        input.overrides.push_back({{"seed", static_cast<double>((seed + 1) % INT32_MAX)}, "the next seed"});
    }
    return Success;
}

}  // namespace throng
