#include "core/error.hpp"
#include "core/parallel.hpp"
#include "core/params.hpp"
#include "traffic/drive.hpp"
#include "traffic/drive/stages.hpp"

namespace throng::test {
namespace {

TrafficParams mixed_traffic(int vehicles) {
    TrafficParams params{.vehicles = vehicles, .trips_per_hour = 300, .trip_length = 600};
    params.van.share = params.bus.share = params.lorry.share = 0.08F;
    return params;
}

}  // namespace

TEST_CASE("a town full of mixed traffic keeps moving under the check") {
    TrafficParams params = mixed_traffic(120);
    double dt = 0;
    std::tie(dt, params.model, params.routing) =
        GENERATE(std::tuple(0.1, FollowingModel::Linear, Routing::Routes),
                 std::tuple(1.0, FollowingModel::Linear, Routing::Ambient),
                 std::tuple(0.5, FollowingModel::Idm, Routing::Routes),
                 std::tuple(1.0, FollowingModel::Krauss, Routing::Routes));
    Drive drive(generated("town", 900), params, {}, dt);
    drive.run(600);
    CHECK(drive.figure("longest_stop_seconds") < 300);
    CHECK(drive.figure("mean_speed") > 2);
    CHECK(drive.figure("arrived") > 20);
    CHECK(drive.share_moving_within(120) > 0.9);
}

TEST_CASE("every slider can sit at either end") {
    static const World town = generated("town", 500);
    TrafficParams defaults;
    ParamTable names;
    describe(names, defaults);
    for (const Param& named : names.all()) {
        if (!std::holds_alternative<double>(named.get()) || named.key() == "traffic.vehicles") continue;
        for (const double end : {named.info().min, named.info().max}) {
            INFO(named.key() << " = " << end);
            Drive drive(town, {.vehicles = 30}, {}, 0.5);
            drive.run(5);
            ParamTable table;
            describe(table, drive.params);
            table.at(named.key()).set(end);
            if (drive.params.brake_distance <= drive.params.stop_distance) drive.params.stop_distance = 0.1F;
            drive.run(20);
            CHECK(drive.share_moving_within(40) > 0.25);
        }
    }
}

TEST_CASE("the state is the same on any number of threads, and after saving and restoring") {
    const World grid = generated("grid", 10);
    const auto hash_on = [&](int threads, bool restores) {
        uint64_t hash = 0;
        with_threads(threads, [&] {
            Drive drive(grid, mixed_traffic(4000), {}, 1);
            drive.run(30);
            drive.apply(WreckVehicle{17});
            drive.apply(KnockVehicle{18, {1, 2}});
            drive.apply(CloseRoad{100});
            drive.apply(SetSpeedLimit{120, 5});
            drive.apply(SetJunction{40, JunctionControl::AllWayStop});
            drive.run(3);
            if (restores) {
                const std::string saved = bytes_of(drive.traffic);
                drive.traffic = Traffic(grid, {}, {}, 1);
                restore(drive.traffic, saved);
            }
            drive.run(60);
            CHECK(drive.figure("lane_changes") > 1000);
            CHECK(drive.figure("reroutes") > 0);
            CHECK(drive.traffic.now().mean_speed > 1);
            hash = hash_of(drive.traffic);
        });
        return hash;
    };
    const uint64_t alone = hash_on(1, false);
    CHECK(hash_on(2, true) == alone);
    CHECK(hash_on(7, false) == alone);
}

TEST_CASE("the kept population follows its slider, and one that cannot fit is refused") {
    Drive drive(generated("grid", 2), {.vehicles = 50});
    CHECK(drive.bodies().size() == 50);
    drive.params.vehicles = 200;
    drive.run(5);
    CHECK(drive.bodies().size() == 200);
    CHECK(drive.traffic.now().mean_speed > 1);
    drive.params.vehicles = 10;
    drive.step();
    CHECK(drive.bodies().size() == 10);
    CHECK(drive.figure("withdrawn") == 190);

    CHECK_THROWS_WITH(Drive(generated("ring", 700), {.vehicles = 120}), mentions("only 99 fit"));
    CHECK_THROWS_WITH(Drive(World{}, {.vehicles = 1}), mentions("no road"));
}

TEST_CASE("trips an hour and random flows come at their rates") {
    const World grid = generated("grid", 3);
    const bool as_flow = GENERATE(false, true);
    const TrafficSetup flow{.departures = {{.end = 1e9, .rate = 0.1, .via = {0, 20}}}};
    Drive drive(grid, {.trips_per_hour = as_flow ? 0 : 360.0F, .trip_length = 600},
                as_flow ? flow : TrafficSetup{}, 1);
    drive.run(4000);
    // Three deviations of a Poisson count.
    CHECK(drive.figure("inserted") == Approx(400).margin(60));
    CHECK(drive.figure("arrived") + drive.figure("running") == drive.figure("inserted"));
    CHECK(drive.figure("running") < 60);
}

TEST_CASE("a vehicle makes its stops, and one with no way is reported") {
    const RoadNetwork network = crossroads(Sign::None);
    Departure bus = across(network, kWest, kEast);
    bus.stops = {{network.roads[bus.via[0]].lanes.first, 100, 20},
                 {network.roads[bus.via[1]].lanes.first, 50, 0, 90}};
    const Departure lost{.id = "lost", .via = {bus.via[1], bus.via[0]}};
    Drive drive(world_of(network), plain_params(), {.departures = {bus, lost}}, GENERATE(0.1, 1.0));
    drive.run(28);
    CHECK(drive.stands_for(0, Hold::Stop));
    CHECK(drive.report(0).position == Approx(100).margin(0.2));
    drive.run(90);
    CHECK(drive.trip(0).arrive == Approx(90 + 145 / kTownLimit + 1).margin(1.5));
    CHECK(drive.trip(0).waiting < 2);
    CHECK(drive.figure("unroutable") == 1);
    CHECK_THAT(drive.traffic.take_warnings().at(0), mentions("vehicle lost"));
}

TEST_CASE("a look back along a vehicle's way has the layer of that place") {
    StreetPlan plan;
    plan.nodes = {{.at = {0, 0}, .map_edge = true}, {.at = {200, 0}}, {.at = {400, 0}, .map_edge = true}};
    Street bridge = Street::one_way(2, kTownLimit);
    bridge.layer = 2;
    plan.add_way({0, 1}, Street::one_way(1, kTownLimit));
    plan.add_way({1, 2}, bridge);
    const RoadNetwork network = build_network(plan);
    const TrafficSetup setup{.departures = {{.via = {road_between(network, {0, 0}, {200, 0}),
                                                     road_between(network, {200, 0}, {400, 0})}}}};
    Drive drive(world_of(network), plain_params(), setup);
    REQUIRE(drive.run_until([&] { return drive.report(0).body.centre.x > 230; }, 100));
    driving::State state{.map = drive.world.map};
    state.setup = setup;
    restore(state, bytes_of(drive.traffic));
    CHECK(body_of(state, *state.with_id(0)).layer == 2);
    CHECK(body_of(state, *state.with_id(0), 80).layer == 0);
}

TEST_CASE("the check sees a red light run, a vehicle off the road and a NaN") {
    const RoadNetwork network = crossroads(Sign::Signal);
    const TrafficSetup setup{.departures = {across(network, kWest, kEast)}};
    Drive drive(world_of(network), plain_params(), setup);
    REQUIRE(drive.run_until([&] { return drive.report(0).movement != kNone; }, 100));
    driving::State state{.map = drive.world.map};
    state.setup = setup;
    restore(state, bytes_of(drive.traffic));
    const auto found = [&] {
        Messages violations;
        check_vehicles(state, violations);
        return violations.empty() ? "" : violations.front();
    };
    CHECK(found().empty());
    state.aspects[drive.report(0).movement] = Aspect::Red;
    CHECK_THAT(found(), mentions("red light"));
    state.with_id(0)->position = 500;
    CHECK_THAT(found(), mentions("left the road"));
    state.with_id(0)->speed = std::numeric_limits<float>::quiet_NaN();
    CHECK_THAT(found(), mentions("no sense"));
}

}  // namespace throng::test
