#include "world/junction_rules.hpp"

#include <algorithm>

#include "world/approaches.hpp"
#include "world/signal_stages.hpp"

namespace throng {
namespace {

bool is_signed(const Approach& approach) {
    return approach.sign == Control::StopSign || approach.sign == Control::GiveWay;
}

/// The main road is the most important approach and, if there is one, a like approach that faces it.
void choose_main_road(const RoadNetwork& network, std::vector<Approach>& approaches) {
    const auto weight = [&](const Approach& approach) {
        const Road& road = network.roads[approach.road];
        return std::tuple(is_signed(approach), !road.roundabout, road.slip, road.road_class);
    };
    const auto facing = [](const Approach& a, const Approach& b) { return -std::cos(a.heading - b.heading); };
    const auto goes_straight = [&](const Approach& approach) {
        const uint32_t first = network.junctions[network.roads[approach.road].to].movements.first;
        return std::ranges::any_of(approach.movements, [&](uint32_t i) {
            return network.movements[first + i].turn == Turn::Straight;
        });
    };
    std::ranges::stable_sort(approaches, {}, [&](const Approach& approach) {
        const Road& road = network.roads[approach.road];
        return std::tuple(weight(approach), !goes_straight(approach), -static_cast<int>(road.lanes.count),
                          -road.speed_limit);
    });
    Approach& first = approaches.front();
    first.is_main = true;
    const bool by_signs = !is_signed(first) && is_signed(approaches.back());
    // Where signs leave just two approaches free, those are the main road, however it bends.
    if (by_signs && approaches.size() > 2 && !is_signed(approaches[1]) && is_signed(approaches[2]) &&
        !network.roads[first.road].roundabout) {
        approaches[1].is_main = true;
        return;
    }
    const auto partner =
        std::ranges::max_element(approaches.begin() + 1, approaches.end(), {}, [&](const Approach& other) {
            return std::pair(weight(other) == weight(first), facing(first, other));
        });
    if (partner == approaches.end() || network.roads[first.road].roundabout ||
        (by_signs && is_signed(*partner)))
        return;
    // A main road that bends is told by its class alone.
    const bool outranks_rest = weight(*partner) == weight(first) &&
                               weight(approaches.back()) != weight(first) &&
                               network.roads[first.road].opposite != kNone;
    const bool opposite = facing(first, *partner) > std::cos(radians(45)) && goes_straight(*partner);
    if (!outranks_rest && !opposite) return;
    partner->is_main = true;
    std::ranges::stable_partition(approaches, &Approach::is_main);
}

Control control_of(const Approach& approach, std::span<const Approach> all, JunctionControl control) {
    switch (control) {
        case JunctionControl::NoStop: return Control::NoStop;
        case JunctionControl::AlwaysStop: return Control::AlwaysStop;
        case JunctionControl::Light: return Control::Light;
        case JunctionControl::AllWayStop: return Control::StopSign;
        case JunctionControl::GiveWay:
            return approach.is_main && !is_signed(approach) ? Control::NoStop : Control::GiveWay;
        case JunctionControl::StopSign: break;
    }
    // Where the map has stop signs, only those approaches stop. With no minor road, the last one does.
    const bool mapped = std::ranges::count(all, Control::StopSign, &Approach::sign) > 0 &&
                        !std::ranges::all_of(all, is_signed);
    const bool stops =
        mapped ? approach.sign == Control::StopSign : !approach.is_main || &approach == &all.back();
    if (stops) return Control::StopSign;
    return approach.is_main ? Control::NoStop : Control::GiveWay;
}

/// Each movement's place in one order, so that no circle of them can wait for each other. The lower goes
/// first.
using Precedence = std::array<uint32_t, 4>;

std::vector<Precedence> precedences(const RoadNetwork& network, const Junction& junction,
                                    std::span<const Approach> approaches, const JunctionRules& rules) {
    std::vector<Precedence> order(junction.movements.count);
    for (uint32_t place = 0; place < approaches.size(); ++place) {
        for (const uint32_t i : approaches[place].movements) {
            const Movement& movement = network.movements[junction.movements.first + i];
            const bool minor = !approaches[place].is_main || rules.controls[i] == Control::StopSign;
            uint32_t turn = movement.turn == Turn::Straight ? 0 : 1;
            if (crosses_traffic(network, movement)) turn = 2;
            // Of two lanes that merge, the one that swerves gives way.
            const auto swerve =
                static_cast<uint32_t>(std::max(kStraightRadius - movement.path.least_radius, 0.0F));
            order[i] = {minor && rules.control != JunctionControl::Light ? 1U : 0U, turn, place, swerve};
        }
    }
    return order;
}

}  // namespace

std::vector<Approach> approaches_of(const RoadNetwork& network, const Junction& junction) {
    std::vector<Approach> approaches;
    for (uint32_t i = 0; i < junction.movements.count; ++i) {
        const Movement& movement = network.movements[junction.movements.first + i];
        const uint32_t road = network.lanes[movement.from].road;
        if (approaches.empty() || approaches.back().road != road) {
            approaches.push_back(
                {road, {i, 0}, network.vertices_of(movement.path).front().heading, movement.control});
        }
        ++approaches.back().movements.count;
    }
    if (!approaches.empty()) choose_main_road(network, approaches);
    return approaches;
}

JunctionRules rules_of(const RoadNetwork& network, uint32_t junction) {
    const Junction& own = network.junctions[junction];
    JunctionRules rules{.control = own.control};
    for (const uint32_t movement : own.movements) {
        rules.controls.push_back(network.movements[movement].control);
        rules.signal_groups.push_back(network.movements[movement].signal_group);
    }
    const auto conflicts = std::span(network.conflicts).subspan(own.conflicts.first, own.conflicts.count);
    rules.conflicts.assign(conflicts.begin(), conflicts.end());
    for (const uint32_t crossing : own.crossings)
        rules.crossing_groups.push_back(network.crossings[crossing].signal_group);
    if (own.plan != kNone) rules.plan = network.plans[own.plan];
    return rules;
}

JunctionRules make_rules(const RoadNetwork& network, uint32_t junction, JunctionControl control,
                         const SignalTiming& timing) {
    const Junction& own = network.junctions[junction];
    JunctionRules rules = rules_of(network, junction);
    rules.control = control;
    rules.plan = {};
    std::ranges::fill(rules.signal_groups, 0);
    std::ranges::fill(rules.crossing_groups, kNoSignal);
    const std::vector<Approach> approaches = approaches_of(network, own);
    for (const Approach& approach : approaches) {
        for (const uint32_t i : approach.movements)
            rules.controls[i] = control_of(approach, approaches, control);
    }
    const std::vector<Precedence> order = precedences(network, own, approaches, rules);
    for (uint32_t i = 0; i < own.movements.count; ++i) {
        for (const uint32_t index : network.movements[own.movements.first + i].conflicts) {
            Conflict& conflict = rules.conflicts[index - own.conflicts.first];
            const bool ranked =
                conflict.kind != ConflictKind::Diverging && control != JunctionControl::AllWayStop;
            const bool later = std::pair(order[i], i) > std::pair(order[conflict.other], conflict.other);
            conflict.yields = ranked && later;
        }
    }
    if (control != JunctionControl::Light) return rules;
    if (timing.stages.empty()) {
        plan_signals(network, own, approaches, timing, rules);
    } else {
        plan_stages(network, junction, timing, rules);
    }
    rules.plan.actuated = timing.actuated;
    rules.plan.offset = timing.offset;
    return rules;
}

void set_rules(RoadNetwork& network, uint32_t junction, JunctionRules rules) {
    Junction& own = network.junctions[junction];
    own.control = rules.control;
    for (uint32_t i = 0; i < own.movements.count; ++i) {
        network.movements[own.movements.first + i].control = rules.controls[i];
        network.movements[own.movements.first + i].signal_group = rules.signal_groups[i];
    }
    std::ranges::copy(rules.conflicts, network.conflicts.begin() + own.conflicts.first);
    for (uint32_t i = 0; i < own.crossings.count; ++i)
        network.crossings[own.crossings.first + i].signal_group = rules.crossing_groups[i];
    own.plan = rules.plan.phases.empty() ? kNone : static_cast<uint32_t>(network.plans.size());
    if (own.plan != kNone) network.plans.push_back(std::move(rules.plan));
}

}  // namespace throng
