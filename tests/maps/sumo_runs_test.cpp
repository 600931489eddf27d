#include "support/catch.hpp"
#include "support/files.hpp"
#include "support/runs.hpp"

namespace throng::test {

TEST_CASE("Real SUMO scenarios end as they do in SUMO", "[real]") {
    // SUMO 1.15's means over three seeds.
    const auto [name, arrived, mean_trip] = GENERATE(table<std::string, double, double>(
        {{"cologne1", 1992.3, 68.0}, {"cologne8", 1995.3, 127.2}, {"ingolstadt7", 2813, 141.7}}));
    const auto path = real_input("sumo/" + name + "/" + name + ".sumocfg");
    if (!path) return;
    CAPTURE(name);
    constexpr int kSeeds = 3;
    Scenario scenario = load_input(path->string());
    double own_arrived = 0;
    double own_trip = 0;
    for (int seed = 1; seed <= kSeeds; ++seed) {
        scenario.params.seed = seed;
        Simulation simulation(scenario, {.backend = WaveBackend::Cpu});
        run_steps(simulation, static_cast<int>(scenario.params.seconds / scenario.params.dt));
        own_arrived += figure_of(simulation, "traffic.arrived") / kSeeds;
        own_trip += figure_of(simulation, "traffic.mean_trip_seconds") / kSeeds;
    }
    CHECK(own_arrived / arrived == Approx(1).margin(0.03));
    CHECK(own_trip / mean_trip == Approx(1).margin(0.15));
}

}  // namespace throng::test
