// Traffic in a form that no engine's layout shapes: what a snapshot of format 1 is turned into. An engine
// that takes it up derives the rest, such as who follows whom and who has reserved a junction.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "traffic/state/state.hpp"

namespace throng::driving {

/// The field of the traffic's saved state that holds a SavedTraffic, in place of the engine's own columns.
constexpr std::string_view kPlainTraffic = "plain";

struct SavedVehicle {
    /// It drives `run` metres from `start` on `into`, and moves over on the way. The change outlasts that,
    /// since the rear follows the way that the front took.
    struct LaneChange {
        uint32_t from = kNone;  ///< lane
        uint32_t into = kNone;  ///< lane; kNone if there is no change to remember
        float start = 0;
        float run = 0;
        bool under_way = false;  ///< it is on `into`, and still takes up `from` as well

        void transfer(Archive& archive) {
            archive("from", from, "into", into, "start", start, "run", run, "under_way", under_way);
        }
    };

    // Its other attributes follow from its id, the seed, its type or the parameters, and any Edit.
    uint32_t id = 0;
    TripKind trip_kind = TripKind::Kept;
    ClassMask access = 0;
    VehicleKind kind = VehicleKind::Car;
    uint32_t type = kNone;  ///< in TrafficSetup::types
    float width = 0;
    bool large = false;  ///< its way is laid out for a large vehicle, however long it is

    // While it waits to set off, `lane` is kNone and the rest of these mean nothing.
    uint32_t lane = kNone;  ///< from when its front enters the junction before that lane
    float position = 0;     ///< m along the lane, of the front; negative while that is on `movements[0]`
    float speed = 0;
    float length = 0;
    float stood = 0;  ///< s, in the present stop
    Hold hold = Hold::None;
    bool wreck = false;
    bool siren = false;
    bool braking = false;
    bool gridlocked = false;
    std::array<uint32_t, 5> movements{kNone, kNone, kNone, kNone, kNone};  ///< its last, the newest first
    LaneChange change;
    uint8_t unsettled = 0;  ///< junctions to pass before an overlap that a command made counts as a fault

    std::vector<uint32_t> route;  ///< roads
    uint32_t index = 0;           ///< of its road in `route`
    /// m along its last road at which it leaves: 1e9 for that road's end, infinity if it goes on from there.
    float end_position = 0;
    uint32_t next_stop = kNone;  ///< in its departure's `stops`, or at their end; kNone if it has none
    float next_review = 0;       ///< s: when it may next look for another route

    // The trip so far
    double depart = 0;           ///< s; while it waits, the time at which it was due
    uint32_t departure = kNone;  ///< in TrafficSetup::departures
    uint32_t repeat = 0;         ///< which vehicle of a flow
    uint32_t depart_lane = kNone;
    float depart_delay = 0;   ///< s
    float distance = 0;       ///< m before the start of `lane`: add `position` for all that it has driven
    float ideal_seconds = 0;  ///< for `distance`, at the speed it wants
    float waiting = 0;        ///< s stood before the present stop
    uint32_t reroutes = 0;

    void transfer(Archive& archive);
};

struct SavedTraffic {
    struct Road {
        RoadTotals totals;
        bool closed = false;
        bool blocked = false;  ///< in every lane, by wrecks or rocks
        float limit = 0;       ///< the user's, or 0

        void transfer(Archive& archive) {
            archive("totals", totals, "closed", closed, "blocked", blocked, "limit", limit);
        }
    };
    /// Sums that fade, from which travel times follow.
    struct History {
        RoadTotals counted;  ///< the part of the road's totals that has gone into them
        float seconds = 0;
        float metres = 0;

        void transfer(Archive& archive) { archive("counted", counted, "seconds", seconds, "metres", metres); }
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
        Tally last;  ///< of the last step

        void transfer(Archive& archive);
    };

    bool awake = false;  ///< there has been a vehicle or a command; until then every list is empty
    double dt = 0;       ///< of the last step
    uint32_t steps = 0;
    uint32_t next_id = 0;
    std::vector<SavedVehicle> vehicles;  ///< in order of id
    std::vector<uint32_t> waiting;       ///< ids, in the order in which they were due

    std::vector<Road> roads;
    std::vector<History> history;  ///< by road
    std::vector<float> delays;     ///< s by road, beyond the time on an empty map; 1e5 more if it is barred
    std::vector<SetJunction> switches;
    std::vector<SignalClock> clocks;  ///< in order of their junctions
    std::vector<DueDeparture> due;    ///< a heap, the earliest first

    // An id in these may be that of a vehicle that is gone.
    std::vector<Accident> accidents;
    std::vector<Knock> knocks;
    std::vector<uint32_t> sirens;     ///< ids of the emergency vehicles on a call
    std::vector<Listener> listeners;  ///< in order of id
    std::vector<Edit> edits;

    std::vector<Emission> crashes;        ///< still to be heard
    std::vector<Emission> emissions;      ///< of the last step
    std::vector<uint8_t> open_crossings;  ///< by crossing, or empty
    std::vector<float> walkers_waited;    ///< s by crossing, or empty
    Counters counters;

    void transfer(Archive& archive);
};

/// Replaces the state. Throws InputError unless every index, kind and number makes sense on its network.
void adopt(const SavedTraffic& saved, State& state);

}  // namespace throng::driving
