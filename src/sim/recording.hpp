// What was done during a run, step by step.
#pragma once

#include <vector>

#include "sim/command.hpp"

namespace throng {

/// Raise it with any change after which the same run has other hashes: a model's paths, or the fields of a
/// `transfer`.
constexpr uint32_t kModelsVersion = 13;

struct RecordedCommand {
    uint64_t step = 0;  ///< applied when this many steps had been taken
    Command command;

    void transfer(Archive& archive) { archive("step", step, "command", command); }
};

struct RecordedHash {
    uint64_t step = 0;  ///< taken when this many steps had been taken, before any command
    uint64_t hash = 0;

    void transfer(Archive& archive) { archive("step", step, "hash", hash); }
};

/// With the scenario that it started from, enough to run a run again.
struct Recording {
    uint32_t models = kModelsVersion;  ///< those that made its hashes
    uint64_t last_step = 0;
    std::vector<RecordedCommand> commands;
    std::vector<RecordedHash> hashes;

    void transfer(Archive& archive) {
        archive("models", models, "last_step", last_step, "commands", commands, "hashes", hashes);
    }
};

}  // namespace throng
