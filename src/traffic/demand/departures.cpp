// The vehicles that a scenario sends off at given times and places.
#include <fmt/core.h>

#include "core/parallel.hpp"
#include "traffic/demand/demand.hpp"
#include "traffic/demand/diversions.hpp"
#include "traffic/demand/placement.hpp"
#include "traffic/state/fetch.hpp"

namespace throng::driving {
namespace {

constexpr size_t kDepartureChunk = 32;
constexpr size_t kStartChunk = 64;

/// A waiting vehicle, by its turn among them.
struct Starter {
    Slot slot = kNobody;
    uint32_t trip = 0;
    uint32_t road = 0;
    uint32_t turn = 0;
};

/// Which of so many groups of neighbouring roads the road is in.
uint32_t group_of(const Step& step, uint32_t road, uint64_t groups) {
    const size_t roads = step.layout.road_lanes.size();
    return road < roads ? static_cast<uint32_t>(road * groups / roads) : 0;
}

uint32_t likely_start(const TrafficSetup& setup, const Departure& departure) {
    const auto& roads =
        departure.routes.empty() ? departure.via : setup.routes[departure.routes.front().index];
    return roads.empty() ? 0 : roads.front();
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

double random_wait(const Step& step, uint32_t index, uint32_t repeat) {
    const Departure& departure = step.setup.departures[index];
    const double draw = -std::log(1 - Random(step.seed, "flow", index, repeat).uniform());
    if (departure.draw_period == 0) return draw / departure.rate;
    // The steps that bring nothing are geometrically distributed. The first vehicle may come at once.
    const double chance = std::min(departure.rate * departure.draw_period, 1.0);
    return departure.draw_period * (std::floor(draw / -std::log1p(-chance)) + (repeat > 0 ? 1 : 0));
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
    if (time < departure.end && repeat != departure.count)
        push_due(demand, {time, last.departure, repeat, last.road});
}

/// Those that are due, in order.
std::vector<DueDeparture> take_due(const Step& step, Demand& demand) {
    const double now = step.tick.time + step.tick.dt * kClockTolerance;
    std::vector<DueDeparture> repeats;
    while (!demand.due.empty() && demand.due.front().time <= now) {
        std::ranges::pop_heap(demand.due, std::greater{});
        repeats.push_back(demand.due.back());
        demand.due.pop_back();
        schedule_repeat(step, demand, repeats.back());
    }
    const auto first = demand.singles.begin() + demand.next_single;
    const auto last =
        std::find_if(first, demand.singles.end(), [&](const DueDeparture& it) { return it.time > now; });
    demand.next_single += last - first;
    std::vector<DueDeparture> due(repeats.size() + (last - first));
    std::merge(first, last, repeats.begin(), repeats.end(), due.begin());
    return due;
}

/// Makes the blank vehicle the one that is due. Returns its place in TrafficSetup::routes, or kNone.
uint32_t draw_vehicle(const Step& step, const DueDeparture& due, Vehicles& vehicles, Slot slot) {
    const Departure& departure = step.setup.departures[due.departure];
    Random random(step.seed, "departure", due.departure, due.repeat);
    const uint32_t type = draw_from(departure.types, random);
    const uint32_t route = draw_from(departure.routes, random);
    fetch_at(route, step.setup.routes);
    const bool has_stops = !departure.stops.empty();
    const bool is_pinned = route != kNone || departure.via.size() > 2 || has_stops;
    vehicles.own_timetable(slot) = {due.departure, due.repeat, type, has_stops ? 0 : kNone};
    describe_vehicle(step, vehicles, slot, is_pinned ? TripKind::Pinned : TripKind::Trip,
                     random_kind(step.params, random));
    vehicles.depart(slot) = due.time;
    vehicles.set(slot, Flag::HasStops, has_stops);
    draw_driver(step, {}, vehicles, slot);
    return route;
}

/// Like the kept population, a flow of the parameters' mix sends a car where nothing larger gets through.
void find_route(const Step& step, const Navigation& navigation, const Departure& departure,
                Vehicles& vehicles, Slot slot, Scratch& scratch) {
    if (route_through(step, navigation, vehicles.route(slot), departure.via, scratch) ||
        !departure.types.empty() || vehicles.trip(slot).vehicle_kind == VehicleKind::Car)
        return;
    describe_vehicle(step, vehicles, slot, vehicles.trip(slot).kind, VehicleKind::Car);
    draw_driver(step, {}, vehicles, slot);
    route_through(step, navigation, vehicles.route(slot), departure.via, scratch);
}

/// For at most kDepartureChunk, whose blank vehicles begin at `first`.
void draw_vehicles(const Step& step, const Navigation& navigation, std::span<const DueDeparture> due,
                   Vehicles& vehicles, Slot first, Scratch& scratch) {
    for (const DueDeparture& it : due) fetch_lines<4>(&step.setup.departures[it.departure]);
    for (const DueDeparture& it : due)
        fetch_at(0, step.setup.departures[it.departure].types, step.setup.departures[it.departure].routes);
    std::array<uint32_t, kDepartureChunk> given{};
    for (size_t i = 0; i < due.size(); ++i) given[i] = draw_vehicle(step, due[i], vehicles, first + i);
    for (size_t i = 0; i < due.size(); ++i) {
        Route& route = vehicles.route(first + i);
        if (given[i] != kNone) {
            route.borrow(step.setup.routes[given[i]]);
            fetch_at(0, route.roads());
        } else {
            find_route(step, navigation, step.setup.departures[due[i].departure], vehicles, first + i,
                       scratch);
        }
        if (!step.setup.diversions.empty()) divert(step, navigation, vehicles, first + i, scratch);
    }
}

/// The places in `due`, in groups of neighbouring roads.
Lists<uint32_t> turns_by_road(const Step& step, std::span<const DueDeparture> due) {
    const uint64_t groups = chunk_count(due.size(), kStartChunk);
    std::vector<std::pair<uint32_t, uint32_t>> turns(due.size());
    for (uint32_t turn = 0; turn < due.size(); ++turn)
        turns[turn] = {group_of(step, due[turn].road, groups), turn};
    return {groups, turns};
}

/// Adds those that are due to the waiting vehicles, with their drivers and routes.
void call_up(const Step& step, Demand& demand, Navigation& navigation, Vehicles& vehicles,
             Scratches& scratches) {
    const std::vector<DueDeparture> in_turn = take_due(step, demand);
    if (in_turn.empty()) return;
    const Lists<uint32_t> groups = turns_by_road(step, in_turn);
    const std::span<const uint32_t> turns = groups.items();
    std::vector<DueDeparture> due(turns.size());
    std::ranges::transform(turns, due.begin(), [&](uint32_t turn) { return in_turn[turn]; });
    prepare_router(step.network, navigation);
    const Slot first = vehicles.add_blanks(turns);
    vehicles.timetables.resize(vehicles.trips.size());
    demand.waiting.insert(demand.waiting.end(), vehicles.slot_of.end() - std::ssize(due),
                          vehicles.slot_of.end());
    parallel_chunks(due.size(), kDepartureChunk, [&](Chunk chunk) {
        draw_vehicles(step, navigation, std::span(due).subspan(chunk.begin, chunk.end - chunk.begin),
                      vehicles, first + chunk.begin, scratches[thread_index()]);
    });
}

/// Moves the start of the trip on to the first road that will do, and returns that; kNone if it has no route.
uint32_t first_road_for(const Step& step, Route& route, float length) {
    if (route.empty()) return kNone;
    while (!route.is_on_last_road() && !can_start_on(step, route[route.index], length)) ++route.index;
    return route[route.index];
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
            fetch_lines<2>(layout.connectors.data() + layout.lanes[lane].movements.first);
            fetch_at(layout.lanes[lane].upstream, roads.clusters);
            fetch_body(vehicles, roads.lanes[lane].last);
        }
    }
}

/// The waiting vehicles in groups of neighbouring roads, each in the order of their turns.
Lists<Starter> group_starters(const Step& step, std::span<const Slot> waiting, size_t first_fresh,
                              const Vehicles& vehicles) {
    // Most of those who have waited before are turned away at a glance, so it takes more of them to fill a
    // task.
    constexpr size_t kGlancesPerStart = 16;
    const size_t work = waiting.size() - first_fresh + chunk_count(first_fresh, kGlancesPerStart);
    const uint64_t groups = chunk_count(work, kStartChunk);
    std::vector<std::pair<uint32_t, Starter>> starters(waiting.size());
    parallel_each(waiting.size(), chunk_count(4 * waiting.size(), groups), [&](size_t turn) {
        const Slot slot = waiting[turn];
        const Route& route = vehicles.route(slot);
        const uint32_t road = route.empty() ? kNone : route[route.index];
        starters[turn] = {group_of(step, road, groups),
                          {slot, vehicles[slot].trip, road, static_cast<uint32_t>(turn)}};
    });
    return {groups, starters};
}

/// Lanes are only full for one step.
void forget_refusals(const Step& step, uint32_t road, std::span<uint8_t> is_full) {
    if (road == kNone) return;
    for (const uint32_t lane : step.layout.road_lanes[road]) is_full[lane] = 0;
}

/// Returns what came of each. Those from `first_fresh` on are due in this step.
std::vector<Start> start_road_by_road(const Step& step, std::span<const Slot> waiting, size_t first_fresh,
                                      Roads& roads, Scratches& scratches) {
    const Lists<Starter> groups = group_starters(step, waiting, first_fresh, roads.vehicles);
    // By their places in the groups. In the order of their turns, the threads would share cache lines.
    std::vector<Start> grouped(waiting.size());
    const auto start_of = [&](const Starter& it) -> Start& { return grouped[&it - groups.items().data()]; };
    parallel_each(groups.size(), 1, [&](size_t group) {
        Scratch& scratch = scratches[thread_index()];
        std::vector<uint8_t>& is_full = scratch.full_lanes;
        is_full.resize(step.layout.lanes.size());
        const auto fresh = std::ranges::lower_bound(groups[group], first_fresh, {}, &Starter::turn);
        fetch_starts(step, roads, {fresh, std::min<size_t>(groups[group].end() - fresh, 4 * kStartChunk)});
        for (const Starter& it : groups[group])
            start_of(it) = try_departure(step, roads, it.slot, it.road, is_full, scratch);
        for (const Starter& it : groups[group]) {
            if (start_of(it) == Start::NoRoom) forget_refusals(step, it.road, is_full);
        }
    });
    std::vector<Start> starts(waiting.size());
    for (const Starter& it : groups.items()) starts[it.turn] = start_of(it);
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
            demand.singles.push_back({time, i, 0, likely_start(step.setup, departure)});
        } else if (!random || time < departure.end) {
            push_due(demand, {time, i, 0, likely_start(step.setup, departure)});
        }
    }
    std::ranges::sort(demand.singles);
}

void start_departures(const Step& step, Demand& demand, Navigation& navigation, Roads& roads,
                      Scratches& scratches) {
    Vehicles& vehicles = roads.vehicles;
    const size_t first_fresh = demand.waiting.size();
    call_up(step, demand, navigation, vehicles, scratches);
    if (demand.waiting.empty()) return;
    const std::vector<Start> starts = start_road_by_road(step, demand.waiting, first_fresh, roads, scratches);
    size_t left = 0;
    for (size_t turn = 0; turn < starts.size(); ++turn) {
        const Slot slot = demand.waiting[turn];
        Start start = starts[turn];
        if (start == Start::NotHere) {
            const uint32_t road = first_road_for(step, vehicles.route(slot), vehicles[slot].length);
            std::vector<uint8_t>& is_full = scratches.front().full_lanes;
            is_full.resize(step.layout.lanes.size());
            start = try_departure(step, roads, slot, road, is_full, scratches.front());
            forget_refusals(step, road, is_full);
        }
        if (start > Start::Started) give_up_departure(step, demand, vehicles, slot);
        demand.waiting[left] = slot;
        left += one_if(start == Start::NoRoom);
    }
    demand.waiting.resize(left);
}

}  // namespace throng::driving
