// What a vehicle is made of. A step reads and writes one cache line of it, which lies in its lane, in order.
// The rest is in columns by slot, and is touched only at junctions and at events.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "core/archive.hpp"
#include "traffic/law.hpp"
#include "traffic/net/layout.hpp"
#include "traffic/vehicle.hpp"

namespace throng::driving {

/// A vehicle belongs to a lane from when its front enters the junction before that lane, so those that merge
/// are in one order from then on. Its position is negative until it is across.
struct alignas(64) Mover {
    enum Flag : uint16_t {
        Shadow = 1U << 0U,    ///< holds the place of a vehicle that is changing out of this lane
        Changing = 1U << 1U,  ///< has a shadow
        Wreck = 1U << 2U,
        Leaves = 1U << 3U,   ///< its trip ends on this road, and it leaves the map
        Stops = 1U << 4U,    ///< it has a stop to make on this road
        Claims = 1U << 5U,   ///< it has claimed its next movement, so its lane and route must stay
        Cleared = 1U << 6U,  ///< it may cross its stop line
        Braking = 1U << 7U,
        Siren = 1U << 8U,
        Yields = 1U << 9U,      ///< it hears a siren, and holds where that is about to pass
        ClearsWay = 1U << 10U,  ///< it hears a siren, and is in its way
        Gridlocked = 1U << 11U,
        Large = 1U << 12U,
        Forces = 1U << 13U,  ///< it enters the junction without room, so that a cycle of full lanes turns
        Evades = 1U << 14U   ///< its lane is blocked ahead
    };
    /// Speeds that are kept in a byte count in these, in m/s.
    static constexpr float kSpeedUnit = 0.25F;

    float position = 0;  ///< m along the lane, of the front
    float speed = 0;
    float length = 0;
    float stop_distance = 0;
    float time_gap = 0;
    float max_velocity = 0;
    float speed_factor = 1;
    float speed_offset = 0;
    float acceleration = 0;
    float deceleration = 0;
    float stood = 0;       ///< s
    float barrier = kFar;  ///< m along the lane: what it must keep behind in the coming step
    uint32_t slot = kNone;
    uint32_t movement = kNone;  ///< the one it will leave the lane by; kNone if its route has none from here
    uint16_t flags = 0;
    Hold hold = Hold::None;
    Hold barrier_hold = Hold::None;
    uint8_t barrier_speed = 0;
    uint8_t turn_speed = UINT8_MAX;  ///< the limit of the movement that it came by
    int8_t shift = 0;    ///< the lanes it wants to move toward the centre line; of a shadow, to its vehicle
    uint8_t dawdle = 0;  ///< in 255ths

    static uint8_t packed(float pace) {
        return static_cast<uint8_t>(std::clamp(pace / kSpeedUnit, 0.0F, 255.0F));
    }

    bool is(unsigned any) const { return (flags & any) != 0; }
    void set(unsigned which, bool on) { flags = on ? flags | which : flags & ~which; }
    /// Of a shadow, which never stands: m along its vehicle's lane at which that is across.
    float& across_at() { return stood; }
    float rear() const { return position - length; }
    /// m of a queue that it takes up.
    float space() const { return length + stop_distance; }
    bool stands() const { return speed < kStandingSpeed; }
    LinearLaw law() const { return {max_velocity, stop_distance + time_gap * max_velocity, stop_distance}; }
    float wanted(float limit) const {
        return std::min(max_velocity, std::max(limit * speed_factor + speed_offset, limit / 2));
    }
    void keep_behind(float place, float pace, Hold why) {
        if (place >= barrier) return;
        barrier = place;
        barrier_speed = packed(pace);
        barrier_hold = why;
    }
    void transfer(Archive& archive) {
        archive("position", position, "speed", speed, "length", length, "stop_distance", stop_distance,
                "time_gap", time_gap, "max_velocity", max_velocity, "speed_factor", speed_factor,
                "speed_offset", speed_offset, "acceleration", acceleration, "deceleration", deceleration,
                "stood", stood, "barrier", barrier, "slot", slot, "movement", movement, "flags", flags,
                "hold", hold, "barrier_hold", barrier_hold, "barrier_speed", barrier_speed, "turn_speed",
                turn_speed, "shift", shift, "dawdle", dawdle);
    }
};
static_assert(sizeof(Mover) == 64);

enum class Errand : uint8_t {
    None,     ///< the slot is free
    Kept,     ///< of the kept population
    Wanders,  ///< the same, without a destination
    Trip,     ///< leaves at its destination
    Pinned,   ///< the same, on a route that was given: it rejoins that after a detour
    Rescue,   ///< an emergency vehicle
    Strays    ///< there is no way to its destination any more
};

constexpr bool is_kept(Errand errand) {
    return errand == Errand::Kept || errand == Errand::Wanders;
}

/// For Progress::end_position: it leaves at the end of its last road.
constexpr float kRoadEnd = 1e9F;
constexpr uint16_t kNoStop = UINT16_MAX;
/// For Progress::unsettled, after a change.
constexpr uint8_t kUnsettled = 3;

/// What changes at each junction.
struct alignas(64) Progress {
    uint32_t id = kNone;
    uint32_t lane = kNone;  ///< kNone while it waits to set off
    uint32_t index = 0;     ///< of its road in its route
    ClassMask access = 0;
    std::array<uint32_t, 5> trail{kNone, kNone, kNone, kNone,
                                  kNone};  ///< its last movements, the newest first
    uint32_t changed_into = kNone;         ///< the lane that its LaneChange leads into
    float distance = 0;                    ///< m of this trip before the start of its lane
    float ideal_seconds = 0;               ///< for that distance, at the speed it wants
    float waiting = 0;                     ///< s stood on this trip, before the present stop
    float next_review = 0;                 ///< s: when it may next look for another route
    float end_position = kFar;             ///< m along its last road; kFar if it goes on from there
    uint16_t next_stop = kNoStop;
    uint8_t unsettled =
        0;  ///< junctions still to pass before an overlap that a change made counts as a fault
    Errand errand = Errand::None;

    void transfer(Archive& archive) {
        archive("id", id, "lane", lane, "index", index, "access", access, "trail", trail, "changed_into",
                changed_into, "distance", distance, "ideal_seconds", ideal_seconds, "waiting", waiting,
                "next_review", next_review, "end_position", end_position, "next_stop", next_stop, "unsettled",
                unsettled, "errand", errand);
    }
};
static_assert(sizeof(Progress) == 64);

/// What is set once a trip.
struct Papers {
    double depart = 0;  ///< s; while it waits, the time at which it was due
    uint32_t departure = kNone;
    uint32_t repeat = 0;
    uint32_t type = kNone;
    uint32_t depart_lane = kNone;
    float depart_delay = 0;
    float width = 0;
    float arrival_speed = 0;
    uint16_t reroutes = 0;
    VehicleKind kind = VehicleKind::Car;
    bool large = false;  ///< its way is laid out for it, however long it is

    void transfer(Archive& archive) {
        archive("depart", depart, "departure", departure, "repeat", repeat, "type", type, "depart_lane",
                depart_lane, "depart_delay", depart_delay, "width", width, "arrival_speed", arrival_speed,
                "reroutes", reroutes, "kind", kind, "large", large);
    }
};

/// The vehicle drives `run` metres from `start` on its new lane, and moves over on the way.
struct LaneChange {
    uint32_t from = kNone;
    float start = 0;
    float run = 0;

    void transfer(Archive& archive) { archive("from", from, "start", start, "run", run); }
};

struct Fleet {
    std::vector<Progress> progress;
    std::vector<Papers> papers;
    std::vector<LaneChange> changes;
    std::vector<std::vector<uint32_t>> routes;  ///< roads
    std::vector<uint32_t> free_slots;
    std::vector<uint32_t> slot_of;  ///< by id; kNone once it is gone

    void reserve(size_t vehicles) {
        progress.reserve(vehicles);
        papers.reserve(vehicles);
        changes.reserve(vehicles);
        routes.reserve(vehicles);
    }
    void transfer(Archive& archive) {
        archive("progress", progress, "papers", papers, "changes", changes, "routes", routes, "free_slots",
                free_slots, "slot_of", slot_of);
    }
};

}  // namespace throng::driving
