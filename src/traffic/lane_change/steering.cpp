#include "traffic/lane_change/steering.hpp"

#include "traffic/follow/marks.hpp"

namespace throng::driving {
namespace {

constexpr uint32_t kRoadsAhead = 10;
/// m of room for changes beyond which a driver looks no further,
constexpr float kFarEnough = 180;
/// once it has also looked as far as so many easy changes take.
constexpr float kChangesForeseen = 3;
/// Of a road that is full, the share that counts as such room.
constexpr float kUsefulShare = 0.2F;
constexpr float kShortRoad = 60;  // m

/// By lane of one road, from the kerb: the cost of following the route from there.
using LaneCosts = std::array<float, kMostLanes>;

/// The best movement from `lane` into `road`, whose lanes cost `onward`, or else all nothing.
Steering best_exit(const Layout& layout, uint32_t lane, uint32_t road, ClassMask access,
                   const LaneCosts* onward) {
    constexpr float kCostPerMetre = 1e-3F;
    constexpr float kCostOfDrop = 1.5F;  // more than one change, so that drivers leave such a lane in time
    uint32_t best = kNone;
    float least = kFar;
    for (const uint32_t movement : layout.lanes[lane].movements) {
        const Connector& connector = layout.connectors[movement];
        const bool leads_on = both(connector.to_road == road, (connector.allowed & access) != 0);
        float cost = connector.length * kCostPerMetre + kCostOfDrop * one_if(connector.drops) +
                     std::array{kFar, 0.0F}[one_if(leads_on)];
        if (both(onward != nullptr, leads_on))
            cost += (*onward)[connector.to - layout.road_lanes[road].first];
        best = cost < least ? movement : best;
        least = std::min(least, cost);
    }
    return {best, 0, least};
}

/// A change is dearer on a short or a crowded road, and dearer later than now.
float cost_of_change(const Layout& layout, uint32_t lane) {
    return 1.1F + easy_run(layout.lanes[lane]) / std::max(layout.free_run(lane), 15.0F);
}

/// The costs of entering the road at `index` of the route, in `costs`; null if any lane will do.
const LaneCosts* entry_costs(const Layout& layout, const Vehicles& vehicles, Slot slot, uint32_t index,
                             LaneCosts& costs) {
    const Route& route = vehicles.route(slot);
    uint32_t last = index;
    for (float run = 0, distance = 0;
         last + 1 < route.size() && last - index < kRoadsAhead && !layout.is_roomy(route[last]); ++last) {
        // Even in a queue there are chances to change, so what lies far enough ahead can wait.
        const IndexRange lanes = layout.road_lanes[route[last]];
        const uint32_t inner = lanes.first + lanes.count - 1;
        run += std::max(layout.free_run(inner), kUsefulShare * layout.lanes[inner].length);
        distance += layout.lanes[inner].length;
        const bool is_far = run >= kFarEnough && distance >= kChangesForeseen * easy_run(layout.lanes[inner]);
        if (is_far && layout.lanes[inner].length >= kShortRoad && last > index) break;
    }
    const LaneCosts* onward = nullptr;
    for (; last > index; --last, onward = &costs) {
        const IndexRange lanes = layout.road_lanes[route[last - 1]];
        LaneCosts exits;
        for (const uint32_t lane : lanes)
            exits[lane - lanes.first] = best_exit(layout, lane, route[last], route.access(), onward).cost;
        for (const uint32_t lane : lanes) {
            const float change = cost_of_change(layout, lane);
            float& least = costs[lane - lanes.first] = kUndrivable;
            for (const uint32_t other : reachable_lanes(layout, vehicles, slot, lane, 0)) {
                least = std::min(
                    least, exits[other - lanes.first] + change * std::abs(static_cast<int>(other - lane)));
            }
        }
    }
    return onward;
}

/// From `lane`, on the road at `index` of the route, to the nearest that leads into the next road. It goes by
/// the map alone, so that a place which follows from it does not move with the queues.
int shift_to_exit(const Layout& layout, const Vehicles& vehicles, Slot slot, uint32_t lane, uint32_t index) {
    const Route& route = vehicles.route(slot);
    if (index + 1 >= route.size()) return 0;
    const IndexRange lanes = layout.road_lanes[layout.lanes[lane].road];
    for (int changes = 0; changes < static_cast<int>(lanes.count); ++changes) {
        for (const int shift : {changes, -changes}) {
            if (lanes.contains(lane + shift) &&
                best_exit(layout, lane + shift, route[index + 1], route.access(), nullptr).movement != kNone)
                return shift;
        }
    }
    return 0;
}

bool is_bound_for_stop_lane(const TrafficSetup& setup, const Vehicles& vehicles, Slot slot) {
    return vehicles.is(slot, Flag::Stops) &&
           next_stop_of(setup, vehicles, slot)->lane == vehicles[slot].lane + vehicles[slot].shift;
}

/// Whether one at `position` on `lane` can get to the lane of its stop, and from there on its way.
bool can_use_stop_lane(const Step& step, const Vehicles& vehicles, Slot slot, uint32_t lane, uint32_t index,
                       float position) {
    const uint32_t wanted = next_stop_of(step.setup, vehicles, slot)->lane;
    const int changes = std::abs(static_cast<int>(wanted - lane)) +
                        std::abs(shift_to_exit(step.layout, vehicles, slot, wanted, index));
    return reachable_lanes(step.layout, vehicles, slot, lane, position).contains(wanted) &&
           changes <= step.layout.changes_from(lane, position, vehicles[slot].length);
}

}  // namespace

IndexRange reachable_lanes(const Layout& layout, const Vehicles& vehicles, Slot slot, uint32_t lane,
                           float position) {
    const LaneLayout& own = layout.lanes[lane];
    if (!own.has_neighbours()) return {lane, 1};
    const ClassMask access = vehicles.route(slot).access();
    const int most = layout.changes_from(lane, position, vehicles[slot].length);
    const auto count = [&](int lanes, int side) {
        int found = 0;
        while (found < std::min(lanes, most) &&
               (layout.lanes[lane + side * (found + 1)].allowed & access) != 0)
            ++found;
        return static_cast<uint32_t>(found);
    };
    const uint32_t outward = count(own.outward, -1);
    return {lane - outward, outward + 1 + count(own.inward, 1)};
}

Steering steering_for(const Layout& layout, const Vehicles& vehicles, Slot slot, uint32_t lane,
                      uint32_t index, float position) {
    const Route& route = vehicles.route(slot);
    if (index + 1 >= route.size()) return {};
    const uint32_t next = route[index + 1];
    Steering own = best_exit(layout, lane, next, route.access(), nullptr);
    if (own.cost < 1 && layout.connectors[own.movement].roomy) return own;
    LaneCosts costs;
    const LaneCosts* onward = entry_costs(layout, vehicles, slot, index + 1, costs);
    if (onward != nullptr) own = best_exit(layout, lane, next, route.access(), onward);
    if (own.cost < 1) return own;
    int best_shift = 0;
    float least = own.cost;
    for (const uint32_t other : reachable_lanes(layout, vehicles, slot, lane, position)) {
        if (other == lane) continue;
        const auto shift = static_cast<int>(other - lane);
        const float cost = best_exit(layout, other, next, route.access(), onward).cost + std::abs(shift);
        if (cost >= least) continue;
        best_shift = shift;
        least = cost;
    }
    return {own.cost >= kUndrivable && least < kUndrivable ? kNone : own.movement, best_shift, least};
}

int changes_to_make(const Step& step, const Vehicles& vehicles, Slot slot) {
    const Vehicle& vehicle = vehicles[slot];
    if (!is_bound_for_stop_lane(step.setup, vehicles, slot)) return std::abs(vehicle.shift);
    return std::abs(vehicle.shift) +
           std::abs(shift_to_exit(step.layout, vehicles, slot, vehicle.lane + vehicle.shift,
                                  vehicles.route(slot).index));
}

float stop_position(const Step& step, const Vehicles& vehicles, Slot slot, uint32_t lane, uint32_t index) {
    const float given =
        std::min(next_stop_of(step.setup, vehicles, slot)->position, step.layout.lanes[lane].length);
    const int shift = shift_to_exit(step.layout, vehicles, slot, lane, index);
    if (shift == 0) return given;
    return std::min(given, std::max(vehicles[slot].length,
                                    last_change_place(step.layout, vehicles, slot, lane, kFar, shift)));
}

float stop_position(const Step& step, const Vehicles& vehicles, Slot slot) {
    const Vehicle& vehicle = vehicles[slot];
    const uint32_t lane =
        vehicle.lane + (is_bound_for_stop_lane(step.setup, vehicles, slot) ? vehicle.shift : 0);
    return std::min(stop_position(step, vehicles, slot, lane, vehicles.route(slot).index),
                    step.layout.lanes[vehicle.lane].length);
}

float cost_of_entering(const Step& step, const Vehicles& vehicles, Slot slot, uint32_t lane) {
    const Layout& layout = step.layout;
    const IndexRange lanes = layout.road_lanes[layout.lanes[lane].road];
    const VehicleStop* stop = next_stop_of(step.setup, vehicles, slot);
    const uint32_t index = vehicles.route(slot).index + 1;
    if (stop != nullptr && lanes.contains(stop->lane) &&
        can_use_stop_lane(step, vehicles, slot, stop->lane, index, 0))
        return can_use_stop_lane(step, vehicles, slot, lane, index, 0)
                   ? cost_of_change(layout, lane) * std::abs(static_cast<int>(stop->lane - lane))
                   : kUndrivable / 2;
    LaneCosts costs;
    return entry_costs(layout, vehicles, slot, index, costs) != nullptr
               ? costs[lane - lanes.first]
               : steering_for(layout, vehicles, slot, lane, index, 0).cost;
}

bool steer(const Step& step, Vehicles& vehicles, Slot slot, bool keeps_lane) {
    Vehicle& vehicle = vehicles[slot];
    const Route& route = vehicles.route(slot);
    const LaneLayout& lane = step.layout.lanes[vehicle.lane];
    const VehicleStop* stop = next_stop_of(step.setup, vehicles, slot);
    const bool stops = stop != nullptr && step.layout.lanes[stop->lane].road == lane.road;
    vehicles.set(slot, Flag::Leaves, route.is_on_last_road() && vehicles.is(slot, Flag::Ends));
    vehicles.set(slot, Flag::Stops, stops);
    vehicles.set(slot, Flag::MayChange, lane.has_neighbours());
    Steering steering{vehicle.movement};
    if (!vehicles.may(slot, Permit::Reserved)) {
        const float position = keeps_lane ? lane.length : vehicles.position(slot);
        steering = steering_for(step.layout, vehicles, slot, vehicle.lane, route.index, position);
        if (stops && can_use_stop_lane(step, vehicles, slot, vehicle.lane, route.index, position))
            steering.shift = static_cast<int>(stop->lane - vehicle.lane);
    }
    vehicle.movement = steering.movement;
    vehicle.shift = static_cast<int8_t>(steering.shift);
    vehicles.set(slot, Flag::MayOvertake,
                 steering.movement == kNone || !step.layout.connectors[steering.movement].sole);
    vehicles.set(slot, Flag::Shifts, steering.shift != 0);
    return steering.cost < kUndrivable;
}

}  // namespace throng::driving
