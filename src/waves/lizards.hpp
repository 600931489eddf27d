// Lizards wander round the obstacles and emit waves.
#pragma once

#include <span>
#include <vector>

#include "core/body.hpp"
#include "core/report.hpp"
#include "core/tick.hpp"
#include "waves/params.hpp"
#include "waves/setup.hpp"
#include "world/world.hpp"

namespace throng {

class Lizards {
public:
    /// Throws InputError if the world has no room for a lizard.
    Lizards(const World& world, const LizardParams& params, uint64_t seed);

    void apply(const World& world, const LizardParams& params, const LizardCommand& command);
    /// Throws InputError if they would emit more waves in one step than memory should be asked to hold.
    void step(const World& world, const LizardParams& params, const Tick& tick, StageTimes& times);

    /// The waves of the last step, for Waves::begin_step() of the same step.
    std::span<const Emission> emissions() const { return emissions_; }
    size_t count() const { return lizards_.size(); }
    /// Where those that were placed one by one were placed.
    std::vector<Point> homes() const;
    void append_bodies(const LizardParams& params, const Box& area, std::vector<Body>& bodies) const;
    void check(const World& world, Messages& violations) const;
    Figures figures() const;
    Messages take_warnings();
    void transfer(Archive& archive);

private:
    struct Lizard {
        Point at{};
        double phase = 0;  ///< it emits whenever this passes 1
        float heading = 0;
        float speed = 0;
        float clearance = 0;  ///< m from the nearest obstacle, at most its radius
        uint32_t id = 0;
        bool is_placed = false;  ///< and not one of lizards.count
        Point home{};

        void transfer(Archive& archive) {
            archive("at", at, "phase", phase, "heading", heading, "speed", speed, "clearance", clearance,
                    "id", id, "is_placed", is_placed, "home", home);
        }
    };

    void add(const World& world, const LizardParams& params, Point at, double phase);
    /// Adds or removes as many as lizards.count has changed by. False if there was no room.
    bool follow_count(const World& world, const LizardParams& params);
    void emit(const LizardParams& params, const Tick& tick);

    std::vector<Lizard> lizards_;
    uint64_t seed_;
    uint64_t updates_ = 0;
    uint64_t obstacle_revision_ = 0;  ///< for which the clearances hold
    uint32_t next_id_ = 0;
    int followed_count_ = 0;
    std::vector<Emission> emissions_;
    Messages warnings_;
};

}  // namespace throng
