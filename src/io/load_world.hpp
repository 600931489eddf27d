#pragma once

#include <map>
#include <mutex>

#include "io/plan/floor_plan.hpp"
#include "sim/scenario.hpp"
#include "world/progress.hpp"

namespace throng {

/// Reads or generates the world that the scenario's parameters name, with its roads. A SUMO scenario also
/// brings its demand, and values for some parameters.
void load_world(Scenario& scenario, const LoadProgress& progress);

/// Nothing if `world.map` names a file of another kind.
std::optional<FloorPlan> load_floor_plan(const WorldParams& params);

/// Puts the scenario's buildings into its world, in place of the last `earlier` there.
void put_up_buildings(Scenario& scenario, size_t earlier);

/// What load_world() and the buildings gave the scenario, and its parameters.
Scenario world_part_of(const Scenario& scenario);

/// Reads each map once, however many threads ask for it.
class MapCache {
public:
    /// As load_world(), for a scenario that holds only parameters and roads so far. Those outside `world` are
    /// reset.
    void load(Scenario& scenario);

private:
    std::mutex mutex_;
    std::map<std::tuple<std::string, SideChoice, uint64_t>, Scenario> loaded_;
};

/// Gives a map that came with no scenario some life, in numbers that suit its size. A .sumocfg is a
/// scenario, so it gets none, and a warning if it sends off no vehicle.
void suit_populations_to_map(Scenario& scenario);

}  // namespace throng
