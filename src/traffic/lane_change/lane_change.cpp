#include "traffic/lane_change/lane_change.hpp"

#include "traffic/follow/marks.hpp"
#include "traffic/junction/junction.hpp"
#include "traffic/lane_change/overtaking.hpp"
#include "traffic/lane_change/steering.hpp"
#include "traffic/state/fetch.hpp"

namespace throng::driving {
namespace {

constexpr Boldness kAtEase{1.0F, 2};
constexpr Boldness kPressed{0.6F, 4};
/// m that one who lets another in leaves beyond its own gap.
constexpr float kCourtesySlack = 0.5F;

enum class Need : uint8_t { None, InTime, Pressing };

/// One who waited for the end of its lane, or of the queue beside it, to ask for a gap would stand there, in
/// the way of all behind.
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

/// One that will be there for a while.
bool is_behind_obstruction(const Step& step, const Vehicles& vehicles, Slot slot) {
    const Slot leader = vehicles[slot].leader;
    return std::ranges::any_of(step.conditions.blockages_on(vehicles[slot].lane), &Blockage::lasting) ||
           (vehicles.hold(leader) == Hold::Stop && !vehicles.is(slot, Flag::Stops));
}

/// m/s that a driver sheds at one look, to fall in behind another.
float easing_of(const Vehicles& vehicles, Slot slot) {
    return vehicles.decelerations[slot] / 2;
}

/// Whether one who starts to move over with `gap` to `leader` is past its corner before it could reach that.
bool clears(const Step& step, const Vehicles& vehicles, Slot slot, Slot leader, float gap, float run) {
    constexpr uint8_t kStraight = 4;
    constexpr float kLeastWidth = 2.9F;  // m
    const uint32_t lane = vehicles[slot].lane;
    return run <= kChangeRun && gap >= pull_out_gap(run) && run - gap < vehicles[slot].length - 1 &&
           step.layout.lanes[lane].curvature <= kStraight && step.network.lanes[lane].width >= kLeastWidth &&
           !vehicles.is(slot, Flag::Large) &&
           !vehicles.is(leader, Flag::Changing | Flag::Wreck | Flag::InJunction);
}

/// Makes `giver` keep behind `asker`, which is on the next lane.
void let_in(const Layout& layout, Vehicles& vehicles, Slot giver, Slot asker) {
    const float front = layout.abreast(vehicles[asker].lane, vehicles.position(asker), vehicles[giver].lane);
    const float gap = front - vehicles[asker].length - kCourtesySlack - vehicles.position(giver);
    // It opens the gap bit by bit, since the linear law would make it stop dead.
    const float pace = std::min(vehicles.speeds[giver], vehicles.speeds[asker]) - easing_of(vehicles, giver);
    const float gentle = pace > 0 ? vehicles.curve_gap(giver) + pace * vehicles.time_gaps[giver] : gap;
    vehicles.set(giver, Flag::Courteous, true);
    vehicles.link(giver, Beside, asker, std::max(gap, gentle),
                  vehicles.gap_while_changing(giver, asker, layout.lanes[vehicles[giver].lane].curvature));
}

void end_courtesy(Vehicles& vehicles, Slot giver) {
    vehicles.set(giver, Flag::Courteous, false);
    vehicles.unlink(giver, Beside);
}

class LaneChanger {
public:
    /// `known` holds, for each side, a vehicle of that lane that is ahead, or kNobody.
    LaneChanger(const Step& step, Roads& roads, Slot slot, std::array<Slot, 2>& known)
        : step_(step),
          layout_(step.layout),
          roads_(roads),
          vehicles_(roads.vehicles),
          slot_(slot),
          vehicle_(vehicles_[slot]),
          lane_(vehicle_.lane),
          own_(layout_.lanes[lane_]),
          position_(vehicles_.position(slot)),
          speed_(vehicles_.speeds[slot]),
          leader_(nearest_ahead(layout_, roads, lane_, vehicle_.leader, position_)),
          known_(known) {}

    /// Returns whether it has changed.
    bool run(LaneJudge& judge) {
        if (vehicles_.is(slot_, Flag::Evades)) return evade();
        if (vehicles_.is(slot_, Flag::ClearsWay) && (try_side(-1, Need::InTime) || try_side(1, Need::InTime)))
            return true;
        if (vehicle_.shift != 0) return follow_route();
        if (vehicles_.is(slot_, Flag::Stops | Flag::ClearsWay) || !step_.params.overtake) return false;
        if (vehicles_.is(slot_, Flag::Courteous)) return make_room();
        return (judge.is_faster(slot_, 1) && try_side(1, Need::None)) ||
               (judge.is_faster(slot_, -1) && try_side(-1, Need::None));
    }

private:
    bool follow_route() {
        if (vehicle_.movement == kNone) renew_speeds(step_, roads_, slot_);  // it may have matched another's
        return try_side(vehicle_.shift > 0 ? 1 : -1,
                        is_pressed(layout_, vehicles_, slot_) ? Need::Pressing : Need::InTime);
    }

    /// One who waits to turn will not stay for long, so it is passed only in a lane that suits the route.
    bool evade() {
        const bool lasts = is_behind_obstruction(step_, vehicles_, slot_);
        const Need need = lasts ? Need::Pressing : Need::None;
        if (!lasts && vehicle_.shift != 0) return follow_route();
        if (try_side(1, need) || try_side(-1, need)) return true;
        keep_room_to_pull_out(layout_, roads_, slot_);
        return false;
    }

    /// Rather than hold back for another, it moves away from that.
    bool make_room() {
        const Slot asker = vehicles_.links[Beside].leaders[slot_];
        return speed_ > kQueueSpeed && try_side(vehicles_[asker].lane < lane_ ? 1 : -1, Need::None);
    }

    /// Falls back behind the one beside it, but does not stop for that.
    void match_speed(const Surroundings& around, float front) {
        constexpr float kCrawl = 3;  // m/s
        const Slot other = around.ahead.slot;
        if (other == kNobody || vehicle_.movement != kNone) return;
        const float gap = around.ahead.rear - front - gap_between(slot_, other);
        const float behind = speed_behind(vehicles_, slot_, other, gap);
        float& wanted = vehicles_.wanted_speeds[slot_];
        wanted = std::min(wanted, std::max({behind, speed_ - 2 * easing_of(vehicles_, slot_), kCrawl}));
    }

    float gap_between(Slot behind, Slot ahead) const {
        return std::max(vehicles_.stop_distances[behind],
                        vehicles_.gap_while_changing(behind, ahead, own_.curvature));
    }

    Surroundings look(int side, float position) const {
        Slot& known = known_[side > 0 ? 1 : 0];
        const Surroundings around = surroundings_at(layout_, roads_, lane_ + side, position, known);
        known = around.leader;
        return around;
    }

    bool suits_route(uint32_t other) const {
        const uint32_t index = vehicles_.route(slot_).index;
        const Steering there = steering_for(layout_, vehicles_, slot_, other, index, position_);
        return there.shift == 0 &&
               there.cost <= steering_for(layout_, vehicles_, slot_, lane_, index, position_).cost + 0.5F;
    }

    /// m over which to move across; below kLeastChangeRun if there is no room to.
    float run_for(int side) const {
        constexpr float kSeconds = 2.5F;
        const int changes = vehicle_.shift * side > 0 ? std::abs(vehicle_.shift) : 1;
        // Each further change needs its own run, and a little more since a place is approached slowly.
        const uint32_t other = lane_ + side;
        const float left = std::min(own_.length - position_,
                                    layout_.lanes[other].length - layout_.abreast(lane_, position_, other));
        float room = left - kChangeMargin - (changes - 1) * kChangeRun;
        if (changes > 1)
            room = std::min(room - 0.4F,
                            std::max(kLeastChangeRun, (room + (changes - 1) * kChangeRun) / changes - 1));
        const float kept = position_ + gap_between(slot_, leader_.slot) + 0.2F;
        if (vehicles_.speeds[leader_.slot] < kQueueSpeed) {
            const bool gets_by =
                leader_.slot == vehicle_.leader &&
                clears(step_, vehicles_, slot_, leader_.slot, leader_.rear - position_, kLeastChangeRun);
            room = std::min(room, std::max(leader_.rear - kept, gets_by ? kLeastChangeRun : 0));
        }
        for (const Blockage& blockage : step_.conditions.blockages_on(lane_)) {
            if (blockage.lasting && blockage.stretch.end >= position_)
                room = std::min(room, blockage.stretch.begin - kept);
        }
        return std::min(room, std::max({kLeastChangeRun, speed_ * kSeconds, 1.5F * vehicle_.length}));
    }

    bool is_obstructed(uint32_t lane, float front, float run) const {
        if (!vehicles_.is(slot_, Flag::Siren) &&
            std::ranges::binary_search(step_.conditions.siren_lanes, lane))
            return true;
        return std::ranges::any_of(step_.conditions.blockages_on(lane), [&](const Blockage& blockage) {
            return blockage.stretch.end > front - vehicle_.length - 1 &&
                   (blockage.lasting || blockage.stretch.begin < front + run);
        });
    }

    /// From the start of a change, the body is laid along the new lane. On the outside of a bend it thus
    /// reaches
    /// further back.
    bool would_back_into_follower(uint32_t lane, float rear) const {
        const Slot follower = vehicle_.follower;
        if (own_.parallel || follower == kNobody) return false;
        const float own_rear = position_ - vehicle_.length;
        const float reach = (own_rear - layout_.abreast(lane, rear, lane_)) / 2;
        return reach > 0 && own_rear - reach - vehicles_.position(follower) <
                                vehicles_.gap_on_curve(follower, slot_, own_.curvature);
    }

    /// In a queue a driver may nose in and block both lanes for a while, but not near the start of its lane,
    /// where that shuts the junction behind it, nor while it holds up someone who is overdue.
    bool would_stand_astride(const Surroundings& around, float front, float run) const {
        const bool shuts_lane = position_ - vehicle_.length < 2 * vehicles_.space(slot_);
        return (shuts_lane || vehicle_.inherited >= step_.params.patience) &&
               vehicles_.speeds[around.ahead.slot] < kQueueSpeed &&
               around.ahead.rear < front + run + vehicles_.stop_distances[slot_];
    }

    /// Room goes to the highest rank here too.
    bool takes_room_of_others(uint32_t lane, const Surroundings& around, bool pressed) const {
        const Slot behind = around.behind.slot;
        if (behind != kNobody && vehicles_.speeds[behind] < kQueueSpeed) {
            const float theirs = rank_of(step_.params, vehicles_, behind);
            if (theirs >= step_.params.patience && theirs > rank_of(step_.params, vehicles_, slot_))
                return true;
            // A gap within a queue is no part of the room at its end.
            if (pressed) return false;
        }
        return takes_promised_room(step_, roads_, lane, vehicles_.space(slot_));
    }

    bool try_side(int side, Need need) {
        const bool pressed = need == Need::Pressing;
        if (!is_open_beside(layout_, vehicles_, slot_, side)) return false;
        const float run = run_for(side);
        // One who is too close behind its leader to pull out still asks, or the gap fills before it can.
        const bool has_run = run >= kLeastChangeRun;
        if (!has_run && !pressed) return false;
        const uint32_t other = lane_ + side;
        const float front = layout_.abreast(lane_, position_, other);
        const float rear = front - vehicle_.length;
        if (rear < 0 || is_obstructed(other, front, run) || would_back_into_follower(other, rear))
            return false;

        const Surroundings around = look(side, front);
        const Boldness bold = pressed ? kPressed : kAtEase;
        const bool fits = has_run &&
                          can_follow(around.ahead.rear - front, gap_between(slot_, around.ahead.slot), speed_,
                                     vehicles_.speeds[around.ahead.slot], bold) &&
                          leaves_room_behind(layout_, roads_, slot_, other, around, rear, bold) &&
                          !would_stand_astride(around, front, run) &&
                          !takes_room_of_others(other, around, pressed) &&
                          (need != Need::None || suits_route(other));
        if (fits) {
            move_over(other, front, run, around);
        } else if (pressed && !takes_promised_room(step_, roads_, other, vehicles_.space(slot_))) {
            ask_for_gap(rear, around.follower);
            match_speed(around, front);
        }
        return fits;
    }

    /// The nearest vehicle behind in that lane that can do so in comfort holds back.
    void ask_for_gap(float rear, Slot other) const {
        const float rank = rank_of(step_.params, vehicles_, slot_);
        for (; other != kNobody; other = vehicles_[other].follower) {
            if (vehicles_.is(other, Flag::InJunction)) return;
            const float run = rear - vehicles_.position(other) - gap_between(other, slot_);
            if (run < 0 || vehicles_.is(other, Flag::Changing | Flag::Wreck)) continue;
            if (!vehicles_.can_stop_within(
                    other, run + speed_ * speed_ / (2 * vehicles_.decelerations[other]), kAmberDeceleration))
                continue;
            const float theirs = rank_of(step_.params, vehicles_, other);
            if (theirs >= step_.params.patience && theirs > rank) continue;
            if (!vehicles_.is(other, Flag::Courteous) ||
                run < vehicles_.gap(other, Beside) - vehicles_.stop_distances[other])
                let_in(layout_, vehicles_, other, slot_);
            return;
        }
    }

    void move_over(uint32_t lane, float front, float run, const Surroundings& around) {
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
        if (vehicles_.is(around.follower, Flag::Courteous) &&
            vehicles_.links[Beside].leaders[around.follower] == slot_)
            end_courtesy(vehicles_, around.follower);
        cut_in(step_, roads_, slot_, lane, around);
        steer(step_, vehicles_, slot_);
        renew_marks(step_, roads_, slot_);
        ask_in_time(step_, roads_, slot_);
    }

    const Step& step_;
    const Layout& layout_;
    Roads& roads_;
    Vehicles& vehicles_;
    Slot slot_;
    Vehicle& vehicle_;
    uint32_t lane_;
    const LaneLayout& own_;
    float position_;
    float speed_;
    Neighbour leader_;
    std::array<Slot, 2>& known_;
};

/// It goes on for as long as the other wants its lane.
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
    const float rank = rank_of(step.params, vehicles, giver);
    const bool is_senior = rank >= step.params.patience && rank > rank_of(step.params, vehicles, asker);
    if ((wants || evades) && vehicles[asker].lane != lane && !is_senior &&
        !vehicles.is(asker, Flag::Changing | Flag::Wreck))
        let_in(step.layout, vehicles, giver, asker);
}

/// Returns how many have changed.
uint32_t attend_lane(const Step& step, Roads& roads, uint32_t lane) {
    Vehicles& vehicles = roads.vehicles;
    std::array<Slot, 2> known{kNobody, kNobody};
    LaneJudge judge(step.layout, roads, vehicles.odometers, vehicles.speeds);
    uint32_t changed = 0;
    for (Slot next = roads.lanes[lane].first; next != kNobody;) {
        const Slot slot = std::exchange(next, vehicles[next].follower);
        if (!vehicles.is(slot, Flag::Looks)) continue;
        if (vehicles.is(slot, Flag::Courteous)) review_courtesy(step, vehicles, slot);
        vehicles.set(slot, Flag::Looks, false);
        if (vehicles.stop_distances[slot] < kLeastGap ||
            vehicles.rear(slot) < vehicles.speeds[slot] * 2 * step.dt + 1)
            link_ahead(step.layout, roads, slot);
        const bool is_free = !vehicles.is(slot, Flag::InJunction | Flag::Changing | Flag::Wreck) &&
                             !vehicles.may(slot, Permit::Reserved);
        if (is_free && LaneChanger(step, roads, slot, known).run(judge)) ++changed;
        vehicles.set(slot, Flag::Evades, false);
    }
    return changed;
}

/// The one behind a shadow follows it, and its vehicle follows the one ahead of it.
void relink_shadow(const Step& step, Roads& roads, const LaneChange& change) {
    Vehicles& vehicles = roads.vehicles;
    const Layout& layout = step.layout;
    const Neighbour shadow = shadow_of(layout, vehicles, change);
    const Surroundings around = surroundings_at(layout, roads, change.from, shadow.front);
    // It may have gone by its leader since it began.
    const float start = layout.abreast(change.into, change.start - change.origin, change.from);
    Slot follower = around.follower;
    for (; follower != kNobody && vehicles.position(follower) > start; follower = vehicles[follower].follower)
        link_ahead(layout, roads, follower);
    relink_behind(layout, roads, change.from, follower);
    if (vehicles.odometers[change.slot] >= change.end) return;
    const float moved = vehicles.odometers[change.slot] - change.start;
    if (around.ahead.slot == kNobody ||
        (around.ahead.slot == around.leader &&
         clears(step, vehicles, change.slot, around.leader, around.ahead.rear - shadow.front + moved,
                change.end - change.start - kSurelyPast))) {
        vehicles.unlink(change.slot, Beside);
        return;
    }
    // On the inside of a bend the shadow's lane is the longer or the shorter one.
    const float gap_here =
        layout.abreast(change.from, around.ahead.rear, change.into) - vehicles.position(change.slot);
    vehicles.link(
        change.slot, Beside, around.ahead.slot, std::min(gap_here, around.ahead.rear - shadow.front),
        vehicles.gap_while_changing(change.slot, around.ahead.slot, layout.lanes[change.from].curvature));
}

/// On a sharp curve, those round it have kept more than their usual gaps.
void finish(const Step& step, Roads& roads, const LaneChange& change) {
    constexpr uint8_t kSharp = 8;
    --roads.lanes[change.from].shadows;
    if (step.layout.lanes[change.into].curvature < kSharp) return;
    for (Slot slot = roads.lanes[change.into].first; slot != kNobody; slot = roads.vehicles[slot].follower)
        link_ahead(step.layout, roads, slot);
}

void attend_cluster(const Step& step, Roads& roads, const Agenda::Item& item, Scratch& scratch) {
    std::vector<uint32_t>& changed_roads = scratch.lanes;
    changed_roads.clear();
    for (const uint32_t lane : item.lanes) {
        const uint32_t changed = attend_lane(step, roads, lane);
        scratch.tally.lane_changes += changed;
        if (changed > 0) changed_roads.push_back(step.layout.lanes[lane].road);
    }
    std::vector<LaneChange>& changes = roads.clusters[item.cluster].changes;
    const auto is_over = [&](const LaneChange& it) { return roads.vehicles.odometers[it.slot] >= it.end; };
    for (const LaneChange& change : changes) {
        const LaneLayout& from = step.layout.lanes[change.from];
        if (is_over(change)) changed_roads.push_back(from.road);
    }
    for (const LaneChange& change : changes) {
        const LaneLayout& from = step.layout.lanes[change.from];
        if (item.is_listed || !from.parallel || std::ranges::count(changed_roads, from.road) > 0)
            relink_shadow(step, roads, change);
        if (is_over(change)) finish(step, roads, change);
    }
    std::erase_if(changes, is_over);
}

}  // namespace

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

void warn_of_obstruction(const Layout& layout, Roads& roads, Slot obstruction) {
    constexpr float kSeen = 150;  // m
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

bool leaves_room_behind(const Layout& layout, const Roads& roads, Slot slot, uint32_t lane,
                        const Surroundings& around, float rear, Boldness bold) {
    const Vehicles& vehicles = roads.vehicles;
    const Neighbour behind =
        around.behind.slot != kNobody ? around.behind : nearest_entering(layout, roads, lane);
    if (behind.slot == kNobody) return true;
    const float least =
        std::max(vehicles.stop_distances[behind.slot],
                 vehicles.gap_while_changing(behind.slot, slot, layout.lanes[lane].curvature));
    return can_follow(rear - behind.front, least, vehicles.speeds[behind.slot], vehicles.speeds[slot], bold);
}

void change_lanes(const Step& step, Roads& roads, Scratches& scratches) {
    const Vehicles& vehicles = roads.vehicles;
    const Layout& layout = step.layout;
    work_off(
        roads.to_change, layout, roads, scratches,
        [&](const Agenda::Item& item, Scratch& scratch) { attend_cluster(step, roads, item, scratch); },
        [&](uint32_t lane, Slot slot) {
            fetch_lines<3>(roads.clusters[layout.lanes[lane].cluster].changes.data());
            fetch_at(layout.lanes[lane].upstream, roads.clusters);
            fetch_at(layout.lanes[lane].road, layout.road_lanes);
            fetch_at(lane + (layout.lanes[lane].inward != 0 ? 1 : -1), layout.lanes, roads.lanes);
            // Since the last sort, most of a lane's vehicles lie side by side.
            fetch_lines<5>(&vehicles[slot]);
            fetch_body(vehicles, roads.lanes[lane].last);
        },
        [&](uint32_t lane, Slot& slot) {
            while (slot != kNobody && !vehicles.is(slot, Flag::Looks)) slot = vehicles[slot].follower;
            for (const uint32_t each : layout.road_lanes[layout.lanes[lane].road]) {
                for (const Slot end : {roads.lanes[each].first, roads.lanes[each].last})
                    fetch_body(vehicles, end);
            }
            fetch_lines<2>(roads.clusters[layout.lanes[lane].upstream].reservations.data());
            if (slot == kNobody) return;
            fetch_driver(vehicles, slot);
            fetch_at(vehicles[slot].trip, vehicles.routes);
            for (const LinkKind kind : {Ahead, Beyond, Beside}) fetch_link(vehicles, slot, kind);
        });
}

void drop_shadow(const Step& step, Roads& roads, Slot slot) {
    const LaneLayout& lane = step.layout.lanes[roads.vehicles[slot].lane];
    for (const uint32_t cluster : {lane.upstream, lane.cluster}) {
        std::vector<LaneChange>& changes = roads.clusters[cluster].changes;
        for (auto it = changes.begin(); (it = std::find_if(it, changes.end(), [&](const LaneChange& change) {
                                             return change.slot == slot;
                                         })) != changes.end();) {
            LaneChange change = *it;
            it = changes.erase(it);
            --roads.lanes[change.from].shadows;
            change.end = -kNowhere;
            relink_shadow(step, roads, change);
            roads.to_change.add_cluster(step.layout, cluster);
        }
    }
}

}  // namespace throng::driving
