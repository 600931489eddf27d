// Walkers: people who head for a goal, or stroll.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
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

/// A walker's Body::state. Its Body::type is 0 for a stroller, else 1 + its crowd's index modulo 255.
enum class WalkerState : uint8_t { Walking, Waiting, Hurrying };

struct WalkerInputs {
    std::span<const Body> bodies;  ///< a few to keep clear of, such as the player
    std::span<const Hearing> hearings;
    std::span<const uint8_t> open_crossings;  ///< per crossing of the map, 1 if it may be entered; or empty
};

struct WalkerInspection {
    Body body;
    Traits traits;
    float wanted_speed = 0;
    float sight = 0;
    std::vector<Point> neighbours;
    std::string doing;        ///< "heading for 'exit'", "waiting to cross"…
    std::vector<Point> path;  ///< from the walker to its goal
};

struct LineReading {
    std::string name;
    uint64_t forward = 0;   ///< passages from the left of a→b to its right
    uint64_t backward = 0;  ///< and the other way
    double flow = 0;        ///< persons/s, over the middle 80% of those who passed
    double width = 0;       ///< m
};

struct AreaReading {
    std::string name;
    double density = 0;  ///< persons/m², now
    double speed = 0;    ///< m/s, now
    double mean_density = 0;
    double mean_speed = 0;
};

class Walkers {
public:
    /// Throws InputError if a crowd does not fit its area or cannot reach its goal.
    Walkers(const World& world, const WalkerParams& params, const WalkerSetup& setup, uint64_t seed);
    Walkers(Walkers&& other) noexcept;
    Walkers& operator=(Walkers&& other) noexcept;
    ~Walkers();

    void apply(const World& world, const WalkerParams& params, const WalkerCommand& command,
               const Tick& tick);
    void step(const World& world, const WalkerParams& params, const Tick& tick, const WalkerInputs& inputs,
              StageTimes& times);

    size_t count() const;
    /// Nobody is left, and no source has more to send.
    bool finished() const;
    /// Those that ended in the last step.
    std::span<const Trip> trips() const;
    /// Per crossing of the map; empty while nobody strolls.
    std::span<const uint8_t> crossing_use() const;
    std::vector<LineReading> line_readings() const;
    std::vector<AreaReading> area_readings() const;

    void append_bodies(const World& world, const WalkerParams& params, const Box& area,
                       std::vector<Body>& bodies) const;
    /// Appends one ear for each walker, in parallel; none if they do not hurry.
    void append_ears(const WalkerParams& params, std::vector<Ear>& ears) const;
    /// Adds to the grid's counts, in parallel.
    void count_into(DensityGrid& grid) const;
    std::optional<WalkerInspection> inspect(const World& world, const WalkerParams& params,
                                            uint32_t id) const;

    void check(const World& world, const WalkerParams& params, Messages& violations);
    Figures figures() const;
    Messages take_warnings();
    void transfer(Archive& archive);

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace throng
