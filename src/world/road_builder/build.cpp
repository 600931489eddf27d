// The steps from a plan to a network.
#include <algorithm>
#include <unordered_set>

#include "core/parallel.hpp"
#include "world/junction_rules.hpp"
#include "world/road_builder/audit.hpp"
#include "world/road_builder/banned_routes.hpp"
#include "world/road_builder/conflicts.hpp"
#include "world/road_builder/merges.hpp"

namespace throng {
namespace {

/// `met` holds the restrictions that were followed from junction to junction.
void report_junctions(const Draft& draft, const StreetPlan& plan, std::unordered_set<int64_t> met,
                      ImportReport& report) {
    for (const Site& site : draft.sites) {
        if (site.arms.empty()) continue;
        met.insert(site.restrictions_met.begin(), site.restrictions_met.end());
        if (site.members.size() > 1)
            report.add(Outcome::Repaired, "clusters of nodes merged into one junction", site.node.id);
        if (site.restrictions_waived) {
            report.add(Outcome::Repaired,
                       "junction nodes whose turn restrictions left a road no way on, and were waived",
                       site.node.id);
        }
    }
    std::unordered_set<int64_t> ways;
    for (const DraftLink& link : draft.links) {
        if (link.alive) ways.insert(link.ways.begin(), link.ways.end());
    }
    std::unordered_set<int64_t> counted;
    const auto is_there = [&](int64_t way) { return ways.contains(way); };
    for (const TurnRestriction& restriction : plan.restrictions) {
        if (met.contains(restriction.id)) {
            if (counted.insert(restriction.id).second)
                report.add_count(Outcome::Read, "turn restrictions", 1);
        } else if (!is_there(restriction.to) || !std::ranges::all_of(restriction.ways, is_there)) {
            report.add(Outcome::LeftOut, "restriction relations on ways that are left out or not in the file",
                       restriction.id);
        } else {
            report.add(Outcome::LeftOut, "restriction relations that name no turn that can be driven",
                       restriction.id);
        }
    }
}

RoadNetwork lay_out(StreetPlan& plan, ImportReport& report, const LoadProgress& tell) {
    tell("joining streets", 0);
    Draft draft = draft_from(plan, report);
    add_acceleration_lanes(draft, report);
    plan.nodes = std::vector<PlanNode>();
    plan.ways = std::vector<PlanWay>();
    return_freed_memory();
    Audit audit;
    for (int round = 0;; ++round) {
        tell(round == 0 ? "laying out lanes" : "mending overlaps", 0.75 - 0.7 / (1 + 3 * round));
        lay_out_lanes(draft, report);
        lay_out_movements(draft);
        const std::vector<Clash> clashes = audit.update(draft);
        if (clashes.empty()) break;
        mend(draft, clashes, report);
    }
    audit.bar_large_bodies(draft);
    sign_priority_roads(draft);
    std::unordered_set<int64_t> followed;
    const std::vector<DraftBan> bans = find_banned_routes(draft, plan.restrictions, followed);
    report_junctions(draft, plan, std::move(followed), report);
    return assemble(draft, bans);
}

void add_rules(RoadNetwork& network, const SignalTiming& timing) {
    const auto add_if = [&](size_t index, bool signalled) {
        const auto junction = static_cast<uint32_t>(index);
        const JunctionControl control = network.junctions[junction].control;
        if ((control == JunctionControl::Light) == signalled)
            set_rules(network, junction, make_rules(network, junction, control, timing));
    };
    parallel_each(network.junctions.size(), 512, [&](size_t i) { add_if(i, false); });
    for (size_t i = 0; i < network.junctions.size(); ++i) add_if(i, true);  // these append their plans
}

}  // namespace

RoadNetwork build_network(StreetPlan plan, ImportReport& report, const LoadProgress& progress) {
    const LoadProgress tell = progress ? progress : [](std::string_view /*doing*/, double /*share*/) {};
    RoadNetwork network = lay_out(plan, report, tell);
    return_freed_memory();
    tell("finding conflicts", 0.75);
    close_traps(network);
    add_conflicts(network);
    add_rules(network, {.actuated = plan.actuated_signals});
    return_freed_memory();
    report.tidy();
    return network;
}

RoadNetwork build_network(const StreetPlan& plan) {
    ImportReport report;
    return build_network(plan, report);
}

}  // namespace throng
