#include "view/window/runner.hpp"

#include <future>

#include "io/input.hpp"
#include "support/catch.hpp"

using namespace throng;

namespace {

Scenario small_ring() {
    return load_input("ring", {{{{"traffic.vehicles", 5.0}, "--vehicles 5"}}});
}

const WaveHardware& cpu_waves() {
    static const WaveHardware kHardware{.backend = WaveBackend::Cpu};
    return kHardware;
}

void read_until(ui::Runner& runner, ui::Report& report, FunctionRef<bool()> holds) {
    while (!(runner.take_report(report) && holds())) {
        if (const std::exception_ptr failure = runner.peek_news().failure) std::rethrow_exception(failure);
        std::this_thread::yield();
    }
}

std::unique_ptr<ui::Run> run_small_ring(const LoadProgress& /*progress*/, const WaveHardware& hardware) {
    return std::make_unique<ui::Run>(small_ring(), hardware);
}

}  // namespace

TEST_CASE("the run does not depend on the speed, on pauses or on how often it is looked at") {
    ui::Runner runner(run_small_ring, {1, cpu_waves(), [] {}}, {});
    ui::Report report;
    for (const double speed : {4.0, ui::kSpeeds.back(), 16.0}) {
        runner.steer(speed, {});
        const uint64_t target = report.tick.step + 20;
        read_until(runner, report, [&] { return report.tick.step >= target; });
        runner.steer(0, {});
    }
    runner.seek(10);
    runner.seek(45);
    uint64_t hash = 0;
    runner.post([&](ui::Run& run) { hash = run.simulation().hash(); });
    read_until(runner, report, [&] { return runner.has_done_all(report); });

    Simulation straight(small_ring(), cpu_waves());
    for (int step = 0; step < 45; ++step) straight.step();
    CHECK(report.tick.step == 45);
    CHECK(hash == straight.hash());
}

TEST_CASE("no call waits for the thread, and a job that fails becomes a notice") {
    ui::Runner runner(run_small_ring, {1, cpu_waves(), [] {}}, {});
    ui::Report report;
    read_until(runner, report, [] { return true; });
    std::promise<void> begun;
    std::promise<void> release;
    runner.post([&](ui::Run& /*held up*/) {
        begun.set_value();
        release.get_future().wait();
    });
    begun.get_future().wait();

    // Any of these would hang here if it did wait.
    runner.post([](ui::Run& run) { run.apply(SetParam{"dt", -1.0}); }, [] {});
    runner.steer(1, {});
    runner.take_report(report);
    CHECK_FALSE(runner.has_done_all(report));

    release.set_value();
    read_until(runner, report, [&] { return runner.has_done_all(report); });
    const ui::RunnerNews news = runner.take_news();
    CHECK(news.follow_ups.empty());
    REQUIRE(news.notices.size() == 1);
    CHECK_THAT(news.notices[0].text, mentions("out of range"));
}

TEST_CASE("a change after rewinding does not leave a key held that has been let go") {
    ui::Run run(load_input("field", {{{{"player.at", Point(200)}, "--set"}}}), cpu_waves());
    const auto run_on = [&](int steps) {
        for (int step = 0; step < steps; ++step) run.step();
    };
    run.apply(PlayerCommand(PressPedals{1, 0}));
    run_on(60);
    run.apply(PlayerCommand(PressPedals{}));
    run_on(10);
    run.timeline().seek(30);
    const double speed = run.simulation().player().speed();
    run.apply(SetParam{"boids.sight", 3.0});
    run_on(60);
    CHECK(run.simulation().player().speed() < speed);
}
