// oneTBB loops, in the caller's arena. Chunks are cut by size alone, never by the number of threads, so
// results gathered chunk by chunk are the same on any number of them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "core/function_ref.hpp"

namespace throng {

struct Chunk {
    size_t index;  ///< from 0 to chunk_count(): where this chunk keeps its own results
    size_t begin;
    size_t end;
};

constexpr size_t chunk_count(size_t count, size_t chunk_size) {
    return (count + chunk_size - 1) / chunk_size;
}

/// Covers [0, count) with chunks of `chunk_size`. A single chunk runs in place, with no task.
void parallel_chunks(size_t count, size_t chunk_size, FunctionRef<void(Chunk)> body);

template <class Body>
void parallel_each(size_t count, size_t chunk_size, const Body& body) {
    parallel_chunks(count, chunk_size, [&](Chunk chunk) {
        for (size_t i = chunk.begin; i < chunk.end; ++i) body(i);
    });
}

/// For loops that come back to the same data in every step. Each thread gets the same share of [0, count)
/// each time, in runs of `at_once` at most, and takes from another's only where that is more than a run
/// behind. The runs thus depend on the threads, and no result may depend on them.
void parallel_shares(size_t count, size_t at_once, FunctionRef<void(size_t begin, size_t end)> body);

/// Appends what the chunks of a loop have found, in their order.
template <class Item>
void append_parts(std::vector<Item>& all, const std::vector<std::vector<Item>>& parts) {
    constexpr size_t kItemsWorthTasks = 2048;
    std::vector<size_t> starts{all.size()};
    for (const std::vector<Item>& part : parts) starts.push_back(starts.back() + part.size());
    all.resize(starts.back());
    const size_t chunk_size = starts.back() - starts.front() < kItemsWorthTasks ? parts.size() + 1 : 1;
    parallel_each(parts.size(), chunk_size,
                  [&](size_t n) { std::ranges::copy(parts[n], all.data() + starts[n]); });
}

/// Sorts chunks, and then merges them two by two. What is in order already costs only a look.
template <class Item, class Key>
void parallel_stable_sort(std::vector<Item>& items, size_t chunk_size, const Key& key) {
    const auto at = [&](size_t index) { return items.begin() + static_cast<ptrdiff_t>(index); };
    parallel_chunks(items.size(), chunk_size, [&](Chunk chunk) {
        if (!std::ranges::is_sorted(at(chunk.begin), at(chunk.end), {}, key))
            std::ranges::stable_sort(at(chunk.begin), at(chunk.end), {}, key);
    });
    for (size_t sorted = chunk_size; sorted < items.size(); sorted *= 2) {
        parallel_chunks(items.size(), 2 * sorted, [&](Chunk pair) {
            const auto middle = at(std::min(pair.begin + sorted, pair.end));
            if (middle != at(pair.end) && !std::ranges::is_sorted(middle - 1, middle + 1, {}, key))
                std::ranges::inplace_merge(at(pair.begin), middle, at(pair.end), {}, key);
        });
    }
}

/// For whole jobs of like size, such as worlds to step. If there is one for each thread, their own loops run
/// in place.
void parallel_jobs(size_t count, FunctionRef<void(size_t)> job);

/// For oneTBB's other algorithms: like the loops here, `work` is out of reach of the cancellation of any task
/// group that the caller runs in.
void without_cancellation(FunctionRef<void()> work);

/// Runs `work` in an arena of exactly `threads` threads, even beyond the cores; 0 takes one a core.
void with_threads(int threads, FunctionRef<void()> work);

/// The size of the present arena, and this thread's place in it: for scratch that is kept per thread.
int thread_count();
int thread_index();

/// The wall time that the calling thread has spent in parallel loops of two chunks or more. The rest of a
/// step is its serial share.
double parallel_seconds();

}  // namespace throng
