// Giving vehicles their routes, by the travel times that the roads have lately shown.
#pragma once

#include <map>

#include "traffic/routing/region.hpp"
#include "traffic/step.hpp"

namespace throng::driving {

/// s that a closed or blocked road counts for.
constexpr float kBarredDelay = 1e5F;

/// Sums that fade, from which travel times follow.
struct RoadHistory {
    RoadTotals counted;
    float seconds = 0;
    float metres = 0;

    void transfer(Archive& archive) {
        archive("counted_seconds", counted.vehicle_seconds, "counted_metres", counted.vehicle_metres,
                "seconds", seconds, "metres", metres);
    }
};

struct Navigation {
    std::vector<RoadHistory> history;
    std::vector<float> delays;  ///< s by road, beyond the time on an empty map

    float mean_delay = 0;

    // Derived
    RouteGraph graph;
    Router router;
    std::map<ClassMask, Region> regions;
    std::vector<Event> requests;  ///< answered before the stage that made them is over

    void transfer(Archive& archive) {
        archive("history", history, "delays", delays, "mean_delay", mean_delay);
    }
};

const Region& region_for(const RoadNetwork& network, Navigation& navigation, ClassMask access);
/// Builds the router when it is first needed.
void prepare_router(const RoadNetwork& network, Navigation& navigation);

/// For one who has just entered a lane: steers it, lengthens a wanderer's route, and raises an event if it
/// needs a new one. Safe in parallel for different vehicles, as is the next.
void choose_way_on(const Step& step, const Navigation& navigation, Vehicles& vehicles, Slot slot,
                   Scratch& scratch);
/// Send for what a wanderer who enters the lane reads to pick its turn: first the one, and later the other.
void fetch_turns(const Step& step, const Navigation& navigation, uint32_t lane);
void fetch_roads_after(const Step& step, const Navigation& navigation, uint32_t lane);
/// Routes a vehicle that is not yet on the road through `via`. Returns false if there is no way.
bool route_through(const Step& step, const Navigation& navigation, Route& route,
                   std::span<const uint32_t> via, Scratch& scratch);
/// Answers the requests.
void plan_routes(const Step& step, Navigation& navigation, Roads& roads, Scratches& scratches);

/// Now and then, refreshes the travel times and the queues from what the roads have carried.
void update_delays(const Step& step, const Roads& roads, Navigation& navigation, Layout& layout);
/// Tells the layout how long the road's queues have been over that time. Safe in parallel for different
/// roads.
void update_queue(const Navigation& navigation, Layout& layout, uint32_t road);
void update_delay(const Step& step, Navigation& navigation, uint32_t road);
RoadLoad load_on(const Layout& layout, const Roads& roads, const Navigation& navigation, uint32_t road);
/// Whether the next roads of the route are slow enough to look for others.
bool jam_ahead(const Navigation& navigation, const Route& route);

}  // namespace throng::driving
