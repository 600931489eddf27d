// The maps alone, so that an overlap on one of them can be laid to the map or to the traffic.
#include "traffic/awkward_maps.hpp"

#include "support/catch.hpp"
#include "world/network_oracle.hpp"

namespace throng::test {
namespace {

void check_awkward_maps(uint64_t seeds) {
    for (uint64_t seed = 0; seed < seeds; ++seed) {
        const AwkwardCase it = awkward_case(seed);
        INFO(it.description);
        CHECK(it.network.lane_kilometres() > 0.5);
        CHECK(structure_faults(it.network) == kNoFaults);
        CHECK(overlap_faults(it.network, 2) == kNoFaults);
    }
}

}  // namespace

TEST_CASE("awkward maps are laid out soundly") {
    check_awkward_maps(21);
}

TEST_CASE("many awkward maps are laid out soundly", "[.long]") {
    check_awkward_maps(1000);
}

TEST_CASE("the greens of a vast junction last longer than a car takes to cross it") {
    const RoadNetwork network = awkward_case(202).network;
    float slowest_of_all = 0;
    for (const Junction& junction : network.junctions) {
        if (junction.plan == kNone) continue;
        float slowest = 0;
        for (const uint32_t index : junction.movements) {
            const Movement& movement = network.movements[index];
            slowest = std::max(slowest, movement.path.length / movement.speed_limit);
        }
        slowest_of_all = std::max(slowest_of_all, slowest);
        for (const uint32_t index : junction.movements) {
            float green = 0;
            for (const SignalPhase& phase : network.plans[junction.plan].phases)
                green +=
                    phase.aspects[network.movements[index].signal_group] > Aspect::Amber ? phase.duration : 0;
            CHECK(green >= slowest);
        }
    }
    CHECK(slowest_of_all > 12);
}

}  // namespace throng::test
