// What a scenario says of boids and walkers, and the commands that change them.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "core/archive.hpp"
#include "core/geometry.hpp"
#include "core/random.hpp"

namespace throng {

/// A flock round a spot, in addition to `boids.count`.
struct PlaceBoids {
    Point at{};
    uint32_t count = 1;

    void transfer(Archive& archive) { archive("at", at, "count", count); }
};

/// Removes the boids or the walkers whose centre lies in a disc.
struct EraseAgents {
    Point at{};
    double radius = 0;

    void transfer(Archive& archive) { archive("at", at, "radius", radius); }
};

/// One agent's factors on the parameters, each from 0 to kLargestFactor.
struct Traits {
    static constexpr float kLargestFactor = 3;

    float speed = 1;
    float reaction = 1;  ///< on a boid's reaction distance, or a walker's time gap

    void transfer(Archive& archive) { archive("speed", speed, "reaction", reaction); }
};

struct EditAgent {
    uint32_t id = 0;
    Traits traits;

    void transfer(Archive& archive) { archive("id", id, "traits", traits); }
};

/// Where a command sends a walker: to a goal of the scenario, or else to any place. It leaves the run there.
struct WalkerGoal {
    static constexpr double kReach = 0.5;  ///< m from a place

    std::string name;
    std::optional<Point> place;
    int floor = 0;  ///< of the place

    bool empty() const { return name.empty() && !place; }
    void transfer(Archive& archive) { archive("name", name, "place", place, "floor", floor); }
};

/// With no goal, the walker strolls.
struct AddWalker {
    Point at{};
    int floor = 0;
    WalkerGoal goal;

    void transfer(Archive& archive) { archive("at", at, "floor", floor, "goal", goal); }
};

/// With no goal, the walker strolls from now on.
struct SendWalker {
    uint32_t id = 0;
    WalkerGoal goal;

    void transfer(Archive& archive) { archive("id", id, "goal", goal); }
};

using BoidCommand = std::variant<PlaceBoids, EraseAgents, EditAgent>;
using WalkerCommand = std::variant<EraseAgents, EditAgent, AddWalker, SendWalker>;

struct BoidSetup {
    std::vector<PlaceBoids> flocks;

    void transfer(Archive& archive) { archive("flocks", flocks); }
};

/// Floor 0 is the ground, and the only one that has buildings, rocks, vehicles, boids and waves.
constexpr int kLowestFloor = -20;
constexpr int kHighestFloor = 120;

struct NamedArea {
    std::string name;
    Polygon area;
    int floor = 0;

    bool operator==(const NamedArea& other) const = default;
    void transfer(Archive& archive) { archive("name", name, "area", area, "floor", floor); }
};

struct MeasuringLine {
    std::string name;
    Point a{};
    Point b{};
    int floor = 0;

    void transfer(Archive& archive) { archive("name", name, "a", a, "b", b, "floor", floor); }
};

/// A polyline on a floor other than the ground.
struct FloorWall {
    std::vector<Point> points;
    int floor = 0;

    void transfer(Archive& archive) { archive("points", points, "floor", floor); }
};

/// A straight flight from `floor` up to the next. It is entered only at its two ends.
struct Stair {
    static constexpr double kShortest = 1.5;  ///< m
    /// m/s on the level of the walker whom the stair's speeds are for. Others keep their proportion to it.
    static constexpr double kLevelSpeed = 1.34;

    Point foot{};
    Point head{};
    double width = 1.2;        ///< m
    double speed_up = 0.61;    ///< m/s, as seen from above
    double speed_down = 0.69;  ///< likewise
    int floor = 0;             ///< of its foot

    double length() const { return glm::distance(foot, head); }
    /// Anticlockwise: the two at its head, then the two at its foot.
    std::array<Point, 4> corners() const;
    void transfer(Archive& archive) {
        archive("foot", foot, "head", head, "width", width, "speed_up", speed_up, "speed_down", speed_down,
                "floor", floor);
    }
};

struct Distribution {
    enum class Shape : uint8_t { Uniform, Normal, LogNormal };

    double min = 0;  ///< no draw lies outside these two
    double max = 0;
    Shape shape = Shape::Uniform;
    double mean = 0;       ///< unless uniform: of the values themselves, before they are cut to the range
    double deviation = 0;  ///< likewise

    double draw(Random& random) const;
    void transfer(Archive& archive) {
        archive("min", min, "max", max, "shape", shape, "mean", mean, "deviation", deviation);
    }
};

/// Walkers that start in an area: all at once (a crowd), or at a rate (a source).
struct Crowd {
    std::string name;  ///< for messages; may be empty
    Polygon area;
    uint32_t count = 0;              ///< of a source: how many in all, or 0 for no end
    double rate = 0;                 ///< persons/s; above 0 makes it a source
    std::vector<std::string> goals;  ///< each walker takes the one that it expects to reach soonest
    std::optional<double> heading;   ///< with no goals: walk this way for good. With neither they stroll
    double speed_factor = 1;         ///< on `walkers.speed`, or on `speed`
    Distribution delay;              ///< s for which a crowd's walker first stands. A source opens at `min`
    std::optional<Distribution> speed;  ///< m/s, in place of `walkers.speed` and `walkers.spread`
    std::vector<std::string> via;       ///< goals to pass first, in this order
    int floor = 0;

    void transfer(Archive& archive) {
        archive("name", name, "area", area, "count", count, "rate", rate, "goals", goals, "heading", heading,
                "speed_factor", speed_factor, "delay_min", delay.min, "delay_max", delay.max);
        archive("delay_shape", delay.shape, "delay_mean", delay.mean, "delay_deviation", delay.deviation,
                "speed", speed, "via", via, "floor", floor);
    }
};

struct WalkerSetup {
    std::vector<Crowd> crowds;
    std::vector<NamedArea> goals;
    std::vector<MeasuringLine> lines;  ///< each reports the flow across it
    std::vector<NamedArea> areas;      ///< each reports the density and the speed within it
    std::vector<FloorWall> walls;
    std::vector<Stair> stairs;

    /// The lowest and the highest that anything lies on, with the ground between them.
    std::pair<int, int> floors() const;
    void transfer(Archive& archive) {
        archive("crowds", crowds, "goals", goals, "lines", lines, "areas", areas, "walls", walls, "stairs",
                stairs);
    }
};

/// Throws InputError unless a setup that was restored makes sense.
void validate(const WalkerSetup& setup);

}  // namespace throng
