// From restriction relations to the plan's turn restrictions.
#include <algorithm>

#include "io/osm/access_tags.hpp"
#include "io/osm/osm_features.hpp"

namespace throng {
namespace {

// The work grows with the square of the first, and with the product of the two.
constexpr size_t kMostViaWays = 500;
constexpr size_t kMostTurns = 256;

struct RestrictionMembers {
    std::vector<int64_t> from;
    std::vector<int64_t> via;
    std::vector<int64_t> to;
    int64_t via_node = 0;

    explicit RestrictionMembers(const OsmRelation& relation) {
        for (const OsmMember& member : relation.members) {
            if (member.role == "via" && !member.is_way) via_node = member.id;
            if (member.role == "via" && member.is_way) via.push_back(member.id);
            if (member.role == "from" && member.is_way) from.push_back(member.id);
            if (member.role == "to" && member.is_way) to.push_back(member.id);
        }
    }

    bool is_whole() const { return !from.empty() && !to.empty() && via.empty() != (via_node == 0); }
    bool is_too_large() const { return via.size() > kMostViaWays || from.size() * to.size() > kMostTurns; }
};

/// The end of way `next` that lies on `way`; 0 if there is none.
int64_t node_between(const OsmData& data, int64_t way, int64_t next) {
    const OsmWay* first = data.way(way);
    const OsmWay* second = data.way(next);
    if (!first || !second || second->nodes.empty()) return 0;
    const auto found =
        std::ranges::find_first_of(first->nodes, std::array{second->nodes.front(), second->nodes.back()});
    return found != first->nodes.end() ? *found : 0;
}

/// `from`, then the ways that a restriction goes by in the order in which they are driven.
std::vector<int64_t> in_driving_order(const OsmData& data, int64_t from, std::vector<int64_t> via) {
    std::vector<int64_t> ways{from};
    while (!via.empty()) {
        const auto next =
            std::ranges::find_if(via, [&](int64_t way) { return node_between(data, ways.back(), way) != 0; });
        if (next == via.end()) break;
        ways.push_back(*next);
        via.erase(next);
    }
    ways.insert(ways.end(), via.begin(), via.end());
    return ways;
}

void add_restrictions(const OsmData& data, int64_t id, const RestrictionMembers& members,
                      const TurnRule& rule, std::vector<TurnRestriction>& restrictions) {
    const ClassMask exempt = kAllClasses & ~rule.bound;
    for (const int64_t from : members.from) {
        const std::vector<int64_t> ways = in_driving_order(data, from, members.via);
        for (const int64_t to : members.to)
            restrictions.push_back({id, ways, members.via_node, to, rule.only, exempt});
        // Who must go by a way must first turn into it, and the lanes before that turn should show it.
        const int64_t first_node = rule.only && ways.size() > 1 ? node_between(data, from, ways[1]) : 0;
        if (first_node != 0) restrictions.push_back({id, {from}, first_node, ways[1], true, exempt});
    }
}

}  // namespace

std::vector<TurnRestriction> restrictions_in(const OsmData& data, ImportReport& report) {
    std::vector<TurnRestriction> restrictions;
    for (const OsmRelation& relation : data.relations) {
        if (!relation.tags["type"].starts_with("restriction")) continue;
        const RestrictionMembers members(relation);
        const std::vector<TurnRule> rules = turn_rules(relation.tags);
        if (members.is_too_large()) {
            report.add(Outcome::LeftOut, "restriction relations with too many members", relation.id);
        } else if (!members.is_whole() || rules.empty()) {
            report.add(Outcome::LeftOut,
                       "restriction relations that are incomplete, conditional or for other traffic",
                       relation.id);
        } else {
            for (const TurnRule& rule : rules)
                add_restrictions(data, relation.id, members, rule, restrictions);
        }
    }
    return restrictions;
}

}  // namespace throng
