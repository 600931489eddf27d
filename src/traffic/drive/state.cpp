#include "traffic/drive/stages.hpp"
#include "traffic/validate.hpp"

namespace throng::driving {
namespace {

void derive_layout(State& state) {
    const RoadNetwork& network = state.network();
    float longest = kLargeBody.length;
    for (const VehicleType& type : state.setup.types) longest = std::max(longest, type.length);
    state.layout = Layout(network, longest + 1.5F);
    if (state.graph.node_of.empty()) state.graph = RouteGraph(network, state.layout);
    state.lane_kilometres = network.lane_kilometres();
    state.has_stops = std::ranges::any_of(
        state.setup.departures, [](const Departure& departure) { return !departure.stops.empty(); });
    state.outboxes.resize(network.lanes.size());
}

bool has_overrides(const State& state) {
    return !state.switches.empty() ||
           std::ranges::any_of(state.roads, [](const RoadState& road) { return road.limit > 0; });
}

void derive_all(State& state, bool layout_is_stale) {
    if (layout_is_stale) derive_layout(state);
    const RoadNetwork& network = state.network();
    for (const SetJunction& set : state.switches) {
        state.layout.set_rules(network, set.junction,
                               make_rules(network, set.junction, set.control, set.timing));
    }
    for (uint32_t road = 0; road < state.roads.size(); ++road) {
        if (state.roads[road].limit > 0) state.layout.set_limit(network, road, state.roads[road].limit);
    }
    wire_signals(state);
    for (const Progress& progress : state.fleet.progress) {
        if (progress.errand != Errand::None && !state.regions.contains(progress.access))
            region_for(state, progress.access);
    }
}

}  // namespace

void wake_up(State& state) {
    if (state.awake) return;
    const RoadNetwork& network = state.network();
    derive_layout(state);
    state.awake = true;
    state.lanes.resize(network.lanes.size());
    state.entries.resize(network.lanes.size());
    state.calls.resize(network.lanes.size());
    state.roads.reserve(network.roads.size());
    for (const Road& road : network.roads) state.roads.push_back({.lanes = road.lanes});
    state.history.resize(network.roads.size());
    state.delays.resize(network.roads.size());
    state.passages.resize(state.layout.approaches.size());
    state.busy_roads.reset(network.roads.size());
    state.called_clusters.reset(state.passages.size());
    state.busy_clusters.reset(state.passages.size());
    wire_signals(state);
}

void State::warn(const std::string& topic, std::string message) {
    constexpr int kMostOfTopic = 5;
    if (!warnings.empty() && warnings.back() == message) return;
    const int count = ++warned[topic];
    if (count == kMostOfTopic) message += " (further cases are only counted)";
    if (count <= kMostOfTopic) warnings.push_back(std::move(message));
}

void State::transfer(Archive& archive) {
    const bool layout_is_stale = archive.is_restoring() && (!awake || has_overrides(*this));
    if (archive.has(kPlainTraffic)) {
        SavedTraffic saved;
        archive(kPlainTraffic, saved);
        adopt(*this, std::move(saved));
    }
    archive("awake", awake, "dt", dt, "steps", steps, "fleet", fleet, "lanes", lanes, "entries", entries,
            "calls", calls, "roads", roads, "history", history, "delays", delays, "passages", passages,
            "busy_roads", busy_roads, "called_clusters", called_clusters, "busy_clusters", busy_clusters,
            "switches", switches, "closed_roads", closed_roads, "blocked_roads", blocked_roads, "clocks",
            clocks, "due", due, "waiting", waiting, "requests", requests, "crashes", crashes, "accidents",
            accidents, "knocks", knocks, "sirens", sirens, "listeners", listeners, "open_crossings",
            open_crossings, "walkers_waited", walkers_waited, "edits", edits, "dressed_for", dressed_for,
            "counters", counters, "emissions", emissions);
    if (!archive.is_restoring()) return;
    validate_saved(*this);
    obstacle_revision.reset();
    trips.clear();
    trip_details.clear();
    if (awake) {
        derive_all(*this, layout_is_stale);
    } else {
        layout = {};
        aspects.clear();
    }
    validate_clusters(*this);
}

}  // namespace throng::driving
