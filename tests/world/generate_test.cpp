#include "world/generate.hpp"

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
    CHECK(test::structure_faults(network) == Messages{});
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
    CHECK(test::structure_faults(network) == Messages{});
    CHECK(test::overlap_faults(network, 1) == Messages{});
}

}  // namespace throng
