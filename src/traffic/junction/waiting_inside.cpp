// A driver who must let oncoming traffic pass pulls forward into the junction, as far as is in nobody's way.
// It stays the first of its lane until it is granted the rest, and no light can stop it any more.
#include "traffic/junction/approvals.hpp"

namespace throng::driving {

void Approvals::pull_forward(const Hop& hop) {
    constexpr float kNearest = 0.25F;  // m beyond the line
    constexpr float kFurthest = 12;
    const Connector& connector = connectors_[hop.movement];
    if (!connector.waits_inside || hop.ahead != 0 || leg_.size() != 1 || vehicles_[slot_].leader != kNobody ||
        !gives_way(step_, hop.movement) || !needs_room() || vehicles_.is(slot_, Flag::Changing))
        return;
    const float place = std::min({first_conflict_in_use(hop.movement), connector.length, kFurthest});
    if (place < kNearest) return;
    add(hop, {.room = room_needed(1),
              .stage = Reservation::Stage::Reserved,
              .has_room = true,
              .inside = static_cast<uint8_t>(place / kInsideUnit)});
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
            return it.movement == other && it.stage != Reservation::Stage::Requested &&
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
    Refusal refusal = crossing_traffic(hop, step_.aspects[hop.movement] == Aspect::Red);
    if (!refusal) {
        own.stage = Reservation::Stage::Granted;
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
