// The step, and the state as a whole.
#include "sim/simulation.hpp"

#include <utility>

#include "core/machine.hpp"
#include "player/placement.hpp"
#include "sim/memory.hpp"
#include "sim/validate.hpp"

namespace throng {
namespace {

template <class Range>
void append(std::vector<std::ranges::range_value_t<Range>>& all, const Range& more) {
    all.insert(all.end(), more.begin(), more.end());
}

Params validated(const Params& params) {
    validate(params);
    require_memory_for(params, {}, available_memory_bytes());
    return params;
}

}  // namespace

Simulation::Simulation(Scenario scenario, WaveHardware hardware)
    : origin_(std::move(scenario)),
      params_(validated(origin_.params)),
      tuning_(origin_),
      world_(furnished_world(origin_)),
      tick_{.time = params_.begin, .dt = params_.dt, .seed = static_cast<uint64_t>(params_.seed)},
      traffic_(world_, params_.traffic, origin_.traffic, tick_.seed),
      boids_(world_, params_.boids, origin_.boids, tick_.seed),
      walkers_(world_, params_.walkers, origin_.walkers, tick_.seed),
      lizards_(world_, params_.lizards, tick_.seed),
      player_(world_, params_.player),
      waves_(origin_.waves, std::move(hardware)),
      warnings_(origin_.warnings) {
    if (!origin_.saved_state.empty()) {
        refuse_damage([&] {
            warn_of_unknown(restore(*this, origin_.saved_state), warnings_);
            validate(params_);
            validate_setup(this->scenario());
        });
    }
    if (!origin_.overrides.changes.empty()) apply(origin_.overrides);
    run_script();
}

void Simulation::step() {
    lizards_.step(world_, params_.lizards, tick_, times_);
    begin_waves();  // a device works on them while the stages below run
    move_player();

    bodies_ = outside_bodies_;
    player_.append_bodies(params_.player, Box::everywhere(), bodies_);
    move_traffic();
    move_walkers();
    if (boids_.count() > 0 && !params_.boids.flying) {
        times_.run("boids.vehicles", [&] {
            traffic_.append_bodies(world_, params_.traffic, Box::everywhere(), bodies_);
            std::erase_if(bodies_, [](const Body& body) { return body.layer != 0; });
        });
    }
    boids_.step(world_, params_.boids, tick_, {bodies_, waves_.hearings(BoidEars)}, times_);

    waves_.finish_step(times_);
    collect_emissions();
    tick_ = tick_.next();
    run_script();
}

void Simulation::begin_waves() {
    append(emissions_, lizards_.emissions());
    std::array<EarGroup, EarGroupCount> groups;
    const auto listen = [&](Listeners who, uint32_t sources, float threshold, const auto& list_ears) {
        std::vector<Ear>& ears = ears_[who];
        const bool is_due = waves_.may_be_heard(sources, emissions_, tick_);
        if (is_due) times_.run("waves.ears", [&] { list_ears(ears); });
        groups[who] = {std::span(ears).first(is_due ? ears.size() : 0), sources, threshold};
    };
    listen(TrafficEars, bit_of(Source::Siren), params_.traffic.siren_threshold,
           [&](auto& ears) { traffic_.list_ears(world_, params_.traffic, ears); });
    listen(BoidEars, kAllSources, params_.boids.scatter_threshold,
           [&](auto& ears) { boids_.list_ears(params_.boids, ears); });
    listen(WalkerEars, bit_of(Source::Crash), params_.walkers.hurry_threshold,
           [&](auto& ears) { walkers_.list_ears(params_.walkers, ears); });
    waves_.begin_step(world_, params_.waves, tick_, {emissions_, groups, players_ear()}, times_);
}

std::optional<Ear> Simulation::players_ear() {
    const std::optional<Point> before = std::exchange(last_player_ear_, std::nullopt);
    if (!player_listens_ || !player_.present()) return std::nullopt;
    const Point at = last_player_ear_.emplace(player_.pose().at);
    const Point velocity = (at - before.value_or(at)) / tick_.dt;
    // Any faster, and the player has been put there.
    const bool drove = glm::length(velocity) <= 2 * params_.player.top_speed;
    return Ear{at, 0, drove ? Vec2(velocity) : Vec2(0)};
}

void Simulation::move_player() {
    bodies_.clear();
    std::vector<Body> walkers;
    if (player_.present()) {
        const Box reach = player_.reach(params_.player, tick_.dt);
        append_bodies(AgentKind::Vehicle, reach, bodies_);
        if (!player_.on_foot()) append_bodies(AgentKind::Walker, reach, walkers);
    }
    player_.step(world_, params_.player, tick_, bodies_, walkers);
    for (const PlayerKnock& knock : player_.knocks()) {
        traffic_.apply(world_, params_.traffic, KnockVehicle{knock.vehicle, knock.velocity}, tick_);
    }
}

void Simulation::move_traffic() {
    TrafficInputs inputs{bodies_, walkers_.crossing_use(), waves_.hearings(TrafficEars),
                         walkers_.jaywalkers()};
    if (walkers_.count() > 0) {
        inputs.is_walker_at = [this](const Body& body, double margin) {
            return walkers_.is_anyone_at(params_.walkers, body, margin);
        };
    }
    traffic_.step(world_, params_.traffic, tick_, inputs, times_);
}

void Simulation::move_walkers() {
    Box watched;
    for (const Body& walker : walkers_.jaywalkers())
        watched.add(Box::around(walker.centre, kJaywalkersSight));
    std::vector<Body> vehicles;
    if (!watched.empty()) append_bodies(AgentKind::Vehicle, watched, vehicles);
    const std::vector<Body> turning = traffic_.turning();
    walkers_.step(world_, params_.walkers, tick_,
                  {bodies_, waves_.hearings(WalkerEars), traffic_.open_crossings(), turning,
                   traffic_.sweeps(), vehicles},
                  times_);
}

void Simulation::collect_emissions() {
    emissions_.clear();
    append(emissions_, player_.emissions());
    append(emissions_, traffic_.emissions());
}

void Simulation::append_bodies(AgentKind kind, const Box& area, std::vector<Body>& bodies) const {
    switch (kind) {
        case AgentKind::Vehicle: traffic_.append_bodies(world_, params_.traffic, area, bodies); break;
        case AgentKind::Boid: boids_.append_bodies(world_, params_.boids, area, bodies); break;
        case AgentKind::Walker: walkers_.append_bodies(world_, params_.walkers, area, bodies); break;
        case AgentKind::Lizard: lizards_.append_bodies(params_.lizards, area, bodies); break;
        case AgentKind::Player: player_.append_bodies(params_.player, area, bodies); break;
    }
}

std::optional<PlayerPose> Simulation::room_for_player(Point near) const {
    std::vector<Body> vehicles;
    append_bodies(AgentKind::Vehicle, Box::around(near, 2 * kPlayerSearchRadius), vehicles);
    return find_room_for_car(world_, params_.player, vehicles, near);
}

void Simulation::check(Messages& violations) {
    traffic_.check(world_, params_.traffic, violations);
    boids_.check(world_, params_.boids, violations);
    std::vector<Body> vehicles;
    if (walkers_.count() > 0) append_bodies(AgentKind::Vehicle, Box::everywhere(), vehicles);
    walkers_.check(world_, params_.walkers, violations, vehicles);
    lizards_.check(world_, violations);
    player_.check(world_, params_.player, violations);
    waves_.check(world_, violations);
}

Messages Simulation::take_warnings() {
    Messages all = std::exchange(warnings_, {});
    for (const Messages& more : {traffic_.take_warnings(), boids_.take_warnings(), walkers_.take_warnings(),
                                 lizards_.take_warnings(), waves_.take_warnings()}) {
        append(all, more);
    }
    return all;
}

std::vector<FigureSection> Simulation::figures() const {
    return {{"traffic", traffic_.figures()},
            {"boids", boids_.figures()},
            {"walkers", walkers_.figures()},
            {"lizards", lizards_.figures()},
            {"waves", waves_.figures()}};
}

uint64_t Simulation::hash() {
    struct Moving {
        Simulation& simulation;
        void transfer(Archive& archive) const { simulation.transfer_state(archive); }
    } moving{*this};
    return hash_of(moving);
}

void Simulation::transfer(Archive& archive) {
    archive("params", params_, "tuning", tuning_);
    if (archive.is_restoring()) {
        // A state holds only the name of its map, and the scenario knows where that is.
        const std::string& path = origin_.params.world.map;
        for (std::string* map : {&params_.world.map, &tuning_.params().world.map}) {
            if (path.ends_with('/' + *map)) *map = path;
        }
    }
    transfer_state(archive);
}

void Simulation::transfer_state(Archive& archive) {
    archive("tick", tick_, "next_event", next_event_, "obstacles", world_.obstacles, "outside_bodies",
            outside_bodies_, "emissions", emissions_);
    if (archive.is_restoring()) {
        validate(tick_, params_);
        validate_each(outside_bodies_);
        validate_each(emissions_);
    }
    archive("traffic", traffic_, "boids", boids_, "walkers", walkers_, "lizards", lizards_, "player", player_,
            "waves", waves_);
}

}  // namespace throng
