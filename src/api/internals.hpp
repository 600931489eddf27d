// What lies behind the public Simulator. The command line looks in here to write results and pictures, and
// the Python package to share the tables' columns.
#pragma once

#include <map>
#include <optional>

#include "api/contacts.hpp"
#include "api/table.hpp"
#include "io/results/results.hpp"
#include "sim/timeline.hpp"
#include "traffic/remote/probe.hpp"

namespace throng {

struct Simulator::Internals {
    /// A run that is being recorded.
    struct Tape {
        std::string first_state;
        Recording recording;
    };

    Internals(Scenario scenario, const WaveHardware& hardware);

    /// A command from outside ends any replay.
    void apply(const Command& command);
    void step();
    bool has_more_to_replay() const {
        return is_replaying && simulation.tick().step < simulation.origin().recording.last_step;
    }
    const RoadNetwork& network() const { return simulation.world().map->network; }
    /// Empty, for the method of that name to fill.
    PublicTable& fresh_table(std::string_view name);

    Simulation simulation;
    TrafficProbe probe{simulation.traffic()};
    std::optional<Timeline> replay;  ///< if the input was a recording
    bool is_replaying = false;
    uint64_t serial;                       ///< tells this simulator's checkpoints from those of others
    std::vector<std::string> input_files;  ///< absolute
    std::optional<Tape> tape;
    std::unique_ptr<Results> results;
    RunRecord results_record;
    std::optional<double> last_step_began;  ///< s; nothing until a step has been taken

    std::map<std::string_view, PublicTable> tables;  ///< agents are under the name of their kind
    std::vector<BodyContact> contacts;
    std::vector<Event> events;
    std::vector<Hearing> hearings;
};

/// Names the input in the message if the scenario cannot start.
Simulator start_simulator(Scenario scenario, const WaveHardware& hardware);
/// The same for a program, which does not want the stages timed unless it asks for results.
Simulator embed_simulator(Scenario scenario, Simulator::WaveBackend waves);

/// For C and Python: what the method of that name returns, or the agents of the kind of that name.
const PublicTable& read_table(Simulator& simulator, std::string_view name);

/// Whether a vehicle that set off at `depart` did so in the step from `began` to `now`.
inline bool departed_between(double began, double now, double depart) {
    const double slack = (now - began) * kClockTolerance;
    return depart >= began - slack && depart < now - slack;
}

}  // namespace throng
