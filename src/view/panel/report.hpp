// All that the window knows of the simulation: a copy made between two steps.
#pragma once

#include <array>
#include <variant>
#include <vector>

#include "audio/voices.hpp"
#include "crowd/boids.hpp"
#include "crowd/walkers.hpp"
#include "player/kinematics.hpp"
#include "sim/params.hpp"
#include "traffic/traffic.hpp"
#include "view/level/history.hpp"
#include "view/panel/trends.hpp"
#include "view/render/frame.hpp"

namespace throng::ui {

struct AgentPick {
    AgentKind kind = AgentKind::Vehicle;
    uint32_t id = 0;

    bool operator==(const AgentPick&) const = default;
};

struct JunctionPick {
    uint32_t junction = 0;

    bool operator==(const JunctionPick&) const = default;
};

struct RoadPick {
    uint32_t road = 0;

    bool operator==(const RoadPick&) const = default;
};

struct EntryPick {
    size_t index = 0;  ///< in the level

    bool operator==(const EntryPick&) const = default;
};

using Selection = std::variant<std::monostate, AgentPick, JunctionPick, RoadPick, EntryPick>;

struct JunctionReport {
    uint32_t junction = 0;
    JunctionControl control = JunctionControl::NoStop;
    std::vector<Aspect> aspects;  ///< by movement of the junction; empty without lights
    SetJunction rules{};          ///< the command that gives it the rules that it has
};

struct RoadReport {
    uint32_t road = 0;
    float limit = 0;
    bool closed = false;
    RoadLoad load;
};

/// A bare Body is a lizard or the player. Nothing means that the agent has left.
using Inspection = std::variant<std::monostate, VehicleReport, BoidInspection, WalkerInspection, Body,
                                JunctionReport, RoadReport>;

/// One link of a cycle of vehicles that wait for each other.
struct GridlockLink {
    uint32_t vehicle = 0;
    Point from{};
    Point to{};
};

struct PlayerReport {
    PlayerPose pose;
    double speed = 0;
    bool on_foot = false;
};

struct Report {
    Frame frame;
    Tick tick;
    Params params;
    History history;  ///< as it was at this step
    uint64_t jobs_done = 0;

    TrafficNow traffic;
    std::vector<GridlockLink> gridlock;
    std::array<uint64_t, kAgentKindNames.size()> counts{};
    uint64_t waves = 0;
    std::optional<PlayerReport> player;
    std::vector<audio::Cue> cues;  ///< what the player has heard since the report before, at street level
    std::vector<GoalReading> goals;
    std::vector<LineReading> lines;
    std::vector<AreaReading> areas;
    std::optional<double> all_out;  ///< the time at which the last walker arrived

    Selection inspected;
    Inspection inspection;

    Trends trends;
    AgentKind plotted = AgentKind::Vehicle;  ///< whose speed the trends hold
    std::vector<StageTimes::Stage> stages;   ///< lately, for one step
    double step_seconds = 0;                 ///< of wall time, lately
    std::vector<double> last_steps;          ///< the wall time of each, oldest first

    uint64_t first_step = 0;  ///< of the timeline
    uint64_t last_step = 0;
    size_t timeline_bytes = 0;

    uint64_t count_of(AgentKind kind) const { return counts[static_cast<size_t>(kind)]; }
};

}  // namespace throng::ui
