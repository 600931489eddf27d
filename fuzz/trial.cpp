#include "fuzz/trial.hpp"

#include <stdexcept>

#include "core/error.hpp"
#include "io/snapshot.hpp"

namespace throng::fuzz {
namespace {

constexpr double kMostOfKind = 300;

void require_few(double count, double most = kMostOfKind) {
    if (count > most) throw InputError("too heavy to fuzz");
}

void require_light_setup(const Scenario& scenario) {
    require_light(scenario.params);
    for (const PlaceBoids& flock : scenario.boids.flocks) require_few(flock.count);
    for (const Crowd& crowd : scenario.walkers.crowds) require_few(crowd.count + crowd.rate);
    for (const Event& event : scenario.events) require_light(event.command);
    for (const RecordedCommand& recorded : scenario.recording.commands) require_light(recorded.command);
}

void read_all_of(Simulation& simulation) {
    Messages violations;
    simulation.check(violations);
    simulation.figures();
    simulation.take_warnings();
    simulation.scenario();
    simulation.waves().exposure();
    std::vector<Body> bodies;
    for (size_t kind = 0; kind < kAgentKindNames.size(); ++kind)
        simulation.append_bodies(static_cast<AgentKind>(kind), Box::everywhere(), bodies);
}

void require_snapshot_to_open(Simulation& simulation) {
    try {
        Simulation copy(scenario_in_snapshot(
                            {.contents = snapshot_contents(simulation.origin(), bytes_of(simulation), {})}),
                        {.backend = WaveBackend::Cpu});
        if (copy.hash() != simulation.hash()) throw std::logic_error("a snapshot changes the hash");
    } catch (const InputError& error) {
        throw std::logic_error(fmt::format("a sound snapshot is refused: {}", error.what()));
    }
}

}  // namespace

void require_light(const Params& params) {
    for (const int count : {params.traffic.vehicles, params.boids.count, params.walkers.count})
        require_few(count);
    require_few(params.lizards.count, 20);
    if (params.world.generate == Generator::Grid) require_few(params.world.blocks, 3);
    if (params.world.generate == Generator::Town) require_few(params.world.size.x + params.world.size.y, 900);
}

void require_light(const Command& command) {
    if (const auto* flock = command_as<PlaceBoids>(command)) require_few(flock->count);
}

void put_on_trial(Scenario scenario, int steps, bool is_from_snapshot) {
    require_light_setup(scenario);
    Simulation simulation(std::move(scenario), {.backend = WaveBackend::Cpu});
    std::optional<Timeline> replay;
    if (simulation.origin().recording.last_step > 0) replay.emplace(simulation);
    for (int i = 0; i < steps; ++i) {
        require_light(simulation.params());
        replay ? replay->step() : simulation.step();
    }
    read_all_of(simulation);
    if (replay) replay->seek(replay->first_step());
    if (!is_from_snapshot) require_snapshot_to_open(simulation);
}

}  // namespace throng::fuzz
