// A vehicle that parks pulls in beside the road, and waits there for a gap when its time is up.
#include "traffic/aside/aside.hpp"
#include "traffic/follow/marks.hpp"
#include "traffic/junction/junction.hpp"
#include "traffic/junction/lane_room.hpp"
#include "traffic/lane_change/lane_change.hpp"
#include "traffic/lane_change/steering.hpp"

namespace throng::driving {
namespace {

void pull_in(const Step& step, Roads& roads, Slot slot) {
    const Vehicles& vehicles = roads.vehicles;
    const uint32_t lane = vehicles[slot].lane;
    const float stop = stop_position(step, vehicles, slot);
    const float begin = std::min(vehicles.position(slot), stop - kLeastChangeRun);
    float width = 0;
    for (uint32_t it = lane; it != kNone; it = step.network.lanes[it].outer)
        width += step.network.lanes[it].width;
    const float run = std::clamp(step.layout.lanes[lane].length - stop, 1.0F, kLeastChangeRun);
    add_aside(roads, {.id = vehicles.trip(slot).id,
                      .lane = lane,
                      .out = {begin, stop},
                      .back = {stop, stop + run},
                      .offset = step.network.side == DrivingSide::Right ? -width : width});
}

/// Whether somebody has reserved a leg that runs on through the lane. That cannot be given up half way, and
/// one who pulled out in front of it might need the same way.
bool is_passed_through(const Layout& layout, const Roads& roads, uint32_t lane) {
    return std::ranges::any_of(
        roads.clusters[layout.lanes[lane].cluster].reservations,
        [&](const Reservation& it) { return it.from == lane && it.is_pending() && !it.opens_leg; });
}

/// m that one who lets it in leaves free, however long that is itself.
float gap_to_pull_out(const LaneLayout& lane) {
    return Vehicles::gap_while_changing(true, lane.curvature);
}

/// One who holds back for it cannot undo having come close, or having been promised the room.
bool is_let_in(const Layout& layout, const Roads& roads, Slot slot, const Surroundings& around) {
    const Vehicles& vehicles = roads.vehicles;
    const uint32_t lane = vehicles[slot].lane;
    const Neighbour behind = nearest_behind(layout, roads, lane, around);
    return vehicles.hold(behind.slot) == Hold::Courtesy && vehicles.speeds[behind.slot] < kQueueSpeed &&
           vehicles.rear(slot) - behind.front >= gap_to_pull_out(layout.lanes[lane]);
}

void try_to_rejoin(const Step& step, Roads& roads, Slot slot) {
    const Vehicles& vehicles = roads.vehicles;
    const uint32_t lane = vehicles[slot].lane;
    const LaneLayout& layout = step.layout.lanes[lane];
    const float front = vehicles.position(slot);
    const float rear = vehicles.rear(slot);
    const Surroundings around = surroundings_at(step.layout, roads, lane, front);
    const auto is_in_way = [&](const Blockage& it) {
        return it.except != slot && !it.polite && it.stretch.end > rear && it.stretch.begin < front;
    };
    const auto finds_gap = [&] {
        return leaves_room_behind(step.layout, roads, slot, lane, around, rear, {0.5F, kAmberDeceleration}) &&
               !takes_promised_room(step, roads, lane, vehicles.space(slot));
    };
    const bool fits =
        around.ahead.rear - front >= vehicles.gap_while_changing(slot, around.ahead.slot, layout.curvature) &&
        std::ranges::none_of(step.conditions.blockages_on(lane), is_in_way) &&
        !is_passed_through(step.layout, roads, lane) &&
        (is_let_in(step.layout, roads, slot, around) || finds_gap());
    if (!fits) return;
    cut_in(step, roads, slot, lane, around);
    wake_shadows(step.layout, roads, lane);
}

}  // namespace

void attend_parking(const Step& step, Roads& roads, Slot slot) {
    Vehicles& vehicles = roads.vehicles;
    const Aside* aside = aside_of(roads, vehicles.trip(slot).id);
    if (aside == nullptr || aside->back.begin != stop_position(step, vehicles, slot))
        pull_in(step, roads, slot);
    const bool is_over = is_stop_over(step, vehicles, slot);
    if (is_off_lane(roads, slot)) {
        if (is_over) try_to_rejoin(step, roads, slot);
    } else if (is_at_stop(step, vehicles, slot) && !is_over) {
        drop_shadow(step, roads, slot);
        vehicles.set(slot, Flag::Changing | Flag::InJunction | Flag::Parting, false);
        take_aside(step, roads, slot);
        vacate_junctions(step, roads, slot);
    }
}

/// One who has long waited to pull out is let in. The others do that only half of the time, since what keeps
/// it from pulling out may in turn be waiting for them.
void keep_parked(const Step& step, const Roads& roads, const Aside& aside, std::vector<Blockage>& blockages) {
    const Vehicles& vehicles = roads.vehicles;
    const Slot slot = vehicles.with_id(aside.id);
    if (!is_off_lane(roads, slot) || !vehicles.is(slot, Flag::Stops) || vehicles.is(slot, Flag::Wreck))
        return;
    const double patience = step.params.patience;
    const double overdue = overtime_at_stop(step, vehicles, slot) - patience / 4;
    if (overdue < 0 || std::fmod(overdue, 2 * patience) >= patience ||
        is_passed_through(step.layout, roads, aside.lane))
        return;
    const float rear = vehicles.rear(slot) - gap_to_pull_out(step.layout.lanes[aside.lane]);
    blockages.push_back({.segment = aside.lane,
                         .stretch = {rear, rear},
                         .except = slot,
                         .hold = Hold::Courtesy,
                         .polite = true});
}

}  // namespace throng::driving
