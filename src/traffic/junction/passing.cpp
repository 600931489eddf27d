// In a cycle, one may wait for a mere claim of another: a reservation, or a conflict that the other has not
// yet reached. It then goes first, and the other is held short of the conflict until it has passed.
#include "traffic/junction/junction.hpp"

namespace throng::driving {
namespace {

using Stage = Reservation::Stage;

void hold_short(const Layout& layout, const Vehicles& vehicles, const Reservation& held,
                const Reservation& passer, std::vector<Barrier>& barriers) {
    if (held.stage != Stage::Entered || passer.stage == Stage::Requested || passer.inside != 0) return;
    // One who merges later queues behind the holder, and so cannot pass it.
    if (held.to == passer.to) return;
    const Conflict* conflict = layout.conflict_between(held.movement, passer.movement);
    if (conflict == nullptr || !shuts_out(*conflict) || held.front(vehicles) > conflict->here.begin) return;
    if (passer.stage != Stage::Entered || passer.rear(vehicles) <= conflict->there.end)
        barriers.push_back({held.slot, held.line + conflict->here.begin, 0, Hold::CrossingTraffic});
}

/// Returns whether anyone there still lets another pass.
bool hold_in_cluster(const Layout& layout, Roads& roads, uint32_t cluster, std::vector<Barrier>& barriers) {
    std::vector<Reservation>& reservations = roads.clusters[cluster].reservations;
    bool goes_on = false;
    for (Reservation& held : reservations) {
        if (held.stage == Stage::Requested || held.waits_for == kNobody) continue;
        const Slot passer = std::exchange(held.waits_for, kNobody);
        for (const Reservation& it : reservations) {
            if (it.slot != passer) continue;
            hold_short(layout, roads.vehicles, held, it, barriers);
            held.waits_for = passer;
            goes_on = true;
        }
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

void hold_for_passers(const Layout& layout, Roads& roads, std::vector<Barrier>& barriers) {
    std::erase_if(roads.passings,
                  [&](uint32_t cluster) { return !hold_in_cluster(layout, roads, cluster, barriers); });
}

}  // namespace throng::driving
