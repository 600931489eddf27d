// Vehicles on the road network.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/archive.hpp"
#include "core/body.hpp"
#include "core/report.hpp"
#include "core/sound.hpp"
#include "core/tick.hpp"
#include "traffic/commands.hpp"
#include "traffic/params.hpp"
#include "traffic/readings.hpp"
#include "traffic/setup.hpp"
#include "traffic/vehicle.hpp"
#include "world/world.hpp"

namespace throng {

/// Whether a walker is within that many metres of a body. Any thread may ask.
using WalkerProbe = std::function<bool(const Body&, double)>;

struct TrafficInputs {
    std::span<const Body> others;        ///< to brake for: the player, a game's own vehicles
    std::span<const uint8_t> crossings;  ///< by crossing of the network; empty if there are no walkers
    std::span<const Hearing> hearings;   ///< by the ears of `list_ears`
    std::span<const Body> jaywalkers;    ///< in the road away from a crossing, or about to step into it
    WalkerProbe is_walker_at;            ///< empty if there are no walkers
};

struct TrafficNow {
    uint64_t running = 0;
    uint64_t standing = 0;
    uint64_t waiting = 0;  ///< due to set off, but without room so far
    double mean_speed = 0;
    double density = 0;  ///< vehicles a kilometre of lane, over the whole map
    double flow = 0;     ///< vehicles an hour and lane
};

/// Sums since the start. The difference of two gives the means over the time between.
struct RoadTotals {
    double vehicle_seconds = 0;
    double vehicle_metres = 0;

    void transfer(Archive& archive) {
        archive("vehicle_seconds", vehicle_seconds, "vehicle_metres", vehicle_metres);
    }
};

/// Means over the last half minute or so.
struct RoadLoad {
    float density = 0;     ///< vehicles a kilometre of lane
    float speed = 0;       ///< m/s; the limit if the road is empty
    float flow = 0;        ///< vehicles an hour, all lanes together
    float congestion = 0;  ///< from 0 at the limit to 1 at a standstill
};

struct VehicleReport {
    Body body;
    VehicleAttributes attributes;
    std::string name;  ///< the scenario's id for it, or else its number
    std::string type;  ///< the id of its VehicleType, or else its kind
    uint32_t lane = kNone;
    uint32_t movement = kNone;  ///< if its front is in a junction, on the way to `lane`
    float position = 0;         ///< m along the movement, or else the lane
    uint32_t leader = kNone;    ///< id
    float gap = 0;              ///< m to the leader, if it has one
    float standing_seconds = 0;
    Hold hold = Hold::None;              ///< see kHoldTexts
    uint32_t waits_for = kNone;          ///< a vehicle's id
    uint32_t waits_at_junction = kNone;  ///< if that is what holds it
    std::vector<Point> route;            ///< from its front onward
};

/// What SUMO's tripinfo adds to a Trip.
struct TripDetail {
    uint32_t departure = kNone;  ///< in TrafficSetup::departures
    uint32_t repeat = 0;         ///< which vehicle of a flow
    uint32_t type = kNone;       ///< in TrafficSetup::types
    uint32_t depart_lane = kNone;
    uint32_t arrival_lane = kNone;
    float depart_delay = 0;  ///< s
    float arrival_speed = 0;
    uint32_t reroutes = 0;
    VehicleKind kind = VehicleKind::Car;
    float depart_position = -1;  ///< m along the lane; negative unless it had a departure
    float depart_speed = 0;
    float arrival_position = 0;
    float stop_seconds = 0;  ///< at the stops of its departure
    float speed_factor = 1;
    uint32_t halts = 0;  ///< how often it came to stand, those stops aside
};

struct TrafficState;

class Traffic {
public:
    /// Throws InputError if the vehicles cannot fit on the roads.
    Traffic(const World& world, const TrafficParams& params, const TrafficSetup& setup, uint64_t seed);
    Traffic(Traffic&& other) noexcept;
    Traffic& operator=(Traffic&& other) noexcept;
    ~Traffic();

    void apply(const World& world, const TrafficParams& params, const TrafficCommand& command,
               const Tick& tick);
    void step(const World& world, const TrafficParams& params, const Tick& tick, const TrafficInputs& inputs,
              StageTimes& times);

    /// The random numbers of the steps to come follow from `seed`. No saved state holds that.
    void reseed(uint64_t seed);

    /// The scenario's, with a departure for each vehicle that was added since.
    const TrafficSetup& setup() const;
    void append_bodies(const World& world, const TrafficParams& params, const Box& area,
                       std::vector<Body>& bodies) const;
    /// The drivers who could hear a siren: none unless one is sounding.
    void list_ears(const World& world, const TrafficParams& params, std::vector<Ear>& ears) const;
    /// Without `with_route` it is cheap enough to call for every vehicle.
    std::optional<VehicleReport> inspect(const World& world, uint32_t id, bool with_route = true) const;
    /// The scenario's id for a vehicle that is on the road, or else its number.
    std::string name_of(uint32_t id) const;

    /// Of the last step. The details run parallel to the trips.
    std::span<const Trip> trips() const;
    std::span<const TripDetail> trip_details() const;
    std::span<const Emission> emissions() const;
    /// By crossing: 1 if a walker may step onto it now. Empty if there is no traffic to wait for.
    std::span<const uint8_t> open_crossings() const;
    /// The long vehicles that turn near a walker, and the ground that they are about to cover.
    std::vector<Body> turning() const;
    std::span<const Body> sweeps() const;
    /// Red or Green; Permissive at a crossing without a light, and while there is no traffic.
    Aspect walkers_light(uint32_t crossing) const;

    /// By movement: its control, and what its light shows (Green without one). Both are empty until there are
    /// vehicles or commands; the map's controls hold then.
    std::span<const Control> controls() const;
    std::span<const Aspect> aspects() const;
    JunctionControl control_of(const World& world, uint32_t junction) const;
    /// The command that the junction runs under; nothing if it is as the map has it.
    std::optional<SetJunction> switch_of(uint32_t junction) const;
    float speed_limit_of(const World& world, uint32_t road) const;
    std::span<const uint32_t> closed_roads() const;
    /// The ids of the vehicles that wait for each other in a cycle.
    std::vector<uint32_t> gridlocked() const;
    RoadTotals totals_of(uint32_t road) const;
    RoadLoad load_of(const World& world, uint32_t road) const;
    TrafficNow now() const;
    /// No vehicle is on the road, and none is still to come.
    bool finished(const TrafficParams& params) const;

    /// The intervals of detectors that the last step has ended, and those that are still going on.
    std::span<const Reading> readings() const;
    std::vector<Reading> open_readings() const;
    /// Keeps sums by road from now on. That takes time, and changes nothing in the state.
    void measure_roads();
    /// Those since the last call.
    std::vector<RoadSums> take_road_sums();

    /// A sentence for each flow or vehicle of the scenario that no route serves.
    Messages departures_without_route(const TrafficParams& params) const;
    void check(const World& world, const TrafficParams& params, Messages& violations);
    Figures figures() const;
    Messages take_warnings();
    void transfer(Archive& archive);

private:
    friend class TrafficProbe;

    std::unique_ptr<TrafficState> state_;
};

/// The road whose kerb lane comes nearest to `place`; kNone on a map without roads.
uint32_t nearest_road(const RoadNetwork& network, Point place);

/// The scenario's id for a vehicle (with ".N" for the Nth of a flow), or else its number.
std::string vehicle_name(const TrafficSetup& setup, uint32_t departure, uint32_t repeat, uint32_t id);
/// The scenario's id for a flow; empty for a single vehicle, or with kNone.
std::string_view flow_name(const TrafficSetup& setup, uint32_t departure);
/// The id of its VehicleType, or else its kind.
std::string_view type_name(const TrafficSetup& setup, uint32_t type, VehicleKind kind);

}  // namespace throng
