// What every kernel is given and gives back.
#pragma once

#include <cstdint>
#include <vector>

#include "core/parallel.hpp"
#include "core/tick.hpp"
#include "crowd/contacts.hpp"

namespace throng::crowd {

/// A kernel reads `population.now`, writes positions and velocities to `population.next`, and updates timers
/// in place.
struct Motion {
    Population& population;
    const Surroundings& around;
    const Tick& tick;
};

/// Sums over agent-steps.
struct Tally {
    uint64_t updates = 0;
    uint64_t neighbours = 0;
    uint64_t moving = 0;

    double per_update(uint64_t sum) const {
        return updates == 0 ? 0 : static_cast<double>(sum) / static_cast<double>(updates);
    }
    void transfer(Archive& archive) {
        archive("updates", updates, "neighbours", neighbours, "moving", moving);
    }
};

/// Runs a kernel on all agents, and adds what it counted to `total`. The population is left unsorted.
inline void move_all(Population& population, Tally& total, std::vector<Tally>& scratch,
                     FunctionRef<Tally(Chunk)> kernel) {
    scratch.resize(chunk_count(population.now.count, kAgentChunk));
    parallel_chunks(population.now.count, kAgentChunk,
                    [&](Chunk chunk) { scratch[chunk.index] = kernel(chunk); });
    for (const Tally& part : scratch) {
        total.updates += part.updates;
        total.neighbours += part.neighbours;
        total.moving += part.moving;
    }
    population.adopt_moves();
}

}  // namespace throng::crowd
