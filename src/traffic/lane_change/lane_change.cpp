#include "traffic/lane_change/lane_change.hpp"

#include "traffic/follow/marks.hpp"
#include "traffic/lane_change/lane_changer.hpp"
#include "traffic/state/fetch.hpp"

namespace throng::driving {
namespace {

/// Returns how many have changed.
uint32_t attend_lane(const Step& step, Roads& roads, uint32_t lane) {
    Vehicles& vehicles = roads.vehicles;
    std::array<Slot, 2> known{kNobody, kNobody};
    LaneJudge judge(step.layout, roads, vehicles.odometers, vehicles.speeds);
    uint32_t changed = 0;
    for (Slot next = roads.lanes[lane].first; next != kNobody;) {
        const Slot slot = std::exchange(next, vehicles[next].follower);
        if (!vehicles.is(slot, Flag::Looks)) continue;
        if (vehicles.is(slot, Flag::Courteous)) review_courtesy(step, vehicles, slot);
        vehicles.set(slot, Flag::Looks, false);
        // It closes up after a change, or after a junction in which it kept more than its usual gap.
        if (vehicles.stop_distances[slot] < kLeastGap ||
            vehicles.rear(slot) < vehicles.speeds[slot] * 2 * step.dt + 1)
            link_ahead(step.layout, roads, slot);
        const bool is_free = !vehicles.is(slot, Flag::InJunction | Flag::Changing | Flag::Wreck) &&
                             !vehicles.may(slot, Permit::Reserved);
        if (is_free && LaneChanger(step, roads, slot, known).run(judge)) ++changed;
        vehicles.set(slot, Flag::Evades, false);
    }
    return changed;
}

/// The one behind a shadow follows it, and its vehicle follows the one ahead of it.
void relink_shadow(const Step& step, Roads& roads, const LaneChange& change) {
    Vehicles& vehicles = roads.vehicles;
    const Layout& layout = step.layout;
    const Neighbour shadow = shadow_of(layout, vehicles, change);
    const Surroundings around = surroundings_at(layout, roads, change.from, shadow.front);
    // It may have gone by its leader since it began.
    const float start = layout.abreast(change.into, change.start - change.origin, change.from);
    Slot follower = around.follower;
    for (; follower != kNobody && vehicles.position(follower) > start; follower = vehicles[follower].follower)
        link_ahead(layout, roads, follower);
    relink_behind(layout, roads, change.from, follower);
    if (vehicles.odometers[change.slot] >= change.end) return;
    const float moved = vehicles.odometers[change.slot] - change.start;
    if (around.ahead.slot == kNobody ||
        (around.ahead.slot == around.leader &&
         clears(step, vehicles, change.slot, around.leader, around.ahead.rear - shadow.front + moved,
                change.end - change.start - kSurelyPast))) {
        vehicles.unlink(change.slot, Beside);
        return;
    }
    // On the inside of a bend the shadow's lane is the longer or the shorter one.
    const float gap_here =
        layout.abreast(change.from, around.ahead.rear, change.into) - vehicles.position(change.slot);
    vehicles.link(
        change.slot, Beside, around.ahead.slot, std::min(gap_here, around.ahead.rear - shadow.front),
        vehicles.gap_while_changing(change.slot, around.ahead.slot, layout.lanes[change.from].curvature));
}

/// On a sharp curve, those round it have kept more than their usual gaps.
void finish(const Step& step, Roads& roads, const LaneChange& change) {
    constexpr uint8_t kSharp = 8;
    --roads.lanes[change.from].shadows;
    if (step.layout.lanes[change.into].curvature < kSharp) return;
    for (Slot slot = roads.lanes[change.into].first; slot != kNobody; slot = roads.vehicles[slot].follower)
        link_ahead(step.layout, roads, slot);
}

void attend_cluster(const Step& step, Roads& roads, const Agenda::Item& item, Scratch& scratch) {
    std::vector<uint32_t>& changed_roads = scratch.lanes;
    changed_roads.clear();
    for (const uint32_t lane : item.lanes) {
        const uint32_t changed = attend_lane(step, roads, lane);
        scratch.tally.lane_changes += changed;
        if (changed > 0) changed_roads.push_back(step.layout.lanes[lane].road);
    }
    std::vector<LaneChange>& changes = roads.clusters[item.cluster].changes;
    const auto is_over = [&](const LaneChange& it) { return roads.vehicles.odometers[it.slot] >= it.end; };
    for (const LaneChange& change : changes) {
        const LaneLayout& from = step.layout.lanes[change.from];
        if (is_over(change)) changed_roads.push_back(from.road);
    }
    for (const LaneChange& change : changes) {
        const LaneLayout& from = step.layout.lanes[change.from];
        if (item.is_listed || !from.parallel || std::ranges::count(changed_roads, from.road) > 0)
            relink_shadow(step, roads, change);
        if (is_over(change)) finish(step, roads, change);
    }
    std::erase_if(changes, is_over);
    // After a rush of changes, as at the start of a run, the reservations have a use for that memory.
    if (changes.capacity() > 4 * std::max<size_t>(changes.size(), 1)) changes.shrink_to_fit();
}

}  // namespace

void change_lanes(const Step& step, Roads& roads, Scratches& scratches) {
    const Vehicles& vehicles = roads.vehicles;
    const Layout& layout = step.layout;
    // Places abreast on a bent road are looked up in the shapes of its lanes.
    const auto for_each_bent = [&](uint32_t lane, const auto& fetch) {
        if (layout.lanes[lane].parallel) return;
        for (uint32_t each = lane - layout.lanes[lane].outward; each <= lane + layout.lanes[lane].inward;
             ++each)
            fetch(each);
    };
    work_off(
        roads.to_change, layout, roads, scratches,
        [&](const Agenda::Item& item, Scratch& scratch) { attend_cluster(step, roads, item, scratch); },
        kBeyondSharedCache,
        [&](uint32_t lane, Slot slot) {
            fetch_lines<3>(roads.clusters[layout.lanes[lane].cluster].changes.data());
            fetch_at(layout.lanes[lane].upstream, roads.clusters);
            fetch_at(layout.lanes[lane].road, layout.road_lanes);
            fetch_at(lane + (layout.lanes[lane].inward != 0 ? 1 : -1), layout.lanes, roads.lanes);
            // Since the last sort, most of a lane's vehicles lie side by side.
            fetch_lines<5>(&vehicles[slot]);
            fetch_body(vehicles, roads.lanes[lane].last);
            for_each_bent(lane, [&](uint32_t each) { fetch_at(each, step.network.lanes); });
        },
        [&](uint32_t lane, Slot& slot) {
            while (slot != kNobody && !vehicles.is(slot, Flag::Looks)) slot = vehicles[slot].follower;
            for (const uint32_t each : layout.road_lanes[layout.lanes[lane].road]) {
                for (const Slot end : {roads.lanes[each].first, roads.lanes[each].last})
                    fetch_body(vehicles, end);
            }
            fetch_lines<2>(roads.clusters[layout.lanes[lane].upstream].reservations.data());
            for_each_bent(lane, [&](uint32_t each) {
                fetch_lines<8>(step.network.vertices_of(step.network.lanes[each].path).data());
            });
            if (slot == kNobody) return;
            fetch_driver(vehicles, slot);
            fetch_at(vehicles[slot].trip, vehicles.routes);
            for (const LinkKind kind : {Ahead, Beyond, Beside}) fetch_link(vehicles, slot, kind);
            for (const uint32_t each : layout.road_lanes[layout.lanes[lane].road])
                fetch_lines<2>(layout.connectors.data() + layout.lanes[each].movements.first);
        },
        [&](uint32_t /*lane*/, Slot slot) {
            if (slot != kNobody) fetch_at(vehicles.route(slot).index + 1, vehicles.route(slot).roads());
        });
}

void drop_shadow(const Step& step, Roads& roads, Slot slot) {
    const LaneLayout& lane = step.layout.lanes[roads.vehicles[slot].lane];
    for (const uint32_t cluster : {lane.upstream, lane.cluster}) {
        std::vector<LaneChange>& changes = roads.clusters[cluster].changes;
        for (auto it = changes.begin(); (it = std::find_if(it, changes.end(), [&](const LaneChange& change) {
                                             return change.slot == slot;
                                         })) != changes.end();) {
            LaneChange change = *it;
            it = changes.erase(it);
            --roads.lanes[change.from].shadows;
            change.end = -kNowhere;
            relink_shadow(step, roads, change);
            roads.to_change.add_cluster(step.layout, cluster);
        }
    }
}

}  // namespace throng::driving
