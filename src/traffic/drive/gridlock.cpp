// Who waits for whom, among the vehicles that have stood for long.
#include "traffic/drive/stages.hpp"

namespace throng::driving {
namespace {

constexpr size_t kLongestChain = 16;  // lanes

/// The lane of the vehicle that the first of `lane` waits for, or kNone.
uint32_t awaited_lane(const State& state, uint32_t lane) {
    const LaneState& it = state.lanes[lane];
    const Mover& first = it.movers.front();
    const bool waits =
        first.hold == Hold::NoRoom || first.hold == Hold::CrossingTraffic || first.hold == Hold::Leader;
    const uint32_t slot = first.hold == Hold::Leader && it.tail.slot != kNone ? it.tail.slot : it.waits_for;
    const uint32_t awaited = waits && slot != kNone ? state.fleet.progress[slot].lane : kNone;
    // At the start of a green, vehicles that have stood for long wait for each other for a moment.
    constexpr float kMoment = 5;  // s
    const bool lasts = first.hold == Hold::Leader || it.denied > kMoment;
    return awaited != kNone && lasts && state.find(awaited, slot)->stood > kMoment ? awaited : kNone;
}

/// First its members look for other ways. If the cycle is still there next time, or has long held others up,
/// all move up at once.
void resolve_cycle(const Step& step, std::span<const uint32_t> cycle) {
    State& state = step.state;
    const auto is_known = [&](uint32_t lane) {
        return state.lanes[lane].movers.front().is(Mover::Gridlocked);
    };
    const bool persists =
        std::ranges::all_of(cycle, is_known) ||
        std::ranges::any_of(cycle, [&](uint32_t lane) { return state.lanes[lane].urged > step.starved(); });
    if (std::ranges::none_of(cycle, is_known)) ++state.counters.gridlocks;
    for (const uint32_t lane : cycle) {
        Mover& first = state.lanes[lane].movers.front();
        first.set(Mover::Gridlocked, true);
        first.set(Mover::Forces, persists && first.hold == Hold::NoRoom);
        if (first.hold != Hold::Leader) state.requests.push_back({first.slot, Event::Kind::Jammed});
    }
}

/// The lane whose first vehicle must move before that of `lane` can, whatever the lights show; or kNone.
uint32_t holding_lane(const Step& step, uint32_t lane) {
    const LaneState& it = step.state.lanes[lane];
    const Mover& first = it.movers.front();
    if (!first.stands()) return kNone;
    if (first.is(Mover::Shadow)) return lane + first.shift;
    const bool at_line =
        first.hold == Hold::NoRoom || first.hold == Hold::Light || first.hold == Hold::Courtesy;
    uint32_t slot = first.hold == Hold::Leader && it.tail.slot != kNone ? it.tail.slot : it.waits_for;
    if (at_line) {
        if (!lacks_room(step, it)) return kNone;
        if (!step.state.lanes[it.wants].movers.empty()) return it.wants;
        slot = step.state.lanes[it.wants].tail.slot;
    } else if (first.hold != Hold::Leader && it.refusal != Refusal::Occupied) {
        return kNone;
    }
    return slot == kNone ? kNone : step.state.fleet.progress[slot].lane;
}

/// A circle of full lanes with one gap in it creeps round. None of its own vehicles stands for long, so it is
/// sought from the lane of one that it starves.
void hurry_circle_ahead(const Step& step, uint32_t lane) {
    std::vector<uint32_t> chain;
    while (lane != kNone && chain.size() < kLongestChain) {
        if (const auto met = std::ranges::find(chain, lane); met != chain.end()) {
            resolve_cycle(step, {met, chain.end()});
            return;
        }
        const LaneState& it = step.state.lanes[lane];
        if (it.movers.empty() || it.movers.front().hold != Hold::NoRoom) return;
        if (it.movers.front().is(Mover::Shadow)) return;
        chain.push_back(lane);
        lane = it.wants;
    }
}

}  // namespace

bool lacks_room(const Step& step, const LaneState& lane) {
    return lane.wants != kNone &&
           !has_room(step, lane.wants,
                     std::min(lane.movers.front().space(), step.layout.tracks[lane.wants].length));
}

void pass_on_seniority(const Step& step, std::span<const uint32_t> lanes) {
    for (const uint32_t start : lanes) {
        const float stood = step.state.lanes[start].movers.front().stood;
        if (stood < step.overdue()) continue;
        uint32_t lane = start;
        for (size_t link = 1; link <= kLongestChain; ++link) {
            lane = holding_lane(step, lane);
            if (lane == kNone || lane == start || step.state.lanes[lane].movers.empty()) break;
            // One that wants the same room goes first, which keeps a circle of lanes turning, but not for
            // ever.
            const uint32_t wanted = step.state.lanes[start].wants;
            if (stood > step.starved() && wanted != kNone && step.state.lanes[lane].wants == wanted) break;
            // It stays ahead of the one that it holds up until the next survey.
            const float seniority = std::min<float>(stood + kSurveyPeriod + step.dt + link, UINT16_MAX);
            uint16_t& urged = step.state.lanes[lane].urged;
            urged = std::max(urged, static_cast<uint16_t>(seniority));
            step.state.rouse(lane);
        }
        if (stood > step.starved()) hurry_circle_ahead(step, start);
    }
}

void find_gridlock(const Step& step, std::vector<uint32_t>& lanes) {
    std::ranges::sort(lanes);
    // Each lane waits for one other at most, so a walk from any of them ends, or comes round to itself.
    std::vector<uint32_t> walk_of(lanes.size(), kNone);
    std::vector<uint32_t> path;
    for (uint32_t start = 0; start < lanes.size(); ++start) {
        path.clear();
        for (uint32_t lane = lanes[start];; lane = awaited_lane(step.state, lane)) {
            const auto found = std::ranges::lower_bound(lanes, lane);
            if (found == lanes.end() || *found != lane) break;
            uint32_t& walk = walk_of[found - lanes.begin()];
            if (walk == start) resolve_cycle(step, {std::ranges::find(path, lane), path.end()});
            if (walk != kNone) break;
            walk = start;
            path.push_back(lane);
        }
    }
}

}  // namespace throng::driving
