// Passing in the oncoming lane. A driver sets out only if that lane is free for as long as it expects to need
// it. It then keeps that stretch, and the place where it comes back, from all others, so a pass always ends.
#include <optional>

#include "traffic/aside/aside.hpp"
#include "traffic/follow/marks.hpp"
#include "traffic/lane_change/lane_change.hpp"
#include "traffic/lane_change/steering.hpp"

namespace throng::driving {
namespace {

constexpr float kLongestPass = 15;  // s
/// m that a pass keeps from the junction ahead, and leaves to the oncoming traffic.
constexpr float kPassMargin = 15;
constexpr float kClearance = 3;  // m

/// The lane beside this one that runs the other way; kNone if there is none, or no view along it.
uint32_t oncoming_lane(const Step& step, uint32_t lane) {
    constexpr uint8_t kSharpestBend = 6;
    const LaneLayout& own = step.layout.lanes[lane];
    const auto innermost = [&](uint32_t road) {
        return step.layout.road_lanes[road].first + step.layout.road_lanes[road].count - 1;
    };
    const uint32_t opposite = step.network.roads[own.road].opposite;
    const bool has_one = opposite != kNone && lane == innermost(own.road) && own.curvature <= kSharpestBend;
    return has_one ? innermost(opposite) : kNone;
}

bool overlap(Stretch a, Stretch b) {
    return a.begin < b.end && b.begin < a.end;
}

class PassPlanner {
public:
    PassPlanner(const Step& step, const Roads& roads, Slot slot, uint32_t oncoming)
        : step_(step),
          roads_(roads),
          vehicles_(roads.vehicles),
          slot_(slot),
          lane_(vehicles_[slot].lane),
          position_(vehicles_.position(slot)),
          wanted_(vehicles_.wanted(slot, step.layout.lanes[lane_].limit)),
          aside_{.id = vehicles_.trip(slot).id, .lane = lane_, .oncoming = oncoming} {}

    std::optional<Aside> plan(float run) {
        aside_.out = {position_, position_ + run};
        if (!find_way_back() || !lay_out() || !is_free() || is_claimed()) return std::nullopt;
        return aside_;
    }

private:
    /// The speed that it may have while it is passed; negative if it is not to be passed.
    float pace_of(Slot other) const {
        if (vehicles_.is(other, Flag::Wreck | Flag::Changing)) return -1;
        if (vehicles_.is(other, Flag::Stops) && is_at_stop(step_, vehicles_, other))
            return overtime_at_stop(step_, vehicles_, other) >= -kClearance ? -1 : 0;
        const float pace = vehicles_.max_velocities[other];
        return pace < kSlowVehicle && pace < 0.7F * wanted_ && !vehicles_.stands(other) ? pace : -1;
    }

    /// Ahead of the first of those before it that has room in front.
    bool find_way_back() {
        float pace = 0;
        for (Slot passed = vehicles_[slot_].leader; passed != kNobody; passed = vehicles_[passed].leader) {
            if (pace_of(passed) < 0) return false;
            pace = std::max(pace, pace_of(passed));
            if (!gain_on(passed, pace)) return false;
            const Neighbour next = nearest_ahead(step_.layout, roads_, lane_, vehicles_[passed].leader,
                                                 vehicles_.position(passed));
            if (next.rear > aside_.back.end + kClearance) return true;
        }
        return false;
    }

    bool gain_on(Slot passed, float pace) {
        constexpr float kTick = 0.25F;  // s
        constexpr float kEffort = 0.75F;
        const float length = vehicles_[slot_].length;
        const float lead =
            length + kClearance + vehicles_.curve_gap(passed) + pace * vehicles_.time_gaps[passed];
        float front = position_;
        float speed = vehicles_.speeds[slot_];
        for (seconds_ = 0;
             front < std::max(vehicles_.position(passed) + pace * seconds_ + lead, aside_.out.end);
             seconds_ += kTick) {
            if (seconds_ > kLongestPass) return false;
            speed = std::min(wanted_, speed + kEffort * vehicles_.accelerations[slot_] * kTick);
            front += speed * kTick;
        }
        aside_.back = {front, front + std::max({kLeastChangeRun, 1.5F * length, speed})};
        seconds_ += (aside_.back.end - front) / std::max(speed, 1.0F);
        return aside_.back.end + kPassMargin < step_.layout.lanes[lane_].length;
    }

    /// The two lanes must lie side by side, and be equally long.
    bool lay_out() {
        constexpr float kTolerance = 0.5F;  // m
        const RoadNetwork& network = step_.network;
        const Lane& own = network.lanes[lane_];
        const Lane& other = network.lanes[aside_.oncoming];
        const float apart = (own.width + other.width) / 2;
        aside_.mirror = position_ + network.nearest_on(other.path, network.point_at(own.path, position_));
        aside_.offset = network.side == DrivingSide::Right ? apart : -apart;
        const auto lies_beside = [&](float position) {
            const Pose pose = network.pose_at(own.path, position);
            const Point there =
                pose.at + left_of(direction(pose.heading)) * static_cast<double>(aside_.offset);
            const float place = network.nearest_on(other.path, there);
            return glm::distance(there, network.point_at(other.path, place)) < kTolerance &&
                   std::abs(place - aside_.mirrored(position)) < kClearance / 2;
        };
        constexpr float kLeastWidth = 2.7F;
        return apart >= kLeastWidth && aside_.mirrored(aside_.back.end) > kPassMargin &&
               lies_beside(vehicles_.rear(slot_)) && lies_beside(aside_.back.begin) &&
               lies_beside(aside_.back.end);
    }

    Stretch oncoming_stretch() const {
        return {aside_.mirrored(aside_.back.end) - kClearance,
                aside_.mirrored(vehicles_.rear(slot_)) + kClearance};
    }

    /// Nobody is on the stretch, and nobody would have to brake for it.
    bool is_free() const {
        const Stretch stretch = oncoming_stretch();
        const Surroundings around = surroundings_at(step_.layout, roads_, aside_.oncoming, stretch.begin);
        if (around.ahead.rear < stretch.end) return false;
        const Neighbour next = around.behind.slot != kNobody
                                   ? around.behind
                                   : nearest_entering(step_.layout, roads_, aside_.oncoming);
        if (next.slot == kNobody) return true;
        const float speed = vehicles_.wanted(next.slot, step_.layout.lanes[aside_.oncoming].limit);
        const float braking = speed / (2 * vehicles_.decelerations[next.slot]);
        return stretch.begin - next.front > speed * (seconds_ + braking + step_.params.critical_gap);
    }

    /// By walkers, by what lies on the road, or by another pass.
    bool is_claimed() const {
        const Stretch own{vehicles_.rear(slot_), aside_.back.end + kClearance};
        const auto meets = [&](uint32_t lane, Stretch stretch) {
            return (lane == lane_ && overlap(stretch, own)) ||
                   (lane == aside_.oncoming && overlap(stretch, oncoming_stretch()));
        };
        for (const uint32_t lane : {lane_, aside_.oncoming}) {
            for (const Blockage& it : step_.conditions.blockages_on(lane)) {
                if (meets(lane, it.stretch)) return true;
            }
        }
        const auto passes_there = [&](const Aside& it) {
            return !it.is_parking() &&
                   meets(it.lane, {it.out.begin - kLargeBody.length, it.back.end + kClearance});
        };
        return std::ranges::any_of(roads_.aside, passes_there) ||
               std::ranges::any_of(step_.network.crossing_spans,
                                   [&](const CrossingSpan& it) { return meets(it.lane, it.stretch); });
    }

    const Step& step_;
    const Roads& roads_;
    const Vehicles& vehicles_;
    Slot slot_;
    uint32_t lane_;
    float position_;
    float wanted_;
    Aside aside_;
    float seconds_ = 0;  ///< until it is back
};

}  // namespace

void try_to_pass(const Step& step, Roads& roads, Slot obstruction) {
    constexpr float kNear = 3;  // s
    Vehicles& vehicles = roads.vehicles;
    const Slot slot = vehicles[obstruction].follower;
    const uint32_t oncoming = oncoming_lane(step, vehicles[slot].lane);
    constexpr uint32_t kBusy = Flag::InJunction | Flag::Changing | Flag::Stops | Flag::Wreck;
    if (oncoming == kNone || vehicles.is(slot, kBusy) || vehicles.may(slot, Permit::Reserved) ||
        vehicles.max_velocities[slot] < kSlowVehicle || roads.lanes[vehicles[slot].lane].shadows != 0)
        return;
    keep_room_to_pull_out(step.layout, roads, slot);
    const float gap = vehicles.rear(obstruction) - vehicles.position(slot);
    const float run = vehicles.is(slot, Flag::Large) ? gap - kLeastGap : pull_out_run(gap);
    if (run < kLeastChangeRun || gap > 2 * kChangeRun + kNear * vehicles.speeds[slot] ||
        aside_of(roads, vehicles.trip(slot).id) != nullptr)
        return;
    const float longest =
        std::max({kLeastChangeRun, 1.5F * vehicles[slot].length, 2 * vehicles.speeds[slot]});
    if (const auto aside = PassPlanner(step, roads, slot, oncoming).plan(std::min(run, longest))) {
        add_aside(roads, *aside);
        take_aside(step, roads, slot);
    }
}

void go_on_passing(const Step& step, Roads& roads, const Aside& aside, std::vector<Blockage>& blockages) {
    Vehicles& vehicles = roads.vehicles;
    const Slot slot = vehicles.with_id(aside.id);
    const float front = vehicles.position(slot);
    const float rear = vehicles.rear(slot);
    const auto keep = [&](uint32_t lane, Stretch stretch, float speed, Hold hold) {
        blockages.push_back(
            {.segment = lane, .stretch = stretch, .speed = speed, .except = slot, .hold = hold});
    };
    keep(aside.oncoming, {aside.mirrored(aside.back.end) - kClearance, aside.mirrored(rear) + kClearance}, 0,
         Hold::CrossingTraffic);
    if (!is_off_lane(roads, slot)) return;

    const Surroundings around = surroundings_at(step.layout, roads, aside.lane, front);
    const Slot passed = around.behind.slot;
    const float lead = vehicles.curve_gap(passed) + vehicles.speeds[passed] * vehicles.time_gaps[passed];
    if (front >= aside.back.begin ||
        (around.ahead.rear > aside.back.end && rear - around.behind.front > lead)) {
        cut_in(step, roads, slot, aside.lane, around);
        ask_in_time(step, roads, slot);
        return;
    }
    const float landing = aside.back.begin - vehicles[slot].length;
    const float overshoot = vehicles.wanted_speeds[slot] * step.dt;
    keep(aside.lane, {landing, std::max(aside.back.end, aside.back.begin + overshoot)}, kSlowVehicle,
         Hold::Courtesy);
    if (front < aside.out.end) keep(aside.lane, {rear, rear}, vehicles.speeds[slot], Hold::Leader);
    const Neighbour next = surroundings_at(step.layout, roads, aside.lane, landing).ahead;
    if (next.slot == kNobody) {
        vehicles.unlink(slot, Ahead);
    } else {
        vehicles.link(slot, Ahead, next.slot, next.rear - front, kLeastGap);
    }
}

}  // namespace throng::driving
