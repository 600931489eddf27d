// A scenario's entries taken together.
#include "core/random.hpp"
#include "support/catch.hpp"
#include "support/runs.hpp"

namespace throng::test {
namespace {

TEST_CASE("likely slips among rocks and listeners give warnings with their lines") {
    const Scenario scenario = load_text(R"(world.size = [100, 100]
listener = [{at = [0, 100], name = "2"},
    {at = [5, 5]},
    {at = [500, 5], name = "far"}]
rock = [{at = [50, 50]},
    {at = [-20, 50], time = 9}, {at = [50, 101]}])",
                                        "a.toml", {});
    REQUIRE(scenario.warnings.size() == 3);
    CHECK_THAT(scenario.warnings[0],
               mentions("a.toml:6: the rock at [-20, 50] lies outside") && mentions("1 more"));
    CHECK_THAT(scenario.warnings[1], mentions("a.toml:4: the listener at [500, 5] lies outside"));
    CHECK_THAT(scenario.warnings[2], mentions("a.toml:3: there is already a listener '2'"));
    CHECK(scenario.waves.listeners.size() == 3);
}

TEST_CASE("a script's rocks, walls and erasures leave what the same commands would one by one") {
    const uint64_t seed = GENERATE(1, 2, 3);
    Random random(seed, "script", 0, 0);
    Scenario scenario = load_text("rock = [{at = [9, 9]}, {at = [90, 90]}]", "a", {});
    Obstacles expected = furnished_world(scenario).obstacles;
    for (int i = 0; i < 1500; ++i) {
        const Point at = random.inside(Box::around({50, 50}, 50));
        const double size = random.uniform(0.1, 4);
        if (random.chance(0.4)) {
            scenario.events.push_back({0, EraseObstacles{at, size}});
            expected.erase(at, size);
        } else if (random.chance(0.5)) {
            const Rock rock{at, size};
            scenario.events.push_back({0, AddRock{rock}});
            expected.add({&rock, 1}, {});
        } else {
            const std::vector<Point> points{at, at + size, at + Point(size, 0)};
            scenario.events.push_back({0, AddWall{points}});
            expected.add({}, walls_along(points));
        }
    }
    const Simulation simulation(scenario, {.backend = WaveBackend::Cpu});
    const Obstacles& obstacles = simulation.world().obstacles;
    CHECK(std::ranges::equal(obstacles.rocks(), expected.rocks()));
    CHECK(std::ranges::equal(obstacles.placed_walls(), expected.placed_walls()));
    // They were indexed once.
    CHECK(obstacles.revision() == furnished_world(scenario).obstacles.revision() + 1);
}

}  // namespace
}  // namespace throng::test
