// Whether there is room to move over, and doing it.
#include "traffic/follow/marks.hpp"
#include "traffic/junction/junction.hpp"
#include "traffic/junction/lane_room.hpp"
#include "traffic/lane_change/lane_changer.hpp"
#include "traffic/lane_change/steering.hpp"

namespace throng::driving {
namespace {

constexpr Boldness kAtEase{0.7F, 3};
constexpr Boldness kPressed{0.4F, 4.5F};
/// In front of one who is following it already.
constexpr Boldness kLetIn{0.3F, 9};
/// m along a lane from which a driver asks for a gap even if the junction behind has promised that room.
constexpr float kClearOfJunction = 30;

}  // namespace

bool clears(const Step& step, const Vehicles& vehicles, Slot slot, Slot leader, float gap, float run) {
    constexpr uint8_t kStraight = 4;
    const uint32_t lane = vehicles[slot].lane;
    return run <= kChangeRun && gap >= pull_out_gap(run) && run - gap < vehicles[slot].length - 1 &&
           step.layout.lanes[lane].curvature <= kStraight && !step.layout.lanes[lane].narrow &&
           !vehicles.is(slot, Flag::Large) &&
           !vehicles.is(leader, Flag::Changing | Flag::Wreck | Flag::InJunction);
}

bool leaves_room_behind(const Layout& layout, const Roads& roads, Slot slot, uint32_t lane,
                        const Surroundings& around, float rear, Boldness bold) {
    const Vehicles& vehicles = roads.vehicles;
    const Neighbour behind = nearest_behind(layout, roads, lane, around);
    if (behind.slot == kNobody) return true;
    const float least =
        std::max(vehicles.stop_distances[behind.slot],
                 vehicles.gap_while_changing(behind.slot, slot, layout.lanes[lane].curvature));
    return can_follow(rear - behind.front, least, vehicles.speeds[behind.slot], vehicles.speeds[slot], bold);
}

void keep_room_to_pull_out(const Layout& layout, Roads& roads, Slot slot) {
    Vehicles& vehicles = roads.vehicles;
    const Slot leader = vehicles[slot].leader;
    if (leader == kNobody || vehicles.links[Ahead].leaders[slot] != leader) return;
    const float wanted =
        vehicles.is(slot, Flag::Large) ? kChangeRun + vehicles.curve_gap(slot) : pull_out_gap(kChangeRun);
    const float gap = vehicles.rear(leader) - vehicles.position(slot);
    // Near the start of the lane, that room may be promised to others.
    if (vehicles.rear(slot) + gap - wanted < 2 * vehicles.space(slot) ||
        layout.lanes[vehicles[slot].lane].inside_cluster)
        return;
    const float kept = gap - vehicles.gap(slot, Ahead) + vehicles.stop_distances[slot];
    if (kept < wanted) vehicles.link(slot, Ahead, leader, gap, wanted);
}

float LaneChanger::gap_between(Slot behind, Slot ahead) const {
    return std::max(vehicles_.stop_distances[behind],
                    vehicles_.gap_while_changing(behind, ahead, own_.curvature));
}

Surroundings LaneChanger::look(int side, float position) const {
    Slot& known = known_[side > 0 ? 1 : 0];
    const Surroundings around = surroundings_at(layout_, roads_, lane_ + side, position, known);
    known = around.leader;
    return around;
}

/// m over which to move across; below kLeastChangeRun if there is no room to.
float LaneChanger::run_for(int side) const {
    constexpr float kSeconds = 2.5F;
    const int changes = vehicle_.shift * side > 0 ? changes_to_make(step_, vehicles_, slot_) : 1;
    // Each further change needs its own run, and a little more since a place is approached slowly.
    const uint32_t other = lane_ + side;
    const float left = std::min(own_.length - position_,
                                layout_.lanes[other].length - layout_.abreast(lane_, position_, other));
    float room = left - kChangeMargin - (changes - 1) * kChangeRun;
    if (changes > 1)
        room = std::min(room - 0.4F,
                        std::max(kLeastChangeRun, (room + (changes - 1) * kChangeRun) / changes - 1));
    const float kept = position_ + gap_between(slot_, leader_.slot) + 0.2F;
    room = std::min(room, run_behind_leader(kept));
    for (const Blockage& blockage : step_.conditions.blockages_on(lane_)) {
        if (blockage.lasting && blockage.stretch.end >= position_)
            room = std::min(room, blockage.stretch.begin - kept);
    }
    return std::min(room, std::max({kLeastChangeRun, speed_ * kSeconds, 1.5F * vehicle_.length}));
}

/// m from `kept` that it can count on, should the one ahead brake. With less than its run it could be
/// left standing across both lanes.
float LaneChanger::sure_run(const Neighbour& ahead, float kept) const {
    const float speed = vehicles_.speeds[ahead.slot];
    return ahead.rear - kept + speed * speed / (2 * vehicles_.decelerations[ahead.slot]);
}

float LaneChanger::run_behind_leader(float kept) const {
    constexpr float kSlow = 6;  // m/s
    const float sure = sure_run(leader_, kept);
    const bool gets_by =
        sure < kLeastChangeRun && speed_ < kSlow && leader_.slot == vehicle_.leader &&
        clears(step_, vehicles_, slot_, leader_.slot, leader_.rear - position_, kLeastChangeRun);
    return gets_by ? kLeastChangeRun : sure;
}

bool LaneChanger::is_obstructed(uint32_t lane, float front, float run) const {
    if (!vehicles_.is(slot_, Flag::Siren) && std::ranges::binary_search(step_.conditions.siren_lanes, lane))
        return true;
    return std::ranges::any_of(step_.conditions.blockages_on(lane), [&](const Blockage& blockage) {
        return blockage.stretch.end > front - vehicle_.length - 1 &&
               (blockage.lasting || blockage.stretch.begin < front + run);
    });
}

/// From the start of a change, the body is laid along the new lane. On the outside of a bend it thus
/// reaches further back.
bool LaneChanger::would_back_into_follower(uint32_t lane, float rear) const {
    const Slot follower = vehicle_.follower;
    if (own_.parallel || follower == kNobody) return false;
    const float own_rear = position_ - vehicle_.length;
    const float reach = (own_rear - layout_.abreast(lane, rear, lane_)) / 2;
    return reach > 0 && own_rear - reach - vehicles_.position(follower) <
                            vehicles_.gap_on_curve(follower, slot_, own_.curvature);
}

/// One who has no other way on may nose into a queue and block both lanes for a while, but not near the
/// start of its lane, where that shuts the junction behind it, nor while it holds up someone who is
/// overdue.
bool LaneChanger::may_stand_astride() const {
    const bool shuts_lane = position_ - vehicle_.length < 2 * vehicles_.space(slot_);
    const bool is_stuck =
        vehicle_.movement == kNone || (vehicles_.stands(slot_) && vehicles_.hold(slot_) != Hold::Leader);
    return is_stuck && !shuts_lane && vehicle_.inherited < step_.params.patience;
}

/// Room goes to the highest rank here too.
bool LaneChanger::takes_room_of_others(uint32_t lane, const Surroundings& around, bool pressed) const {
    const Slot behind = around.behind.slot;
    if (behind != kNobody && vehicles_.speeds[behind] < kQueueSpeed) {
        const float theirs = rank_of(step_, vehicles_, behind);
        if (theirs >= step_.params.patience && theirs > rank_of(step_, vehicles_, slot_)) return true;
        // A gap within a queue is no part of the room at its end.
        if (pressed) return false;
    }
    return takes_promised_room(step_, roads_, lane, vehicles_.space(slot_),
                               pressed ? rank_of(step_, vehicles_, slot_) : -1);
}

/// One who stands is squeezed in front of, and need not be left all of its stop distance.
float LaneChanger::spare_behind(const Surroundings& around) const {
    const Slot behind = around.behind.slot;
    if (behind == kNobody || !vehicles_.stands(behind)) return 0;
    return gap_between(behind, slot_) - vehicles_.gap_while_changing(behind, slot_, own_.curvature);
}

bool LaneChanger::try_side(int side, Need need) {
    const bool pressed = need == Need::Pressing;
    if (!is_open_beside(layout_, vehicles_, slot_, side)) return false;
    float run = run_for(side);
    // One who is too close behind its leader to pull out still asks, or the gap fills before it can.
    const bool has_run = run >= kLeastChangeRun;
    if (!has_run && !pressed) return false;
    const uint32_t other = lane_ + side;
    const float front = layout_.abreast(lane_, position_, other);
    const float rear = front - vehicle_.length;
    if (rear < 0 || is_obstructed(other, front, run) || would_back_into_follower(other, rear)) return false;

    const Surroundings around = look(side, front);
    const float sure = sure_run(around.ahead, front + gap_between(slot_, around.ahead.slot));
    if (sure >= kLeastChangeRun) run = std::min(run, sure);
    const Boldness bold = pressed ? kPressed : kAtEase;
    const bool fits = has_run &&
                      can_follow(around.ahead.rear - front, gap_between(slot_, around.ahead.slot), speed_,
                                 vehicles_.speeds[around.ahead.slot], bold) &&
                      leaves_room_behind(layout_, roads_, slot_, other, around, rear + spare_behind(around),
                                         is_let_in_by(around.behind.slot) ? kLetIn : bold) &&
                      (sure >= kLeastChangeRun || may_stand_astride()) &&
                      !takes_room_of_others(other, around, pressed) &&
                      (need != Need::None || suits_route(other));
    if (fits) {
        move_over(other, front, run, around);
    } else if (pressed && (position_ > kClearOfJunction ||
                           !takes_promised_room(step_, roads_, other, vehicles_.space(slot_)))) {
        ask_for_gap(rear, around.follower);
        match_speed(around.ahead, front);
    }
    return fits;
}

void LaneChanger::move_over(uint32_t lane, float front, float run, const Surroundings& around) {
    const float odometer = vehicles_.odometers[slot_];
    roads_.clusters[own_.cluster].changes.push_back(
        {slot_, lane_, lane, odometer - front, odometer, odometer + run});
    if (!own_.parallel) vehicles_.trip(slot_).distance += position_ - front;
    vehicles_.set(slot_, Flag::Changing, true);
    pull_out(step_, roads_, slot_);
    ++roads_.lanes[lane_].shadows;
    vehicle_.origin = odometer - front;
    vehicle_.via = kNone;
    vehicles_.set(slot_, Flag::Courteous | Flag::MovesUp, false);
    if (is_let_in_by(around.follower)) end_courtesy(vehicles_, around.follower);
    vehicle_.lane = lane;
    steer(step_, vehicles_, slot_);
    cut_in(step_, roads_, slot_, lane, around);
    renew_marks(step_, roads_, slot_);
    ask_in_time(step_, roads_, slot_);
}

}  // namespace throng::driving
