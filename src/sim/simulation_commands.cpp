// How commands, from outside or from the scenario's script, reach the systems.
#include <algorithm>

#include "core/machine.hpp"
#include "core/overloaded.hpp"
#include "sim/memory.hpp"
#include "sim/simulation.hpp"
#include "sim/validate.hpp"
#include "world/obstacle_edits.hpp"

namespace throng {
namespace {

/// The ids of the boids in and near the disc of a command that erases them, in order.
std::vector<uint32_t> boids_at_stake(const Simulation& simulation, const Command& command) {
    const auto* disc =
        std::holds_alternative<BoidCommand>(command) ? command_as<EraseAgents>(command) : nullptr;
    if (!disc) return {};
    const World& world = simulation.world();
    std::vector<Body> bodies;
    simulation.append_bodies(AgentKind::Boid,
                             world.wrap ? Box::everywhere() : Box::around(disc->at, disc->radius), bodies);
    std::vector<uint32_t> ids(bodies.size());
    std::ranges::transform(bodies, ids.begin(), &Body::id);
    std::ranges::sort(ids);
    return ids;
}

/// `after` is `before` with some items left out. Returns those.
template <class Item>
std::vector<Item> missing_from(const std::vector<Item>& after, const std::vector<Item>& before) {
    std::vector<Item> missing;
    auto next = after.begin();
    for (const Item& item : before) {
        if (next != after.end() && *next == item) {
            ++next;
        } else {
            missing.push_back(item);
        }
    }
    return missing;
}

/// Returns whether the command is one that adds or erases obstacles.
bool put_off(const Command& command, ObstacleEdits& edits) {
    if (const auto* rock = std::get_if<AddRock>(&command)) {
        edits.add(rock->rock);
    } else if (const auto* wall = std::get_if<AddWall>(&command)) {
        edits.add(walls_along(wall->points, wall->surface));
    } else if (const auto* disc = std::get_if<EraseObstacles>(&command)) {
        edits.erase(disc->at, disc->radius);
    } else {
        return false;
    }
    return true;
}

}  // namespace

void Simulation::apply(const Command& command) {
    validate(command);
    const uint32_t next_boid = boids_.next_id();
    const std::vector<uint32_t> boids = boids_at_stake(*this, command);
    const size_t lizards = lizards_.count();
    const std::vector<Point> homes =
        std::holds_alternative<LizardCommand>(command) ? lizards_.homes() : std::vector<Point>();
    std::optional<Params> tuned;
    if (const auto changes = param_changes_in(command); !changes.empty())
        change_params(tuned.emplace(tuning_.params()), changes);
    execute(command);
    if (tuned) tuning_.params() = std::move(*tuned);
    tuning_.note(command, next_boid);
    tuning_.note_erased_boids(missing_from(boids_at_stake(*this, command), boids));
    if (lizards_.count() < lizards)
        tuning_.note_erased_lizards(lizards - lizards_.count(), missing_from(lizards_.homes(), homes));
}

void Simulation::run_script() {
    // The clock is a sum of steps, and may fall a rounding error short of an event's time.
    const double now = tick_.time + tick_.dt * kClockTolerance;
    ObstacleEdits edits;
    for (; next_event_ < origin_.events.size() && origin_.events[next_event_].time <= now; ++next_event_) {
        const Command& command = origin_.events[next_event_].command;
        if (put_off(command, edits)) continue;
        edits.apply_to(world_.obstacles);
        execute(command);
    }
    edits.apply_to(world_.obstacles);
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
