// What the parallel stages left for the end of the step, in an order that does not depend on the threads.
#include <fmt/core.h>

#include "traffic/drive/stages.hpp"

namespace throng::driving {
namespace {

std::string name_of(const State& state, uint32_t slot) {
    const Papers& papers = state.fleet.papers[slot];
    return vehicle_name(state.setup, papers.departure, papers.repeat, state.fleet.progress[slot].id);
}

void record_trip(const Step& step, uint32_t slot) {
    State& state = step.state;
    const Progress& progress = state.fleet.progress[slot];
    const Papers& papers = state.fleet.papers[slot];
    const double seconds = step.tick.end_time() - papers.depart;
    state.trips.push_back({progress.id, papers.depart, step.tick.end_time(), progress.distance,
                           progress.waiting, std::max(0.0, seconds - progress.ideal_seconds)});
    state.trip_details.push_back({papers.departure, papers.repeat, papers.type, papers.depart_lane,
                                  progress.lane, papers.depart_delay, papers.arrival_speed, papers.reroutes,
                                  papers.kind});
    ++state.counters.arrived;
    state.counters.trip_seconds += seconds;
}

void leave(const Step& step, uint32_t slot) {
    State& state = step.state;
    if (state.fleet.progress[slot].errand == Errand::Strays) {
        ++state.counters.strayed;
        const uint32_t road = step.layout.tracks[state.fleet.progress[slot].lane].road;
        state.warn("strayed",
                   fmt::format("vehicle {} found no way to its destination, and ended its trip on {}",
                               name_of(state, slot), step.network.describe_road(road)));
    } else {
        record_trip(step, slot);
    }
    --state.counters.running;
    free_slot(state, slot);
}

/// One of the kept population has reached its destination, and goes on from there.
void take_new_trip(const Step& step, const Mover& mover) {
    Progress& progress = step.state.fleet.progress[mover.slot];
    Papers& papers = step.state.fleet.papers[mover.slot];
    close_trip(step, progress.lane, mover);
    record_trip(step, mover.slot);
    progress.distance = -mover.position;
    progress.ideal_seconds = -mover.position / mover.wanted(step.layout.tracks[progress.lane].limit);
    progress.waiting = -mover.stood;
    papers.depart = step.tick.end_time();
    papers.depart_lane = progress.lane;
    papers.depart_delay = 0;
    papers.reroutes = 0;
}

void remove(const Step& step, const Mover& mover) {
    State& state = step.state;
    state.warn("removed",
               fmt::format("vehicle {} was removed from {} after standing for {:.0f} s: {}",
                           name_of(state, mover.slot),
                           step.network.describe_road(step.layout.tracks[state.lane_of(mover)].road),
                           mover.stood, kHoldTexts[static_cast<size_t>(mover.hold)]));
    ++state.counters.removed;
    take_off(state, mover.slot);
}

}  // namespace

void settle_events(const Step& step) {
    State& state = step.state;
    state.events.clear();
    state.counters.last = {};
    for (Scratch& scratch : state.scratch) {
        state.events.insert(state.events.end(), scratch.events.begin(), scratch.events.end());
        scratch.events.clear();
        state.counters.last.add(std::exchange(scratch.tally, {}));
    }
    state.counters.all.add(state.counters.last);
    std::ranges::sort(state.events);

    std::vector<uint32_t>& stuck_lanes = state.numbers;
    stuck_lanes.clear();
    for (const Event& event : state.events) {
        const uint32_t lane = state.fleet.progress[event.slot].lane;
        if (lane == kNone) continue;
        const auto mover = [&]() -> const Mover& { return *state.find(lane, event.slot); };
        switch (event.kind) {
            case Event::Kind::Left: leave(step, event.slot); break;
            case Event::Kind::Removed: remove(step, mover()); break;
            case Event::Kind::Stuck: stuck_lanes.push_back(lane); break;
            case Event::Kind::Horn:
                state.emissions.push_back(
                    {body_of(state, mover()).centre, step.tick.time, Source::DriverHorn});
                break;
            case Event::Kind::Reached: take_new_trip(step, mover()); [[fallthrough]];
            default: state.requests.push_back(event);
        }
    }
    std::erase_if(stuck_lanes,
                  [&](uint32_t lane) { return state.lanes[lane].movers.front().is(Mover::Shadow); });
    pass_on_seniority(step, stuck_lanes);
    find_gridlock(step, stuck_lanes);
}

}  // namespace throng::driving
