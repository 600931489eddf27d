// The vehicles that a scenario sends off at given times and places.
#include <fmt/core.h>

#include "core/parallel.hpp"
#include "traffic/demand/demand.hpp"
#include "traffic/lane_change/steering.hpp"
#include "traffic/state/fetch.hpp"

namespace throng::driving {
namespace {

constexpr size_t kDepartureChunk = 16;
constexpr size_t kStartChunk = 64;
const Departure kAnyhow;

enum class Start : uint8_t { NoRoom, Started, NotHere, NoWay };

/// A waiting vehicle, by its turn among them.
struct Starter {
    Slot slot = kNobody;
    uint32_t trip = 0;
    uint32_t road = 0;
    uint32_t turn = 0;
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

double random_wait(const Step& step, uint32_t departure, uint32_t repeat) {
    return -std::log(1 - Random(step.seed, "flow", departure, repeat).uniform()) /
           step.setup.departures[departure].rate;
}

void push_due(Demand& demand, const DueDeparture& due) {
    demand.due.push_back(due);
    std::ranges::push_heap(demand.due, std::greater{});
}

void schedule_repeat(const Step& step, Demand& demand, const DueDeparture& last) {
    const Departure& departure = step.setup.departures[last.departure];
    if (departure.period <= 0 && departure.rate <= 0) return;
    const uint32_t repeat = last.repeat + 1;
    const double time = departure.period > 0 ? departure.time + departure.period * repeat
                                             : last.time + random_wait(step, last.departure, repeat);
    if (time < departure.end) push_due(demand, {time, last.departure, repeat});
}

/// What is drawn for a vehicle that is due.
struct Call {
    DueDeparture due;
    uint32_t type = kNone;
    uint32_t route = kNone;
    VehicleKind kind = VehicleKind::Car;
    bool is_pinned = false;
    bool has_stops = false;
    Slot slot = kNobody;
};

void draw_call(const Step& step, Call& call) {
    const Departure& departure = step.setup.departures[call.due.departure];
    Random random(step.seed, "departure", call.due.departure, call.due.repeat);
    call.type = draw_from(departure.types, random);
    call.route = draw_from(departure.routes, random);
    call.kind = random_kind(step.params, random);
    call.has_stops = !departure.stops.empty();
    call.is_pinned = call.route != kNone || departure.via.size() > 2 || call.has_stops;
    if (call.route != kNone) fetch_at(call.route, step.setup.routes);
}

std::vector<Call> take_due(const Step& step, Demand& demand) {
    const double now = step.tick.time + step.tick.dt * kClockTolerance;
    std::vector<Call> calls;
    for (; demand.next_single < demand.singles.size() && demand.singles[demand.next_single].time <= now;
         ++demand.next_single)
        calls.push_back({demand.singles[demand.next_single]});
    const auto singles = std::ssize(calls);
    while (!demand.due.empty() && demand.due.front().time <= now) {
        std::ranges::pop_heap(demand.due, std::greater{});
        calls.push_back({demand.due.back()});
        demand.due.pop_back();
        schedule_repeat(step, demand, calls.back().due);
    }
    std::ranges::inplace_merge(calls, calls.begin() + singles, {}, &Call::due);
    return calls;
}

/// Adds those that are due to the waiting vehicles, with their drivers and routes.
void call_up(const Step& step, Demand& demand, Navigation& navigation, Vehicles& vehicles,
             Scratches& scratches) {
    std::vector<Call> calls = take_due(step, demand);
    parallel_each(calls.size(), kStartChunk, [&](size_t i) { draw_call(step, calls[i]); });
    for (Call& call : calls) {
        const Slot slot = call.slot = demand.waiting.emplace_back(
            create_vehicle(step, demand, vehicles, call.is_pinned ? TripKind::Pinned : TripKind::Trip,
                           call.kind, call.type));
        vehicles.depart(slot) = call.due.time;
        vehicles.own_timetable(slot) = {call.due.departure, call.due.repeat, call.type,
                                        call.has_stops ? 0 : kNone};
        vehicles.set(slot, Flag::HasStops, call.has_stops);
        if (call.route == kNone) prepare_router(step.network, navigation);
    }
    parallel_chunks(calls.size(), kDepartureChunk, [&](Chunk chunk) {
        const std::span some = std::span(calls).subspan(chunk.begin, chunk.end - chunk.begin);
        for (const Call& call : some) {
            if (call.route != kNone) fetch_at(0, step.setup.routes[call.route]);
        }
        for (const Call& call : some) {
            draw_driver(step, {}, vehicles, call.slot);
            Route& route = vehicles.route(call.slot);
            if (call.route != kNone) {
                route.borrow(step.setup.routes[call.route]);
            } else {
                route_through(step, navigation, route, step.setup.departures[call.due.departure].via,
                              scratches[thread_index()]);
            }
        }
    });
}

/// Whether a vehicle of that length can be put on the road without reaching back into a junction.
bool can_start_on(const Step& step, uint32_t road, float length) {
    return std::ranges::all_of(step.layout.road_lanes[road], [&](uint32_t lane) {
        return step.layout.lanes[lane].length >= length + 0.1F ||
               step.network.lanes[lane].incoming.count == 0;
    });
}

uint32_t depart_lane(const Step& step, const Roads& roads, const Departure& departure, Slot slot,
                     float position) {
    const Vehicles& vehicles = roads.vehicles;
    const Route& route = vehicles.route(slot);
    const IndexRange lanes = step.layout.road_lanes[route[route.index]];
    Random random(step.seed, "depart lane", vehicles.trip(slot).id, step.index);
    std::tuple best{kFar, kFar, kNone};
    for (const uint32_t lane : lanes) {
        if ((step.layout.lanes[lane].allowed & route.access()) == 0) continue;
        const Steering steering = steering_for(step.layout, vehicles, slot, lane, route.index, position);
        const Slot last = roads.lanes[lane].last;
        float unfit = steering.cost >= kUndrivable ? kUndrivable : 0;
        float rank = last == kNobody ? -kNowhere : -vehicles.rear(last);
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

/// Moves the start of the trip on to the first road that holds the vehicle, and returns that; kNone if there
/// is none.
uint32_t first_road_for(const Step& step, Route& route, float length) {
    while (route.index < route.size() && !can_start_on(step, route[route.index], length)) ++route.index;
    return route.index < route.size() ? route[route.index] : kNone;
}

/// Puts the vehicle on the road that its route is at, if there is room.
Start try_departure(const Step& step, Roads& roads, Slot slot, uint32_t road, Scratch& scratch) {
    const Vehicles& vehicles = roads.vehicles;
    const uint32_t given = vehicles.timetable(slot).departure;
    const Departure& departure = given == kNone ? kAnyhow : step.setup.departures[given];
    if (road == kNone || !can_start_on(step, road, vehicles[slot].length)) return Start::NotHere;

    float position = vehicles[slot].length + 0.1F;
    if (departure.place == DepartPlace::Given && vehicles.route(slot).index == 0)
        position = std::max(position, departure.position);
    const uint32_t lane = depart_lane(step, roads, departure, slot, position);
    if (lane == kNone) return Start::NoWay;
    const float length = step.layout.lanes[lane].length;
    position = std::min(position, length);
    while (!try_to_insert(step, roads, slot, lane, position, departure.speed, scratch)) {
        position += vehicles.space(slot) / 2;
        if (departure.place != DepartPlace::Free || position > length) return Start::NoRoom;
    }
    return Start::Started;
}

void fetch_starts(const Step& step, const Roads& roads, std::span<const Starter> starters) {
    const Layout& layout = step.layout;
    const Vehicles& vehicles = roads.vehicles;
    const auto lanes_of = [&](const Starter& it) {
        return it.road == kNone ? IndexRange{} : layout.road_lanes[it.road];
    };
    for (const Starter& it : starters) {
        fetch_body(vehicles, it.slot);
        fetch_driver(vehicles, it.slot);
        fetch_at(it.trip, vehicles.routes, vehicles.trips, vehicles.timetables, vehicles.departs);
        fetch_at(it.road, layout.road_lanes, step.conditions.roads);
    }
    for (const Starter& it : starters) {
        const uint32_t departure = vehicles.timetable(it.slot).departure;
        if (departure != kNone) fetch_item(&step.setup.departures[departure].lane_choice, 0);
        fetch_at(0, vehicles.routes[it.trip].roads());
        for (const uint32_t lane : lanes_of(it)) fetch_at(lane, layout.lanes, roads.lanes);
    }
    for (const Starter& it : starters) {
        for (const uint32_t lane : lanes_of(it)) {
            const IndexRange movements = layout.lanes[lane].movements;
            fetch_all(std::span(layout.connectors).subspan(movements.first, movements.count));
            fetch_at(layout.lanes[lane].upstream, roads.clusters);
            fetch_body(vehicles, roads.lanes[lane].last);
        }
    }
}

/// The waiting vehicles in groups of neighbouring roads, each in the order of their turns.
Lists<Starter> group_starters(const Step& step, std::span<const Slot> waiting, const Vehicles& vehicles) {
    const uint64_t groups = chunk_count(waiting.size(), kStartChunk);
    const uint64_t roads = step.layout.road_lanes.size();
    std::vector<std::pair<uint32_t, Starter>> starters(waiting.size());
    parallel_each(waiting.size(), 4 * kStartChunk, [&](size_t turn) {
        const Slot slot = waiting[turn];
        const Route& route = vehicles.route(slot);
        const uint32_t road = route.empty() ? kNone : route[route.index];
        starters[turn] = {road == kNone ? 0 : static_cast<uint32_t>(road * groups / roads),
                          {slot, vehicles[slot].trip, road, static_cast<uint32_t>(turn)}};
    });
    return {groups, starters};
}

/// Vehicles keep their order on each road: once one finds no room, those after it do not try. Returns what
/// came of each.
std::vector<Start> start_road_by_road(const Step& step, std::span<const Slot> waiting, Roads& roads,
                                      Scratches& scratches) {
    const Lists<Starter> groups = group_starters(step, waiting, roads.vehicles);
    std::vector<Start> starts(waiting.size(), Start::NoRoom);
    parallel_each(groups.size(), 1, [&](size_t group) {
        Scratch& scratch = scratches[thread_index()];
        std::vector<uint32_t>& full = scratch.lanes;
        full.clear();
        fetch_starts(step, roads, groups[group].first(std::min(groups[group].size(), 4 * kStartChunk)));
        for (const Starter& it : groups[group]) {
            const auto place = std::ranges::lower_bound(full, it.road);
            if (place != full.end() && *place == it.road) continue;
            starts[it.turn] = try_departure(step, roads, it.slot, it.road, scratch);
            if (starts[it.turn] == Start::NoRoom) full.insert(place, it.road);
        }
    });
    return starts;
}

void give_up_departure(const Step& step, Demand& demand, Vehicles& vehicles, Slot slot) {
    const Timetable timetable = vehicles.timetable(slot);
    const std::string name =
        vehicle_name(step.setup, timetable.departure, timetable.repeat, vehicles.trip(slot).id);
    demand.warnings.add("no way",
                        fmt::format("vehicle {} does not set off: there is no way that it may take", name));
    ++demand.counts.unroutable;
    destroy_vehicle(demand, vehicles, slot);
}

}  // namespace

void schedule_departures(const Step& step, Demand& demand, Vehicles& vehicles) {
    vehicles.reserve(step.setup.departures.size(), true);
    for (uint32_t i = 0; i < step.setup.departures.size(); ++i) {
        const Departure& departure = step.setup.departures[i];
        const bool random = departure.period <= 0 && departure.rate > 0;
        const double time = departure.time + (random ? random_wait(step, i, 0) : 0);
        if (departure.period <= 0 && departure.rate <= 0) {
            demand.singles.push_back({time, i, 0});
        } else if (!random || time < departure.end) {
            push_due(demand, {time, i, 0});
        }
    }
    std::ranges::sort(demand.singles);
}

void start_departures(const Step& step, Demand& demand, Navigation& navigation, Roads& roads,
                      Scratches& scratches) {
    Vehicles& vehicles = roads.vehicles;
    call_up(step, demand, navigation, vehicles, scratches);
    const std::vector<Start> starts = start_road_by_road(step, demand.waiting, roads, scratches);
    for (size_t turn = 0; turn < starts.size(); ++turn) {
        Slot& slot = demand.waiting[turn];
        Start start = starts[turn];
        if (start == Start::NotHere) {
            const uint32_t road = first_road_for(step, vehicles.route(slot), vehicles[slot].length);
            start = try_departure(step, roads, slot, road, scratches.front());
        }
        if (start == Start::NoRoom) continue;
        if (start != Start::Started) give_up_departure(step, demand, vehicles, slot);
        slot = kNobody;
    }
    std::erase(demand.waiting, kNobody);
}

}  // namespace throng::driving
