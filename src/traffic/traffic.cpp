#include "traffic/traffic.hpp"

#include "traffic/poses.hpp"

namespace throng {

Traffic::Traffic(const World& world, const TrafficParams& params, const TrafficSetup& setup, uint64_t seed)
    : state_(std::make_unique<TrafficState>()) {
    driving::State& state = *state_;
    state.map = world.map;
    state.setup = setup;
    state.seed = seed;
    state.detectors = {state.network(), state.setup};
    if (params.vehicles == 0 && setup.departures.empty() && setup.overrides.empty() &&
        state.detectors.empty())
        return;
    state.set_up();
    const driving::Step step = state.step_for(params, {.dt = 1, .seed = seed});
    for (const TrafficCommand& command : setup.overrides) apply_command(step, command, state);
    schedule_departures(step, state.demand, state.roads.vehicles);
    follow_parameters(step, state.demand, state.roads.vehicles);
    // Any driver may need another way, and to build the router then would hold up that step.
    if (!setup.departures.empty()) prepare_router(state.network(), state.navigation);
    if (params.vehicles > 0) populate(step, state.demand, state.navigation, state.roads, state.scratches);
}

Traffic::Traffic(Traffic&& other) noexcept = default;
Traffic& Traffic::operator=(Traffic&& other) noexcept = default;
Traffic::~Traffic() = default;

void Traffic::apply(const World& /*world*/, const TrafficParams& params, const TrafficCommand& command,
                    const Tick& tick) {
    state_->set_up();
    apply_command(state_->step_for(params, tick), command, *state_);
}

void Traffic::step(const World& world, const TrafficParams& params, const Tick& tick,
                   const TrafficInputs& inputs, StageTimes& times) {
    driving::State& state = *state_;
    const bool has_walkers_to_guide = !inputs.crossings.empty();
    if (params.vehicles > 0 || params.trips_per_hour > 0 || has_walkers_to_guide) state.set_up();
    if (!state.is_set_up) return;
    state.demand.trips.clear();
    state.demand.trip_details.clear();
    state.incidents.emissions.clear();
    state.detectors.clear_readings();
    // The first vehicles were placed before the time was known.
    if (state.steps == 0) std::ranges::fill(state.roads.vehicles.departs, tick.time);
    // No step takes a vehicle to where its leader was, so a longer one would let fewer over a line than a
    // lane carries.
    constexpr double kLongestStep = 1;  // s
    const int parts = tick.dt > kLongestStep ? 2 : 1;
    Tick part = tick;
    state.dt = part.dt = tick.dt / parts;
    for (int i = 0; i < parts; ++i, part.time += part.dt)
        take_step(state.step_for(params, part), world.obstacles, inputs, state, times);
}

void Traffic::reseed(uint64_t seed) {
    state_->seed = seed;
}

const TrafficSetup& Traffic::setup() const {
    return state_->setup;
}

void Traffic::check(const World& /*world*/, const TrafficParams& /*params*/, Messages& violations) {
    if (state_->is_set_up) check_vehicles(*state_, violations);
}

void Traffic::measure_roads() {
    state_->road_meter.switch_on(state_->network());
}

std::vector<RoadSums> Traffic::take_road_sums() {
    return state_->road_meter.take();
}

Messages Traffic::take_warnings() {
    return state_->demand.warnings.take();
}

void Traffic::transfer(Archive& archive) {
    state_->transfer(archive);
}

}  // namespace throng
