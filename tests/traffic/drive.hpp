// Small road networks, and traffic that runs on them under the check.
#pragma once

#include <functional>
#include <optional>

#include "support/catch.hpp"
#include "traffic/state/state.hpp"
#include "world/plan.hpp"

namespace throng::test {

constexpr float kTownLimit = 13.9F;

World world_of(RoadNetwork network);
/// Four arms of 200 m round (0, 0), which run off the map. East to west is the main road.
RoadNetwork crossroads(Sign sign, size_t lanes = 1);
/// One way from (0, 0) to (length, 0).
RoadNetwork straight_road(size_t lanes, double length);
/// A node at which a street runs off the map.
uint32_t add_edge(StreetPlan& plan, Point at);
/// One lane round (0, 0), with the arms of a crossroads.
RoadNetwork roundabout(double radius);
World generated(const std::string& kind, double size);

constexpr Point kWest{-200, 0};
constexpr Point kEast{200, 0};
constexpr Point kSouth{0, -200};
constexpr Point kNorth{0, 200};

/// The road between the junctions nearest to two places.
uint32_t road_between(const RoadNetwork& network, Point from, Point to);
uint32_t junction_at(const RoadNetwork& network, Point place);
/// The road that comes onto the map at one place, and the one that leaves it at another.
std::vector<uint32_t> edge_roads(const RoadNetwork& network, Point from, Point to);
/// One vehicle at the limit through a crossroads.
Departure across(const RoadNetwork& network, Point from, Point to, double time = 0);
Departure repeated(Departure departure, double period, double end);

/// All drivers alike.
TrafficParams plain_params();

class Drive {
public:
    Drive(World given_world, const TrafficParams& given_params, const TrafficSetup& setup = {},
          double dt = 0.1, uint64_t seed = 1);

    /// Every step is checked; a violation fails the test unless `expects_violations` is set.
    void step();
    void run(double seconds);
    /// Returns whether `done` came true within that time.
    bool run_until(const std::function<bool()>& done, double seconds);
    /// Runs on, and returns the share of the vehicles now on the road that get a metre further or arrive.
    double share_moving_within(double seconds);
    void apply(const TrafficCommand& command) { traffic.apply(world, params, command, tick); }

    const RoadNetwork& network() const { return world.map->network; }
    std::vector<Body> bodies() const;
    bool has(uint32_t id) const { return traffic.inspect(world, id, false).has_value(); }
    VehicleReport report(uint32_t id) const;
    bool stands_for(uint32_t id, Hold hold) const;
    double figure(std::string_view name) const;
    /// The finished trip of that vehicle.
    Trip trip(uint32_t id) const;

    World world;
    TrafficParams params;
    Tick tick;
    Traffic traffic;
    TrafficInputs inputs;
    std::vector<Trip> trips;
    std::vector<Emission> emissions;
    bool expects_violations = false;
    Messages violations;
};

/// A copy of the engine's own state.
driving::State state_of(Drive& drive, const TrafficSetup& setup = {});

}  // namespace throng::test
