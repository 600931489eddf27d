#include "world/generate.hpp"

#include <algorithm>

#include "support/catch.hpp"
#include "world/network_oracle.hpp"

namespace throng {

TEST_CASE("A lap of the ring is as long as asked") {
    const double length = GENERATE(50.0, 1000.0, 100'000.0);
    const World world = generate_world({.generate = Generator::Ring, .length = length, .speed_limit = 40}, 1);
    const RoadNetwork& network = world.map->network;
    REQUIRE(network.lanes.size() == 1);
    REQUIRE(network.movements.size() == 1);
    CHECK(network.lanes[0].path.length + network.movements[0].path.length == Approx(length).epsilon(1e-5));
    CHECK(network.movements[0].speed_limit == 40);
    CHECK(test::structure_faults(network) == test::kNoFaults);
}

TEST_CASE("A grid is sound and closed, on either side of the road") {
    const int blocks = GENERATE(1, 4);
    const SideChoice side = GENERATE(SideChoice::Right, SideChoice::Left);
    const World world =
        generate_world({.generate = Generator::Grid, .blocks = blocks, .driving_side = side}, 1);
    const RoadNetwork& network = world.map->network;
    CHECK(network.junctions.size() == static_cast<size_t>((blocks + 1) * (blocks + 1)));
    CHECK(network.lanes.size() == static_cast<size_t>(8 * blocks * (blocks + 1)));
    CHECK(std::ranges::count(network.junctions, JunctionControl::Light, &Junction::control) ==
          (blocks + 1) * (blocks + 1) - 4);
    CHECK(std::ranges::none_of(network.lanes, &Lane::is_exit));
    CHECK(std::ranges::all_of(network.lanes, [](const Lane& lane) { return lane.allowed == kAllClasses; }));
    CHECK(test::structure_faults(network) == test::kNoFaults);
    CHECK(test::overlap_faults(network, 1) == test::kNoFaults);
}

TEST_CASE("A town of any size is sound and closed, with nothing standing on its roads") {
    const auto [size, seed, side] =
        GENERATE(table<Point, uint64_t, SideChoice>({{{900, 600}, 1, SideChoice::Right},
                                                     {{900, 600}, 2, SideChoice::Left},
                                                     {{1, 1}, 3, SideChoice::Right},
                                                     {{400, 400}, 4, SideChoice::Right},
                                                     {{1900, 350}, 5, SideChoice::Right},
                                                     {{1150, 1250}, 6, SideChoice::Right}}));
    CAPTURE(seed);
    const World world =
        generate_world({.size = size, .generate = Generator::Town, .driving_side = side}, seed);
    const RoadNetwork& network = world.map->network;
    CHECK(test::structure_faults(network) == test::kNoFaults);
    CHECK(test::overlap_faults(network, 1.5F) == test::kNoFaults);
    CHECK(std::ranges::none_of(network.lanes, &Lane::is_exit));
    CHECK(std::ranges::all_of(network.movements, [](const Movement& movement) {
        return (movement.allowed & mask_of(VehicleClass::Bicycle)) != 0;
    }));
    const auto is_clear = [&](const auto& way) {
        return std::ranges::all_of(std::views::iota(0, static_cast<int>(way.path.length)), [&](int metres) {
            const Point at = network.point_at(way.path, static_cast<float>(metres));
            return world.bounds.contains(at) && world.obstacles.has_room(at, 1.5);
        });
    };
    CHECK(std::ranges::all_of(network.lanes, is_clear));
    CHECK(std::ranges::all_of(network.movements, is_clear));
    CHECK_FALSE(world.map->lizard_places.empty());
    CHECK(std::ranges::all_of(world.map->lizard_places,
                              [&](Point at) { return world.obstacles.has_room(at, 1); }));
}

TEST_CASE("The usual town has each kind of junction, and too large a town is refused") {
    const World world = generate_world({.size = {900, 600}, .generate = Generator::Town}, 1);
    const RoadNetwork& network = world.map->network;
    for (const JunctionControl control : {JunctionControl::Light, JunctionControl::StopSign,
                                          JunctionControl::AllWayStop, JunctionControl::GiveWay}) {
        CHECK(std::ranges::count(network.junctions, control, &Junction::control) > 0);
    }
    CHECK(std::ranges::count(network.roads, true, &Road::roundabout) == 4);
    CHECK_THROWS_WITH(generate_world({.size = Point(1e5), .generate = Generator::Town}, 1),
                      mentions("the limit is 900 km²"));
}

}  // namespace throng
