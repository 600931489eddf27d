// The sounds that traffic makes, and what drivers do when they hear a siren.
#include "traffic/drive/stages.hpp"

namespace throng::driving {
namespace {

/// m ahead of a siren within which the way is cleared.
constexpr float kSirenLead = 120;
/// s after which drivers go on, since the emergency vehicle may be waiting for them to.
constexpr float kSirenStall = 8;

/// Notes the lanes and junctions that the emergency vehicle is about to use.
void mark_way_of(const Step& step, const Mover& mover) {
    State& state = step.state;
    const Progress& progress = state.fleet.progress[mover.slot];
    uint32_t lane = progress.lane;
    uint32_t movement = mover.movement;
    float distance = -mover.position;
    for (uint32_t index = progress.index + 1; distance < kSirenLead; ++index) {
        state.siren_lanes.push_back(lane);
        distance += step.layout.tracks[lane].length;
        if (movement == kNone || distance > kSirenLead) break;
        if (mover.stood < kSirenStall) state.siren_clusters.push_back(step.layout.tracks[lane].cluster);
        distance += step.layout.links[movement].length;
        lane = step.layout.links[movement].to;
        movement = steering_for(step, mover, lane, index, 0).movement;
    }
}

/// Switches each siren as the parameters say, and forgets the vehicles that are no longer on a call.
void sound_sirens(const Step& step) {
    State& state = step.state;
    state.siren_lanes.clear();
    state.siren_clusters.clear();
    std::erase_if(state.sirens, [&](uint32_t id) {
        const uint32_t slot = state.fleet.slot_of[id];
        const bool on_call = slot != kNone && state.fleet.progress[slot].errand == Errand::Rescue;
        if (Mover* mover = state.with_id(id)) {
            mover->set(Mover::Siren, on_call && step.params.sirens && !mover->is(Mover::Wreck));
            dress(step, *mover);
            if (mover->is(Mover::Siren)) mark_way_of(step, *mover);
            state.rouse(state.lane_of(*mover));
        }
        return !on_call;
    });
    std::ranges::sort(state.siren_lanes);
    std::ranges::sort(state.siren_clusters);
}

bool is_behind_siren(const State& state, uint32_t lane, const Mover& mover) {
    return std::ranges::any_of(state.lanes[lane].movers, [&](const Mover& other) {
        return other.is(Mover::Siren) && other.position > mover.position;
    });
}

void note_hearings(const Step& step, std::span<const Hearing> hearings) {
    std::vector<Listener>& listeners = step.state.listeners;
    for (const Hearing& hearing : hearings) {
        if (hearing.source != Source::Siren || hearing.intensity < step.params.siren_threshold) continue;
        auto place = std::ranges::lower_bound(listeners, hearing.listener, {}, &Listener::id);
        if (place == listeners.end() || place->id != hearing.listener)
            place = listeners.insert(place, {0, hearing.listener});
        place->until = step.tick.time + 2 * step.params.siren_interval + 1;
    }
}

}  // namespace

void react_to_sirens(const Step& step, std::span<const Hearing> hearings) {
    State& state = step.state;
    sound_sirens(step);
    note_hearings(step, hearings);
    std::erase_if(state.listeners, [&](const Listener& listener) {
        Mover* mover = state.with_id(listener.id);
        if (mover == nullptr) return true;
        const uint32_t lane = state.lane_of(*mover);
        const bool hears =
            step.params.make_way && step.tick.time < listener.until && !mover->is(Mover::Siren);
        const bool in_way = hears && std::ranges::binary_search(state.siren_lanes, lane) &&
                            !is_behind_siren(state, lane, *mover);
        mover->set(Mover::ClearsWay, in_way);
        mover->set(Mover::Yields, hears && !in_way);
        if (in_way) state.rouse(lane);
        return !hears;
    });
}

void make_sounds(const Step& step) {
    State& state = step.state;
    const auto emit = [&](const Mover& mover, Source source) {
        state.emissions.push_back({body_of(state, mover).centre, step.tick.end_time(), source});
    };
    for (const Emission& crash : state.crashes)
        state.emissions.push_back({crash.at, step.tick.time, Source::Crash});
    state.crashes.clear();
    for (const uint32_t id : state.sirens) {
        const Mover* mover = state.with_id(id);
        if (mover != nullptr && mover->is(Mover::Siren) && step.every(step.params.siren_interval))
            emit(*mover, Source::Siren);
    }
    if (!step.params.engines) return;
    const double interval = step.params.engine_interval;
    for_each_vehicle(state, Box::everywhere(), [&](uint32_t /*lane*/, const Mover& mover) {
        if (!mover.stands() && step.every(interval, Random(0, "engine", mover.slot).uniform(0, interval)))
            emit(mover, Source::Engine);
    });
}

}  // namespace throng::driving
