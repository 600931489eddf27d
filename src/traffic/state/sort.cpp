// Sorting the slots by place.
#include <cstring>
#include <numeric>

#include "core/parallel.hpp"
#include "traffic/state/roads.hpp"

namespace throng::driving {
namespace {

constexpr size_t kSortChunk = 4096;
constexpr size_t kClusterChunk = 128;

class SlotSorter {
public:
    SlotSorter(const Layout& layout, Roads& roads)
        : layout_(layout), roads_(roads), vehicles_(roads.vehicles), new_slots_(vehicles_.used, kNobody) {}

    void run(std::vector<Slot>& waiting) {
        number_slots(waiting);
        parallel_each(roads_.clusters.size(), kClusterChunk, [&](size_t index) { restate_cluster(index); });
        parallel_each(old_slots_.size(), kSortChunk, [&](size_t slot) { restate_vehicle(old_slots_[slot]); });
        for (Slot& slot : roads_.heirs) slot = new_slots_[slot];
        std::erase(roads_.heirs, kNobody);
        for (Slot& slot : waiting) slot = new_slots_[slot];

        vehicles_.used = old_slots_.size();
        vehicles_.gone = 0;

        vehicles_.for_each_column([&](const char* /*name*/, auto& column, auto empty) {
            permute(column);
            column.resize(vehicles_.used);
            column.resize(chunk_count(vehicles_.used, kSlotBlock) * kSlotBlock, empty);
        });
        std::fill_n(vehicles_.odometers.begin() + 1, vehicles_.used - 1 - waiting.size(), 0.0F);
    }

private:
    void number_slots(std::span<const Slot> waiting) {
        std::vector<Slot> firsts(chunk_count(layout_.approaches.size(), kSortChunk) + 1, 0);
        const auto for_each_lane = [&](Chunk chunk, const auto& visit) {
            for (size_t i = chunk.begin; i < chunk.end; ++i) {
                if (layout_.approaches[i].lane != kNone) visit(roads_.lanes[layout_.approaches[i].lane]);
            }
        };
        parallel_chunks(layout_.approaches.size(), kSortChunk, [&](Chunk chunk) {
            uint32_t count = 0;
            for_each_lane(chunk, [&](const LaneState& lane) { count += lane.count; });
            firsts[chunk.index + 1] = count;
        });
        firsts[0] = kNobody + 1;
        std::partial_sum(firsts.begin(), firsts.end(), firsts.begin());
        old_slots_.resize(firsts.back() + waiting.size());
        const auto number = [&](Slot slot, Slot& next) {
            old_slots_[next] = slot;
            new_slots_[slot] = next++;
        };
        for (const Slot slot : waiting) number(slot, firsts.back());
        parallel_chunks(layout_.approaches.size(), kSortChunk, [&](Chunk chunk) {
            Slot next = firsts[chunk.index];
            for_each_lane(chunk, [&](const LaneState& lane) {
                for (Slot slot = lane.first; slot != kNobody; slot = vehicles_[slot].follower)
                    number(slot, next);
            });
        });
    }

    void restate_cluster(uint32_t index) {
        const SlotColumn<float>& odometers = vehicles_.odometers;
        for (const Approach& approach : layout_.approaches_of(index)) {
            LaneState& lane = roads_.lanes[approach.lane];
            if (lane.tail != kNobody) lane.tail_line -= odometers[lane.tail];
            for (Slot* slot : {&lane.first, &lane.last, &lane.tail}) *slot = new_slots_[*slot];
        }
        for (Reservation& reservation : roads_.clusters[index].reservations) {
            reservation.line -= odometers[reservation.slot];
            for (Slot* slot : {&reservation.slot, &reservation.waits_for}) *slot = new_slots_[*slot];
        }
        for (LaneChange& change : roads_.clusters[index].changes) {
            for (float* mark : {&change.origin, &change.start, &change.end}) *mark -= odometers[change.slot];
            change.slot = new_slots_[change.slot];
        }
    }

    void restate_vehicle(Slot slot) {
        if (slot == kNobody) return;
        vehicles_.slot_of[vehicles_.trip(slot).id] = new_slots_[slot];
        if (vehicles_.is(slot, Flag::Absent)) return;
        const float driven = vehicles_.odometers[slot];
        Vehicle& vehicle = vehicles_[slot];
        vehicle.origin -= driven;
        vehicle.leader = new_slots_[vehicle.leader];
        vehicle.follower = new_slots_[vehicle.follower];
        for (SlotColumn<float>* marks : {&vehicles_.stop_marks, &vehicles_.slow_marks, &vehicles_.triggers}) {
            if ((*marks)[slot] < kNowhere) (*marks)[slot] -= driven;
        }
        for (const LinkKind kind : {Ahead, Beyond, Beside}) {
            Links& links = vehicles_.links[kind];
            if (links.leaders[slot] == kNobody) continue;
            const Slot leader = new_slots_[links.leaders[slot]];
            links.offsets[slot] = leader == kNobody ? 0 : vehicles_.gap(slot, kind);
            links.leaders[slot] = leader;
        }
    }

    /// Four bytes of each value at a time, through `new_slots_`, which is done with: a second copy of the
    /// records would be a fifth of all the memory that a vehicle takes.
    template <class T>
    void permute(SlotColumn<T>& column) {
        constexpr size_t kStrip = std::min(sizeof(T), sizeof(float));
        auto* const spare = reinterpret_cast<std::byte*>(new_slots_.data());
        const Slot* const old_slots = old_slots_.data();
        for (size_t offset = 0; offset < sizeof(T); offset += kStrip) {
            std::byte* const strip = reinterpret_cast<std::byte*>(column.data()) + offset;
            parallel_each(old_slots_.size(), 4 * kSortChunk, [=](size_t slot) {
                std::memcpy(spare + slot * kStrip, strip + old_slots[slot] * sizeof(T), kStrip);
            });
            parallel_each(old_slots_.size(), 4 * kSortChunk, [=](size_t slot) {
                std::memcpy(strip + slot * sizeof(T), spare + slot * kStrip, kStrip);
            });
        }
    }

    const Layout& layout_;
    Roads& roads_;
    Vehicles& vehicles_;
    SlotColumn<Slot> new_slots_;  ///< by old slot
    SlotColumn<Slot> old_slots_;  ///< by new slot
};

}  // namespace

bool is_time_to_sort(const Roads& roads) {
    constexpr double kLongestUnsorted = 60;  // s, so that the odometers keep their digits
    const Vehicles& vehicles = roads.vehicles;
    return roads.clock >= roads.sorted_at + kLongestUnsorted ||
           roads.misplaced > kSortChunk + vehicles.used * 3 / 2 ||
           vehicles.gone > kSortChunk + vehicles.used / 4;
}

void sort_slots(const Layout& layout, Roads& roads, std::vector<Slot>& waiting) {
    // The next step fills these anew, and until then their memory serves the sorter.
    roads.vehicles.old_odometers = SlotColumn<float>();
    roads.vehicles.old_speeds = SlotColumn<float>();
    SlotSorter(layout, roads).run(waiting);
    roads.sorted_at = roads.clock;
    roads.misplaced = 0;
}

}  // namespace throng::driving
