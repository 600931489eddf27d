// Records what is done to a simulation, so that the run can be rewound, changed and replayed.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sim/simulation.hpp"

namespace throng {

/// Stands between a simulation and whoever steers it. The simulation must outlive it.
class Timeline {
public:
    static constexpr size_t kDefaultBudget = size_t{256} << 20U;

    /// Keeps saved states within `budget_bytes`, ever further apart as the run grows. The first is always
    /// kept. If the simulation's scenario has a recording, that is the run's future. One from another
    /// version of the models is played without its hashes.
    explicit Timeline(Simulation& simulation, size_t budget_bytes = kDefaultBudget);

    /// As Simulation::apply. If the run was rewound, its old future is forgotten.
    void apply(const Command& command);
    /// Before last_step(), this replays what was recorded. A command that is refused gives a warning.
    void step();
    /// Restores the last saved state at or before `step`; call step() until the simulation is there.
    void rewind_before(uint64_t step);
    /// Goes to any step from first_step() to last_step(), in one call.
    void seek(uint64_t step);
    /// After the simulation has been restored to a state that step() once left it in: replays on from there.
    void resume();

    uint64_t first_step() const { return keyframes_.front().step; }
    uint64_t last_step() const { return recording_.last_step; }
    size_t bytes_held() const;
    /// Up to last_step().
    const Recording& recording();
    /// Says at which step a replay first differed from its recording, if it has.
    const std::optional<std::string>& divergence() const { return divergence_; }

private:
    struct Keyframe {
        uint64_t step = 0;
        std::string state;
    };

    void replay_commands();
    void compare_hash();
    void record_step(double step_seconds);
    void keep_within_budget();

    Simulation& simulation_;
    size_t budget_bytes_;
    Recording recording_;
    size_t next_command_ = 0;
    std::vector<Keyframe> keyframes_;
    uint64_t keyframe_interval_ = 60;
    double hash_credit_ = 0;      ///< s that may be spent on hashing
    double keyframe_credit_ = 0;  ///< s that may be spent on saving states
    std::optional<std::string> divergence_;
};

}  // namespace throng
