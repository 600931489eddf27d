#include "traffic/drive.hpp"

namespace throng::test {
namespace {

constexpr float kSlowSpeed = 22;  // m/s
constexpr float kFastSpeed = 33;

/// Vehicle 0 is slow and starts on `slow_lane`. Vehicle 1 is fast, and starts behind it on the kerb lane:
/// if their lanes differ, too closely for the slow one to move over.
Drive slow_before_fast(uint8_t slow_lane, float limit, bool has_discipline) {
    TrafficParams params = plain_params();
    params.lane_discipline = has_discipline;
    const auto departure = [](uint32_t type, uint8_t lane, float position) {
        return Departure{.types = {{type}},
                         .via = {0},
                         .lane_choice = DepartLane::Given,
                         .lane = lane,
                         .place = DepartPlace::Given,
                         .position = position,
                         .speed = kSlowSpeed};
    };
    const TrafficSetup setup{
        .types = {{.id = "slow", .max_speed = kSlowSpeed * limit / kFastSpeed, .speed_deviation = 0},
                  {.id = "fast", .speed_deviation = 0}},
        .departures = {departure(0, slow_lane, slow_lane == 0 ? 150 : 30), departure(1, 0, 10)},
        .overrides = {SetSpeedLimit{0, limit}}};
    return {world_of(straight_road(2, 3000)), params, setup};
}

/// The lanes of the slow and the fast vehicle when they are abreast.
std::pair<uint32_t, uint32_t> lanes_at_pass(Drive& drive) {
    REQUIRE(drive.run_until([&] { return drive.report(1).position > drive.report(0).position; }, 60));
    return {drive.report(0).lane, drive.report(1).lane};
}

}  // namespace

TEST_CASE("on a fast road a driver passes on the side of the centre line, and goes back to the kerb") {
    Drive drive = slow_before_fast(GENERATE(0, 1), kFastSpeed, true);
    const auto [slow, fast] = lanes_at_pass(drive);
    CHECK(slow == 0);
    CHECK(fast == 1);
    drive.run(20);
    CHECK(drive.report(1).lane == 0);
    CHECK(drive.report(1).body.speed == Approx(kFastSpeed));
}

TEST_CASE("in a town, or without lane discipline, a driver passes on the kerb side too") {
    const auto [limit, has_discipline] = GENERATE(std::pair(kTownLimit, true), std::pair(kFastSpeed, false));
    Drive drive = slow_before_fast(1, limit, has_discipline);
    CHECK(lanes_at_pass(drive) == std::pair(1U, 0U));
}

}  // namespace throng::test
