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

}  // namespace throng::test
