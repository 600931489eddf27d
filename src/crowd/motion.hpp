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

/// What a kernel has done with one chunk.
struct Moved {
    Tally tally;
    Effort effort;
};

/// Runs a kernel on all agents, and adds what it counted to `total`. The result is for
/// Population::keep_sorted.
inline Effort move_all(Population& population, Tally& total, std::vector<Moved>& scratch,
                       FunctionRef<Moved(Chunk)> kernel) {
    scratch.resize(chunk_count(population.now.count, kAgentChunk));
    parallel_chunks(population.now.count, kAgentChunk, [&](Chunk chunk) {
        Moved& moved = scratch[chunk.index] = kernel(chunk);
        moved.effort.furthest_move = furthest_move(population.now, population.next, chunk.begin, chunk.end);
    });
    Effort all;
    for (const auto& [tally, effort] : scratch) {
        total.updates += tally.updates;
        total.neighbours += tally.neighbours;
        total.moving += tally.moving;
        all.search += effort.search;
        all.flanking += effort.flanking;
        all.furthest_move = std::max(all.furthest_move, effort.furthest_move);
    }
    population.adopt_moves();
    return all;
}

}  // namespace throng::crowd
