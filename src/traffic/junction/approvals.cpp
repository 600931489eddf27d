#include "traffic/junction/approvals.hpp"

#include "traffic/control/signals.hpp"
#include "traffic/follow/lanes.hpp"
#include "traffic/follow/marks.hpp"
#include "traffic/lane_change/steering.hpp"

namespace throng::driving {
namespace {

/// s for which a driver on green waits for a red light within its leg, before it drives up to that.
constexpr float kWaitForInnerLight = 4;

}  // namespace

Hold barring_of(const Step& step, const Vehicles& vehicles, Slot slot, uint32_t movement) {
    const Connector& connector = step.layout.connectors[movement];
    const Conditions& conditions = step.conditions;
    if (connector.control == Control::AlwaysStop) return Hold::Closed;
    if (!conditions.closed_roads.empty() && conditions.roads[connector.to_road].closed) return Hold::Closed;
    if (conditions.blockages.empty()) return Hold::None;
    for (const Blockage& blockage : conditions.blockages_on(segment_of(step.layout, movement))) {
        if (blockage.hold != Hold::Walkers && blockage.except != slot && blockage.speed < 1)
            return blockage.hold;
    }
    for (const Blockage& blockage : conditions.blockages_on(connector.to)) {
        const bool can_pass = !conditions.roads[connector.to_road].blocked &&
                              step.layout.lanes[connector.to].has_neighbours() &&
                              blockage.stretch.begin > vehicles.space(slot) + 1.5F * kChangeRun;
        if (blockage.lasting && !can_pass && vehicles.trip(slot).kind != TripKind::Rescue)
            return blockage.hold;
    }
    return Hold::None;
}

Approvals::Approvals(const Step& step, const Roads& roads, std::vector<Reservation>& reservations, Slot slot,
                     std::vector<Hop>& leg)
    : step_(step),
      roads_(roads),
      vehicles_(roads.vehicles),
      connectors_(step.layout.connectors),
      reservations_(reservations),
      slot_(slot),
      first_own_(roads.vehicles.may(slot, Permit::Reserved) ? 0 : reservations.size()),
      leg_(leg) {}

Reservation* Approvals::pending_on(uint32_t movement) const {
    for (Reservation& it : std::span(reservations_).subspan(first_own_)) {
        if (it.slot == slot_ && it.movement == movement && it.is_pending()) return &it;
    }
    return nullptr;
}

Hop Approvals::next_after(const Hop& hop, int* shift) const {
    const Connector& connector = connectors_[hop.movement];
    Hop next{kNone, hop.ahead + 1, hop.line + connector.length + step_.layout.lanes[connector.to].length};
    for (const Reservation& it : reservations_) {
        if (it.slot != slot_ || !it.is_pending() || it.from != connector.to) continue;
        if (it.line > hop.line) next.movement = it.movement;
    }
    if (next.movement != kNone) return next;
    const Steering steering = steering_for(step_.layout, vehicles_, slot_, connector.to,
                                           vehicles_.route(slot_).index + next.ahead, 0);
    if (shift != nullptr) *shift = steering.shift;
    next.movement = steering.movement;
    return next;
}

void Approvals::take_back(const Reservation& first) {
    bool gives_up = false;
    for (auto it = reservations_.begin() + (&first - reservations_.data()); it != reservations_.end();) {
        if (it->slot != slot_ || !it->is_pending()) {
            ++it;
            continue;
        }
        gives_up = gives_up || it->opens_leg;
        it->stage = Stage::Reserved;
        it = gives_up ? reservations_.erase(it) : it + 1;
    }
}

Refusal Approvals::ask(const Hop& hop, Reservation* own) {
    const bool is_over = own != nullptr && distance_to(hop) < 0;
    Refusal refusal{is_over ? Hold::None : control_and_accidents(hop, own)};
    if (!refusal && own != nullptr && own->inside != 0) return ask_from_inside(hop, *own);
    if (!refusal && own != nullptr && own->stage == Stage::Granted) return {};
    const bool opens_leg = own == nullptr || (refusal && own->opens_leg);
    if (refusal && own != nullptr) take_back(*own);
    if (!opens_leg) {
        if (!refusal) refusal = crossing_traffic(hop, true);
        if (!refusal) own->stage = Stage::Granted;
        if (refusal.waits_for != kNobody) add(hop, {.waits_for = refusal.waits_for});
        return refusal;
    }
    return ask_for_leg(hop, refusal);
}

/// `refusal` is that of the first two approvals, if there is one.
Refusal Approvals::ask_for_leg(const Hop& hop, Refusal refusal) {
    // One who has waited long at red keeps its turn for the room, or the traffic across would take it all.
    if (refusal && (refusal.hold != Hold::Light || !is_overdue())) return refusal;
    list_leg(hop);
    if (refusal) {
        refusal.waits_for = awaited_at_green();
    } else if (!takes_longer_leg()) {
        refusal = judge_leg();
    }
    if (refusal) {
        if (refusal.hold == Hold::CrossingTraffic && vehicles_[slot_].leader == kNobody) pull_forward(hop, 0);
        file_request(refusal);
    } else {
        const bool has_room = needs_room() || !room_at_end();
        add_leg({.room = room_needed(1), .stage = Stage::Reserved, .passes = true, .has_room = has_room});
        (reservations_.end() - static_cast<ptrdiff_t>(leg_.size()))->stage = Stage::Granted;
    }
    return refusal;
}

/// Who would hold up one at red if its light changed now. To name a senior would pass on a rank that then
/// keeps the driver deferring to it.
Slot Approvals::awaited_at_green() const {
    if (const Refusal room = room_after_leg()) return room.hold == Hold::Courtesy ? kNobody : room.waits_for;
    const Refusal claim = claims_of_others(leg_.front(), false);
    return claim.hold == Hold::CrossingTraffic && vehicles_.stands(claim.waits_for) ? claim.waits_for
                                                                                    : kNobody;
}

Reservation& Approvals::add(const Hop& hop, const Reservation& like) {
    Reservation& it = reservations_.emplace_back(like);
    it.slot = slot_;
    it.movement = hop.movement;
    it.from = connectors_[hop.movement].from;
    it.to = connectors_[hop.movement].to;
    it.line = hop.line;
    return it;
}

/// The last connector gets the room, and the others `passes`.
void Approvals::add_leg(const Reservation& like) {
    for (const Hop& hop : leg_) {
        Reservation& it = add(hop, like);
        it.opens_leg = &hop == leg_.data();
        it.passes = like.passes && &hop != &leg_.back();
        if (&hop != &leg_.back()) it.room = 0;
    }
}

/// From `traffic.patience` on, a request keeps what it needs from those of lower rank. At an all-way stop it
/// does so from the start, which is the order of arrival, and one who need not give way on its leg keeps
/// its way.
void Approvals::file_request(const Refusal& refusal) {
    const Connector& first = connectors_[leg_.front().movement];
    const bool in_turn = first.is_all_way_stop();
    const bool insists = in_turn || is_overdue();
    const bool lacks_only_way =
        refusal.hold == Hold::CrossingTraffic || (refusal.hold == Hold::Courtesy && !room_after_leg());
    const bool has_priority =
        std::ranges::none_of(leg_, [&](const Hop& hop) { return gives_way(step_, hop.movement); });
    add_leg({.room = insists ? room_needed(1) : 0,
             .waits_for = refusal.waits_for,
             .passes = insists,
             .keeps_way = lacks_only_way && (in_turn || first.zips || has_priority ||
                                             outranks_priority(leg_.front().movement))});
}

bool Approvals::is_at_line(const Hop& hop) const {
    const LaneLayout& lane = step_.layout.lanes[connectors_[hop.movement].from];
    return distance_to(hop) <= line_gap(vehicles_, slot_, lane) + kAtLine;
}

/// One who could stop goes on if it would otherwise be left standing in the junction, or if it has waited at
/// its line for the gap that the amber makes.
bool Approvals::goes_on_amber(const Hop& hop, const Reservation* own) const {
    constexpr float kShortestAmber = 3;  // s
    if (own != nullptr && !own->opens_leg)
        return distance_to(hop) < kShortestAmber * std::max(vehicles_.speeds[slot_], kStartingPace);
    const bool is_granted = own != nullptr && own->stage == Stage::Granted;
    return is_at_line(hop) && (is_granted || vehicles_.stop_reason(slot_) == Hold::CrossingTraffic);
}

Hold Approvals::control_and_accidents(const Hop& hop, const Reservation* own) const {
    const Connector& connector = connectors_[hop.movement];
    const float distance = distance_to(hop);
    Hold hold = control_hold(step_, vehicles_, slot_, hop.movement, distance);
    if (hold == Hold::StopSign) {
        const float stood = vehicles_.stood[slot_];
        const bool has_stood = stood > 0 && stood >= step_.params.stop_sign_wait && is_at_line(hop);
        if (has_stood || (own != nullptr && own->stage == Stage::Granted)) hold = Hold::None;
    }
    if (hold == Hold::Light && step_.aspects[hop.movement] == Aspect::Amber && goes_on_amber(hop, own))
        hold = Hold::None;
    if (hold == Hold::None) hold = barring_of(step_, vehicles_, slot_, hop.movement);
    if (hold != Hold::None || !vehicles_.is(slot_, Flag::Yields)) return hold;
    const bool hears = !connector.plain && (own == nullptr || own->opens_leg) &&
                       std::ranges::binary_search(step_.conditions.siren_clusters,
                                                  step_.layout.lanes[connector.from].cluster);
    return hears && vehicles_.can_stop_within(slot_, distance, kAmberDeceleration) ? Hold::Siren : Hold::None;
}

/// The leg ends on the first lane that holds the vehicle. To stand across a connector that meets no other is
/// in nobody's way, so that is a leg by itself. One who moves up in a cycle needs no lane that holds it, so
/// its leg ends where the next of the cycle waits.
void Approvals::list_leg(const Hop& first) {
    leg_.assign(1, first);
    if (!connectors_[first.movement].meets_none) extend_leg(vehicles_[slot_].length + 1);
    if (!vehicles_.is(slot_, Flag::MovesUp)) return;
    const auto meets_queue = [&](const Hop& hop) {
        return waiting_on(connectors_[hop.movement].to) != kNobody;
    };
    leg_.erase(std::find_if(leg_.begin(), leg_.end() - 1, meets_queue) + 1, leg_.end());
}

/// Adds hops until the leg ends on a lane of at least that length, or leaves the cluster.
void Approvals::extend_leg(float lane_length) {
    while (leg_.size() < kMostHops) {
        const LaneLayout& lane = step_.layout.lanes[connectors_[leg_.back().movement].to];
        if (!lane.inside_cluster || lane.length >= lane_length) return;
        const Hop next = next_after(leg_.back());
        if (next.movement == kNone || std::ranges::count(leg_, next.movement, &Hop::movement) > 0) return;
        leg_.push_back(next);
    }
}

/// A lane that holds only a few vehicles would let a queue through in dribs. So the leg goes on beyond such
/// lanes, if all of it is free and no light or sign is going to hold the vehicle there.
bool Approvals::takes_longer_leg() {
    const Connector& first = connectors_[leg_.front().movement];
    if (first.plain || !step_.layout.lanes[connectors_[leg_.back().movement].to].inside_cluster) return false;
    // Elsewhere than at a light, so early a claim would take the gaps of those who give way further on.
    const float few_cars = first.control == Control::Light ? 4 : 2;
    const size_t shortest = leg_.size();
    extend_leg(few_cars * vehicles_.space(slot_));
    const auto is_open = [&](const Hop& hop) {
        const bool is_green = connectors_[hop.movement].control == Control::Light &&
                              step_.aspects[hop.movement] == Aspect::Green;
        return !may_be_held_at(hop) || (is_green && makes_green(hop));
    };
    if (leg_.size() > shortest && std::ranges::all_of(std::span(leg_).subspan(shortest), is_open) &&
        !judge_leg())
        return true;
    leg_.resize(shortest);
    return false;
}

/// Whether a light or a sign can stop the vehicle at that line of its leg.
bool Approvals::may_be_held_at(const Hop& hop) const {
    const Control control = connectors_[hop.movement].control;
    return control == Control::StopSign ||
           (control == Control::Light && !step_.layout.stays_green(hop.movement, leg_.front().movement));
}

bool Approvals::may_be_held_within_leg() const {
    return std::ranges::any_of(std::span(leg_).subspan(1),
                               [&](const Hop& hop) { return may_be_held_at(hop); });
}

/// Whether the light at that line is green for long enough to get there in a queue that moves off.
bool Approvals::makes_green(const Hop& hop) const {
    constexpr float kQueuePace = 6;  // m/s
    constexpr float kStartUp = 2;    // s
    return green_left(step_, hop.movement) >= kStartUp + distance_to(hop) / kQueuePace;
}

Refusal Approvals::judge_leg() const {
    if (const Refusal refusal = lights_within_leg()) return refusal;
    if (const Refusal refusal = room_after_leg()) return refusal;
    for (const Hop& hop : leg_) {
        if (const Refusal refusal = crossing_traffic(hop, false)) return refusal;
    }
    return {};
}

Refusal Approvals::lights_within_leg() const {
    if (leg_.size() == 1) return {};
    // Two lights may never be green together, so in the end it drives up to the second. Without a light of
    // its own it first waits out a long red, since it would stand in the way of the traffic across.
    const bool is_lit = connectors_[leg_.front().movement].control == Control::Light;
    const bool drives_up = rank() > (is_lit ? kWaitForInnerLight : step_.long_wait());
    for (const Hop& hop : std::span(leg_).subspan(1)) {
        if (const Hold barred = barring_of(step_, vehicles_, slot_, hop.movement); barred != Hold::None)
            return {barred};
        if (step_.aspects[hop.movement] <= Aspect::Amber && !drives_up) return {Hold::Light};
    }
    return {};
}

bool Approvals::defers_to(const Reservation& request) const {
    // To keep room for one at red wastes a green, so a rank that it has only inherited is not enough.
    const bool came_later = vehicles_.stop_reason(request.slot) == Hold::Light &&
                            vehicles_.stood[request.slot] < vehicles_.stood[slot_];
    return !came_later && rank_of(step_, vehicles_, request.slot) > rank() &&
           vehicles_.can_stop_within(slot_, distance_to(leg_.front()), 2 * kAmberDeceleration);
}

}  // namespace throng::driving
