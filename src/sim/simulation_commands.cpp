// How commands, from outside or from the scenario's script, reach the systems.
#include <algorithm>

#include "core/machine.hpp"
#include "core/overloaded.hpp"
#include "sim/memory.hpp"
#include "sim/simulation.hpp"
#include "sim/validate.hpp"

namespace throng {
void Simulation::apply(const Command& command) {
    validate(command);
    const size_t boids_before = boids_.count();
    const size_t lizards_before = lizards_.count();
    Params tuned = tuning_.params();
    change_params(tuned, param_changes_in(command));
    execute(command);

    tuning_.params() = std::move(tuned);
    tuning_.note(command);
    if (boids_.count() < boids_before) tuning_.note_erased_boids(boids_before - boids_.count());
    if (lizards_.count() < lizards_before) tuning_.note_erased_lizards(lizards_before - lizards_.count());
}

void Simulation::run_script() {
    // The clock is a sum of steps, and may fall a rounding error short of an event's time.
    const double now = tick_.time + tick_.dt * kClockTolerance;
    for (; next_event_ < origin_.events.size() && origin_.events[next_event_].time <= now; ++next_event_) {
        execute(origin_.events[next_event_].command);
    }
}

void Simulation::execute(const Command& command) {
    Obstacles& obstacles = world_.obstacles;
    std::visit(
        Overloaded{[&](const SetParam& change) { set_params({&change, 1}); },
                   [&](const SetParams& all) { set_params(all.changes); },
                   [&](const AddRock& add) { obstacles.add({&add.rock, 1}, {}); },
                   [&](const AddWall& add) { obstacles.add({}, walls_along(add.points, add.surface)); },
                   [&](const EraseObstacles& erase) { obstacles.erase(erase.at, erase.radius); },
                   [&](const ReplaceObstacles& all) { obstacles.replace(all.rocks, all.walls); },
                   [&](const SetOutsideBodies& outside) { outside_bodies_ = outside.bodies; },
                   [&](const TrafficCommand& own) { traffic_.apply(world_, params_.traffic, own, tick_); },
                   [&](const BoidCommand& own) { boids_.apply(world_, params_.boids, own, tick_); },
                   [&](const WalkerCommand& own) { walkers_.apply(world_, params_.walkers, own, tick_); },
                   [&](const WaveCommand& own) { waves_.apply(own, tick_); },
                   [&](const LizardCommand& own) { lizards_.apply(world_, params_.lizards, own); },
                   [&](const PlayerCommand& own) { player_.apply(world_, params_.player, own); }},
        command);
}

void Simulation::set_params(std::span<const SetParam> changes) {
    const ParamTable table = table_of(params_);
    std::vector<SetParam> live;
    for (const SetParam& change : changes) {
        if (!table.at(change.key).info().restart) live.push_back(change);
    }
    Params changed = params_;
    change_params(changed, live);
    if (std::ranges::any_of(live, is_population, &SetParam::key))
        require_memory_for(changed, params_, available_memory_bytes());
    params_ = std::move(changed);
    tick_.dt = params_.dt;
}

}  // namespace throng
