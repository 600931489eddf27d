#pragma once

#include <optional>
#include <string>
#include <vector>

#include "traffic/setup.hpp"
#include "world/progress.hpp"
#include "world/world.hpp"

namespace throng {

struct SumoScenario {
    World world;
    TrafficSetup traffic;
    std::vector<std::string> files;  ///< all that were read

    bool is_configured = false;  ///< by a .sumocfg; a bare network says nothing of the rest
    double begin = 0;            ///< s
    std::optional<double> end;
    double step_length = 1;
    std::optional<int> seed;
};

/// Reads a .sumocfg with all that it names, or a network alone. Throws InputError, naming the file and the
/// line. What is not supported is named in the warnings of the map's report.
SumoScenario read_sumo(const std::string& path, const LoadProgress& progress = {});

}  // namespace throng
