#include "sim/memory.hpp"

#include <array>

#include "core/error.hpp"
#include "core/machine.hpp"

namespace throng {

void require_memory_for(const Params& wanted, const Params& present, uint64_t free_bytes) {
    constexpr double kOfferedShare = 0.98;  // free memory is never quite the same twice
    struct Growth {
        const char* key;
        int from;
        int to;
        double bytes_each;  ///< somewhat above the peak of a run in which all of them hear waves
    };
    const std::array growths{
        Growth{"traffic.vehicles", present.traffic.vehicles, wanted.traffic.vehicles, 600},
        Growth{"walkers.count", present.walkers.count, wanted.walkers.count, 300},
        Growth{"lizards.count", present.lizards.count, wanted.lizards.count, 300},
        Growth{"boids.count", present.boids.count, wanted.boids.count, 220}};
    // The rest is for what a run takes once it has begun: threads with their heaps, waves and results.
    auto left = 0.85 * static_cast<double>(free_bytes);
    for (const Growth& growth : growths) {
        const double needed = std::max(0, growth.to - growth.from) * growth.bytes_each;
        if (needed > left) {
            throw InputError(
                "{} = {} needs about {:.0f} MB of memory, and {:.0f} MB are to spare: {:.0f} would fit",
                growth.key, growth.to, needed / kBytesPerMegabyte, left / kBytesPerMegabyte,
                growth.from + std::floor(kOfferedShare * left / growth.bytes_each));
        }
        left -= needed;
    }
}

size_t lanes_summed_by(const Detector& detector, const RoadNetwork& network) {
    if (detector.kind != DetectorKind::EdgeData) return 0;
    size_t lanes = detector.lanes.empty() ? network.lanes.size() : 0;
    for (const uint32_t lane : detector.lanes) lanes += network.roads[network.lanes[lane].road].lanes.count;
    return lanes;
}

}  // namespace throng
