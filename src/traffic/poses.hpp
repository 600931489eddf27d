// Where a vehicle's body lies. Poses are worked out only when someone asks for them.
#pragma once

#include "traffic/state/state.hpp"

namespace throng::driving {

/// The vehicle's body, now or as it was `back` metres ago.
Body body_of(const State& state, Slot slot, float back = 0);

/// Calls `visit(movement)` for those that the vehicle has come by since it last changed lanes, the newest
/// first, as long as that returns true and the movement is remembered.
template <class Visit>
void for_each_behind(const State& state, Slot slot, const Visit& visit) {
    constexpr uint32_t kByte = 8;
    const RoadNetwork& network = state.network();
    uint32_t movement = state.roads.vehicles[slot].via;
    if (movement == kNone || !visit(movement)) return;
    for (uint32_t trail = state.roads.vehicles.trip(slot).trail;; trail >>= kByte) {
        const auto incoming = network.movements_into(network.lanes[state.layout.connectors[movement].from]);
        const uint32_t entry = static_cast<uint8_t>(trail);
        if (entry == 0 || entry > incoming.size()) return;
        movement = incoming[entry - 1];
        if (!visit(movement)) return;
    }
}

/// Calls `visit(slot)` for each vehicle on a road that reaches into `area`, in a fixed order.
template <class Visit>
void for_each_vehicle(const State& state, const Box& area, const Visit& visit) {
    const Roads& roads = state.roads;
    for (uint32_t road = 0; road < state.layout.road_bounds.size(); ++road) {
        const auto [least, greatest] = state.layout.road_bounds[road];
        if (!area.meets({least, greatest})) continue;
        for (const uint32_t lane : state.layout.road_lanes[road]) {
            for (Slot slot = roads.lanes[lane].first; slot != kNobody; slot = roads.vehicles[slot].follower)
                visit(slot);
        }
    }
    for_each_off_lane(roads, [&](Slot slot) {
        const auto [least, greatest] =
            state.layout.road_bounds[state.layout.lanes[roads.vehicles[slot].lane].road];
        if (area.meets({least, greatest})) visit(slot);
    });
}

/// Appends each invariant that the last step broke.
void check_vehicles(const State& state, Messages& violations);

}  // namespace throng::driving
