// Takes up traffic in its plain saved form. Vehicles before a junction ask for it anew.
#include "traffic/drive/stages.hpp"

namespace throng::driving {
namespace {

void adopt_trip(const SavedVehicle& it, Fleet& fleet) {
    fleet.slot_of[it.id] = fleet.progress.size();
    fleet.progress.push_back({it.id, it.lane, it.index, it.access, it.movements, it.change.into, it.distance,
                              it.ideal_seconds, it.waiting, it.next_review, it.end_position,
                              static_cast<uint16_t>(it.next_stop), it.unsettled,
                              static_cast<Errand>(static_cast<int>(it.trip_kind) + 1)});
    fleet.papers.push_back({it.depart, it.departure, it.repeat, it.type, it.depart_lane, it.depart_delay,
                            it.width, 0, static_cast<uint16_t>(it.reroutes), it.kind, it.large});
    fleet.changes.push_back({it.change.from, it.change.start, it.change.run});
    fleet.routes.push_back(it.route);
}

/// One for each movement that some of the vehicle is still on.
void adopt_passages(State& state, const SavedVehicle& it, Mover& mover) {
    float offset = 0;
    for (const uint32_t movement : it.movements) {
        if (movement == kNone || mover.rear() + offset > 0) return;
        const Link& link = state.layout.links[movement];
        const Track& from = state.layout.tracks[link.from];
        if (offset == 0) mover.turn_speed = Mover::packed(link.limit + 0.99F * Mover::kSpeedUnit);
        offset += link.length;
        state.passages[from.cluster].push_back({mover.slot, movement, it.lane, offset,
                                                mover.position + offset, mover.speed, mover.length, 0,
                                                mover.flags, Passage::Stage::Inside});
        state.busy_clusters.add(from.cluster);
        offset += from.length;
    }
}

void adopt_mover(const Step& step, const SavedVehicle& it) {
    State& state = step.state;
    Mover mover{
        .position = it.position, .speed = it.speed, .stood = it.stood, .slot = state.fleet.slot_of[it.id]};
    mover.hold = it.hold;
    mover.set(Mover::Wreck, it.wreck);
    mover.set(Mover::Siren, it.siren);
    mover.set(Mover::Braking, it.braking);
    mover.set(Mover::Gridlocked, it.gridlocked);
    mover.set(Mover::Changing, it.change.under_way);
    dress(step, mover);  // for now: the next step dresses it by the run's own parameters
    mover.length = it.length;
    mover.set(Mover::Large, it.length > kSmallBody.length || it.width > kSmallBody.width);
    steer(step, it.lane, mover);
    adopt_passages(state, it, mover);
    state.lanes[it.lane].movers.push_back(mover);
    state.rouse(it.lane);
    if (!it.change.under_way) return;
    mover.position = step.network.abreast(it.lane, it.position, it.change.from);
    mover.flags = Mover::Shadow | (mover.flags & Mover::Large);
    mover.movement = kNone;
    mover.shift = static_cast<int8_t>(it.lane - it.change.from);
    mover.across_at() = it.change.start + it.change.run;
    state.lanes[it.change.from].movers.push_back(mover);
    ++state.roads[step.layout.tracks[it.lane].road].shadows;
}

}  // namespace

void adopt(State& state, SavedTraffic saved) {
    validate(saved, state.network(), state.setup);
    state = {.map = state.map, .setup = std::move(state.setup), .seed = state.seed};
    if (!saved.awake) return;
    wake_up(state);
    const auto take = [](auto& own, auto& plain) { restore(own, bytes_of(plain)); };
    take(state.roads, saved.roads);
    take(state.history, saved.history);
    take(state.clocks, saved.clocks);
    take(state.due, saved.due);
    take(state.accidents, saved.accidents);
    take(state.knocks, saved.knocks);
    take(state.listeners, saved.listeners);
    take(state.edits, saved.edits);
    take(state.counters, saved.counters);
    state.dt = saved.dt;
    state.steps = saved.steps;
    state.delays = saved.delays;
    state.switches = saved.switches;
    state.sirens = saved.sirens;
    state.crashes = saved.crashes;
    state.emissions = saved.emissions;
    state.open_crossings = saved.open_crossings;
    state.walkers_waited = saved.walkers_waited;
    for (uint32_t road = 0; road < state.roads.size(); ++road) {
        state.roads[road].lanes = state.network().roads[road].lanes;
        if (state.roads[road].closed) state.closed_roads.push_back(road);
        if (state.roads[road].blocked) state.blocked_roads.push_back(road);
    }
    const TrafficParams params;
    const Step step(state, params, {.dt = 1});
    state.fleet.slot_of.assign(saved.next_id, kNone);
    for (const SavedVehicle& vehicle : saved.vehicles) {
        adopt_trip(vehicle, state.fleet);
        if (vehicle.lane != kNone) adopt_mover(step, vehicle);
    }
    for (const uint32_t id : saved.waiting) state.waiting.push_back(state.fleet.slot_of[id]);
    for (LaneState& lane : state.lanes) std::ranges::sort(lane.movers, std::greater{}, &Mover::position);
    state.scratch.resize(thread_count());
    cross_junctions(step);  // moves nobody, but finds the rears that still hold up a lane
}

}  // namespace throng::driving
