// What a user has changed during a run and would want to find again in a saved scenario.
#pragma once

#include <vector>

#include "sim/scenario.hpp"

namespace throng {

class Tuning {
public:
    explicit Tuning(const Scenario& origin);

    /// Takes note of a command from outside, if it is of a kind that lasts.
    void note(const Command& command);
    /// Agents move, so it is how many were erased that lasts, not where.
    void note_erased_boids(size_t count);
    void note_erased_lizards(size_t count);

    Params& params() { return params_; }
    /// `obstacles` are those of the running world.
    Scenario applied_to(Scenario origin, const Obstacles& obstacles) const;
    void transfer(Archive& archive) {
        archive("params", params_, "flocks", flocks_, "emitters", emitters_, "events", events_);
    }

private:
    void keep_from_start(const Command& command);
    void keep_obstacles(Scenario& scenario, const Obstacles& obstacles) const;

    Params params_;
    std::vector<PlaceBoids> flocks_;
    std::vector<Emitter> emitters_;
    std::vector<Event> events_;
};

}  // namespace throng
