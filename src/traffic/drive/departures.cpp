// The vehicles that a scenario sends off at given times and places.
#include <fmt/core.h>

#include "traffic/drive/stages.hpp"

namespace throng::driving {
namespace {

constexpr size_t kDepartureChunk = 16;
constexpr size_t kStartChunk = 64;
const Departure kAnyhow;

enum class Start : uint8_t { NoRoom, Started, NotHere, NoWay };

/// A waiting vehicle, by its turn among them.
struct Starter {
    uint32_t road = 0;
    uint32_t turn = 0;
    Start start = Start::NoRoom;
};

uint32_t draw_from(std::span<const Weighted> choices, Random& random) {
    double total = 0;
    for (const Weighted& choice : choices) total += choice.weight;
    double draw = random.uniform() * total;
    for (const Weighted& choice : choices) {
        draw -= choice.weight;
        if (draw < 0) return choice.index;
    }
    return choices.empty() ? kNone : choices.back().index;
}

double random_wait(const State& state, uint32_t departure, uint32_t repeat) {
    return -std::log(1 - Random(state.seed, "flow", departure, repeat).uniform()) /
           state.setup.departures[departure].rate;
}

void push_due(State& state, const DueDeparture& due) {
    state.due.push_back(due);
    std::ranges::push_heap(state.due, std::greater{});
}

void schedule_repeat(State& state, const DueDeparture& last) {
    const Departure& departure = state.setup.departures[last.departure];
    if (departure.period <= 0 && departure.rate <= 0) return;
    const uint32_t repeat = last.repeat + 1;
    const double time = departure.period > 0 ? departure.time + departure.period * repeat
                                             : last.time + random_wait(state, last.departure, repeat);
    if (time < departure.end) push_due(state, {time, last.departure, repeat});
}

uint32_t enlist_due(const Step& step, const DueDeparture& due) {
    State& state = step.state;
    const Departure& departure = state.setup.departures[due.departure];
    Random random(state.seed, "departure", due.departure, due.repeat);
    const uint32_t type = draw_from(departure.types, random);
    const uint32_t route = draw_from(departure.routes, random);
    const bool pinned = route != kNone || departure.via.size() > 2 || !departure.stops.empty();
    const uint32_t slot =
        enlist(step, pinned ? Errand::Pinned : Errand::Trip, random_kind(step.params, random), type);
    Papers& papers = state.fleet.papers[slot];
    papers.depart = due.time;
    papers.departure = due.departure;
    papers.repeat = due.repeat;
    Progress& progress = state.fleet.progress[slot];
    if (departure.arrival_position >= 0) progress.end_position = departure.arrival_position;
    if (!departure.stops.empty()) progress.next_stop = 0;
    if (route != kNone) state.fleet.routes[slot] = state.setup.routes[route];
    return slot;
}

/// Adds those that are due to the waiting vehicles, with their routes.
void call_up(const Step& step) {
    State& state = step.state;
    std::vector<uint32_t>& unrouted = state.numbers;
    unrouted.clear();
    while (!state.due.empty() && state.due.front().time <= step.tick.time + step.tick.dt * kClockTolerance) {
        std::ranges::pop_heap(state.due, std::greater{});
        const DueDeparture due = state.due.back();
        state.due.pop_back();
        schedule_repeat(state, due);
        state.waiting.push_back(enlist_due(step, due));
        if (state.fleet.routes[state.waiting.back()].empty()) unrouted.push_back(state.waiting.back());
    }
    if (unrouted.empty()) return;
    prepare_router(state);
    parallel_each(unrouted.size(), kDepartureChunk, [&](size_t i) {
        const Departure& departure = state.setup.departures[state.fleet.papers[unrouted[i]].departure];
        route_through(step, unrouted[i], departure.via, state.scratch[thread_index()]);
    });
}

/// Whether the vehicle can be put on the road without reaching back into a junction.
bool can_start_on(const Step& step, uint32_t road, const Mover& mover) {
    return std::ranges::all_of(step.state.roads[road].lanes, [&](uint32_t lane) {
        return step.layout.tracks[lane].length >= mover.length + 0.1F ||
               step.network.lanes[lane].incoming.count == 0;
    });
}

uint32_t depart_lane(const Step& step, const Departure& departure, const Mover& mover) {
    const Progress& progress = step.state.fleet.progress[mover.slot];
    const IndexRange lanes = step.state.roads[step.state.fleet.routes[mover.slot][progress.index]].lanes;
    Random random(step.state.seed, "depart lane", progress.id, step.state.steps);
    std::tuple best{kFar, kFar, kNone};
    for (const uint32_t lane : lanes) {
        if ((step.layout.tracks[lane].allowed & progress.access) == 0) continue;
        const Steering steering = steering_for(step, mover, lane, progress.index, mover.position);
        const std::vector<Mover>& others = step.state.lanes[lane].movers;
        float unfit = steering.cost >= kUndrivable ? kUndrivable : 0;
        float rank = others.empty() ? -kRoadEnd : -others.back().rear();
        switch (departure.lane_choice) {
            case DepartLane::Kerb: rank = 0; break;
            case DepartLane::Given:
                rank = std::abs(static_cast<float>(lane - lanes.first) - departure.lane);
                break;
            case DepartLane::Random: rank = static_cast<float>(random.uniform()); break;
            case DepartLane::Best: unfit = std::floor(std::min(steering.cost, kUndrivable)); break;
            case DepartLane::Free: break;
        }
        best = std::min(best, {unfit, rank, lane});
    }
    return std::get<2>(best);
}

/// Moves the start of the vehicle's trip on to the first road that holds it, and returns that; kNone if there
/// is none.
uint32_t first_road_for(const Step& step, uint32_t slot) {
    const std::vector<uint32_t>& route = step.state.fleet.routes[slot];
    const Mover mover = mover_for(step, slot);
    uint32_t& index = step.state.fleet.progress[slot].index;
    while (index < route.size() && !can_start_on(step, route[index], mover)) ++index;
    return index < route.size() ? route[index] : kNone;
}

/// Puts the vehicle on the road that its route is at, if there is room.
Start try_departure(const Step& step, uint32_t slot, uint32_t road) {
    const State& state = step.state;
    const uint32_t given = state.fleet.papers[slot].departure;
    const Departure& departure = given == kNone ? kAnyhow : state.setup.departures[given];
    Mover mover = mover_for(step, slot);
    if (road == kNone || !can_start_on(step, road, mover)) return Start::NotHere;
    const uint32_t index = state.fleet.progress[slot].index;

    const float base = mover.length + 0.1F;
    mover.position =
        departure.place == DepartPlace::Given && index == 0 ? std::max(base, departure.position) : base;
    const uint32_t lane = depart_lane(step, departure, mover);
    if (lane == kNone) return Start::NoWay;
    const float length = step.layout.tracks[lane].length;
    mover.position = std::min(mover.position, length);
    mover.speed = departure.speed;
    while (!try_to_start(step, lane, mover)) {
        mover.position += mover.space() / 2;
        if (departure.place != DepartPlace::Free || mover.position > length) return Start::NoRoom;
    }
    return Start::Started;
}

/// Vehicles keep their order on each road: once one finds no room, those after it do not try.
void start_road_by_road(const Step& step, std::span<Starter> starters) {
    std::ranges::sort(starters, {}, [](const Starter& it) { return std::pair(it.road, it.turn); });
    parallel_each(starters.size(), kStartChunk, [&](size_t first) {
        const uint32_t road = starters[first].road;
        if (first > 0 && starters[first - 1].road == road) return;
        for (Starter& starter : starters.subspan(first)) {
            if (starter.road != road) break;
            starter.start = try_departure(step, step.state.waiting[starter.turn], road);
            if (starter.start == Start::NoRoom) break;
        }
    });
}

void give_up_departure(State& state, uint32_t slot) {
    const Papers& papers = state.fleet.papers[slot];
    state.warn("no way", fmt::format("vehicle {} does not set off: there is no way that it may take",
                                     vehicle_name(state.setup, papers.departure, papers.repeat,
                                                  state.fleet.progress[slot].id)));
    ++state.counters.unroutable;
    free_slot(state, slot);
}

void start_waiting(const Step& step) {
    State& state = step.state;
    std::vector<Starter> starters;
    starters.reserve(state.waiting.size());
    for (const uint32_t slot : state.waiting) {
        const std::vector<uint32_t>& route = state.fleet.routes[slot];
        starters.push_back({route.empty() ? kNone : route[state.fleet.progress[slot].index],
                            static_cast<uint32_t>(starters.size())});
    }
    start_road_by_road(step, starters);
    for (Starter& starter : starters) {
        uint32_t& slot = state.waiting[starter.turn];
        if (starter.start == Start::NotHere)
            starter.start = try_departure(step, slot, first_road_for(step, slot));
        if (starter.start == Start::NoRoom) continue;
        if (starter.start != Start::Started) give_up_departure(state, slot);
        slot = kNone;
    }
    std::erase(state.waiting, kNone);
}

}  // namespace

void schedule_departures(State& state) {
    state.fleet.reserve(state.setup.departures.size());
    for (uint32_t i = 0; i < state.setup.departures.size(); ++i) {
        const Departure& departure = state.setup.departures[i];
        const bool random = departure.period <= 0 && departure.rate > 0;
        const double time = departure.time + (random ? random_wait(state, i, 0) : 0);
        if (!random || time < departure.end) push_due(state, {time, i, 0});
    }
}

void start_departures(const Step& step) {
    call_up(step);
    start_waiting(step);
}

}  // namespace throng::driving
