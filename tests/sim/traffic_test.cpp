// Traffic in a whole simulation: its tables and result files, sirens, and real maps.
#include "io/results/results.hpp"
#include "io/scenario/scenario_file.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"
#include "support/runs.hpp"

namespace throng::test {
namespace {

constexpr std::string_view kSmallGrid = "dt = 0.5\nworld.generate = 'grid'\nworld.blocks = 3\n";

double seconds_to_cross_town(bool sirens, double seed) {
    Simulation simulation(
        load_input("siren", with_settings({{"traffic.sirens", sirens}, {"seed", seed}, {"dt", 0.25}})),
        {.backend = WaveBackend::Cpu});
    while (simulation.tick().time < 900) {
        REQUIRE_THAT(run_checked(simulation, 0.25), Catch::Matchers::Equals(Messages()));
        const auto details = simulation.traffic().trip_details();
        const auto found = std::ranges::find(details, VehicleKind::Emergency, &TripDetail::kind);
        if (found == details.end()) continue;
        const Trip& trip = simulation.traffic().trips()[found - details.begin()];
        return trip.arrive - trip.depart;
    }
    FAIL("the emergency vehicle has not arrived");
    return 0;
}

/// With vehicles alone: 500 in Helsinki, and elsewhere three to a kilometre of lane.
void drive_on_map(const std::string& name, double dt, double seconds, int seed) {
    const auto path = real_input("maps/" + name);
    if (!path) return;
    INFO(name << ", dt " << dt << ", seed " << seed);
    Scenario scenario =
        load_input(path->string(), with_settings({{"dt", dt}, {"seed", static_cast<double>(seed)}}));
    const double lane_kilometres = scenario.world.map->network.lane_kilometres();
    scenario.params.traffic.vehicles =
        name.starts_with("helsinki") ? 500 : static_cast<int>(3 * lane_kilometres);
    scenario.params.boids.count = scenario.params.lizards.count = scenario.params.walkers.count = 0;
    Simulation simulation(std::move(scenario), {.backend = WaveBackend::Cpu});
    CHECK_THAT(run_checked(simulation, seconds), Catch::Matchers::Equals(Messages()));
    CHECK(figure_of(simulation, "traffic.removed") == 0);
    CHECK(figure_of(simulation, "traffic.longest_stop_seconds") <= 300);
    CHECK(figure_of(simulation, "traffic.mean_speed") > 1);
    CHECK(simulation.traffic().now().mean_speed > 0.5);
}

}  // namespace

TEST_CASE("an emergency vehicle crosses a busy town faster with its siren than without") {
    const double seed = GENERATE(1.0, 2.0);
    CHECK(seconds_to_cross_town(true, seed) < 0.9 * seconds_to_cross_town(false, seed));
}

TEST_CASE("traffic's tables act, and are saved as they were read") {
    Simulation simulation = simulation_of(std::string(kSmallGrid) + R"(
traffic.vehicles = 20
[[junction]]
at = [301, 299]
control = "all_way_stop"
[[speed_limit]]
at = [150, 294]
limit = 5
[[closure]]
time = 5
road = "3"
[[accident]]
time = 10
vehicle = 4
[[knock]]
time = 10
vehicle = 5
velocity = [1, 1]
[[flow]]
from = [150, 594]
to = [750, 594]
per_hour = 600
end = 60
)");
    Simulation again = simulation_of(scenario_text(simulation.scenario(), ""));
    for (Simulation* each : {&simulation, &again})
        CHECK_THAT(run_checked(*each, 60), Catch::Matchers::Equals(Messages()));
    CHECK(again.hash() == simulation.hash());
    const Traffic& traffic = simulation.traffic();
    CHECK(traffic.speed_limit_of(simulation.world(),
                                 nearest_road(simulation.world().map->network, {150, 294})) == 5);
    CHECK(traffic.closed_roads().size() == 1);
    CHECK(figure_of(simulation, "traffic.accidents") == 1);
    CHECK(figure_of(simulation, "traffic.inserted") > 23);
    CHECK(traffic.now().mean_speed > 1);
    CHECK_THROWS_WITH(simulation_of(std::string(kSmallGrid) + "[[closure]]\nat = [9000, 0]"),
                      mentions("no road lies"));
}

TEST_CASE("a table of origins and destinations drives traffic, which the result files describe") {
    const ScratchFolder folder;
    const std::string scenario =
        folder.write("city.toml", std::string(kSmallGrid) + "[[demand]]\nfile = 'od.csv'").string();
    folder.write("od.csv", "From_X;from_y;to_x;to_y;per_hour;name\r\n150;294,5;750;294;900;\"<a;b>\"\r\n");
    Simulation simulation(load_input(scenario, {}), {.backend = WaveBackend::Cpu});
    Results results(simulation,
                    {.folder = (folder.path() / "out").string(), .sample_seconds = 10, .sumo = true});
    for (int step = 0; step < 600; ++step) {
        simulation.step();
        results.after_step(simulation);
    }
    results.finish(simulation);
    CHECK_THAT(contents_of(folder.path() / "out/tripinfo.xml"),
               mentions(R"(<tripinfo id="&#60;a;b&#62;.0")"));
    CHECK_THAT(contents_of(folder.path() / "out/fcd.xml"), mentions(R"(angle="90.00")"));
    CHECK_THAT(contents_of(folder.path() / "out/roads.csv"), mentions("\n240,300,"));

    folder.write("od.csv", "from_road,to_road,per_hour\n0,1,10\n0,1,many\n");
    CHECK_THROWS_WITH(load_input(scenario, {}), mentions("od.csv:3: per_hour is 'many'"));
}

TEST_CASE("small real maps stay clean under the check at short and long steps", "[real]") {
    const auto [dt, seconds] = GENERATE(std::pair(1 / 60.0, 30.0), std::pair(1.0, 300.0));
    for (const char* name : {"helsinki.osm.pbf", "arizona_highways.osm"}) drive_on_map(name, dt, seconds, 1);
}

TEST_CASE("real maps keep moving for two hours", "[.long][real]") {
    const std::string name = GENERATE("helsinki.osm.pbf", "arizona_highways.osm", "newport.osm.pbf",
                                      "baltimore.osm.pbf", "portland.osm.pbf", "porto.osm.pbf");
    drive_on_map(name, 1, 7200, GENERATE(1, 2, 3));
}

}  // namespace throng::test
