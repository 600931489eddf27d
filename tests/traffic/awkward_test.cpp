// On any map, vehicles keep clear of each other and keep moving.
//
// Each case is a section named by its number. To run one alone:
//     test_traffic "traffic keeps moving on awkward maps" -c 17
#include <map>

#include "traffic/awkward_maps.hpp"
#include "traffic/drive.hpp"
#include "world/road_builder/conflicts.hpp"

namespace throng::test {
namespace {

constexpr double kLongestStop = 300;  // s

/// Times stops by where the bodies are, so that neither creeping nor a slip in the traffic's own books hides
/// one.
class StopWatch {
public:
    /// Runs for that long or until the traffic has finished, and fails on too long a stop.
    void run(Drive& drive, double seconds) {
        constexpr double kLook = 5;  // s
        const double end = drive.tick.time + seconds - kLook / 2;
        while (drive.tick.time < end && !drive.traffic.finished(drive.params)) {
            drive.run(kLook);
            for (const Body& body : drive.bodies()) look_at(drive, body);
        }
        REQUIRE(drive.figure("longest_stop_seconds") <= kLongestStop);
        REQUIRE(drive.figure("removed") == 0);
    }

private:
    struct Sighting {
        Point at{};
        double time = 0;
    };

    void look_at(const Drive& drive, const Body& body) {
        const Sighting now{body.centre, drive.tick.time};
        Sighting& first = sightings_.try_emplace(body.id, now).first->second;
        if (glm::distance(first.at, now.at) > 1) first = now;
        if (now.time - first.time <= kLongestStop) return;
        const VehicleReport report = drive.report(body.id);
        FAIL("vehicle " << body.id << " has been at (" << now.at.x << ", " << now.at.y << "), lane "
                        << report.lane << ", from " << first.time << " s to " << now.time
                        << " s: " << kHoldTexts[static_cast<size_t>(report.hold)]);
    }

    std::map<uint32_t, Sighting> sightings_;
};

void drive_awkward_case(uint64_t seed, int periods) {
    constexpr double kPeriod = 600;  // s
    const AwkwardCase it = awkward_case(seed);
    INFO(it.description);
    Drive drive(world_of(it.network), it.params, {}, it.dt, seed);
    StopWatch watch;
    for (int period = 0; period < periods; ++period) {
        INFO("from " << drive.tick.time << " s");
        drive.trips.clear();
        watch.run(drive, kPeriod);
        // At a walking pace, a vehicle would finish a trip in each period.
        REQUIRE(drive.trips.size() >= static_cast<size_t>(it.params.vehicles / 2));
    }
}

void drive_awkward_cases(uint64_t seeds, int periods) {
    for (uint64_t seed = 0; seed < seeds; ++seed) {
        DYNAMIC_SECTION(seed) {
            drive_awkward_case(seed, periods);
        }
    }
}

/// With more vehicles than the roads carry, so that queues stand in the bends and drivers squeeze between
/// lanes there. Only the check applies.
void pack_winding_roads(uint64_t seeds) {
    constexpr double kDensity = 35;  // vehicles a kilometre of lane
    for (uint64_t seed = 0; seed < seeds; ++seed) {
        if (!is_winding(seed)) continue;
        DYNAMIC_SECTION(seed) {
            AwkwardCase it = awkward_case(seed);
            it.params.vehicles = static_cast<int>(kDensity * it.network.lane_kilometres());
            INFO(it.description << "; but with dt 1 and " << it.params.vehicles << " vehicles");
            Drive drive(world_of(it.network), it.params, {}, 1, seed);
            drive.run(600);
            CHECK(drive.trips.size() > 10);
        }
    }
}

/// For half an hour, from each side, 450 vehicles an hour go straight on and 350 turn left.
TrafficSetup wide_crossing_demand(const RoadNetwork& network, double apart) {
    TrafficSetup setup;
    const auto road_at = [&](int side, double along) {
        const Point ahead = direction(kTau * side / 4);
        return nearest_road(network, ahead * along - left_of(ahead) * (apart / 2));
    };
    for (int side = 0; side < 4; ++side) {
        for (const auto& [to, per_hour] : {std::pair(side, 450.0), std::pair(side + 1, 350.0)}) {
            setup.departures.push_back(
                {.end = 1800, .rate = per_hour / 3600, .via = {road_at(side, -350), road_at(to, 350)}});
        }
    }
    return setup;
}

void drain_wide_crossings(int step, uint64_t seed) {
    for (int apart = 30; apart <= 60; apart += step) {
        DYNAMIC_SECTION(apart) {
            INFO("signals " << apart << " m apart, seed " << seed);
            const RoadNetwork network = wide_crossing(apart);
            Drive drive(world_of(network), {}, wide_crossing_demand(network, apart), 0.5, seed);
            StopWatch().run(drive, 3600);
            CHECK(drive.traffic.finished(drive.params));
            // Four deviations of a Poisson count.
            CHECK(drive.figure("arrived") == Approx(1600).margin(160));
            CHECK(drive.figure("arrived") == drive.figure("inserted"));
            CHECK(drive.figure("strayed") == 0);
        }
    }
}

}  // namespace

TEST_CASE("traffic keeps moving on awkward maps") {
    drive_awkward_cases(84, 1);
}

TEST_CASE("traffic keeps moving on many awkward maps for two hours", "[.long]") {
    drive_awkward_cases(252, 12);
}

TEST_CASE("nobody is held short of a merge for one who then queues behind it") {
    drive_awkward_case(99, 9);
}

TEST_CASE("the room on a short lane allows for the bend that its last vehicle leaves by") {
    drive_awkward_case(213, 3);
}

TEST_CASE("a green is not spent keeping room for one who came later and stands at red") {
    drive_awkward_case(136, 2);
}

TEST_CASE("no lane that holds a single car is left between two lights of a cluster") {
    drive_awkward_case(39, 4);
}

TEST_CASE("a green outlasts those who dawdle round a long, tight turn") {
    drive_awkward_case(466, 2);
}

TEST_CASE("one at red passes its rank to whoever would hold it up at green") {
    drive_awkward_case(127, 4);
}

TEST_CASE("a cycle of those who wait for each other's reservations comes loose") {
    drive_awkward_case(274, 12);
}

TEST_CASE("one who has merged closes up even if its rear is still in the junction") {
    drive_awkward_case(621, 4);
}

TEST_CASE("drivers on a jammed ring wait for the lane of their exit") {
    drive_awkward_case(18, 10);
}

TEST_CASE("buses do not fill a roundabout by going round it for want of their lane") {
    drive_awkward_case(47, 10);
}

TEST_CASE("nobody enters a full dead end and blocks its way out") {
    drive_awkward_case(419, 11);
}

TEST_CASE("a queue that stands at a lane drop lets one in who is overdue") {
    drive_awkward_case(591, 10);
}

TEST_CASE("one at a stop sign does not wait for a stream that has no sign and never meets its way") {
    drive_awkward_case(833, 12);
}

TEST_CASE("vehicles take turns on a movement that crosses its own path") {
    constexpr uint64_t kSeed = 138;
    const RoadNetwork network = awkward_case(kSeed).network;
    REQUIRE(std::ranges::any_of(network.movements,
                                [&](const Movement& it) { return meets_itself(network, it); }));
    drive_awkward_case(kSeed, 1);
}

TEST_CASE("vehicles keep clear of each other on packed winding roads") {
    pack_winding_roads(85);
}

TEST_CASE("vehicles keep clear of each other on many packed winding roads", "[.long]") {
    pack_winding_roads(1400);
}

TEST_CASE("a crossing of two dual carriageways drains") {
    drain_wide_crossings(5, 1);
}

TEST_CASE("a crossing of two dual carriageways drains at every width", "[.long]") {
    for (uint64_t seed = 1; seed <= 3; ++seed) {
        DYNAMIC_SECTION("seed " << seed) {
            drain_wide_crossings(1, seed);
        }
    }
}

}  // namespace throng::test
