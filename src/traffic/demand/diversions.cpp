#include "traffic/demand/diversions.hpp"

#include "traffic/state/state.hpp"

namespace throng::driving {
namespace {

bool is_barred_at(const TrafficSetup& setup, uint32_t road, double time) {
    return std::ranges::any_of(setup.diversions, [&](const Diversion& diversion) {
        return diversion.begin < time && time <= diversion.end &&
               std::ranges::any_of(
                   diversion.closed, [&](const ClosedRoad& it) { return it.is_barred && it.road == road; });
    });
}

/// Adds the roads that the signs on `road` warn the driver of at that time.
void read_signs(const Step& step, const Vehicles& vehicles, Slot slot, uint32_t road, double time,
                std::vector<uint32_t>& avoided) {
    for (size_t i = 0; i < step.setup.diversions.size(); ++i) {
        const Diversion& diversion = step.setup.diversions[i];
        if (time < diversion.begin || time >= diversion.end ||
            !std::ranges::binary_search(diversion.signs, road) ||
            !Random(step.seed, "diversion", vehicles.trip(slot).id, i).chance(diversion.share))
            continue;
        for (const ClosedRoad& closed : diversion.closed) avoided.push_back(closed.road);
    }
}

/// The roads after `index` that the vehicle is to pass or stop on, and the last.
std::vector<uint32_t> waypoints_from(const Step& step, const Departure& departure,
                                     std::span<const uint32_t> roads, size_t index) {
    std::vector<uint32_t> wanted = departure.via;
    if (wanted.size() <= 2) {
        wanted.clear();
        for (const VehicleStop& stop : departure.stops) wanted.push_back(step.layout.lanes[stop.lane].road);
    }
    auto next = wanted.begin();
    for (const uint32_t road : roads.first(index + 1))
        next = std::find_if(next, wanted.end(), [&](uint32_t other) { return other != road; });
    wanted.erase(wanted.begin(), next);
    wanted.push_back(roads.back());
    return wanted;
}

/// Replaces the route beyond `index`, if there is a way without the avoided roads.
void take_detour(const Step& step, const Navigation& navigation, Vehicles& vehicles, Slot slot, size_t index,
                 std::span<const uint32_t> avoided, Scratch& scratch) {
    Route& route = vehicles.route(slot);
    const auto passes_avoided = [&](std::span<const uint32_t> roads) {
        return std::ranges::find_first_of(roads, avoided) != roads.end();
    };
    if (!passes_avoided(route.roads().subspan(index + 1))) return;
    std::vector<float> delays = navigation.delays;
    for (const uint32_t road : avoided) delays[road] += kBarredDelay;
    const Departure& departure = step.setup.departures[vehicles.timetable(slot).departure];
    std::vector<uint32_t>& roads = scratch.route;
    roads.assign(route.roads().begin(), route.roads().begin() + static_cast<ptrdiff_t>(index) + 1);
    for (const uint32_t goal : waypoints_from(step, departure, route.roads(), index)) {
        if (goal == roads.back()) continue;
        scratch.starts.clear();
        for (const uint32_t lane : step.layout.road_lanes[roads.back()]) {
            for (const uint32_t movement : step.layout.lanes[lane].movements)
                scratch.starts.push_back(navigation.graph.edge_of(step.layout, movement));
        }
        const RouteQuery query{scratch.starts, goal, route.access(), delays, step.params.route_greed};
        if (navigation.router.find(step.network, navigation.graph, query, scratch.search, roads) == kFar)
            return;
    }
    if (passes_avoided(std::span(roads).subspan(index + 1))) return;
    route.assign(scratch.route);
    TripInfo& trip = vehicles.trip(slot);
    trip.kind = TripKind::Pinned;
    if (trip.reroutes < UINT8_MAX) ++trip.reroutes;
    ++scratch.reroutes;
}

}  // namespace

void bar_roads(const Step& step, State& state) {
    const double end = step.tick.end_time();
    const auto has_come = [&](double time) {
        return time < end && (time >= step.tick.time || step.index == 0);
    };
    for (const Diversion& diversion : step.setup.diversions) {
        if (!has_come(diversion.begin) && !has_come(diversion.end)) continue;
        for (const ClosedRoad& it : diversion.closed) {
            if (it.is_barred)
                apply_command(step, CloseRoad{it.road, is_barred_at(step.setup, it.road, end)}, state);
        }
    }
}

void divert(const Step& step, const Navigation& navigation, Vehicles& vehicles, Slot slot, Scratch& scratch) {
    const Route& route = vehicles.route(slot);
    std::vector<uint32_t> avoided;
    double time = step.tick.time;
    for (size_t index = 0; index + 1 < route.size(); ++index) {
        const uint32_t road = route[index];
        const size_t known = avoided.size();
        read_signs(step, vehicles, slot, road, time, avoided);
        if (avoided.size() > known) take_detour(step, navigation, vehicles, slot, index, avoided, scratch);
        const IndexRange lanes = step.layout.road_lanes[road];
        const LaneLayout& lane = step.layout.lanes[lanes.first + lanes.count - 1];
        time += lane.length / vehicles.wanted(slot, lane.limit) +
                std::fmod(navigation.delays[road], kBarredDelay);
    }
}

}  // namespace throng::driving
