#include <fmt/core.h>

#include <numeric>

#include "core/random.hpp"
#include "support/catch.hpp"
#include "world/network_oracle.hpp"
#include "world/plan.hpp"

namespace throng {
namespace {

/// Streets as no surveyor would draw them: of any width, through nodes of a shaken lattice, crossing with no
/// node, doubling back and lying on each other.
StreetPlan tangle(uint64_t seed) {
    constexpr int kSide = 6;
    Random random(seed, "tangle");
    StreetPlan plan{.side = random.chance(0.5) ? DrivingSide::Left : DrivingSide::Right};
    const double spacing = random.uniform(8, 90);
    for (int i = 0; i < kSide * kSide; ++i) {
        const glm::ivec2 cell(i % kSide, i / kSide);
        plan.add_node((Point(cell) + random.inside(Box::around({}, 0.6))) * spacing);
        if (random.chance(0.25)) plan.nodes.back().sign = static_cast<Sign>(random.below(5));
        if (random.chance(0.1)) plan.nodes.back().crossing = static_cast<CrossingKind>(random.below(4));
    }
    for (int way = 1; way <= 14; ++way) {
        glm::ivec2 cell{random.below(kSide), random.below(kSide)};
        std::vector<uint32_t> nodes(2 + random.below(5));
        for (uint32_t& node : nodes) {
            node = cell.y * kSide + cell.x;
            cell = glm::clamp(cell + glm::ivec2{random.below(3), random.below(3)} - 1, 0, kSide - 1);
        }
        const size_t lanes = random.chance(0.7) ? 1 : 2 + random.below(2);
        Street& street = plan.add_way(
            nodes, random.chance(0.4) ? Street::one_way(lanes, 14) : Street::two_way(lanes, 14), way);
        street.road_class = static_cast<RoadClass>(random.below(8));
        street.layer =
            static_cast<int8_t>(random.chance(0.15) ? 1 - 2 * static_cast<int>(random.below(2)) : 0);
        street.roundabout = street.is_one_way() && random.chance(0.15);
    }
    return plan;
}

void check_tangles(std::span<const uint64_t> seeds) {
    Messages faults;
    for (const uint64_t seed : seeds) {
        const RoadNetwork network = build_network(tangle(seed));
        for (const Messages& found : {test::structure_faults(network), test::overlap_faults(network, 2)}) {
            if (!found.empty()) faults.push_back(fmt::format("seed {}: {}", seed, found.front()));
        }
    }
    CHECK(faults == test::kNoFaults);
}

}  // namespace

TEST_CASE("Any tangle of streets is mended into a sound network") {
    // From 101 on, each has a junction beside a bridge or a tunnel.
    check_tangles(std::array<uint64_t, 12>{0, 1, 2, 3, 4, 5, 101, 150, 178, 252, 284, 286});
}

TEST_CASE("No movement reverses at a cusp") {
    check_tangles(std::array<uint64_t, 3>{29, 86, 220});
}

TEST_CASE("No way runs backwards where three sides of a one-way block merge into a junction") {
    for (int side = 20; side <= 40; ++side) {
        CAPTURE(side);
        StreetPlan plan;
        for (const Point corner : {Point(1, -1), Point(1, 1), Point(-1, 1), Point(-1, -1)})
            plan.nodes.push_back({.at = corner * (side / 2.0), .sign = Sign::Signal});
        plan.add_way({0, 1, 2, 3, 0}, Street::one_way(1, 14));
        CHECK(test::structure_faults(build_network(plan)) == test::kNoFaults);
    }
}

TEST_CASE("Many tangles of streets are mended into sound networks", "[.long]") {
    std::vector<uint64_t> seeds(300);
    std::iota(seeds.begin(), seeds.end(), 0);
    check_tangles(seeds);
}

}  // namespace throng
