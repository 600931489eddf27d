// Gives each sign and signal along a street to the junction that it controls.
#include <algorithm>
#include <optional>

#include "world/road_builder/draft.hpp"

namespace throng {
namespace {

constexpr float kApproachReach = 45;    // m before a junction, for a sign that faces its traffic
constexpr float kExitReach = 25;        // m, for any other
constexpr float kRoundaboutReach = 15;  // m; signals further out are for walkers alone
constexpr float kAtTheEnd = 14;         // m: too near to an end for a junction of its own

bool is_on_roundabout(const Draft& draft, uint32_t site) {
    return std::ranges::any_of(draft.sites[site].ends,
                               [&](LinkEnd end) { return draft.links[end.link].street.ring_goes_first(); });
}

bool faces(const DraftLink& link, const PlanNode& mark, uint32_t end) {
    return !link.street.directions[1 - end].lanes.empty() &&
           mark.facing != (end == 1 ? Facing::Backward : Facing::Forward);
}

/// The end of the link whose junction the mark belongs to, if any.
std::optional<uint32_t> controlled_end(const Draft& draft, const DraftLink& link, const PlanNode& mark,
                                       bool signal) {
    const OwnedPath centre = centre_line(link.points, 0);
    const float along = centre.nearest(mark.at);
    const std::array away{along, centre.length() - along};
    const uint32_t nearer = away[0] < away[1] ? 0 : 1;
    const auto is_ahead = [&](uint32_t end) { return mark.sign != Sign::None && faces(link, mark, end); };
    const auto is_in_reach = [&](uint32_t end) {
        if (draft.sites[link.sites[end]].ends.size() < 3) return false;
        if (signal && is_on_roundabout(draft, link.sites[end])) return away[end] < kRoundaboutReach;
        return away[end] < (is_ahead(end) ? kApproachReach : kExitReach);
    };
    for (const uint32_t end : {nearer, 1 - nearer}) {
        if (is_ahead(end) && is_in_reach(end)) return end;
    }
    for (const uint32_t end : {nearer, 1 - nearer}) {
        if (signal && is_in_reach(end)) return end;
    }
    for (const uint32_t end : {nearer, 1 - nearer}) {
        const bool signalled = draft.sites[link.sites[end]].sign == Sign::Signal;
        if (away[end] < (signal && signalled ? kExitReach : kAtTheEnd) && (signal || faces(link, mark, end)))
            return end;
    }
    return std::nullopt;
}

void give_sign(Draft& draft, LinkEnd end, Sign sign) {
    Sign& held = sign >= Sign::AllWayStop ? draft.sites[draft.site_at(end)].sign
                                          : draft.links[end.link].signs[end.end];
    held = std::max(held, sign);
}

/// Deals with the link's marks until one of them splits it; the halves come later in the list.
void attach_signs_of(Draft& draft, uint32_t index, ImportReport& report) {
    for (size_t i = 0; i < draft.links[index].marks.size(); ++i) {
        PlanNode& held = draft.links[index].marks[i];
        const PlanNode mark = held;
        const Sign sign = mark.crossing == CrossingKind::Signalled ? Sign::Signal : mark.sign;
        if (sign == Sign::None) continue;
        held.sign = Sign::None;
        held.crossing = std::min(held.crossing, CrossingKind::Marked);
        if (const auto end = controlled_end(draft, draft.links[index], mark, sign == Sign::Signal)) {
            give_sign(draft, {index, *end}, sign);
            report.add(Outcome::Repaired, "sign and signal nodes moved from an approach to its junction",
                       mark.id);
        } else if (sign == Sign::GiveWay) {
            report.add(Outcome::LeftOut, "give-way nodes with no junction ahead", mark.id);
        } else {
            const uint32_t site = draft.split_link(index, mark);
            for (const LinkEnd arm : draft.sites[site].ends) {
                if (sign == Sign::Signal || faces(draft.links[arm.link], mark, arm.end))
                    give_sign(draft, arm, sign);
            }
            return;
        }
    }
}

/// A road that has priority only as far as the junction, as where it ends at another, claims nothing there.
bool has_priority_road(const Draft& draft, const Site& junction) {
    const auto is_ring = [&](LinkEnd arm) { return draft.links[arm.link].street.ring_goes_first(); };
    const auto runs_through = [&](LinkEnd in) {
        const DraftLink& link = draft.links[in.link];
        return link.priority[in.end].arriving && link.signs[in.end] == Sign::None &&
               std::ranges::any_of(junction.arms, [&](LinkEnd out) {
                   return out != in && draft.links[out.link].priority[out.end].leaving;
               });
    };
    return std::ranges::any_of(junction.arms, runs_through) && std::ranges::none_of(junction.arms, is_ring);
}

}  // namespace

void sign_priority_roads(Draft& draft) {
    for (const Site& junction : draft.sites) {
        if (!has_priority_road(draft, junction)) continue;
        for (const LinkEnd arm : junction.arms) {
            if (!draft.links[arm.link].priority[arm.end].arriving && !draft.arriving(arm).lanes.empty())
                give_sign(draft, arm, Sign::GiveWay);
        }
    }
}

void attach_signs(Draft& draft, ImportReport& report) {
    for (uint32_t link = 0; link < draft.links.size(); ++link) {
        if (draft.links[link].alive) attach_signs_of(draft, link, report);
    }
}

}  // namespace throng
