// throng check: says what an input holds, and proves that it can start.
#include <fmt/core.h>

#include "cli/console.hpp"
#include "cli/input_options.hpp"

namespace throng {
namespace {

struct CheckOptions {
    InputOptions input;
    MachineOptions machine;
    bool all_ids = false;
};

void print_contents(const Simulation& simulation) {
    const World& world = simulation.world();
    const RoadNetwork& network = world.map->network;
    fmt::print("{}: x from {:.0f} to {:.0f} m, y from {:.0f} to {:.0f} m\n", simulation.origin().name,
               world.bounds.min.x, world.bounds.max.x, world.bounds.min.y, world.bounds.max.y);
    if (!network.roads.empty()) {
        fmt::print("{} roads with {:.1f} km of lane, {} junctions, {} signal plans; traffic keeps {}\n",
                   network.roads.size(), network.lane_kilometres(), network.junctions.size(),
                   network.plans.size(), network.side == DrivingSide::Left ? "left" : "right");
    }
    fmt::print("{} buildings, {} wall segments, {} rocks\n", world.obstacles.buildings().size(),
               world.obstacles.placed_walls().size(), world.obstacles.rocks().size());
    fmt::print("{} vehicles, {} scheduled departures, {} boids, {} walkers, {} lizards, {} scripted events\n",
               simulation.params().traffic.vehicles, simulation.origin().traffic.departures.size(),
               simulation.boids().count(), simulation.walkers().count(), simulation.lizards().count(),
               simulation.origin().events.size());
}

ExitStatus check_input(const CheckOptions& options) {
    constexpr size_t kFewIds = 8;
    const Simulator simulator =
        start_simulator(load_with_progress(options.input), {.backend = WaveBackend::Cpu});
    Simulation& simulation = simulator.internals().simulation;
    print_contents(simulation);
    const Map& map = *simulation.world().map;
    if (!map.report.notes.empty())
        fmt::print("\n{}", map.report.to_text(options.all_ids ? SIZE_MAX : kFewIds));
    if (!map.attribution.empty()) fmt::print("\n{}\n", map.attribution);
    say_warnings(simulation.take_warnings());
    say_warnings(simulation.traffic().departures_without_route(simulation.params().traffic));
    return Success;
}

}  // namespace

Subcommand check_command() {
    const auto options = std::make_shared<CheckOptions>();
    Subcommand command{"check",
                       "Say what was read from an input, what was guessed, repaired and left out, and which "
                       "flows have no route"};
    declare_input_options(command, options->input);
    declare_machine_options(command, options->machine);
    command.flag("--all", options->all_ids, "List every OpenStreetMap id, not only the first few");
    run_in_arena(command, options, check_input);
    return command;
}

}  // namespace throng
