// SUMO's route files and additional files.
#pragma once

#include "io/sumo/configuration.hpp"
#include "io/sumo/net.hpp"
#include "traffic/setup.hpp"

namespace throng::sumo {

/// Reads the configuration's additional files and then its route files, and appends them and all that they
/// include to `files`. Signal programs in them replace the network's.
TrafficSetup read_demand(Configuration& configuration, Net& net, Unsupported& unsupported,
                         std::vector<std::string>& files);

}  // namespace throng::sumo
