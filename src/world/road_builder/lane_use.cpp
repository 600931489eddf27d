#include "world/road_builder/lane_use.hpp"

#include <algorithm>
#include <bit>

namespace throng {
namespace {

using LaneUse = std::vector<std::vector<uint32_t>>;

/// Degrees to the left, by Arrow; Reverse is always across traffic.
constexpr std::array kArrowDegrees{-135.0, -90.0, -35.0, 0.0, 35.0, 90.0, 135.0};

double angle_of_arrow(size_t arrow, DrivingSide side) {
    if (arrow >= kArrowDegrees.size()) return kPi;
    return radians(side == DrivingSide::Right ? kArrowDegrees[arrow] : -kArrowDegrees[arrow]);
}

size_t turn_nearest(std::span<const TurnChoice> turns, double angle) {
    const auto nearest = std::ranges::min_element(
        turns, {}, [&](const TurnChoice& turn) { return std::abs(turn.angle - angle); });
    return static_cast<size_t>(nearest - turns.begin());
}

void give_lanes(std::vector<uint32_t>& use, uint32_t first, uint32_t count) {
    for (uint32_t lane = first; lane < first + count; ++lane) use.push_back(lane);
}

/// The road ahead takes as many lanes as it has. Spare lanes go to the turn across traffic first; turns with
/// no spare lane share the outermost lane on their side.
LaneUse use_by_place(IndexRange lanes, std::span<const TurnChoice> turns) {
    LaneUse use(turns.size());
    const size_t ahead = turn_nearest(turns, 0);
    const uint32_t last = lanes.first + lanes.count - 1;
    const bool has_near = ahead > 0;
    const bool has_far = ahead + 1 < turns.size();
    const bool goes_on = std::abs(turns[ahead].angle) < kStraightOn;
    auto main = static_cast<uint32_t>(std::min<size_t>(lanes.count, turns[ahead].lanes));
    if (!goes_on) main = std::min(main, (lanes.count + 1) / 2);
    if (!has_near && !has_far) main = lanes.count;
    const uint32_t spare = lanes.count - main;
    uint32_t near = has_far ? spare / 2 : spare;
    if (!has_near) near = 0;
    const uint32_t far = spare - near;
    give_lanes(use[ahead], lanes.first + near, main);
    for (size_t turn = 0; turn < ahead; ++turn) give_lanes(use[turn], lanes.first, std::max(near, 1U));
    for (size_t turn = ahead + 1; turn < turns.size(); ++turn)
        give_lanes(use[turn], last + 1 - std::max(far, 1U), std::max(far, 1U));
    return use;
}

LaneUse use_by_arrows(std::span<const PlanLane> lanes, std::span<const TurnChoice> turns, DrivingSide side) {
    unsigned painted = 0;
    for (const PlanLane& lane : lanes) painted |= lane.arrows;
    std::vector<std::pair<double, size_t>> arrows;
    for (size_t arrow = 0; arrow <= static_cast<size_t>(Arrow::Reverse); ++arrow) {
        if ((painted >> arrow & 1U) != 0) arrows.emplace_back(angle_of_arrow(arrow, side), arrow);
    }
    std::ranges::sort(arrows);
    // At a gentle fork the angles say little, but the order does.
    const bool in_order =
        arrows.size() == turns.size() && turns.back().angle - turns.front().angle < 2 * kStraightOn;
    LaneUse use(turns.size());
    for (uint32_t lane = 0; lane < lanes.size(); ++lane) {
        for (size_t i = 0; i < arrows.size(); ++i) {
            if ((lanes[lane].arrows >> arrows[i].second & 1U) == 0) continue;
            std::vector<uint32_t>& taken = use[in_order ? i : turn_nearest(turns, arrows[i].first)];
            if (taken.empty() || taken.back() != lane) taken.push_back(lane);
        }
    }
    return use;
}

}  // namespace

IndexRange general_lanes(std::span<const PlanLane> lanes) {
    const auto is_general = [](const PlanLane& lane) {
        return (lane.allowed & mask_of(VehicleClass::Passenger)) != 0;
    };
    const auto first = std::ranges::find_if(lanes, is_general);
    if (first == lanes.end()) return {0, static_cast<uint32_t>(lanes.size())};
    const auto last = std::find_if_not(first, lanes.end(), is_general);
    return {static_cast<uint32_t>(first - lanes.begin()), static_cast<uint32_t>(last - first)};
}

std::vector<std::vector<uint32_t>> lanes_for_turns(std::span<const PlanLane> lanes,
                                                   std::span<const TurnChoice> turns, DrivingSide side) {
    const IndexRange general = general_lanes(lanes);
    const LaneUse usual = use_by_place(general, turns);
    LaneUse use = use_by_arrows(lanes, turns, side);
    for (size_t turn = 0; turn < turns.size(); ++turn) {
        if (std::ranges::any_of(use[turn], [&](uint32_t lane) { return general.contains(lane); })) continue;
        use[turn].insert(use[turn].end(), usual[turn].begin(), usual[turn].end());
    }
    for (uint32_t lane = 0; lane < lanes.size(); ++lane) {
        const auto has = [](uint32_t wanted) {
            return [wanted](const std::vector<uint32_t>& taken) {
                return std::ranges::count(taken, wanted) > 0;
            };
        };
        if (std::ranges::any_of(use, has(lane))) continue;
        const uint32_t like = std::clamp(lane, general.first, general.first + general.count - 1);
        for (size_t turn = 0; turn < turns.size(); ++turn) {
            if (has(like)(usual[turn])) use[turn].push_back(lane);
        }
    }
    for (std::vector<uint32_t>& taken : use) std::ranges::sort(taken);
    return use;
}

}  // namespace throng
