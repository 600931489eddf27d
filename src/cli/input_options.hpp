// The options that say what to simulate and on what, which most commands share.
#pragma once

#include "api/internals.hpp"
#include "cli/subcommand.hpp"
#include "core/parallel.hpp"
#include "io/input.hpp"

namespace throng {

constexpr ParamInfo kThreadRange{.min = 1, .max = 1024, .help = "Threads to use (default: one a core)"};

struct MachineOptions {
    int threads = 0;  ///< 0 is one a core
    WaveHardware hardware;
};

struct InputOptions {
    std::string input = "town";
    std::vector<Override> overrides;
};

/// INPUT, --set, --seed, --dt and the populations.
void declare_input_options(Subcommand& command, InputOptions& options);
/// --waves, --device and --simd.
void declare_hardware_options(Subcommand& command, WaveHardware& hardware);
/// Those and --threads.
void declare_machine_options(Subcommand& command, MachineOptions& options);

/// Shows the progress of a long load.
Scenario load_with_progress(const InputOptions& options);

/// Gives `command` a `run` that calls `work`, in an arena of as many threads as `machine` says by then.
template <class Options>
void run_in_arena(Subcommand& command, std::shared_ptr<Options> options, ExitStatus (*work)(const Options&)) {
    command.run = [options = std::move(options), work] {
        ExitStatus status = Success;
        with_threads(options->machine.threads, [&] { status = work(*options); });
        return status;
    };
}

}  // namespace throng
