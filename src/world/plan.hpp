// Streets as a map draws them, and the one function that turns them into lanes and junctions.
//
//     StreetPlan plan;
//     const uint32_t middle = plan.add_node({0, 0});
//     plan.add_way({plan.add_node({-200, 0}), middle, plan.add_node({200, 0})}, Street::two_way(1, 13.9F));
//     plan.add_way({middle, plan.add_node({0, 200})}, Street::two_way(1, 13.9F));
//     plan.nodes[middle].sign = Sign::Signal;
//     const RoadNetwork network = build_network(plan);
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "world/import_report.hpp"
#include "world/progress.hpp"
#include "world/road_network.hpp"

namespace throng {

/// From the weakest up.
enum class Sign : uint8_t { None, GiveWay, Stop, AllWayStop, Signal };
/// Which traffic a sign on a way is for.
enum class Facing : uint8_t { Both, Forward, Backward };
enum class CrossingKind : uint8_t { None, Unmarked, Marked, Signalled };

struct PlanNode {
    Point at{};
    int64_t id = 0;
    /// On the approach to a junction it counts for that approach. On the junction itself, Stop is for the
    /// minor roads.
    Sign sign = Sign::None;
    Facing facing = Facing::Both;
    CrossingKind crossing = CrossingKind::None;
    bool map_edge = false;  ///< a street that ends here goes on off the map, and so gets no turning loop
    bool keep = false;      ///< a junction, even if only two streets meet here
};

/// The arrows painted on a lane, from right to left.
enum class Arrow : uint8_t { SharpRight, Right, SlightRight, Through, SlightLeft, Left, SharpLeft, Reverse };

struct PlanLane {
    ClassMask allowed = kAllClasses;
    uint8_t arrows = 0;  ///< a bit for each Arrow; with none the lane's place decides
    bool ends = false;   ///< where the street narrows it has no way on, so that drivers must leave it
};

/// One direction of a street.
struct Carriageway {
    std::vector<PlanLane> lanes;  ///< from the kerb to the centre line; none against a one-way
    float speed_limit = 0;        ///< m/s

    ClassMask classes() const {
        ClassMask all = 0;
        for (const PlanLane& lane : lanes) all |= lane.allowed;
        return all;
    }
};

struct Street {
    std::array<Carriageway, 2> directions;  ///< along the way's nodes, and against them
    std::string name;
    float lane_width = 3.2F;
    float pavement = 2;
    RoadClass road_class = RoadClass::Residential;
    int8_t layer = 0;
    bool roundabout = false;
    bool circular = false;  ///< a roundabout in shape alone, with no right of way of its own
    bool slip = false;
    std::array<bool, 2> priority{};  ///< by direction: others give way to it, whatever their class

    static Street one_way(size_t lanes, float speed_limit) {
        return {.directions = {Carriageway{std::vector<PlanLane>(lanes), speed_limit}, Carriageway{}}};
    }
    static Street two_way(size_t lanes_each_way, float speed_limit) {
        Street street = one_way(lanes_each_way, speed_limit);
        street.directions[1] = street.directions[0];
        return street;
    }

    size_t lane_count() const { return directions[0].lanes.size() + directions[1].lanes.size(); }
    float half_width() const { return static_cast<float>(lane_count()) * lane_width / 2; }
    bool ring_goes_first() const { return roundabout && !circular; }
    bool is_one_way() const { return directions[0].lanes.empty() || directions[1].lanes.empty(); }
};

struct PlanWay {
    std::vector<uint32_t> nodes;
    Street street;
    int64_t id = 0;
};

/// Bans driving along `ways` and then on to `to` or, if `only`, on to anything else.
struct TurnRestriction {
    int64_t id = 0;
    std::vector<int64_t> ways;  ///< the way it starts from, then any that it goes by
    int64_t via_node = 0;       ///< if it goes by no way
    int64_t to = 0;
    bool only = false;
    ClassMask exempt = 0;
};

struct StreetPlan {
    std::vector<PlanNode> nodes;
    std::vector<PlanWay> ways;  ///< they meet only where they share a node
    std::vector<TurnRestriction> restrictions;
    DrivingSide side = DrivingSide::Right;
    bool actuated_signals = false;

    uint32_t add_node(Point at) {
        nodes.push_back({.at = at});
        return static_cast<uint32_t>(nodes.size() - 1);
    }
    Street& add_way(std::vector<uint32_t> way_nodes, Street street, int64_t id = 0) {
        return ways.emplace_back(PlanWay{std::move(way_nodes), std::move(street), id}).street;
    }
};

/// Lays out the lanes, and mends the layout until no two bodies can touch except under a Conflict.
RoadNetwork build_network(StreetPlan plan, ImportReport& report, const LoadProgress& progress = {});
RoadNetwork build_network(const StreetPlan& plan);

}  // namespace throng
