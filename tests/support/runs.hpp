// Whole simulations, for the tests that link throng_io.
#pragma once

#include "io/input.hpp"
#include "io/results/summary.hpp"
#include "sim/simulation.hpp"

namespace throng::test {

inline LoadOptions with_settings(const std::vector<SetParam>& settings) {
    LoadOptions options;
    for (const SetParam& setting : settings) options.overrides.push_back({setting, setting.key});
    return options;
}

inline Simulation simulation_of(std::string_view scenario_text, WaveBackend backend = WaveBackend::Cpu) {
    return Simulation(load_text(scenario_text, "test.toml", {}), {.backend = backend});
}

/// A scene or a file, with its waves on the CPU.
inline Simulation on_the_cpu(const std::string& input, const std::vector<SetParam>& settings = {}) {
    return Simulation(load_input(input, with_settings(settings)), {.backend = WaveBackend::Cpu});
}

inline void run_steps(Simulation& simulation, int steps) {
    for (int step = 0; step < steps; ++step) simulation.step();
}

/// Stops at the first step that breaks an invariant, and returns what it broke.
inline Messages run_checked(Simulation& simulation, double seconds) {
    Messages violations;
    const double end = simulation.tick().time + seconds - simulation.tick().dt / 2;
    while (violations.empty() && simulation.tick().time < end) {
        simulation.step();
        simulation.check(violations);
    }
    return violations;
}

/// A number of the summary, such as "traffic.arrived".
inline double figure_of(const Simulation& simulation, std::string_view name) {
    return number_named(flattened(simulation.figures()), name);
}

inline std::vector<Body> bodies_of(const Simulation& simulation, AgentKind kind) {
    std::vector<Body> bodies;
    simulation.append_bodies(kind, Box::everywhere(), bodies);
    return bodies;
}

}  // namespace throng::test
