// Walkers against measured people and the RiMEA cases. These print the table in docs/crowds.md.
#include "crowd/experiments.hpp"

namespace throng::test {
namespace {

void check_corridor_speeds(Trial trial) {
    for (const auto& [density, measured] : kCorridorSpeeds) {
        const double speed = corridor_speed(density, trial);
        report(fmt::format("corridor speed at {:.2f} /m², m/s (people: {:.2f})", density, measured), speed);
        CHECK(speed == Approx(measured).margin(0.2));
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
    check_corridor_speeds({});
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
        check_corridor_speeds(trial);
        check_bottlenecks({0.5, 0.6, 0.8, 1, 1.5, 3}, 1.06, trial);
        check_bottlenecks({0.8, 3}, 0, trial);
        check_counterflow(3, trial);
    }
}

TEST_CASE("RiMEA 1: a walker keeps its speed down a corridor", "[validation]") {
    const WalkerSetup setup{
        .crowds = {{.area = rectangle({0.9, 0.9}, {1.1, 1.1}), .count = 1, .goals = {"end"}}},
        .goals = {{"end", rectangle({41, 0}, {43, 2})}}};
    WalkerRun run(field(43, 2), {.speed = 1.33F, .spread = 0}, 1.0 / 60, setup);
    run_until_empty(run, 60);
    const Trip trip = run.trips.at(0);
    report("RiMEA 1: 40 m at 1.33 m/s, s", trip.arrive - trip.depart);
    CHECK(trip.arrive - trip.depart == Approx(40 / 1.33).margin(0.5));
    CHECK(trip.distance == Approx(40).margin(0.15));
    CHECK(trip.time_lost < 0.5);
}

TEST_CASE("RiMEA 6: twenty walkers round a corner without touching a wall", "[validation]") {
    World world = field(14, 14);
    add_wall(world, {{0, 1}, {12, 1}, {12, 14}});
    add_wall(world, {{0, 3}, {10, 3}, {10, 14}});
    const WalkerSetup setup{
        .crowds = {{.area = rectangle({0, 1.3}, {6, 2.7}), .count = 20, .goals = {"end"}}},
        .goals = {{"end", rectangle({10, 13}, {12, 14})}}};
    WalkerRun run(world, {}, 1.0 / 60, setup);
    double least_gap = 1;
    while (!run.system.finished() && run.tick.time < 60) {
        run.run_checked(run.tick.dt);
        for (const Body& body : run.bodies()) {
            for (const Wall& wall : world.obstacles.placed_walls())
                least_gap =
                    std::min(least_gap, distance_to_segment(body.centre, wall.a, wall.b) - body.width / 2);
        }
    }
    report("RiMEA 6: least gap to a wall round a corner, mm", 1000 * least_gap);
    CHECK(run.trips.size() == 20);
    CHECK(least_gap > 0.001);
}

TEST_CASE("RiMEA 9: half the exits take twice the time", "[validation]") {
    const double four = evacuation_seconds(4, {});
    const double two = evacuation_seconds(2, {});
    report("RiMEA 9: 1,000 leave by four doors of 1 m, s", four);
    report("RiMEA 9: by two, s", two);
    CHECK(two / four == Approx(2).margin(0.4));
    CHECK(1000 / (2 * two) >= 1.7);
}

}  // namespace throng::test
