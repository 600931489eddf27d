#include "core/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <thread>

#include "core/random.hpp"
#include "support/catch.hpp"

namespace throng {
namespace {

TEST_CASE("a parallel loop visits each item once, in an arena of the size asked for") {
    const int threads = GENERATE(1, 7);
    const size_t count = GENERATE(0U, 1U, 64U, 1001U);
    std::vector<int> visits(count);
    with_threads(threads, [&] {
        CHECK(thread_count() == threads);
        parallel_each(count, 64, [&](size_t i) { ++visits[i]; });
    });
    CHECK(visits == std::vector(count, 1));
}

TEST_CASE("the first draws of neighbouring agents and steps are uniform and unrelated") {
    constexpr uint64_t kDraws = 100'000;
    double sum = 0;
    double with_next_agent = 0;
    double with_next_step = 0;
    double normal_squares = 0;
    for (uint64_t agent = 0; agent < kDraws; ++agent) {
        const double draw = Random(1, "test", agent, 0).uniform(-1, 1);
        sum += draw;
        with_next_agent += draw * Random(1, "test", agent + 1, 0).uniform(-1, 1);
        with_next_step += draw * Random(1, "test", agent, 1).uniform(-1, 1);
        normal_squares += std::pow(Random(1, "normal", agent).normal(), 2);
    }
    // Each bound is about four standard errors.
    CHECK(std::abs(sum / kDraws) < 0.008);
    CHECK(std::abs(with_next_agent / kDraws) < 0.005);
    CHECK(std::abs(with_next_step / kDraws) < 0.005);
    CHECK(normal_squares / kDraws == Approx(1).margin(0.02));
}

}  // namespace
TEST_CASE("the parallel stable sort gives what the standard one does") {
    const size_t count = GENERATE(0, 1, 7, 8, 9, 100, 1000);
    Random random(1, "test sort");
    std::vector<std::pair<uint64_t, size_t>> items;
    items.reserve(count);
    // With a rise, most chunks are in order already, and most of their neighbours too.
    const size_t rise = GENERATE(0, 15);
    for (size_t n = 0; n < count; ++n) items.emplace_back(rise * n + random.below(20), n);
    auto expected = items;
    std::ranges::sort(expected);
    with_threads(3, [&] { parallel_stable_sort(items, 8, &std::pair<uint64_t, size_t>::first); });
    CHECK(items == expected);
}

TEST_CASE("shares cover each index once, in runs of at most the given length, however uneven the work") {
    const int threads = GENERATE(1, 2, 3, 7);
    const size_t count = GENERATE(0, 1, 2, 5, 1000);
    const size_t at_once = GENERATE(1, 4, 5000);
    CAPTURE(threads, count, at_once);
    std::vector<std::atomic<int>> visits(count);
    std::atomic<int> bad_runs = 0;
    with_threads(threads, [&] {
        parallel_shares(count, at_once, [&](size_t begin, size_t end) {
            bad_runs += begin >= end || end - begin > at_once ? 1 : 0;
            // The first share lags, so that the others take from it.
            if (begin < count / 20) std::this_thread::sleep_for(std::chrono::microseconds(100));
            for (size_t index = begin; index < end; ++index) ++visits[index];
        });
    });
    CHECK(bad_runs == 0);
    CHECK(std::ranges::all_of(visits, [](int seen) { return seen == 1; }));
}

}  // namespace throng
