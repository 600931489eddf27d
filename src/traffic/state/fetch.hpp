// Working off an agenda is bound by cache misses: each item leads from a lane to a vehicle, its movement, the
// next lane and the last vehicle there. So the items are taken in batches, and each link of that chain is
// fetched for a whole batch before the next is followed.
#pragma once

#include "core/prefetch.hpp"
#include "traffic/step.hpp"

namespace throng::driving {

/// What others read of a vehicle.
inline void fetch_body(const Vehicles& vehicles, Slot slot) {
    fetch_at(slot, vehicles.records, vehicles.odometers, vehicles.speeds, vehicles.flags, vehicles.permits);
}

/// What it takes to set its marks.
inline void fetch_driver(const Vehicles& vehicles, Slot slot) {
    fetch_at(slot, vehicles.stop_marks, vehicles.stop_distances, vehicles.decelerations,
             vehicles.accelerations, vehicles.time_gaps, vehicles.wanted_speeds, vehicles.max_velocities,
             vehicles.stood, vehicles.statuses, vehicles.slow_marks, vehicles.slow_speeds, vehicles.triggers);
}

inline void fetch_link(const Vehicles& vehicles, Slot slot, LinkKind kind) {
    fetch_at(slot, vehicles.links[kind].leaders, vehicles.links[kind].offsets);
}

/// What it takes to tell where the holders of reservations are.
inline void fetch_holders(const Layout& layout, const Roads& roads, uint32_t cluster) {
    for (const Reservation& it : roads.clusters[cluster].reservations) {
        fetch_at(it.slot, roads.vehicles.records, roads.vehicles.odometers);
        fetch_at(it.movement, layout.connectors);
    }
}

/// Fetches each lane of the items and its first vehicle, and then calls each of `fetches(lane, slot)` in
/// turn, which may move `slot` on from that vehicle. One that takes an item is called for each of those
/// instead.
template <class... Fetches>
void fetch_batch(std::span<const Agenda::Item> batch, const Layout& layout, const Roads& roads,
                 std::vector<Slot>& slots, const Fetches&... fetches) {
    const std::span lanes(batch.front().lanes.data(), batch.back().lanes.data() + batch.back().lanes.size());
    for (const Agenda::Item& item : batch) fetch_at(item.cluster, roads.clusters);
    for (const uint32_t lane : lanes) fetch_at(lane, layout.lanes, roads.lanes);
    slots.clear();
    for (const uint32_t lane : lanes) fetch_body(roads.vehicles, slots.emplace_back(roads.lanes[lane].first));
    for (const Agenda::Item& item : batch) fetch_lines<3>(roads.clusters[item.cluster].reservations.data());
    const auto fetch_each = [&](const auto& fetch) {
        if constexpr (std::is_invocable_v<decltype(fetch), Agenda::Item>) {
            for (const Agenda::Item& item : batch) fetch(item);
        } else {
            for (size_t i = 0; i < lanes.size(); ++i) fetch(lanes[i], slots[i]);
        }
    };
    (fetch_each(fetches), ...);
}

/// Fewer vehicles stay in a core's own cache, with the lanes that they are on.
constexpr uint32_t kBeyondOwnCache = 10'000;
/// Fewer stay in the cache that the cores share. Only a long chain of misses is worth fetching from there.
constexpr uint32_t kBeyondSharedCache = 50'000;

/// Calls `visit(item, scratch)` for each item of the agenda. With `many` vehicles or more, `fetch_batch` with
/// the `fetches` comes first.
template <class Visit, class... Fetches>
void work_off(Agenda& agenda, const Layout& layout, const Roads& roads, Scratches& scratches,
              const Visit& visit, uint32_t many, const Fetches&... fetches) {
    constexpr size_t kBatch = 32;
    agenda.work_off(layout, roads.districts.borders(), [&](std::span<const Agenda::Item> items, int thread) {
        for (size_t first = 0; first < items.size(); first += kBatch) {
            const auto batch = items.subspan(first, std::min(kBatch, items.size() - first));
            if (roads.vehicles.used >= many)
                fetch_batch(batch, layout, roads, scratches[thread].fetched, fetches...);
            for (const Agenda::Item& item : batch) visit(item, scratches[thread]);
        }
    });
}

}  // namespace throng::driving
