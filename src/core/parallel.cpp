#include "core/parallel.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>

#include "core/tick.hpp"

namespace throng {
namespace {

thread_local double seconds_in_loops = 0;

}  // namespace

void parallel_chunks(size_t count, size_t chunk_size, FunctionRef<void(Chunk)> body) {
    const size_t chunks = chunk_count(count, chunk_size);
    const auto run = [&](size_t index) {
        body({index, index * chunk_size, std::min(count, (index + 1) * chunk_size)});
    };
    if (chunks == 1) run(0);
    if (chunks <= 1) return;
    const double before = seconds_in_loops;  // a nested loop must not count twice
    const double seconds = seconds_of([&] { tbb::parallel_for(size_t{0}, chunks, run); });
    seconds_in_loops = before + seconds;
}

double parallel_seconds() {
    return seconds_in_loops;
}

void with_threads(int threads, FunctionRef<void()> work) {
    const int cores = tbb::info::default_concurrency();
    const int wanted = threads > 0 ? threads : cores;
    const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, std::max(wanted, cores));
    tbb::task_arena(wanted).execute(work);
}

int thread_count() {
    return tbb::this_task_arena::max_concurrency();
}

int thread_index() {
    return std::max(0, tbb::this_task_arena::current_thread_index());
}

}  // namespace throng
