// [[road]] and [[building]].
#include <fmt/core.h>

#include <map>

#include "core/random.hpp"
#include "io/scenario/scenario_file.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"
#include "support/runs.hpp"

namespace throng::test {
namespace {

std::string road_text(std::string_view points, std::string_view keys = "") {
    return fmt::format("[[road]]\npoints = {}\n{}\n", points, keys);
}

/// The arms of each junction at which there is a choice, by the rounded place.
std::map<std::pair<int, int>, int> junctions_in(const Scenario& scenario) {
    std::map<std::pair<int, int>, int> arms;
    for (const Junction& junction : scenario.world.map->network.junctions) {
        if (junction.arms > 2)
            arms[{std::lround(junction.centre.x), std::lround(junction.centre.y)}] = junction.arms;
    }
    return arms;
}

using Arms = std::map<std::pair<int, int>, int>;

TEST_CASE("drawn roads that cross or touch form a junction") {
    const std::string main_road =
        road_text("[[50, 200], [350, 200]]", "name = 'High Street'\nlanes = 2\nlimit = '36 km/h'");
    const auto with = [&](const char* points) {
        return junctions_in(load_text(main_road + road_text(points), "a", {}));
    };
    CHECK(with("[[200, 50], [200, 350]]") == Arms{{{200, 200}, 4}});
    CHECK(with("[[200, 50], [200, 200]]") == Arms{{{200, 200}, 3}});
    CHECK(with("[[200, 50], [200, 196]]") == Arms{{{200, 200}, 3}});  // it stops on the tarmac
    CHECK(with("[[352, 50], [352, 350]]") == Arms{{{350, 200}, 3}});  // it runs over the other's end
    CHECK(with("[[200, 50], [200, 150]]").empty());

    const Scenario one =
        load_text(main_road + road_text("[[200, 50], [200, 200]]", "oneway = true"), "a", {});
    const RoadNetwork& network = one.world.map->network;
    for (const Road& road : network.roads) {
        const bool is_main = network.texts[road.name] == "High Street";
        CHECK(road.lanes.count == (is_main ? 2 : 1));
        CHECK((road.opposite != kNone) == is_main);
        CHECK(road.speed_limit == Approx(is_main ? 10 : 13.9));
    }
}

TEST_CASE("a drawn road that is too short, doubled or crosses itself is mended or refused by name") {
    CHECK_THROWS_WITH(load_text(road_text("[[0, 0], [3, 4]]", "name = 'Stub'"), "a.toml", {}),
                      mentions("a.toml:2") && mentions("'Stub' is 5.0 m long"));

    const std::string first = road_text("[[50, 200], [250, 200]]");
    const double once = load_text(first, "a", {}).world.map->network.lane_kilometres();
    for (const char* again : {"[[50, 200], [250, 200]]", "[[250, 201], [150, 202], [50, 201]]"}) {
        const Scenario doubled = load_text(first + road_text(again, "name = 'Twin'"), "a", {});
        CHECK(doubled.world.map->network.lane_kilometres() == Approx(once).epsilon(0.01));
        CHECK_THAT(doubled.warnings.at(0), mentions("'Twin' lies on another road for 200 m"));
    }
    const Scenario longer = load_text(first + road_text("[[150, 200], [350, 200]]"), "a", {});
    CHECK(longer.world.map->network.lane_kilometres() == Approx(once + 0.2).epsilon(0.01));

    const Scenario stub = load_text(first + road_text("[[150, 100], [150, 218]]"), "a", {});
    CHECK_THAT(stub.warnings.at(0), mentions("no lanes at (150, 218)"));

    const Scenario loop =
        load_text(road_text("[[50, 200], [300, 200], [300, 300], [200, 300], [200, 50]]"), "a", {});
    CHECK(junctions_in(loop) == Arms{{{200, 200}, 4}});
    CHECK(loop.warnings.empty());
}

TEST_CASE("traffic keeps its invariants on roads that are drawn at random") {
    const uint64_t seed = GENERATE(range(0, 12));
    Random random(seed, "drawn roads");
    std::string text = "dt = 0.25\ntraffic.vehicles = 8\n" + road_text("[[20, 200], [380, 200]]");
    for (int road = 0; road < 4; ++road) {
        Line points(2 + static_cast<size_t>(random.uniform(0, 3)));
        for (Point& point : points) point = glm::round(random.inside({Point(0), Point(400)}));
        text += road_text(print_value(Places{points}), road == 0 ? "lanes = 2" : "");
    }
    CAPTURE(text);
    Simulation simulation = simulation_of(text);
    CHECK(run_checked(simulation, 60).empty());
    CHECK(simulation.traffic().now().mean_speed > 1);
}

TEST_CASE("a drawn road joins a town, a grid and a ring, and clears its way") {
    const std::string world =
        GENERATE("generate = 'town'", "generate = 'grid'\nblocks = 1", "generate = 'ring'");
    const Scenario bare = load_text("[world]\n" + world, "a", {});
    const Scenario drawn = load_text(
        "[world]\n" + world + "\n" + road_text("[[-60, 171], [500, 171]]", "name = 'New'"), "a", {});
    CHECK(junctions_in(drawn).size() >= junctions_in(bare).size() + 2);
    CHECK(drawn.world.bounds.contains({-60, 171}));
    for (const Building& building : drawn.world.obstacles.buildings()) {
        for (int x = 0; x < 500; ++x) REQUIRE_FALSE(polygon_contains(building.rings.front(), {x, 171}));
    }
}

TEST_CASE("a drawn road joins a real map, by latitude and longitude") {
    const std::string map = "world.map = '" THRONG_SOURCE "/fuzz/seeds/crossroads.osm'\n";
    const Scenario bare = load_text(map, "a", {});
    const Junction& middle =
        *std::ranges::max_element(bare.world.map->network.junctions, {}, &Junction::arms);
    const auto typed = [&](Point offset) {
        const LatLon place = bare.world.map->projection->to_lat_lon(middle.centre + offset);
        return fmt::format("{{lat = {}, lon = {}}}", place.lat, place.lon);
    };
    const Scenario drawn =
        load_text(map + road_text(fmt::format("[{}, {}]", typed({45, -40}), typed({45, 40}))), "a", {});
    CHECK(junctions_in(drawn).size() == junctions_in(bare).size() + 1);
    CHECK_THROWS_WITH(
        load_text("world.map = '" THRONG_SOURCE "/fuzz/seeds/a.net.xml'\n" + road_text("[[0, 0], [90, 0]]"),
                  "a", {}),
        mentions("cannot join a SUMO network"));
}

TEST_CASE("a drawn building is solid, and one that crosses itself is refused") {
    const Scenario scenario =
        load_text("[[building]]\npoints = [[9, 9], [9, 30], [30, 9]]\nheight = 20", "a", {});
    CHECK(scenario.world.obstacles.is_solid({12, 12}));
    CHECK_FALSE(scenario.world.obstacles.is_solid({25, 25}));
    CHECK(scenario.world.obstacles.buildings().front().height == 20);
    CHECK_THROWS_WITH(
        load_text("\n[[building]]\npoints = [[0, 0], [10, 10], [10, 0], [0, 30]]", "a.toml", {}),
        mentions("a.toml:3") && mentions("crosses itself at (7.5, 7.5)"));
}

TEST_CASE("what is drawn or left out is saved as briefly as it was typed, also from a snapshot") {
    const std::string text =
        "format = 1\n\n[[road]]\nname = \"A\"\npoints = [[50, 200], [350, 200]]\n\n[[building]]\npoints = "
        "[[9, 9], "
        "[30, 20]]\n\n[[detector]]\nname = \"d\"\nat = [1, 1]\nleft_out = \"no road\"\n";
    Scenario scenario = load_text(text, "a.toml", {});
    CHECK(scenario.traffic.measurements.detectors.empty());
    CHECK_THAT(scenario.warnings.at(0), mentions("a.toml:10: a [[detector]] is left out: no road"));
    Scenario restored;
    restore(restored, bytes_of(scenario));
    CHECK(scenario_text(restored, "") == text);
}

TEST_CASE("the agents that were erased are the ones that a saved scenario lacks") {
    Simulation simulation =
        simulation_of("lizards.count = 1\nboids.count = 7\n[[flock]]\nat = [50, 300]\ncount = 5");
    for (const double x : {100.0, 200.0, 300.0}) {
        simulation.apply(LizardCommand(PlaceLizard{{x, 100}}));
        simulation.apply(BoidCommand(PlaceBoids{{x, 300}, 10}));
    }
    run_steps(simulation, 20);
    simulation.apply(
        LizardCommand(EraseLizards{bodies_of(simulation, AgentKind::Lizard).at(1).centre, 0.01}));
    simulation.apply(BoidCommand(EraseAgents{{100, 300}, 20}));
    simulation.apply(SetParam{"lizards.count", 0.0});
    run_steps(simulation, 1);

    const Simulation again = simulation_of(scenario_text(simulation.scenario(), ""));
    CHECK(simulation.lizards().homes() == Line{{200, 100}, {300, 100}});
    CHECK(again.lizards().homes() == Line{{200, 100}, {300, 100}});
    Line flocks;
    for (const PlaceBoids& flock : again.origin().boids.flocks) flocks.emplace_back(flock.at.x, flock.count);
    CHECK(flocks == Line{{50, 5}, {200, 10}, {300, 10}});
    CHECK(again.boids().count() == simulation.boids().count());
}

TEST_CASE("a bare map has people on its pavements") {
    const Simulation simulation = on_the_cpu(THRONG_SOURCE "/fuzz/seeds/crossroads.osm");
    CHECK(simulation.walkers().count() > 10);
}

}  // namespace
}  // namespace throng::test
