#include "traffic/state/vehicles.hpp"

#include "core/parallel.hpp"

namespace throng::driving {
namespace {

/// The first pages are touched now, so that the system does not hand them out in the middle of a step.
template <class Values>
void prepare(Values& values, size_t capacity) {
    constexpr size_t kTouched = size_t{1} << 16U;
    const size_t size = values.size();
    values.reserve(capacity);
    values.resize(std::max(size, std::min(capacity, kTouched)));
    values.resize(size);
}

}  // namespace

void Vehicle::transfer(Archive& archive) {
    archive("origin", origin, "length", length, "lane", lane, "movement", movement, "via", via, "leader",
            leader, "follower", follower, "trip", trip, "speed_share", speed_share, "speed_excess",
            speed_excess, "inherited", inherited, "shift", shift, "unsettled", unsettled);
}

void TripInfo::transfer(Archive& archive) {
    archive("id", id, "trail", trail, "depart_lane", depart_lane, "distance", distance, "ideal_seconds",
            ideal_seconds, "waiting", waiting, "reviewed", reviewed, "reroutes", reroutes, "kind", kind,
            "vehicle_kind", vehicle_kind);
}

void Timetable::transfer(Archive& archive) {
    archive("departure", departure, "repeat", repeat, "type", type, "next_stop", next_stop, "depart_delay",
            depart_delay, "depart_position", depart_position, "depart_speed", depart_speed, "stop_seconds",
            stop_seconds, "top_speed", top_speed, "full_lanes", full_lanes);
}

void Vehicles::set_up() {
    used = kNobody + 1;
    for_each_column([](const char* /*name*/, auto& column, auto empty) { column.assign(kSlotBlock, empty); });
}

void Vehicles::reserve(size_t more, bool with_timetables) {
    const size_t slots = used + more + 2 * kSlotBlock;
    for_each_column([&](const char* /*name*/, auto& column, auto /*empty*/) { prepare(column, slots); });
    prepare(trips, slots);
    prepare(routes, slots);
    prepare(departs, slots);
    prepare(slot_of, slots);
    if (with_timetables) prepare(timetables, slots);
}

Slot Vehicles::add_blanks(size_t count) {
    const Slot first = std::exchange(used, used + count);
    fit_columns();
    size_t fresh = trips.size();
    const size_t records_needed = fresh + count - std::min(count, free_trips.size());
    trips.resize(records_needed);
    routes.resize(records_needed);
    departs.resize(records_needed);
    for (Slot slot = first; slot < used; ++slot) {
        const uint32_t index = records[slot].trip = free_trips.empty() ? fresh++ : free_trips.back();
        if (!free_trips.empty()) free_trips.pop_back();
        trips[index].id = slot_of.size();
        slot_of.push_back(slot);
    }
    return first;
}

Slot Vehicles::add_blanks(std::span<const uint32_t> turns) {
    const size_t first_id = slot_of.size();
    const Slot first = add_blanks(turns.size());
    for (Slot slot = first; slot < used; ++slot)
        slot_of[trip(slot).id = first_id + turns[slot - first]] = slot;
    return first;
}

void Vehicles::drop_last() {
    release(--used);
    --gone;
    slot_of.pop_back();
    fit_columns();
}

void Vehicles::fit_columns() {
    const size_t slots = chunk_count(used, kSlotBlock) * kSlotBlock;
    if (slots == records.size()) return;
    for_each_column([&](const char* /*name*/, auto& column, auto empty) { column.resize(slots, empty); });
}

void Vehicles::release(Slot slot) {
    const uint32_t index = records[slot].trip;
    slot_of[trips[index].id] = kNobody;
    trips[index] = {};
    routes[index] = {};
    if (index < timetables.size()) timetables[index] = {};
    free_trips.push_back(index);
    for_each_column([&](const char* /*name*/, auto& column, auto empty) { column[slot] = empty; });
    ++gone;
}

void Vehicles::transfer(Archive& archive) {
    archive("used", used, "gone", gone, "trips", trips, "departs", departs, "routes", routes, "timetables",
            timetables, "free_trips", free_trips, "slot_of", slot_of);
    const size_t slots = chunk_count(used, kSlotBlock) * kSlotBlock;
    for_each_column(
        [&](const char* name, auto& column, auto empty) { archive.column(name, column, slots, empty); });
}

}  // namespace throng::driving
