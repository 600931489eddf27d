// RiMEA's sixteen cases, as they ship, each on three seeds. These print the table in docs/crowds.md.
#include <map>

#include "support/catch.hpp"
#include "support/runs.hpp"

namespace throng::test {
namespace {

struct Journey : Trip, WalkerTripDetail {
    double seconds() const { return arrive - depart; }
};

class Rimea {
public:
    Rimea(int number, int seed, std::vector<SetParam> settings = {})
        : number_(number), simulation_([&] {
              settings.push_back({"seed", static_cast<double>(seed)});
              return on_the_cpu(fmt::format("rimea-{:02}", number), settings);
          }()) {}

    /// Until all are out, or the scene's time is up. Every step of the first `checked` seconds is checked.
    Rimea& run(double checked = 5) {
        const double end = simulation_.params().seconds > 0 ? simulation_.params().seconds : 600;
        while (simulation_.tick().time < end && !simulation_.walkers().finished()) step(checked);
        CHECK_THAT(simulation_.take_warnings(), Catch::Matchers::Equals(Messages()));
        return *this;
    }
    void step(double checked) {
        simulation_.step();
        Messages violations;
        if (simulation_.tick().time < checked) simulation_.check(violations);
        if (!violations.empty()) FAIL(violations.front());
        const Walkers& walkers = simulation_.walkers();
        for (size_t n = 0; n < walkers.trips().size(); ++n)
            journeys.push_back({walkers.trips()[n], walkers.trip_details()[n]});
    }

    const Simulation& simulation() const { return simulation_; }
    double figure(const std::string& name) const { return figure_of(simulation_, "walkers." + name); }
    /// s at which the last of a crowd arrived, all of whom must have.
    double out(std::string_view crowd) const {
        REQUIRE(simulation_.walkers().finished());
        double last = 0;
        for (const Journey& journey : journeys) last = journey.crowd == crowd ? journey.arrive : last;
        REQUIRE(last > 0);
        return last;
    }
    double report(std::string_view what, double value) const {
        fmt::print("RiMEA {:<2} seed {}  {:<44}{:8.2f}\n", number_, simulation_.params().seed, what, value);
        return value;
    }

    std::vector<Journey> journeys;

private:
    int number_;
    Simulation simulation_;
};

int any_seed() {
    return GENERATE(1, 2, 3);
}

}  // namespace

TEST_CASE("RiMEA 1: a walker keeps its speed down a corridor", "[rimea]") {
    Rimea test(1, any_seed());
    CHECK(test.report("40 m, s", test.run().out("crowd 1")) == Approx(40 / 1.33).margin(0.5));
}

TEST_CASE("RiMEA 2 and 3: a walker keeps its speed up and down a stair", "[rimea]") {
    const auto [number, speed] = GENERATE(std::pair(2, 0.61), std::pair(3, 0.69));
    Rimea test(number, any_seed());
    CHECK(test.report("the stair and 1 m, s", test.run(60).out("crowd 1")) ==
          Approx(8.66 / speed + 1 / 1.34).epsilon(0.03));
}

TEST_CASE("RiMEA 4: speed falls with the density, and the flow has one peak", "[rimea]") {
    Rimea test(4, any_seed());
    test.run(1);
    std::vector<double> speeds;
    std::vector<double> flows;
    for (const double density : {0.5, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0}) {
        speeds.push_back(test.report(fmt::format("at {} /m², m/s", density),
                                     test.figure(fmt::format("areas.{}.speed", density))));
        flows.push_back(density * speeds.back());
    }
    CHECK(std::ranges::is_sorted(speeds, std::greater{}));
    CHECK(speeds.front() > 1.2);
    CHECK(speeds.back() < 0.2);
    CHECK(std::ranges::max(flows) == std::max(flows[1], flows[2]));
    CHECK(std::ranges::max(flows) == Approx(1.4).margin(0.3));
}

TEST_CASE("RiMEA 5: each walker sets off at its own time", "[rimea]") {
    Rimea test(5, any_seed());
    // Before its time, a walker may shuffle aside for another. It has set off when it is a metre away.
    std::map<uint32_t, Point> starts;
    std::map<uint32_t, double> set_off;
    while (!test.simulation().walkers().finished() && test.simulation().tick().time < 200) {
        for (const Body& body : bodies_of(test.simulation(), AgentKind::Walker)) {
            if (glm::distance(body.centre, starts.emplace(body.id, body.centre).first->second) > 1)
                set_off.emplace(body.id, test.simulation().tick().time);
        }
        test.step(0);
    }
    REQUIRE(test.journeys.size() == 10);
    double latest = 0;
    for (const Journey& journey : test.journeys) {
        CHECK(journey.depart == Approx(55).margin(45));
        CHECK(set_off.at(journey.id) > journey.depart);
        latest = std::max(latest, set_off.at(journey.id) - journey.depart);
    }
    CHECK(test.report("longest for the first metre, s", latest) < 2);
    CHECK(test.journeys.back().depart - test.journeys.front().depart > 30);
}

TEST_CASE("RiMEA 6: twenty walkers round a corner and pass through no wall", "[rimea]") {
    Rimea test(6, any_seed());
    test.report("all round, s", test.run(600).out("crowd 1"));
    CHECK(test.journeys.size() == 20);
}

TEST_CASE("RiMEA 7: speeds follow the table of ages", "[rimea]") {
    const std::map<std::string, double> speeds{{"age 20", 1.62}, {"age 30", 1.54}, {"age 40", 1.48},
                                               {"age 50", 1.41}, {"age 60", 1.27}, {"age 70", 1.07}};
    Rimea test(7, any_seed());
    REQUIRE(test.run().journeys.size() == 50);
    double worst = 0;
    for (const Journey& it : test.journeys)
        worst = std::max(worst, std::abs(it.distance / it.seconds() - speeds.at(it.crowd)));
    CHECK(test.report("furthest from the middle of its range, m/s", worst) < 0.04);
}

TEST_CASE("RiMEA 8: three storeys empty sooner as people walk faster", "[rimea]") {
    const int seed = any_seed();
    std::vector<double> times;
    for (const double speed : {0.8, 1.34, 1.8}) {
        Rimea test(8, seed, {{"walkers.speed", speed}});
        times.push_back(
            test.report(fmt::format("at {} m/s, s", speed), test.run(40).figure("out_all_seconds")));
        CHECK(test.out("floor 0") < test.out("floor 2"));
    }
    CHECK(times[0] > 1.1 * times[1]);
    CHECK(times[1] > 1.1 * times[2]);
}

TEST_CASE("RiMEA 9: half the exits take twice the time", "[rimea]") {
    Rimea test(9, any_seed());
    const double four = test.report("four doors, s", test.run().out("four doors"));
    const double two = test.report("two doors, s", test.out("two doors"));
    CHECK(two / four == Approx(2).margin(0.25));
    CHECK(1000 / (2 * two) >= 1.7);
}

TEST_CASE("RiMEA 10: everyone takes the exit that was assigned", "[rimea]") {
    Rimea test(10, any_seed());
    REQUIRE(test.run().journeys.size() == 23);
    for (const Journey& journey : test.journeys) {
        const int room = std::stoi(journey.crowd.substr(5));
        CHECK(journey.goal == (room == 5 || room == 6 || room >= 11 ? "secondary" : "main"));
    }
    test.report("all out, s", test.figure("out_all_seconds"));
}

TEST_CASE("RiMEA 11: most take the nearer exit, and some the other", "[rimea]") {
    Rimea test(11, any_seed());
    REQUIRE(test.run().journeys.size() == 1000);
    const auto far = std::ranges::count(test.journeys, "far", &Journey::goal);
    CHECK(test.report("take the further exit", static_cast<double>(far)) > 200);
    CHECK(far < 500);
}

TEST_CASE("RiMEA 12: only the first of two bottlenecks has a queue, and a wider or shorter one passes more",
          "[rimea]") {
    Rimea test(12, any_seed());
    double most = 0;
    while (!test.simulation().walkers().finished() && test.simulation().tick().time < 300) {
        test.step(5);
        most = std::max(most, test.simulation().walkers().area_readings().at(0).density * 100);
    }
    CHECK(test.report("most in the second room", most) < 150.0 / 4);
    const auto flow = [&](const std::string& line) {
        return test.report(line + ", 1/s", test.figure("lines." + line + ".flow"));
    };
    const double usual = flow("long");
    CHECK(flow("0.8 m") < usual);
    CHECK(flow("1.2 m") > usual);
    CHECK(test.report("by the short one, s", test.out("short")) <
          test.report("by the long one, s", test.out("long")));
}

TEST_CASE("RiMEA 13: a queue forms before a stair, on which people are faster down than up", "[rimea]") {
    Rimea test(13, any_seed());
    test.run(30);
    for (const std::string way : {"up", "down"}) {
        const double before = test.report("before the stair " + way + ", 1/m²",
                                          test.figure("areas.before " + way + ".density"));
        CHECK(before > 2 * test.figure("areas.after " + way + ".density"));
        CHECK(test.report(way + ", 1/(m s)", test.figure("lines." + way + ".specific_flow")) ==
              Approx(1).margin(0.35));
    }
    CHECK(test.figure("areas.stair down.speed") > test.figure("areas.stair up.speed"));
}

TEST_CASE("RiMEA 14: walkers take the quicker way over another floor, unless they are sent the other",
          "[rimea]") {
    Rimea test(14, any_seed());
    test.run(600);
    CHECK(test.figure("lines.upstairs.forward") == 20);
    CHECK(test.figure("lines.on the level.forward") == 20);
    CHECK(test.report("over the floor above, s", test.out("free")) <
          test.report("on the level, s", test.out("sent")));
}

TEST_CASE("RiMEA 15: a corner takes between its shortest and its longest way", "[rimea]") {
    Rimea test(15, any_seed());
    const double corner = test.report("corner, s", test.run().out("corner"));
    CHECK(test.report("shortest, s", test.out("shortest")) < corner);
    CHECK(test.report("longest, s", test.out("longest")) > corner);
}

TEST_CASE("RiMEA 16: speeds in single file lie between people's 10th and 90th percentiles", "[rimea]") {
    Rimea test(16, any_seed());
    test.run();
    for (const auto [density, low, high] : std::array<std::array<double, 3>, 5>{{{0.5, 0.71, 1.39},
                                                                                 {0.9, 0.45, 1.10},
                                                                                 {1.3, 0.19, 0.61},
                                                                                 {1.7, 0.07, 0.38},
                                                                                 {2.1, 0.03, 0.27}}}) {
        const double speed = test.report(fmt::format("at {} /m, m/s", density),
                                         test.figure(fmt::format("areas.{}.speed", density)));
        CHECK(speed > low);
        CHECK(speed < high);
    }
}

}  // namespace throng::test
