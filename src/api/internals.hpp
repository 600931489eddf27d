// What lies behind the public Simulator. The command line looks in here to write results and pictures.
#pragma once

#include <array>
#include <optional>

#include "sim/timeline.hpp"
#include "throng/throng.hpp"

namespace throng {

struct AgentColumns {
    std::vector<uint32_t> id;
    std::vector<double> x;
    std::vector<double> y;
    std::vector<float> heading;
    std::vector<float> speed;
    std::vector<float> length;
    std::vector<float> width;
};

struct Simulator::Internals {
    Internals(Scenario scenario, const WaveHardware& hardware);

    /// A command from outside ends any replay.
    void apply(const Command& command);

    Simulation simulation;
    std::optional<Timeline> replay;  ///< if the input was a recording
    uint64_t serial;                 ///< tells this simulator's checkpoints from those of others

    std::vector<Body> bodies;
    std::array<AgentColumns, kAgentKindNames.size()> columns;
    std::vector<Event> events;
    std::vector<Hearing> hearings;
};

/// Names the input in the message if the scenario cannot start.
Simulator start_simulator(Scenario scenario, const WaveHardware& hardware);

}  // namespace throng
