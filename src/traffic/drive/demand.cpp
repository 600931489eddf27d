// Who sets off, when and where.
#include "core/error.hpp"
#include "traffic/drive/stages.hpp"

namespace throng::driving {
namespace {

/// Failures to place a random vehicle after which the rest wait for the next step.
constexpr int kMostFailures = 16;
constexpr size_t kDepartureChunk = 16;
/// m that stay free at each end of a lane when it is filled.
constexpr float kLaneMargin = 0.5F;
const Departure kAnyhow;

Random random_for_next(const State& state, Purpose purpose) {
    return {state.seed, purpose, state.fleet.slot_of.size()};
}

/// A kind that has no road on this map sets off as a car.
VehicleKind kind_for_next(const Step& step) {
    Random random = random_for_next(step.state, "vehicle kind");
    const VehicleKind kind = random_kind(step.params, random);
    return region_for(step.state, access_of(step.params, kind)).homes().empty() ? VehicleKind::Car : kind;
}

/// Spreads up to `count` new vehicles evenly along the empty lane, and returns how many fit.
size_t fill_lane(const Step& step, uint32_t lane, size_t count, std::vector<Mover>& movers) {
    const float length = step.layout.tracks[lane].length;
    float spare = length - kLaneMargin;
    movers.clear();
    while (movers.size() < count) {
        VehicleKind kind = kind_for_next(step);
        if (!std::ranges::binary_search(region_for(step.state, access_of(step.params, kind)).homes(), lane)) {
            kind = VehicleKind::Car;
        }
        const Mover mover = mover_for(step, enlist(step, Errand::Kept, kind));
        const float space = mover.length + std::max(mover.stop_distance, kGapOnCurves);
        if (space > spare) {
            dismiss(step.state, mover.slot);
            break;
        }
        spare -= space;
        movers.push_back(mover);
    }
    const float slack = spare / std::max<size_t>(movers.size(), 1);
    float ahead = length + slack * static_cast<float>(Random(step.state.seed, "first place", lane).uniform());
    step.state.lanes[lane].movers.reserve(movers.size());
    for (Mover& mover : movers) {
        mover.position = ahead - slack - std::max(mover.stop_distance, kGapOnCurves);
        ahead = mover.rear();
        put_on(step, lane, step.state.lanes[lane].movers.size(), mover);
    }
    return movers.size();
}

bool start_at_random(const Step& step, Errand errand, uint32_t attempt) {
    State& state = step.state;
    const uint32_t slot = enlist(step, errand, kind_for_next(step));
    const Region& region = region_for(state, state.fleet.progress[slot].access);
    Random random(state.seed, "random start", attempt, state.steps);
    Mover mover = mover_for(step, slot);
    mover.position = mover.length + kLaneMargin;
    uint32_t lane = region.random_entry(random);
    if (lane != kNone && random.chance(0.9)) {
        mover.speed = kFar;
    } else if (lane = region.random_home(random); lane != kNone) {
        mover.position += (step.layout.tracks[lane].length - mover.space() - 1) *
                          static_cast<float>(random.uniform(0, 0.8));
    } else {
        state.warn("no roads", "there is no road for vehicles to set off from");
    }
    const bool started = lane != kNone && mover.rear() >= 0 && try_to_start(step, lane, mover);
    if (!started) dismiss(state, slot);
    return started;
}

void keep_population(const Step& step) {
    State& state = step.state;
    const auto wanted = static_cast<uint64_t>(step.params.vehicles);
    for (size_t slot = state.fleet.progress.size(); state.counters.kept > wanted && slot-- > 0;) {
        if (!is_kept(state.fleet.progress[slot].errand)) continue;
        take_off(state, slot);
        ++state.counters.withdrawn;
    }
    if (step.params.trips_per_hour > 0) {
        const double due = step.params.trips_per_hour / 3600 * step.tick.dt;
        state.counters.trips_due +=
            static_cast<uint64_t>(due + Random(state.seed, "trips due", 0, state.steps).uniform());
    } else {
        state.counters.trips_due = 0;
    }
    // Failures are allowed in proportion to successes, so that a busy map fills and a full one costs little.
    int credit = kMostFailures;
    for (uint32_t attempt = 0; credit > 0 && (state.counters.kept < wanted || state.counters.trips_due > 0);
         ++attempt) {
        const bool trip = state.counters.trips_due > 0 && (attempt % 2 == 0 || state.counters.kept >= wanted);
        const bool started = start_at_random(step, trip ? Errand::Trip : Errand::Kept, attempt);
        credit += started ? 1 : -1;
        state.counters.trips_due -= started && trip ? 1 : 0;
    }
}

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

enum class Start : uint8_t { Started, NoRoom, NoWay };

Start start_waiting(const Step& step, uint32_t slot) {
    State& state = step.state;
    const std::vector<uint32_t>& route = state.fleet.routes[slot];
    const uint32_t given = state.fleet.papers[slot].departure;
    const Departure& departure = given == kNone ? kAnyhow : state.setup.departures[given];
    Mover mover = mover_for(step, slot);
    uint32_t& index = state.fleet.progress[slot].index;
    while (index < route.size() && !can_start_on(step, route[index], mover)) ++index;
    if (index == route.size()) return Start::NoWay;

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

void start_departures(const Step& step) {
    State& state = step.state;
    // Vehicles keep their order on each road: once one finds no room, those after it do not try.
    std::vector<uint32_t>& full_roads = state.numbers;
    full_roads.clear();
    std::erase_if(state.waiting, [&](uint32_t slot) {
        const std::vector<uint32_t>& route = state.fleet.routes[slot];
        const uint32_t road = route.empty() ? kNone : route.front();
        const auto full = std::ranges::lower_bound(full_roads, road);
        if (full != full_roads.end() && *full == road) return false;
        const Start start = start_waiting(step, slot);
        if (start == Start::NoRoom) full_roads.insert(full, road);
        if (start != Start::NoWay) return start == Start::Started;
        const Papers& papers = state.fleet.papers[slot];
        state.warn("no way", fmt::format("vehicle {} does not set off: there is no way that it may take",
                                         vehicle_name(state.setup, papers.departure, papers.repeat,
                                                      state.fleet.progress[slot].id)));
        ++state.counters.unroutable;
        free_slot(state, slot);
        return true;
    });
}

}  // namespace

void populate(const Step& step) {
    const TrafficParams& params = step.params;
    const std::vector<uint32_t>& homes = region_for(step.state, access_of(params, VehicleKind::Car)).homes();
    float length = params.length;
    for (const KindParams& kind : {params.van, params.bus, params.lorry})
        length += kind.share * (kind.length - params.length);
    const float space = length + std::max(params.stop_distance, kGapOnCurves);
    const auto capacity_of = [&](uint32_t lane) {
        return static_cast<uint64_t>((step.layout.tracks[lane].length - kLaneMargin) / space);
    };
    uint64_t capacity = 0;
    for (const uint32_t lane : homes) capacity += capacity_of(lane);
    const auto wanted = static_cast<uint64_t>(params.vehicles);
    if (homes.empty())
        throw InputError("traffic.vehicles is {}, but this world has no road for them", wanted);
    if (wanted > capacity)
        throw InputError("traffic.vehicles is {}, but only {} fit on the roads", wanted, capacity);

    Fleet& fleet = step.state.fleet;
    fleet.progress.reserve(wanted);
    fleet.papers.reserve(wanted);
    fleet.changes.reserve(wanted);
    fleet.routes.reserve(wanted);
    std::vector<Mover> movers;
    uint64_t passed = 0;
    uint64_t placed = 0;
    for (const uint32_t lane : homes) {
        passed += capacity_of(lane);
        placed += fill_lane(step, lane, (wanted * passed + capacity / 2) / capacity - placed, movers);
    }
    plan_routes(step);
}

void schedule_departures(State& state) {
    for (uint32_t i = 0; i < state.setup.departures.size(); ++i) {
        const Departure& departure = state.setup.departures[i];
        const bool random = departure.period <= 0 && departure.rate > 0;
        const double time = departure.time + (random ? random_wait(state, i, 0) : 0);
        if (!random || time < departure.end) push_due(state, {time, i, 0});
    }
}

void meet_demand(const Step& step) {
    keep_population(step);
    call_up(step);
    start_departures(step);
    plan_routes(step);
}

}  // namespace throng::driving
