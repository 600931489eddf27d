// All that traffic keeps between steps, part by part.
#pragma once

#include <memory>

#include "traffic/control/crossings.hpp"
#include "traffic/control/signals.hpp"
#include "traffic/demand/demand.hpp"
#include "traffic/incidents/incidents.hpp"
#include "traffic/measure/detectors.hpp"
#include "traffic/measure/journeys.hpp"
#include "traffic/routing/navigation.hpp"

namespace throng::driving {

struct Statistics {
    Tally all;
    Tally last;  ///< of the last step
    uint64_t gridlocks = 0;
    uint64_t reroutes = 0;

    void transfer(Archive& archive) {
        archive("all", all, "last", last, "gridlocks", gridlocks, "reroutes", reroutes);
    }
};

struct State {
    // Given
    std::shared_ptr<const Map> map;
    TrafficSetup setup;
    uint64_t seed = 0;

    bool is_set_up =
        false;              ///< until there is a vehicle or a command, all by lane, road or junction is empty
    bool is_stale = false;  ///< a change from outside may have outdated any mark or link
    double dt = 0;          ///< of the last step
    uint32_t steps = 0;
    Roads roads;
    Signals signals;
    Crossings crossings;
    Conditions conditions;
    Navigation navigation;
    Demand demand;
    Incidents incidents;
    Statistics statistics;
    Journeys journeys;
    Detectors detectors;
    std::vector<AddVehicle> added;  ///< each has a departure at the end of the setup's

    // Derived
    Layout layout;
    double lane_kilometres = 0;
    Scratches scratches;
    Visits visits;
    RoadMeter road_meter;

    const RoadNetwork& network() const { return map->network; }
    /// Builds what is kept by lane, road and junction, unless that is there.
    void set_up();
    /// Builds what is derived from the state.
    void derive();
    /// The view that stages have of it. It also sees that each thread has its scratch.
    Step step_for(const TrafficParams& params, const Tick& tick);
    void transfer(Archive& archive);
};

/// The scenario's id for the vehicle, or else its number.
std::string name_of(const State& state, Slot slot);

/// Throws InputError unless all that was restored makes sense. The first comes before `derive`, and the
/// second after it.
void validate_settings(const State& state);
void validate_roads(const State& state);

void take_step(const Step& step, const Obstacles& obstacles, const TrafficInputs& inputs, State& state,
               StageTimes& times);

}  // namespace throng::driving

namespace throng {

/// What the public header only names.
struct TrafficState : driving::State {};

}  // namespace throng
