// The step.
#include "traffic/traffic.hpp"

#include "traffic/traffic_state.hpp"

namespace throng {
namespace {

void provide_scratch(driving::State& state) {
    state.scratch.resize(std::max<size_t>(state.scratch.size(), thread_count()));
    for (driving::ActiveSet* set : {&state.busy_roads, &state.called_clusters, &state.busy_clusters}) {
        set->expect_work(state.counters.running);
    }
}

/// The first vehicles were placed before the time was known.
void date_first_trips(driving::State& state, double time) {
    for (driving::Papers& papers : state.fleet.papers) papers.depart = time;
}

}  // namespace

Traffic::Traffic(const World& world, const TrafficParams& params, const TrafficSetup& setup, uint64_t seed)
    : state_(std::make_unique<TrafficState>()) {
    state_->map = world.map;
    state_->setup = setup;
    state_->seed = seed;
    if (params.vehicles == 0 && setup.departures.empty() && setup.overrides.empty()) return;
    wake_up(*state_);
    provide_scratch(*state_);
    const driving::Step step(*state_, params, {.dt = 1, .seed = seed});
    for (const TrafficCommand& command : setup.overrides) apply_command(step, command);
    schedule_departures(*state_);
    follow_parameters(step);
    if (params.vehicles > 0) populate(step);
}

Traffic::Traffic(Traffic&& other) noexcept = default;
Traffic& Traffic::operator=(Traffic&& other) noexcept = default;
Traffic::~Traffic() = default;

void Traffic::apply(const World& /*world*/, const TrafficParams& params, const TrafficCommand& command,
                    const Tick& tick) {
    wake_up(*state_);
    provide_scratch(*state_);
    driving::apply_command({*state_, params, tick}, command);
}

void Traffic::step(const World& world, const TrafficParams& params, const Tick& tick,
                   const TrafficInputs& inputs, StageTimes& times) {
    driving::State& state = *state_;
    const bool has_walkers_to_guide = !inputs.crossings.empty();
    if (params.vehicles > 0 || params.trips_per_hour > 0 || has_walkers_to_guide) wake_up(state);
    if (!state.awake) return;
    provide_scratch(state);
    state.trips.clear();
    state.trip_details.clear();
    state.emissions.clear();
    state.dt = tick.dt;
    if (state.steps == 0) date_first_trips(state, tick.time);

    const driving::Step step(state, params, tick);
    times.run("traffic.prepare", [&] {
        follow_parameters(step);
        change_signals(step);
        attend_accidents(step);
        mark_blockages(step, world.obstacles, inputs);
    });
    times.run("traffic.demand", [&] {
        meet_demand(step);
        react_to_sirens(step, inputs.hearings);
    });
    ++state.steps;
    times.run("traffic.admit", [&] { admit_vehicles(step); });
    times.run("traffic.follow", [&] { drive_roads(step); });
    times.run("traffic.cross", [&] { cross_junctions(step); });
    times.run("traffic.routes", [&] {
        steer_back(step);
        settle_events(step);
        update_delays(step);
        plan_routes(step);
        make_sounds(step);
    });
}

void Traffic::check(const World& /*world*/, const TrafficParams& /*params*/, Messages& violations) {
    if (state_->awake) check_vehicles(*state_, violations);
}

Messages Traffic::take_warnings() {
    return std::exchange(state_->warnings, {});
}

void Traffic::transfer(Archive& archive) {
    state_->transfer(archive);
}

}  // namespace throng
