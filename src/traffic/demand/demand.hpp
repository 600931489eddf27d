// Who drives: putting vehicles on the road, giving them their characters, and taking them off.
#pragma once

#include "core/random.hpp"
#include "traffic/routing/navigation.hpp"
#include "traffic/step.hpp"

namespace throng::driving {

/// What the user has made of one driver: multiples of its attributes, and an addition to its speed offset.
struct Edit {
    uint32_t id = 0;
    float max_velocity = 1;
    float braking_span = 1;  ///< from the stop distance to the brake distance
    float stop_distance = 1;
    float length = 1;
    float acceleration = 1;
    float speed_offset = 0;
    float speed_cap = kFar;  ///< m/s

    void transfer(Archive& archive);
};

/// The next vehicle of a departure.
struct DueDeparture {
    double time = 0;
    uint32_t departure = 0;
    uint32_t repeat = 0;
    uint32_t road = 0;  ///< where it is likely to start, so that neighbours get neighbouring slots

    auto operator<=>(const DueDeparture& other) const = default;
    void transfer(Archive& archive) {
        archive("time", time, "departure", departure, "repeat", repeat, "road", road);
    }
};

struct TripCounts {
    uint64_t inserted = 0;
    uint64_t running = 0;
    uint64_t kept = 0;
    uint64_t arrived = 0;
    uint64_t removed = 0;
    uint64_t withdrawn = 0;
    uint64_t strayed = 0;
    uint64_t unroutable = 0;
    uint64_t trips_due = 0;  ///< of trips_per_hour, not yet placed
    double trip_seconds = 0;

    void transfer(Archive& archive);
};

/// Only the first few of each topic are passed on; the summary counts them all.
class Warnings {
public:
    void add(const std::string& topic, std::string message);
    void add(std::string message) { messages_.push_back(std::move(message)); }
    Messages take() { return std::exchange(messages_, {}); }

private:
    Messages messages_;
    std::map<std::string, int> counts_;
};

struct Demand {
    std::vector<DueDeparture> singles;  ///< the departures that do not repeat, in order
    uint32_t next_single = 0;
    std::vector<DueDeparture> due;  ///< the others: a heap, the earliest first
    std::vector<Slot> waiting;      ///< in the order in which they were due
    std::vector<Edit> edits;
    std::vector<float> drawn_for;  ///< the parameters from which the drivers' attributes were made
    TripCounts counts;
    uint64_t weighed = 0;  ///< the last `traffic.vehicles` that was held against the room on the roads

    // Of the last step
    std::vector<Trip> trips;
    std::vector<TripDetail> trip_details;
    Warnings warnings;

    bool has_more() const { return next_single < singles.size() || !due.empty() || !waiting.empty(); }
    void transfer(Archive& archive) {
        archive("singles", singles, "next_single", next_single, "due", due, "waiting", waiting, "edits",
                edits, "drawn_for", drawn_for, "counts", counts);
    }
};

// ---- Drivers. Their draws depend on their ids alone, so a slider moves everyone.

/// Gives the vehicle the attributes that follow from the parameters, its kind and its character.
void draw_driver(const Step& step, std::span<const Edit> edits, Vehicles& vehicles, Slot slot);
/// Does so for all if the parameters have changed, and returns whether they have.
bool follow_parameters(const Step& step, Demand& demand, Vehicles& vehicles);
void edit_driver(const Step& step, Demand& demand, Vehicles& vehicles, Slot slot,
                 const VehicleAttributes& wanted);
VehicleAttributes attributes_of(const Vehicles& vehicles, Slot slot);
float width_of(const TrafficSetup& setup, const Vehicles& vehicles, Slot slot);
VehicleKind random_kind(const TrafficParams& params, Random& random);
ClassMask access_of(const TrafficParams& params, VehicleKind kind);

// ---- One vehicle

/// A new vehicle that is not yet on the road, and has no attributes yet.
Slot create_vehicle(const Step& step, Demand& demand, Vehicles& vehicles, TripKind trip_kind,
                    VehicleKind kind);
/// Says what a blank vehicle is. A type in its timetable overrides `kind`. Safe in parallel.
void describe_vehicle(const Step& step, Vehicles& vehicles, Slot slot, TripKind trip_kind, VehicleKind kind);
/// Takes back the last `create_vehicle`, and the id that it gave.
void uncreate_vehicle(Demand& demand, Vehicles& vehicles);
/// For one that is not on the road.
void destroy_vehicle(Demand& demand, Vehicles& vehicles, Slot slot);
/// Puts the vehicle at `position`, with the speed that it has. Safe in parallel for different roads, as is
/// the next; `count_insertions` must follow.
void insert_vehicle(const Step& step, Roads& roads, Slot slot, uint32_t lane, float position,
                    Scratch& scratch);
/// The same if there is room, with `speed` lowered to what is safe.
bool try_to_insert(const Step& step, Roads& roads, Slot slot, uint32_t lane, float position, float speed,
                   Scratch& scratch);
/// Counts those that were inserted, and gives routes to those that need them.
void count_insertions(const Step& step, Demand& demand, Navigation& navigation, Roads& roads,
                      Scratches& scratches);
/// Takes a vehicle off the road, wherever it is, and destroys it.
void remove_vehicle(const Step& step, Demand& demand, Roads& roads, Slot slot);

// ---- The stages

/// Spreads the kept population evenly over the roads. Throws InputError if it cannot fit.
void populate(const Step& step, Demand& demand, Navigation& navigation, Roads& roads, Scratches& scratches);
/// Grows or shrinks the kept population, and starts the random trips.
void keep_population(const Step& step, Demand& demand, Navigation& navigation, Roads& roads,
                     Scratch& scratch);
void schedule_departures(const Step& step, Demand& demand, Vehicles& vehicles);
/// Starts those that are due, as far as there is room.
void start_departures(const Step& step, Demand& demand, Navigation& navigation, Roads& roads,
                      Scratches& scratches);
/// Of a vehicle that is on the road, as if it ended `now`.
std::pair<Trip, TripDetail> trip_so_far(const Layout& layout, const Vehicles& vehicles, Slot slot,
                                        double now);
/// For an event of the kind Left, Removed or Reached.
void end_trip(const Step& step, const Event& event, Demand& demand, Roads& roads);

}  // namespace throng::driving
