// The stages of a step, in their order.
#include "core/parallel.hpp"
#include "traffic/aside/aside.hpp"
#include "traffic/demand/diversions.hpp"
#include "traffic/follow/lanes.hpp"
#include "traffic/follow/marks.hpp"
#include "traffic/junction/junction.hpp"
#include "traffic/lane_change/lane_change.hpp"
#include "traffic/poses.hpp"

namespace throng::driving {
namespace {

/// After a change from outside: renews every mark and link, and has every junction look again.
void wake_all(const Step& step, Roads& roads) {
    constexpr size_t kClusterChunk = 64;
    const auto for_each_cluster = [&](const auto& visit) {
        parallel_each(roads.clusters.size(), kClusterChunk, visit);
    };
    for_each_cluster([&](size_t cluster) {
        renew_tails(step, roads, cluster);
        for (Agenda* agenda : {&roads.to_change, &roads.to_arbitrate})
            agenda->add_cluster(step.layout, cluster);
    });
    for_each_cluster([&](size_t cluster) {
        for (const Approach& approach : step.layout.approaches_of(cluster)) {
            for (Slot slot = roads.lanes[approach.lane].first; slot != kNobody;
                 slot = roads.vehicles[slot].follower) {
                link_ahead(step.layout, roads, slot);
                renew_marks(step, roads, slot);
            }

            roads.to_arbitrate.add(step.layout.lanes[approach.lane]);
        }
    });
}

/// What the parallel stages have left, in an order that does not depend on the threads.
void settle_events(const Step& step, State& state) {
    std::vector<Event> events;
    state.statistics.last = {};
    for (Scratch& scratch : state.scratches) {
        events.insert(events.end(), scratch.events.begin(), scratch.events.end());
        scratch.events.clear();
        state.statistics.last.add(std::exchange(scratch.tally, {}));
    }
    state.statistics.all.add(state.statistics.last);
    state.journeys.add_step(step, state.demand, state.statistics.last);
    std::ranges::sort(events);

    std::vector<Slot> waiting;
    for (const Event& event : events) {
        if (state.roads.vehicles.is(event.slot, Flag::Absent)) continue;
        if (event.kind <= Event::Kind::Reached) {
            state.journeys.add_end(state.roads.vehicles, event);
            end_trip(step, event, state.demand, state.roads);
        }
        if (event.kind == Event::Kind::Waits) {
            waiting.push_back(event.slot);
        } else if (event.kind == Event::Kind::Obstructs) {
            attend_obstruction(step, state.roads, event.slot);
        } else if (event.kind == Event::Kind::Horn) {
            state.incidents.emissions.push_back(
                {body_of(state, event.slot).centre, step.tick.time, Source::DriverHorn});
        } else if (event.kind >= Event::Kind::Reached) {
            state.navigation.requests.push_back(event);
        }
    }
    if (step.every(kSurveyPeriod)) state.statistics.gridlocks += survey_waits(step, waiting, state.roads);
}

void measure_roads(const Step& step, State& state) {
    state.visits.trace(step, state, state.detectors.watched_lanes());
    if (state.road_meter.is_on()) state.road_meter.add(step, state.roads.vehicles, state.visits);
    if (!state.detectors.empty()) state.detectors.add(step, state.roads.vehicles, state.visits);
}

}  // namespace

void take_step(const Step& step, const Obstacles& obstacles, const TrafficInputs& inputs, State& state,
               StageTimes& times) {
    Roads& roads = state.roads;
    Scratches& scratches = state.scratches;
    const auto measure = [&](const auto& work) {
        if (state.road_meter.is_on() || !state.detectors.empty()) times.run("traffic.measure", work);
    };
    times.run("traffic.prepare", [&] {
        if (is_time_to_sort(roads)) sort_slots(step.layout, roads, state.demand.waiting);
        state.is_stale |= follow_parameters(step, state.demand, roads.vehicles);
        if (std::exchange(state.is_stale, false)) wake_all(step, roads);
        change_signals(step, state.signals, roads);
        bar_roads(step, state);
        attend_accidents(step, state);
        find_blockages(step, obstacles, inputs, state);
    });
    measure([&] { state.visits.note_lanes(roads); });
    times.run("traffic.demand", [&] {
        keep_population(step, state.demand, state.navigation, roads, scratches.front());
        start_departures(step, state.demand, state.navigation, roads, scratches);
        count_insertions(step, state.demand, state.navigation, roads, scratches);
        react_to_sirens(step, inputs.hearings, state);
        roads.districts.update(step.layout, roads.vehicles);
    });
    times.run("traffic.change", [&] { change_lanes(step, roads, scratches); });
    measure([&] { state.visits.note_places(roads); });
    times.run("traffic.admit", [&] { arbitrate(step, roads, scratches); });
    times.run("traffic.follow", [&] {
        find_sweeps(step, inputs.is_walker_at, state);
        raise_barriers(step, roads, state.incidents);
        follow_leaders(step, state.incidents.barriers, roads, scratches);
    });
    times.run("traffic.cross", [&] { cross_junctions(step, state.navigation, roads, scratches); });
    measure([&] { measure_roads(step, state); });
    times.run("traffic.routes", [&] {
        steer_back(step, roads.vehicles, state.incidents);
        settle_events(step, state);
        update_delays(step, roads, state.navigation, state.layout);
        plan_routes(step, state.navigation, roads, scratches);
        make_sounds(step, state);
    });
    for (Scratch& scratch : scratches) state.statistics.reroutes += std::exchange(scratch.reroutes, 0);
    ++state.steps;
}

}  // namespace throng::driving
