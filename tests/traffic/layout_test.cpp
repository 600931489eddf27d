#include "traffic/drive.hpp"

namespace throng::test {
namespace {

TEST_CASE(
    "a run of clusters is a compact area, so that few lanes lead from one thread's share to another's") {
    constexpr size_t kShares = 16;
    const World world = generated("grid", 32);
    const driving::Layout layout(world.map->network);
    const auto share_of = [&](uint32_t cluster) { return cluster * kShares / layout.cluster_count(); };
    const auto leaving = std::ranges::count_if(layout.lanes, [&](const driving::LaneLayout& lane) {
        return share_of(lane.upstream) != share_of(lane.cluster);
    });
    // On a square of n by n junctions, 4 by 4 squares cut 6 lines of n streets, and strips would cut 15.
    const double side = std::sqrt(layout.cluster_count());
    const double lines_cut =
        2 * side * static_cast<double>(leaving) / static_cast<double>(layout.lanes.size());
    REQUIRE(side > kShares);
    CHECK(lines_cut < 8);
}

}  // namespace
}  // namespace throng::test
