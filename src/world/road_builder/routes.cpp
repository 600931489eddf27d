#include "world/road_builder/routes.hpp"

#include <algorithm>

namespace throng {
namespace {

/// The ways of the link in the order in which they are driven from `start`, less a repeat of the last in
/// `ways`.
void append_ways(const Draft& draft, LinkEnd start, std::vector<int64_t>& ways) {
    if (!ways.empty() && draft.sites[draft.site_at(start)].is_cut) return;
    const std::vector<int64_t>& own = draft.links[start.link].ways;
    for (size_t i = 0; i < own.size(); ++i) {
        const int64_t way = own[start.end == 0 ? i : own.size() - 1 - i];
        if (ways.empty() || ways.back() != way) ways.push_back(way);
    }
}

/// The classes that may go on to `next` after driving `ways`.
ClassMask unrestricted_classes(const Draft& draft, std::span<const int64_t> ways, LinkEnd next,
                               std::vector<int64_t>& met) {
    if (draft.sites[draft.site_at(next)].is_cut) return kAllClasses;
    const std::vector<int64_t>& onward = draft.links[next.link].ways;
    const int64_t next_way = next.end == 0 ? onward.front() : onward.back();
    ClassMask allowed = kAllClasses;
    const auto [first, last] = draft.restrictions.equal_range(ways.back());
    for (const auto& [key, restriction] : std::ranges::subrange(first, last)) {
        const size_t count = restriction.ways.size();
        const bool applies = count == 1 ? draft.sites[draft.site_at(next)].node.id == restriction.via_node
                                        : next_way != ways.back() && count <= ways.size() &&
                                              std::ranges::equal(ways.last(count), restriction.ways);
        if (!applies) continue;
        met.push_back(restriction.id);
        // From a way back on to itself is a U-turn, which is not offered here.
        const bool named = next_way == restriction.to && (restriction.only || next_way != ways.back());
        if (named != restriction.only) allowed &= restriction.exempt;
    }
    return allowed;
}

std::vector<JunctionRoute> one_to_each_arm(const Draft& draft, std::span<JunctionRoute> found) {
    std::vector<JunctionRoute> routes;
    for (JunctionRoute& route : found) {
        if (draft.links[route.to.link].inner) continue;
        const auto same = std::ranges::find(routes, route.to, &JunctionRoute::to);
        if (same == routes.end()) {
            routes.push_back(std::move(route));
        } else {
            same->allowed |= route.allowed;
        }
    }
    return routes;
}

}  // namespace

std::vector<JunctionRoute> routes_from(const Draft& draft, LinkEnd approach,
                                       std::vector<int64_t>* restrictions_met) {
    // Breadth first. A link is entered again only by a route that more classes may take.
    std::vector<JunctionRoute> found{{approach.far(), {}, draft.arriving(approach).classes()}};
    std::vector<int64_t> ways;
    for (size_t i = 0; i < found.size(); ++i) {
        if (i > 0 && !draft.links[found[i].to.link].inner) continue;
        JunctionRoute route = found[i];
        if (i > 0) route.inner.push_back(route.to);
        ways.clear();
        append_ways(draft, approach.far(), ways);
        for (const LinkEnd inner : route.inner) append_ways(draft, inner, ways);
        for (const LinkEnd next : draft.sites[draft.site_at(route.to.far())].ends) {
            if (next == route.to.far()) continue;
            ClassMask allowed = route.allowed & draft.leaving(next).classes();
            if (restrictions_met) allowed &= unrestricted_classes(draft, ways, next, *restrictions_met);
            const bool known = std::any_of(found.begin() + 1, found.end(), [&](const JunctionRoute& other) {
                return other.to == next && (allowed & ~other.allowed) == 0;
            });
            if (allowed != 0 && !known) found.push_back({next, route.inner, allowed});
        }
    }
    return one_to_each_arm(draft, std::span(found).subspan(1));
}

}  // namespace throng
