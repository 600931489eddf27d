#include "core/parallel.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include <algorithm>
#include <utility>

#include "core/tick.hpp"

namespace throng {
namespace {

thread_local double seconds_in_loops = 0;
thread_local bool loops_run_in_place = false;

class InPlace {
public:
    explicit InPlace(bool on) : before_(std::exchange(loops_run_in_place, on)) {}
    InPlace(const InPlace&) = delete;
    InPlace& operator=(const InPlace&) = delete;
    ~InPlace() { loops_run_in_place = before_; }

private:
    bool before_;
};

}  // namespace

void parallel_chunks(size_t count, size_t chunk_size, FunctionRef<void(Chunk)> body) {
    const size_t chunks = chunk_count(count, chunk_size);
    const auto run = [&](size_t index) {
        body({index, index * chunk_size, std::min(count, (index + 1) * chunk_size)});
    };
    if (chunks <= 1 || loops_run_in_place) {
        for (size_t index = 0; index < chunks; ++index) run(index);
        return;
    }
    // A loop that a host's cancellation could reach would return with a part of its work undone.
    tbb::task_group_context own(tbb::task_group_context::isolated);
    const double before = seconds_in_loops;  // a nested loop must not count twice
    const double seconds = seconds_of([&] { tbb::parallel_for(size_t{0}, chunks, run, own); });
    seconds_in_loops = before + seconds;
}

void parallel_jobs(size_t count, FunctionRef<void(size_t)> job) {
    const bool fills_threads = count >= static_cast<size_t>(thread_count());
    parallel_each(count, 1, [&](size_t index) {
        const InPlace in_place(fills_threads);
        job(index);
    });
}

void without_cancellation(FunctionRef<void()> work) {
    tbb::task_group_context own(tbb::task_group_context::isolated);
    tbb::task_group(own).run_and_wait(work);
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
