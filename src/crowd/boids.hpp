// Boids: the flock, nearest and cautious rules.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/body.hpp"
#include "core/report.hpp"
#include "core/sound.hpp"
#include "core/tick.hpp"
#include "crowd/density.hpp"
#include "crowd/params.hpp"
#include "crowd/setup.hpp"
#include "world/world.hpp"

namespace throng {

/// A boid's Body::state. A flying boid's Body::layer is 1.
enum class BoidState : uint8_t { Moving, Waiting, Scattering };

struct BoidInputs {
    std::span<const Body> bodies;  ///< to keep clear of: the player and the vehicles
    std::span<const Hearing> hearings;
};

/// What one boid is and senses.
struct BoidInspection {
    Body body;
    Traits traits;
    float wanted_speed = 0;
    float sight = 0;
    float reaction_distance = 0;  ///< as it is now; under the flock rule, the reach of separation
    std::vector<Point> neighbours;
    std::vector<float> bearings;   ///< of each boid, wall and rock in the reaction area
    std::optional<float> way_out;  ///< the heading it would leave by if stopped; none if hemmed in or free
};

class Boids {
public:
    /// Throws InputError if they do not fit.
    Boids(const World& world, const BoidParams& params, const BoidSetup& setup, uint64_t seed);
    Boids(Boids&& other) noexcept;
    Boids& operator=(Boids&& other) noexcept;
    ~Boids();

    void apply(const World& world, const BoidParams& params, const BoidCommand& command, const Tick& tick);
    void step(const World& world, const BoidParams& params, const Tick& tick, const BoidInputs& inputs,
              StageTimes& times);

    size_t count() const;
    /// Ids count up from 0, first through the scenario's flocks.
    uint32_t next_id() const;
    void append_bodies(const World& world, const BoidParams& params, const Box& area,
                       std::vector<Body>& bodies) const;
    /// Leaves one ear for each boid, in parallel; none if they do not scatter.
    void list_ears(const BoidParams& params, std::vector<Ear>& ears) const;
    /// Adds to the grid's counts, in parallel.
    void count_into(DensityGrid& grid) const;
    std::optional<BoidInspection> inspect(const World& world, const BoidParams& params, uint32_t id) const;

    void check(const World& world, const BoidParams& params, Messages& violations);
    Figures figures() const;
    Messages take_warnings();
    void transfer(Archive& archive);

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace throng
