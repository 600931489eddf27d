#include "crowd/boid/rules.hpp"
#include "crowd/overlap_checker.hpp"
#include "crowd/scenes.hpp"

namespace throng::test {
namespace {

std::optional<double> way_out_in_degrees(const std::vector<double>& bearings) {
    std::vector<Vec2> obstacles;
    obstacles.reserve(bearings.size());
    for (const double bearing : bearings) obstacles.emplace_back(direction(radians(bearing)));
    const std::optional<float> way = crowd::way_out(obstacles);
    return way ? std::optional(degrees(*way)) : std::nullopt;
}

struct Decision {
    double turn = 0;  ///< degrees, to the left
    bool moves = false;
};

/// What a boid that heads east does, among boids at these bearings and distances.
Decision decide(BoidRule rule, const std::vector<std::pair<double, double>>& others, float turn_rate = 60,
                const std::vector<Point>& wall = {}) {
    World world = field(100, 100);
    add_wall(world, wall);
    crowd::Population population(world);
    std::vector spots{population.frame.spot_of({50, 50})};
    for (const auto& [bearing, distance] : others) {
        spots.push_back(population.frame.spot_of(Point(50) + direction(radians(bearing)) * distance));
    }
    population.add(spots, {});
    population.now.set_velocity(0, {1, 0});
    population.sort(5);
    const BoidParams params{.rule = rule, .turn_rate = turn_rate};
    const crowd::Surroundings around{world, population.frame, {0, params.radius, 1, 0.2F}, {}};
    const Tick tick{0, 0, 0.1};
    crowd::move_reacting({population, around, tick}, params, {}, {0, 0, spots.size()});
    const Vec2 velocity = population.next.velocity(*population.find(0));
    return {degrees(wrap_signed(heading_of(velocity))), glm::length(velocity) > 0.1F};
}

}  // namespace

TEST_CASE("a stopped boid leaves opposite the middle of its obstacles' sector") {
    on_each_instruction_set([] {
        CHECK(way_out_in_degrees({0, 0, 0, 170}).value() == Approx(265).margin(0.1));
        CHECK(way_out_in_degrees({350, 10}).value() == Approx(180).margin(0.1));
        CHECK(way_out_in_degrees({90, 180, 250}).value() == Approx(350).margin(0.1));
        CHECK(way_out_in_degrees({30, 100, 210}).value() == Approx(300).margin(0.1));
        CHECK(!way_out_in_degrees({0, 120, 240}));
        CHECK(!way_out_in_degrees({}));
    });
}

TEST_CASE("the way out is the middle of the widest gap between bearings") {
    Random random(1, "test bearings");
    for (int trial = 0; trial < 500; ++trial) {
        std::vector<double> bearings(1 + random.below(4));
        for (double& bearing : bearings) bearing = random.uniform(0, 360);
        std::ranges::sort(bearings);
        std::pair widest(bearings.front() + 360 - bearings.back(), bearings.back());
        for (size_t n = 1; n < bearings.size(); ++n) {
            widest = std::max(widest, {bearings[n] - bearings[n - 1], bearings[n - 1]});
        }
        if (std::abs(widest.first - 180) < 0.5) continue;
        const std::optional<double> way = way_out_in_degrees(bearings);
        REQUIRE(way.has_value() == (widest.first > 180));
        if (way) CHECK(std::abs(std::remainder(*way - widest.second - widest.first / 2, 360)) < 0.3);
    }
}

TEST_CASE("a moving cautious boid turns the way all obstacles ahead ask for, or stops") {
    const double step = 6;
    const auto cautious = BoidRule::Cautious;
    CHECK(decide(cautious, {{30, 0.9}, {80, 0.9}}).turn == Approx(-step));
    CHECK(decide(cautious, {{-30, 0.9}, {150, 0.9}}).turn == Approx(step));
    CHECK(decide(cautious, {{0, 0.9}}).turn == Approx(-step));
    CHECK(decide(cautious, {{0, 0.9}}).moves);
    CHECK(!decide(cautious, {{40, 0.9}, {-40, 0.9}}).moves);
    CHECK(!decide(cautious, {{40, 0.9}}, 60, {{51, 49.5}, {50.2, 49.3}}).moves);
    CHECK(decide(cautious, {{40, 2}, {-40, 4}}).turn == Approx(-step));
}

TEST_CASE("a nearest boid flees the nearest boid and wall, or else seeks the furthest boid") {
    const auto nearest = BoidRule::Nearest;
    CHECK(decide(nearest, {{120, 0.6}, {-100, 0.9}}, 1800).turn == Approx(-60).margin(0.1));
    CHECK(decide(nearest, {{10, 2}, {70, 4.5}, {-50, 6}}, 1800).turn == Approx(70).margin(0.1));
    // A wall at 180° and a boid at 240°, which is −120°.
    CHECK(decide(nearest, {{-120, 0.7}}, 1800, {{49.2, 40}, {49.2, 60}}).turn == Approx(30).margin(0.1));
}

TEST_CASE("the furthest boid from anywhere is a corner of the hull") {
    const World world = field(100, 100);
    Random random(2, "test hull");
    for (const size_t count : {1, 2, 3, 40000}) {
        crowd::Population population(world);
        std::vector<crowd::Spot> spots(count);
        for (crowd::Spot& spot : spots)
            spot = population.frame.spot_of(Point{random.normal(), random.normal()} * 9.0 + 50.0);
        population.add(spots, {});
        population.sort(5);
        crowd::HullFinder finder;
        const std::span<const crowd::Spot> hull = finder.find(population.now);
        CHECK(hull.size() < 40);
        for (int n = 0; n < 20; ++n) {
            const Point from = random.inside(world.bounds);
            const auto distance = [&](crowd::Spot spot) {
                return glm::distance(from, population.frame.point_at(spot));
            };
            CHECK(std::ranges::max(hull, {}, distance) == std::ranges::max(spots, {}, distance));
        }
    }
}

TEST_CASE("with unlimited sight, distant flocks find each other") {
    const bool unlimited = GENERATE(false, true);
    BoidRun run(field(400, 400), {.rule = BoidRule::Nearest, .unlimited_sight = unlimited}, 0.1,
                {{{{150, 200}, 10}, {{250, 200}, 10}}});
    run.run(45);
    CHECK((glm::distance(run.bodies().front().centre, run.bodies().back().centre) < 20) == unlimited);
}

TEST_CASE("cautious boids never overlap or leave a random room") {
    for (uint64_t seed = 0; seed < 12; ++seed) {
        const auto [outline, dt, density] = room_trial(seed);
        CAPTURE(seed, dt, density);
        const auto count = static_cast<int>(density * signed_area(outline));
        BoidRun run(room(outline, 20), {.count = count, .rule = BoidRule::Cautious, .radius = 0.22F}, dt, {},
                    seed);
        for (int look = 0; look < 5; ++look) {
            run.run_checked(40 * dt);
            CHECK(closest_pair(run.bodies()) >= 0.44 - 1e-3);
        }
        CHECK(std::ranges::all_of(run.bodies(),
                                  [&](const Body& b) { return polygon_contains(outline, b.centre); }));
    }
}

TEST_CASE("cautious boids keep moving in a packed room", "[validation]") {
    const double dt = GENERATE(1.0 / 60, 0.2);
    BoidRun run(field(12, 12), {.count = 3 * 144, .rule = BoidRule::Cautious}, dt);
    run.run(30);
    report(fmt::format("share of cautious boids moving at 3 /m², dt {:.3f}", dt), moving_share(run.bodies()));
    CHECK(moving_share(run.bodies()) >= 0.5);
}

TEST_CASE("overlaps from a change never deepen, and work loose") {
    BoidRun run(field(30, 30), {.count = 400, .separation = 0}, 0.1);
    run.run_checked(6);
    CHECK(closest_pair(run.bodies()) < 0.2);
    run.params.rule = BoidRule::Cautious;
    run.params.radius = 0.3F;
    const Point rock = run.bodies()[0].centre;
    add_rock(run.world, rock, 2);
    run.run_checked(60);
    CHECK(closest_pair(run.bodies()) >= 0.599);
    for (const Body& boid : run.bodies()) CHECK(glm::distance(boid.centre, rock) >= 2.299);
}

TEST_CASE("the check finds an overlap and a jump through a wall") {
    World world = field(10, 10);
    add_wall(world, {{5, 0}, {5, 10}});
    crowd::Population population(world);
    population.add(std::vector{population.frame.spot_of({4, 5}), population.frame.spot_of({6.4, 5})}, {});
    crowd::OverlapChecker checker(world, {"boid", 0.25, true, true});
    Messages violations;
    checker.check(world, population, 0, violations);
    CHECK(violations.empty());
    population.now.x[0] = population.frame.spot_of({6, 5}).x;
    checker.check(world, population, 1, violations);
    REQUIRE(violations.size() == 2);
    CHECK_THAT(violations[0], mentions("overlaps boid 1 by 0.1000 m"));
    CHECK_THAT(violations[1], mentions("through a wall"));
}

TEST_CASE("the inspector shows a cautious boid's obstacles and way out") {
    const BoidRun run(field(10, 10), {.rule = BoidRule::Cautious}, 0.1, {{{{0.5, 0.5}, 1}}});
    const BoidInspection seen = run.system.inspect(run.world, run.params, 0).value();
    CHECK(seen.bearings.size() == 2);
    CHECK(degrees(seen.way_out.value()) == Approx(45).margin(0.1));
}

}  // namespace throng::test
