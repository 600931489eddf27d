// What a user has changed during a run and would want to find again in a saved scenario.
#pragma once

#include <vector>

#include "sim/scenario.hpp"

namespace throng {

/// Whether both set the rules of one junction, or the limit or the closure of one road.
bool supersedes(const Command& later, const Command& earlier);

class Tuning {
public:
    explicit Tuning(const Scenario& origin);

    /// Takes note of a command from outside, if it is of a kind that lasts. `next_boid` is the id that the
    /// next boid had before it.
    void note(const Command& command, uint32_t next_boid);
    /// Each leaves the flock that it was placed with, or else boids.count.
    void note_erased_boids(std::span<const uint32_t> ids);
    /// `homes` are where some of them were placed. The others leave lizards.count.
    void note_erased_lizards(size_t count, std::span<const Point> homes);
    Params& params() { return params_; }
    /// `obstacles` are those of the running world.
    Scenario applied_to(Scenario origin, const Obstacles& obstacles) const;
    void transfer(Archive& archive);

private:
    void keep_from_start(const Command& command);
    void keep_obstacles(Scenario& scenario, const Obstacles& obstacles) const;

    Params params_;
    std::vector<PlaceBoids> flocks_;
    std::vector<uint32_t> first_boids_;   ///< by flock: the id of its first
    std::vector<uint32_t> placed_boids_;  ///< by flock: how many ids it has
    std::vector<Emitter> emitters_;
    std::vector<Event> events_;
};

}  // namespace throng
