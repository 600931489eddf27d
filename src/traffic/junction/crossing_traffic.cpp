// The fourth approval: whether anyone else is in the way, or has the right to go first.
#include "traffic/junction/approvals.hpp"
#include "traffic/junction/merging.hpp"
#include "traffic/lane_change/lane_change.hpp"

namespace throng::driving {
namespace {

bool is_held_by_control(const Step& step, uint32_t movement) {
    return step.layout.connectors[movement].control == Control::StopSign ||
           step.aspects[movement] == Aspect::Red;
}

}  // namespace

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
    if (merges && other.stage == Stage::Reserved)
        return !is_reserved && (other.passes || other.movement == movement || !lets_by(other, movement));
    if (merges && other.stage != Stage::Entered) return !is_reserved || other.stage == Stage::Granted;
    if (other.movement == movement) return true;
    const Conflict* conflict = step_.layout.conflict_between(movement, other.movement);
    if (conflict == nullptr || !shuts_out(*conflict)) return false;
    const Connector& theirs = connectors_[other.movement];
    if (conflict->large_only && !vehicles_.is(slot_, Flag::Large) && !vehicles_.is(other.slot, Flag::Large))
        return false;
    if (other.stage == Stage::Entered) {
        const Stretch there = conflict->there_for(vehicles_.is(other.slot, Flag::Large));
        // Without room beyond, it would come to stand in the other's way.
        if (lets_pass(other) && other.front(vehicles_) <= there.begin && (is_reserved || !room_at_end()))
            return false;
        const float rear = other.rear(vehicles_);
        return rear <= there.end && (!merges || theirs.length - rear >= std::min(own.length, kMergedRun));
    }
    if (other.stage != Stage::Reserved) return true;
    return !is_reserved && !lets_by(other, movement);
}

/// A reservation that its control holds lets those by who are sure to leave again, which one who would queue
/// behind its holder is not. The last of a leg also lets those by whose lights are only green for now, since
/// its holder has room beyond. Once they may have cost it a green, only one of a higher rank gets by.
bool Approvals::lets_by(const Reservation& other, uint32_t movement) const {
    if (!is_held_by_control(step_, other.movement) || connectors_[movement].to == other.from) return false;
    const auto is_open = [&](const Hop& hop) {
        return !is_held_by_control(step_, hop.movement) && step_.aspects[hop.movement] != Aspect::Amber;
    };
    const bool is_patient = vehicles_.stood[other.slot] < std::max(step_.long_wait(), rank());
    return !may_be_held_within_leg() || (!other.passes && other.has_room && is_patient &&
                                         std::ranges::all_of(std::span(leg_).subspan(1), is_open));
}

/// A long leg is reserved many seconds before its holder gets to the end. One who is sure to be out of its
/// way by then may cross its own line meanwhile.
bool Approvals::can_go_before(const Reservation& other, const Hop& hop) const {
    if (other.stage != Stage::Reserved || other.opens_leg || other.inside != 0 ||
        hop.movement != leg_.front().movement)
        return false;
    // Within the cluster, its room might depend on the very holder.
    const bool leaves_cluster = !step_.layout.lanes[connectors_[leg_.back().movement].to].inside_cluster;
    return leaves_cluster && is_across_before(step_, vehicles_, slot_, hop, other) && needs_room() &&
           !may_be_held_within_leg() && !follows_reservation();
}

/// Whether one ahead on the leg still lacks a grant. Others could go before that one in turn, and so fill a
/// ring.
bool Approvals::follows_reservation() const {
    const auto is_on_leg = [&](uint32_t lane) {
        return std::ranges::any_of(leg_,
                                   [&](const Hop& hop) { return connectors_[hop.movement].from == lane; });
    };
    const auto is_ahead = [&](Slot slot) {
        return is_on_leg(vehicles_[slot].lane) ||
               std::ranges::any_of(reservations_, [&](const Reservation& it) {
                   return it.slot == slot && it.stage >= Stage::Granted &&
                          (is_on_leg(it.to) || is_on_leg(it.from));
               });
    };
    return std::ranges::any_of(reservations_, [&](const Reservation& it) {
        return it.stage == Stage::Reserved && it.slot != slot_ && is_ahead(it.slot);
    });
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
    // One who crawls at a zipper can let its gap open after it has its place. To refuse it would make all
    // behind it stop at the line in their turn.
    if (is_ahead_in_file(step_.layout, vehicles_, other, own))
        return (zips && vehicles_.speeds[slot_] < kCrawl) || follows(own, other);
    // The other hears of it only in the next step.
    const float reach =
        2 * std::max(vehicles_.speeds[other.slot], vehicles_.wanted_speeds[other.slot]) * step_.dt;
    return zips && other.front(vehicles_) + reach < 0 && follows(other, own);
}

/// At an all-way stop, unless it is SUMO's, nobody sets off until the last from another arm is half way
/// across. An arm without a sign takes no turns, so to wait for it could be to wait for good.
bool Approvals::goes_before_at_stop(const Reservation& other, uint32_t movement) const {
    const Connector& own = connectors_[movement];
    const Connector& theirs = connectors_[other.movement];
    return step_.network.rules_of(movement).stops_singly && theirs.control == Control::StopSign &&
           other.movement - theirs.place == movement - own.place && other.stage != Stage::Reserved &&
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
        rank_of(step_, vehicles_, request.slot) < step_.params.patience)
        return theirs.length - request.front(vehicles_) < own.length + distance_to(hop);
    if (theirs.waits_inside && vehicles_.may(request.slot, Permit::Reserved) && !is_overdue())
        return vehicles_.can_stop_within(slot_, distance_to(hop), 2 * kAmberDeceleration);
    return defers_to(request) && !(own.is_all_way_stop() && is_shut_out_now(request));
}

/// Whether one who is just setting off crosses its way. To go along with that one then costs it no time.
bool Approvals::is_shut_out_now(const Reservation& request) const {
    return std::ranges::any_of(reservations_, [&](const Reservation& it) {
        if (it.stage < Stage::Granted || it.front(vehicles_) > kAtLine || it.from == request.from)
            return false;
        const Conflict* conflict = step_.layout.conflict_between(request.movement, it.movement);
        return conflict != nullptr && shuts_out(*conflict) && !conflict->large_only;
    });
}

/// On the part of the connector that is still ahead.
bool Approvals::has_walkers(const Hop& hop) const {
    return std::ranges::any_of(step_.conditions.blockages_on(segment_of(step_.layout, hop.movement)),
                               [&](const Blockage& it) {
                                   return it.hold == Hold::Walkers && it.stretch.begin >= -distance_to(hop);
                               });
}

/// Whether the vehicle might come to stand at a light within its leg, in the way of one at red who has missed
/// several greens. The ratio ends the vehicle's own wait in time, whatever holds up the other.
bool Approvals::would_cost_green(const Reservation& request) const {
    return vehicles_.stop_reason(request.slot) == Hold::Light &&
           vehicles_.stood[request.slot] >= std::max(2 * step_.long_wait(), 1.5F * vehicles_.stood[slot_]) &&
           may_be_held_within_leg();
}

/// Whether `other` keeps the vehicle from crossing the line of `hop` now.
bool Approvals::holds_up(const Reservation& other, const Hop& hop, bool is_reserved) const {
    const Connector& own = connectors_[hop.movement];
    if (other.slot == slot_) return false;
    if (other.stage == Stage::Requested && (is_reserved || !(other.keeps_way || would_cost_green(other))))
        return false;
    if (own.is_all_way_stop() && goes_before_at_stop(other, hop.movement)) return true;
    return (other.movement != hop.movement || own.loops) && is_in_way(other, hop.movement, is_reserved) &&
           !can_merge_with(other, hop) && (is_reserved || !can_go_before(other, hop));
}

Refusal Approvals::claims_of_others(const Hop& hop, bool is_reserved) const {
    const Connector& own = connectors_[hop.movement];
    const uint32_t rivals = own.is_all_way_stop() ? UINT32_MAX : own.rivals;
    Refusal deferring;
    Refusal passing{.clear_in = 0};
    for (const Reservation& other : reservations_) {
        if ((rivals & movement_bit(other.movement)) == 0 || !holds_up(other, hop, is_reserved)) continue;
        if (other.stage == Stage::Requested) {
            if (has_turn_before(other, hop)) deferring = {Hold::Courtesy, other.slot};
            continue;
        }
        if (vehicles_.is(other.slot, Flag::Wreck)) return {Hold::Accident, other.slot};
        const float clear_in =
            std::max(passing.clear_in, seconds_to_clear(step_.layout, vehicles_, other, hop.movement));
        if (!passing) passing = until_passed(vehicles_, other.slot, -other.front(vehicles_));
        passing.clear_in = clear_in;
        if (clear_in == kFar) break;
    }
    return passing ? passing : deferring;
}

Refusal Approvals::crossing_traffic(const Hop& hop, bool is_reserved) const {
    if (has_walkers(hop)) return {Hold::Walkers};
    if (const Refusal refusal = claims_of_others(hop, is_reserved)) return refusal;
    // Those with priority stop for a reservation, unless its holder must stop at a sign and so lets them by.
    const bool is_weighed = is_reserved && connectors_[hop.movement].control != Control::StopSign;
    if (is_weighed || !gives_way(step_, hop.movement)) return {};
    if (outranks_priority(hop.movement) && !can_wait_for_light(hop)) return {};
    return yield_to_priority(step_, roads_, slot_, hop, is_reserved);
}

}  // namespace throng::driving
