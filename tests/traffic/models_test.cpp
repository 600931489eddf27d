// Krauss and IDM on the road, against their published equations in doubles.
#include <numeric>

#include "traffic/drive.hpp"

namespace throng::test {
namespace {

const VehicleType kSteadyCar{.time_gap = 1.4F, .dawdle = 0, .speed_deviation = 0};

/// Where a function that rises from below zero at 0 gets to zero, or else `most`.
double root_below(double most, const std::function<double(double)>& rising) {
    double least = 0;
    while (most - least > 1e-9) {
        const double middle = (least + most) / 2;
        (rising(middle) < 0 ? least : most) = middle;
    }
    return least;
}

/// Krauss (1998): a speed is safe if the driver, after reacting, stops no later than its leader.
double krauss_speed(double speed, double gap, double leader_speed, double dt) {
    const VehicleType& car = kSteadyCar;
    const auto braking_distance = [&](double v) { return v * v / (2 * car.deceleration); };
    return root_below(std::min<double>(kTownLimit, speed + car.acceleration * dt), [&](double v) {
        return braking_distance(v) + v * car.time_gap - braking_distance(leader_speed) - (gap - car.min_gap);
    });
}

/// Treiber, Hennecke and Helbing (2000), in one Euler step.
double idm_next_speed(double speed, double gap, double leader_speed, double dt) {
    const VehicleType& car = kSteadyCar;
    const double a = car.acceleration;
    const double closing = speed * (speed - leader_speed) / (2 * std::sqrt(a * car.deceleration));
    const double wanted_gap = car.min_gap + std::max(0.0, speed * car.time_gap + closing);
    return std::max(0.0,
                    speed + dt * a * (1 - std::pow(speed / kTownLimit, 4) - std::pow(wanted_gap / gap, 2)));
}

TrafficParams params_under(FollowingModel model) {
    TrafficParams params = plain_params();
    params.model = model;
    return params;
}

}  // namespace

TEST_CASE("Krauss and IDM catch up, follow, stop and start as their equations say") {
    const auto [model, next_speed] = GENERATE(std::pair(FollowingModel::Krauss, &krauss_speed),
                                              std::pair(FollowingModel::Idm, &idm_next_speed));
    const double dt = GENERATE(0.1, 0.5);
    VehicleType slow = kSteadyCar;
    slow.max_speed = 8;
    const Departure leader{
        .types = {{0}}, .via = {0}, .stops = {{0, 700, 20}}, .place = DepartPlace::Given, .position = 150};
    const TrafficSetup setup{.types = {slow, kSteadyCar},
                             .departures = {leader, {.types = {{1}}, .via = {0}}}};
    Drive drive(world_of(straight_road(1, 1500)), params_under(model), setup, dt);
    drive.step();
    double fastest = 0;
    while (drive.tick.time < 140) {
        const VehicleReport ahead = drive.report(0);
        const VehicleReport own = drive.report(1);
        const double gap = ahead.position - ahead.body.length - own.position;
        drive.step();
        INFO("at " << drive.tick.time << " s, " << gap << " m behind one at " << ahead.body.speed << " m/s");
        REQUIRE(drive.report(1).body.speed ==
                Approx(next_speed(own.body.speed, gap, ahead.body.speed, dt)).margin(1e-3));
        fastest = std::max<double>(fastest, own.body.speed);
    }
    CHECK(fastest > 12);
    CHECK(drive.report(1).body.speed == Approx(8).margin(0.5));
    REQUIRE(drive.run_until([&] { return !drive.has(1); }, 200));
    CHECK(drive.trip(1).waiting > 5);
}

TEST_CASE("on a free road IDM tends to the wanted speed, and not to the top speed") {
    const TrafficSetup setup{.types = {kSteadyCar}, .departures = {{.types = {{0}}, .via = {0}}}};
    Drive drive(world_of(straight_road(1, 1500)), params_under(FollowingModel::Idm), setup, 0.01);
    for (const double seconds : {2, 2, 2, 2}) {
        drive.run(seconds);
        // The integral of dv/dt = a (1 - (v / v0)^4).
        const double share = root_below(1, [&](double u) {
            return kTownLimit / (2 * kSteadyCar.acceleration) * (std::atanh(u) + std::atan(u)) -
                   drive.tick.time;
        });
        CHECK(drive.report(0).body.speed == Approx(share * kTownLimit).margin(0.02));
    }
}

TEST_CASE("a ring under IDM settles at the equilibrium gap for the wanted speed") {
    constexpr float kLimit = 12;
    TrafficParams params = params_under(FollowingModel::Idm);
    params.vehicles = GENERATE(25, 50, 100);
    Drive drive(generated("ring", 1000), params, {}, 0.25);
    for (uint32_t road = 0; road < drive.network().roads.size(); ++road)
        drive.apply(SetSpeedLimit{road, kLimit});
    drive.run(600);
    const double gap = 1000.0 / params.vehicles - params.length;
    const double time_gap = (params.brake_distance - params.stop_distance) / params.max_velocity;
    const double speed = root_below(kLimit, [&](double v) {
        return (params.stop_distance + v * time_gap) / std::sqrt(1 - std::pow(v / kLimit, 4)) - gap;
    });
    CHECK(drive.traffic.now().mean_speed == Approx(speed).margin(5e-3));
    for (const Body& body : drive.bodies()) CHECK(body.speed == Approx(speed).margin(0.05));
}

TEST_CASE("a Krauss driver dawdles by an even share of what it could gain in a step") {
    TrafficParams params = params_under(FollowingModel::Krauss);
    params.vehicles = 5;
    params.max_velocity = 15;
    params.brake_distance = 17;
    params.min_acceleration = params.max_acceleration = 2;
    params.dawdle = GENERATE(0.2F, 1.0F);
    const double dt = GENERATE(0.1, 1.0);
    Drive drive(generated("ring", 2000), params, {}, dt);
    drive.run(30);
    // A step wins back all that the last one lost, so each starts from the wanted speed.
    std::vector<double> shares;
    while (shares.size() < 2000) {
        drive.step();
        for (const Body& body : drive.bodies())
            shares.push_back((15 - body.speed) / (params.dawdle * 2 * dt));
    }
    std::ranges::sort(shares);
    CHECK(shares.front() == Approx(0.005).margin(0.0051));
    CHECK(shares.back() == Approx(0.995).margin(0.0051));
    // Four deviations of the mean, and of a quartile, of 2,000 even draws.
    CHECK(std::accumulate(shares.begin(), shares.end(), 0.0) / 2000 == Approx(0.5).margin(0.026));
    CHECK(shares[500] == Approx(0.25).margin(0.039));
    CHECK(shares[1500] == Approx(0.75).margin(0.039));
}

}  // namespace throng::test
