// Detectors, the sums by road and the times of journeys, against closed forms and against trajectories.
#include <map>

#include "core/error.hpp"
#include "core/parallel.hpp"
#include "traffic/drive.hpp"

namespace throng::test {
namespace {

/// A drive that keeps what its detectors have read.
struct Survey : Drive {
    using Drive::Drive;

    void go(double seconds, const std::function<void()>& after_step = [] {}) {
        run_until(
            [&] {
                closed.insert(closed.end(), traffic.readings().begin(), traffic.readings().end());
                after_step();
                return false;
            },
            seconds);
    }
    std::vector<Reading> readings_of(uint32_t detector) const {
        std::vector<Reading> all = closed;
        for (const Reading& reading : traffic.open_readings()) all.push_back(reading);
        std::erase_if(all, [&](const Reading& it) { return it.detector != detector; });
        return all;
    }
    PassageSums passages_of(uint32_t detector) const { return readings_of(detector).at(0).passages; }

    std::vector<Reading> closed;
};

Detector loop_on(std::vector<uint32_t> lanes, float position, double period = 0) {
    return {.id = "loop", .lanes = std::move(lanes), .position = position, .period = period};
}

Detector area_on(std::vector<uint32_t> lanes, float from, float to) {
    return {.id = "area",
            .kind = DetectorKind::LaneArea,
            .lanes = std::move(lanes),
            .position = from,
            .end_position = to};
}

Departure along_road(double period, double end, uint32_t type = 0) {
    return {.end = end, .period = period, .types = {{type}}, .routes = {{0}}, .speed = kTownLimit};
}

VehicleType steady_type(float length, float max_speed = 50) {
    return {.id = "steady", .length = length, .max_speed = max_speed, .dawdle = 0, .speed_deviation = 0};
}

/// Twelve cars for the east, which is closed, so that they queue on the western arm.
TrafficSetup blocked_cars(const RoadNetwork& network) {
    const Departure car = across(network, kWest, kEast);
    return {.departures = {repeated(car, 3, 36)}, .overrides = {CloseRoad{car.via[1]}}};
}

TrafficSetup detectors_all_over(const RoadNetwork& network) {
    TrafficSetup setup;
    std::vector<Detector>& detectors = setup.measurements.detectors;
    detectors.push_back({.id = "all", .kind = DetectorKind::EdgeData, .period = 25});
    for (uint32_t index = 0; index < network.movements.size(); index += 7) {
        const Movement& movement = network.movements[index];
        const float length = network.lanes[movement.from].path.length;
        detectors.push_back(loop_on({movement.from}, length - 2, 25));
        detectors.push_back(area_on({movement.from, movement.to}, length / 2, 3));
    }
    return setup;
}

}  // namespace

TEST_CASE("detectors read a steady stream as the closed forms say, whatever the step") {
    const double dt = GENERATE(0.1, 0.7, 2.0);
    const float length = GENERATE(4.0F, 18.0F);
    CAPTURE(dt, length);
    constexpr double kCars = 10;
    constexpr double kSpeed = kTownLimit;
    TrafficSetup setup{
        .types = {steady_type(length)}, .routes = {{0}}, .departures = {along_road(14.3, 140)}};
    RoadNetwork network = straight_road(1, 500);
    const double road = network.lanes[0].path.length;
    setup.measurements.detectors = {loop_on({0}, 123.4F),   area_on({0}, 200, 201.5F),
                                    area_on({0}, 100, 400), {.kind = DetectorKind::EdgeData},
                                    loop_on({0}, road),     loop_on({0}, 1)};
    Survey survey(world_of(std::move(network)), plain_params(), setup, dt);
    survey.go(200);

    const PassageSums loop = survey.passages_of(0);
    CHECK(loop.entered == kCars);
    CHECK(loop.speeds.count == kCars);
    CHECK(loop.speeds.mean() == Approx(kSpeed).epsilon(1e-4));
    CHECK(loop.lengths.mean() == length);
    CHECK(loop.seconds == Approx(kCars * length / kSpeed).epsilon(1e-4));
    for (const auto& [detector, metres] : {std::pair(1U, 1.5), std::pair(2U, 300.0)}) {
        const PassageSums area = survey.passages_of(detector);
        CHECK(area.left == kCars);
        CHECK(area.seconds == Approx(kCars * (metres + length) / kSpeed).epsilon(1e-4));
        CHECK(area.lost_seconds == Approx(0).margin(1e-3));
        CHECK(area.halts.count == 0);
    }
    const LaneSums lane = survey.readings_of(3).at(0).lanes.at(0);
    CHECK(lane.departed == kCars);
    CHECK(lane.arrived == kCars);
    CHECK(lane.entered + lane.left == 0);
    CHECK(lane.front_seconds == Approx(kCars * (road - length - 0.1) / kSpeed).epsilon(1e-4));
    // Neither one who sets off on a loop nor one who arrives on it is missed.
    CHECK(survey.passages_of(4).counted().count == kCars);
    CHECK(survey.passages_of(5).counted().count == kCars);
}

TEST_CASE("a detector's intervals follow each other from its begin to its end, without drift") {
    TrafficSetup setup{.types = {steady_type(5)}, .routes = {{0}}, .departures = {along_road(5, 300)}};
    Detector loop = loop_on({0}, 100, 10);
    loop.begin = 20;
    loop.end = 225;
    setup.measurements.detectors = {loop};
    Survey survey(world_of(straight_road(1, 300)), plain_params(), setup, 0.7);
    survey.go(300);
    const std::vector<Reading> readings = survey.readings_of(0);
    REQUIRE(readings.size() == 21);
    double counted = 0;
    for (size_t i = 0; i < readings.size(); ++i) {
        CHECK(readings[i].begin == Approx(20.35 + 10.0 * i).margin(0.351));
        if (i > 0) CHECK(readings[i].begin == readings[i - 1].end);
        counted += readings[i].passages.speeds.count;
    }
    CHECK(readings.back().end == Approx(225.35).margin(0.351));
    CHECK(counted == 41);
}

TEST_CASE("a vehicle that changes lanes over a loop is counted once") {
    TrafficSetup setup{.types = {steady_type(5), steady_type(12, 4)},
                       .routes = {{0}},
                       .departures = {along_road(4, 120), along_road(20, 120, 1)}};
    for (Departure& departure : setup.departures) departure.lane_choice = DepartLane::Kerb;
    // Every place of a change then lies on one of them.
    constexpr uint32_t kPlaces = 100;
    for (uint32_t place = 0; place < kPlaces; ++place) {
        for (const std::vector<uint32_t>& lanes : {std::vector{0U, 1U}, {0U}, {1U}})
            setup.measurements.detectors.push_back(loop_on(lanes, 15 + 4.0F * place));
    }
    Detector slow_only = loop_on({0, 1}, 200);
    slow_only.types = {1};
    setup.measurements.detectors.insert(setup.measurements.detectors.end(),
                                        {slow_only, {.kind = DetectorKind::EdgeData}});
    Survey survey(world_of(straight_road(2, 500)), plain_params(), setup, GENERATE(0.25, 1.0));
    survey.go(400);
    REQUIRE(survey.figure("arrived") == 36);

    double seen_twice = 0;
    for (uint32_t place = 0; place < kPlaces; ++place) {
        const PassageSums kerb = survey.passages_of(3 * place + 1);
        const PassageSums inner = survey.passages_of(3 * place + 2);
        CHECK(survey.passages_of(3 * place).entered == 36);
        CHECK(survey.passages_of(3 * place).speeds.count == 36);
        CHECK(kerb.speeds.count + inner.speeds.count == 36);
        seen_twice += kerb.entered + inner.entered - 36;
    }
    CHECK(seen_twice > 5);
    CHECK(survey.passages_of(3 * kPlaces).speeds.count == 6);
    const std::vector<LaneSums> lanes = survey.readings_of(3 * kPlaces + 1).at(0).lanes;
    CHECK(lanes.at(0).changed_from == lanes.at(1).changed_to);
    CHECK(lanes.at(0).changed_from > 5);
    for (const LaneSums& lane : lanes)
        CHECK(lane.departed + lane.changed_to == lane.arrived + lane.changed_from);
}

TEST_CASE("a queue is as long as its vehicles and their gaps") {
    RoadNetwork network = crossroads(Sign::None);
    TrafficSetup setup = blocked_cars(network);
    const uint32_t road = setup.departures[0].via[0];
    const uint32_t lane = network.roads[road].lanes.first;
    setup.measurements.detectors = {area_on({lane}, 0, network.lanes[lane].path.length)};
    TrafficParams params = plain_params();
    params.patience = 600;
    Survey survey(world_of(std::move(network)), params, setup, 0.5);
    survey.traffic.measure_roads();
    double halted = 0;
    survey.go(100, [&] {
        for (const Body& body : survey.bodies()) halted += body.speed < kHaltingSpeed ? 0.5 : 0;
    });
    const std::vector<Body> cars = survey.bodies();
    REQUIRE(cars.size() == 12);
    const double metres = cars.front().centre.x - cars.back().centre.x + cars.front().length;
    const PassageSums area = survey.passages_of(0);
    CHECK(area.longest_jam_vehicles.most == 12);
    CHECK(area.halts.sum == Approx(halted));
    CHECK(area.halts.count == area.started_halts);

    survey.traffic.take_road_sums();
    survey.go(10);
    const RoadSums sums = survey.traffic.take_road_sums()[road];
    CHECK(sums.longest_queue == Approx(metres).margin(0.05));
    CHECK(sums.queue_metre_seconds == Approx(10 * metres).margin(0.5));
    CHECK(sums.lost_seconds == Approx(120).margin(0.1));
    CHECK((survey.passages_of(0).jammed_metres - area.jammed_metres) / 20 == Approx(metres).margin(0.05));
}

TEST_CASE("the sums by road agree with the trajectories and the trips") {
    TrafficParams params;
    params.trips_per_hour = 4000;
    params.trip_length = 500;
    const double dt = GENERATE(0.25, 1.0);
    Survey survey(generated("town", 800), params, {}, dt);
    survey.traffic.measure_roads();
    double metres = 0;
    survey.go(150, [&] { metres += survey.traffic.now().mean_speed * dt * survey.figure("running"); });
    std::vector<RoadSums> roads = survey.traffic.take_road_sums();

    std::map<uint32_t, uint32_t> present;
    for (const Body& body : survey.bodies()) {
        const VehicleReport report = survey.report(body.id);
        if (report.movement == kNone) ++present[survey.network().lanes[report.lane].road];
    }
    RoadSums all;
    for (uint32_t road = 0; road < roads.size(); ++road) {
        const RoadSums& it = roads[road];
        CHECK(it.entered + it.departed - it.left - it.arrived == present[road]);
        all.add(it);
    }
    CHECK(all.departed == survey.figure("inserted"));
    CHECK(all.metres == Approx(metres).epsilon(0.02));

    survey.params.trips_per_hour = 0;
    survey.go(600);
    REQUIRE(survey.figure("running") == 0);
    for (const RoadSums& it : survey.traffic.take_road_sums()) all.add(it);
    Trip sum;
    for (const Trip& trip : survey.trips) {
        sum.distance += trip.distance;
        sum.time_lost += trip.time_lost;
    }
    CHECK(all.arrived == survey.trips.size());
    CHECK(all.metres == Approx(sum.distance).epsilon(1e-3));
    // A trip lasts until the end of the step in which it arrives.
    CHECK(all.lost_seconds + dt / 2 * all.arrived == Approx(sum.time_lost).epsilon(0.02));
}

// Edge data on the whole map has every vehicle traced in every step.
TEST_CASE("roads and detectors read the same whether or not steady vehicles are traced") {
    const World town = generated("town", 800);
    const TrafficSetup all = detectors_all_over(town.map->network);
    TrafficSetup some = all;
    some.measurements.detectors.erase(some.measurements.detectors.begin());
    const double dt = GENERATE(0.25, 1.0);
    const auto read = [&](const TrafficSetup& setup) {
        Survey survey(town, {.vehicles = 400, .trips_per_hour = 2000}, setup, dt);
        survey.traffic.measure_roads();
        survey.go(40);
        survey.traffic.take_road_sums();
        survey.go(90);  // past a sort of the slots
        std::vector<uint64_t> passages;
        for (Reading& reading : survey.closed) {
            if (reading.lanes.empty()) passages.push_back(hash_of(reading.passages));
        }
        return std::pair(survey.traffic.take_road_sums(), passages);
    };
    const auto [traced, passages] = read(all);
    CHECK(passages.size() > 100);
    for (const TrafficSetup& setup : {some, TrafficSetup{}}) {
        const auto [roads, own_passages] = read(setup);
        if (!setup.measurements.detectors.empty()) CHECK((own_passages == passages));
        for (size_t road = 0; road < roads.size(); ++road) {
            for (const auto sum : {&RoadSums::seconds, &RoadSums::metres, &RoadSums::lost_seconds,
                                   &RoadSums::queue_metre_seconds})
                CHECK(roads[road].*sum == Approx(traced[road].*sum).margin(1e-3));
            for (const auto count :
                 {&RoadSums::entered, &RoadSums::left, &RoadSums::departed, &RoadSums::arrived})
                CHECK(roads[road].*count == traced[road].*count);
        }
    }
}

TEST_CASE("detectors read the same on any number of threads, and across a save and resume") {
    const World grid = generated("grid", 12);
    const TrafficSetup setup = detectors_all_over(grid.map->network);
    const TrafficParams params{.vehicles = 2500};
    const auto hashes_on = [&](int threads, bool resumes) {
        std::vector<uint64_t> hashes;
        with_threads(threads, [&] {
            Survey survey(grid, params, setup, 1);
            if (resumes) survey.traffic.measure_roads();  // which is no part of the state
            for (const double seconds : {13, 12, 36, 9}) {
                survey.go(seconds);
                if (!resumes) continue;
                const std::string saved = bytes_of(survey.traffic);
                survey.traffic = Traffic(grid, {}, setup, 1);
                restore(survey.traffic, saved);
            }
            for (Reading& reading : survey.closed)
                hashes.insert(hashes.end(),
                              {hash_of(reading.passages), hash_of(reading.lanes), hash_of(reading.end)});
            hashes.push_back(hash_of(survey.traffic));
        });
        return hashes;
    };
    const std::vector<uint64_t> alone = hashes_on(1, false);
    CHECK(alone.size() > 500);
    CHECK((hashes_on(3, false) == alone));
    CHECK((hashes_on(2, true) == alone));
}

TEST_CASE("a detector that lies on no lane is refused, as is the state of other detectors") {
    const World world = world_of(straight_road(1, 300));
    const auto traffic_with = [&](std::vector<Detector> detectors) {
        return Traffic(world, {}, {.measurements = {std::move(detectors)}}, 1);
    };
    for (const Detector& bad : {loop_on({}, 1), loop_on({1}, 1), loop_on({0}, NAN), loop_on({0}, 1, -5)})
        CHECK_THROWS_AS(traffic_with({bad}), InputError);
    Traffic one = traffic_with({loop_on({0}, 1)});
    Traffic two = traffic_with({loop_on({0}, 1), loop_on({0}, 2)});
    CHECK_THROWS_WITH(restore(two, bytes_of(one)), mentions("a detector"));
}

TEST_CASE("the summary counts the time of those who never arrive, and of those who cannot set off") {
    RoadNetwork network = crossroads(Sign::None);
    TrafficSetup setup = blocked_cars(network);
    setup.departures[0].end = 180;
    setup.departures.push_back(across(network, kSouth, kNorth, 0.3));
    TrafficParams params = plain_params();
    params.patience = 600;
    Survey survey(world_of(std::move(network)), params, setup, 0.5);
    std::map<uint32_t, double> first_seen;
    double stood = 0;
    survey.go(200, [&] {
        for (const Body& body : survey.bodies()) {
            first_seen.try_emplace(body.id, survey.tick.time - 0.5);
            stood += body.speed < kStandingSpeed ? 0.5 : 0;
        }
    });
    REQUIRE(survey.figure("arrived") == 1);
    REQUIRE(survey.figure("waiting") > 10);

    // Sixty were due, one every 3 s from 0, and all are still on their way at 200 s.
    constexpr double kAllDue = 3.0 * 59 * 60 / 2;
    constexpr double kBlocked = 60 * 200 - kAllDue;
    const double through = survey.trips[0].arrive - 0.3;
    double delay = 200 * survey.figure("waiting") - kAllDue - 0.3;
    for (const auto& [id, time] : first_seen) delay += time;
    CHECK(survey.figure("unfinished") == 60);
    CHECK(survey.figure("mean_trip_seconds") == Approx(through - 0.2));
    CHECK(survey.figure("mean_unfinished_seconds") == Approx(kBlocked / 60));
    CHECK(survey.figure("total_journey_seconds") == Approx(kBlocked + through));
    CHECK(survey.figure("mean_journey_seconds") == Approx((kBlocked + through) / 61));
    CHECK(survey.figure("mean_depart_delay_seconds") == Approx(delay / 61));
    CHECK(survey.figure("mean_standing_seconds") == Approx(stood / 61));
}

TEST_CASE("a trip of the kept population counts how often it came to stand") {
    TrafficParams params = plain_params();
    params.vehicles = 60;
    Drive drive(generated("town", 600), params, {}, 0.5);
    std::map<uint32_t, uint32_t> halts;
    std::map<uint32_t, bool> stood;
    uint32_t most = 0;
    while (drive.tick.time < 600) {
        drive.step();
        for (const Body& body : drive.bodies()) {
            const bool stands = body.speed < 0.1F;
            halts[body.id] += stands && !stood[body.id] ? 1 : 0;
            stood[body.id] = stands;
        }
        for (size_t i = 0; i < drive.traffic.trips().size(); ++i) {
            const uint32_t counted = drive.traffic.trip_details()[i].halts;
            // A halt in which one trip ends is also the first of the next.
            const uint32_t id = drive.traffic.trips()[i].id;
            CHECK(counted == std::exchange(halts[id], stood[id] ? 1 : 0));
            most = std::max(most, counted);
        }
    }
    CHECK(most > 1);
}

}  // namespace throng::test
