#include "traffic/state/roads.hpp"

namespace throng::driving {

void LaneState::transfer(Archive& archive) {
    archive("first", first, "last", last, "tail", tail, "tail_line", tail_line, "tail_has_room",
            tail_has_room, "count", count, "shadows", shadows, "vehicle_seconds", totals.vehicle_seconds,
            "vehicle_metres", totals.vehicle_metres);
}

void Reservation::transfer(Archive& archive) {
    archive("slot", slot, "movement", movement, "from", from, "to", to, "line", line, "room", room,
            "waits_for", waits_for, "stage", stage, "opens_leg", opens_leg, "passes", passes, "has_room",
            has_room, "keeps_way", keeps_way, "parting", parting, "inside", inside);
}

void LaneChange::transfer(Archive& archive) {
    archive("slot", slot, "from", from, "into", into, "origin", origin, "start", start, "end", end);
}

void Aside::transfer(Archive& archive) {
    archive("id", id, "lane", lane, "oncoming", oncoming, "out", out, "back", back, "offset", offset,
            "mirror", mirror);
}

void Roads::transfer(Archive& archive) {
    archive("vehicles", vehicles, "lanes", lanes, "clusters", clusters, "aside", aside, "heirs", heirs,
            "passings", passings, "clock", clock, "sorted_at", sorted_at, "misplaced", misplaced,
            "sorted_slots", sorted_slots, "to_change", to_change, "to_arbitrate", to_arbitrate, "to_cross",
            to_cross);
}

RoadTotals totals_on(const Roads& roads, IndexRange lanes) {
    RoadTotals totals;
    for (const uint32_t index : lanes) {
        const LaneState& lane = roads.lanes[index];
        totals.vehicle_seconds += lane.totals.vehicle_seconds + lane.count * roads.clock;
        totals.vehicle_metres += lane.totals.vehicle_metres;
        for (Slot slot = lane.first; slot != kNobody; slot = roads.vehicles[slot].follower)
            totals.vehicle_metres += roads.vehicles.position(slot);
    }
    return totals;
}

}  // namespace throng::driving
