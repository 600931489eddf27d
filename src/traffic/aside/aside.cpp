#include "traffic/aside/aside.hpp"

#include "traffic/lane_change/lane_change.hpp"
#include "traffic/lane_change/overtaking.hpp"
#include "traffic/lane_change/steering.hpp"

namespace throng::driving {

void add_aside(Roads& roads, const Aside& aside) {
    std::erase_if(roads.aside, [&](const Aside& it) { return it.id == aside.id; });
    roads.aside.insert(std::ranges::lower_bound(roads.aside, aside.id, {}, &Aside::id), aside);
}

void attend_obstruction(const Step& step, Roads& roads, Slot slot) {
    const Vehicles& vehicles = roads.vehicles;
    const bool stops = vehicles.is(slot, Flag::Stops);
    const Slot follower = vehicles[slot].follower;
    if (stops && next_stop_of(step.setup, vehicles, slot)->parking) {
        if (stop_position(step, vehicles, slot) - vehicles.position(slot) <= kStopApproach)
            attend_parking(step, roads, slot);
    } else if (follower == kNobody || !step.params.overtake) {
        return;
    } else if (!is_open_beside(step.layout, vehicles, follower, 1) &&
               !is_open_beside(step.layout, vehicles, follower, -1)) {
        try_to_pass(step, roads, slot);
    } else if (stops) {
        warn_of_obstruction(step.layout, roads, slot);
    }
}

void attend_aside(const Step& step, Roads& roads, std::vector<Blockage>& blockages) {
    const Vehicles& vehicles = roads.vehicles;
    std::erase_if(roads.aside, [&](const Aside& it) {
        const Slot slot = vehicles.with_id(it.id);
        return slot == kNobody ||
               (!is_off_lane(roads, slot) &&
                (step.layout.lanes[vehicles[slot].lane].road != step.layout.lanes[it.lane].road ||
                 vehicles.position(slot) >= it.back.end));
    });
    for (const Aside& aside : roads.aside)
        (aside.is_parking() ? keep_parked(step, roads, aside, blockages)
                            : go_on_passing(step, roads, aside, blockages));
}

void hold_aside(const Step& step, const Roads& roads, std::vector<Barrier>& barriers) {
    const Vehicles& vehicles = roads.vehicles;
    for (const Aside& aside : roads.aside) {
        const Slot slot = vehicles.with_id(aside.id);
        if (slot == kNobody || aside.is_parking()) continue;
        const auto hold_at = [&](float position, const Blockage& blockage) {
            if (blockage.except != slot && position > vehicles.position(slot) && position < aside.back.end)
                barriers.push_back({slot, vehicles[slot].origin + position, 0, blockage.hold});
        };
        for (const Blockage& it : step.conditions.blockages_on(aside.oncoming))
            hold_at(aside.mirrored(it.stretch.end), it);
        for (const Blockage& it : step.conditions.blockages_on(aside.lane)) {
            if (it.stretch.end > aside.back.begin) hold_at(it.stretch.begin, it);
        }
    }
}

}  // namespace throng::driving
