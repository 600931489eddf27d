// Many copies of one world, each in an episode of its own, stepped side by side.
#pragma once

#include "native/work/signal_task.hpp"

namespace throng::python {

/// What a world reports beside its observation.
constexpr std::array<std::string_view, 7> kFigureNames{"terminated", "truncated", "time",   "arrived",
                                                       "running",    "standing",  "backlog"};

/// Each has a row for each world.
struct Outcomes {
    std::span<float> observations;
    std::span<double> rewards;  ///< by signal
    std::span<double> figures;
};

class SignalWorld;

class SignalWorlds {
public:
    /// Every episode starts from the state that `simulator` is in now. The worlds share its map.
    SignalWorlds(Simulator& simulator, SignalTask task, size_t count);
    SignalWorlds(const SignalWorlds&) = delete;
    SignalWorlds& operator=(const SignalWorlds&) = delete;
    ~SignalWorlds();

    const SignalTask& task() const { return task_; }
    size_t size() const { return worlds_.size(); }
    Simulation& simulation(size_t world);

    /// A world whose seed is below 0 goes on with its episode.
    void reset(std::span<const int64_t> seeds, const Outcomes& outcomes);
    /// With `resets`, a world whose episode is over starts another instead. Throws InputError, before any
    /// world has moved, if an action is none.
    void step(std::span<const int64_t> actions, bool resets, const Outcomes& outcomes);

private:
    Outcomes row_of(const Outcomes& all, size_t world) const;
    void require_room(const Outcomes& outcomes) const;

    SignalTask task_;
    std::string checkpoint_;
    std::vector<std::unique_ptr<SignalWorld>> worlds_;
};

}  // namespace throng::python
