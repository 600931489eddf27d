// The roads or junctions that have work to do, so that the others cost one bit each.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "core/archive.hpp"
#include "core/parallel.hpp"

namespace throng::driving {

class ActiveSet {
public:
    void reset(size_t count) { words_.assign(chunk_count(count, kBits), 0); }
    size_t capacity() const { return words_.size() * kBits; }

    /// From any thread, but not while `keep_if` runs.
    void add(uint32_t index) {
        const std::atomic_ref word(words_[index / kBits]);
        const uint64_t bit = uint64_t{1} << (index % kBits);
        if ((word.load(std::memory_order_relaxed) & bit) == 0) word.fetch_or(bit, std::memory_order_relaxed);
    }

    /// Visits the members in parallel, as `visit(index, thread)`, and drops those for which it returns false.
    /// Each few of them go to `fetch(members, thread)` first, so that their cache misses can overlap.
    template <class Fetch, class Visit>
    void keep_if(const Fetch& fetch, const Visit& visit) {
        parallel_chunks(words_.size(), words_per_chunk(), [&](Chunk chunk) {
            const int thread = thread_index();
            std::array<uint32_t, kBits + kBatch> members;
            for (size_t word = chunk.begin; word < chunk.end;) {
                size_t count = 0;
                for (; word < chunk.end && count < kBatch; ++word)
                    for_bits(words_[word], word, [&](uint32_t index) { members[count++] = index; });
                for (size_t first = 0; first < count; first += kBatch) {
                    const std::span<const uint32_t> batch(&members[first], std::min(kBatch, count - first));
                    if (vehicles_ >= kVehiclesBeyondCache) fetch(batch, thread);
                    for (const uint32_t index : batch) {
                        if (!visit(index, thread)) words_[index / kBits] &= ~(uint64_t{1} << (index % kBits));
                    }
                }
            }
        });
    }
    template <class Visit>
    void keep_if(const Visit& visit) {
        keep_if([](std::span<const uint32_t> /*members*/, int /*thread*/) {}, visit);
    }

    template <class Visit>
    void for_each(const Visit& visit) const {
        for (size_t word = 0; word < words_.size(); ++word) for_bits(words_[word], word, visit);
    }

    /// Work too small to be worth a task runs as one chunk.
    void expect_work(size_t vehicles) { vehicles_ = vehicles; }

    void transfer(Archive& archive) { archive("words", words_); }

private:
    static constexpr size_t kBits = 64;
    static constexpr size_t kBatch = 16;
    static constexpr size_t kVehiclesWorthTasks = 400;
    static constexpr size_t kVehiclesBeyondCache = 3000;

    size_t words_per_chunk() const {
        return 1 + (vehicles_ < kVehiclesWorthTasks ? words_.size() : words_.size() / 1024);
    }

    template <class Visit>
    static void for_bits(uint64_t bits, size_t word, const Visit& visit) {
        for (; bits != 0; bits &= bits - 1)
            visit(static_cast<uint32_t>(word * kBits + std::countr_zero(bits)));
    }

    std::vector<uint64_t> words_;
    size_t vehicles_ = 0;
};

}  // namespace throng::driving
