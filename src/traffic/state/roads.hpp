// The vehicles on their lanes and in their junctions: the state that the stages of driving share.
#pragma once

#include <vector>

#include "traffic/net/agenda.hpp"
#include "traffic/state/districts.hpp"
#include "traffic/traffic.hpp"

namespace throng::driving {

/// The vehicles of a lane are a linked list, so crossing and changing lanes move no data.
struct LaneState {
    Slot first = kNobody;  ///< the furthest on, which may be waiting inside the junction
    Slot last = kNobody;
    Slot tail = kNobody;  ///< one that has left the lane, but whose rear is still in the way of the next
    float tail_line = 0;  ///< that one's mark of the stop line
    uint32_t count = 0;
    uint16_t shadows = 0;       ///< lane changes out of it
    bool tail_has_room = true;  ///< otherwise the tail may come to stand where it is
    /// Less, for each vehicle on it, the clock and the position at which that entered; see `totals_on`.
    RoadTotals totals;

    void transfer(Archive& archive);
};

constexpr float kInsideUnit = 0.25F;  // m

/// One vehicle's use of one connector. A leg is the run of connectors from one place where a vehicle can
/// stand without blocking a junction to the next. It is reserved whole, and granted line by line.
struct Reservation {
    enum class Stage : uint8_t {
        Requested,  ///< and refused
        Reserved,
        Granted,
        Entered
    };

    Slot slot = kNobody;
    uint32_t movement = 0;
    uint32_t from = 0;  ///< the movement's lanes, so that a search of the list reads no connector
    uint32_t to = 0;
    float line = 0;            ///< the vehicle's mark of the stop line
    float room = 0;            ///< m of the lane beyond that are kept for it, until it has entered
    Slot waits_for = kNobody;  ///< if refused; otherwise one that it lets pass
    Stage stage = Stage::Requested;
    bool opens_leg = true;
    bool passes = false;     ///< its leg goes on beyond that lane, so nobody may wait there
    bool has_room = false;   ///< unless it moves up in a cycle, or may stand across the connector
    bool keeps_way = false;  ///< of a request: those of lower rank are refused what conflicts with it
    bool parting = false;    ///< once entered: it is a tail of the lane that it has left
    uint8_t inside = 0;      ///< if reserved: how far beyond the line it may wait, in kInsideUnit

    float waiting_place() const { return inside * kInsideUnit; }
    /// Whether its holder has been let on to that part of the connector.
    bool reaches(Stretch stretch) const { return stage >= Stage::Granted || waiting_place() > stretch.begin; }
    bool is_pending() const { return stage == Stage::Reserved || stage == Stage::Granted; }
    /// m along the connector.
    float front(const Vehicles& vehicles) const { return vehicles.odometers[slot] - line; }
    float rear(const Vehicles& vehicles) const { return front(vehicles) - vehicles[slot].length; }
    void transfer(Archive& archive);
};

/// The vehicle joins the new lane at once. Its shadow keeps its place in the old one until it is across.
struct LaneChange {
    Slot slot = kNobody;
    uint32_t from = 0;  ///< lane
    uint32_t into = 0;  ///< lane
    float origin = 0;   ///< the vehicle's marks of the start of `into`,
    float start = 0;    ///< and of where it begins and ends moving over
    float end = 0;

    void transfer(Archive& archive);
};

/// A vehicle's way out of its lane and back, to park or to pass.
struct Aside {
    uint32_t id = 0;
    uint32_t lane = 0;
    uint32_t oncoming = kNone;  ///< the lane in which it passes
    Stretch out;                ///< where its front is while it moves over
    Stretch back;
    float offset = 0;  ///< m to the left
    float mirror = 0;  ///< the sum of two places abreast, on its own lane and on the oncoming one

    bool is_parking() const { return oncoming == kNone; }
    float mirrored(float position) const { return mirror - position; }
    void transfer(Archive& archive);
};

struct ClusterState {
    std::vector<Reservation> reservations;  ///< those of one vehicle are in the order of its way
    std::vector<LaneChange> changes;        ///< on the lanes that end in it

    void transfer(Archive& archive) { archive("reservations", reservations, "changes", changes); }
};

struct Roads {
    Vehicles vehicles;
    LargeVector<LaneState> lanes;
    std::vector<ClusterState> clusters;
    std::vector<Aside> aside;        ///< by id
    std::vector<Slot> heirs;         ///< those with an inherited rank
    std::vector<uint32_t> passings;  ///< the clusters in which one lets another pass
    double clock = 0;                ///< s that have been driven
    double sorted_at = 0;            ///< on that clock
    uint64_t misplaced = 0;          ///< crossings since then
    uint32_t sorted_slots = 0;       ///< those after these have been added since

    Agenda to_change;     ///< lanes with a vehicle that looks aside, or a shadow to relink
    Agenda to_arbitrate;  ///< lanes with a vehicle that asks; clusters whose reservations need a review
    Agenda to_cross;      ///< lanes whose line was passed; clusters that a rear has cleared
    Districts districts;

    void transfer(Archive& archive);
};

/// Null unless the vehicle is aside, or on its way there or back.
inline const Aside* aside_of(const Roads& roads, uint32_t id) {
    const auto found = std::ranges::lower_bound(roads.aside, id, {}, &Aside::id);
    return found != roads.aside.end() && found->id == id ? &*found : nullptr;
}

/// Whether a vehicle that is on the road is out of its lane's list.
inline bool is_off_lane(const Roads& roads, Slot slot) {
    return roads.vehicles[slot].leader == kNobody && roads.lanes[roads.vehicles[slot].lane].first != slot;
}

template <class Visit>
void for_each_off_lane(const Roads& roads, const Visit& visit) {
    for (const Aside& aside : roads.aside) {
        const Slot slot = roads.vehicles.with_id(aside.id);
        if (slot != kNobody && is_off_lane(roads, slot)) visit(slot);
    }
}

/// The sums of the lanes since the start.
RoadTotals totals_on(const Roads& roads, IndexRange lanes);

/// Renumbers the slots in the order of the lanes, so that leaders and neighbours lie side by side in memory,
/// and sets the odometers back to zero. `waiting` lists the vehicles that are not yet on the road.
void sort_slots(const Layout& layout, Roads& roads, std::vector<Slot>& waiting);
bool is_time_to_sort(const Roads& roads);

}  // namespace throng::driving
