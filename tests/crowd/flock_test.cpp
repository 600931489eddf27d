#include "core/error.hpp"
#include "crowd/scenes.hpp"

namespace throng::test {
namespace {

Point shortest(const World& world, Point offset) {
    return world.wrap ? offset - glm::round(offset / world.bounds.size()) * world.bounds.size() : offset;
}

size_t pairs_within(const World& world, const std::vector<Body>& bodies, double reach) {
    size_t pairs = 0;
    for (size_t i = 0; i < bodies.size(); ++i) {
        for (size_t j = 0; j < i; ++j) {
            pairs += glm::length(shortest(world, bodies[i].centre - bodies[j].centre)) < reach ? 2 : 0;
        }
    }
    return pairs;
}

/// 1 if all neighbours fly the same way, about 0 if at random.
double local_order(const std::vector<Body>& bodies, double reach) {
    double sum = 0;
    double pairs = 0;
    for (const Body& a : bodies) {
        for (const Body& b : bodies) {
            if (a.id >= b.id || glm::distance(a.centre, b.centre) > reach) continue;
            sum += std::cos(a.heading - b.heading);
            ++pairs;
        }
    }
    return sum / pairs;
}

World built_up_field(uint64_t seed) {
    Random random(seed, "test buildings");
    std::vector<Building> buildings;
    buildings.reserve(16);
    for (int n = 0; n < 16; ++n) {
        buildings.push_back({{random_outline(random, Point(glm::ivec2(n % 4, n / 4)) * 30.0 + 15.0, 15)}, 9});
    }
    World world = field(120, 120);
    world.obstacles = Obstacles(buildings);
    for (int n = 0; n < 12; ++n) add_rock(world, random.inside(world.bounds), random.uniform(0.2, 3));
    add_wall(world, {{30, 0}, {30, 50}, {31, 20}});
    return world;
}

}  // namespace

TEST_CASE("every neighbour in sight is counted") {
    const bool wrap = GENERATE(false, true);
    const auto rule = GENERATE(BoidRule::Flock, BoidRule::Cautious);
    // Dense, two rows high, a few flocks in the corners of a vast world, and rows long enough to be shown
    // abreast.
    const auto scene = GENERATE(std::pair(Point(40, 33), 300), std::pair(Point(300, 10.5), 300),
                                std::pair(Point(40000, 30000), 300), std::pair(Point(200, 27), 1500));
    const Point size = scene.first;
    CAPTURE(wrap, rule, size.x);
    const BoidSetup corners{{{size - 3.0, 90}, {{2, 2}, 90}}};
    on_each_instruction_set([&] {
        BoidRun run(field(size.x, size.y, wrap), {.count = scene.second, .rule = rule}, 0.2, corners);
        run.run(2);
        const std::vector<Body> bodies = run.bodies();
        const double before = run.figure("mean_neighbours") * run.figure("updates");
        run.step();
        const double counted = std::round(run.figure("mean_neighbours") * run.figure("updates") - before);
        CHECK(counted >= pairs_within(run.world, bodies, 5 - 2e-6));
        CHECK(counted <= pairs_within(run.world, bodies, 5 + 2e-6));
        CHECK(counted > 1000);
    });
}

TEST_CASE("each urge of the flock rule turns a boid its own way") {
    BoidParams params{.count = 200, .separation = 0, .alignment = 0, .cohesion = 0, .wander = 0};
    const int urge = GENERATE(0, 1, 2);
    *std::array{&params.separation, &params.alignment, &params.cohesion}[urge] = 1;
    BoidRun run(field(30, 30, true), params, 0.01);
    const std::vector<Body> before = run.bodies();
    run.step();
    const std::vector<Body> after = run.bodies();
    int judged = 0;
    for (const Body& boid : before) {
        Point pull(0);
        for (const Body& other : before) {
            const Point offset = shortest(run.world, other.centre - boid.centre);
            if (other.id == boid.id || glm::length(offset) >= params.sight) continue;
            const double close =
                std::max(0.0, 1 - glm::dot(offset, offset) / (params.spacing * params.spacing));
            pull += std::array{-offset * close * close, direction<double>(other.heading), offset}[urge];
        }
        const double leftward = cross(direction<double>(boid.heading), pull);
        if (std::abs(leftward) < 0.02) continue;
        CHECK(wrap_signed(after[boid.id].heading - boid.heading) * leftward > 0);
        ++judged;
    }
    CHECK(judged > 50);
}

TEST_CASE("boids form flocks that keep apart and keep turning") {
    BoidRun run(field(100, 100, true), {.count = 600}, 0.05);
    CHECK(std::abs(local_order(run.bodies(), 5)) < 0.1);
    run.run(40);
    const std::vector<Body> flocked = run.bodies();
    CHECK(local_order(flocked, 5) > 0.8);
    CHECK(pairs_within(run.world, flocked, 5) > 10 * flocked.size());
    CHECK(pairs_within(run.world, flocked, 0.5) < flocked.size() / 10);
    run.run(4);
    double turned = 0;
    for (const Body& boid : run.bodies())
        turned += std::abs(wrap_signed(boid.heading - flocked[boid.id].heading));
    CHECK(turned / 600 > 0.4);
}

TEST_CASE("boids pass through no wall or rock at any step length, and do not stick") {
    const double dt = GENERATE(1.0 / 60, 0.2, 1.0);
    const auto rule = GENERATE(BoidRule::Flock, BoidRule::Nearest);
    CAPTURE(dt, rule);
    BoidRun run(built_up_field(3), {.count = 400, .rule = rule}, dt);
    run.run_checked(300 * dt);
    CHECK(moving_share(run.bodies()) > 0.9);
    CHECK(std::ranges::none_of(run.bodies(),
                               [&](const Body& b) { return run.world.obstacles.is_solid(b.centre); }));
}

TEST_CASE("flying boids cross buildings, and leave them when they land") {
    BoidRun run(built_up_field(4), {.count = 300, .flying = true}, 0.1);
    const auto indoors = [&] {
        return std::ranges::count_if(run.bodies(),
                                     [&](const Body& b) { return run.world.obstacles.is_solid(b.centre); });
    };
    run.run_checked(10);
    CHECK(indoors() > 30);
    run.params.flying = false;
    run.run_checked(40);
    CHECK(indoors() == 0);
}

TEST_CASE("boids keep clear of the player") {
    BoidRun run(field(30, 30), {.count = 300}, 0.05);
    const std::array player{Body{.centre = {15, 15}, .heading = 0.5F, .length = 5, .width = 2}};
    run.inputs.bodies = player;
    run.run(3);
    double nearest = 1e9;
    for (int n = 0; n < 200; ++n) {
        run.step();
        for (const Body& boid : run.bodies())
            nearest = std::min(nearest, distance_to(player[0], boid.centre));
    }
    CHECK(nearest >= 0.249);
}

TEST_CASE("boids flee a loud wave and regroup") {
    BoidRun run(field(400, 400), {}, 0.05, {{{{200, 200}, 80}}});
    run.run(5);
    const Point origin = run.bodies()[0].centre;
    const auto scattering = [&](float intensity) {
        std::vector<Hearing> heard;
        for (const Body& boid : run.bodies()) heard.push_back({origin, 0, intensity, boid.id});
        run.inputs.hearings = heard;
        run.step();
        run.inputs.hearings = {};
        return std::ranges::count(run.bodies(), static_cast<uint8_t>(BoidState::Scattering), &Body::state);
    };
    CHECK(scattering(1.9F) == 0);
    run.params.scatter = false;
    CHECK(scattering(9) == 0);
    run.params.scatter = true;
    const size_t together = pairs_within(run.world, run.bodies(), 5);
    CHECK(scattering(2) == 80);
    run.run(1.9);
    const size_t apart = pairs_within(run.world, run.bodies(), 5);
    CHECK(apart < together / 2);
    for (const Body& boid : run.bodies()) CHECK(glm::distance(boid.centre, origin) > 8);
    run.run(30);
    CHECK(pairs_within(run.world, run.bodies(), 5) > apart * 3 / 2);
}

TEST_CASE("boids repeat on any number of threads and after a restore") {
    const auto rule = GENERATE(BoidRule::Flock, BoidRule::Nearest, BoidRule::Cautious);
    const BoidParams params{.count = 20000, .rule = rule, .sight = 1.5F, .unlimited_sight = true};
    check_repeatable([&] { return BoidRun(built_up_field(5), params, 0.1); }, 0.4);
}

TEST_CASE("a flock grows, shrinks and is edited in place") {
    BoidRun run(field(50, 50), {.count = 100}, 0.1);
    run.params.count = 300;
    run.step();
    CHECK(run.system.count() == 300);
    run.params.count = 40;
    run.step();
    CHECK(run.bodies().back().id == 39);
    run.system.apply(run.world, run.params, EraseAgents{{25, 25}, 100}, run.tick);
    run.system.apply(run.world, run.params, PlaceBoids{{10, 10}, 1}, run.tick);
    REQUIRE(run.system.count() == 1);
    CHECK(glm::distance(run.bodies()[0].centre, Point(10, 10)) < 1);
    run.system.apply(run.world, run.params, EditAgent{300, {.speed = 0.25F}}, run.tick);
    run.run(4);
    CHECK(run.system.inspect(run.world, run.params, 300)->body.speed == Approx(1.5).margin(0.2));
    CHECK(!run.system.inspect(run.world, run.params, 7));

    run.params.count = 1000000;
    run.step();
    CHECK_THAT(run.system.take_warnings().at(0), mentions("room for only"));
    CHECK_THROWS_AS(BoidRun(field(5, 5), {.count = 200}, 0.1), InputError);
}

TEST_CASE("a density grid counts each boid once") {
    const BoidRun run(field(100, 80), {.count = 5000}, 0.1);
    DensityGrid grid;
    grid.reset({{20, -10}, {70, 60}}, {25, 70});
    run.system.count_into(grid);
    std::vector<uint32_t> expected(grid.counts.size());
    for (const Body& boid : run.bodies()) {
        const glm::ivec2 cell((boid.centre - grid.area.min) / Point(2, 1));
        if (grid.area.contains(boid.centre)) ++expected[cell.y * 25 + cell.x];
    }
    CHECK(grid.counts == expected);
}

TEST_CASE("an unknown instruction set is refused with the choices") {
    CHECK_THROWS_WITH(pin_instruction_set("mmx"), mentions(instruction_sets().back()));
    pin_instruction_set(instruction_sets().back());
    CHECK(instruction_set_in_use() == instruction_sets().back());
    pin_instruction_set("auto");
    CHECK(instruction_set_in_use() == instruction_sets().front());
}

}  // namespace throng::test
