#include "traffic/junction/approvals.hpp"

#include "traffic/follow/lanes.hpp"
#include "traffic/follow/marks.hpp"
#include "traffic/junction/merging.hpp"
#include "traffic/lane_change/lane_change.hpp"
#include "traffic/lane_change/steering.hpp"

namespace throng::driving {
namespace {

using Stage = Reservation::Stage;

/// s for which a driver on green waits for a red light within its leg, before it drives up to that.
constexpr float kWaitForInnerLight = 4;

/// Beyond `front`, in metres along the connector.
bool has_walkers(const Step& step, uint32_t movement, float front) {
    return std::ranges::any_of(
        step.conditions.blockages_on(segment_of(step.layout, movement)),
        [&](const Blockage& it) { return it.hold == Hold::Walkers && it.stretch.begin >= front; });
}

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
    // One who has waited long at red keeps its turn for the room, or the traffic across would take it all.
    if (refusal && (refusal.hold != Hold::Light || !is_overdue())) return refusal;
    list_leg(hop);
    if (refusal) {
        // To name a senior would pass on a rank that then keeps the driver deferring to it.
        const Refusal room = room_after_leg();
        refusal.waits_for = room.hold == Hold::Courtesy ? kNobody : room.waits_for;
    } else if (!takes_longer_leg()) {
        refusal = judge_leg();
    }
    if (refusal) {
        file_request(refusal);
        if (refusal.hold == Hold::CrossingTraffic) pull_forward(hop);
    } else {
        const bool has_room = needs_room() || !room_at_end();
        add_leg({.room = room_needed(1), .stage = Stage::Reserved, .passes = true, .has_room = has_room});
        (reservations_.end() - static_cast<ptrdiff_t>(leg_.size()))->stage = Stage::Granted;
    }
    return refusal;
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
/// does so from the start, which is the order of arrival.
void Approvals::file_request(const Refusal& refusal) {
    const Connector& first = connectors_[leg_.front().movement];
    const bool in_turn = first.is_all_way_stop();
    const bool insists = in_turn || is_overdue();
    const bool lacks_only_way =
        refusal.hold == Hold::CrossingTraffic || (refusal.hold == Hold::Courtesy && !room_after_leg());
    add_leg(
        {.room = insists ? room_needed(1) : 0,
         .waits_for = refusal.waits_for,
         .passes = insists,
         .keeps_way = lacks_only_way && (in_turn || first.zips || outranks_priority(leg_.front().movement) ||
                                         (insists && !gives_way(step_, leg_.front().movement)))});
}

Hold Approvals::control_and_accidents(const Hop& hop, const Reservation* own) const {
    const Connector& connector = connectors_[hop.movement];
    const float distance = distance_to(hop);
    Hold hold = control_hold(step_, vehicles_, slot_, hop.movement, distance);
    if (hold == Hold::StopSign) {
        const float stood = vehicles_.stood[slot_];
        const bool has_stood =
            stood > 0 && stood >= step_.params.stop_sign_wait &&
            distance <= line_gap(vehicles_, slot_, step_.layout.lanes[connector.from]) + kAtLine;
        if (has_stood || (own != nullptr && own->stage == Stage::Granted)) hold = Hold::None;
    }
    if (hold == Hold::None) hold = barring_of(step_, vehicles_, slot_, hop.movement);
    if (hold != Hold::None || !vehicles_.is(slot_, Flag::Yields)) return hold;
    const bool hears = !connector.plain && (own == nullptr || own->opens_leg) &&
                       std::ranges::binary_search(step_.conditions.siren_clusters,
                                                  step_.layout.lanes[connector.from].cluster);
    return hears && vehicles_.can_stop_within(slot_, distance, kAmberDeceleration) ? Hold::Siren : Hold::None;
}

/// The leg ends on the first lane that holds the vehicle. To stand across a connector that meets no other is
/// in nobody's way, so that is a leg by itself.
void Approvals::list_leg(const Hop& first) {
    leg_.assign(1, first);
    if (connectors_[first.movement].conflict_count != 0) extend_leg(vehicles_[slot_].length + 1);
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

/// A lane that holds one vehicle would let a queue through one by one. So the leg goes on beyond such lanes,
/// if all of it is free and no light or sign can hold the vehicle there.
bool Approvals::takes_longer_leg() {
    if (connectors_[leg_.front().movement].plain) return false;
    const size_t shortest = leg_.size();
    extend_leg(2 * vehicles_.space(slot_));
    const auto may_be_held = [&](const Hop& hop) {
        const Control control = connectors_[hop.movement].control;
        return control == Control::StopSign || control == Control::Light;
    };
    if (leg_.size() > shortest && std::ranges::none_of(std::span(leg_).subspan(shortest), may_be_held) &&
        !judge_leg())
        return true;
    leg_.resize(shortest);
    return false;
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
    // Two lights may never be green together, so in the end it drives up to the second.
    const bool is_lit = connectors_[leg_.front().movement].control == Control::Light;
    const bool drives_up = is_lit ? rank() > kWaitForInnerLight : is_overdue();
    for (const Hop& hop : std::span(leg_).subspan(1)) {
        if (const Hold barred = barring_of(step_, vehicles_, slot_, hop.movement); barred != Hold::None)
            return {barred};
        if (step_.aspects[hop.movement] <= Aspect::Amber && !drives_up) return {Hold::Light};
    }
    return {};
}

/// One who stays on the lane until a later decision lets it on, or kNobody.
Slot Approvals::waiting_on(uint32_t lane) const {
    for (Slot slot = roads_.lanes[lane].first; slot != kNobody; slot = vehicles_[slot].follower) {
        if (!vehicles_.may(slot, Permit::Reserved) && !vehicles_.is(slot, Flag::Leaves)) return slot;
    }
    for (const Reservation& it : reservations_) {
        if (it.is_pending() && it.slot != slot_ && it.to == lane && !it.passes && !goes_on(it))
            return it.slot;
    }
    return kNobody;
}

/// Whether its holder has a grant beyond the lane that it leads to, which no light can take back.
bool Approvals::goes_on(const Reservation& reservation) const {
    const uint32_t lane = reservation.to;
    return step_.layout.lanes[lane].inside_cluster &&
           std::ranges::any_of(reservations_, [&](const Reservation& it) {
               return it.slot == reservation.slot && it.stage == Stage::Granted && it.has_room &&
                      it.from == lane && connectors_[it.movement].control != Control::Light;
           });
}

Refusal Approvals::room_after_leg() const {
    // One who waits on a lane of the leg might wait for the very room that the leg takes.
    for (const Hop& hop : std::span(leg_).first(leg_.size() - 1)) {
        if (const Slot other = waiting_on(connectors_[hop.movement].to)) return {Hold::NoRoom, other};
    }
    if (const Slot other = stranded_ahead()) return {Hold::NoRoom, other};
    return needs_room() ? room_at_end() : Refusal{};
}

/// One from the same lane on another way, who has no room beyond and so may stay where the ways have not
/// parted.
Slot Approvals::stranded_ahead() const {
    for (const Reservation& it : reservations_) {
        if (either(it.has_room, it.stage == Stage::Requested)) continue;
        if (it.slot == slot_ || !(it.is_pending() || it.parting) || lets_pass(it)) continue;
        const auto parts = [&](const Hop& hop) {
            return hop.movement != it.movement && connectors_[hop.movement].from == it.from;
        };
        if (std::ranges::any_of(leg_, parts)) return it.slot;
    }
    return kNobody;
}

bool Approvals::needs_room() const {
    if (connectors_[leg_.front().movement].plain) return false;
    const Connector& first = connectors_[leg_.front().movement];
    const auto keeps_room = [&](const Reservation& it) {
        return it.stage == Stage::Requested && it.to == first.to && it.room > 0 && it.slot != slot_ &&
               defers_to(it);
    };
    const bool keeps_clear =
        first.keeps_clear || leg_.size() > 1 || std::ranges::any_of(reservations_, keeps_room);
    return (keeps_clear && !vehicles_.is(slot_, Flag::MovesUp)) || crosses_way_out();
}

/// Whether one who stood on the leg could keep the lane after it from emptying, as where that is a loop.
bool Approvals::crosses_way_out() const {
    const IndexRange exits = step_.layout.lanes[connectors_[leg_.back().movement].to].movements;
    return std::ranges::any_of(leg_, [&](const Hop& hop) {
        return std::ranges::any_of(
            step_.layout.conflicts_of(connectors_[hop.movement]), [&](const Conflict& it) {
                return shuts_out(it) && exits.contains(step_.layout.other_of(hop.movement, it));
            });
    });
}

uint8_t Approvals::curvature_at_end() const {
    const Connector& last = connectors_[leg_.back().movement];
    return std::max(last.curvature, step_.layout.lanes[last.to].curvature);
}

float Approvals::room_needed(float share) const {
    return share * vehicles_[slot_].length + vehicles_.gap_in_queue(slot_, curvature_at_end());
}

Refusal Approvals::room_at_end() const {
    const uint32_t lane = connectors_[leg_.back().movement].to;
    const float length = step_.layout.lanes[lane].length;
    const uint8_t curvature = curvature_at_end();
    float wanted = std::min(room_needed(step_.params.room_share), length);
    float kept = 0;
    Slot holder = kNobody;
    Slot senior = kNobody;
    for (const Reservation& other : reservations_) {
        const uint32_t into = other.to;
        const bool claims = both(other.stage != Stage::Entered, either(other.room > 0, other.passes));
        if (!both(claims, either(into == lane, other.stage == Stage::Requested), other.slot != slot_))
            continue;
        if (other.is_pending()) {
            if (other.passes || goes_on(other) || lets_pass(other)) continue;
            wanted += other.room + vehicles_.extra_behind(other.slot, curvature);
            holder = other.slot;
        } else if (std::ranges::any_of(
                       leg_, [&](const Hop& hop) { return connectors_[hop.movement].to == into; }) &&
                   defers_to(other) && (into == lane || !other.passes)) {
            kept += into == lane && !other.passes ? other.room : kNowhere;
            senior = other.slot;
        }
    }
    if (const Slot taker = room_taker(step_, roads_, lane, wanted, curvature)) return {Hold::NoRoom, taker};
    if (wanted > length) return {Hold::NoRoom, holder};
    if (kept > 0 &&
        (wanted + kept > length || room_taker(step_, roads_, lane, wanted + kept, curvature) != kNobody))
        return {Hold::Courtesy, senior};
    return {};
}

bool Approvals::defers_to(const Reservation& request) const {
    // To keep room for one at red wastes a green, so a rank that it has only inherited is not enough.
    const bool came_later = vehicles_.stop_reason(request.slot) == Hold::Light &&
                            vehicles_.stood[request.slot] < vehicles_.stood[slot_];
    return !came_later && rank_of(step_.params, vehicles_, request.slot) > rank() &&
           vehicles_.can_stop_within(slot_, distance_to(leg_.front()), 2 * kAmberDeceleration);
}

/// Whether `other`, which is of another movement or of one that loops, shuts the vehicle out of `movement`,
/// for which it `is_reserved` or not.
bool Approvals::is_in_way(const Reservation& other, uint32_t movement, bool is_reserved) const {
    constexpr float kMergedRun =
        4;  // m before the end of two merging connectors from which they are one lane
    const Connector& own = connectors_[movement];
    if (other.inside != 0) return waits_in_way(other, movement, is_reserved);
    if (lets_pass(other) && other.stage == Stage::Reserved) return false;
    // A lane takes its vehicles in the order in which they cross their lines.
    const bool merges = own.to == other.to;
    if (merges && other.stage != Stage::Entered) return !is_reserved || other.stage == Stage::Granted;
    if (other.movement == movement) return true;
    const Conflict* conflict = step_.layout.conflict_between(movement, other.movement);
    if (conflict == nullptr || !shuts_out(*conflict)) return false;
    const Connector& theirs = connectors_[other.movement];
    if (conflict->large_only && !vehicles_.is(slot_, Flag::Large) && !vehicles_.is(other.slot, Flag::Large))
        return false;
    if (other.stage == Stage::Entered) {
        // Without room beyond, it would come to stand in the other's way.
        if (lets_pass(other) && !merges && other.front(vehicles_) <= conflict->there.begin &&
            (is_reserved || !room_at_end()))
            return false;
        const float rear = other.rear(vehicles_);
        return rear <= conflict->there_for(vehicles_.is(other.slot, Flag::Large)).end &&
               (!merges || theirs.length - rear >= std::min(own.length, kMergedRun));
    }
    if (other.stage != Stage::Reserved) return true;
    // A reservation that its control holds lets those by who are sure to leave again, which one who
    // would queue behind its holder is not.
    const bool is_held = theirs.control == Control::StopSign || step_.aspects[other.movement] == Aspect::Red;
    return !is_reserved && (!is_held || leg_.size() > 1 || own.to == other.from);
}

/// Whether the vehicle can fall in behind one who is on its way into the same lane or, at a zipper, ahead of
/// it.
bool Approvals::can_merge_with(const Reservation& other, const Hop& hop) const {
    constexpr Boldness kMerging{0.4F, kAmberDeceleration};
    constexpr Boldness kZipping{0, 2 * kAmberDeceleration};
    if (other.to != connectors_[hop.movement].to || other.stage < Stage::Granted ||
        other.movement == hop.movement || vehicles_.is(other.slot, Flag::Wreck))
        return false;
    // Only one who moves is sure to leave the room that the margin takes.
    if (vehicles_.speeds[other.slot] < kQueueSpeed && connectors_[hop.movement].keeps_clear) return false;
    const Reservation own{.slot = slot_, .movement = hop.movement, .line = hop.line};
    const bool zips = connectors_[hop.movement].zips && connectors_[other.movement].zips;
    const auto follows = [&](const Reservation& behind, const Reservation& ahead) {
        return can_follow(merging_gap(step_, vehicles_, behind, ahead), kLeastGap,
                          vehicles_.speeds[behind.slot], vehicles_.speeds[ahead.slot],
                          zips ? kZipping : kMerging);
    };
    if (is_ahead_in_file(step_.layout, vehicles_, other, own)) return follows(own, other);
    // The other hears of it only in the next step.
    const float reach =
        2 * std::max(vehicles_.speeds[other.slot], vehicles_.wanted_speeds[other.slot]) * step_.dt;
    return zips && other.front(vehicles_) + reach < 0 && follows(other, own);
}

/// At an all-way stop, nobody sets off until the last from another arm is half way across.
bool Approvals::goes_before_at_stop(const Reservation& other, uint32_t movement) const {
    const Connector& own = connectors_[movement];
    const Connector& theirs = connectors_[other.movement];
    return other.movement - theirs.place == movement - own.place && other.stage != Stage::Reserved &&
           step_.layout.lanes[other.from].road != step_.layout.lanes[own.from].road &&
           other.rear(vehicles_) < theirs.length / 2 &&
           (other.stage == Stage::Requested || vehicles_.stood[other.slot] < kStallSeconds ||
            other.stage == Stage::Granted);
}

/// At a zipper the nearer goes first, and otherwise one who waits inside the junction or has the higher rank.
bool Approvals::has_turn_before(const Reservation& request, const Hop& hop) const {
    const Connector& own = connectors_[hop.movement];
    const Connector& theirs = connectors_[request.movement];
    if (own.zips && theirs.zips && request.to == own.to && !is_overdue() &&
        rank_of(step_.params, vehicles_, request.slot) < step_.params.patience)
        return theirs.length - request.front(vehicles_) < own.length + distance_to(hop);
    if (theirs.waits_inside && vehicles_.may(request.slot, Permit::Reserved) && !is_overdue())
        return vehicles_.can_stop_within(slot_, distance_to(hop), 2 * kAmberDeceleration);
    return defers_to(request);
}

Refusal Approvals::crossing_traffic(const Hop& hop, bool is_reserved) const {
    if (has_walkers(step_, hop.movement, -distance_to(hop))) return {Hold::Walkers};
    const Connector& own = connectors_[hop.movement];
    Slot senior = kNobody;
    Refusal passing;
    const bool is_all_way_stop = own.is_all_way_stop();
    for (const Reservation& other : reservations_) {
        const bool is_request = other.stage == Stage::Requested;
        const bool counts =
            both(other.slot != slot_, either(!is_request, both(other.keeps_way, !is_reserved)));
        const bool meets =
            both(either(other.movement != hop.movement, own.loops),
                 either(other.to == own.to, step_.layout.may_shut_out(hop.movement, other.movement)));
        const bool is_its_turn = both(counts, is_all_way_stop) && goes_before_at_stop(other, hop.movement);
        if (!is_its_turn && (!both(counts, meets) || !is_in_way(other, hop.movement, is_reserved) ||
                             can_merge_with(other, hop)))
            continue;
        if (vehicles_.is(other.slot, Flag::Wreck) && !is_request) return {Hold::Accident, other.slot};
        if (is_request) {
            if (has_turn_before(other, hop)) senior = other.slot;
            continue;
        }
        const float clear_in = std::max(passing ? passing.clear_in : 0,
                                        seconds_to_clear(step_.layout, vehicles_, other, hop.movement));
        if (!passing) passing = until_passed(vehicles_, other.slot, -other.front(vehicles_));
        passing.clear_in = clear_in;
        if (clear_in == kFar) break;
    }
    if (passing) return passing;
    if (senior != kNobody) return {Hold::Courtesy, senior};
    // Right of way was weighed when the leg was reserved, unless the vehicle has had to stop since.
    const bool is_weighed = is_reserved && own.control != Control::StopSign && own.control != Control::Light;
    if (is_weighed || !gives_way(step_, hop.movement) || outranks_priority(hop.movement)) return {};
    return yield_to_priority(step_, roads_, slot_, hop, is_reserved);
}

}  // namespace throng::driving
