// Every parameter of a run, in one struct and one table.
#pragma once

#include "core/archive.hpp"
#include "core/params.hpp"
#include "crowd/params.hpp"
#include "player/params.hpp"
#include "traffic/params.hpp"
#include "waves/params.hpp"
#include "world/params.hpp"

namespace throng {

struct Params {
    int seed = 1;
    double dt = 1.0 / 60;
    double begin = 0;
    double seconds = 60;
    bool generated_rocks = true;

    WorldParams world;
    TrafficParams traffic;
    BoidParams boids;
    WalkerParams walkers;
    LizardParams lizards;
    WaveParams waves;
    PlayerParams player;

    /// By key, so that a saved state still opens once there are more parameters.
    void transfer(Archive& archive);
};

/// Points into `params`.
ParamTable table_of(Params& params);

/// Whether the parameter is a number of agents.
inline bool is_population(std::string_view key) {
    return key.ends_with(".count") || key == "traffic.vehicles";
}

/// Throws InputError if keys contradict each other.
void validate(const Params& params);

}  // namespace throng
