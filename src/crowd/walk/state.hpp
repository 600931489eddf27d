// All that Walkers keeps. Its methods lie in walkers.cpp, steps.cpp, orders.cpp and readout.cpp.
#pragma once

#include "crowd/overlap_checker.hpp"
#include "crowd/walk/arrivals.hpp"
#include "crowd/walk/exits.hpp"

namespace throng {

struct Walkers::State {
    Messages warnings;
    World origin;  ///< for its map and its buildings
    crowd::Itineraries itineraries;
    crowd::Floors all_floors;
    std::optional<crowd::Streetscape> streetscape;  ///< made when first needed
    crowd::FieldKeeper keeper;
    crowd::Gauges gauges;
    crowd::ExitLog exits;
    crowd::Population population;
    crowd::Outlook outlook;
    crowd::Tally tally;
    uint64_t steps = 0;
    uint64_t arrived = 0;
    uint64_t stuck = 0;
    uint64_t arrived_when_searched = 0;  ///< for the stuck
    uint64_t waiting = 0;                ///< due from a source, but without room so far
    double clock = 0;                    ///< s since the run began
    double hurry_until = 0;              ///< on that clock: from then on nobody hurries
    int asked = 0;                       ///< the `walkers.count` that has been acted on
    std::vector<uint64_t> released;      ///< by crowd: how many a source has sent
    std::vector<uint8_t> crossing_use;
    std::vector<Body> jaywalkers;
    uint64_t ways_key = 0;  ///< of the ways that the strollers' links are counted in

    std::optional<crowd::Town> surveyed;
    crowd::Legs legs;
    bool legs_are_stale = true;            ///< some strollers have none
    std::vector<uint8_t> crossings_alike;  ///< stands in for the traffic's word
    std::vector<Trip> trips;
    std::vector<WalkerTripDetail> trip_details;
    std::vector<crowd::Diary> diaries;
    std::vector<crowd::Moved> moved;
    std::vector<crowd::Occupant> occupants;
    /// Bodies, and the table that finds them.
    struct Bodies {
        std::vector<Body> list;
        crowd::BodyTable table;
    } solids, hazards, traffic;
    crowd::Startler startler;
    crowd::OverlapChecker checker;

    State(const World& world, const WalkerParams& params, const WalkerSetup& setup);

    const crowd::Floors* floors() const { return all_floors.is_flat() ? nullptr : &all_floors; }
    const crowd::Town* town() const {
        return surveyed && !surveyed->ways.edges.empty() ? &*surveyed : nullptr;
    }
    /// Null if the map has no roads.
    const crowd::Streetscape* streets();
    size_t crossing_count() const { return origin.map->network.crossings.size(); }
    /// Null if all walkers are on one level.
    const int32_t* levels() const {
        return floors() || (town() && town()->ways.has_levels) ? population.now.extra[crowd::kLevel].data()
                                                               : nullptr;
    }
    int32_t level_of(size_t i) const { return floors() ? population.now.extra[crowd::kLevel][i] : 0; }
    int32_t plan_of(size_t i) const { return population.now.extra[crowd::kPlan][i]; }
    int32_t party_of(size_t i) const { return crowd::kParty.of(plan_of(i)); }
    bool is_lingering(size_t i) const {
        return crowd::millis_between(population.now.extra[crowd::kDepart][i], crowd::millis_of(clock)) < 0;
    }
    std::optional<crowd::WayLink> link_of(size_t i) const {
        if (!town() || party_of(i) != 0) return std::nullopt;
        return town()->ways.link(population.now.extra[crowd::kLink][i]);
    }
    const crowd::Field* field_of(size_t i) const {
        return crowd::kHasGoal.of(plan_of(i)) ? &keeper.field_of(population.now.extra[crowd::kStage][i])
                                              : nullptr;
    }
    /// Whether the walkers of that party count toward the times at which the crowds are out.
    bool evacuates(int32_t party) const {
        return crowd::crowd_of(party) != kNone && itineraries.first_stages[party - 1] != kNone;
    }
    crowd::WalkerPlacer placer(const World& world, const WalkerParams& params, uint64_t seed) {
        return {world, params, itineraries, keeper, floors(), seed, clock, population};
    }

    // walkers.cpp
    void fill_crowds(const World& world, const WalkerParams& params, uint64_t seed);
    /// Returns why not, if they do not all fit.
    std::optional<std::string> follow_count(const World& world, const WalkerParams& params, uint64_t seed);
    uint64_t yet_to_leave() const;

    // relink.cpp
    /// Tells these ways from others of the same map; 0 without strollers.
    uint64_t present_ways_key() const;
    /// Checks the links of restored strollers, or finds them new ones if they were saved on other ways.
    void adopt_links();

    // steps.cpp
    void step(const World& world, const WalkerParams& params, const Tick& tick, const WalkerInputs& inputs,
              StageTimes& times);
    uint64_t owed(size_t index, double time) const;
    void release(const World& world, const WalkerParams& params, const Tick& tick);
    void hear(const WalkerParams& params, const Tick& tick, std::span<const Hearing> hearings);
    void reroute(const WalkerParams& params, double seconds);
    void find_hazards(const WalkerParams& params, const Tick& tick, const WalkerInputs& inputs);
    void find_solids(const WalkerParams& params, const WalkerInputs& inputs);
    crowd::Effort walk(const crowd::Outing& outing);
    void report_stuck();

    // orders.cpp
    uint32_t stage_for(const World& world, const WalkerParams& params, const WalkerGoal& goal, Point from,
                       int32_t level);
    void add(const World& world, const WalkerParams& params, const AddWalker& command, uint64_t seed);
    void send(const World& world, const WalkerParams& params, const SendWalker& command);

    // readout.cpp
    Body body(const WalkerParams& params, size_t i) const;
    std::string doing(size_t i) const;
    std::vector<Point> path(size_t i) const;
};

}  // namespace throng
