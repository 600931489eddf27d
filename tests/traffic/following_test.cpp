#include "core/error.hpp"
#include "traffic/drive.hpp"
#include "traffic/law.hpp"

namespace throng::test {

TEST_CASE("the linear law gives the stated speeds") {
    constexpr LinearLaw kLaw{30, 10, 1};
    CHECK(kLaw.speed(12) == Approx(30));
    CHECK(kLaw.speed(5) == Approx(13.333).margin(1e-3));
    CHECK(kLaw.speed(1) == 0);
}

TEST_CASE("a ring settles at the speed that the law gives for its spacing") {
    const auto [vehicles, speed] = GENERATE(std::pair(10, 15.0), std::pair(50, 8.478), std::pair(100, 1.957));
    TrafficParams params{.vehicles = vehicles, .max_velocity = 15, .brake_distance = 25, .spread = 0};
    params.accelerate = GENERATE(false, true);
    Drive drive(generated("ring", 1000), params, {}, 0.5);
    drive.run(300);
    CHECK(drive.traffic.now().mean_speed == Approx(speed).margin(2e-3));
    for (const Body& body : drive.bodies()) CHECK(body.speed == Approx(speed).margin(0.05));
}

TEST_CASE("a vehicle on the road obeys both guards") {
    const auto [gap, speed] = GENERATE(std::pair(15.0F, 7.5), std::pair(9.0F, 8.0));
    TrafficParams params{
        .max_velocity = 30, .brake_distance = 10, .stop_distance = 1, .spread = 0, .accelerate = false};
    const Departure leader{.via = {0}, .stops = {{0, 100, 60}}, .place = DepartPlace::Given, .position = 100};
    const Departure follower{.time = 1, .via = {0}, .place = DepartPlace::Given, .position = 95 - gap};
    Drive drive(world_of(straight_road(1, 400)), params, {.departures = {leader, follower}}, 1);
    drive.run(2);
    CHECK(drive.report(1).body.speed == Approx(speed));
}

TEST_CASE("no model and no step lets a fast vehicle jump one that stands") {
    TrafficParams params{.max_velocity = 60, .brake_distance = 4, .spread = 0};
    params.model = GENERATE(FollowingModel::Linear, FollowingModel::Krauss, FollowingModel::Idm);
    params.accelerate = GENERATE(false, true);
    const Departure leader{
        .via = {0}, .stops = {{0, 600, 1000}}, .place = DepartPlace::Given, .position = 600};
    const TrafficSetup setup{.departures = {leader, repeated({.time = 1, .via = {0}}, 3, 15)},
                             .overrides = {SetSpeedLimit{0, 60}}};
    Drive drive(world_of(straight_road(1, 800)), params, setup, GENERATE(0.05, 1.0));
    drive.run(90);
    for (uint32_t id = 1; id <= 5; ++id) {
        CHECK(drive.report(id).leader == id - 1);
        CHECK(drive.report(id).gap == Approx(2.1).margin(0.11));
    }
}

TEST_CASE("a driver gains speed at its own rate, and brakes for a line at the comfortable one") {
    TrafficParams params = plain_params();
    params.brake_distance = 8;  // so that the law stays out of it until the last metres
    const RoadNetwork network = crossroads(Sign::None);
    Departure departure = across(network, kWest, kEast);
    departure.speed = 0;
    const SetJunction closed{junction_at(network, {0, 0}), JunctionControl::AlwaysStop};
    Drive drive(world_of(network), params, {.departures = {departure}, .overrides = {closed}}, 0.02);
    drive.run(1);
    CHECK(drive.report(0).body.speed == Approx(6.5));
    drive.run(3);
    CHECK(drive.report(0).body.speed == Approx(kTownLimit));
    REQUIRE(drive.run_until([&] { return drive.report(0).body.speed < 12; }, 20));
    const float before = drive.report(0).body.speed;
    drive.run(3);
    CHECK(drive.report(0).body.speed == Approx(before - 3 * params.deceleration).margin(0.1));
    drive.run(5);
    const VehicleReport report = drive.report(0);
    CHECK(network.lanes[report.lane].path.length - report.position ==
          Approx(params.stop_distance).margin(0.05));
}

TEST_CASE("drivers differ within the spread, and a slider moves them all") {
    TrafficParams params{.vehicles = 40, .brake_distance = 2.1F, .spread = 0.5F};
    Drive drive(generated("ring", 1000), params);
    std::vector<VehicleAttributes> before;
    before.reserve(40);
    for (uint32_t id = 0; id < 40; ++id) before.push_back(drive.report(id).attributes);
    drive.params.max_velocity = 20;
    drive.step();
    for (uint32_t id = 0; id < 40; ++id) {
        const VehicleAttributes now = drive.report(id).attributes;
        CHECK(now.max_velocity == Approx(before[id].max_velocity / 2));
        CHECK(now.max_velocity == Approx(20).margin(10));
        CHECK(now.brake_distance > now.stop_distance);
        CHECK(now.acceleration == Approx(6.5).margin(1.5));
    }
    CHECK(before[0].max_velocity != before[1].max_velocity);

    VehicleAttributes edited = drive.report(3).attributes;
    edited.max_velocity = 5;
    drive.apply(EditVehicle{3, edited});
    drive.params.max_velocity = 40;
    drive.step();
    CHECK(drive.report(3).attributes.max_velocity == Approx(10));
    edited.brake_distance = edited.stop_distance;
    CHECK_THROWS_AS(drive.apply(EditVehicle{3, edited}), InputError);
}

TEST_CASE("cars that grow into each other work themselves loose") {
    Drive drive(generated("ring", 600), {.vehicles = 40, .spread = 0, .send_emergency = false});
    drive.params.clear_after = 60;
    drive.apply(WreckVehicle{0});
    drive.run(55);
    drive.params.length = 9;
    drive.step();
    const auto least_gap = [&] {
        float least = 1000;
        for (const Body& body : drive.bodies()) least = std::min(least, drive.report(body.id).gap);
        return least;
    };
    const float deepest = least_gap();
    REQUIRE(deepest < -1);
    drive.run_until([&] { return least_gap() < deepest - 1e-3F; }, 150);
    CHECK(least_gap() > 1.9F);
}

TEST_CASE("position and heading never jump") {
    TrafficParams params{.vehicles = 60};
    params.bus.share = 0.1F;
    Drive drive(generated("town", 600), params, {}, 0.05);
    std::vector<Body> before = drive.bodies();
    double furthest = 0;
    double sharpest = 0;
    for (int step = 0; step < 2400; ++step) {
        drive.step();
        const std::vector<Body> now = drive.bodies();
        for (const Body& body : now) {
            const auto old = std::ranges::find(before, body.id, &Body::id);
            if (old == before.end()) continue;
            const double driven = body.speed * drive.tick.dt;
            furthest = std::max(furthest, glm::distance(body.centre, old->centre) - 1.3 * driven);
            sharpest = std::max(sharpest, std::abs(wrap_signed(body.heading - old->heading)) - 0.6 * driven);
        }
        before = now;
    }
    CHECK(drive.figure("lane_changes") > 0);
    CHECK(furthest < 0.01);
    CHECK(sharpest < 0.01);
    CHECK(drive.traffic.now().mean_speed > 1);
}

}  // namespace throng::test
