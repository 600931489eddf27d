// The vehicles, as columns by slot. A vehicle's id never changes; its slot does when the slots are sorted.
//
// Each vehicle has an odometer, and all that lies ahead of it is kept as a mark: the reading at which its
// front gets there. Marks and the links to leaders thus stay true when a vehicle moves on to another lane.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <vector>

#include "core/archive.hpp"
#include "core/large_vector.hpp"
#include "traffic/law.hpp"
#include "traffic/net/layout.hpp"
#include "traffic/state/route.hpp"
#include "traffic/vehicle.hpp"

namespace throng::driving {

using Slot = uint32_t;
/// The slot of no vehicle. Like those that are gone it lies at kNowhere, so that to follow it is to be free.
constexpr Slot kNobody = 0;
/// A mark that is never reached. It is finite, so that differences of marks are numbers.
constexpr float kNowhere = 1e9F;
/// The columns are padded to a multiple of this, the widest vector.
constexpr uint32_t kSlotBlock = 16;

constexpr float kSlowSpeedUnit = 1.0F / 256;  // m/s

/// The bits of Vehicles::flags.
struct Flag {
    enum : uint32_t {
        Absent = 1U << 0U,  ///< it waits to set off, or is gone
        Wreck = 1U << 1U,
        Large = 1U << 2U,
        RoutedLarge = 1U << 3U,  ///< its way is laid out for it, however long it is
        Ends = 1U << 4U,         ///< it leaves the map on the last road of its route
        Leaves = 1U << 5U,       ///< it does, and is on that road
        Stops = 1U << 6U,        ///< it has a stop to make on this road
        InJunction = 1U << 7U,   ///< its rear has not left the junction before its lane
        Parting = 1U << 8U,      ///< nor parted from the other ways out of the lane before that
        MovesUp = 1U << 9U,      ///< it is one of a cycle, and needs no room to enter the junction
        Gridlocked = 1U << 10U,
        MayChange = 1U << 11U,  ///< its lane has a neighbour
        Shifts = 1U << 12U,     ///< its route or its stop asks for another lane
        Evades = 1U << 13U,     ///< its lane is blocked ahead
        Looks = 1U << 14U,      ///< the next stage of lane changes attends to it
        Changing = 1U << 15U,
        Courteous = 1U << 16U,  ///< it follows one who wants to change into its lane
        Siren = 1U << 17U,
        Yields = 1U << 18U,     ///< it hears a siren, and holds where that is about to pass
        ClearsWay = 1U << 19U,  ///< it hears a siren, and is in its way
        Krauss = 1U << 20U,     ///< its following model; with neither bit, the linear law
        Idm = 1U << 21U,
        HasStops = 1U << 22U,     ///< its departure has, so that its timetable is worth a look
        MayOvertake = 1U << 23U,  ///< a lane beside its own leads where it is going
        DawdleBits = 255U << 24U  ///< Krauss's sigma, in 255ths
    };
};

/// Of Vehicles::permits and Vehicles::statuses: these bits are a Hold.
constexpr uint8_t kHoldBits = 15;

/// The bits of Vehicles::permits: what the junction ahead allows. The hold is the reason for the stop mark.
struct Permit {
    enum : uint16_t {
        Reserved = 1U << 4U,  ///< it has reserved its next connector, so its lane and route must stay
        Cleared = 1U << 5U,   ///< it may cross its stop line
        Asks = 1U << 6U,  ///< it calls the arbiter when the stop mark is in sight; if refused, now and then
        Expects =
            1U << 7U,  ///< it expects to be let on, so it only keeps short of the mark and does not brake
        HasRoom = 1U << 8U,     ///< it is cleared, and sure to get out of its lane
        Calls = 1U << 9U,       ///< it has called the arbiter, which is yet to answer
        SkipBits = 63U << 10U,  ///< how many of its turns to ask again it lets pass
        OneSkip = 1U << 10U
    };
};

/// The three leaders that a vehicle may have at once.
enum LinkKind : uint8_t {
    Ahead,   ///< on its lane, or with its rear still on the way out of it
    Beyond,  ///< past the junction that it may enter
    Beside,  ///< on the lane that it is leaving, on a way that parts from its own, or about to cut in
    LinkKinds
};

/// The bits of Vehicles::statuses: how the last step went. The hold is what limited the speed.
struct Status {
    enum : uint8_t {
        LinkBits = 3U << 4U,  ///< one more than the LinkKind that limited it; 0 if a mark did
        Braking = 1U << 6U,
        HadRoom = 1U << 7U  ///< a copy of Permit::HasRoom that other clusters may read
    };
    static constexpr uint8_t by_link(LinkKind kind) { return (kind + 1U) << 4U; }
};

/// The gap to a leader is its odometer, plus the offset, less the follower's odometer.
struct Links {
    LargeVector<Slot> leaders;
    LargeVector<float> offsets;
};

/// What only the work on single vehicles reads. A vehicle belongs to a lane from when its front enters the
/// junction before that lane, so those that merge are in one order from then on.
struct Vehicle {
    float origin = 0;  ///< the mark of the start of its lane
    float length = 0;
    uint32_t lane = kNone;      ///< kNone unless it is on the road
    uint32_t movement = kNone;  ///< the one it will leave the lane by; kNone if its route has none from here
    uint32_t via = kNone;       ///< the one it came by
    Slot leader = kNobody;      ///< the next on its lane, toward the stop line
    Slot follower = kNobody;
    uint32_t trip = kNone;        ///< in `trips` and `routes`; kNone once it is gone
    uint16_t speed_share = 1000;  ///< the thousandths of the limit that it wants,
    int16_t speed_excess = 0;     ///< and the cm/s that it adds to those
    uint16_t inherited = 0;       ///< s: the rank that those it holds up have passed on to it
    int8_t shift = 0;             ///< the lanes it wants to move toward the centre line
    uint8_t unsettled = 0;        ///< junctions still to pass before an overlap that a change made is a fault

    float speed_factor() const { return speed_share * 0.001F; }
    float speed_offset() const { return speed_excess * 0.01F; }
    float speed_under(float limit) const {
        return std::max(limit * speed_factor() + speed_offset(), limit / 2);
    }
    void set_speed_wish(float factor, float offset) {
        speed_share = std::lround(std::clamp<float>(factor * 1000, 1, UINT16_MAX));
        speed_excess = std::lround(std::clamp<float>(offset * 100, INT16_MIN, INT16_MAX));
    }
    void transfer(Archive& archive);
};

/// For Vehicle::unsettled, after a change.
constexpr uint8_t kUnsettled = 3;

enum class TripKind : uint8_t {
    Kept,     ///< of the kept population
    Wanders,  ///< the same, without a destination
    Trip,     ///< leaves at its destination
    Pinned,   ///< the same, on a route that was given: it rejoins that after a detour
    Rescue,   ///< an emergency vehicle
    Strays    ///< there is no way to its destination any more
};

constexpr bool is_kept(TripKind kind) {
    return kind == TripKind::Kept || kind == TripKind::Wanders;
}

struct TripInfo {
    uint32_t id = kNone;  ///< kNone if the record is free
    /// The four movements before Vehicle::via, the newest in the lowest byte. Each is one more than its place
    /// among those into its lane, or 0 if it is not known.
    uint32_t trail = 0;
    uint32_t depart_lane = kNone;
    float distance = 0;       ///< m before the start of its lane
    float ideal_seconds = 0;  ///< for that distance, at the speed it wants
    float waiting = 0;        ///< s stood before the present stop
    uint8_t reroutes = 0;     ///< as far as a byte counts
    uint8_t reviewed = 0;  ///< the minute, modulo 256, after that in which it last looked for a quicker route
    TripKind kind = TripKind::Kept;
    VehicleKind vehicle_kind = VehicleKind::Car;

    void transfer(Archive& archive);
};

/// What only a vehicle has that had to wait for its departure, or that a program has slowed.
struct Timetable {
    uint32_t departure = kNone;  ///< in TrafficSetup::departures
    uint32_t repeat = 0;
    uint32_t type = kNone;       ///< in TrafficSetup::types
    uint32_t next_stop = kNone;  ///< in its departure's `stops`
    float depart_delay = 0;
    float depart_position = -1;  ///< m along its first lane
    float depart_speed = 0;
    float stop_seconds = 0;  ///< spent at its stops
    float top_speed = 0;     ///< without a program's cap
    uint32_t full_lanes =
        0;  ///< while it waits: a bit for each lane that suits it, if all of those were full

    void transfer(Archive& archive);
};

struct Vehicles {
    // The columns that the vector pass streams.
    LargeVector<float> odometers;  ///< m since the slots were last sorted
    LargeVector<float> speeds;
    LargeVector<float> stood;  ///< s
    std::array<Links, LinkKinds> links;
    LargeVector<float> stop_marks;      ///< where its front must stand, unless it is let on
    LargeVector<float> slow_marks;      ///< where it must be down to its slow speed
    LargeVector<uint16_t> slow_speeds;  ///< in kSlowSpeedUnit
    LargeVector<float> triggers;        ///< the mark at which these must be renewed
    LargeVector<float> wanted_speeds;
    LargeVector<float> max_velocities;
    LargeVector<float> time_gaps;
    LargeVector<float> stop_distances;
    LargeVector<float> accelerations;
    LargeVector<float> decelerations;
    LargeVector<uint32_t> flags;
    LargeVector<uint16_t> permits;
    LargeVector<uint8_t> statuses;

    LargeVector<Vehicle> records;
    LargeVector<uint8_t> halts;  ///< on this trip before the present one, as far as a byte counts
    /// The vector pass reads these while it writes the new ones. They are no state.
    LargeVector<float> old_odometers;
    LargeVector<float> old_speeds;

    uint32_t used = 0;  ///< slots; one that is given up stays empty until the next sort
    uint32_t gone = 0;  ///< of those

    // By Vehicle::trip, which no sort changes.
    LargeVector<TripInfo> trips;
    LargeVector<double> departs;  ///< s; while it waits, the time at which it was due
    LargeVector<Route> routes;
    std::vector<Timetable> timetables;  ///< only as far as the last that is needed
    std::vector<uint32_t> free_trips;
    std::vector<Slot> slot_of;  ///< by id; kNobody once it is gone

    /// Calls `visit(name, column, value)` for each column of state, with what an empty slot holds.
    template <class Visit>
    void for_each_column(const Visit& visit) {
        visit("odometers", odometers, kNowhere);
        visit("speeds", speeds, 0.0F);
        visit("stood", stood, 0.0F);
        visit("leaders_ahead", links[Ahead].leaders, kNobody);
        visit("offsets_ahead", links[Ahead].offsets, 0.0F);
        visit("leaders_beyond", links[Beyond].leaders, kNobody);
        visit("offsets_beyond", links[Beyond].offsets, 0.0F);
        visit("leaders_beside", links[Beside].leaders, kNobody);
        visit("offsets_beside", links[Beside].offsets, 0.0F);
        visit("stop_marks", stop_marks, kNowhere);
        visit("slow_marks", slow_marks, kNowhere);
        visit("slow_speeds", slow_speeds, uint16_t{0});
        visit("triggers", triggers, kNowhere);
        visit("wanted_speeds", wanted_speeds, 1.0F);
        visit("max_velocities", max_velocities, 1.0F);
        visit("time_gaps", time_gaps, 1.0F);
        visit("stop_distances", stop_distances, 1.0F);
        visit("accelerations", accelerations, 1.0F);
        visit("decelerations", decelerations, 1.0F);
        visit("flags", flags, uint32_t{Flag::Absent});
        visit("permits", permits, uint16_t{0});
        visit("statuses", statuses, uint8_t{0});

        visit("records", records, Vehicle{});
        visit("halts", halts, uint8_t{0});
    }

    /// Makes the slot of kNobody.
    void set_up();
    /// Makes room for that many more vehicles.
    void reserve(size_t more, bool with_timetables);
    /// New vehicles that have nothing but the next ids. Returns the first slot.
    Slot add_blanks(size_t count);
    /// The same, with the place of each slot's id among the new ones.
    Slot add_blanks(std::span<const uint32_t> turns);
    /// Takes back the last that was added, and its id.
    void drop_last();
    /// Gives each column the used slots, and the padding.
    void fit_columns();
    /// For one that is not on the road.
    void release(Slot slot);
    void transfer(Archive& archive);

    Vehicle& operator[](Slot slot) { return records[slot]; }
    const Vehicle& operator[](Slot slot) const { return records[slot]; }
    TripInfo& trip(Slot slot) { return trips[records[slot].trip]; }
    const TripInfo& trip(Slot slot) const { return trips[records[slot].trip]; }
    double& depart(Slot slot) { return departs[records[slot].trip]; }
    double depart(Slot slot) const { return departs[records[slot].trip]; }
    Route& route(Slot slot) { return routes[records[slot].trip]; }
    const Route& route(Slot slot) const { return routes[records[slot].trip]; }
    Timetable timetable(Slot slot) const {
        return records[slot].trip < timetables.size() ? timetables[records[slot].trip] : Timetable{};
    }
    /// Not in parallel, unless it has one already.
    Timetable& own_timetable(Slot slot) {
        const uint32_t index = records[slot].trip;
        if (index >= timetables.size()) [[unlikely]]
            timetables.resize(index + 1);
        return timetables[index];
    }
    /// kNobody unless the vehicle is on the road.
    Slot with_id(uint64_t id) const {
        return id < slot_of.size() && !is(slot_of[id], Flag::Absent) ? slot_of[id] : kNobody;
    }

    bool is(Slot slot, uint32_t any) const { return (flags[slot] & any) != 0; }
    void set(Slot slot, uint32_t which, bool on) {
        flags[slot] = on ? flags[slot] | which : flags[slot] & ~which;
    }
    bool may(Slot slot, uint16_t any) const { return (permits[slot] & any) != 0; }
    Hold hold(Slot slot) const { return static_cast<Hold>(statuses[slot] & kHoldBits); }
    /// Why the junction has refused it, or why else it has its stop mark.
    Hold stop_reason(Slot slot) const { return static_cast<Hold>(permits[slot] & kHoldBits); }
    /// Whether the junction ahead has given it a reservation or a refusal.
    bool has_asked(Slot slot) const {
        return may(slot, Permit::Reserved) || (may(slot, kHoldBits) && stop_reason(slot) != Hold::LaneChange);
    }
    bool stands(Slot slot) const { return speeds[slot] < kStandingSpeed; }

    /// m along its lane, of the front; negative until that is across the junction.
    float position(Slot slot) const { return odometers[slot] - records[slot].origin; }
    float rear(Slot slot) const { return position(slot) - records[slot].length; }
    /// The gap that it keeps in a junction, at least.
    float curve_gap(Slot slot) const { return std::max(stop_distances[slot], kLeastGap); }
    /// On a curve, the corners of two bodies touch while their middles are still apart. The factors are the
    /// worst that a search over the design bodies has found, and a tenth more.
    static float gap_on_curve(bool large, uint8_t curvature) {
        return std::min(0.02F + (large ? 23.5F : 10) * kCurvatureUnit * curvature, large ? 3.3F : 2.7F);
    }
    float gap_on_curve(Slot slot, Slot leader, uint8_t curvature) const {
        return gap_on_curve(is(slot, Flag::Large) || is(leader, Flag::Large), curvature);
    }
    /// The same if one of them changes lanes, and so lies askew.
    static float gap_while_changing(bool large, uint8_t curvature) {
        return std::max(kLeastGap, 0.35F + (large ? 52 : 23.5F) * kCurvatureUnit * curvature);
    }
    float gap_while_changing(Slot slot, Slot leader, uint8_t curvature) const {
        return gap_while_changing(is(slot, Flag::Large) || is(leader, Flag::Large), curvature);
    }
    /// m of a queue that it takes up.
    float space(Slot slot) const { return records[slot].length + curve_gap(slot); }
    /// The gap that it keeps in a queue that curves so, and how much more than usual others keep behind it.
    float gap_in_queue(Slot slot, uint8_t curvature) const {
        return std::max(curve_gap(slot), gap_on_curve(slot, slot, curvature));
    }
    float extra_behind(Slot slot, uint8_t curvature) const {
        if (!is(slot, Flag::Large)) return 0;
        return std::max(0.0F,
                        gap_on_curve(true, curvature) - std::max(kLeastGap, gap_on_curve(false, curvature)));
    }
    /// The speed that it wants under that limit.
    float wanted(Slot slot, float limit) const {
        return std::min(max_velocities[slot], records[slot].speed_under(limit));
    }
    /// The same without a program's cap. Lost time is measured against this, so a cap counts as a delay.
    float free_speed(Slot slot, float limit) const {
        const float speed = records[slot].speed_under(limit);
        if (speed <= max_velocities[slot]) return speed;
        return std::clamp(timetable(slot).top_speed, max_velocities[slot], speed);
    }
    bool can_stop_within(Slot slot, float distance, float deceleration) const {
        return speeds[slot] * speeds[slot] <= 2 * deceleration * distance;
    }

    /// Makes it follow `leader`, whose rear is `gap` ahead now, at its stop distance or else `least_gap`.
    void link(Slot slot, LinkKind kind, Slot leader, float gap, float least_gap) {
        const float extra = std::max(0.0F, least_gap - stop_distances[slot]);
        links[kind].leaders[slot] = leader;
        links[kind].offsets[slot] = gap - extra + odometers[slot] - odometers[leader];
    }
    void unlink(Slot slot, LinkKind kind) {
        links[kind].leaders[slot] = kNobody;
        links[kind].offsets[slot] = 0;
    }
    float gap(Slot slot, LinkKind kind) const {
        return odometers[links[kind].leaders[slot]] + links[kind].offsets[slot] - odometers[slot];
    }
};

}  // namespace throng::driving
