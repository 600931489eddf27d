#include "core/parallel.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include <algorithm>
#include <atomic>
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

/// What is left of one thread's share. Its owner takes from the front, and the others from the back.
class alignas(64) Share {
public:
    struct Run {
        uint32_t begin = 0;
        uint32_t end = 0;
    };

    void set(Run run) { left_.store(run, std::memory_order_relaxed); }

    /// Both return an empty run if there is no more to take.
    Run take_front(uint32_t most) {
        for (Run left = left_.load(std::memory_order_relaxed);;) {
            const uint32_t end = left.begin + std::min(most, left.end - left.begin);
            if (left_.compare_exchange_weak(left, {end, left.end})) return {left.begin, end};
        }
    }
    Run take_back(uint32_t most) {
        for (Run left = left_.load(std::memory_order_relaxed); left.end - left.begin > most;) {
            const uint32_t begin = left.end - std::min(most, (left.end - left.begin) / 2);
            if (left_.compare_exchange_weak(left, {left.begin, begin})) return {begin, left.end};
        }
        return {};
    }

private:
    std::atomic<Run> left_;
};

template <class Body, class Partitioner>
void run_tasks(size_t tasks, const Body& body, const Partitioner& partitioner) {
    // A loop that a host's cancellation could reach would return with a part of its work undone.
    tbb::task_group_context own(tbb::task_group_context::isolated);
    const double before = seconds_in_loops;  // a nested loop must not count twice
    const double seconds = seconds_of([&] { tbb::parallel_for(size_t{0}, tasks, body, partitioner, own); });
    seconds_in_loops = before + seconds;
}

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
    run_tasks(chunks, run, tbb::auto_partitioner());
}

void parallel_shares(size_t count, size_t at_once, FunctionRef<void(size_t begin, size_t end)> body) {
    if (count <= 1 || loops_run_in_place) {
        for (size_t begin = 0; begin < count; begin += at_once) body(begin, std::min(begin + at_once, count));
        return;
    }
    const size_t threads = std::min<size_t>(thread_count(), count);
    std::vector<Share> shares(threads);
    const auto start_of = [&](size_t share) { return static_cast<uint32_t>(count * share / threads); };
    for (size_t share = 0; share < threads; ++share)
        shares[share].set({start_of(share), start_of(share + 1)});
    const auto most = static_cast<uint32_t>(std::min(at_once, count));
    const auto work = [&](Share::Run run) {
        if (run.begin != run.end) body(run.begin, run.end);
        return run.begin != run.end;
    };
    const auto work_from = [&](size_t own) {
        while (work(shares[own].take_front(most))) continue;
        for (size_t step = 1; step < threads; ++step) {
            while (work(shares[(own + threads - step) % threads].take_back(most))) continue;
        }
    };
    run_tasks(threads, work_from, tbb::static_partitioner());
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
