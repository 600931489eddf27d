// Strollers on a map's ways. The test stands in for the traffic, and opens and closes the crossings.
#include <set>

#include "crowd/scenes.hpp"
#include "world/generate.hpp"
#include "world/plan.hpp"

namespace throng::test {
namespace {

/// Four streets that meet in the middle of the world.
World crossroads(float pavement) {
    StreetPlan plan;
    Street street = Street::two_way(1, 13.9F);
    street.pavement = pavement;
    const uint32_t middle = plan.add_node({80, 80});
    for (const Point end : {Point(20, 80), Point(140, 80), Point(80, 20), Point(80, 140)})
        plan.add_way({middle, plan.add_node(end)}, street);
    World world = field(160, 160);
    world.map = std::make_shared<const Map>(Map{.network = build_network(plan)});
    return world;
}

/// m from the edge of the nearest lane or movement; below 0 on one.
double distance_from_asphalt(const RoadNetwork& network, Point p) {
    double least = 1e9;
    const auto meet = [&](const Path& path, float width) {
        least = std::min(least,
                         glm::distance(p, network.point_at(path, network.nearest_on(path, p))) - width / 2);
    };
    for (const Lane& lane : network.lanes) meet(lane.path, lane.width);
    for (const Movement& movement : network.movements) meet(movement.path, network.lanes[movement.to].width);
    return least;
}

}  // namespace

TEST_CASE("strollers step on the road only over a crossing that is open, and say so") {
    const double dt = GENERATE(0.05, 1.0);
    WalkerRun run(crossroads(2), {.count = 150, .stroll_distance = 150}, dt, {}, GENERATE(1, 2, 3, 4));
    const RoadNetwork& network = run.world.map->network;
    std::vector<uint8_t> open(network.crossings.size(), 0);
    run.inputs.open_crossings = open;
    const auto on_the_road = [&] {
        std::vector<Body> bodies = run.bodies();
        std::erase_if(bodies,
                      [&](const Body& body) { return distance_from_asphalt(network, body.centre) > 0.05; });
        return bodies;
    };
    for (int second = 0; second < 40; ++second) {
        run.run_checked(1);
        REQUIRE(on_the_road().empty());
    }
    CHECK(std::ranges::count(run.system.crossing_use(), kCrossingWanted) == 4);

    open[0] = open[1] = 1;
    std::set<uint32_t> crossed;
    for (int second = 0; second < 60; ++second) {
        run.run_checked(1);
        for (const Body& body : on_the_road()) {
            const auto holds = [&](size_t n) {
                const Crossing& crossing = network.crossings[n];
                return (run.system.crossing_use()[n] & kCrossingOccupied) != 0 &&
                       std::abs(cross(glm::normalize(crossing.b - crossing.a), body.centre - crossing.a)) <=
                           crossing.width / 2;
            };
            REQUIRE((holds(0) || holds(1)));
            crossed.insert(body.id);
        }
    }
    CHECK(crossed.size() > 15);
    open[0] = open[1] = 0;
    run.run_checked(40);
    CHECK(on_the_road().empty());
}

TEST_CASE("strollers who are blocked anywhere on a crossing leave it once it has closed") {
    WalkerRun run(crossroads(2), {.count = 60, .stroll_distance = 150}, 0.1);
    const Crossing& crossing = run.world.map->network.crossings[0];
    const Point at = glm::mix(crossing.a, crossing.b, GENERATE(0.2, 0.35, 0.5, 0.65, 0.8));
    const Point aside = left_of(glm::normalize(crossing.b - crossing.a)) * 3.0;
    add_wall(run.world, {at - aside, at + aside});
    std::vector<uint8_t> open(run.world.map->network.crossings.size(), 0);
    run.inputs.open_crossings = open;
    open[0] = 1;
    run.run_checked(60);
    REQUIRE((run.system.crossing_use()[0] & kCrossingOccupied) != 0);
    open[0] = 0;
    run.run_checked(60);
    CHECK((run.system.crossing_use()[0] & kCrossingOccupied) == 0);
}

TEST_CASE("where a map has no pavements, strollers keep to the edges of its roads") {
    WalkerRun run(crossroads(0), {.count = 100, .stroll_distance = 60}, 0.1);
    run.run_checked(90);
    CHECK(run.trips.size() > 50);
    for (const Body& body : run.bodies()) {
        CHECK(distance_from_asphalt(run.world.map->network, body.centre) == Approx(1.7).margin(1.7));
    }
}

TEST_CASE("strollers use footways and squares, and none that lead through a building") {
    World world = field(200, 100);
    Map map{.footways = {{{{10, 50}, {150, 50}}, 3}},
            .areas = {{{rectangle({150, 30}, {190, 70})}, AreaKind::Square}}};
    world.map = std::make_shared<const Map>(map);
    world.obstacles = Obstacles({{{rectangle({60, 40}, {70, 60})}, 5}});
    WalkerRun run(world, {.count = 100, .stroll_distance = 100}, 0.1);
    run.run_checked(120);
    CHECK(run.figure("moving_share") > 0.6);
    int on_square = 0;
    for (const Body& body : run.bodies()) {
        const bool square = Box{{150, 30}, {190, 70}}.grown(2.5).contains(body.centre);
        CHECK((square || std::abs(body.centre.y - 50) < 2.5));
        CHECK(!world.obstacles.is_solid(body.centre));
        on_square += square ? 1 : 0;
    }
    CHECK(on_square > 10);
}

TEST_CASE("strollers go round a pool on a square, and use a square that spans a river") {
    World world = field(100, 100);
    const Box pool{{40, 62}, {54, 72}};
    const Box river{{0, 25}, {100, 45}};
    world.map =
        std::make_shared<const Map>(Map{.areas = {{{rectangle(river.min, river.max)}, AreaKind::Water},
                                                  {{rectangle({20, 10}, {80, 90})}, AreaKind::Square},
                                                  {{rectangle(pool.min, pool.max)}, AreaKind::Water}}});
    WalkerRun run(world, {.count = 200, .stroll_distance = 60}, 0.1);
    int wading = 0;
    int over_river = 0;
    for (int second = 0; second < 120; ++second) {
        run.run_checked(1);
        for (const Body& body : run.bodies()) {
            wading += pool.contains(body.centre) ? 1 : 0;
            over_river += river.contains(body.centre) ? 1 : 0;
        }
    }
    CHECK(wading == 0);
    CHECK(over_river > 120 * 20);
}

TEST_CASE("more strollers than the pavements hold are refused with the number that fit") {
    CHECK_THROWS_WITH(WalkerRun(crossroads(2), {.count = 1'000'000}, 0.1),
                      mentions("pavements and footways have room for only"));
    CHECK_NOTHROW(WalkerRun(crossroads(2), {.count = 3000}, 0.1));
}

TEST_CASE("strollers in a town keep moving, and repeat on any number of threads") {
    const World town = generate_world({.size = {600, 500}, .generate = Generator::Town}, 1);
    check_repeatable([&] { return WalkerRun(town, {.count = 5000}, 0.1); }, 1);
    WalkerRun run(town, {.count = 600}, 0.1);
    run.run_checked(240);
    CHECK(moving_share(run.bodies()) > 0.85);
    CHECK(run.trips.size() > 500);
    const auto lost = [](const Trip& trip) { return trip.waiting > 10; };
    CHECK(std::ranges::count_if(run.trips, lost) < 10);
}

}  // namespace throng::test
