#pragma once

#include <map>
#include <mutex>

#include "sim/scenario.hpp"
#include "world/progress.hpp"

namespace throng {

/// Reads or generates the world that the scenario's parameters name. A SUMO scenario also brings its demand,
/// and values for some parameters.
void load_world(Scenario& scenario, const LoadProgress& progress);

/// Reads each map once, however many threads ask for it.
class MapCache {
public:
    /// As load_world(), for a scenario that holds only parameters so far. Those outside `world` are reset.
    void load(Scenario& scenario);

private:
    std::mutex mutex_;
    std::map<std::pair<std::string, SideChoice>, Scenario> loaded_;
};

/// Gives a map that came with no scenario some life, in numbers that suit its size. A .sumocfg is a
/// scenario, so it gets none, and a warning if it sends off no vehicle.
void suit_populations_to_map(Scenario& scenario);

}  // namespace throng
