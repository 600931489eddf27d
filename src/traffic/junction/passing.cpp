// In a cycle, one may wait for a mere claim of another: a reservation, or a conflict that the other has not
// yet reached. It then goes first, and the other is held short of the conflict until it has passed.
#include "traffic/junction/junction.hpp"

namespace throng::driving {
namespace {

using Stage = Reservation::Stage;

/// m along the holder's connector from which it is in the way.
float begin_for(const Vehicles& vehicles, const Reservation& held, const Conflict& conflict) {
    return conflict.here_for(vehicles.is(held.slot, Flag::Large)).begin;
}

/// The conflict of the two connectors, if the holder has entered its own and is still short of that.
const Conflict* conflict_ahead(const Layout& layout, const Vehicles& vehicles, const Reservation& held,
                               uint32_t movement) {
    if (held.stage != Stage::Entered) return nullptr;
    const Conflict* conflict = layout.conflict_between(held.movement, movement);
    return conflict != nullptr && shuts_out(*conflict) &&
                   held.front(vehicles) <= begin_for(vehicles, held, *conflict)
               ? conflict
               : nullptr;
}

void hold_short(const Layout& layout, const Vehicles& vehicles, const Reservation& held,
                const Reservation& passer, std::vector<Barrier>& barriers) {
    // Which of two who merge goes first is settled with the grant.
    if (passer.stage < (held.to == passer.to ? Stage::Granted : Stage::Reserved) || passer.inside != 0)
        return;
    const Conflict* conflict = conflict_ahead(layout, vehicles, held, passer.movement);
    if (conflict != nullptr &&
        (passer.stage != Stage::Entered || passer.rear(vehicles) <= conflict->there.end))
        barriers.push_back(
            {held.slot, held.line + begin_for(vehicles, held, *conflict), 0, Hold::CrossingTraffic});
}

/// Whether the passer has been let into the holder's lane behind it after all.
bool falls_in_behind(const Layout& layout, const Roads& roads, const Reservation& held,
                     const Reservation& passer) {
    if (held.to != passer.to || held.stage != Stage::Entered || passer.stage < Stage::Granted) return false;
    Slot slot = passer.stage == Stage::Entered ? roads.vehicles[passer.slot].leader
                                               : last_ahead_of(layout, roads, passer.slot, passer.movement);
    while (slot != kNobody && slot != held.slot) slot = roads.vehicles[slot].leader;
    return slot != kNobody;
}

/// Returns whether anyone there still lets another pass.
bool hold_in_cluster(const Layout& layout, Roads& roads, uint32_t cluster, std::vector<Barrier>& barriers) {
    std::vector<Reservation>& reservations = roads.clusters[cluster].reservations;
    bool goes_on = false;
    for (Reservation& held : reservations) {
        if (held.stage == Stage::Requested || held.waits_for == kNobody) continue;
        bool is_passed = false;
        for (const Reservation& it : reservations) {
            if (it.slot != held.waits_for) continue;
            is_passed = !falls_in_behind(layout, roads, held, it);
            if (!is_passed) break;
            hold_short(layout, roads.vehicles, held, it, barriers);
        }
        if (!is_passed) held.waits_for = kNobody;
        goes_on = goes_on || is_passed;
    }
    return goes_on;
}

}  // namespace

void let_pass(const Layout& layout, Roads& roads, Slot passer, Slot holder) {
    const uint32_t cluster = layout.lanes[roads.vehicles[passer].lane].cluster;
    std::vector<Reservation>& reservations = roads.clusters[cluster].reservations;
    for (Reservation& held : reservations) {
        const auto is_passing = [&](const Reservation& it) {
            return it.slot == held.waits_for && it.stage != Stage::Requested && it.inside == 0;
        };
        if (held.slot != holder || held.stage == Stage::Requested ||
            std::ranges::any_of(reservations, is_passing))
            continue;
        held.waits_for = passer;
        if (std::ranges::count(roads.passings, cluster) == 0) roads.passings.push_back(cluster);
    }
}

Slot last_ahead_of(const Layout& layout, const Roads& roads, Slot slot, uint32_t movement) {
    const uint32_t lane = layout.connectors[movement].to;
    Slot last = roads.lanes[lane].last;
    if (roads.passings.empty()) return last;
    const auto lets_pass = [&](const Reservation& it) {
        return it.slot == last && it.waits_for == slot && it.to == lane &&
               conflict_ahead(layout, roads.vehicles, it, movement) != nullptr;
    };
    while (std::ranges::any_of(roads.clusters[layout.lanes[lane].upstream].reservations, lets_pass))
        last = roads.vehicles[last].leader;
    return last;
}

void hold_for_passers(const Layout& layout, Roads& roads, std::vector<Barrier>& barriers) {
    std::erase_if(roads.passings,
                  [&](uint32_t cluster) { return !hold_in_cluster(layout, roads, cluster, barriers); });
}

}  // namespace throng::driving
