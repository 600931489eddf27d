// SUMO's route files and additional files.
#pragma once

#include <span>

#include "io/sumo/detectors.hpp"
#include "traffic/setup.hpp"

namespace throng::sumo {

/// The time that a scenario runs for, in seconds.
struct Period {
    double begin = 0;
    std::optional<double> end;
};

/// Reads the files in order. Signal programs in them replace the network's.
TrafficSetup read_demand(std::span<const std::string> paths, Period period, Net& net, OutputNames& outputs,
                         Unsupported& unsupported);

}  // namespace throng::sumo
