// What was done during a run, step by step.
#pragma once

#include <vector>

#include "sim/command.hpp"

namespace throng {

struct RecordedCommand {
    uint64_t step = 0;  ///< applied when this many steps had been taken
    Command command;

    void transfer(Archive& archive) { archive(step, command); }
};

struct RecordedHash {
    uint64_t step = 0;  ///< taken when this many steps had been taken, before any command
    uint64_t hash = 0;
};

/// With the scenario that it started from, enough to run a run again.
struct Recording {
    uint64_t last_step = 0;
    std::vector<RecordedCommand> commands;
    std::vector<RecordedHash> hashes;

    void transfer(Archive& archive) { archive(last_step, commands, hashes); }
};

}  // namespace throng
