// Working off an agenda is bound by cache misses: each item leads from a lane to a vehicle, its movement, the
// next lane and the last vehicle there. So the items are taken in batches, and each link of that chain is
// fetched for a whole batch before the next is followed.
#pragma once

#include "traffic/step.hpp"

namespace throng::driving {

inline void fetch_line(uintptr_t address) {
    __builtin_prefetch(std::bit_cast<const void*>(address));
    asm volatile("");  // GCC drops calls of a function that does nothing but prefetch
}

/// The index may lie beyond the items, as kNone does.
template <class Item>
void fetch_item(const Item* items, size_t index) {
    const uintptr_t address = reinterpret_cast<uintptr_t>(items) + index * sizeof(Item);
    fetch_line(address);
    // A record may end in the next line.
    if (sizeof(Item) > alignof(Item)) fetch_line(address + sizeof(Item) - 1);
}

template <class... Columns>
void fetch_at(size_t index, const Columns&... columns) {
    (fetch_item(columns.data(), index), ...);
}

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

/// The start of a list. To fetch just as much as there is would take a branch that cannot be guessed.
template <size_t Lines>
void fetch_lines(const void* first) {
    constexpr size_t kLine = 64;
    for (size_t line = 0; line < Lines; ++line) fetch_line(reinterpret_cast<uintptr_t>(first) + line * kLine);
}

/// Calls `visit(item, scratch)` for each item of the agenda. Before that it fetches each lane and its first
/// vehicle, and then calls each of `fetches(lane, slot)` in turn, which may move `slot` on from that vehicle.
template <class Visit, class... Fetches>
void work_off(Agenda& agenda, const Layout& layout, const Roads& roads, Scratches& scratches,
              const Visit& visit, const Fetches&... fetches) {
    constexpr size_t kBatch = 32;
    agenda.work_off(layout, [&](std::span<const Agenda::Item> items, int thread) {
        std::vector<Slot>& slots = scratches[thread].fetched;
        for (size_t first = 0; first < items.size(); first += kBatch) {
            const auto batch = items.subspan(first, std::min(kBatch, items.size() - first));
            const std::span lanes(batch.front().lanes.data(),
                                  batch.back().lanes.data() + batch.back().lanes.size());
            for (const Agenda::Item& item : batch) fetch_at(item.cluster, roads.clusters);
            for (const uint32_t lane : lanes) fetch_at(lane, layout.lanes, roads.lanes);
            slots.clear();
            for (const uint32_t lane : lanes)
                fetch_body(roads.vehicles, slots.emplace_back(roads.lanes[lane].first));
            for (const Agenda::Item& item : batch)
                fetch_lines<3>(roads.clusters[item.cluster].reservations.data());
            const auto fetch_each = [&](const auto& fetch) {
                for (size_t i = 0; i < lanes.size(); ++i) fetch(lanes[i], slots[i]);
            };
            (fetch_each(fetches), ...);
            for (const Agenda::Item& item : batch) visit(item, scratches[thread]);
        }
    });
}

}  // namespace throng::driving
