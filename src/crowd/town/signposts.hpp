// Routes for any number of strollers, with none stored for each. The places lie in a few sets, each spread
// over the whole map, and every node has a signpost to the nearest place of each set.
#pragma once

#include <array>

#include "crowd/town/ways.hpp"

namespace throng::crowd {

constexpr uint32_t kRoutes = 12;

struct Signpost {
    static constexpr uint8_t kHere = 255;

    uint8_t link = kHere;  ///< counted from the node's first
    uint8_t metres = 0;    ///< to the place; 255 stands for more too
};

/// By route and node.
using Signposts = std::array<std::vector<Signpost>, kRoutes>;

/// The places of one set lie about `spacing` metres apart.
Signposts put_up_signposts(const Ways& ways, double spacing, uint64_t seed);

}  // namespace throng::crowd
