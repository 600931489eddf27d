// The third approval: whether the vehicle can stand clear of the junction after its leg.
#include "traffic/follow/lanes.hpp"
#include "traffic/junction/approvals.hpp"
#include "traffic/junction/lane_room.hpp"

namespace throng::driving {

/// One who stays on the lane until a later decision lets it on, or kNobody.
Slot Approvals::waiting_on(uint32_t lane) const {
    for (Slot slot = roads_.lanes[lane].first; slot != kNobody; slot = vehicles_[slot].follower) {
        if (!vehicles_.may(slot, Permit::Reserved) && !vehicles_.is(slot, Flag::Leaves)) return slot;
    }
    for (const Reservation& it : reservations_) {
        if (it.inside != 0 && it.from == lane && it.slot != slot_) return it.slot;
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
    if (needs_room()) return room_at_end();
    // A stream that needs no room may never leave a gap by itself.
    const Slot changer = changer_into(connectors_[leg_.back().movement].to);
    const bool lets_in = changer != kNobody && vehicles_.stood[changer] >= step_.params.patience / 4 &&
                         !vehicles_.is(slot_, Flag::MovesUp);
    return lets_in ? Refusal{Hold::Courtesy, changer} : Refusal{};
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
    const LaneLayout& lane = step_.layout.lanes[connectors_[leg_.back().movement].to];
    return lane.dead_end || std::ranges::any_of(leg_, [&](const Hop& hop) {
               return std::ranges::any_of(
                   step_.layout.conflicts_of(connectors_[hop.movement]), [&](const Conflict& it) {
                       return shuts_out(it) &&
                              lane.movements.contains(step_.layout.other_of(hop.movement, it));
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

/// One who waits to change into a short lane has nobody on it to ask for a gap, so those who would enter hold
/// back.
Slot Approvals::changer_into(uint32_t lane) const {
    constexpr float kShort = 45;  // m
    const LaneLayout& layout = step_.layout.lanes[lane];
    if (either(layout.length > kShort, !layout.has_neighbours())) return kNobody;
    // One who has not taken its chance in so long a time is held by something else.
    if (vehicles_.stood[slot_] > step_.long_wait()) return kNobody;
    for (const int side : {1, -1}) {
        if ((side > 0 ? layout.inward : layout.outward) == 0) continue;
        const Slot other = roads_.lanes[lane + side].first;
        if (vehicles_.hold(other) == Hold::LaneChange && vehicles_.stands(other) &&
            vehicles_[other].shift * side < 0 && (!is_overdue() || rank_of(step_, vehicles_, other) > rank()))
            return other;
    }
    return kNobody;
}

/// Whether the vehicle must leave what `request` asks for on its leg, which ends on `lane`.
bool Approvals::keeps_room_for(const Reservation& request, uint32_t lane) const {
    const auto leads_there = [&](const Hop& hop) { return connectors_[hop.movement].to == request.to; };
    return std::ranges::any_of(leg_, leads_there) && defers_to(request) &&
           (request.to == lane || !request.passes);
}

Approvals::RoomClaims Approvals::claims_on(uint32_t lane, float own, bool is_inside) const {
    RoomClaims claims{.wanted = own};
    for (const Reservation& other : reservations_) {
        if (!both(other.stage != Stage::Entered, either(other.to == lane, leg_.size() > 1))) continue;
        if (other.slot == slot_ || (other.room == 0 && !other.passes)) continue;
        const bool ends_there = other.to == lane && !other.passes;
        if (other.is_pending()) {
            if (!ends_there || goes_on(other) || lets_pass(other) || (is_inside && other.inside != 0))
                continue;
            claims.wanted += other.room + vehicles_.extra_behind(other.slot, curvature_at_end());
            claims.holder = other.slot;
        } else if (keeps_room_for(other, lane)) {
            claims.kept += ends_there ? other.room : kNowhere;
            claims.senior = other.slot;
        }
    }
    return claims;
}

/// Whether nothing would hold the vehicle on `movement`, which leaves the lane after its leg. One who
/// `must_leave` would otherwise stand in the junction, where it may hold up its own foes, so it counts only
/// on a way that has none.
bool Approvals::stays_open(uint32_t movement, bool must_leave) const {
    const Connector& exit = connectors_[movement];
    if (exit.loops || (must_leave && (exit.has_foes || exit.control != Control::NoStop))) return false;
    if (exit.control != Control::Light) return exit.control == Control::NoStop && !exit.yields;
    const Hop& last = leg_.back();
    const float beyond = connectors_[last.movement].length + step_.layout.lanes[exit.from].length;
    return makes_green({movement, last.ahead + 1, last.line + beyond});
}

/// Whether the lane after `movement` holds those before it who are bound there, and `metres` more.
bool Approvals::has_room_after(uint32_t movement, float metres) const {
    const Connector& exit = connectors_[movement];
    for (Slot slot = roads_.lanes[exit.from].first; slot != kNobody; slot = vehicles_[slot].follower) {
        const uint32_t theirs = vehicles_[slot].movement;
        if (theirs != kNone && connectors_[theirs].to == exit.to) metres += vehicles_.space(slot);
    }
    return metres <= step_.layout.lanes[exit.to].length &&
           room_taker(step_, roads_, exit.to, roads_.lanes[exit.to].last, metres, exit.curvature) == kNobody;
}

/// Maps cut a street wherever its lanes change. If all on the lane after the leg are moving, and nothing can
/// hold them at its end, then the room on the next lanes is as good as its own.
bool Approvals::has_room_further_on(uint32_t lane, float metres, bool must_leave) const {
    const auto moves = [&](Slot slot) { return vehicles_.speeds[slot] >= kQueueSpeed; };
    const auto runs_out = [&](uint32_t movement, float more) {
        return movement != kNone && stays_open(movement, must_leave) && has_room_after(movement, more);
    };
    const LaneState& state = roads_.lanes[lane];
    const bool tail_leaves = moves(state.tail) && (state.tail_has_room || !must_leave);
    if (state.shadows != 0 || (state.tail != kNobody && !tail_leaves)) return false;
    for (Slot slot = state.last; slot != kNobody; slot = vehicles_[slot].leader) {
        if (!moves(slot) || vehicles_.is(slot, Flag::Stops | Flag::Courteous) ||
            !runs_out(vehicles_[slot].movement, 0))
            return false;
    }
    return !crosses_way_out() &&
           (metres <= step_.layout.lanes[lane].length || runs_out(next_after(leg_.back()).movement, metres));
}

Refusal Approvals::room_at_end(bool is_inside) const {
    const uint32_t lane = connectors_[leg_.back().movement].to;
    const float length = step_.layout.lanes[lane].length;
    const uint8_t curvature = curvature_at_end();
    const auto [wanted, kept, holder, senior] =
        claims_on(lane, std::min(room_needed(step_.params.room_share), length), is_inside);
    const Slot last = last_ahead_of(step_.layout, roads_, slot_, leg_.back().movement);
    const auto lack = [&]() -> Refusal {
        if (const Slot taker = room_taker(step_, roads_, lane, last, wanted, curvature))
            return {Hold::NoRoom, taker};
        if (wanted > length) return {Hold::NoRoom, holder};
        const bool is_kept =
            kept > 0 && (wanted + kept > length ||
                         room_taker(step_, roads_, lane, last, wanted + kept, curvature) != kNobody);
        return is_kept ? Refusal{Hold::Courtesy, senior} : Refusal{};
    };
    if (const Refusal refusal = lack()) {
        // A green may end with the driver still on the lane, which must not cost a senior its turn for good.
        const bool must_leave = refusal.hold == Hold::NoRoom || vehicles_.stood[senior] >= step_.long_wait();
        if (!has_room_further_on(lane, wanted + kept, must_leave)) return refusal;
    }
    if (const Slot changer = changer_into(lane)) return {Hold::Courtesy, changer};
    return {};
}

}  // namespace throng::driving
