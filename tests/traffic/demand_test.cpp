#include <map>

#include "core/error.hpp"
#include "core/parallel.hpp"
#include "core/params.hpp"
#include "crowd/instruction_set.hpp"
#include "traffic/drive.hpp"
#include "traffic/poses.hpp"
#include "world/generate.hpp"

namespace throng::test {
namespace {

TrafficParams mixed_traffic(int vehicles) {
    TrafficParams params{.vehicles = vehicles, .trips_per_hour = 300, .trip_length = 600};
    params.van.share = params.bus.share = params.lorry.share = 0.08F;
    return params;
}

std::string first_violation(const driving::State& state) {
    Messages violations;
    check_vehicles(state, violations);
    return violations.empty() ? "" : violations.front();
}

/// Unpins it even if a test fails.
struct PinnedSet {
    explicit PinnedSet(const std::string& name) { pin_instruction_set(name); }
    PinnedSet(const PinnedSet&) = delete;
    PinnedSet& operator=(const PinnedSet&) = delete;
    ~PinnedSet() { pin_instruction_set("auto"); }
};

/// The step, of 1 s, that begins by sorting the slots.
constexpr int kSortStep = 60;

/// The hash after 90 steps in which much happens. Before each of `resumes`, the traffic is saved and
/// restored.
uint64_t eventful_hash(const World& grid, FollowingModel model, const std::vector<int>& resumes) {
    TrafficParams params = mixed_traffic(4000);
    params.model = model;
    params.trips_per_hour = 10000;
    params.trip_length = 200;
    params.clear_after = 40;
    Drive drive(grid, params, {}, 1);
    for (int step = 0; step < 90; ++step) {
        if (step == 30) {
            drive.apply(WreckVehicle{17});
            drive.apply(KnockVehicle{18, {1, 2}});
            drive.apply(CloseRoad{100});
            drive.apply(SetSpeedLimit{120, 5});
            drive.apply(SetJunction{40, JunctionControl::AllWayStop});
        }
        if (step == 45) drive.params.vehicles -= 100;
        if (std::ranges::count(resumes, step) > 0) {
            CHECK(state_of(drive).roads.sorted_at == (step > kSortStep ? kSortStep : 0));
            const std::string saved = bytes_of(drive.traffic);
            drive.traffic = Traffic(grid, {}, {}, 1);
            restore(drive.traffic, saved);
        }
        drive.step();
    }
    CHECK(drive.figure("lane_changes") > 1000);
    CHECK(drive.figure("reroutes") > 0);
    CHECK(drive.figure("towed") == 1);
    CHECK(drive.figure("inserted") > 4100);
    CHECK(drive.figure("running") < drive.figure("inserted") - drive.figure("withdrawn") - 1);
    CHECK(drive.traffic.now().mean_speed > 1);
    return hash_of(drive.traffic);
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

TEST_CASE("the state is the same on any threads and instruction set, and after saving and restoring") {
    const World grid = generated("grid", 10);
    const auto model = GENERATE(FollowingModel::Linear, FollowingModel::Krauss, FollowingModel::Idm);
    const auto hash_on = [&](int threads, const std::vector<int>& resumes = {}) {
        uint64_t hash = 0;
        with_threads(threads, [&] { hash = eventful_hash(grid, model, resumes); });
        return hash;
    };
    CAPTURE(model);
    const uint64_t alone = hash_on(1);
    for (const int threads : {2, 3, 7}) {
        CAPTURE(threads);
        CHECK(hash_on(threads) == alone);
    }
    CHECK(hash_on(2, {0, 1, 30, 33, 46, kSortStep, kSortStep + 1, 71}) == alone);
    for (const std::string& name : instruction_sets()) {
        const PinnedSet pinned(name);
        CAPTURE(name);
        REQUIRE(instruction_set_in_use() == name);
        CHECK(hash_on(1) == alone);
    }
}

TEST_CASE("sorting the slots changes no body, no gap and no mark") {
    constexpr float kOutOfSight = 1e6;  // m
    Drive drive(generated("town", 900), mixed_traffic(200), {}, 0.5);
    drive.run(GENERATE(55, 110, 175));
    const driving::State before = state_of(drive);
    driving::State after = state_of(drive);
    sort_slots(after.layout, after.roads, after.demand.waiting);
    const auto measures_of = [&](const driving::State& state, uint32_t id) {
        const driving::Vehicles& vehicles = state.roads.vehicles;
        const driving::Slot slot = vehicles.with_id(id);
        const Body body = body_of(state, slot);
        std::vector<double> all{body.centre.x,          body.centre.y, std::sin(body.heading),
                                std::cos(body.heading), body.speed,    body.length};
        for (const driving::LinkKind kind : {driving::Ahead, driving::Beyond, driving::Beside}) {
            const bool has_leader = vehicles.gap(slot, kind) < kOutOfSight;
            all.push_back(has_leader ? vehicles.gap(slot, kind) : kOutOfSight);
            all.push_back(has_leader ? vehicles.trip(vehicles.links[kind].leaders[slot]).id : -1.0);
        }
        for (const float mark :
             {vehicles.stop_marks[slot], vehicles.slow_marks[slot], vehicles.triggers[slot]})
            all.push_back(std::min(mark - vehicles.odometers[slot], kOutOfSight));
        return all;
    };
    int renumbered = 0;
    for (const Body& body : drive.bodies()) {
        CAPTURE(body.id);
        CHECK_THAT(measures_of(after, body.id),
                   Catch::Matchers::Approx(measures_of(before, body.id)).epsilon(0).margin(1e-3));
        renumbered += after.roads.vehicles.with_id(body.id) != before.roads.vehicles.with_id(body.id) ? 1 : 0;
    }
    CHECK(renumbered > 100);
    CHECK(first_violation(after).empty());
}

TEST_CASE("a road's totals are the sums over its vehicles and the steps") {
    constexpr double kDt = 0.5;
    TrafficParams params = mixed_traffic(150);
    params.trips_per_hour = 1500;
    Drive drive(generated("grid", 2), params, {}, kDt);
    const auto road_of = [&](uint32_t id) { return drive.network().lanes[drive.report(id).lane].road; };
    std::vector<RoadTotals> sums(drive.network().roads.size());
    while (drive.tick.time < 200) {
        // A step counts for the road on which the vehicle began it.
        std::map<uint32_t, uint32_t> began_on;
        for (const Body& body : drive.bodies()) began_on[body.id] = road_of(body.id);
        drive.step();
        const auto count = [&](uint32_t id, double speed) {
            RoadTotals& sum = sums[began_on.contains(id) ? began_on[id] : road_of(id)];
            sum.vehicle_seconds += kDt;
            sum.vehicle_metres += speed * kDt;
        };
        for (const Body& body : drive.bodies()) count(body.id, body.speed);
        for (size_t i = 0; i < drive.traffic.trips().size(); ++i) {
            const uint32_t id = drive.traffic.trips()[i].id;
            if (!drive.has(id)) count(id, drive.traffic.trip_details()[i].arrival_speed);
        }
    }
    REQUIRE(drive.figure("lane_changes") > 50);
    REQUIRE(drive.figure("running") < drive.figure("inserted"));
    for (uint32_t road = 0; road < sums.size(); ++road) {
        CAPTURE(road);
        CHECK(drive.traffic.totals_of(road).vehicle_seconds == Approx(sums[road].vehicle_seconds));
        CHECK(drive.traffic.totals_of(road).vehicle_metres == Approx(sums[road].vehicle_metres).margin(0.1));
    }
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

TEST_CASE("a slider that asks for more vehicles than fit gives one warning") {
    Drive drive(generated("ring", 700), {.vehicles = 10});
    drive.params.vehicles = 99;
    drive.run(1);
    CHECK(drive.traffic.take_warnings().empty());
    drive.params.vehicles = 120;
    drive.run(1);
    CHECK(drive.traffic.take_warnings() == Messages{"traffic.vehicles is 120, but only 99 fit on the roads"});
}

TEST_CASE("vehicles that are put on the road do not all swerve for the lanes of their routes") {
    TrafficParams params{.vehicles = 1500};
    params.routing = GENERATE(Routing::Routes, Routing::Ambient);
    params.overtake = false;
    Drive drive(generate_world({.generate = Generator::Grid, .blocks = 6}, 1), params);
    drive.run(4);
    CHECK(drive.figure("mean_speed") > 3);
    CHECK(drive.figure("lane_changes") < 0.03 * params.vehicles);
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
    const driving::State state = state_of(drive, setup);
    CHECK(body_of(state, state.roads.vehicles.with_id(0)).layer == 2);
    CHECK(body_of(state, state.roads.vehicles.with_id(0), 80).layer == 0);
}

TEST_CASE("the check sees a red light run, a vehicle off the road and a NaN") {
    const RoadNetwork network = crossroads(Sign::Signal);
    const TrafficSetup setup{.departures = {across(network, kWest, kEast)}};
    Drive drive(world_of(network), plain_params(), setup);
    REQUIRE(drive.run_until([&] { return drive.report(0).movement != kNone; }, 100));
    driving::State state = state_of(drive, setup);
    CHECK(first_violation(state).empty());
    state.signals.aspects[drive.report(0).movement] = Aspect::Red;
    CHECK_THAT(first_violation(state), mentions("red light"));
    driving::Vehicles& vehicles = state.roads.vehicles;
    vehicles.odometers[vehicles.with_id(0)] += 500;
    CHECK_THAT(first_violation(state), mentions("left the road"));
    vehicles.speeds[vehicles.with_id(0)] = std::numeric_limits<float>::quiet_NaN();
    CHECK_THAT(first_violation(state), mentions("no sense"));
}

TEST_CASE("the check sees a link that shows more room than there is") {
    const TrafficSetup setup{.departures = {{.via = {0}}, {.time = 3, .via = {0}}}};
    Drive drive(world_of(straight_road(1, 400)), plain_params(), setup);
    drive.run(10);
    driving::State state = state_of(drive, setup);
    REQUIRE(first_violation(state).empty());
    driving::Vehicles& vehicles = state.roads.vehicles;
    const driving::Slot follower = vehicles.with_id(1);
    if (GENERATE(false, true)) {
        vehicles.unlink(follower, driving::Ahead);
    } else {
        vehicles.links[driving::Ahead].offsets[follower] += 0.2F;
    }
    CHECK_THAT(first_violation(state), mentions("vehicle 1 has lost sight of its leader"));
}

TEST_CASE("a driver who is let in just after a change from outside leaves no request behind") {
    const RoadNetwork network = crossroads(Sign::None);
    const TrafficSetup setup{
        .departures = {repeated(across(network, kWest, kEast), 2.5, 25), across(network, kSouth, kNorth, 1)},
        .overrides = {SetJunction{junction_at(network, {0, 0}), JunctionControl::GiveWay}}};
    Drive drive(world_of(network), plain_params(), setup, 1);
    REQUIRE(drive.run_until([&] { return drive.stands_for(1, Hold::CrossingTraffic); }, 30));
    while (drive.report(1).movement == kNone) {
        REQUIRE(drive.tick.time < 100);
        drive.apply(SetSpeedLimit{0, 0});
        drive.step();
    }
    const driving::State state = state_of(drive, setup);
    for (const driving::ClusterState& cluster : state.roads.clusters) {
        CHECK(std::ranges::count(cluster.reservations, driving::Reservation::Stage::Requested,
                                 &driving::Reservation::stage) == 0);
    }
}

}  // namespace throng::test
