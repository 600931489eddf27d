// What disturbs the traffic: wrecks, knocks, sirens, things in the road, and the user. These are rare, reach
// into every part of the state, and run on one thread.
#pragma once

#include <optional>

#include "traffic/follow/follow.hpp"
#include "traffic/net/footprint.hpp"
#include "world/obstacles.hpp"

namespace throng::driving {

/// m that a knocked vehicle drives to be back on its lane.
constexpr float kRecoveryRun = 15;

struct Accident {
    double time = 0;
    uint32_t wreck = 0;       ///< id
    uint32_t rescue = kNone;  ///< id

    void transfer(Archive& archive) { archive("time", time, "wreck", wreck, "rescue", rescue); }
};

/// A vehicle that was pushed off its lane: it slides to `offset` and `yaw`, then drives back.
struct Knock {
    uint32_t id = 0;
    float offset = 0;  ///< m to the left
    float yaw = 0;
    float slid = 0;    ///< from 0 to 1
    float driven = 0;  ///< m
    float age = 0;     ///< s

    void transfer(Archive& archive) {
        archive("id", id, "offset", offset, "yaw", yaw, "slid", slid, "driven", driven, "age", age);
    }
};

/// One who has heard a siren.
struct Listener {
    double until = 0;
    uint64_t id = 0;

    void transfer(Archive& archive) { archive("until", until, "id", id); }
};

/// Of the long vehicles that turn near a walker.
struct Sweeps {
    std::vector<uint32_t> turning;  ///< ids
    std::vector<Body> ground;       ///< where those that want to move on will be
    std::vector<Barrier> barriers;
};

struct Incidents {
    std::vector<Accident> accidents;
    std::vector<Knock> knocks;
    std::vector<uint32_t> sirens;     ///< ids of the emergency vehicles on a call
    std::vector<Listener> listeners;  ///< by id
    std::vector<Emission> crashes;    ///< still to be heard
    std::vector<Emission> emissions;  ///< of the last step
    uint64_t wrecked = 0;
    uint64_t towed = 0;
    Sweeps sweeps;  ///< only `turning` outlasts a step

    // Derived
    std::optional<FootprintFinder> footprints;
    std::optional<uint64_t> obstacle_revision;
    std::vector<Blockage> fixed_blockages;
    /// The blockages in their order, less the crossings, which may be many thousands and bar no road.
    std::vector<Blockage> things;
    std::vector<Barrier> barriers;

    void transfer(Archive& archive) {
        archive("accidents", accidents, "knocks", knocks, "sirens", sirens, "listeners", listeners, "crashes",
                crashes, "emissions", emissions, "wrecked", wrecked, "towed", towed, "turning",
                sweeps.turning);
    }
};

struct State;

void apply_command(const Step& step, const TrafficCommand& command, State& state);

void wreck(const Step& step, Slot slot, State& state);
void knock(const Step& step, Slot slot, Point velocity, State& state);
/// Returns the id of the emergency vehicle, which sets off as soon as there is room; kNone if there is no
/// way.
uint32_t send_emergency(const Step& step, uint32_t from_road, uint32_t to_road, State& state);
/// Clears wrecks, and moves the vehicles that were knocked.
void attend_accidents(const Step& step, State& state);
/// Brings those that were knocked off their lanes nearer to them, by what they have driven.
void steer_back(const Step& step, const Vehicles& vehicles, Incidents& incidents);

/// Finds what lies on the roads.
void find_blockages(const Step& step, const Obstacles& obstacles, const TrafficInputs& inputs, State& state);
void find_sweeps(const Step& step, const WalkerProbe& is_anyone_at, State& state);
/// Lists who must keep behind it in this step, and tells those who can pass it to change lanes.
void raise_barriers(const Step& step, Roads& roads, Incidents& incidents);

void react_to_sirens(const Step& step, std::span<const Hearing> hearings, State& state);
void make_sounds(const Step& step, State& state);

}  // namespace throng::driving
