#include "player/player.hpp"

#include "core/error.hpp"
#include "core/random.hpp"
#include "support/catch.hpp"

namespace throng {
namespace {

PlayerPose after_one_second(double dt) {
    PlayerPose pose;
    for (int i = 0; i < std::lround(1 / dt); ++i)
        pose = advance_pose(pose, 10, car_turn_rate(10, radians(30), 2.5), dt);
    return pose;
}

struct Yard {
    World world{.bounds = {{-100, -100}, {100, 100}}};
    PlayerParams params{.present = true};
    Player player{world, params};
    std::vector<Body> vehicles;
    Tick tick{.dt = 1.0 / 60};

    void send(const PlayerCommand& command) { player.apply(world, params, command); }
    void run(double seconds) {
        for (const double end = tick.time + seconds - 1e-9; tick.time < end; tick = tick.next()) {
            player.step(world, params, tick, vehicles);
        }
    }
    double front() const { return corners_of(player_car_body(params, player.car_pose()))[0].x; }
};

TEST_CASE("the car follows the bicycle model's circle, to fourth order") {
    const double radius = 10 / car_turn_rate(10, radians(30), 2.5);
    CHECK(radius == Approx(4.330127).margin(1e-6));

    const PlayerPose pose = after_one_second(0.01);
    CHECK(pose.at.x == Approx(3.201733).margin(1e-6).epsilon(0));
    CHECK(pose.at.y == Approx(7.245415).margin(1e-6).epsilon(0));
    CHECK(pose.heading == Approx(2.309401).margin(1e-6).epsilon(0));

    const Point exact = radius * Point{std::sin(10 / radius), 1 - std::cos(10 / radius)};
    const double coarse = glm::distance(after_one_second(0.1).at, exact);
    CHECK(coarse == Approx(7.8e-6).epsilon(0.01));
    CHECK(coarse / glm::distance(after_one_second(0.05).at, exact) == Approx(16).epsilon(0.01));
}

TEST_CASE("steering beyond the limit gives the tightest circle, in reverse too") {
    Yard yard;
    const double speed = GENERATE(5.0, -5.0);
    const double radius = yard.params.wheelbase / std::tan(radians(yard.params.steering_limit));
    yard.send(HoldControls{speed, 80});
    yard.run(0.5);
    CHECK(glm::distance(yard.player.pose().at, {0, radius}) == Approx(radius));
    CHECK(yard.player.pose().heading == Approx(wrap_heading(speed * 0.5 / radius)));
}

TEST_CASE("the backward pedal brakes, then reverses") {
    Yard yard;
    yard.send(PressPedals{1, 0});
    yard.run(2);
    CHECK(yard.player.speed() == Approx(2 * yard.params.acceleration));
    yard.send(PressPedals{-1, 0});
    yard.run(1);
    CHECK(yard.player.speed() == Approx(2 * yard.params.acceleration - yard.params.braking));
    yard.run(3);
    CHECK(yard.player.speed() == Approx(-yard.params.reverse_speed));
}

TEST_CASE("the avatar turns on the spot, and the car stays parked") {
    Yard yard;
    yard.send(ToggleOnFoot{});
    const Point start = yard.player.pose().at;
    yard.send(HoldControls{0, 90});
    yard.run(1);
    CHECK(yard.player.pose().at == start);
    CHECK(yard.player.pose().heading == Approx(kPi / 2));
    yard.send(HoldControls{2, 0});
    yard.run(1);
    CHECK(yard.player.pose().at.y == Approx(start.y + 2));
    CHECK(yard.player.car_pose().at == Point{0, 0});
}

TEST_CASE("a wall, a rock, a vehicle and the world's edge each stop the car, at any step") {
    Yard yard;
    yard.tick.dt = GENERATE(1.0 / 60, 1.0);
    double obstacle = 100;
    SECTION("wall") {
        yard.world.obstacles.add({}, std::array{Wall{{obstacle = 40, -5}, {40, 5}}});
    }
    SECTION("rock") {
        yard.world.obstacles.add(std::array{Rock{{(obstacle = 40) + 0.1, 0}, 0.1}}, {});
    }
    SECTION("vehicle") {
        yard.vehicles.push_back({.centre = {(obstacle = 40) + 2.5, 0}, .length = 5, .width = 2});
    }
    SECTION("edge") {}
    yard.send(HoldControls{25, 0});
    yard.run(6);
    CHECK(yard.front() == Approx(obstacle).margin(0.01));
}

TEST_CASE("running into a vehicle reports a knock with the closing speed") {
    Yard yard;
    yard.tick.dt = 1;
    yard.vehicles.push_back({.centre = {10, 0}, .length = 5, .width = 2, .id = 7});
    yard.send(HoldControls{12, 0});
    yard.run(1);
    REQUIRE(yard.player.knocks().size() == 1);
    CHECK(yard.player.knocks()[0].vehicle == 7);
    CHECK(yard.player.knocks()[0].velocity.x == Approx(12));
}

TEST_CASE("no drive or walk leaves a room with concave corners") {
    const uint64_t seed = GENERATE(range(0, 12));
    const Polygon room{{-10, -8}, {14, -8}, {6, 0}, {20, 12}, {0, 5}, {-12, 9}, {-10, -8}};
    Yard yard;
    yard.tick.dt = seed % 3 == 0 ? 0.5 : 1.0 / 30;
    yard.world.obstacles.add({}, walls_along(room));
    if (seed % 2 == 0) yard.send(ToggleOnFoot{});
    Random random(seed, "test drive");
    double travelled = 0;
    Messages violations;
    for (int turn = 0; turn < 60; ++turn) {
        const Point before = yard.player.pose().at;
        yard.send(HoldControls{random.uniform(-8, 25), random.uniform(-60, 60)});
        yard.run(1);
        yard.player.check(yard.world, yard.params, violations);
        REQUIRE(polygon_contains(room, yard.player.pose().at));
        travelled += glm::distance(before, yard.player.pose().at);
    }
    CHECK(violations.empty());
    CHECK(travelled > 30);
}

TEST_CASE("a car that a rock is dropped on works itself loose") {
    Yard yard;
    yard.world.obstacles.add(std::array{Rock{{1, 0.5}, 3}}, {});
    yard.run(2);
    CHECK(distance_to(player_car_body(yard.params, yard.player.car_pose()), {1, 0.5}) >= 3);
}

TEST_CASE("a start inside an obstacle is refused") {
    Yard yard;
    yard.world.obstacles.add(std::array{Rock{{0, 0}, 30}}, {});
    CHECK_THROWS_WITH(Player(yard.world, yard.params), mentions("player.at = [0, 0]"));
}

}  // namespace
}  // namespace throng
