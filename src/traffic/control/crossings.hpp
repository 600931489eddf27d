// How walkers and vehicles share the crossings.
#pragma once

#include "traffic/control/signals.hpp"

namespace throng::driving {

/// Both are by crossing, or empty while there are no walkers.
struct Crossings {
    std::vector<uint8_t> open;
    std::vector<float> walkers_waited;  ///< s

    void transfer(Archive& archive) { archive("open", open, "walkers_waited", walkers_waited); }
};

/// Decides which crossings walkers may enter, and adds those that vehicles must wait for to `blockages`.
/// `uses` is TrafficInputs::crossings.
void share_crossings(const Step& step, const Roads& roads, const Signals& signals,
                     std::span<const uint8_t> uses, Crossings& crossings, std::vector<Blockage>& blockages);

}  // namespace throng::driving
