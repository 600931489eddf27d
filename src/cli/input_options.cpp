#include "cli/input_options.hpp"

#include "cli/console.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "crowd/instruction_set.hpp"

namespace throng {
namespace {

Override parse_setting(const std::string& typed) {
    const size_t equals = typed.find('=');
    if (equals == std::string::npos) throw InputError("--set {}: write it as KEY=VALUE", typed);
    std::string_view value = trimmed(std::string_view(typed).substr(equals + 1));
    if (value.size() >= 2 && value.starts_with('"') && value.ends_with('"'))
        value = value.substr(1, value.size() - 2);
    return {{std::string(trimmed(typed.substr(0, equals))), std::string(value)}, "--set " + typed};
}

}  // namespace

void declare_input_options(Subcommand& command, InputOptions& options) {
    command.text(
        "INPUT", "", options.input,
        fmt::format(
            "A scenario, an OpenStreetMap or SUMO file, a snapshot, or a built-in scene (default: {})",
            options.input));
    command.options.push_back(
        {"--set", "KEY=VALUE", "Any scenario key; 'throng params' lists them. Repeatable",
         [&options](const std::string& typed) { options.overrides.push_back(parse_setting(typed)); }, true});
    const auto shorthand = [&](const char* name, const char* value, const char* key, const char* help) {
        command.options.push_back({name, value, help, [&options, name, key](const std::string& typed) {
                                       options.overrides.push_back(
                                           {{key, typed}, fmt::format("{} {}", name, typed)});
                                   }});
    };
    shorthand("--dt", "S", "dt", "Simulated seconds in one step (default: the input's, else 1/60)");
    shorthand("--seed", "N", "seed", "The seed of all random numbers");
    shorthand("--vehicles", "N", "traffic.vehicles", "Vehicles to keep on the road");
    shorthand("--boids", "N", "boids.count", "Number of boids");
    shorthand("--walkers", "N", "walkers.count", "Number of strolling walkers");
    shorthand("--lizards", "N", "lizards.count", "Number of lizards");
}

void declare_hardware_options(Subcommand& command, WaveHardware& hardware) {
    command.choice("--waves", hardware.backend, kWaveBackendNames, "Where waves are computed");
    command.text("--device", "N|NAME", hardware.device_choice,
                 "The Vulkan device; 'throng devices' lists them");
    command.options.push_back(
        {"--simd", "SET", "Pin the instruction set, such as avx2, to get the same hash on another processor",
         [](const std::string& typed) { pin_instruction_set(typed); }});
}

void declare_machine_options(Subcommand& command, MachineOptions& options) {
    command.number("--threads", "N", &options.threads, kThreadRange);
    declare_hardware_options(command, options.hardware);
}

Scenario load_with_progress(const InputOptions& options) {
    ProgressBar bar;
    return load_input(options.input, {options.overrides,
                                      [&](std::string_view doing, double share) { bar.show(doing, share); }});
}

}  // namespace throng
