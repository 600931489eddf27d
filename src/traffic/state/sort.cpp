// Sorting the slots by place.
#include <cstring>
#include <numeric>

#include "core/parallel.hpp"
#include "traffic/state/roads.hpp"

namespace throng::driving {
namespace {

constexpr size_t kSortChunk = 1024;
constexpr size_t kClusterChunk = 128;
/// Words that the sorter may take, however few the slots are. For more it would wait for fresh pages.
constexpr size_t kLeastSpare = 64'000;

template <size_t Stride, size_t Width>
void collect(const std::byte* bytes, const Slot* old_slots, Chunk chunk, uint32_t* words) {
    for (size_t slot = chunk.begin; slot < chunk.end; ++slot)
        std::memcpy(words + slot, bytes + old_slots[slot] * Stride, Width);
}

template <size_t Stride, size_t Width>
void put_back(const uint32_t* words, Chunk chunk, std::byte* bytes) {
    for (size_t slot = chunk.begin; slot < chunk.end; ++slot)
        std::memcpy(bytes + slot * Stride, words + slot, Width);
}

/// At most four bytes of each value of a column.
struct Strip {
    std::byte* bytes = nullptr;
    void (*collect)(const std::byte* bytes, const Slot* old_slots, Chunk chunk, uint32_t* words) = nullptr;
    void (*put_back)(const uint32_t* words, Chunk chunk, std::byte* bytes) = nullptr;
};

class SlotSorter {
public:
    SlotSorter(const Layout& layout, Roads& roads)
        : layout_(layout), roads_(roads), vehicles_(roads.vehicles) {
        new_slots_.reserve(std::max<size_t>(vehicles_.used, kLeastSpare));
        new_slots_.resize(vehicles_.used, kNobody);
    }

    void run(std::vector<Slot>& waiting) {
        number_slots(waiting);
        parallel_each(roads_.clusters.size(), kClusterChunk, [&](size_t index) { restate_cluster(index); });
        parallel_each(vehicles_.used, kSortChunk, [&](size_t slot) { restate_vehicle(slot); });
        std::vector<Slot>& slot_of = vehicles_.slot_of;
        parallel_each(slot_of.size(), 8 * kSortChunk,
                      [&](size_t id) { slot_of[id] = new_slots_[slot_of[id]]; });
        for (Slot& slot : roads_.heirs) slot = new_slots_[slot];
        std::erase(roads_.heirs, kNobody);
        for (Slot& slot : waiting) slot = new_slots_[slot];

        vehicles_.used = old_slots_.size();
        vehicles_.gone = 0;
        permute_columns();
        vehicles_.for_each_column([&](const char* /*name*/, auto& column, auto empty) {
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
        std::vector<Slot> others;
        for_each_off_lane(roads_, [&](Slot slot) { others.push_back(slot); });
        others.insert(others.end(), waiting.begin(), waiting.end());
        old_slots_.resize(firsts.back() + others.size());
        const auto number = [&](Slot slot, Slot& next) {
            old_slots_[next] = slot;
            new_slots_[slot] = next++;
        };
        for (const Slot slot : others) number(slot, firsts.back());
        parallel_chunks(layout_.approaches.size(), kSortChunk, [&](Chunk chunk) {
            Slot next = firsts[chunk.index];
            for_each_lane(chunk, [&](const LaneState& lane) {
                for (Slot slot = lane.first; slot != kNobody; slot = vehicles_[slot].follower)
                    number(slot, next);
            });
        });
    }

    void restate_cluster(uint32_t index) {
        const LargeVector<float>& odometers = vehicles_.odometers;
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
        if (vehicles_.is(slot, Flag::Absent)) return;
        const float driven = vehicles_.odometers[slot];
        Vehicle& vehicle = vehicles_[slot];
        vehicle.origin -= driven;
        vehicle.leader = new_slots_[vehicle.leader];
        vehicle.follower = new_slots_[vehicle.follower];
        for (LargeVector<float>* marks :
             {&vehicles_.stop_marks, &vehicles_.slow_marks, &vehicles_.triggers}) {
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

    /// The values pass through `new_slots_`, which is done with, as many strips at a time as fit. A second
    /// copy of a million records would be a fifth of all the memory that they take.
    void permute_columns() {
        std::vector<Strip> strips;
        vehicles_.for_each_column([&](const char* /*name*/, auto& column, auto empty) {
            constexpr size_t kWidth = std::min(sizeof empty, sizeof(Slot));
            for (size_t offset = 0; offset < sizeof empty; offset += kWidth) {
                strips.push_back({reinterpret_cast<std::byte*>(column.data()) + offset,
                                  collect<sizeof empty, kWidth>, put_back<sizeof empty, kWidth>});
            }
        });
        const size_t slots = old_slots_.size();
        const size_t at_once = std::min(strips.size(), new_slots_.capacity() / slots);
        new_slots_.resize(at_once * slots);
        for (size_t first = 0; first < strips.size(); first += at_once) {
            const std::span some = std::span(strips).subspan(first, std::min(at_once, strips.size() - first));
            parallel_chunks(slots, kSortChunk, [&](Chunk chunk) {
                for (size_t i = 0; i < some.size(); ++i)
                    some[i].collect(some[i].bytes, old_slots_.data(), chunk, &new_slots_[i * slots]);
            });
            parallel_chunks(slots, kSortChunk, [&](Chunk chunk) {
                for (size_t i = 0; i < some.size(); ++i)
                    some[i].put_back(&new_slots_[i * slots], chunk, some[i].bytes);
            });
        }
    }

    const Layout& layout_;
    Roads& roads_;
    Vehicles& vehicles_;
    LargeVector<Slot> new_slots_;  ///< by old slot
    LargeVector<Slot> old_slots_;  ///< by new slot
};

}  // namespace

bool is_time_to_sort(const Roads& roads) {
    constexpr double kLongestUnsorted = 60;  // s, so that the odometers keep their digits
    constexpr size_t kFew = 4096;
    // A new vehicle lies among those of other threads, which costs little until they get to junctions.
    constexpr double kCostOfNew = 60;
    const Vehicles& vehicles = roads.vehicles;
    const double new_share = 1 - static_cast<double>(roads.sorted_slots) / vehicles.used;
    const double disorder = static_cast<double>(roads.misplaced) * (1 + kCostOfNew * new_share * new_share);
    return roads.clock >= roads.sorted_at + kLongestUnsorted || disorder > kFew + vehicles.used * 1.5 ||
           vehicles.gone > kFew + vehicles.used / 4;
}

void sort_slots(const Layout& layout, Roads& roads, std::vector<Slot>& waiting) {
    if (roads.vehicles.used > kLeastSpare) {
        // The next step fills these anew, and until then their memory serves the sorter.
        roads.vehicles.old_odometers = LargeVector<float>();
        roads.vehicles.old_speeds = LargeVector<float>();
    }
    SlotSorter(layout, roads).run(waiting);
    roads.sorted_at = roads.clock;
    roads.districts.clear();
    roads.misplaced = 0;
    roads.sorted_slots = roads.vehicles.used;
}

}  // namespace throng::driving
