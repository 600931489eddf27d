// What every stage of a step may read, and what a thread collects during one. A stage takes the parts that it
// writes as further arguments.
#pragma once

#include <bit>
#include <span>
#include <vector>

#include "traffic/incidents/conditions.hpp"
#include "traffic/net/branchless.hpp"
#include "traffic/routing/router.hpp"
#include "traffic/state/roads.hpp"

namespace throng::driving {

struct Signals;

struct Step {
    /// Whether a multiple of `period`, less `phase`, falls within this step.
    bool every(double period, double phase = 0) const {
        constexpr double kRounding = 1e-6;
        return std::ceil((tick.end_time() + phase) / period - kRounding) >
               std::ceil((tick.time + phase) / period - kRounding);
    }
    /// s after which a wait is more than one red light.
    float long_wait() const { return 3 * params.patience; }

    const TrafficParams& params;
    const RoadNetwork& network;
    const Layout& layout;
    const TrafficSetup& setup;
    const Signals& signals;
    const std::vector<Aspect>& aspects;  ///< by movement
    const Conditions& conditions;
    Tick tick;
    float dt;
    uint64_t seed;
    uint32_t index;  ///< how many steps the traffic has taken before
};

/// What a parallel stage leaves to the end of the step.
struct Event {
    /// From the most pressing down: a vehicle's first reason to plan is the one that counts.
    enum class Kind : uint8_t {
        Left,
        Removed,
        Reached,
        Unplanned,
        Missed,
        Barred,
        Jammed,
        Review,
        Waits,
        Obstructs,
        Horn
    };

    Slot slot = kNobody;
    Kind kind = Kind::Left;

    auto operator<=>(const Event& other) const = default;
};

/// Whole numbers, so that the order of summing does not matter.
struct Tally {
    uint64_t vehicles = 0;
    uint64_t standing = 0;
    uint64_t speed = 0;  ///< in mm/s
    uint64_t lane_changes = 0;
    double longest_stop = 0;

    void add(const Tally& other) {
        vehicles += other.vehicles;
        standing += other.standing;
        speed += other.speed;
        lane_changes += other.lane_changes;
        longest_stop = std::max(longest_stop, other.longest_stop);
    }
    void transfer(Archive& archive) {
        archive("vehicles", vehicles, "standing", standing, "speed", speed, "lane_changes", lane_changes,
                "longest_stop", longest_stop);
    }
};

/// A stop line on a vehicle's way.
struct Hop {
    uint32_t movement = kNone;
    uint32_t ahead = 0;  ///< roads of its route from its own to the one that ends there
    float line = 0;      ///< its mark
};

struct alignas(64) Scratch {
    std::vector<Event> events;
    Tally tally;
    uint64_t reroutes = 0;
    uint64_t started = 0;

    std::vector<Slot> crossed;
    std::vector<Slot> fetched;
    std::vector<std::pair<float, uint32_t>> ranked_lanes;
    std::vector<const Reservation*> partings;
    std::vector<uint8_t> full_lanes;  ///< all 0 between uses
    std::vector<Hop> leg;
    std::vector<uint32_t> lanes;
    std::vector<RouteEdge> starts;
    std::vector<uint32_t> route;
    RouteSearch search;
};

/// By thread.
using Scratches = std::vector<Scratch>;

}  // namespace throng::driving
