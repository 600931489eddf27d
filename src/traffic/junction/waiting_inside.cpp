// A driver who must let oncoming traffic pass pulls forward into the junction, as far as is in nobody's way.
// Others queue behind it while there is space. They stay on their lane's list until they are granted the
// rest, and no light can stop them any more.
#include "traffic/junction/approvals.hpp"

namespace throng::driving {

/// m beyond the line; 0 if it may not pull forward.
float Approvals::waiting_place(const Hop& hop) const {
    constexpr float kFurthest = 40;
    const Connector& connector = connectors_[hop.movement];
    if (!connector.waits_inside || connector.loops || hop.ahead != 0 || leg_.size() != 1 ||
        !gives_way(step_, hop.movement) || !needs_room() || vehicles_.is(slot_, Flag::Changing))
        return 0;
    // One who followed it onto a short lane would stand in the junction behind, which must then be plain.
    const auto is_plain = [&](uint32_t movement) { return connectors_[movement].plain; };
    if (step_.layout.lanes[connector.from].length < 1.5F * vehicles_.space(slot_) &&
        !std::ranges::all_of(step_.network.movements_into(step_.network.lanes[connector.from]), is_plain))
        return 0;
    // It would keep all the room on a short lane from those with priority.
    const auto shares_lane = [&](const Conflict& it) {
        return it.kind == ConflictKind::Merging &&
               step_.aspects[step_.layout.other_of(hop.movement, it)] == Aspect::Green && it.yields;
    };
    if (step_.layout.lanes[connector.to].length < 2 * vehicles_.space(slot_) &&
        std::ranges::any_of(step_.layout.conflicts_of(connector), shares_lane))
        return 0;
    return std::min({first_conflict_in_use(hop.movement), connector.length, kFurthest});
}

/// `taken` are the metres that those before it need.
void Approvals::pull_forward(const Hop& hop, float taken) {
    const float place = waiting_place(hop);
    if (place - taken < kInsideUnit) return;
    add(hop, {.room = room_needed(1),
              .stage = Stage::Reserved,
              .has_room = true,
              .inside = static_cast<uint8_t>(place / kInsideUnit)});
}

const Reservation* Approvals::queue_inside(const Hop& hop, float taken) {
    const Reservation* own = pending_on(hop.movement);
    if (own != nullptr && distance_to(hop) < 0) return own;
    if (control_and_accidents(hop, own) != Hold::None) return nullptr;
    if (own != nullptr) return own->inside != 0 ? own : nullptr;
    list_leg(hop);
    if (!room_after_leg() && !has_walkers(hop)) pull_forward(hop, taken);
    return pending_on(hop.movement);
}

bool Approvals::can_wait_for_light(const Hop& hop) const {
    return connectors_[hop.movement].control == Control::Light && pending_on(hop.movement) == nullptr &&
           waiting_place(hop) >= kInsideUnit;
}

/// m along the connector.
float Approvals::first_conflict_in_use(uint32_t movement) const {
    const bool is_lit = connectors_[movement].control == Control::Light;
    float first = kFar;
    for (const Conflict& conflict : step_.layout.conflicts_of(connectors_[movement])) {
        if (!shuts_out(conflict)) continue;
        const uint32_t other = step_.layout.other_of(movement, conflict);
        const bool is_open = is_lit ? step_.aspects[other] != Aspect::Red
                                    : conflict.yields || connectors_[other].control == Control::NoStop;
        // One who must wait for a gap as well counts only if it is there.
        const bool may_come =
            is_open && (!gives_way(step_, other) ||
                        std::ranges::count(reservations_, other, &Reservation::movement) > 0);
        const bool can_touch = !conflict.large_only || vehicles_.is(slot_, Flag::Large);
        const auto is_claim = [&](const Reservation& it) {
            return it.movement == other && it.stage != Stage::Requested &&
                   (can_touch || vehicles_.is(it.slot, Flag::Large)) &&
                   it.rear(vehicles_) <= conflict.there.end;
        };
        if ((may_come && can_touch) || std::ranges::any_of(reservations_, is_claim))
            first = std::min(first, conflict.here_for(vehicles_.is(slot_, Flag::Large)).begin);
    }
    return first;
}

/// Once its own light is red, all who are not yet on their way let it clear the junction.
bool Approvals::waits_in_way(const Reservation& other, uint32_t movement, bool is_reserved) const {
    const Conflict* conflict = step_.layout.conflict_between(movement, other.movement);
    if (conflict == nullptr || !shuts_out(*conflict)) return false;
    if (conflict->large_only && !vehicles_.is(slot_, Flag::Large) && !vehicles_.is(other.slot, Flag::Large))
        return false;
    return conflict->there_for(vehicles_.is(other.slot, Flag::Large)).begin < other.waiting_place() ||
           (!is_reserved && step_.aspects[other.movement] == Aspect::Red);
}

Refusal Approvals::ask_from_inside(const Hop& hop, Reservation& own) {
    leg_.assign(1, hop);
    // Its room may have gone to one that it let pass, and without that it would block the way out for good.
    if (const Refusal room = crosses_way_out() ? room_at_end(true) : Refusal{}; room.hold == Hold::NoRoom) {
        add(hop, {.waits_for = room.waits_for});
        return room;
    }
    Refusal refusal = crossing_traffic(hop, step_.aspects[hop.movement] == Aspect::Red);
    if (!refusal) {
        own.stage = Stage::Granted;
        own.inside = 0;
    } else if (refusal.waits_for != kNobody) {
        // It claims the gap behind one who is about to pass, before the next is let into that.
        constexpr float kSoon = 1.5F;  // s
        refusal.seconds -= kSoon / 2;
        const bool takes_gap = refusal.clear_in < kSoon &&
                               !yield_to_priority(step_, roads_, slot_, hop, false, refusal.clear_in);
        add(hop, {.waits_for = refusal.waits_for, .keeps_way = takes_gap || outranks_priority(hop.movement)});
    }
    return refusal;
}

}  // namespace throng::driving
