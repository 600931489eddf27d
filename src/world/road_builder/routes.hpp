// Which streets a driver can reach from an approach, by the links inside a junction.
#pragma once

#include <vector>

#include "world/road_builder/draft.hpp"

namespace throng {

struct JunctionRoute {
    LinkEnd to;
    std::vector<LinkEnd> inner;  ///< the inner links on the way, each by the end at which it is entered
    ClassMask allowed = 0;
};

/// One route to each arm that one-ways allow and, if `restrictions_met` is given, turn restrictions too. The
/// ids of the restrictions that had a say are appended there.
std::vector<JunctionRoute> routes_from(const Draft& draft, LinkEnd approach,
                                       std::vector<int64_t>* restrictions_met);

}  // namespace throng
