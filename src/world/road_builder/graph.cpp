// From ways to links: cut where streets meet, joined where nothing changes.
#include <algorithm>
#include <numeric>

#include "world/road_builder/draft.hpp"

namespace throng {
namespace {

/// m. A shorter stretch takes on its neighbour's lanes and limit rather than being a road of its own.
constexpr double kShortStretch = 22;
constexpr double kShortBridge = 10;
/// m of street. Smaller parts that touch nothing else are left out, unless nothing is much larger.
constexpr double kSmallIsland = 400;

bool is_marked(const PlanNode& node) {
    return node.sign != Sign::None || node.crossing != CrossingKind::None;
}

/// How many link ends would meet at each node.
std::vector<uint32_t> degrees_of(const StreetPlan& plan) {
    std::vector<uint32_t> degrees(plan.nodes.size());
    for (const PlanWay& way : plan.ways) {
        for (size_t i = 1; i < way.nodes.size(); ++i) {
            if (way.nodes[i - 1] == way.nodes[i]) continue;
            ++degrees[way.nodes[i - 1]];
            ++degrees[way.nodes[i]];
        }
    }
    return degrees;
}

bool repeats_a_link(const Draft& draft, const DraftLink& link) {
    return std::ranges::any_of(draft.sites[link.sites[0]].ends, [&](LinkEnd end) {
        const DraftLink& other = draft.links[end.link];
        return end.end == 0 ? other.points == link.points
                            : std::ranges::equal(other.points, std::views::reverse(link.points));
    });
}

class WayCutter {
public:
    WayCutter(const StreetPlan& plan, Draft& draft, ImportReport& report)
        : plan_(plan),
          draft_(draft),
          report_(report),
          degrees_(degrees_of(plan)),
          site_of_(plan.nodes.size(), kNone) {}

    void cut(const PlanWay& way) {
        if (way.nodes.size() < 2 || way.street.lane_count() == 0) return;
        DraftLink link = begin_link(way, way.nodes.front());
        for (size_t i = 1; i < way.nodes.size(); ++i) {
            const uint32_t node = way.nodes[i];
            const bool last = i + 1 == way.nodes.size();
            if (node == way.nodes[i - 1] && (!last || link.points.size() == 1)) continue;
            link.points.push_back(plan_.nodes[node].at);
            if (!last && degrees_[node] == 2 && !plan_.nodes[node].keep) {
                if (is_marked(plan_.nodes[node])) link.marks.push_back(plan_.nodes[node]);
                continue;
            }
            link.sites[1] = site_for(node, link);
            if (repeats_a_link(draft_, link)) {
                report_.add(Outcome::LeftOut, "ways that repeat a stretch of another", way.id);
            } else {
                draft_.add_link(std::move(link));
            }
            link = begin_link(way, node);
        }
    }

private:
    DraftLink begin_link(const PlanWay& way, uint32_t node) {
        DraftLink link{.street = way.street, .points = {plan_.nodes[node].at}, .ways = {way.id}};
        link.sites[0] = site_for(node, link);
        const auto [along, against] = way.street.priority;
        link.priority = {Priority{.arriving = against, .leaving = along},
                         {.arriving = along, .leaving = against}};
        return link;
    }

    /// A sign where two ways merely join is left with the first of them.
    uint32_t site_for(uint32_t index, DraftLink& link) {
        if (site_of_[index] != kNone) return site_of_[index];
        const PlanNode& node = plan_.nodes[index];
        site_of_[index] = draft_.add_site(node);
        if (degrees_[index] > 2 || node.keep) {
            draft_.sites.back().sign = node.crossing == CrossingKind::Signalled ? Sign::Signal : node.sign;
        } else if (is_marked(node)) {
            link.marks.push_back(node);
        }
        return site_of_[index];
    }

    const StreetPlan& plan_;
    Draft& draft_;
    ImportReport& report_;
    std::vector<uint32_t> degrees_;
    std::vector<uint32_t> site_of_;
};

void reverse_link(Draft& draft, uint32_t index) {
    DraftLink& link = draft.links[index];
    for (const uint32_t end : {0U, 1U}) std::erase(draft.sites[link.sites[end]].ends, LinkEnd{index, end});
    std::ranges::reverse(link.points);
    std::ranges::reverse(link.ways);
    std::ranges::reverse(link.sites);
    std::ranges::reverse(link.priority);
    std::ranges::reverse(link.street.directions);
    for (PlanNode& mark : link.marks) {
        if (mark.facing != Facing::Both)
            mark.facing = mark.facing == Facing::Forward ? Facing::Backward : Facing::Forward;
    }
    for (const uint32_t end : {0U, 1U}) draft.sites[link.sites[end]].ends.push_back({index, end});
}

/// Bicycles alone do not part a street: one that is closed to them anywhere is closed all along.
constexpr ClassMask kJoinedAnyway = mask_of(VehicleClass::Bicycle);

bool same_classes(ClassMask a, ClassMask b) {
    return (a | kJoinedAnyway) == (b | kJoinedAnyway);
}

bool same_lanes(const Carriageway& a, const Carriageway& b) {
    return std::ranges::equal(a.lanes, b.lanes, same_classes, &PlanLane::allowed, &PlanLane::allowed) &&
           (a.lanes.empty() || a.speed_limit == b.speed_limit);
}

/// Whether the two links that end at a site can be one.
bool can_join(const Draft& draft, LinkEnd a, LinkEnd b, bool absorb_short) {
    const DraftLink& first = draft.links[a.link];
    const DraftLink& second = draft.links[b.link];
    if (!same_classes(draft.arriving(a).classes(), draft.leaving(b).classes()) ||
        !same_classes(draft.leaving(a).classes(), draft.arriving(b).classes()) ||
        first.street.roundabout != second.street.roundabout) {
        return false;
    }
    const bool level = first.street.layer == second.street.layer;
    if (absorb_short) {
        return std::min(polyline_length(first.points), polyline_length(second.points)) <
               (level ? kShortStretch : kShortBridge);
    }
    return level && first.street.road_class == second.street.road_class &&
           first.street.slip == second.street.slip && same_lanes(draft.arriving(a), draft.leaving(b)) &&
           same_lanes(draft.leaving(a), draft.arriving(b));
}

/// The longer one's street, with the arrows that drivers see last.
Street joined_street(const DraftLink& first, const DraftLink& second) {
    Street street =
        polyline_length(first.points) >= polyline_length(second.points) ? first.street : second.street;
    for (const size_t way : {0, 1}) {
        const Carriageway& last = (way == 0 ? second : first).street.directions[way];
        const ClassMask through =
            first.street.directions[way].classes() & second.street.directions[way].classes();
        std::vector<PlanLane>& lanes = street.directions[way].lanes;
        for (size_t i = 0; i < lanes.size(); ++i) {
            lanes[i].arrows = last.lanes.size() == lanes.size() ? last.lanes[i].arrows : 0;
            lanes[i].allowed &= through;
        }
    }
    return street;
}

void join_links(Draft& draft, LinkEnd a, LinkEnd b) {
    if (a.end == 0) reverse_link(draft, a.link);
    if (b.end == 1) reverse_link(draft, b.link);
    DraftLink& first = draft.links[a.link];
    DraftLink& second = draft.links[b.link];
    draft.remove_link(b.link);
    first.street = joined_street(first, second);
    first.priority[1] = second.priority[1];
    first.points.insert(first.points.end(), second.points.begin() + 1, second.points.end());
    first.ways.insert(first.ways.end(),
                      second.ways.begin() + (first.ways.back() == second.ways.front() ? 1 : 0),
                      second.ways.end());
    first.marks.insert(first.marks.end(), second.marks.begin(), second.marks.end());
    second.points = std::vector<Point>();
    draft.sites[first.sites[1]].ends.clear();
    first.sites[1] = second.sites[1];
    draft.sites[first.sites[1]].ends.push_back({a.link, 1});
}

void join_through_sites(Draft& draft, bool absorb_short) {
    for (const Site& site : draft.sites) {
        if (site.ends.size() != 2 || site.node.keep || site.sign != Sign::None) continue;
        const auto [a, b] =
            std::minmax({site.ends[0], site.ends[1]}, [](LinkEnd x, LinkEnd y) { return x.link < y.link; });
        if (a.link != b.link && can_join(draft, a, b, absorb_short)) join_links(draft, a, b);
    }
}

void drop_islands(Draft& draft, ImportReport& report) {
    std::vector<uint32_t> parent(draft.sites.size());
    std::iota(parent.begin(), parent.end(), 0);
    const auto root = [&](uint32_t site) {
        while (parent[site] != site) site = parent[site] = parent[parent[site]];
        return site;
    };
    for (const DraftLink& link : draft.links) {
        if (link.alive) parent[root(link.sites[0])] = root(link.sites[1]);
    }
    std::vector<double> lengths(draft.sites.size());
    for (const DraftLink& link : draft.links) {
        if (link.alive) lengths[root(link.sites[0])] += polyline_length(link.points);
    }
    const double least = lengths.empty() ? 0 : std::min(kSmallIsland, std::ranges::max(lengths) / 10);
    for (uint32_t i = 0; i < draft.links.size(); ++i) {
        if (!draft.links[i].alive || lengths[root(draft.links[i].sites[0])] >= least) continue;
        report.add(Outcome::LeftOut, "ways on small islands that no road leads to",
                   draft.links[i].ways.front());
        draft.remove_link(i);
    }
}

}  // namespace

Draft draft_from(const StreetPlan& plan, ImportReport& report) {
    Draft draft{.side = plan.side};
    WayCutter cutter(plan, draft, report);
    for (const PlanWay& way : plan.ways) cutter.cut(way);
    join_through_sites(draft, false);
    join_through_sites(draft, true);
    drop_islands(draft, report);
    attach_signs(draft, report);
    for (const TurnRestriction& restriction : plan.restrictions)
        draft.restrictions.emplace(restriction.ways.back(), restriction);
    return draft;
}

}  // namespace throng
