// The stages of a step, in their order, and what they share.
#pragma once

#include "traffic/drive/state.hpp"
#include "traffic/state/saved.hpp"

namespace throng::driving {

// ---- The stages

/// Remakes the vehicles' attributes if the parameters have changed.
void follow_parameters(const Step& step);
void change_signals(const Step& step);
/// Clears wrecks, and moves the vehicles that were knocked.
void attend_accidents(const Step& step);
void react_to_sirens(const Step& step, std::span<const Hearing> hearings);
/// Finds what lies on the roads, and makes vehicles keep behind it.
void mark_blockages(const Step& step, const Obstacles& obstacles, const TrafficInputs& inputs);
/// Starts the vehicles that are due, and grows or shrinks the kept population.
void meet_demand(const Step& step);
/// By cluster: gives or refuses the four approvals. Moves nothing.
void admit_vehicles(const Step& step);
/// By road: moves the vehicles, and lets them change lanes.
void drive_roads(const Step& step);
/// By cluster: pulls across the vehicles that have passed a stop line.
void cross_junctions(const Step& step);
/// Brings those that were knocked off their lanes nearer to them, by what they have driven.
void steer_back(const Step& step);
/// Ends trips, finds gridlock, and gathers the requests for routes.
void settle_events(const Step& step);
/// Answers the requests for routes.
void plan_routes(const Step& step);
void make_sounds(const Step& step);

// ---- Setting up

/// Builds what is kept by lane, road and junction.
void wake_up(State& state);
/// Replaces the state. Throws InputError if `saved` makes no sense.
void adopt(State& state, SavedTraffic saved);
/// Lists the lights of each plan, and shows the phases that the clocks are in.
void wire_signals(State& state);
/// Green or Red, or Permissive if the crossing has no light.
Aspect aspect_for_walkers(const State& state, uint32_t crossing);
void apply_command(const Step& step, const TrafficCommand& command);
/// Spreads the kept population evenly over the roads. Throws InputError if it cannot fit.
void populate(const Step& step);
void schedule_departures(State& state);
/// Starts those that are due, as far as there is room.
void start_departures(const Step& step);

// ---- Drivers

/// Gives the vehicle the attributes that follow from the parameters, its kind and its character.
void dress(const Step& step, Mover& mover);
VehicleAttributes attributes_of(const Mover& mover);
void edit_driver(const Step& step, Mover& mover, const VehicleAttributes& wanted);
VehicleKind random_kind(const TrafficParams& params, Random& random);
ClassMask access_of(const TrafficParams& params, VehicleKind kind);

// ---- Coming and going

/// A new vehicle that is not yet on the road. Returns its slot.
uint32_t enlist(const Step& step, Errand errand, VehicleKind kind, uint32_t type = kNone);
/// Takes back the last `enlist`, and the id that it gave.
void dismiss(State& state, uint32_t slot);
Mover mover_for(const Step& step, uint32_t slot);
/// Puts the vehicle on the lane at its position, as it is. Safe in parallel for different roads;
/// `count_starts` must follow.
void put_on(const Step& step, uint32_t lane, size_t index, Mover& mover);
/// The same if there is room, with its speed lowered to what is safe.
bool try_to_start(const Step& step, uint32_t lane, const Mover& wanted);
/// Counts those that were put on the road, and gives routes to those that need them.
void count_starts(const Step& step);
/// Takes a vehicle off the road, wherever it is, and frees its slot.
void take_off(State& state, uint32_t slot);
void free_slot(State& state, uint32_t slot);
/// Gives up the movements that the vehicle has not yet entered.
void release_claims(State& state, Mover& mover);
/// Adds the part of its lane that the vehicle has driven to its trip.
void close_trip(const Step& step, uint32_t lane, const Mover& mover);
const Region& region_for(State& state, ClassMask access);

// ---- Lanes

/// The vehicles between which a place on a lane lies.
struct Neighbours {
    size_t index = 0;  ///< where a vehicle at that place belongs in the lane
    Tail ahead;
    float behind = -kFar;  ///< m along the lane, of the front of the one behind
    float behind_speed = 0;
    float behind_stop_distance = 0;
    bool behind_claims = false;
};
Neighbours neighbours_at(const Step& step, uint32_t lane, float position);
/// Whether the one behind could follow `mover`, `headway` seconds apart and braking at `deceleration`.
bool leaves_room_behind(const Neighbours& around, const Mover& mover, float headway, float deceleration);
/// Whether `metres` at the start of the lane are free, or will be once those who move have closed up.
bool has_room(const Step& step, uint32_t lane, float metres);
/// Whether `mover`, put on the lane, would take room that is promised to vehicles at the junction before it.
bool takes_promised_room(const Step& step, uint32_t lane, const Mover& mover);

struct Steering {
    uint32_t movement = kNone;  ///< kNone if the route ends here, or needs another lane
    int shift = 0;
    float cost = 0;  ///< of the changes still to make; kUndrivable or more if the route cannot be followed
};
constexpr float kUndrivable = 1000;
/// The best way on for a vehicle at `position` on `lane`, which is on the road at `index` of its route.
Steering steering_for(const Step& step, const Mover& mover, uint32_t lane, uint32_t index, float position);
/// The lanes of its road that the vehicle can still reach from there.
IndexRange reachable_lanes(const Step& step, const Mover& mover, uint32_t lane, float position);
/// Sets where the vehicle goes from its lane. Returns false if it cannot follow its route.
bool steer(const Step& step, uint32_t lane, Mover& mover);
/// The vehicle's next stop; null if it has none.
const VehicleStop* next_stop_of(const State& state, uint32_t slot);
/// Tells the junction at the lane's end if the first vehicle needs it.
void call_junction(const Step& step, uint32_t lane);
/// The limit where the vehicle is: on its lane, or in the junction before it.
inline float limit_at(const Track& track, const Mover& mover) {
    return mover.position < 0 ? std::min(track.limit, mover.turn_speed * Mover::kSpeedUnit) : track.limit;
}

/// For a stop line that the vehicle has not yet asked to cross. Returns whether it expects to.
inline bool foresee_line(const Step& step, const Track& track, uint32_t movement, const Mover& mover,
                         float distance, Limit& limit) {
    const Aspect aspect = step.state.aspects[movement];
    const Hold hold = control_hold(step.layout.controls[movement], aspect, mover, distance);
    if (hold != Hold::None) {
        limit.stop_after(step.pace, mover, distance - line_gap(step.pace, track, mover), hold);
        return false;
    }
    const Link& link = step.layout.links[movement];
    const float target = gives_way(link, aspect) ? 0 : mover.wanted(link.limit);
    limit.lower(step.pace.slowing(mover, limit.speed, distance, target), Hold::None);
    limit.keep_before(step.pace, distance, Hold::Leader);
    return true;
}

/// Before a road's vehicles move: those that are changing lanes keep behind the leaders of their shadows too.
void heed_shadows(const Step& step, const RoadState& road);
/// After they have moved: shadows follow their vehicles, and vanish once these are across.
void move_shadows(const Step& step, RoadState& road);
/// Lets the vehicles in `scratch.shifting` change lanes if they want to and can.
void change_lanes(const Step& step, RoadState& road, Scratch& scratch);

// ---- Junctions

/// Why the map as it is now bars the movement: a closed road, a wreck, a rock.
Hold barring_of(const State& state, const Mover& mover, uint32_t movement);

// ---- Routes

/// Gives a vehicle without a destination a few more roads to drive. Safe in parallel.
void wander_on(const Step& step, uint32_t lane, const Mover& mover, Scratch& scratch);
/// Routes a vehicle that is not yet on the road through `via`. Returns false if there is no way.
bool route_through(const Step& step, uint32_t slot, std::span<const uint32_t> via, Scratch& scratch);
/// Builds the router when it is first needed.
void prepare_router(State& state);
/// Refreshes the travel times from what the roads have carried.
void update_delays(const Step& step);
void update_delay(State& state, uint32_t road);
/// s that a closed or blocked road counts for.
constexpr float kBarredDelay = 1e5F;
RoadLoad load_on(const State& state, uint32_t road);
/// Whether the next roads of the vehicle's route are slow enough to look for others.
bool jam_ahead(const State& state, uint32_t slot);

// ---- Jams

/// s between two looks at the vehicles that stand.
constexpr double kSurveyPeriod = 3;
/// Whether the lane that the first vehicle of `lane` has last found too full still is.
bool lacks_room(const Step& step, const LaneState& lane);
/// Whoever holds up the first vehicle of one of `lanes`, however indirectly, counts as having stood longer
/// than it.
void pass_on_seniority(const Step& step, std::span<const uint32_t> lanes);
/// Finds cycles among the first vehicles of `lanes`, which have stood for long, and sends them another way.
void find_gridlock(const Step& step, std::vector<uint32_t>& lanes);

// ---- Incidents

void wreck(const Step& step, Mover& mover);
void knock(const Step& step, Mover& mover, Point velocity);
/// Returns the id of the emergency vehicle, which sets off as soon as there is room; kNone if there is no
/// way.
uint32_t send_emergency(const Step& step, uint32_t from_road, uint32_t to_road);
/// Decides which crossings walkers may enter, and adds those that vehicles must wait for to the blockages.
void share_crossings(const Step& step, std::span<const uint8_t> crossings);

// ---- Poses

/// The vehicle's body, now or as it was `back` metres ago.
Body body_of(const State& state, const Mover& mover, float back = 0);
/// m that a knocked vehicle drives to be back on its lane.
constexpr float kRecoveryRun = 15;

/// Calls `visit(lane, mover)` for each vehicle on a road that reaches into `area`, in a fixed order.
template <class Visit>
void for_each_vehicle(const State& state, const Box& area, const Visit& visit) {
    state.busy_roads.for_each([&](uint32_t road) {
        if (!state.layout.road_bounds[road].meets(area)) return;
        for (const uint32_t lane : state.roads[road].lanes) {
            for (const Mover& mover : state.lanes[lane].movers) {
                if (!mover.is(Mover::Shadow)) visit(lane, mover);
            }
        }
    });
}

/// Appends each invariant that the last step broke.
void check_vehicles(const State& state, Messages& violations);

}  // namespace throng::driving
