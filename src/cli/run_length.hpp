// How long a headless run lasts.
#pragma once

#include "cli/subcommand.hpp"
#include "sim/simulation.hpp"

namespace throng {

/// Negative where the option was not given.
struct LengthOptions {
    double seconds = -1;
    int steps = -1;
};

void declare_length_options(Subcommand& command, LengthOptions& options);

class RunLength {
public:
    /// Counts from where the simulation stands. Throws InputError if the options contradict each other, or
    /// --seconds takes too many steps. Any other length ends at the limit, with a warning.
    RunLength(const LengthOptions& options, Simulation& simulation);

    bool over(const Simulation& simulation) const;
    /// From 0 to 1; negative if the run lasts until every trip has ended.
    double share_done(const Simulation& simulation) const;

private:
    void take_own_length(const Simulation& simulation);

    Tick start_;
    double seconds_ = -1;
    int64_t steps_ = -1;
};

}  // namespace throng
