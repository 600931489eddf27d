// Format 1 kept a vehicle in two places: its motion in its lane, and its trip in tables by slot. The two are
// joined here, and what that engine derived from them is dropped.
#include <algorithm>
#include <utility>

#include "core/validate.hpp"
#include "io/format1/shape.hpp"
#include "traffic/state/saved.hpp"

namespace throng::format1 {
namespace {

using driving::SavedVehicle;

constexpr Expect kOldVehicle("a vehicle");

struct Mover {
    enum Flag : uint16_t {
        Shadow = 1U << 0U,
        Changing = 1U << 1U,
        Wreck = 1U << 2U,
        Braking = 1U << 7U,
        Siren = 1U << 8U,
        Gridlocked = 1U << 11U
    };

    float position, speed, length;
    std::array<float, 7> attributes;
    float stood, barrier;
    uint32_t slot, movement;
    uint16_t flags;
    uint8_t hold;
    std::array<uint8_t, 5> derived;
};

struct Progress {
    uint32_t id, lane, index, access;
    std::array<uint32_t, 5> trail;
    uint32_t changed_into;
    float distance, ideal_seconds, waiting, next_review, end_position;
    uint16_t next_stop;
    uint8_t unsettled;
    uint8_t errand;  ///< 0 if the slot is free, else 1 + its TripKind
};

struct Papers {
    double depart;
    uint32_t departure, repeat, type, depart_lane;
    float depart_delay, width, arrival_speed;
    uint16_t reroutes;
    uint8_t kind, large;
};

struct LaneChange {
    uint32_t from;
    float start, run;
};

static_assert(sizeof(Mover) == 64 && sizeof(Progress) == 64 && sizeof(Papers) == 40 &&
              sizeof(LaneChange) == 12);

template <class T>
std::vector<T> read_vector(Column& file) {
    const std::string_view bytes = read_list(file, sizeof(T));
    std::vector<T> items(bytes.size() / sizeof(T));
    std::ranges::copy(bytes, reinterpret_cast<char*>(items.data()));
    return items;
}

SavedVehicle vehicle_of(const Progress& progress, const Papers& papers, const LaneChange& change) {
    return {.id = progress.id,
            .trip_kind = static_cast<driving::TripKind>(progress.errand - 1),
            .access = progress.access,
            .kind = static_cast<VehicleKind>(papers.kind),
            .type = papers.type,
            .width = papers.width,
            .large = papers.large != 0,
            .movements = progress.trail,
            .change = progress.changed_into == kNone ? SavedVehicle::LaneChange{}
                                                     : SavedVehicle::LaneChange{.from = change.from,
                                                                                .into = progress.changed_into,
                                                                                .start = change.start,
                                                                                .run = change.run},
            .unsettled = progress.unsettled,
            .index = progress.index,
            .end_position = progress.end_position,
            .next_stop = progress.next_stop == UINT16_MAX ? kNone : progress.next_stop,
            .next_review = progress.next_review,
            .depart = papers.depart,
            .departure = papers.departure,
            .repeat = papers.repeat,
            .depart_lane = papers.depart_lane,
            .depart_delay = papers.depart_delay,
            .distance = progress.distance,
            .ideal_seconds = progress.ideal_seconds,
            .waiting = progress.waiting,
            .reroutes = papers.reroutes};
}

/// By slot. A free one has the id kNone.
std::vector<SavedVehicle> read_trips(Column& file) {
    const auto progress = read_vector<Progress>(file);
    const auto papers = read_vector<Papers>(file);
    const auto changes = read_vector<LaneChange>(file);
    const size_t slots = read_length(file, sizeof(uint64_t));
    kOldVehicle.that(progress.size() == slots && papers.size() == slots && changes.size() == slots);
    std::vector<SavedVehicle> vehicles;
    vehicles.reserve(slots);
    for (size_t slot = 0; slot < slots; ++slot) {
        kOldVehicle.that((progress[slot].errand == 0) == (progress[slot].id == kNone));
        vehicles.push_back(vehicle_of(progress[slot], papers[slot], changes[slot]));
        vehicles.back().route = read_vector<uint32_t>(file);
    }
    return vehicles;
}

void place_vehicle(const Mover& mover, uint32_t lane, SavedVehicle& vehicle) {
    kOldVehicle.that(vehicle.id != kNone && std::exchange(vehicle.lane, lane) == kNone);
    vehicle.position = mover.position;
    vehicle.speed = mover.speed;
    vehicle.length = mover.length;
    vehicle.stood = mover.stood;
    vehicle.hold = static_cast<Hold>(mover.hold);
    vehicle.wreck = (mover.flags & Mover::Wreck) != 0;
    vehicle.siren = (mover.flags & Mover::Siren) != 0;
    vehicle.braking = (mover.flags & Mover::Braking) != 0;
    vehicle.gridlocked = (mover.flags & Mover::Gridlocked) != 0;
    vehicle.change.under_way = (mover.flags & Mover::Changing) != 0;
}

void read_lanes(Column& file, std::vector<SavedVehicle>& by_slot) {
    constexpr size_t kWaitBytes = 27;  // whom the lane's first vehicle waited for, and why
    const size_t lanes = read_length(file, kWaitBytes);
    for (uint32_t lane = 0; lane < lanes; ++lane) {
        for (const Mover& mover : read_vector<Mover>(file)) {
            kOldVehicle.below(by_slot.size(), mover.slot);
            if ((mover.flags & Mover::Shadow) == 0) place_vehicle(mover, lane, by_slot[mover.slot]);
        }
        file.read(kWaitBytes);
    }
}

// clang-format off
/// From the lanes to the vehicles that wait.
Shape roads_and_schedules_shape() {
    const Shape totals = record({{"vehicle_seconds", kF64}, {"vehicle_metres", kF64}});
    const Shape road = record({
        {"totals", totals}, {"", array(5, kU16)}, {"closed", kU8}, {"blocked", kU8}, {"limit", kF32}});
    const Shape entries = list(array(5, kU32));
    const Shape calls = list(kU64);
    const Shape passages = list(list(array(9, kU32)));
    const Shape active_sets = array(3, list(kU64));
    const Shape closed_and_blocked = array(2, list(kU32));
    return record({
        {"", entries}, {"", calls}, {"roads", list(road)},
        {"history", list(record({{"counted", totals}, {"seconds", kF32}, {"metres", kF32}}))},
        {"delays", list(kF32)}, {"", passages}, {"", active_sets}, {"switches", list(set_junction_shape())},
        {"", closed_and_blocked},
        {"clocks", list(record({{"began", kF64}, {"review", kF64}, {"phase", kU32}, {"junction", kU32}}))},
        {"due", list(record({{"time", kF64}, {"departure", kU32}, {"repeat", kU32}}))}});
}

/// All that follows the vehicles that wait.
Shape incidents_and_counters_shape() {
    const Shape requests = list(array(5, kU8));
    const Shape knock = record({
        {"id", kU32}, {"offset", kF32}, {"yaw", kF32}, {"slid", kF32}, {"driven", kF32}, {"age", kF32}});
    const Shape edit = record({
        {"id", kU32}, {"max_velocity", kF32}, {"braking_span", kF32}, {"stop_distance", kF32}, {"length", kF32},
        {"acceleration", kF32}, {"speed_offset", kF32}});
    const Shape dressed_for = list(kF32);
    const Shape tally = record({
        {"vehicles", kU64}, {"standing", kU64}, {"speed", kU64}, {"lane_changes", kU64}, {"longest_stop", kF64}});
    const Shape counters = record({
        {"inserted", kU64}, {"running", kU64}, {"kept", kU64}, {"arrived", kU64}, {"removed", kU64},
        {"withdrawn", kU64}, {"towed", kU64}, {"strayed", kU64}, {"unroutable", kU64}, {"accidents", kU64},
        {"gridlocks", kU64}, {"reroutes", kU64}, {"trips_due", kU64}, {"trip_seconds", kF64}, {"all", tally},
        {"last", tally}});
    return record({
        {"", requests}, {"crashes", list(kEmission)},
        {"accidents", list(record({{"time", kF64}, {"wreck", kU32}, {"rescue", kU32}}))},
        {"knocks", list(knock)}, {"sirens", list(kU32)},
        {"listeners", list(record({{"until", kF64}, {"id", kU64}}))}, {"open_crossings", list(kU8)},
        {"walkers_waited", list(kF32)}, {"edits", list(edit)}, {"", dressed_for}, {"counters", counters},
        {"emissions", list(kEmission)}});
}
// clang-format on

}  // namespace

void convert_traffic(Column& file, Column& out) {
    Column& plain = out.child(driving::kPlainTraffic, ColumnType::Record);
    copy_value(record({{"awake", kU8}, {"dt", kF64}, {"steps", kU32}}), file, plain);
    std::vector<SavedVehicle> vehicles = read_trips(file);
    read_list(file, sizeof(uint32_t));                                               // the free slots
    uint64_t next_id = read_list(file, sizeof(uint32_t)).size() / sizeof(uint32_t);  // the slot of each id
    read_lanes(file, vehicles);
    copy_value(roads_and_schedules_shape(), file, plain);
    std::vector<uint32_t> waiting = read_vector<uint32_t>(file);
    copy_value(incidents_and_counters_shape(), file, plain);

    kOldVehicle.each_below(vehicles.size(), waiting);
    for (uint32_t& slot : waiting) slot = vehicles[slot].id;
    std::erase_if(vehicles, [](const SavedVehicle& vehicle) { return vehicle.id == kNone; });
    std::ranges::sort(vehicles, {}, &SavedVehicle::id);
    Archive::save(next_id, plain, "next_id");
    Archive::save(vehicles, plain, "vehicles");
    Archive::save(waiting, plain, "waiting");
}

}  // namespace throng::format1
