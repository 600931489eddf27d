// Which lane and which movement a route asks for.
#include "traffic/drive/stages.hpp"

namespace throng::driving {
namespace {

constexpr uint32_t kRoadsAhead = 10;

/// By lane of one road, from the kerb: the cost of following the route from there.
using LaneCosts = std::array<float, kMostLanes>;

/// Whether any lane of the road will do to enter it by.
bool is_roomy(const Step& step, uint32_t road) {
    constexpr float kRunPerLane = 60;
    const IndexRange lanes = step.state.roads[road].lanes;
    const Track& kerb = step.layout.tracks[lanes.first];
    return lanes.count == 1 || (kerb.inward + 1U == lanes.count && kerb.length >= kRunPerLane * lanes.count);
}

/// The best movement from `lane` into `road`, whose lanes cost `onward`.
Steering best_exit(const Step& step, uint32_t lane, uint32_t road, ClassMask access,
                   const LaneCosts& onward) {
    constexpr float kCostPerMetre = 1e-3F;
    Steering best{.cost = kFar};
    for (const uint32_t movement : step.layout.tracks[lane].movements) {
        const Link& link = step.layout.links[movement];
        if (link.to_road != road || (link.allowed & access) == 0) continue;
        const float cost = onward[link.to - step.state.roads[road].lanes.first] + link.length * kCostPerMetre;
        if (cost < best.cost) best = {movement, 0, cost};
    }
    return best;
}

/// The costs of entering the road at `index` of the route.
LaneCosts entry_costs(const Step& step, const Mover& mover, uint32_t index) {
    const std::vector<uint32_t>& route = step.state.fleet.routes[mover.slot];
    const ClassMask access = step.state.fleet.progress[mover.slot].access;
    uint32_t last = index;
    while (last + 1 < route.size() && last - index < kRoadsAhead && !is_roomy(step, route[last])) ++last;
    LaneCosts costs{};
    for (; last > index; --last) {
        const IndexRange lanes = step.state.roads[route[last - 1]].lanes;
        LaneCosts exits;
        for (const uint32_t lane : lanes) {
            exits[lane - lanes.first] = best_exit(step, lane, route[last], access, costs).cost;
        }
        for (const uint32_t lane : lanes) {
            // A change is dearer on a short road, and dearer later than now.
            const float change = 1.1F + 60 / step.layout.tracks[lane].length;
            float& least = costs[lane - lanes.first] = kUndrivable;
            for (const uint32_t other : reachable_lanes(step, mover, lane, 0)) {
                least = std::min(
                    least, exits[other - lanes.first] + change * std::abs(static_cast<int>(other - lane)));
            }
        }
    }
    return costs;
}

}  // namespace

IndexRange reachable_lanes(const Step& step, const Mover& mover, uint32_t lane, float position) {
    const Track& track = step.layout.tracks[lane];
    if (track.outward + track.inward == 0) return {lane, 1};
    const ClassMask access = step.state.fleet.progress[mover.slot].access;
    const int most = changes_within(track.length - std::max(position, mover.length + 0.5F));
    const auto count = [&](int lanes, int side) {
        int found = 0;
        while (found < std::min(lanes, most) &&
               (step.layout.tracks[lane + side * (found + 1)].allowed & access) != 0) {
            ++found;
        }
        return static_cast<uint32_t>(found);
    };
    const uint32_t outward = count(track.outward, -1);
    return {lane - outward, outward + 1 + count(track.inward, 1)};
}

Steering steering_for(const Step& step, const Mover& mover, uint32_t lane, uint32_t index, float position) {
    const std::vector<uint32_t>& route = step.state.fleet.routes[mover.slot];
    if (index + 1 >= route.size()) return {};
    const ClassMask access = step.state.fleet.progress[mover.slot].access;
    const LaneCosts onward = entry_costs(step, mover, index + 1);
    const Steering own = best_exit(step, lane, route[index + 1], access, onward);
    Steering best = own;
    if (own.cost < 1) return best;
    for (const uint32_t other : reachable_lanes(step, mover, lane, position)) {
        const auto shift = static_cast<int>(other - lane);
        const float cost = best_exit(step, other, route[index + 1], access, onward).cost + std::abs(shift);
        if (cost < best.cost) best = {own.movement, shift, cost};
    }
    if (own.cost >= kUndrivable && best.cost < kUndrivable) best.movement = kNone;
    return best;
}

bool steer(const Step& step, uint32_t lane, Mover& mover) {
    const Progress& progress = step.state.fleet.progress[mover.slot];
    const bool ends = progress.index + 1 >= step.state.fleet.routes[mover.slot].size();
    const VehicleStop* stop = next_stop_of(step.state, mover.slot);
    mover.set(Mover::Leaves, ends && progress.end_position < kFar);
    mover.set(Mover::Stops,
              stop != nullptr && step.layout.tracks[stop->lane].road == step.layout.tracks[lane].road);
    mover.shift = 0;
    if (mover.is(Mover::Claims)) return true;

    const Steering steering = steering_for(step, mover, lane, progress.index, mover.position);
    mover.movement = steering.movement;
    mover.shift = static_cast<int8_t>(steering.shift);
    if (mover.is(Mover::Stops) && reachable_lanes(step, mover, lane, mover.position).contains(stop->lane)) {
        mover.shift = static_cast<int8_t>(stop->lane - lane);
    }
    return steering.cost < kUndrivable;
}

const VehicleStop* next_stop_of(const State& state, uint32_t slot) {
    const uint16_t next = state.has_stops ? state.fleet.progress[slot].next_stop : kNoStop;
    if (next == kNoStop) return nullptr;
    const std::vector<VehicleStop>& stops = state.setup.departures[state.fleet.papers[slot].departure].stops;
    return next < stops.size() ? &stops[next] : nullptr;
}

}  // namespace throng::driving
