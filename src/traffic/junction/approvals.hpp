// The four approvals, as one cluster gives them to one vehicle.
//
// Two reservations conflict only if one holder is sure to leave, and each ends where its holder can stand
// clear of the junction. So whoever is inside a cluster waits only for lights and for vehicles that are sure
// to leave it.
#pragma once

#include "traffic/junction/junction.hpp"

namespace throng::driving {

/// Stop lines that one look ahead covers at most.
constexpr size_t kMostHops = 32;
/// m short of its mark within which a driver has stopped at a sign.
constexpr float kAtLine = 1.5F;

/// What the sign or light of a movement says to one `distance` before it, who has not yet stopped there.
inline Hold control_hold(const Step& step, const Vehicles& vehicles, Slot slot, uint32_t movement,
                         float distance) {
    const Control control = step.layout.connectors[movement].control;
    if (control == Control::AlwaysStop) return Hold::Closed;
    if (vehicles.is(slot, Flag::Siren | Flag::ClearsWay)) return Hold::None;
    if (control == Control::StopSign) return Hold::StopSign;
    const Aspect aspect = step.aspects[movement];
    if (aspect == Aspect::Permissive && step.network.rules_of(movement).stops_first) return Hold::StopSign;
    if (aspect != Aspect::Amber) return aspect == Aspect::Red ? Hold::Light : Hold::None;
    // One who has begun to stop for this light does not think again.
    const bool is_stopping = vehicles.stop_reason(slot) == Hold::Light &&
                             vehicles.stop_marks[slot] - vehicles.odometers[slot] <= distance;
    return is_stopping || vehicles.can_stop_within(slot, distance, kAmberDeceleration) ? Hold::Light
                                                                                       : Hold::None;
}

/// Whether one who may go must still look out for others.
inline bool gives_way(const Step& step, uint32_t movement) {
    const Connector& connector = step.layout.connectors[movement];
    return connector.control == Control::Light ? step.aspects[movement] == Aspect::Permissive
                                               : connector.yields;
}

struct Refusal {
    Hold hold = Hold::None;
    Slot waits_for = kNobody;
    float seconds = 0;      ///< for which it is expected to last at least
    float clear_in = kFar;  ///< s, if it is only for those who are on their way across

    explicit operator bool() const { return hold != Hold::None; }
};

/// For one who must let `foe` pass, whose front is `distance` before its own line.
inline Refusal until_passed(const Vehicles& vehicles, Slot foe, float distance) {
    const float speed = std::max(vehicles.speeds[foe], vehicles.wanted_speeds[foe]);
    return {Hold::CrossingTraffic, foe, (distance + vehicles[foe].length) / speed};
}

/// If a vehicle with priority would reach a conflict before `slot` has cleared it. One who sets off only
/// after a `delay` lets those pass first who have been let on.
Refusal yield_to_priority(const Step& step, const Roads& roads, Slot slot, const Hop& hop, bool moving_only,
                          float delay = 0);
/// Whether `slot` would be past its conflict with `other`, with the gap that one who gives way wants, before
/// the holder of that gets there.
bool is_across_before(const Step& step, const Vehicles& vehicles, Slot slot, const Hop& hop,
                      const Reservation& other);
/// s until the holder of `other` is past its conflict with `movement`; kFar if it may stop before that.
float seconds_to_clear(const Layout& layout, const Vehicles& vehicles, const Reservation& other,
                       uint32_t movement);

class Approvals {
public:
    Approvals(const Step& step, const Roads& roads, std::vector<Reservation>& reservations, Slot slot,
              std::vector<Hop>& leg);

    /// Grants the movement, or says why not and takes back what was granted from there on. `own` is what
    /// `pending_on` has found.
    Refusal ask(const Hop& hop, Reservation* own);
    /// For one behind others who wait inside the junction, and need `taken` metres there: its own place in
    /// it, or null if it must stay behind its line.
    const Reservation* queue_inside(const Hop& hop, float taken);
    /// The vehicle's reservation of a connector that it has not yet entered; null if it has none.
    Reservation* pending_on(uint32_t movement) const;
    /// Withdraws the grants from `first` on. Legs that it has not entered are given up.
    void take_back(const Reservation& first);
    /// The stop line after `hop`. Its movement is kNone if the route ends before it or needs another lane.
    Hop next_after(const Hop& hop, int* shift = nullptr) const;

private:
    using Stage = Reservation::Stage;
    /// On the room at the start of a lane.
    struct RoomClaims {
        float wanted = 0;  ///< m, by the vehicle and by those with reservations, of whom `holder` is one
        float kept = 0;    ///< m, for requests of a higher rank, of which one is that of `senior`
        Slot holder = kNobody;
        Slot senior = kNobody;
    };

    float distance_to(const Hop& hop) const { return hop.line - vehicles_.odometers[slot_]; }
    float rank() const { return rank_of(step_, vehicles_, slot_); }
    bool is_overdue() const { return rank() >= step_.params.patience; }
    /// At a light, part of a long wait was spent at red, and so says nothing of the gaps. Nor does the wait
    /// of the queue behind. One who can wait inside that junction has its turn when the light changes.
    bool outranks_priority(uint32_t movement) const {
        if (connectors_[movement].control != Control::Light) return is_overdue();
        const Reservation* own = pending_on(movement);
        const bool is_inside = own != nullptr && own->inside != 0;
        return vehicles_.stood[slot_] >= step_.long_wait() / (is_inside ? 1 : 2);
    }
    bool lets_pass(const Reservation& other) const {
        return other.waits_for == slot_ && vehicles_.stands(other.slot);
    }
    bool defers_to(const Reservation& request) const;
    bool is_at_line(const Hop& hop) const;
    bool goes_on_amber(const Hop& hop, const Reservation* own) const;
    Hold control_and_accidents(const Hop& hop, const Reservation* own) const;
    Refusal ask_for_leg(const Hop& hop, Refusal refusal);
    Slot awaited_at_green() const;
    void list_leg(const Hop& first);
    void extend_leg(float lane_length);
    bool takes_longer_leg();
    bool may_be_held_at(const Hop& hop) const;
    bool may_be_held_within_leg() const;
    bool makes_green(const Hop& hop) const;
    Refusal judge_leg() const;
    Refusal lights_within_leg() const;
    Reservation& add(const Hop& hop, const Reservation& like);
    void add_leg(const Reservation& like);
    void file_request(const Refusal& refusal);

    // room.cpp
    Refusal room_after_leg() const;
    Slot stranded_ahead() const;
    bool needs_room() const;
    bool crosses_way_out() const;
    uint8_t curvature_at_end() const;
    float room_needed(float share) const;
    Slot changer_into(uint32_t lane) const;
    bool keeps_room_for(const Reservation& request, uint32_t lane) const;
    RoomClaims claims_on(uint32_t lane, float own, bool is_inside) const;
    bool stays_open(uint32_t movement, bool must_leave) const;
    bool has_room_after(uint32_t movement, float metres) const;
    bool has_room_further_on(uint32_t lane, float metres, bool must_leave) const;
    /// One who `is_inside` goes before the others who wait there, and so leaves them no room.
    Refusal room_at_end(bool is_inside = false) const;
    Slot waiting_on(uint32_t lane) const;
    bool goes_on(const Reservation& reservation) const;

    // crossing_traffic.cpp
    Refusal crossing_traffic(const Hop& hop, bool is_reserved) const;
    bool has_walkers(const Hop& hop) const;
    Refusal claims_of_others(const Hop& hop, bool is_reserved) const;
    bool holds_up(const Reservation& other, const Hop& hop, bool is_reserved) const;
    bool is_in_way(const Reservation& other, uint32_t movement, bool is_reserved) const;
    bool lets_by(const Reservation& other, uint32_t movement) const;
    bool can_go_before(const Reservation& other, const Hop& hop) const;
    bool follows_reservation() const;
    bool can_merge_with(const Reservation& other, const Hop& hop) const;
    bool goes_before_at_stop(const Reservation& other, uint32_t movement) const;
    bool is_shut_out_now(const Reservation& request) const;
    bool would_cost_green(const Reservation& request) const;
    bool has_turn_before(const Reservation& request, const Hop& hop) const;

    // waiting_inside.cpp
    float waiting_place(const Hop& hop) const;
    bool can_wait_for_light(const Hop& hop) const;
    void pull_forward(const Hop& hop, float taken);
    float first_conflict_in_use(uint32_t movement) const;
    bool waits_in_way(const Reservation& other, uint32_t movement, bool is_reserved) const;
    Refusal ask_from_inside(const Hop& hop, Reservation& own);

    const Step& step_;
    const Roads& roads_;
    const Vehicles& vehicles_;
    const LargeVector<Connector>& connectors_;
    std::vector<Reservation>& reservations_;
    Slot slot_;
    size_t first_own_;  ///< it has no reservation before this place in the list
    std::vector<Hop>& leg_;
};

}  // namespace throng::driving
