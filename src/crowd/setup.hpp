// What a scenario says of boids and walkers, and the commands that change them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "core/archive.hpp"
#include "core/geometry.hpp"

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

using BoidCommand = std::variant<PlaceBoids, EraseAgents, EditAgent>;
using WalkerCommand = std::variant<EraseAgents, EditAgent>;

struct BoidSetup {
    std::vector<PlaceBoids> flocks;

    void transfer(Archive& archive) { archive("flocks", flocks); }
};

struct NamedArea {
    std::string name;
    Polygon area;

    void transfer(Archive& archive) { archive("name", name, "area", area); }
};

struct MeasuringLine {
    std::string name;
    Point a{};
    Point b{};

    void transfer(Archive& archive) { archive("name", name, "a", a, "b", b); }
};

/// Walkers that start in an area: all at once (a crowd), or at a rate (a source).
struct Crowd {
    std::string name;  ///< for messages; may be empty
    Polygon area;
    uint32_t count = 0;              ///< of a source: how many in all, or 0 for no end
    double rate = 0;                 ///< persons/s; above 0 makes it a source
    std::vector<std::string> goals;  ///< each walker takes the nearest by walking distance
    std::optional<double> heading;   ///< with no goals: walk this way for good. With neither they stroll
    double speed_factor = 1;         ///< on `walkers.speed`
    double delay_min = 0;            ///< s; each walker of a crowd stands for a time drawn between the two.
    double delay_max = 0;            ///< A source opens at `delay_min`

    void transfer(Archive& archive) {
        archive("name", name, "area", area, "count", count, "rate", rate, "goals", goals, "heading", heading,
                "speed_factor", speed_factor, "delay_min", delay_min, "delay_max", delay_max);
    }
};

struct WalkerSetup {
    std::vector<Crowd> crowds;
    std::vector<NamedArea> goals;
    std::vector<MeasuringLine> lines;  ///< each reports the flow across it
    std::vector<NamedArea> areas;      ///< each reports the density and the speed within it

    void transfer(Archive& archive) {
        archive("crowds", crowds, "goals", goals, "lines", lines, "areas", areas);
    }
};

}  // namespace throng
