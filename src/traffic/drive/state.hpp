// All that traffic keeps between steps.
#pragma once

#include <algorithm>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "traffic/drive/pace.hpp"
#include "traffic/net/active_set.hpp"
#include "traffic/net/footprint.hpp"
#include "traffic/net/region.hpp"
#include "traffic/routing/router.hpp"
#include "traffic/traffic.hpp"

namespace throng::driving {

/// What the junction ahead tells a lane's first vehicle for one step.
struct Lookout {
    float speed = kFar;  ///< the most that all beyond its stop line allows
    uint32_t movement = kNone;
    Hold hold = Hold::None;
    bool fresh = false;
    bool claims = false;
    bool cleared = false;
};

/// The rear of a vehicle that has left the lane but is still in the way of the next.
struct Tail {
    float position = kFar;
    float speed = 0;
    uint32_t slot = kNone;

    void transfer(Archive& archive) { archive("position", position, "speed", speed, "slot", slot); }
};

/// The nearest of the vehicles that have been let toward a lane and are not yet in it.
struct Entry {
    uint32_t step = kNone;  ///< when this was true
    float position = 0;     ///< the furthest it can be after that step
    float speed = 0;
    float reserved = 0;   ///< m of the lane that are promised to them all
    uint32_t passes = 0;  ///< 1 if one of them has claimed a way beyond the lane

    void transfer(Archive& archive) {
        archive("step", step, "position", position, "speed", speed, "reserved", reserved, "passes", passes);
    }
};

/// Why a lane's first vehicle was not let into the junction.
enum class Refusal : uint8_t { None, Occupied, Priority, Room, FullRing, Other };

struct alignas(64) LaneState {
    std::vector<Mover> movers;  ///< the first is nearest to the stop line
    Lookout lookout;
    Tail tail;
    Refusal refusal = Refusal::None;
    bool departed = false;       ///< its outbox is full
    uint16_t urged = 0;          ///< s stood by the longest-waiting of those that the first holds up
    float denied = 0;            ///< s for which the first has been refused room or a gap
    uint32_t waits_for = kNone;  ///< the slot of the vehicle that the first follows or gives way to
    uint32_t wants = kNone;      ///< the lane on which the first has last lacked room

    /// s that count for the first vehicle when it is weighed against others.
    float seniority() const { return std::max<float>(movers.front().stood, urged); }
    void transfer(Archive& archive) {
        archive("movers", movers, "tail", tail, "refusal", refusal, "urged", urged, "denied", denied,
                "waits_for", waits_for, "wants", wants);
    }
};

struct RoadState {
    RoadTotals totals;
    IndexRange lanes;
    uint16_t shadows = 0;
    bool closed = false;
    bool blocked = false;  ///< in every lane, by wrecks or rocks
    float limit = 0;       ///< the user's, or 0

    void transfer(Archive& archive) {
        archive("totals", totals, "lanes", lanes, "shadows", shadows, "closed", closed, "blocked", blocked,
                "limit", limit);
    }
};

/// Sums that fade, from which travel times follow.
struct RoadHistory {
    RoadTotals counted;
    float seconds = 0;
    float metres = 0;

    void transfer(Archive& archive) { archive("counted", counted, "seconds", seconds, "metres", metres); }
};

/// One vehicle's use of one movement. A leg is the run of movements from a place where it may wait without
/// blocking a junction to the next such place. It claims a leg at once, and is granted each movement in turn.
struct Passage {
    enum class Stage : uint8_t { Claimed, Granted, Inside };

    uint32_t slot = 0;
    uint32_t movement = 0;
    uint32_t lane = kNone;  ///< once inside: the vehicle's lane,
    float offset = 0;       ///< and where that starts, from the start of the movement
    float front = 0;        ///< m along the movement
    float speed = 0;
    float length = 0;
    float reserves = 0;  ///< m of the lane beyond, until it is inside
    uint16_t flags = 0;  ///< the vehicle's
    Stage stage = Stage::Claimed;
    uint8_t hop = 0;  ///< 0 if it is a whole leg, 1 if it opens a longer one, else 2

    bool inside() const { return stage == Stage::Inside; }
    bool opens_leg() const { return hop < 2; }
    float rear() const { return front - length; }
    void transfer(Archive& archive) {
        archive("slot", slot, "movement", movement, "lane", lane, "offset", offset, "front", front, "speed",
                speed, "length", length, "reserves", reserves, "flags", flags, "stage", stage, "hop", hop);
    }
};

/// One set of lights.
struct Signal {
    const SignalPlan* plan = nullptr;
    std::vector<std::pair<uint32_t, uint16_t>> lights;  ///< movements, with their groups
};

struct SignalClock {
    double began = -kFar;   ///< s; -kFar until it has run
    double review = -kFar;  ///< s: nothing changes before then
    uint32_t phase = 0;
    uint32_t junction = 0;  ///< the first that it serves

    void transfer(Archive& archive) {
        archive("began", began, "review", review, "phase", phase, "junction", junction);
    }
};

/// What lies on a lane or a movement, beside the vehicles that drive there.
struct Blockage {
    uint32_t way = 0;  ///< a lane, or else a movement plus the number of lanes
    Stretch stretch;
    float speed = 0;
    uint32_t except = kNone;  ///< the slot of a vehicle that is itself the blockage
    Hold hold = Hold::None;
    bool lasting = false;  ///< worth another lane or another route
    bool polite = false;   ///< only for those who can stop in comfort
};

struct Accident {
    double time = 0;
    uint32_t wreck = 0;       ///< id
    uint32_t rescue = kNone;  ///< id

    void transfer(Archive& archive) { archive("time", time, "wreck", wreck, "rescue", rescue); }
};

/// A vehicle that was pushed off its lane: it slides to `offset` and `yaw`, then drives back.
struct Knock {
    uint32_t id = 0;
    float offset = 0;  ///< m to the left
    float yaw = 0;
    float slid = 0;    ///< from 0 to 1
    float driven = 0;  ///< m
    float age = 0;     ///< s

    void transfer(Archive& archive) {
        archive("id", id, "offset", offset, "yaw", yaw, "slid", slid, "driven", driven, "age", age);
    }
};

/// One who has heard a siren.
struct Listener {
    double until = 0;
    uint64_t id = 0;

    void transfer(Archive& archive) { archive("until", until, "id", id); }
};

/// What the user has made of one driver: multiples of its attributes, and an addition to its speed offset.
struct Edit {
    uint32_t id = 0;
    float max_velocity = 1;
    float braking_span = 1;  ///< from the stop distance to the brake distance
    float stop_distance = 1;
    float length = 1;
    float acceleration = 1;
    float speed_offset = 0;

    void transfer(Archive& archive) {
        archive("id", id, "max_velocity", max_velocity, "braking_span", braking_span, "stop_distance",
                stop_distance, "length", length, "acceleration", acceleration, "speed_offset", speed_offset);
    }
};

/// The next vehicle of a departure.
struct DueDeparture {
    double time = 0;
    uint32_t departure = 0;
    uint32_t repeat = 0;

    auto operator<=>(const DueDeparture& other) const = default;
    void transfer(Archive& archive) { archive("time", time, "departure", departure, "repeat", repeat); }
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
        Stuck,
        Horn
    };

    uint32_t slot = 0;
    Kind kind = Kind::Left;

    auto operator<=>(const Event& other) const = default;
    void transfer(Archive& archive) { archive("slot", slot, "kind", kind); }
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

struct Counters {
    uint64_t inserted = 0;
    uint64_t running = 0;
    uint64_t kept = 0;
    uint64_t arrived = 0;
    uint64_t removed = 0;
    uint64_t withdrawn = 0;
    uint64_t towed = 0;
    uint64_t strayed = 0;
    uint64_t unroutable = 0;
    uint64_t accidents = 0;
    uint64_t gridlocks = 0;
    uint64_t reroutes = 0;
    uint64_t trips_due = 0;  ///< of trips_per_hour, not yet placed
    double trip_seconds = 0;
    Tally all;
    Tally last;

    void transfer(Archive& archive) {
        archive("inserted", inserted, "running", running, "kept", kept, "arrived", arrived, "removed",
                removed, "withdrawn", withdrawn, "towed", towed, "strayed", strayed, "unroutable", unroutable,
                "accidents", accidents, "gridlocks", gridlocks, "reroutes", reroutes, "trips_due", trips_due,
                "trip_seconds", trip_seconds, "all", all, "last", last);
    }
};

struct Hop {
    uint32_t movement = kNone;
    uint32_t ahead = 0;  ///< roads of the route from the vehicle's to the one that it leaves
    float distance = 0;  ///< m from the vehicle's front to its stop line
};

/// A vehicle that has been refused for so long that later ones let it go first.
struct Insisting {
    uint32_t slot = 0;
    uint32_t movement = 0;
    uint32_t lane = kNone;  ///< where it lacks room, if that is what it lacks
    float metres = 0;       ///< that it needs there
    float seniority = 0;
    uint32_t ring = kNone;  ///< a road of the roundabout that is too full for it, if that is what holds it
};

/// What one thread reuses.
struct alignas(64) Scratch {
    std::vector<Event> events;
    Tally tally;
    std::vector<std::pair<float, uint32_t>> callers;
    std::vector<uint32_t> fetched;
    std::vector<Hop> leg;
    std::vector<Insisting> insisting;
    std::vector<std::pair<uint32_t, uint32_t>> shifting;  ///< lanes and slots
    std::vector<Mover*> inside;
    std::vector<RouteEdge> starts;
    std::vector<uint32_t> route;
    RouteSearch search;
    uint64_t reroutes = 0;
    uint64_t started = 0;
};

/// What a lane asks of the junction at its end.
struct Call {
    uint32_t movement = kNone;  ///< the one that its first vehicle wants, if that is known
    uint32_t urgent = 0;        ///< 1 if the junction must look at the lane whatever its lights show

    void transfer(Archive& archive) { archive("movement", movement, "urgent", urgent); }
};

struct State {
    // Given
    std::shared_ptr<const Map> map;
    TrafficSetup setup;
    uint64_t seed = 0;

    // State. All by lane, road or junction is empty until `awake`.
    bool awake = false;
    double dt = 0;  ///< of the last step
    uint32_t steps = 0;
    Fleet fleet;
    std::vector<LaneState> lanes;
    std::vector<Entry> entries;  ///< by lane
    std::vector<Call> calls;     ///< by lane
    std::vector<RoadState> roads;
    std::vector<RoadHistory> history;
    std::vector<float> delays;                   ///< s by road, beyond the time on an empty map
    std::vector<std::vector<Passage>> passages;  ///< by cluster
    ActiveSet busy_roads;
    ActiveSet called_clusters;
    ActiveSet busy_clusters;  ///< those with passages
    std::vector<SetJunction> switches;
    std::vector<uint32_t> closed_roads;
    std::vector<uint32_t> blocked_roads;
    std::vector<SignalClock> clocks;  ///< beside `signals`
    std::vector<DueDeparture> due;    ///< a heap, the earliest first
    std::vector<uint32_t> waiting;    ///< slots, in the order in which they were due
    std::vector<Event> requests;      ///< for routes
    std::vector<Emission> crashes;    ///< still to be heard
    std::vector<Accident> accidents;
    std::vector<Knock> knocks;
    std::vector<uint32_t> sirens;     ///< ids of the emergency vehicles on a call
    std::vector<Listener> listeners;  ///< by id
    std::vector<uint8_t> open_crossings;
    std::vector<float> walkers_waited;  ///< s, by crossing
    std::vector<Edit> edits;
    std::vector<float> dressed_for;  ///< the parameters from which the movers' attributes were made
    Counters counters;

    // Derived
    Layout layout;
    RouteGraph graph;
    Router router;
    std::map<ClassMask, Region> regions;
    std::optional<FootprintFinder> footprints;
    std::vector<Signal> signals;
    std::vector<uint32_t> signal_of;  ///< by junction
    std::vector<Aspect> aspects;      ///< by movement
    double lane_kilometres = 0;
    bool has_stops = false;  ///< any departure
    std::optional<uint64_t> obstacle_revision;
    std::vector<Blockage> fixed_blockages;
    std::vector<Blockage> blockages;       ///< in order of their ways
    std::vector<uint32_t> siren_clusters;  ///< those that a siren is about to pass; sorted
    std::vector<uint32_t> siren_lanes;     ///< likewise

    // Scratch and output
    std::vector<Mover> outboxes;  ///< by lane: the vehicle that has just crossed its stop line
    std::vector<Scratch> scratch;
    std::vector<Event> events;
    std::vector<uint32_t> numbers;
    std::vector<Trip> trips;
    std::vector<TripDetail> trip_details;
    std::vector<Emission> emissions;
    Messages warnings;
    std::map<std::string, int> warned;

    const RoadNetwork& network() const { return map->network; }

    /// Null unless the vehicle is in that lane.
    const Mover* find(uint32_t lane, uint32_t slot) const {
        const std::vector<Mover>& movers = lanes[lane].movers;
        for (size_t i = movers.size(); i-- > 0;) {
            if (movers[i].slot == slot && !movers[i].is(Mover::Shadow)) return &movers[i];
        }
        return nullptr;
    }
    Mover* find(uint32_t lane, uint32_t slot) {
        return const_cast<Mover*>(std::as_const(*this).find(lane, slot));
    }
    /// Null unless the vehicle is on the road.
    const Mover* with_id(uint64_t id) const {
        const uint32_t slot = id < fleet.slot_of.size() ? fleet.slot_of[id] : kNone;
        if (slot == kNone || fleet.progress[slot].lane == kNone) return nullptr;
        return find(fleet.progress[slot].lane, slot);
    }
    Mover* with_id(uint64_t id) { return const_cast<Mover*>(std::as_const(*this).with_id(id)); }
    uint32_t lane_of(const Mover& mover) const { return fleet.progress[mover.slot].lane; }

    std::span<const Blockage> blockages_on(uint32_t way) const {
        if (blockages.empty()) return {};
        return std::ranges::equal_range(blockages, way, {}, &Blockage::way);
    }
    uint32_t way_of(uint32_t movement) const { return static_cast<uint32_t>(lanes.size()) + movement; }

    bool is_calling(uint32_t lane) const {
        const Call& call = calls[lane];
        return call.urgent != 0 || (call.movement != kNone && aspects[call.movement] != Aspect::Red);
    }
    /// Makes the next step look at the lane and the junction at its end. Safe in parallel for different
    /// lanes.
    void rouse(uint32_t lane) {
        calls[lane].urgent = 1;
        busy_roads.add(layout.tracks[lane].road);
        called_clusters.add(layout.tracks[lane].cluster);
    }
    /// Only the first few of each `topic` are passed on; the summary counts them all.
    void warn(const std::string& topic, std::string message);
    /// All state. On restoring, what is derived is rebuilt.
    void transfer(Archive& archive);
};

/// What all stages of one step share.
struct Step {
    Step(State& traffic, const TrafficParams& parameters, const Tick& now)
        : state(traffic),
          params(parameters),
          network(traffic.network()),
          layout(traffic.layout),
          tick(now),
          dt(static_cast<float>(now.dt)),
          pace(parameters, dt) {}

    /// Whether a multiple of `period`, less `phase`, falls within this step.
    bool every(double period, double phase = 0) const {
        constexpr double kRounding = 1e-6;
        return std::ceil((tick.end_time() + phase) / period - kRounding) >
               std::ceil((tick.time + phase) / period - kRounding);
    }

    /// s of standing after which a vehicle goes before all who have stood less.
    float overdue() const { return 1.5F * params.patience; }
    /// s after which lights and the right of way bend to it as well.
    float starved() const { return 3 * params.patience; }

    State& state;
    const TrafficParams& params;
    const RoadNetwork& network;
    const Layout& layout;
    Tick tick;
    float dt;
    Pace pace;
};

}  // namespace throng::driving
