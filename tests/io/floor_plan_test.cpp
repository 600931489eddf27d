// Floor plans in DXF and WKT.
#include <fmt/core.h>

#include "io/scenario/scenario_file.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"
#include "support/runs.hpp"

namespace throng::test {
namespace {

Scenario plan_from(const std::string& name, const std::string& bytes,
                   const std::vector<SetParam>& settings = {}) {
    const ScratchFolder folder;
    return load_input(folder.write(name, bytes), with_settings(settings));
}

std::string seed_plan(const std::string& name) {
    return contents_of(THRONG_SOURCE "/fuzz/seeds/" + name);
}

/// Codes and values parted by spaces, as a whole file.
std::string dxf_of(std::string groups) {
    std::ranges::replace(groups, ' ', '\n');
    return "0\nSECTION\n2\nENTITIES\n" + groups + "\n0\nENDSEC\n0\nEOF\n";
}

double length_of_walls(const Scenario& scenario) {
    double length = 0;
    for (const Wall& wall : scenario.walls) length += glm::distance(wall.a, wall.b);
    return length;
}

TEST_CASE("a plan with JuPedSim's parts opens as a hall that its crowd leaves") {
    const std::string name = GENERATE("hall.dxf", "hall.wkt");
    const Scenario scenario = plan_from("no-extension", seed_plan(name));
    CHECK(scenario.world.bounds.min == Point(-12, -2));
    CHECK(scenario.world.obstacles.is_solid({0, 6}));
    CHECK(scenario.walkers.crowds.at(0).count == 10);
    const std::string saved = scenario_text(scenario, "");
    CHECK_THAT(saved, !mentions("map"));
    Simulation simulation = simulation_of(saved);
    CHECK(run_checked(simulation, 40).empty());
    CHECK(figure_of(simulation, "walkers.arrived") == 10);
}

TEST_CASE("a DXF's units, bulges, arcs, blocks and hidden layers are followed") {
    const Scenario scenario = plan_from("hall.dxf", seed_plan("hall.dxf"));
    const Obstacles& obstacles = scenario.world.obstacles;
    CHECK(obstacles.buildings().size() == 2);
    CHECK(
        obstacles.is_solid({0.45, 9}));  // the second of a row that is turned to the north, at twice the size
    CHECK_FALSE(obstacles.is_solid({0.55, 9}));
    const double angle = 4 * std::atan(0.25);
    CHECK(length_of_walls(scenario) == Approx(44 + angle * 10 / std::sin(angle / 2) + kPi).epsilon(0.001));
    CHECK(std::ranges::max(scenario.walls, {}, [](const Wall& wall) { return wall.a.y; }).a.y ==
          Approx(14.5).margin(0.1));
    CHECK_THAT(scenario.warnings.at(0), mentions("layers are not read: 'notes'"));
}

TEST_CASE("a plan in the wrong unit, or of loose lines, is mended with a warning") {
    const std::string loose = dxf_of(
        "0 LINE 8 walkablearea 10 0 20 0 11 9000 21 0 0 LINE 8 walkablearea 10 9000 20 5000 11 9000 21 0 "
        "0 LINE 8 walkablearea 10 9000 20 5000 11 0 21 20 0 SPLINE 8 walkablearea 73 2000000000");
    const Scenario scenario = plan_from("a.dxf", loose);
    CHECK(length_of_walls(scenario) == Approx(14 + std::hypot(9, 5)).epsilon(0.002));
    CHECK_THAT(scenario.warnings.at(0), mentions("SPLINE"));
    CHECK_THAT(scenario.warnings.at(1), mentions("read in millimetres"));
    CHECK(plan_from("a.dxf", loose, {{"world.plan_unit", 0.01}}).world.bounds.max == Point(92, 52));

    const Scenario rooms =
        plan_from("a.wkt", "POLYGON((0 0,5 0,5 5,0 5,0 0))\r\n\"polygon ((5 0,9 0,9 5,5 5,5 0))\"\n");
    CHECK(length_of_walls(rooms) == Approx(28));
    CHECK(length_of_walls(plan_from("a.wkt", "POLYGON((0 0,8 6,8 0,0 6,0 0))")) == Approx(32));
}

TEST_CASE("a scenario adds its own crowds to a plan") {
    const ScratchFolder folder;
    folder.write("hall.wkt", seed_plan("hall.wkt"));
    const Scenario scenario = load_input(folder.write(
        "a.toml", "world.map = 'hall.wkt'\n[[crowd]]\ncount = 3\narea = [[2, 2], [5, 5]]\ngoal = 'exit 1'"));
    REQUIRE(scenario.walkers.crowds.size() == 1);
    CHECK(Simulation(scenario).walkers().count() == 3);
}

TEST_CASE("a broken plan is refused with its cause and its place") {
    const std::string line = "0 LINE 10 0 20 0 11 9 21 0";
    const auto [name, bytes, words] = GENERATE_COPY(table<std::string, std::string, std::string>({
        {"a.dxf", seed_plan("hall.dxf").substr(0, 400), "cut short"},
        {"a.dxf", dxf_of("0 LINE 10 0 20 north 11 9 21 0"), "a.dxf:10: group 20 of a LINE takes a number"},
        {"a.dxf", dxf_of("0 LINE 10 0 ten 0"), "a.dxf:9: 'ten' stands where"},
        {"a.dxf", dxf_of("0 LWPOLYLINE 90 2000000000 10 0 20 0 10 5"), "has 2 x and 1 y"},
        {"a.dxf", dxf_of("0 BLOCK 2 a 0 INSERT 2 a 0 ENDBLK 0 INSERT 2 a"), "'a' holds itself"},
        {"a.dxf", dxf_of("0 BLOCK 2 a 0 ENDBLK 0 INSERT 2 a 70 30000 71 30000"), "limit of 200000 points"},
        {"a.dxf", dxf_of(line + " 0 INSERT 2 door"), "'door' is inserted, but"},
        {"a.dxf", dxf_of("0 TEXT 1 " + std::string(5000, 'x')), "has no lines"},
        {"a.dxf", std::string("AutoCAD Binary DXF\r\n\x1a\0", 22), "in ASCII"},
        {"a.wkt", "\nPOLYGON((0 0,9 0,9 9", "a.wkt:2: a bracket is not closed"},
        {"a.wkt", "POLYGON((0 0,9 0,9 9,0 9))", "a.wkt:1: Points of LinearRing do not form a closed"},
        {"a.wkt", "LINESTRING(0 0,9 0)\nPOLYGON((0 0,9,5 0,9 9,0 0))", "a.wkt:2: Expected number"},
        {"a.wkt", "LINESTRING(0 0,nan 0)", "no number"},
        {"a.wkt", "LINESTRING(0 0,1e9 0)", "limit is 10000 m"},
        {"a.wkt", "SRID=4326;LINESTRING(24 60,24.1 60)", "in degrees"},
        {"a.wkt", "POLYGON" + std::string(100'000, '('), "nested"},
    }));
    CHECK_THROWS_WITH(plan_from(name, bytes), mentions(name) && mentions(words));
}

}  // namespace
}  // namespace throng::test
