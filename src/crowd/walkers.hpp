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

/// A walker's Body::state. Its Body::type is 0 for a stroller, else 1 + its crowd's index modulo 255. Its
/// Body::layer is its floor or, in a scenario without floors, the layer of its bridge or tunnel.
enum class WalkerState : uint8_t { Walking, Waiting, Hurrying };

/// m: how far up the road a walker looks who crosses it away from a crossing.
constexpr double kJaywalkersSight = 150;

struct WalkerInputs {
    std::span<const Body> bodies;  ///< a few to keep clear of, such as the player
    std::span<const Hearing> hearings;
    std::span<const uint8_t> open_crossings;  ///< per crossing of the map, 1 if it may be entered; or empty
    std::span<const Body> turning;            ///< long vehicles that may reach over a kerb
    std::span<const Body> sweeps;             ///< where those are about to be
    std::span<const Body> vehicles;  ///< at least those within kJaywalkersSight of Walkers::jaywalkers()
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

struct GoalReading {
    std::string name;
    uint64_t arrived = 0;
    double flow = 0;  ///< persons/s, over the middle 80% of those
};

/// Either is empty if the walker had none.
struct WalkerTripDetail {
    std::string crowd;  ///< its name, or "crowd 2" or "source 1"
    std::string goal;
};

class Walkers {
public:
    /// Throws InputError if a crowd does not fit its area or cannot reach its goal.
    Walkers(const World& world, const WalkerParams& params, const WalkerSetup& setup, uint64_t seed);
    Walkers(Walkers&& other) noexcept;
    Walkers& operator=(Walkers&& other) noexcept;
    ~Walkers();

    /// Throws InputError, and changes nothing, if there is no such walker or goal, no room, or no way.
    void apply(const World& world, const WalkerParams& params, const WalkerCommand& command,
               const Tick& tick);
    void step(const World& world, const WalkerParams& params, const Tick& tick, const WalkerInputs& inputs,
              StageTimes& times);

    size_t count() const;
    /// The id that the next walker gets.
    uint32_t next_id() const;
    /// Nobody is left, and no source has more to send.
    bool finished() const;
    /// Those that ended in the last step.
    std::span<const Trip> trips() const;
    std::span<const WalkerTripDetail> trip_details() const;
    /// Those who are in the road away from a crossing, or want to be, each headed the way that it will go.
    std::span<const Body> jaywalkers() const;
    /// Whether a walker on the body's layer comes within `margin` of it. Any thread may ask.
    bool is_anyone_at(const WalkerParams& params, const Body& body, double margin) const;
    /// Per crossing of the map; empty while there is no walker.
    std::span<const uint8_t> crossing_use() const;
    std::vector<LineReading> line_readings() const;
    std::vector<AreaReading> area_readings() const;
    /// In the order of the setup's goals.
    std::vector<GoalReading> goal_readings() const;

    void append_bodies(const World& world, const WalkerParams& params, const Box& area,
                       std::vector<Body>& bodies) const;
    /// Leaves one ear for each walker, in parallel; none if they do not hurry.
    void list_ears(const WalkerParams& params, std::vector<Ear>& ears) const;
    /// Adds to the grid's counts, in parallel.
    void count_into(DensityGrid& grid) const;
    std::optional<WalkerInspection> inspect(const World& world, const WalkerParams& params,
                                            uint32_t id) const;

    void check(const World& world, const WalkerParams& params, Messages& violations,
               std::span<const Body> vehicles = {});
    Figures figures() const;
    Messages take_warnings();
    void transfer(Archive& archive);

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace throng
