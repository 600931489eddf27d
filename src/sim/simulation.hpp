// Owns the state, runs the stages of a step, and carries events between the systems.
#pragma once

#include <array>
#include <vector>

#include "crowd/boids.hpp"
#include "crowd/walkers.hpp"
#include "player/player.hpp"
#include "sim/scenario.hpp"
#include "sim/tuning.hpp"
#include "traffic/traffic.hpp"
#include "waves/lizards.hpp"
#include "waves/waves.hpp"

namespace throng {

/// One section of the summary: "traffic", say.
struct FigureSection {
    std::string name;
    Figures figures;
};

/// Runs in the oneTBB arena of whoever calls it. One thread at a time may use it.
class Simulation {
public:
    /// Throws InputError if the scenario cannot start: a population does not fit, say.
    explicit Simulation(Scenario scenario, WaveHardware hardware = {});

    /// Throws InputError, and changes nothing, if the command is refused. A parameter that is marked
    /// `restart` changes only what scenario() returns.
    void apply(const Command& command);
    void step();

    /// The step that comes next: `time` is the present time, `step` the number taken so far.
    const Tick& tick() const { return tick_; }
    const Params& params() const { return params_; }
    const World& world() const { return world_; }
    const Traffic& traffic() const { return traffic_; }
    const Boids& boids() const { return boids_; }
    const Walkers& walkers() const { return walkers_; }
    const Lizards& lizards() const { return lizards_; }
    const Player& player() const { return player_; }
    std::span<const Body> outside_bodies() const { return outside_bodies_; }
    /// Not const, since looking at waves can mean asking the device.
    Waves& waves() { return waves_; }

    /// Puts the waves' microphone where the player is. That changes nothing in the state.
    void listen_as_player(bool on) { player_listens_ = on; }
    /// Whether stage_times() goes on counting, as it does at first.
    void time_stages(bool on) { times_.switch_to(on); }
    /// For another episode from one state: the steps to come draw other random numbers. A snapshot of such a
    /// run does not go on bit for bit.
    void reseed(uint64_t seed) { traffic_.reseed(tick_.seed = seed); }
    /// See Traffic.
    void measure_roads() { traffic_.measure_roads(); }
    std::vector<RoadSums> take_road_sums() { return traffic_.take_road_sums(); }

    /// Appends at least those whose centre lies in `area`.
    void append_bodies(AgentKind kind, const Box& area, std::vector<Body>& bodies) const;
    /// Where the player's car fits: in the nearest lane if one is near, and else on open ground.
    std::optional<PlayerPose> room_for_player(Point near) const;

    /// The scenario that this run started from.
    const Scenario& origin() const { return origin_; }
    /// That scenario with what has been tuned and placed since: what "Save scenario" writes and a restart
    /// runs.
    Scenario scenario() const { return tuning_.applied_to(origin_, world_.obstacles); }

    /// Appends each invariant that the last step broke.
    void check(Messages& violations);
    void warn(std::string message) { warnings_.push_back(std::move(message)); }
    Messages take_warnings();
    std::vector<FigureSection> figures() const;
    const StageTimes& stage_times() const { return times_; }

    /// Of all that moves or was placed.
    uint64_t hash();
    /// The whole state with its parameters. It restores into any simulation of the same origin.
    void transfer(Archive& archive);

private:
    /// The systems that listen, in the order in which the waves know them.
    enum Listeners : uint8_t { TrafficEars, BoidEars, WalkerEars, EarGroupCount };

    void execute(const Command& command);
    void set_params(std::span<const SetParam> changes);
    void run_script();
    void begin_waves();
    std::optional<Ear> players_ear();
    void move_player();
    void move_traffic();
    void move_walkers();
    void collect_emissions();
    void transfer_state(Archive& archive);

    Scenario origin_;
    Params params_;
    Tuning tuning_;
    World world_;
    Tick tick_;
    uint64_t next_event_ = 0;
    std::vector<Body> outside_bodies_;
    std::vector<Emission> emissions_;  ///< made in one step, and taken up by the waves in the next

    Traffic traffic_;
    Boids boids_;
    Walkers walkers_;
    Lizards lizards_;
    Player player_;
    Waves waves_;

    bool player_listens_ = false;
    std::optional<Point> last_player_ear_;
    StageTimes times_;
    Messages warnings_;
    std::array<std::vector<Ear>, EarGroupCount> ears_;
    std::vector<Body> bodies_;
};

}  // namespace throng
