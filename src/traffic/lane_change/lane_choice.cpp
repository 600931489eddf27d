// Which lane a driver wants: for its route, for a shorter queue, or to get round what is in its way.
#include "traffic/follow/marks.hpp"
#include "traffic/lane_change/lane_changer.hpp"
#include "traffic/lane_change/steering.hpp"

namespace throng::driving {

namespace {

/// In vehicles: those on the lane, and one more if some may have to wait there for oncoming traffic.
float queue_on(const Layout& layout, const Roads& roads, uint32_t lane, uint32_t to_road) {
    constexpr float kForTurns = 1;
    const bool is_shared = std::ranges::any_of(layout.lanes[lane].movements, [&](uint32_t movement) {
        return layout.connectors[movement].waits_inside && layout.connectors[movement].to_road != to_road;
    });
    return static_cast<float>(roads.lanes[lane].count) + (is_shared ? kForTurns : 0);
}

}  // namespace

bool is_behind_obstruction(const Step& step, const Vehicles& vehicles, Slot slot) {
    const Slot leader = vehicles[slot].leader;
    return std::ranges::any_of(step.conditions.blockages_on(vehicles[slot].lane), &Blockage::lasting) ||
           (vehicles.hold(leader) == Hold::Stop && !vehicles.is(slot, Flag::Stops));
}

void pick_shorter_queue(const Step& step, Roads& roads, Slot slot) {
    constexpr uint32_t kWorthwhile = 2;  // vehicles, itself among them
    Vehicles& vehicles = roads.vehicles;
    Vehicle& vehicle = vehicles[slot];
    constexpr uint32_t kNeeded = Flag::MayChange | Flag::MayOvertake;
    if ((vehicles.flags[slot] & (kNeeded | Flag::Shifts | Flag::Stops)) != kNeeded) return;
    const LaneState& own = roads.lanes[vehicle.lane];
    if (own.count < kWorthwhile || vehicle.movement == kNone || vehicles.may(slot, Permit::Reserved) ||
        !step.params.overtake)
        return;
    const Layout& layout = step.layout;
    if (vehicles.speeds[own.first] > 0.9F * layout.lanes[vehicle.lane].limit) return;
    const uint32_t to_road = layout.connectors[vehicle.movement].to_road;
    const auto leads_on = [&](uint32_t movement) { return layout.connectors[movement].to_road == to_road; };
    float most = queue_on(layout, roads, vehicle.lane, to_road) - kWorthwhile;
    for (const int side : {1, -1}) {
        const uint32_t other = vehicle.lane + side;
        if (!is_open_beside(layout, vehicles, slot, side)) continue;
        const float queue = queue_on(layout, roads, other, to_road);
        if (queue > most || std::ranges::none_of(layout.lanes[other].movements, leads_on)) continue;
        most = queue;
        vehicle.shift = static_cast<int8_t>(side);
        vehicles.set(slot, Flag::Shifts, true);
    }
}

void warn_of_obstruction(const Layout& layout, Roads& roads, Slot obstruction) {
    constexpr float kSeen = 400;  // m
    Vehicles& vehicles = roads.vehicles;
    const Vehicle& it = vehicles[obstruction];
    if (!layout.lanes[it.lane].has_neighbours()) return;
    const bool stops = vehicles.is(obstruction, Flag::Stops);
    for (Slot slot = it.follower; slot != kNobody; slot = vehicles[slot].follower) {
        if (vehicles.position(obstruction) - vehicles.position(slot) > kSeen) break;
        const bool can_pass =
            stops || (vehicles[slot].movement != it.movement && vehicles.is(slot, Flag::MayOvertake));
        if (!can_pass || vehicles.is(slot, Flag::Stops)) continue;
        vehicles.set(slot, Flag::Evades | Flag::Looks, true);
        roads.to_change.add(layout.lanes[it.lane]);
    }
}

bool LaneChanger::run(LaneJudge& judge) {
    if (vehicles_.is(slot_, Flag::Evades)) return evade();
    if (vehicles_.is(slot_, Flag::ClearsWay) && (try_side(-1, Need::InTime) || try_side(1, Need::InTime)))
        return true;
    if (wants_shift()) return follow_route();
    if (vehicle_.shift != 0 && saving() <= 0.5F) {
        // It only wanted the shorter queue.
        vehicle_.shift = 0;
        vehicles_.set(slot_, Flag::Shifts, false);
    }
    if (vehicles_.is(slot_, Flag::Stops | Flag::ClearsWay) || !step_.params.overtake) return false;
    if (vehicles_.is(slot_, Flag::Courteous)) return make_room();
    if (judge.is_faster(slot_, 1) && try_side(1, Need::None)) return true;
    const bool keeps_to_kerb = has_lane_discipline(step_.params, own_) && speed_ >= kDenseSpeed;
    return (keeps_to_kerb ? judge.is_free_outward(slot_) : judge.is_faster(slot_, -1)) &&
           try_side(-1, Need::None);
}

/// One who could also go on in its own lane changes only while that is worth it.
bool LaneChanger::wants_shift() const {
    if (vehicle_.shift == 0) return false;
    if (vehicle_.movement == kNone || vehicles_.is(slot_, Flag::Stops)) return true;
    const uint32_t next = lane_ + (vehicle_.shift > 0 ? 1 : -1);
    const float worthwhile = burden_of(lane_) - 0.5F;
    return burden_of(next) < worthwhile ||
           (std::abs(vehicle_.shift) > 1 && burden_of(lane_ + vehicle_.shift) < worthwhile);
}

bool LaneChanger::follow_route() {
    constexpr float kWorthAsking = 1.6F;  // changes
    const int side = vehicle_.shift > 0 ? 1 : -1;
    bool pressed = is_pressed(layout_, vehicles_, slot_);
    if (vehicle_.movement != kNone && !vehicles_.is(slot_, Flag::Stops))
        pressed = pressed && saving() > kWorthAsking;
    if (pressed || vehicle_.movement == kNone)
        renew_speeds(step_, roads_, slot_);  // it may have matched another's
    const bool has_changed = try_side(side, pressed ? Need::Pressing : Need::InTime);
    // It heeds the queue in the lane that it is bound for, and not only the next.
    if (pressed && std::abs(vehicle_.shift) >= (has_changed ? 1 : 2)) {
        const uint32_t wanted = vehicle_.lane + vehicle_.shift;
        const float front = layout_.abreast(vehicle_.lane, vehicles_.position(slot_), wanted);
        match_speed(surroundings_at(layout_, roads_, wanted, front).ahead, front);
    }
    return has_changed;
}

/// One who waits to turn will not stay for long, so it is passed only in a lane that suits the route.
bool LaneChanger::evade() {
    const bool lasts = is_behind_obstruction(step_, vehicles_, slot_);
    const Need need = lasts ? Need::Pressing : Need::None;
    if (!lasts && wants_shift()) return follow_route();
    bool would_gain = false;
    for (const int side : {1, -1}) {
        if (!gains_by(side)) continue;
        if (try_side(side, need)) return true;
        would_gain = true;
    }
    if (lasts && would_gain) keep_room_to_pull_out(layout_, roads_, slot_);
    return false;
}

/// It must be able to come back, and to join a queue that it must leave again would only hold up both lanes.
bool LaneChanger::gains_by(int side) const {
    constexpr float kSeen = 40;  // m
    if (!is_open_beside(layout_, vehicles_, slot_, side)) return false;
    if (std::ranges::any_of(step_.conditions.blockages_on(lane_), &Blockage::lasting) ||
        suits_route(lane_ + side))
        return true;
    const float front = layout_.abreast(lane_, position_, lane_ + side);
    const float past = std::max(leader_.front, position_ + kChangeRun) + vehicles_.space(slot_);
    if (steering_for(layout_, vehicles_, slot_, lane_ + side, vehicles_.route(slot_).index,
                     std::min(past, own_.length))
            .cost >= kUndrivable)
        return false;
    const Neighbour ahead = look(side, front).ahead;
    return ahead.rear > front + kSeen || vehicles_.speeds[ahead.slot] > own_.limit / 2;
}

/// Rather than hold back for another, it moves away from that.
bool LaneChanger::make_room() {
    const Slot asker = vehicles_.links[Beside].leaders[slot_];
    return speed_ > kQueueSpeed && try_side(vehicles_[asker].lane < lane_ ? 1 : -1, Need::None);
}

/// Of the changes that its route asks for beyond the lane.
float LaneChanger::cost_of(uint32_t lane) const {
    auto& [known, cost] = costs_[lane == lane_ ? 0 : 1];
    if (std::exchange(known, lane) != lane)
        cost = steering_for(layout_, vehicles_, slot_, lane, vehicles_.route(slot_).index,
                            layout_.lanes[lane].length)
                   .cost;
    return cost;
}

/// In vehicles ahead: what the lane's queue and those changes come to.
float LaneChanger::burden_of(uint32_t lane) const {
    constexpr float kPerChange = 6;
    constexpr float kInView = 20;  // vehicles; so no queue makes it worth a change on a very short road
    const uint32_t to_road =
        vehicle_.movement == kNone ? kNone : layout_.connectors[vehicle_.movement].to_road;
    return kPerChange * cost_of(lane) + std::min(queue_on(layout_, roads_, lane, to_road), kInView) +
           (lane != lane_ ? 1.0F : 0.0F);
}

bool LaneChanger::suits_route(uint32_t other) const {
    constexpr float kWorthwhile = 4;  // vehicles
    const uint32_t index = vehicles_.route(slot_).index;
    const Steering there = steering_for(layout_, vehicles_, slot_, other, index, position_);
    if (there.movement != kNone && there.shift != 0) return burden_of(other) + kWorthwhile < burden_of(lane_);
    return there.shift == 0 &&
           there.cost <= steering_for(layout_, vehicles_, slot_, lane_, index, position_).cost + 0.5F;
}

}  // namespace throng::driving
