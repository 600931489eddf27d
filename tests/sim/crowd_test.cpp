// Boids and walkers with the other systems, from scenario files to result files.
#include <map>
#include <sstream>

#include "io/results/results.hpp"
#include "io/scenario/scenario_file.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"
#include "support/runs.hpp"

namespace throng::test {
namespace {

constexpr std::string_view kHallway = R"(
dt = 0.0625
[world]
size = [30, 6]
[walkers]
spread = 0
[[source]]
area = [[0, 4], [2, 6]]
rate = 0.5
count = 3
delay = 2
goal = "exit"
[[crowd]]
count = 1
area = [[1, 1], [1.2, 1.2]]
goal = ["exit"]
delay = [0.5, 1]
speed_factor = 0.9
[[goal]]
name = "exit"
area = [[28, 0], [30, 6]]
[[measuring_line]]
name = "=gate"
points = [[15, 0], [15, 6]]
[[measuring_area]]
name = "hall"
area = [[5, 0], [25, 0], [25, 6], [5, 6]]
[[flock]]
at = [20, 3]
count = 5
)";

/// How many walkers lie more than 0.1 m deep in a vehicle that moves.
int run_over(const Simulation& simulation) {
    int count = 0;
    std::vector<Body> near;
    for (const Body& vehicle : bodies_of(simulation, AgentKind::Vehicle)) {
        if (vehicle.speed < 0.1) continue;
        near.clear();
        simulation.append_bodies(AgentKind::Walker, Box::around(vehicle.centre, vehicle.length), near);
        for (const Body& body : near)
            count += body.layer == vehicle.layer && distance_to(vehicle, body.centre) < 0.1 ? 1 : 0;
    }
    return count;
}

/// Whether the light is red at the crossing that a walker at `kerb` waits for.
bool is_red_at(const Simulation& simulation, Point kerb) {
    const std::vector<Crossing>& crossings = simulation.world().map->network.crossings;
    std::pair<double, uint32_t> nearest{1e9, 0};
    for (uint32_t n = 0; n < crossings.size(); ++n) {
        if ((simulation.walkers().crossing_use()[n] & kCrossingWanted) == 0) continue;
        for (const Point end : {crossings[n].a, crossings[n].b})
            nearest = std::min(nearest, {glm::distance(kerb, end), n});
    }
    return simulation.traffic().walkers_light(nearest.second) == Aspect::Red;
}

bool waits_to_cross(const Simulation& simulation, uint32_t id) {
    const auto walker = simulation.walkers().inspect(simulation.world(), simulation.params().walkers, id);
    return walker && walker->doing == "waiting to cross";
}

/// Looks at the walkers once a second. One that stands is stuck, unless it waits at a light that has been red
/// ever since it came.
class Standstill {
public:
    void watch(const Simulation& simulation) {
        for (const Body& walker : bodies_of(simulation, AgentKind::Walker)) {
            Wait& wait = waits_[walker.id];
            wait.seconds = walker.speed < 0.15 ? wait.seconds + 1 : 0;
            longest_ = std::max(longest_, wait.seconds);
            ++seen_;
            if (wait.seconds == 0 && !wait.saw_green) continue;
            const bool at_kerb = waits_to_cross(simulation, walker.id);
            wait.saw_green = at_kerb && (wait.saw_green || !is_red_at(simulation, walker.centre));
            stuck_ += wait.seconds > 0 && (!at_kerb || wait.saw_green) ? 1 : 0;
        }
    }
    double stuck_share() const { return stuck_ / seen_; }
    int longest_seconds() const { return longest_; }

private:
    struct Wait {
        int seconds = 0;
        bool saw_green = false;
    };

    std::map<uint32_t, Wait> waits_;  ///< by id
    int longest_ = 0;
    double seen_ = 0;
    double stuck_ = 0;
};

}  // namespace

TEST_CASE("a scenario's crowds are saved as they were read") {
    Simulation first = simulation_of(kHallway);
    Simulation second = simulation_of(scenario_text(first.scenario(), "."));
    run_steps(first, 200);
    run_steps(second, 200);
    CHECK(first.walkers().count() == 4);
    CHECK(first.hash() == second.hash());
}

TEST_CASE("floors, stairs, waypoints and distributions are read, saved and written to trips.csv") {
    const Scenario scenario = load_text(R"(
dt = 0.1
[world]
size = [20, 10]
[[wall]]
points = [[15, 0], [15, 8]]
floor = 1
[[stair]]
points = [[4, 5], [8, 5]]
speed_down = 0.5
[[crowd]]
name = "=guests"
count = 5
area = [[16, 0], [20, 4]]
floor = 1
via = "desk"
goal = "out"
speed = [1.2, 0.1]
speed_distribution = "normal"
delay = [5, 3, 1, 9]
delay_distribution = "lognormal"
[[goal]]
name = "desk"
area = [[9, 0], [10, 1]]
floor = 1
[[goal]]
name = "out"
area = [[0, 0], [1, 10]]
)",
                                        "test.toml", {});
    Scenario again = load_text(scenario_text(scenario, "."), "test.toml", {});
    WalkerSetup setup = scenario.walkers;
    CHECK(hash_of(again.walkers) == hash_of(setup));
    CHECK(setup.crowds.at(0).delay.max == 9);
    CHECK(setup.walls.at(0).floor == 1);

    const ScratchFolder folder;
    Simulation simulation(again, {.backend = WaveBackend::Cpu});
    Results results(simulation, {.folder = folder.path().string()});
    while (!simulation.walkers().finished() && simulation.tick().time < 100) {
        simulation.step();
        results.after_step(simulation);
    }
    results.finish(simulation);
    CHECK_THAT(contents_of(folder.path() / "trips.csv"),
               mentions("to_road,crowd,exit\n") && mentions(",\"'=guests\",out\n"));
}

TEST_CASE("a fault in a crowd's table is named with its line") {
    const std::string goal = "[[goal]]\nname = 'a'\narea = [[1, 1], [2, 2]]\n";
    const std::string crowd = "[[crowd]]\ncount = 1\narea = [[5, 5], [9, 9]]\n";
    CHECK_THROWS_WITH(simulation_of(goal + goal),
                      mentions("test.toml:5") && mentions("already a [[goal]] named 'a'"));
    CHECK_THROWS_WITH(simulation_of(crowd + "delay = [5, 1]"),
                      mentions("test.toml:4") && mentions("the shortest and the longest"));
    CHECK_THROWS_WITH(simulation_of(crowd + "goal = 'a'\nheading = 0\n" + goal), mentions("not both"));
    CHECK_THROWS_WITH(simulation_of(crowd + "via = 'a'\n" + goal),
                      mentions("test.toml:4") && mentions("via needs a goal"));
    CHECK_THROWS_WITH(simulation_of(crowd + "speed = 1\nspeed_distribution = 'normal'"),
                      mentions("[mean, deviation]"));
    CHECK_THROWS_WITH(simulation_of("[[stair]]\npoints = [[1, 1], [2, 1]]"), mentions("1.5 m apart"));
    CHECK_THROWS_WITH(simulation_of("[[wall]]\npoints = [[1, 1], [2, 1]]\nfloor = 1\ntime = 3"),
                      mentions("only for a wall on floor 0"));
    CHECK_THROWS_WITH(simulation_of("[[source]]\narea = [[5, 5], [9, 9]]\nrate = 0"),
                      mentions("test.toml:3"));
}

TEST_CASE("PedPy's frames are evenly spaced in time, and the gauges have their files") {
    const ScratchFolder folder;
    Simulation simulation = simulation_of(kHallway);
    Results results(simulation, {.folder = folder.path().string(), .sample_seconds = 0.04, .pedpy = true});
    while (!simulation.walkers().finished()) {
        simulation.step();
        results.after_step(simulation);
    }
    results.finish(simulation);
    CHECK_THAT(contents_of(folder.path() / "lines.csv"),
               mentions("time,line,forward,backward\n") && mentions("=gate") && mentions(",4,0\n"));
    CHECK_THAT(contents_of(folder.path() / "areas.csv"), mentions("hall,0.0333,"));

    const std::string text = contents_of(folder.path() / "pedpy.txt");
    const std::string header = "# framerate: 25 fps\n# id frame x/m y/m z/m\n";
    REQUIRE(text.starts_with(header));
    std::istringstream rows(text.substr(header.size()));
    std::vector<double> xs;
    for (double id = 0, frame = 0, x = 0, y = 0, z = 0; rows >> id >> frame >> x >> y >> z;) {
        if (id == 0) xs.push_back(x);
    }
    for (size_t frame = 100; frame < 400; ++frame)
        REQUIRE((xs.at(frame + 1) - xs[frame]) * 25 == Approx(0.9 * 1.34).margin(0.02));
}

TEST_CASE("vehicles stop for walkers at crossings, and still get through") {
    const auto speed_with = [](double walkers) {
        Simulation simulation = on_the_cpu(
            "town", {{"dt", 0.1}, {"walkers.count", walkers}, {"boids.count", 0.0}, {"lizards.count", 0.0}});
        int hits = 0;
        size_t crossings_in_use = 0;
        for (int step = 0; step < 3000; ++step) {
            simulation.step();
            hits += run_over(simulation);
            for (const uint8_t use : simulation.walkers().crossing_use())
                crossings_in_use += (use & kCrossingOccupied) != 0 ? 1 : 0;
        }
        CHECK(hits == 0);
        CHECK((crossings_in_use > 30'000) == (walkers > 0));
        CHECK(figure_of(simulation, "traffic.longest_stop_seconds") < 200);
        return figure_of(simulation, "traffic.mean_speed");
    };
    CHECK(speed_with(2000) > 0.5 * speed_with(0));
}

TEST_CASE("boids on the ground keep out of the vehicles' way") {
    const auto hits_if = [](bool flying) {
        Simulation simulation = on_the_cpu("ring", {{"dt", 0.05},
                                                    {"world.length", 300.0},
                                                    {"world.speed_limit", 5.0},
                                                    {"traffic.vehicles", 15.0},
                                                    {"boids.count", 1000.0},
                                                    {"boids.flying", flying}});
        run_steps(simulation, 100);
        int hits = 0;
        for (int step = 0; step < 400; ++step) {
            simulation.step();
            for (const Body& vehicle : bodies_of(simulation, AgentKind::Vehicle)) {
                std::vector<Body> near;
                simulation.append_bodies(AgentKind::Boid, Box::around(vehicle.centre, vehicle.length), near);
                for (const Body& boid : near) hits += distance_to(vehicle, boid.centre) == 0 ? 1 : 0;
            }
        }
        return hits;
    };
    CHECK(20 * hits_if(false) < hits_if(true));
}

TEST_CASE("the crowds' scenes empty without a fault", "[.long]") {
    Simulation simulation = on_the_cpu(GENERATE("bottleneck", "stadium"), {{"dt", 0.05}});
    CHECK_THAT(run_checked(simulation, simulation.params().seconds), Catch::Matchers::Equals(Messages()));
    CHECK(simulation.walkers().finished());
}

TEST_CASE("heavy turning traffic does not keep walkers at the kerb for good", "[real]") {
    const auto map = real_input("maps/arizona_highways.osm");
    if (!map) return;
    Simulation simulation = on_the_cpu(
        map->string(), {{"dt", 0.2}, {"walkers.count", 200.0}, {"boids.count", 0.0}, {"lizards.count", 0.0}});
    Standstill standstill;
    for (int second = 0; second < 600; ++second) {
        run_steps(simulation, 5);
        standstill.watch(simulation);
    }
    CHECK(standstill.longest_seconds() < 300);
    CHECK(figure_of(simulation, "traffic.longest_stop_seconds") < 300);
}

TEST_CASE("strollers keep moving on real maps, and no vehicle meets one", "[.long][real]") {
    const std::string name = GENERATE("helsinki.osm.pbf", "newport.osm.pbf", "baltimore.osm.pbf",
                                      "portland.osm.pbf", "arizona_highways.osm");
    const auto map = real_input("maps/" + name);
    if (!map) return;
    Simulation simulation =
        on_the_cpu(map->string(), {{"dt", 0.1},
                                   {"walkers.count", name.starts_with("arizona") ? 200.0 : 3000.0},
                                   {"boids.count", 0.0},
                                   {"lizards.count", 0.0}});
    int hits = 0;
    Standstill standstill;
    for (int step = 0; step < 1800; ++step) {
        simulation.step();
        if (step % 5 == 0) hits += run_over(simulation);
        if (step % 10 == 9) standstill.watch(simulation);
    }
    CAPTURE(name);
    CHECK(hits == 0);
    CHECK(1 - standstill.stuck_share() > 0.85);
}

}  // namespace throng::test
