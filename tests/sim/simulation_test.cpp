// The systems together: the same bits on any threads, commands, rewinding, and real maps.
#include <algorithm>

#include "core/error.hpp"
#include "core/parallel.hpp"
#include "sim/memory.hpp"
#include "sim/ramp.hpp"
#include "sim/random_edit.hpp"
#include "sim/timeline.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"
#include "support/runs.hpp"

namespace throng::test {
namespace {

Simulation busy_town(double seed = 1) {
    return Simulation(
        load_input("town", with_settings({{"dt", 0.1}, {"seed", seed}, {"lizards.frequency", 2.0}})),
        {.backend = WaveBackend::Cpu});
}

void apply_random_edit(Simulation& simulation, FunctionRef<void(const Command&)> apply) {
    try {
        apply(random_edit(simulation).command);
    } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): a refusal is a fair answer
    }
}

TEST_CASE("the hash is the same on 1, 2 and 7 threads, and follows the seed") {
    const auto hash_on = [](int threads, double seed) {
        uint64_t hash = 0;
        with_threads(threads, [&] {
            Simulation simulation(load_input("town", with_settings({{"dt", 0.1},
                                                                    {"seed", seed},
                                                                    {"world.size", Point(2500)},
                                                                    {"traffic.vehicles", 3000.0},
                                                                    {"boids.count", 20'000.0},
                                                                    {"walkers.count", 6000.0},
                                                                    {"lizards.count", 100.0}})),
                                  {.backend = WaveBackend::Cpu});
            run_steps(simulation, 100);
            hash = simulation.hash();
        });
        return hash;
    };
    const uint64_t hash = hash_on(1, 1);
    CHECK(hash_on(2, 1) == hash);
    CHECK(hash_on(7, 1) == hash);
    CHECK(hash_on(2, 2) != hash);
}

TEST_CASE("populations grow and shrink without a restart") {
    Simulation simulation = busy_town();
    simulation.apply(SetParam{"lizards.frequency", 0.02});
    for (const double count : {250.0, 20.0}) {
        for (const char* key : {"traffic.vehicles", "boids.count", "walkers.count", "lizards.count"})
            simulation.apply(SetParam{key, count});
        REQUIRE_THAT(run_checked(simulation, 10), Catch::Matchers::Equals(Messages()));
        for (const AgentKind kind :
             {AgentKind::Vehicle, AgentKind::Boid, AgentKind::Walker, AgentKind::Lizard}) {
            CAPTURE(kind);
            CHECK(static_cast<double>(bodies_of(simulation, kind).size()) == Approx(count).epsilon(0.05));
        }
    }
}

TEST_CASE("a refused command changes nothing") {
    Simulation simulation = busy_town();
    const std::string before = bytes_of(simulation);
    CHECK_THROWS_WITH(simulation.apply(SetParams{{{"boids.sight", 3.0}, {"traffic.stop_distance", -1.0}}}),
                      mentions("traffic.stop_distance"));
    CHECK((bytes_of(simulation) == before));
}

TEST_CASE("a population too large for memory is refused with the number that fits") {
    Params params;
    params.boids.count = 10'000'000;
    CHECK_NOTHROW(require_memory_for(params, params, 1000));
    CHECK_THROWS_WITH(require_memory_for(params, {}, uint64_t{100} << 20U),
                      mentions("boids.count = 10000000") && mentions("would fit"));
}

TEST_CASE("random sliders, placements and accidents break no invariant") {
    Simulation simulation = busy_town(GENERATE(1, 2));
    for (int round = 0; round < 40; ++round) {
        CAPTURE(random_edit(simulation).description);
        apply_random_edit(simulation, [&](const Command& command) { simulation.apply(command); });
        REQUIRE_THAT(run_checked(simulation, 1), Catch::Matchers::Equals(Messages()));
    }
}

TEST_CASE("a timeline goes back to any step, and a change there makes a new future") {
    Simulation simulation = busy_town();
    Timeline timeline(simulation, 4 * bytes_of(simulation).size());
    std::vector<uint64_t> hashes;
    for (int step = 0; step < 300; ++step) {
        if (step % 20 == 5)
            apply_random_edit(simulation, [&](const Command& command) { timeline.apply(command); });
        hashes.push_back(simulation.hash());
        timeline.step();
    }
    CHECK(timeline.bytes_held() <= 4 * bytes_of(simulation).size());
    for (const uint64_t step : {299, 25, 130, 0, 200}) {
        timeline.seek(step);
        CHECK(simulation.hash() == hashes[step]);
    }
    CHECK_FALSE(timeline.divergence());

    timeline.apply(SetParam{"traffic.brake_distance", 25.0});
    CHECK(timeline.last_step() == 200);
    timeline.step();
    CHECK(simulation.hash() != hashes[201]);
}

TEST_CASE("a scripted drive makes the traffic behind the player stop") {
    Simulation simulation =
        simulation_of("dt = 0.1\nworld.generate = 'ring'\nworld.length = 400\ntraffic.vehicles = 4");
    REQUIRE_THAT(run_checked(simulation, 30), Catch::Matchers::Equals(Messages()));
    CHECK(simulation.traffic().now().standing == 0);
    const Body first = bodies_of(simulation, AgentKind::Vehicle).front();
    const auto pose = simulation.room_for_player(first.centre - direction(double{first.heading}) * 10.0);
    REQUIRE(pose);
    simulation.apply(PlayerCommand(PlacePlayer{*pose}));
    REQUIRE_THAT(run_checked(simulation, 90), Catch::Matchers::Equals(Messages()));
    CHECK(simulation.traffic().now().standing == 4);
    const Body car = bodies_of(simulation, AgentKind::Player).front();
    CHECK(std::ranges::none_of(bodies_of(simulation, AgentKind::Vehicle),
                               [&](const Body& other) { return overlap_depth(car, other) > 0; }));
}

TEST_CASE("the ramp finds a limit to within a twentieth") {
    const int limit = GENERATE(0, 7, 1000, 123'456, 5'000'000);
    Ramp ramp(250, 1'000'000);
    while (const auto count = ramp.next()) ramp.report(*count, *count <= limit);
    CHECK(ramp.largest_held() <= limit);
    CHECK(ramp.largest_held() >= 0.95 * std::min(limit, 1'000'000));
}

void run_real_map(const char* name, double dt, double seconds) {
    const auto map = real_input(std::string("maps/") + name);
    if (!map) return;
    CAPTURE(name, dt);
    Simulation simulation(load_input(*map, with_settings({{"dt", dt}})), {.backend = WaveBackend::Cpu});
    CHECK_THAT(run_checked(simulation, seconds), Catch::Matchers::Equals(Messages()));
    CHECK(figure_of(simulation, "traffic.mean_speed") > 2);
    CHECK(simulation.traffic().now().mean_speed > 0.5);
    CHECK(figure_of(simulation, "boids.updates") > 0);
    CHECK(figure_of(simulation, "waves.emitted") > 0);
}

TEST_CASE("Helsinki comes alive with no violation", "[real]") {
    run_real_map("helsinki.osm.pbf", 0.25, 120);
}

TEST_CASE("all real maps run for five minutes with no violation", "[.long][real]") {
    const char* name = GENERATE("helsinki.osm.pbf", "newport.osm.pbf", "baltimore.osm.pbf",
                                "portland.osm.pbf", "arizona_highways.osm", "porto.osm.pbf");
    run_real_map(name, GENERATE(1.0 / 60, 0.2, 1.0), 300);
}

}  // namespace
}  // namespace throng::test
