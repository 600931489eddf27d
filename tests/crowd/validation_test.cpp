// Walkers against measured people. These print the table in docs/crowds.md.
#include "crowd/experiments.hpp"

namespace throng::test {
namespace {

void check_corridor_speeds(Trial trial, double margin) {
    for (const auto& [density, measured] : kCorridorSpeeds) {
        const double speed = corridor_speed(density, trial);
        report(fmt::format("corridor speed at {:.2f} /m², m/s (people: {:.2f})", density, measured), speed);
        CHECK(speed == Approx(measured).margin(margin));
    }
}

void check_bottlenecks(const std::vector<double>& widths, double length, Trial trial) {
    for (const double width : widths) {
        const double flow = bottleneck_flow(width, length, trial);
        report(fmt::format("bottleneck {} m wide and {} m long, persons/(m s)", width, length), flow);
        CHECK(flow >= 1.7);
        CHECK(flow <= 2.6);
    }
}

void check_counterflow(double width, Trial trial) {
    const Counterflow flow = counterflow(width, 1, trial);
    report(fmt::format("counterflow {} m wide at 1 /m², m/s", width), flow.speed);
    report("  share of those in line that go the same way, at first", flow.order_before);
    report("  and after a minute", flow.order_after);
    CHECK(flow.speed > 0.8);
    CHECK(flow.order_before < 0.6);
    CHECK(flow.order_after > 0.85);
}

}  // namespace

TEST_CASE("walkers slow with the density as people do", "[validation]") {
    check_corridor_speeds({}, 0.1);
}

TEST_CASE("bottlenecks pass as many walkers as they do people", "[validation]") {
    check_bottlenecks({0.5, 0.8, 1.2, 2, 3}, 1.06, {});
    check_bottlenecks({0.5, 1}, 0, {});
}

TEST_CASE("counterflow forms lanes and does not lock", "[validation]") {
    for (const double width : {2.0, 4.0}) check_counterflow(width, {});
}

TEST_CASE("the validation holds for other seeds and steps", "[.long]") {
    for (uint64_t seed = 2; seed < 8; ++seed) {
        const Trial trial{std::array{1.0 / 60, 0.05, 0.1}[seed % 3], seed};
        CAPTURE(trial.dt, trial.seed);
        check_corridor_speeds(trial, 0.12);
        check_bottlenecks({0.5, 0.6, 0.8, 1, 1.5, 3}, 1.06, trial);
        check_bottlenecks({0.8, 3}, 0, trial);
        check_counterflow(3, trial);
    }
}

}  // namespace throng::test
