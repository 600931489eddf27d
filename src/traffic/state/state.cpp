#include "traffic/state/state.hpp"

#include "core/parallel.hpp"
#include "traffic/remote/remote.hpp"
#include "traffic/state/saved.hpp"

namespace throng::driving {
namespace {

void lay_out(State& state) {
    const RoadNetwork& network = state.network();
    std::array<float, kVehicleClassNames.size()> longest{};
    for (const VehicleType& type : state.setup.types) {
        float& length = longest[static_cast<size_t>(type.vehicle_class)];
        length = std::max(length, type.length);
    }
    state.layout = Layout(network, longest);
    if (state.navigation.graph.node_of.empty()) state.navigation.graph = RouteGraph(network, state.layout);
    state.lane_kilometres = network.lane_kilometres();
}

bool has_overrides(const State& state) {
    return !state.layout.switched.empty() ||
           std::ranges::any_of(state.conditions.roads,
                               [](const RoadCondition& road) { return road.limit > 0; });
}

}  // namespace

void State::set_up() {
    if (is_set_up) return;
    is_set_up = true;
    lay_out(*this);
    roads.lanes.resize(layout.lanes.size());
    roads.clusters.resize(layout.cluster_count());
    for (Agenda* agenda : {&roads.to_change, &roads.to_arbitrate, &roads.to_cross}) agenda->reset(layout);

    roads.vehicles.set_up();
    conditions.roads.resize(network().roads.size());
    navigation.history.resize(network().roads.size());
    navigation.delays.resize(network().roads.size());
    wire_signals(network(), layout, signals);
}

void State::derive() {
    if (layout.lanes.empty()) lay_out(*this);
    for (const SetJunction& set : signals.switches)
        layout.set_rules(set.junction, make_rules(network(), set.junction, set.control, set.timing));
    wire_signals(network(), layout, signals);
    for (uint32_t road = 0; road < conditions.roads.size(); ++road) {
        if (conditions.roads[road].limit > 0) layout.set_limit(road, conditions.roads[road].limit);
        if (conditions.roads[road].closed) conditions.closed_roads.push_back(road);
        if (conditions.roads[road].blocked) conditions.blocked_roads.push_back(road);
    }
    for (uint32_t road = 0; road < navigation.history.size(); ++road) update_queue(navigation, layout, road);
}

Step State::step_for(const TrafficParams& params, const Tick& tick) {
    scratches.resize(std::max<size_t>(scratches.size(), thread_count()));
    return {params,     network(), layout,
            setup,      signals,   signals.aspects,
            conditions, tick,      static_cast<float>(tick.dt),
            seed,       steps};
}

void State::transfer(Archive& archive) {
    if (archive.is_restoring()) {
        if (has_overrides(*this)) layout = {};
        conditions = {};
        roads.districts.clear();
        incidents.obstacle_revision.reset();
        demand.trips.clear();
        demand.trip_details.clear();
        setup.departures.resize(setup.departures.size() - std::exchange(added, {}).size());
    }
    const bool lacks_journeys = archive.is_restoring() && !archive.has("journeys");
    archive("journeys", journeys, "detectors", detectors);
    if (archive.has(kPlainTraffic)) {
        SavedTraffic saved;
        archive(kPlainTraffic, saved);
        adopt(saved, *this);
    } else {
        archive("is_set_up", is_set_up, "is_stale", is_stale, "dt", dt, "steps", steps, "roads", roads,
                "signals", signals, "crossings", crossings, "conditions", conditions.roads, "navigation",
                navigation, "demand", demand, "incidents", incidents, "statistics", statistics, "added",
                added);
        if (!archive.is_restoring()) return;
        take_up_remote(*this);
        validate_settings(*this);
        if (is_set_up) derive();
    }
    if (!is_set_up) {
        layout = {};
        signals = {};
    }
    validate_roads(*this);
    if (lacks_journeys) {
        journeys = {.travelled = static_cast<double>(statistics.all.vehicles) * dt,
                    .stood = static_cast<double>(statistics.all.standing) * dt};
    }
    for (const Route& route : roads.vehicles.routes) {
        if (!route.empty()) region_for(network(), navigation, route.access());
    }
}

std::string name_of(const State& state, Slot slot) {
    const Vehicles& vehicles = state.roads.vehicles;
    const Timetable timetable = vehicles.timetable(slot);
    return vehicle_name(state.setup, timetable.departure, timetable.repeat, vehicles.trip(slot).id);
}

}  // namespace throng::driving
