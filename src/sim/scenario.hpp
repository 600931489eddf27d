// All that a run starts from.
#pragma once

#include <string>
#include <vector>

#include "core/report.hpp"
#include "sim/command.hpp"
#include "sim/params.hpp"
#include "sim/recording.hpp"
#include "world/drawn.hpp"
#include "world/world.hpp"

namespace throng {

/// A command in a scenario's script. It is applied before the first step that starts at or after `time`.
struct Event {
    double time = 0;  ///< s
    Command command;

    void transfer(Archive& archive) { archive("time", time, "command", command); }
};

/// How many at the end of each of TrafficSetup's lists are the scenario's own. The others came with its map.
struct OwnTraffic {
    uint32_t types = 0;
    uint32_t departures = 0;
    uint32_t detectors = 0;

    void transfer(Archive& archive) {
        archive("types", types, "departures", departures, "detectors", detectors);
    }
};

/// A picture that the window lays on the ground, to trace.
struct TracedPicture {
    std::string file;
    Point at{};        ///< its south-west corner
    double width = 0;  ///< m
};

struct Scenario {
    std::string name;
    std::string path;  ///< the scenario file it was read from; empty for a bare map, a scene or a snapshot
    Params params;
    Params map_defaults;  ///< the defaults, as changed by a map that brings values of its own
    World world;          ///< as read or generated, with the next two in it

    std::vector<DrawnRoad> roads;
    std::vector<Building> buildings;  ///< the last of the world's
    std::vector<Rock> rocks;
    std::vector<Wall> walls;
    TrafficSetup traffic;
    OwnTraffic own_traffic;
    BoidSetup boids;
    WalkerSetup walkers;
    WaveSetup waves;
    std::vector<Event> events;  ///< in order of time
    std::string left_out;       ///< the entries that the file keeps but does not use, as TOML
    std::vector<TracedPicture> pictures;

    /// From a snapshot: the state to go on from, and what the command line then changes.
    std::string saved_state;
    SetParams overrides;
    Recording recording;  ///< if the input was one; a Timeline replays it

    std::vector<std::string> input_files;  ///< every file that was read: no result may replace one
    Messages warnings;

    /// What a snapshot keeps: all from `params` to `left_out`, and the name.
    void transfer(Archive& archive);
};

/// The scenario's world with its rocks and walls in it.
World furnished_world(const Scenario& scenario);

}  // namespace throng
