// Waves in a whole simulation: their tables and result files, and what the agents make of them.
#include <nlohmann/json.hpp>

#include <sstream>

#include "io/results/results.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"
#include "support/runs.hpp"

namespace throng::test {
namespace {

constexpr std::string_view kWaveScenario = R"(
dt = 0.25
world.size = [400, 300]
waves.exposure = true
waves.exposure_cell = 10

[[wall]]
points = [[250, 180], [250, 220]]

[[wave]]
at = [200, 200]
time = 0.1

[[listener]]
name = "=gate, west"
at = [120, 200]

[[listener]]
at = [200, 190]

[[listener]]
name = "sheltered"
at = [260, 200]
)";

void run_with_results(Simulation& simulation, int steps, const ScratchFolder& folder) {
    Results results(simulation, {folder.path()});
    for (int step = 0; step < steps; ++step) {
        simulation.step();
        results.after_step(simulation);
    }
    results.finish(simulation);
}

/// Every number of an ESRI ASCII grid: six of its header, and then the cells.
std::vector<double> numbers_of_grid(const std::filesystem::path& file) {
    std::vector<double> numbers;
    std::istringstream text(contents_of(file));
    for (std::string word; text >> word;) {
        if (!std::isalpha(word[0])) numbers.push_back(std::stod(word));
    }
    return numbers;
}

/// The mean distance from `origin` of the first flock of 40, in the west, or of the second.
double mean_distance_of_flock(const Simulation& simulation, Point origin, bool west) {
    double sum = 0;
    int count = 0;
    for (const Body& boid : bodies_of(simulation, AgentKind::Boid)) {
        if ((boid.id < 40) != west) continue;
        sum += glm::distance(boid.centre, origin);
        ++count;
    }
    REQUIRE(count == 40);
    return sum / count;
}

TEST_CASE("a run writes what was heard, the waves that are left and the exposure map") {
    const ScratchFolder folder;
    Simulation simulation = simulation_of(kWaveScenario);
    run_with_results(simulation, 8, folder);
    const auto law = [](double distance) { return 1000 * std::exp(-distance / 100) / (kTau * distance); };

    CHECK_THAT(
        contents_of(folder.path() / "heard.csv"),
        Catch::Matchers::Matches("time,listener,wave,intensity,direction,path_length,bounces,diffractions\n"
                                 R"(0\.280000,2,0,14\.4009\d*,1\.570796,10\.0000,0,0)"
                                 "\n"
                                 R"(1\.680000,"'=gate, west",0,0\.89391\d*,0\.000000,80\.0000,0,0)"
                                 "\n"));

    const nlohmann::json waves = nlohmann::json::parse(contents_of(folder.path() / "waves.json"));
    REQUIRE(waves.size() == 1);
    CHECK(waves[0]["origin"][0].get<double>() == 200);
    CHECK(waves[0]["radius"].get<double>() == Approx(96));
    CHECK(waves[0]["intensity"].get<double>() == Approx(law(96)));
    REQUIRE(waves[0]["arcs"].size() == 2);
    CHECK(waves[0]["arcs"][0][0].get<double>() == -kPi);
    CHECK(waves[0]["arcs"][1][0].get<double>() == Approx(0.380506));

    const std::vector<double> sums = numbers_of_grid(folder.path() / "exposure.asc");
    const std::vector<double> levels = numbers_of_grid(folder.path() / "exposure_db.asc");
    REQUIRE(sums.size() == 6 + 40 * 30);
    CHECK(std::vector(sums.begin(), sums.begin() + 6) == std::vector<double>{40, 30, 0, 0, 10, -9999});
    const size_t at_205_265 = 6 + 3 * 40 + 20;  // rows run from the north
    const size_t at_265_205 = 6 + 9 * 40 + 26;
    CHECK(sums[at_205_265] == Approx(law(std::hypot(5, 65))));
    CHECK(levels[at_205_265] == Approx(60 + 10 * std::log10(sums[at_205_265])).margin(0.01));
    CHECK(sums[at_265_205] == 0);
    CHECK(levels[at_265_205] == -9999);
    CHECK(!exists(folder.path() / "exposure.prj"));
}

TEST_CASE("the exposure map of a real map comes with its projection") {
    const ScratchFolder folder;
    Scenario scenario = load_text(kWaveScenario, "test.toml", {});
    scenario.world.map =
        std::make_shared<Map>(Map{.projection = Projection::utm(35, false, {-385'000, -6'672'000})});
    Simulation simulation(scenario, {.backend = WaveBackend::Cpu});
    run_with_results(simulation, 1, folder);
    CHECK_THAT(contents_of(folder.path() / "exposure_db.prj"),
               mentions(R"("False_Easting",115000.0)") && mentions(R"("False_Northing",-6672000.0)") &&
                   mentions(R"("Central_Meridian",27.0)") && mentions(R"("Scale_Factor",0.9996)"));
}

TEST_CASE("the tables of the waves are saved as they were read, and bad ones are refused with their line") {
    const ScratchFolder folder;
    Simulation simulation = simulation_of(std::string(kWaveScenario) + R"(
[[emitter]]
at = [50, 60]
frequency = 3
time = 0.5
source = "siren"

[[lizard]]
at = [20, 20]
time = 1

[[wall]]
points = [[1, 1], [2, 2]]
absorption = 0

[[wall]]
points = [[2, 2], [3, 1]]
transmission = 0.3
)");
    const std::string path = folder.path() / "saved.toml";
    save_scenario(simulation.scenario(), path);
    Simulation reread(load_input(path), {.backend = WaveBackend::Cpu});
    run_steps(simulation, 8);
    run_steps(reread, 8);
    CHECK(figure_of(simulation, "waves.emitted") == 1 + 5 + 1);
    CHECK(reread.hash() == simulation.hash());
    CHECK(reread.world().obstacles.placed_walls().back().surface == WallSurface{WallSurface::kUsual, 0.3F});
    CHECK_THROWS_WITH(simulation_of("[[wall]]\npoints = [[1, 1], [2, 2]]\ntransmission = 2"),
                      mentions("test.toml:3"));
    CHECK_THROWS_WITH(simulation_of("[[emitter]]\nat = [1, 1]\nfrequency = 0"), mentions("test.toml:3"));
    CHECK_THROWS_WITH(simulation_of("[[wave]]\nat = [1, 1]\nsource = 'sirens'"), mentions("siren"));
}

TEST_CASE("a flock in the open scatters from a wave, and one behind a wall does not") {
    const WaveBackend backend = GENERATE(WaveBackend::Cpu, WaveBackend::Vulkan);
    const Point origin(95, 100);
    const auto distances = [&](bool wave, bool wall) {
        Scenario scenario = load_text("dt = 0.05\nworld.size = [200, 200]", "test.toml", {});
        scenario.boids.flocks = {{{72, 100}, 40}, {{118, 100}, 40}};
        if (wall) scenario.walls = {{{100, -1}, {100, 201}}};
        if (wave) scenario.waves.waves = {{origin}};
        Simulation simulation(scenario, {.backend = backend});
        REQUIRE(run_checked(simulation, 2.5).empty());
        return std::pair(mean_distance_of_flock(simulation, origin, true),
                         mean_distance_of_flock(simulation, origin, false));
    };
    const auto [calm_west, calm_east] = distances(false, true);
    const auto [open, sheltered] = distances(true, true);
    CHECK(open > calm_west + 8);
    CHECK(sheltered == Approx(calm_east));
    CHECK(distances(true, false).second > calm_east + 8);
}

TEST_CASE("a boid that hears only an echo flees from where that comes from") {
    Scenario scenario = load_text("dt = 0.05\nworld.size = [200, 200]", "test.toml", {});
    scenario.params.waves.echoes.reflections = 1;
    scenario.params.waves.placed = {1e5, 1, 100, 500};
    scenario.boids.flocks = {{{115, 100}, 1}};
    // A screen between the two, and a mirror north of both.
    scenario.walls = {{{100, -1}, {100, 115}}, {{0, 150}, {200, 150}}};
    scenario.waves.waves = {{{90, 100}}};
    Simulation simulation(scenario, {.backend = WaveBackend::Cpu});
    REQUIRE(run_checked(simulation, 0.35).empty());
    REQUIRE(figure_of(simulation, "waves.heard") == 1);
    const Body boid = bodies_of(simulation, AgentKind::Boid).at(0);
    const Point image(90, 200);
    // It veers a little at random. Straight away from the origin would give 0.24.
    CHECK(glm::dot(direction(double{boid.heading}), glm::normalize(boid.centre - image)) > 0.8);
}

TEST_CASE("lizards among rocks go on bit for bit from a state saved with waves in flight") {
    const WaveHardware hardware{.backend = GENERATE(WaveBackend::Cpu, WaveBackend::Vulkan)};
    const Scenario scenario = load_input(
        "lizards", with_settings({{"dt", 0.1}, {"waves.exposure", true}, {"waves.exposure_cell", 5.0}}));
    Simulation straight(scenario, hardware);
    REQUIRE(run_checked(straight, 5).empty());
    REQUIRE(straight.waves().alive() > 5);
    Simulation resumed(scenario, hardware);
    restore(resumed, bytes_of(straight));
    run_steps(straight, 50);
    run_steps(resumed, 50);
    CHECK(resumed.hash() == straight.hash());
    CHECK(figure_of(resumed, "waves.heard") > 400);
}

}  // namespace
}  // namespace throng::test
