// One who must change lanes falls back behind the vehicle beside it, and the next one there opens a gap.
#include "traffic/follow/marks.hpp"
#include "traffic/junction/junction.hpp"
#include "traffic/lane_change/lane_changer.hpp"

namespace throng::driving {
namespace {

/// m that one who lets another in leaves beyond its own gap.
constexpr float kCourtesySlack = 0.5F;

/// m/s that a driver sheds at one look, to fall in behind another.
float easing_of(const Vehicles& vehicles, Slot slot) {
    return vehicles.decelerations[slot] / 2;
}

/// The speed at which a driver drops back behind one in another lane, whose rear is `gap` beyond its stop
/// distance.
float speed_behind(const Vehicles& vehicles, Slot slot, Slot other, float gap) {
    const float deceleration = vehicles.decelerations[slot];
    const float slower = vehicles.speeds[other] - easing_of(vehicles, slot);
    return gap < 0 ? slower
                   : std::max(slower, approach_speed(gap, vehicles.speeds[other], deceleration,
                                                     vehicles.time_gaps[slot]));
}

/// Two queues that crawl abreast would merge only at their heads, one standing start after the other. So of
/// two who are side by side, the one further back waits if the other can draw ahead, and they form one file.
/// `gap` is from its front to the other's rear.
bool lets_draw_ahead(const Vehicles& vehicles, Slot giver, Slot asker, float gap) {
    const float needed = vehicles.curve_gap(giver) + kCourtesySlack - gap;
    const bool is_free =
        !vehicles.stands(asker) || vehicles.gap(asker, Ahead) - vehicles.stop_distances[asker] > needed;
    return vehicles.speeds[giver] < 2 * kQueueSpeed && gap > -vehicles[asker].length && is_free &&
           vehicles.stop_marks[asker] - vehicles.odometers[asker] > needed;
}

/// Makes `giver` keep behind `asker`, which is on the next lane.
void let_in(const Layout& layout, Vehicles& vehicles, Slot giver, Slot asker) {
    const float front = layout.abreast(vehicles[asker].lane, vehicles.position(asker), vehicles[giver].lane);
    const float gap = front - vehicles[asker].length - kCourtesySlack - vehicles.position(giver);
    // It opens the gap bit by bit, since the linear law would make it stop dead.
    const float pace = std::min(vehicles.speeds[giver], vehicles.speeds[asker]) - easing_of(vehicles, giver);
    // One who comes by a queue at speed has no use for a gap in it.
    if (pace <= 0 && vehicles.speeds[asker] > 2 * kCrawl) return;
    // If it has come too far for that, it had better get out of the way.
    const float least =
        vehicles.gap_while_changing(giver, asker, layout.lanes[vehicles[giver].lane].curvature);
    if (pace <= 0 && gap + kCourtesySlack < std::max(least, vehicles.stop_distances[giver]) &&
        !lets_draw_ahead(vehicles, giver, asker, gap + kCourtesySlack))
        return;
    const float gentle = pace > 0 ? vehicles.curve_gap(giver) + pace * vehicles.time_gaps[giver] : gap;
    vehicles.set(giver, Flag::Courteous, true);
    vehicles.link(giver, Beside, asker, std::max(gap, gentle), least);
}

}  // namespace

bool is_pressed(const Layout& layout, const Vehicles& vehicles, Slot slot) {
    constexpr float kSecondsPerChange = 8;
    const Vehicle& vehicle = vehicles[slot];
    if (vehicle.shift == 0) return false;
    const LaneLayout& lane = layout.lanes[vehicle.lane];
    const float position = vehicles.position(slot);
    if (vehicle.movement != kNone &&
        (vehicles.may(slot, Permit::Reserved) || layout.changes_from(vehicle.lane, position, 0) == 0))
        return false;
    const float needed = std::max(kRunningOut, std::abs(vehicle.shift) * kSecondsPerChange * lane.limit);
    return layout.free_run(vehicle.lane) - position < needed;
}

void end_courtesy(Vehicles& vehicles, Slot giver) {
    vehicles.set(giver, Flag::Courteous, false);
    vehicles.unlink(giver, Beside);
}

void review_courtesy(const Step& step, Vehicles& vehicles, Slot giver) {
    const Slot asker = vehicles.links[Beside].leaders[giver];
    end_courtesy(vehicles, giver);
    const uint32_t lane = vehicles[giver].lane;
    if (asker == kNobody ||
        !step.layout.road_lanes[step.layout.lanes[lane].road].contains(vehicles[asker].lane))
        return;
    const bool wants = is_pressed(step.layout, vehicles, asker) &&
                       vehicles[asker].lane + (vehicles[asker].shift > 0 ? 1 : -1) == lane;
    const bool evades = is_behind_obstruction(step, vehicles, asker);
    const float rank = rank_of(step, vehicles, giver);
    const bool is_senior = rank >= step.params.patience && rank > rank_of(step, vehicles, asker);
    if ((wants || evades) && vehicles[asker].lane != lane && !is_senior &&
        !vehicles.is(asker, Flag::Changing | Flag::Wreck))
        let_in(step.layout, vehicles, giver, asker);
}

/// The nearest vehicle behind in that lane that can do so in comfort holds back.
void LaneChanger::ask_for_gap(float rear, Slot other) const {
    const float rank = rank_of(step_, vehicles_, slot_);
    for (; other != kNobody; other = vehicles_[other].follower) {
        if (vehicles_.is(other, Flag::InJunction)) return;
        const float run = rear - vehicles_.position(other) - gap_between(other, slot_);
        const float room = run + speed_ * speed_ / (2 * vehicles_.decelerations[other]);
        const bool can_hold_back =
            run < 0 ? lets_draw_ahead(vehicles_, other, slot_, rear - vehicles_.position(other))
                    : vehicles_.can_stop_within(other, room, kAmberDeceleration);
        if (!can_hold_back || vehicles_.is(other, Flag::Changing | Flag::Wreck)) continue;
        const float theirs = rank_of(step_, vehicles_, other);
        if (theirs >= step_.params.patience && theirs > rank) continue;
        if (!vehicles_.is(other, Flag::Courteous) ||
            run < vehicles_.gap(other, Beside) - vehicles_.stop_distances[other])
            let_in(layout_, vehicles_, other, slot_);
        return;
    }
}

/// Falls back behind the one beside it, far enough to move over, but does not stop for that. If that one is
/// falling back too, both lanes would come to a crawl, so the driver uses the rest of its lane. One whose
/// lane leads on for now keeps half the limit, and so only finds its place in a stream that moves.
void LaneChanger::match_speed(const Neighbour& ahead, float front) {
    constexpr float kSecondsLeft = 20;
    if (ahead.slot == kNobody) return;
    const bool falls_back =
        vehicles_.is(ahead.slot, Flag::Courteous) || vehicles_[ahead.slot].movement == kNone;
    const float least = std::max({kCrawl, falls_back ? (own_.length - position_) / kSecondsLeft : 0,
                                  vehicle_.movement != kNone ? own_.limit / 2 : 0});
    const bool queues = vehicles_.speeds[ahead.slot] < kCrawl;
    const float gap = ahead.rear - front - gap_between(slot_, ahead.slot) -
                      (queues ? kChangeRun * std::abs(vehicle_.shift) : 0);
    float& wanted = vehicles_.wanted_speeds[slot_];
    wanted = std::min(wanted, std::max({speed_behind(vehicles_, slot_, ahead.slot, gap),
                                        speed_ - 2 * easing_of(vehicles_, slot_), least}));
}

bool LaneChanger::is_let_in_by(Slot other) const {
    return vehicles_.is(other, Flag::Courteous) && vehicles_.links[Beside].leaders[other] == slot_;
}

}  // namespace throng::driving
