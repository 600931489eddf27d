// Reading and writing scenarios and presets.
#include <sys/stat.h>

#include <cstdlib>

#include "core/angle.hpp"
#include "core/error.hpp"
#include "io/files.hpp"
#include "io/presets.hpp"
#include "io/scenario/scenario_file.hpp"
#include "io/scenes.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"
#include "support/runs.hpp"

namespace throng::test {
namespace {

constexpr std::string_view kClean =
    "format = 1\n[world]\ngenerate = \"ring\"\nspeed_limit = 10.0\n[traffic]\nvehicles = 5\n"
    "[[listener]]\nname = \"café\"\nat = [1.0, 2.0]\n";

std::string meaning_of(std::string_view bytes, std::string_view name = "a.toml") {
    const ScratchFolder folder;
    return scenario_text(load_input(folder.write(name, bytes)), "/");
}

std::string replaced(std::string_view original, std::string_view old, std::string_view with) {
    std::string text(original);
    for (size_t at = text.find(old); at != std::string::npos; at = text.find(old, at + with.size()))
        text.replace(at, old.size(), with);
    return text;
}

TEST_CASE("a scenario means the same however it was saved or spelt") {
    const std::string expected = meaning_of(kClean);
    REQUIRE_THAT(expected, mentions("café") && mentions("speed_limit = 10"));
    const std::string latin1 = replaced(kClean, "é", "\xe9");
    std::string utf16 = "\xff\xfe";
    for (const char letter : latin1) utf16 += {letter, '\0'};
    for (const std::string& form :
         {"\xef\xbb\xbf" + std::string(kClean), replaced(kClean, "\n", "\r\n"), replaced(kClean, "\n", "\r"),
          latin1, utf16, replaced(kClean, "10.0", "10"), replaced(kClean, "10.0", "'10'"),
          replaced(kClean, "10.0", "'36 km/h'"), replaced(kClean, "vehicles = 5", "Vehicles = 5.0"),
          replaced(kClean, "[world]", "[WORLD]"), replaced(kClean, "ring", "Ring")}) {
        CHECK(meaning_of(form) == expected);
    }
    CHECK(meaning_of(kClean, "Mün chen.TOML") == expected);
    CHECK(meaning_of(kClean, "bare") == expected);
    CHECK_THAT(meaning_of(replaced(kClean, "é", "\x80")), mentions("caf€"));
    CHECK(meaning_of(std::string(kClean) + "\n# caf\xe9") == meaning_of(kClean));
    CHECK(meaning_of(replaced(kClean, "10.0", "10.000")) == meaning_of(kClean));
    CHECK_THAT(meaning_of(replaced(kClean, "10.0", "'25 mph'")), mentions("speed_limit = 11.176"));
}

TEST_CASE("a faulty scenario is refused with its file, line and cause") {
    const auto [text, place, cause] = GENERATE(table<const char*, const char*, const char*>({
        {"", "a.toml", "empty"},
        {"[traffic]\nbrake_distanse = 3", "a.toml:2", "did you mean 'traffic.brake_distance'"},
        {"\n\ndt = -1", "a.toml:3", "out of range"},
        {"dt = nan", "a.toml:1", "dt"},
        {"[boids]\nsight = inf", "a.toml:2", "boids.sight"},
        {"[boids]\ncount = 1.5", "a.toml:2", "whole number"},
        {"[boids]\ncount = 1.000", "a.toml:2", "no mark between thousands"},
        {"[boids]\ncount = '10.000'", "a.toml:2", "no mark between thousands"},
        {"world.speed_limit = '5 ft'", "a.toml:1", "m/s or km/h or mph"},
        {"traffic.brake_distance = 1\nwaves.mu = 5", "a.toml:1", "brake_distance"},
        {"[boids]\nsight = 1,5", "a.toml:2", "point for decimals"},
        {"[boids]\nrule = 'flok'", "a.toml:2", "flock"},
        {"[boids]\ncount = 1\nCOUNT = 2", "a.toml:3", "twice"},
        {"[[rock]]\nat = [1, 2", "a.toml:2", "TOML"},
        {"[[rock]]\nradius = 2", "a.toml:1", "needs the key 'at'"},
        {"[rock]\nat = [1, 2]", "a.toml:2", "two brackets"},
        {"[[rocks]]\nat = [1, 2]", "a.toml:1", "did you mean 'rock'"},
        {"[[wall]]\npoints = [[1, 1], [1, 1]]", "a.toml:2", "two different places"},
        {"[[set]]\ntime = 5\nseed = 2", "a.toml:3", "cannot change"},
        {"\n[world]\nmap = 'nowhere.osm'", "a.toml:3", "nowhere.osm"},
        {"dt =\u00a01", "a.toml:1", "no-break space"},
        {"world.map = \"C:\\Users\\a.osm\"", "a.toml:1", "write a path with /"},
        {"format = 2", "a.toml:1", "newer"},
    }));
    CAPTURE(text);
    CHECK_THROWS_WITH(meaning_of(text), mentions(place) && mentions(cause));
    CHECK_THROWS_AS(meaning_of(text), InputError);
}

TEST_CASE("a scenario past a limit is refused") {
    CHECK_THROWS_WITH(meaning_of(std::string(kLargestScenario + 1, '#')), mentions("limit of 32 MiB"));
    CHECK_THROWS_WITH(meaning_of(replaced(std::string(5000, '.'), ".", "a.") + "a = 1"),
                      mentions("nested too deeply"));
    CHECK_THROWS_WITH(meaning_of("a = " + std::string(5000, '[')), mentions("nested"));
    std::string goals;
    for (int i = 0; i <= 10'000; ++i)
        goals += fmt::format("[[goal]]\nname = '{}'\narea = [[0, 0], [1, 1]]\n", i);
    CHECK_THROWS_WITH(meaning_of(goals), mentions("limit of 10000 [[goal]]"));
}

TEST_CASE("many rocks that each cover the world take no more room than small ones") {
    // Listed in each cell that it covers, every one of them would take more than a megabyte.
    std::vector<Rock> rocks(100'000, {{0, 0}, 1e5});
    rocks.push_back({{2e5, 2e5}, 1});
    Obstacles obstacles;
    obstacles.add(rocks, {});
    CHECK(obstacles.is_solid({2e5, 2e5}));
    CHECK_FALSE(obstacles.is_solid({1.5e5, 1.5e5}));
}

TEST_CASE("a pipe is refused, since its start would be lost") {
    const ScratchFolder folder;
    const std::string pipe = folder.path() / "pipe";
    REQUIRE(mkfifo(pipe.c_str(), 0600) == 0);
    CHECK_THROWS_WITH(load_input(pipe), mentions("is a pipe"));
}

TEST_CASE("each built-in scene, saved and read again, is the same scenario") {
    for (const Scene& scene : built_in_scenes()) {
        CAPTURE(scene.name);
        Scenario original = load_input(std::string(scene.name));
        Scenario again = load_text(scenario_text(original, ""), original.name, {});
        CHECK(hash_of(again) == hash_of(original));
    }
}

TEST_CASE("a scenario's angles are in degrees, and are saved as they were typed") {
    const Scenario scenario = load_text(
        "[[rock]]\nat = [9, 9]\norientation = 30\n[[crowd]]\ncount = 1\narea = [[1, 1], [3, 3]]\nheading = "
        "90",
        "angles", {});
    CHECK(scenario.rocks.at(0).orientation == Approx(0.523599));
    CHECK(scenario.walkers.crowds.at(0).heading.value_or(0) == Approx(1.570796));
    CHECK_THAT(scenario_text(scenario, ""), mentions("orientation = 30\n") && mentions("heading = 90\n"));
}

TEST_CASE("a saved scenario holds what was tuned and placed by hand") {
    Simulation tuned = simulation_of("world.size = [200, 200]\nboids.count = 10");
    tuned.apply(SetParam{"waves.speed", 77.5});
    tuned.apply(AddRock{{{50, 60}, 4, radians(30)}});
    tuned.apply(AddRock{{{150, 60}, 4, 1}});
    tuned.apply(EraseObstacles{{150, 60}, 1});
    tuned.apply(AddWall{{{10, 10}, {20, 10}, {20, 30}}});
    tuned.apply(BoidCommand(PlaceBoids{{100, 150}, 5}));
    tuned.apply(LizardCommand(PlaceLizard{{100, 100}}));
    run_steps(tuned, 5);

    const Simulation again = simulation_of(scenario_text(tuned.scenario(), ""));
    CHECK(again.params().waves.placed.speed == 77.5F);
    CHECK(std::ranges::equal(again.world().obstacles.rocks(), std::vector<Rock>{{{50, 60}, 4, radians(30)}}));
    CHECK(std::ranges::equal(again.world().obstacles.placed_walls(), tuned.world().obstacles.placed_walls()));
    CHECK(bodies_of(again, AgentKind::Boid).size() == 15);
    CHECK(bodies_of(again, AgentKind::Lizard).size() == 1);
}

TEST_CASE("a preset keeps its values under any name, inside its folder") {
    const ScratchFolder folder;
    setenv("XDG_CONFIG_HOME", folder.path().c_str(), 1);
    const std::string name = "../rush \"hour\" 100%";
    Params tuned;
    tuned.traffic.brake_distance = 33;
    Params scene;
    scene.traffic.van.share = tuned.traffic.van.share = 0.3F;
    scene.boids.sight = 9;
    save_preset(name, tuned, scene);
    CHECK(std::distance(std::filesystem::directory_iterator(preset_folder()), {}) == 1);

    Messages problems;
    const std::vector<Preset> presets = list_presets(problems);
    CHECK(problems.empty());
    const auto saved = std::ranges::find(presets, name, &Preset::name);
    REQUIRE(saved != presets.end());
    Params params;
    params.boids.speed = params.boids.sight = 2;
    change_params(params, saved->values.changes);
    CHECK(params.boids.speed == 2);                     // never tuned
    CHECK(params.traffic.van.share == 0);               // the scene's own
    CHECK(params.boids.sight == Params().boids.sight);  // tuned to the default
    CHECK(params.traffic.brake_distance == 33);
    const Scenario opened = load_input(std::filesystem::directory_iterator(preset_folder())->path());
    CHECK(opened.name == name);
    CHECK(opened.params.traffic.brake_distance == 33);
    delete_preset(name);
    CHECK(list_presets(problems).size() == presets.size() - 1);

    folder.write("throng/presets/A.TOML", "[[set]]\nboids.sight = 9");
    list_presets(problems);
    CHECK_THAT(problems.at(0), mentions("A.TOML:1: a preset holds only parameters"));
}

TEST_CASE("users' text stays text in CSV and XML") {
    CHECK(csv_cell("gate") == "gate");
    CHECK(csv_cell("a, \"b\"") == R"("a, ""b""")");
    CHECK(csv_cell("=1+1") == R"("'=1+1")");
    CHECK(csv_cell(" =1+1") == R"("' =1+1")");
    CHECK(csv_cell("a;b") == R"("a;b")");
    CHECK(xml_text("caf\xe9") == "café");
    CHECK(xml_text("\xef\xbf\xbe") == "\ufffd");
    CHECK(xml_text("<a & b>") == "&#60;a &#38; b&#62;");
}

}  // namespace
}  // namespace throng::test
