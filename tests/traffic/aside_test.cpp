// Parking, and getting past what is slow or has stopped.
#include "traffic/drive.hpp"

namespace throng::test {
namespace {

constexpr double kLength = 800;  // m

RoadNetwork street(size_t lanes, bool two_way, DrivingSide side = DrivingSide::Right) {
    StreetPlan plan{.side = side};
    plan.nodes = {{.at = {0, 0}, .map_edge = true}, {.at = {kLength, 0}, .map_edge = true}};
    plan.add_way({0, 1}, two_way ? Street::two_way(lanes, kTownLimit) : Street::one_way(lanes, kTownLimit));
    return build_network(plan);
}

Departure eastward(const RoadNetwork& network, double time) {
    return {.time = time,
            .via = {road_between(network, {0, 0}, {kLength, 0})},
            .lane_choice = DepartLane::Kerb,
            .speed = kTownLimit};
}

Departure stopping(const RoadNetwork& network, float seconds, bool parking) {
    Departure it = eastward(network, 0);
    it.stops = {{network.roads[it.via[0]].lanes.first, 300, seconds, 0, parking}};
    return it;
}

Departure oncoming(const RoadNetwork& network, double per_hour, double end) {
    return {.end = end,
            .rate = per_hour / 3600,
            .via = {road_between(network, {kLength, 0}, {0, 0})},
            .speed = kTownLimit};
}

/// Of the vehicles of one departure that have arrived.
std::vector<Trip> run_for_trips(Drive& drive, uint32_t departure, double seconds) {
    std::vector<Trip> trips;
    drive.run_until(
        [&] {
            for (size_t i = 0; i < drive.traffic.trips().size(); ++i) {
                if (drive.traffic.trip_details()[i].departure == departure)
                    trips.push_back(drive.traffic.trips()[i]);
            }
            return false;
        },
        seconds);
    return trips;
}

}  // namespace

TEST_CASE("a parked vehicle leaves its lane, and comes back when its time is up") {
    const double period = GENERATE(2.2, 10.0);
    const double dt = GENERATE(0.1, 1.0);
    CAPTURE(period, dt);
    const RoadNetwork network = street(1, false);
    const Departure others = repeated(eastward(network, 30), period, 600);
    Drive drive(world_of(network), {}, {.departures = {stopping(network, 200, true), others}}, dt);
    for (const Trip& trip : run_for_trips(drive, 1, 200)) CHECK(trip.waiting == 0);
    CHECK(drive.trips.size() >= 100 / period);
    CHECK(drive.stands_for(0, Hold::Stop));
    CHECK(drive.report(0).body.centre.y < -3);
    drive.run(130);
    CHECK(drive.trip(0).arrive > 200 + kLength / 20);
}

TEST_CASE("a vehicle at a stop is passed in the next lane or the oncoming one, if there is one") {
    const auto [lanes, two_way] = GENERATE(table<size_t, bool>({{1, false}, {2, false}, {1, true}}));
    const DrivingSide side = GENERATE(DrivingSide::Right, DrivingSide::Left);
    const double dt = GENERATE(0.1, 1.0);
    CAPTURE(lanes, two_way, side, dt);
    const RoadNetwork network = street(lanes, two_way, side);
    TrafficSetup setup{
        .departures = {stopping(network, 1000, false), repeated(eastward(network, 5), 15, 305)}};
    if (two_way) setup.departures.push_back(oncoming(network, 300, 500));
    Drive drive(world_of(network), {.bus = {0.2F, 11.5F, 25, 0.25F}}, setup, dt);
    CHECK(run_for_trips(drive, 1, 700).size() == (lanes == 2 || two_way ? 20 : 0));
}

TEST_CASE("cyclists are passed in the gaps of the oncoming traffic, which hardly slows") {
    const uint64_t seed = GENERATE(1, 2, 3);
    const double dt = GENERATE(0.1, 1.0);
    CAPTURE(seed, dt);
    const RoadNetwork network = street(1, true);
    const VehicleType bicycle{.vehicle_class = VehicleClass::Bicycle,
                              .kind = VehicleKind::Bicycle,
                              .length = 1.6F,
                              .width = 0.65F,
                              .min_gap = 0.5F,
                              .max_speed = 5,
                              .acceleration = 1.2F};
    Departure cyclists = repeated(eastward(network, 0), 45, 900);
    cyclists.types = {{0}};
    const TrafficSetup setup{
        .types = {bicycle},
        .departures = {cyclists, repeated(eastward(network, 10), 20, 900), oncoming(network, 200, 900)}};
    const auto mean = [&](bool overtake, uint32_t departure, double Trip::* figure) {
        Drive drive(world_of(network), {.overtake = overtake}, setup, dt, seed);
        const std::vector<Trip> trips = run_for_trips(drive, departure, 1100);
        double sum = 0;
        for (const Trip& trip : trips) sum += trip.*figure;
        return sum / static_cast<double>(trips.size());
    };
    CHECK(mean(true, 1, &Trip::time_lost) < mean(false, 1, &Trip::time_lost) / 2);
    CHECK(mean(true, 2, &Trip::time_lost) < mean(false, 2, &Trip::time_lost) + 1);

    // Only one who has come onto the street since a pass began may have to stop for it.
    Drive drive(world_of(network), {}, setup, dt, seed);
    const auto has_stopped = [](const Body& body) {
        return body.speed < 0.1F && body.centre.x < kLength - 100;
    };
    drive.run(10);
    CHECK_FALSE(drive.run_until([&] { return std::ranges::any_of(drive.bodies(), has_stopped); }, 1000));
}

TEST_CASE("a run resumes bit for bit while vehicles park and pass") {
    const RoadNetwork network = street(1, true);
    Departure parking = stopping(network, 70, true);
    parking.stops[0].position = 600;
    Departure halting = stopping(network, 1000, false);
    halting.time = 3;
    const TrafficSetup setup{.departures = {parking, halting, repeated(eastward(network, 6), 8, 200)}};
    const auto hash_after = [&](bool resumes) {
        Drive drive(world_of(network), {}, setup, 0.5);
        for (int second = 0; second < 200; ++second) {
            drive.run(1);
            if (!resumes) continue;
            const std::string saved = bytes_of(drive.traffic);
            drive.traffic = Traffic(drive.world, {}, setup, 1);
            restore(drive.traffic, saved);
        }
        CHECK(drive.trips.size() > 10);
        return hash_of(drive.traffic);
    };
    CHECK(hash_after(true) == hash_after(false));
}

TEST_CASE("a driver who is wrecked while it passes is towed, and the street clears") {
    const RoadNetwork network = street(1, true);
    const TrafficSetup setup{.departures = {stopping(network, 100, false), eastward(network, 10)}};
    Drive drive(world_of(network), plain_params(), setup);
    REQUIRE(drive.run_until([&] { return drive.has(1) && drive.report(1).body.centre.y > 1; }, 60));
    drive.apply(WreckVehicle{1});
    drive.run(300);
    CHECK(drive.figure("towed") == 1);
    CHECK(drive.traffic.finished(drive.params));
}

}  // namespace throng::test
