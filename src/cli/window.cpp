// throng [INPUT]: the window.
#include "view/window/window.hpp"

#include "cli/input_options.hpp"
#include "core/error.hpp"
#include "io/files.hpp"
#include "io/results/results.hpp"

namespace throng {
namespace {

struct WindowCommandOptions {
    InputOptions input;
    MachineOptions machine;
    WindowOptions window;
};

ExitStatus open_window(const WindowCommandOptions& options) {
    WindowOptions window = options.window;
    window.input = options.input.input;
    window.overrides = options.input.overrides;
    window.threads = options.machine.threads;
    window.hardware = options.machine.hardware;
    if (!window.status_file.empty()) require_writable(window.status_file);
#ifdef THRONG_WINDOW
    Scenario scenario = load_with_progress(options.input);
    refuse_to_replace(scenario.input_files, window.status_file);
    run_window(std::move(scenario), window);
    return Success;
#else
    throw InputError(
        "this Throng was built without its window: use 'throng run', or build with THRONG_WINDOW");
#endif
}

}  // namespace

Subcommand window_command() {
    const auto options = std::make_shared<WindowCommandOptions>();
    WindowOptions& window = options->window;
    Subcommand command{"window", "Open the window, to watch, tune and drive; F1 lists its keys"};
    declare_input_options(command, options->input);
    declare_machine_options(command, options->machine);
    command.number("--size", "W,H", &window.size,
                   {.min = 560, .max = 16384, .help = "The window's size (default: 1280,720)"});
    command.number("--scale", "X", &window.scale,
                   {.min = 0.5, .max = 4, .help = "Size of text and controls (default: as the screen asks)"});
    command.flag("--paused", window.paused, "Start paused");
    command.text("--status", "FILE", window.status_file,
                 "Keep FILE up to date with the window's controls and state, for scripts");
    run_in_arena(command, options, open_window);
    return command;
}

}  // namespace throng
