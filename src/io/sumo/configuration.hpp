// A .sumocfg: the files that it names, and its options.
#pragma once

#include "io/sumo/paths.hpp"
#include "io/sumo/unsupported.hpp"
#include "traffic/params.hpp"

namespace throng::sumo {

/// In seconds.
struct Period {
    double begin = 0;
    std::optional<double> end;
};

struct Configuration {
    std::vector<std::string> nets;
    std::vector<std::string> additions;
    std::vector<std::string> routes;
    OutputNames outputs;
    std::string tripinfo_file;

    Period period;
    double step_length = 1;
    std::optional<int> seed;
    double scale = 1;  ///< of the demand
    bool ignores_route_errors = false;
    bool prefers_districts = false;  ///< to the edges of a trip that names both
    bool signals_off = false;
    std::optional<FollowingModel> model;  ///< of the types that name none
    double speed_deviation = -1;          ///< likewise; below 0, that of their class
};

Configuration read_configuration(const std::string& path, Unsupported& unsupported);

}  // namespace throng::sumo
