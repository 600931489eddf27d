// Routes for any number of strollers, with none stored for each. The places lie in a few sets, each spread
// over the whole map, and every node has a signpost to the nearest place of each set.
#pragma once

#include <array>

#include "crowd/town/ways.hpp"

namespace throng::crowd {

constexpr uint32_t kRoutes = 12;

/// m: how far from a place the signposts tell the distance to it.
constexpr float kPlaceSize = 40;

struct Signpost {
    static constexpr uint8_t kHere = kMostLinks;
    static constexpr uint8_t kFurthest = 7;

    uint8_t link : kLinkBits = kHere;  ///< counted from the node's first
    uint8_t distance : 3 = 0;          ///< kFurthest from kPlaceSize on

    float metres() const { return distance * (kPlaceSize / kFurthest); }
};

/// By route and node.
using Signposts = std::array<std::vector<Signpost>, kRoutes>;

/// The places of one set lie about `spacing` metres apart.
Signposts put_up_signposts(const Ways& ways, double spacing, uint64_t seed);

}  // namespace throng::crowd
