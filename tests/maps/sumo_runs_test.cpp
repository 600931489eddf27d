// Whole scenarios, against the figures of SUMO 1.15: its means over seeds 1 to 3, without teleporting.
#include "core/random.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"
#include "support/runs.hpp"

namespace throng::test {
namespace {

constexpr int kSumoSeeds = 3;

std::string sumo_case(const std::string& name) {
    return THRONG_SOURCE "/tests/fixtures/sumo/" + name + ".sumocfg";
}

struct SumoMeans {
    double arrived = 0;
    double trip = 0;   ///< s
    double delay = 0;  ///< s, before departure
    double shortest = std::numeric_limits<double>::infinity();
    double longest = 0;
    double last_departure = 0;
    double longest_stop = 0;  ///< s
    double strayed = 0;
};

/// A scenario without an end runs until it is empty.
SumoMeans means_of(const std::string& path, double seconds = 0) {
    constexpr double kLongestRun = 40'000;  // s
    Scenario scenario = load_input(path);
    if (seconds > 0) scenario.params.seconds = seconds;
    const bool has_end = scenario.params.seconds > 0;
    const double end = scenario.params.begin + (has_end ? scenario.params.seconds : kLongestRun);
    SumoMeans means;
    for (int seed = 1; seed <= kSumoSeeds; ++seed) {
        scenario.params.seed = seed;
        Simulation simulation(scenario, {.backend = WaveBackend::Cpu});
        const Traffic& traffic = simulation.traffic();
        while (simulation.tick().time < end && (has_end || !traffic.finished(scenario.params.traffic))) {
            simulation.step();
            for (const TripDetail& detail : traffic.trip_details()) means.delay += detail.depart_delay;
            for (const Trip& trip : traffic.trips()) {
                ++means.arrived;
                means.trip += trip.arrive - trip.depart;
                means.shortest = std::min(means.shortest, trip.arrive - trip.depart);
                means.longest = std::max(means.longest, trip.arrive - trip.depart);
                means.last_departure = std::max(means.last_departure, trip.depart);
            }
        }
        means.longest_stop =
            std::max(means.longest_stop, figure_of(simulation, "traffic.longest_stop_seconds"));
        means.strayed += figure_of(simulation, "traffic.strayed");
    }
    means.trip /= means.arrived;
    means.delay /= means.arrived;
    means.arrived /= kSumoSeeds;
    return means;
}

}  // namespace

TEST_CASE("Small SUMO scenarios end as they do in SUMO") {
    const auto [name, arrived, mean_trip] = GENERATE(table<std::string, double, double>(
        {{"turn-lane", 1851, 126},   {"shared-left-lane", 1555, 99}, {"zipper", 268, 52},
         {"phase-next", 437, 114},   {"short-approach", 823, 151},   {"short-pocket", 335, 124},
         {"close-lights", 294, 47},  {"all-way-stop", 521, 38},      {"all-at-once", 20, 66},
         {"bus-bays", 115, 51},      {"bus-parks", 324, 195},        {"short-exit", 737, 101},
         {"double-turn", 631, 159},  {"bus-pocket", 805, 108},       {"split-side-road", 667, 68},
         {"min-duration", 240, 43},  {"motorway", 2179, 121},        {"fast-insertion", 300, 98},
         {"blocked-lane", 22, 174},  {"cyclists", 20, 273},          {"bounded-speeds", 40, 146},
         {"class-ignoring", 49, 48}, {"length-differs", 404, 195},   {"busy-exit", 2436, 66.5}}));
    CAPTURE(name);
    const SumoMeans means = means_of(sumo_case(name));
    CHECK(means.arrived / arrived == Approx(1).margin(0.05));
    CHECK(means.trip / mean_trip == Approx(1).margin(0.15));
    CHECK(means.strayed == 0);
}

TEST_CASE("All get over a link too short to change lanes on, and past a parked car, as in SUMO") {
    CHECK(means_of(sumo_case("short-lane")).arrived == 20);
    CHECK(means_of(sumo_case("short-links")).arrived == 10);
    CHECK(means_of(sumo_case("parked-car")).arrived == 40);
}

TEST_CASE("A bus goes on its way from a stop, however little room that leaves it to change lanes") {
    const auto [name, vehicles] = GENERATE(table<std::string, double>(
        {{"bay-before-queue", 9}, {"far-stop", 1}, {"short-bay", 55}, {"stop-between", 1}}));
    CAPTURE(name);
    CHECK(means_of(sumo_case(name)).arrived == vehicles);
}

TEST_CASE("One who was pulling out from behind a bus goes on once that has parked") {
    CHECK(means_of(sumo_case("parks-ahead")).longest_stop < 100);
}

TEST_CASE("A vehicle that is longer than its whole route arrives, unless it has to stop there") {
    CHECK(means_of(sumo_case("short-route")).arrived == 1);
}

TEST_CASE("Those who wait for a light just beyond a junction leave that to the traffic across") {
    // Of the 400 that are due, the last few are still on their way.
    CHECK(means_of(sumo_case("light-beyond")).arrived > 385);
}

TEST_CASE("A green is not wasted on keeping a place for one at red, if the next light is green too") {
    CHECK(means_of(sumo_case("kept-room")).arrived > 0.9 * 366);
}

TEST_CASE("An overloaded weaving section does not come to a crawl") {
    // SUMO's drivers keep their speed here, and 1,937 arrive.
    CHECK(means_of(sumo_case("weave")).arrived > 0.88 * 1937);
}

TEST_CASE("Drivers get into the lane for a motorway's exit before the last few hundred metres") {
    const SumoMeans means = means_of(sumo_case("exit-ramp"));
    CHECK(means.trip / 58.5 == Approx(1).margin(0.04));
    CHECK(means.longest_stop == 0);
}

TEST_CASE(
    "Drivers leave a short on-ramp at a crawl too, when the queue beside it reaches the junction behind") {
    // SUMO's merges lose no capacity, and 1,967 arrive. Real ones lose up to 12%.
    CHECK(means_of(sumo_case("short-on-ramp")).arrived > 0.88 * 1967);
}

TEST_CASE("One who must give way beyond a central reservation holds up oncoming traffic only to cross it") {
    // In SUMO 921 arrive. If it waited there for those who are stopping for it, 998 would.
    CHECK(means_of(sumo_case("median-turn")).arrived > 1020);
}

TEST_CASE("A queue behind one who gives way at a green light does not make it stop the oncoming traffic") {
    CHECK(means_of(sumo_case("median-lights")).arrived == Approx(2178).epsilon(0.05));
}

TEST_CASE("Drivers go straight on past one who waits deep inside a wide junction to turn") {
    const SumoMeans means = means_of(sumo_case("wide-turn"));
    CHECK(means.arrived == Approx(1269).epsilon(0.05));
    CHECK(means.trip == Approx(83.7).epsilon(0.15));

    const double dt = GENERATE(0.1, 1.0);
    Simulation simulation = on_the_cpu(sumo_case("wide-turn"), {{"dt", dt}});
    CHECK_THAT(run_checked(simulation, 1800), Catch::Equals(Messages{}));
}

std::vector<VehicleReport> reports_of(const Simulation& simulation) {
    std::vector<VehicleReport> reports;
    for (const Body& body : bodies_of(simulation, AgentKind::Vehicle))
        reports.push_back(*simulation.traffic().inspect(simulation.world(), body.id, false));
    return reports;
}

TEST_CASE("The inspector does not name as a driver's leader one whom it is passing inside a junction") {
    Simulation simulation = on_the_cpu(sumo_case("wide-turn"));
    const RoadNetwork& network = simulation.world().map->network;
    int passings = 0;
    while (simulation.tick().time < 900) {
        simulation.step();
        const std::vector<VehicleReport> reports = reports_of(simulation);
        for (const VehicleReport& waiter : reports) {
            const float line = network.lanes[waiter.lane].path.length;
            if (waiter.movement != kNone || waiter.position < line || waiter.body.speed > 0.1) continue;
            for (const VehicleReport& it : reports) {
                // At that speed, it could not stop behind the other any more.
                const double gap = waiter.position - waiter.body.length - it.position;
                if (it.lane != waiter.lane || it.movement != kNone ||
                    it.body.speed * it.body.speed <= 10 * gap + 1)
                    continue;
                passings += int{gap > 0};
                if (gap > 0) REQUIRE(it.leader != waiter.body.id);
            }
        }
    }
    CHECK(passings > 0);
}

TEST_CASE("One who is about to pass a waiting turner, and is sent that way too, falls in behind it") {
    Simulation simulation = on_the_cpu(sumo_case("wide-turn"), {{"dt", 0.5}});
    const RoadNetwork& network = simulation.world().map->network;
    const auto road_called = [&](const std::string& id) -> uint32_t {
        return std::ranges::find(network.roads, id, [&](const Road& it) { return network.texts[it.id]; }) -
               network.roads.begin();
    };
    const std::array exits{road_called("aeo"), road_called("cni")};
    const IndexRange lanes = network.roads[road_called("pa")].lanes;
    Random random(1, "test reroutes");
    while (simulation.tick().time < 1800) {
        for (const VehicleReport& it : reports_of(simulation)) {
            const float to_line = network.lanes[it.lane].path.length - it.position;
            if (it.lane != lanes.first + lanes.count - 1 || it.movement != kNone || to_line < 0 ||
                to_line > 30)
                continue;
            if (random.chance(0.1))
                simulation.apply(TrafficCommand(RerouteVehicle{it.body.id, {exits[random.below(2)]}}));
        }
        REQUIRE_THAT(run_checked(simulation, 0.5), Catch::Equals(Messages{}));
    }
    CHECK(figure_of(simulation, "traffic.arrived") > 900);
}

TEST_CASE("Nobody has to stop dead where drivers pass those who wait to turn, or follow them") {
    constexpr double kStep = 0.25;  // s
    Simulation simulation = on_the_cpu(sumo_case("wide-u-turn"), {{"dt", kStep}});
    std::map<uint32_t, double> speeds;
    double hardest = 0;  // m/s²
    while (simulation.tick().time < 1800) {
        simulation.step();
        for (const Body& body : bodies_of(simulation, AgentKind::Vehicle))
            hardest = std::max(hardest, (std::exchange(speeds[body.id], body.speed) - body.speed) / kStep);
    }
    CHECK(hardest <= 12);
}

TEST_CASE("One who pulls forward to turn keeps clear of one ahead who turns round by a longer way") {
    Simulation simulation =
        on_the_cpu(sumo_case("u-turn-ahead"), {{"dt", 0.25}, {"seed", GENERATE(1.0, 2.0)}});
    CHECK_THAT(run_checked(simulation, 1800), Catch::Equals(Messages{}));
}

TEST_CASE("The queue at a joined signal's outer light does not prolong the green of its inner one") {
    const SumoMeans means = means_of(sumo_case("inner-loop"));
    CHECK(means.arrived == Approx(400).epsilon(0.05));
    CHECK(means.trip == Approx(29.3).epsilon(0.15));
}

/// s: the mean time from one start of the signals' first phase to the next.
double mean_cycle_of(const std::string& name) {
    Simulation simulation = on_the_cpu(sumo_case(name));
    const auto step = [&] {
        simulation.step();
        const std::span<const Aspect> aspects = simulation.traffic().aspects();
        return std::vector(aspects.begin(), aspects.end());
    };
    const std::vector<Aspect> first = step();
    int cycles = 0;
    int last_start = 0;
    bool was_first = true;
    for (int second = 1; second < 1800; ++second) {
        const bool is_first = step() == first;
        if (std::exchange(was_first, is_first) || !is_first) continue;
        ++cycles;
        last_start = second;
    }
    return static_cast<double>(last_start) / cycles;
}

TEST_CASE("An outer green is not prolonged for those who would stand at the inner light") {
    CHECK(mean_cycle_of("outer-loop") == Approx(73).epsilon(0.01));
}

TEST_CASE("The loop on a very short lane sees a vehicle until its rear has passed") {
    CHECK(mean_cycle_of("two-loops") == Approx(68.6).epsilon(0.1));
}

TEST_CASE("One who has waited at its line for a gap turns on amber") {
    // It sets off at 10 s, the amber begins at 45 s, and 100 m are then left. The oncoming trips take 22 s.
    CHECK(means_of(sumo_case("amber-gap")).longest == Approx(48).margin(4));
}

TEST_CASE(
    "One who is in a junction when its inner light turns amber goes on, and leaves the way across free") {
    // Each street has 28 s without a green.
    CHECK(means_of(sumo_case("inner-amber")).longest_stop < 30);
}

TEST_CASE("An actuated green lasts until one who has missed the last few has had its turn") {
    CHECK(means_of(sumo_case("short-green")).longest_stop < 300);
}

TEST_CASE("Those who wait for a light inside a junction do not block every green of the street across") {
    // That street's green always comes between theirs at the first light and at the second.
    CHECK(means_of(sumo_case("inner-red")).longest_stop < 400);
}

TEST_CASE("Traffic on a roundabout does not stop to keep the entries clear") {
    CHECK(means_of(sumo_case("lorry-roundabout")).arrived > 0.93 * 1053);
}

TEST_CASE("Drivers use the inner lane of a roundabout, although only the outer one may leave it") {
    // With the outer lane alone, about 1,240 would arrive. In SUMO 1,691 do.
    CHECK(means_of(sumo_case("two-lane-roundabout")).arrived > 1340);
}

TEST_CASE("Drivers in a dense stream find their places in the next lane before a short road forks") {
    CHECK(means_of(sumo_case("late-fork")).arrived > 0.95 * 1367);
}

TEST_CASE("Nobody is left beside a short lane through which a queue passes without end") {
    // The first could have taken the queue's lane, and the second sets off beside it.
    CHECK(means_of(sumo_case("short-fan")).longest_stop < 10);
    CHECK(means_of(sumo_case("short-change")).longest_stop < 40);
}

TEST_CASE("Drivers enter a small roundabout ahead of one who has reserved it, but is still far off") {
    // If all waited for such reservations, 1,050 would arrive. In SUMO 1,433 do.
    CHECK(means_of(sumo_case("full-roundabout")).arrived > 1090);
}

TEST_CASE("At an all-way stop with a queue on each arm, opposite arms go together") {
    CHECK(means_of(sumo_case("all-way-queues")).arrived > 0.85 * 904);
}

TEST_CASE("Vehicles set off when they do in SUMO, and keep to the bounds of their speeds") {
    // The last is due at 598 s. Behind a slow driver the lane carries a little less than is asked, also in
    // SUMO.
    CHECK(means_of(sumo_case("fast-insertion")).last_departure <= 1.1 * 598);
    CHECK(means_of(sumo_case("blocked-lane")).delay == Approx(14).margin(1));
    const SumoMeans bounded = means_of(sumo_case("bounded-speeds"));
    // 1,995 m at 0.9 to 1.1 times 13.89 m/s, and up to 4 s to get going.
    CHECK(bounded.shortest >= 1995 / (1.1 * 13.89));
    CHECK(bounded.longest <= 1995 / (0.9 * 13.89) + 4);
}

TEST_CASE("Files that SUMO takes as they are run under the check") {
    const std::string name = GENERATE("blank-in-id", "clock-time", "route-errors", "length-differs");
    CAPTURE(name);
    Simulation simulation = on_the_cpu(sumo_case(name));
    CHECK_THAT(run_checked(simulation, 300), Catch::Equals(Messages{}));
    CHECK(figure_of(simulation, "traffic.arrived") >= 1);
}

TEST_CASE("The links of a zipper junction are read as such") {
    const Scenario scenario = load_input(sumo_case("zipper"));
    CHECK(std::ranges::count(scenario.world.map->network.movement_rules, true, &MovementRules::zipper) == 2);
}

TEST_CASE("Real SUMO scenarios end as they do in SUMO", "[real]") {
    const auto [name, arrived, mean_trip] = GENERATE(table<std::string, double, double>(
        {{"cologne1", 1992.3, 68.0}, {"cologne8", 1995.3, 127.2}, {"ingolstadt7", 2813, 141.7}}));
    const auto path = real_input("sumo/" + name + "/" + name + ".sumocfg");
    if (!path) return;
    CAPTURE(name);
    const SumoMeans means = means_of(path->string());
    CHECK(means.arrived / arrived == Approx(1).margin(0.03));
    CHECK(means.trip / mean_trip == Approx(1).margin(0.1));
}

TEST_CASE("Congested SUMO scenarios end as they do in SUMO", "[real]") {
    const auto check = [](const SumoMeans& means, double arrived, double mean_trip) {
        CHECK(means.arrived / arrived == Approx(1).margin(0.05));
        CHECK(means.trip / mean_trip == Approx(1).margin(0.15));
    };
    check(means_of("/usr/share/sumo/tools/game/A10KW.sumocfg"), 5220, 96.9);
    if (const auto path = real_input("sumo/pasubio/run.sumocfg"))
        check(means_of(path->string(), 3600), 7716, 294.5);
}

}  // namespace throng::test
