// What one vehicle is told by the arbiter: how far it may drive, and whom it follows beyond its line.
#pragma once

#include "traffic/follow/lanes.hpp"
#include "traffic/follow/marks.hpp"
#include "traffic/junction/approvals.hpp"
#include "traffic/junction/merging.hpp"
#include "traffic/lane_change/lane_change.hpp"
#include "traffic/lane_change/steering.hpp"

namespace throng::driving {

/// Extends one vehicle's way, line by line, as far as it can see and is let.
class LookAhead {
public:
    LookAhead(const Step& step, Roads& roads, std::vector<Reservation>& reservations, Slot slot,
              Scratch& scratch)
        : step_(step),
          layout_(step.layout),
          roads_(roads),
          vehicles_(roads.vehicles),
          reservations_(reservations),
          approvals_(step, roads, reservations, slot, scratch.leg),
          slot_(slot),
          vehicle_(vehicles_[slot]),
          odometer_(vehicles_.odometers[slot]),
          sight_(std::max(sight_of(step, vehicles_, slot), is_at_zipper() ? kZipperRun : 0)) {}

    /// Returns whether the vehicle may cross its line.
    bool run() {
        vehicles_.permits[slot_] &= ~Permit::Calls;
        const bool was_waiting = awaits_grant(vehicles_, slot_);
        const bool had_asked = vehicles_.stop_reason(slot_) == Hold::CrossingTraffic;
        if (vehicles_.may(slot_, Permit::Reserved) && is_stalled()) withdraw();
        if (vehicle_.movement == kNone || vehicles_.is(slot_, Flag::Wreck | Flag::Stops)) return false;
        if (!vehicles_.may(slot_, Permit::Reserved)) {
            if (!is_due()) {
                vehicles_.permits[slot_] = Permit::Asks;
                return false;
            }
            vehicle_.movement = chosen_movement();
        }
        const float line = vehicle_.origin + layout_.lanes[vehicle_.lane].length;
        Hop hop{vehicle_.movement, 0, line};
        size_t passed = 0;
        while (pass_line(hop, passed == kMostHops)) {
            ++passed;
            if (!pass_lane(hop)) break;
        }
        const Reservation* first = approvals_.pending_on(vehicle_.movement);
        if (first != nullptr) vehicles_.permits[slot_] |= Permit::Reserved;
        if (passed == 0 && vehicles_.stop_reason(slot_) == Hold::CrossingTraffic) warn_followers(!had_asked);
        if (passed == 0 && first != nullptr && first->inside != 0) {
            follow_inside(hop);
            if (!was_waiting) relink_for_curve();
        }
        if (passed > 0) {
            vehicles_.permits[slot_] |= Permit::Cleared | (first->has_room ? Permit::HasRoom : 0);
            vehicles_.triggers[slot_] = std::min(vehicles_.triggers[slot_], line);
        }
        link_leader();
        return passed > 0;
    }

    /// For one behind others who wait inside the junction. Returns whether it does too.
    bool queue_inside(float taken) {
        const Hop hop{vehicle_.movement, 0, vehicle_.origin + layout_.lanes[vehicle_.lane].length};
        if (hop.line - odometer_ > sight_ + taken || vehicles_.is(slot_, Flag::Stops | Flag::Leaves))
            return false;
        const Reservation* own = approvals_.queue_inside(hop, taken);
        if (own == nullptr) return false;
        const bool was_waiting = awaits_grant(vehicles_, slot_);
        stop_at(hop.line + own->waiting_place(), Hold::CrossingTraffic, Permit::Reserved | Permit::Asks);
        slow_down(hop);
        if (!was_waiting) relink_for_curve();
        // One who is passing them hides those who wait.
        if (vehicles_.links[Ahead].leaders[slot_] != vehicle_.leader) follow_inside(hop);
        link_leader();
        return true;
    }

    /// Takes back its grants, and makes it stop at its line.
    void withdraw() {
        if (is_over_line(layout_, vehicles_, slot_)) return;
        if (const Reservation* first = approvals_.pending_on(vehicle_.movement)) approvals_.take_back(*first);
        stop_before_line(step_, roads_, slot_);
        if (approvals_.pending_on(vehicle_.movement) != nullptr) vehicles_.permits[slot_] |= Permit::Reserved;
    }

    /// Whether two leaders beyond the line are in sight, so that the nearer must be picked in every step.
    bool is_contested() const { return leaders_in_sight_ > 1; }

private:
    bool is_at_zipper() const {
        return vehicle_.movement != kNone && layout_.lanes[vehicle_.lane].zips &&
               layout_.connectors[vehicle_.movement].zips;
    }
    /// One who is changing lanes may be held by the very vehicle that its grant keeps out.
    bool queues_at_zipper() const {
        return is_at_zipper() && vehicles_.hold(slot_) == Hold::Leader &&
               !vehicles_.is(slot_, Flag::Changing);
    }
    /// Whether somebody overdue waits to merge into the lane that it is bound for.
    bool holds_up_overdue() const {
        return std::ranges::any_of(reservations_, [&](const Reservation& it) {
            return it.stage == Reservation::Stage::Requested && it.from != vehicle_.lane &&
                   it.to == layout_.connectors[vehicle_.movement].to &&
                   vehicles_.stood[it.slot] >= step_.params.patience;
        });
    }
    bool is_held_short_of_line() const {
        return both(vehicles_.stands(slot_), (vehicles_.statuses[slot_] & Status::by_link(Ahead)) != 0);
    }
    /// One who cannot get to the line must not keep a junction from others, be it the next or a later one.
    bool is_stalled() const {
        return vehicles_.stood[slot_] > kStallSeconds && (!queues_at_zipper() || holds_up_overdue()) &&
               (vehicles_.statuses[slot_] & Status::LinkBits) != 0 &&
               std::ranges::any_of(reservations_, [&](const Reservation& it) {
                   return it.slot == slot_ && it.is_pending() && !layout_.connectors[it.movement].plain;
               });
    }
    bool is_due() const {
        const bool follows_on =
            both(vehicles_.may(vehicle_.leader, Permit::Cleared), vehicles_.stood[slot_] < kStallSeconds);
        return both(vehicles_.stop_marks[slot_] - odometer_ <= sight_,
                    either(follows_on, !is_held_short_of_line()) || queues_at_zipper());
    }

    /// Where the lane fans out into several of the next road, the emptiest of those that suit the route.
    uint32_t chosen_movement() const {
        constexpr float kCostPerChange = 2.5F;  // vehicles
        const Connector& planned = layout_.connectors[vehicle_.movement];
        if (!planned.fans_out) return vehicle_.movement;
        const Route& route = vehicles_.route(slot_);
        std::pair best{kUndrivable, vehicle_.movement};
        for (const uint32_t movement : layout_.lanes[vehicle_.lane].movements) {
            const Connector& connector = layout_.connectors[movement];
            if (connector.to_road != planned.to_road || (connector.allowed & route.access()) == 0) continue;
            const float changes = cost_of_entering(step_, vehicles_, slot_, connector.to);
            best = std::min(best, {kCostPerChange * changes + roads_.lanes[connector.to].count, movement});
        }
        return best.second;
    }

    void link_leader() {
        if (leader_.slot == kNobody) {
            vehicles_.unlink(slot_, Beyond);
        } else {
            link_beyond(vehicles_, slot_, leader_.slot, leader_.rear, curvature_);
        }
    }

    /// It keeps the gap of its curve through the junction, and so does one who follows it there.
    void relink_for_curve() {
        for (const Slot slot : {slot_, vehicle_.follower}) {
            if (slot != kNobody) link_ahead(layout_, roads_, slot);
        }
    }

    /// It asks several times a second, and they need not look aside so often.
    void warn_followers(bool is_news) {
        constexpr double kWarningPeriod = 2;  // s
        const bool is_time =
            is_news || std::fmod(std::abs(step_.tick.time), kWarningPeriod) < retry_seconds(step_.dt);
        if (is_time && step_.params.overtake && gives_way(step_, vehicle_.movement))
            warn_of_obstruction(layout_, roads_, slot_);
    }

    /// The one who waited before it in the junction may have been let on, but not yet have moved.
    void follow_inside(const Hop& hop) {
        const Connector& connector = layout_.connectors[hop.movement];
        Slot ahead = vehicle_.leader;
        float start = vehicle_.origin;
        if (ahead == kNobody) {
            start = hop.line + connector.length;
            ahead = roads_.lanes[connector.to].last;
            while (ahead != kNobody && vehicles_[ahead].via != hop.movement && vehicles_.rear(ahead) < 0)
                ahead = vehicles_[ahead].leader;
        }
        if (ahead == kNobody || (ahead == vehicle_.leader && vehicles_[ahead].movement != hop.movement))
            return;
        const float gap = start + vehicles_.rear(ahead) - odometer_;
        curvature_ = connector.curvature;
        leader_ = {ahead, gap, gap};
    }

    /// Where one who is refused must stand. At a stop sign it pulls up, and does not creep to the mark.
    float waiting_mark(const Hop& hop, float mark) const {
        const Reservation* own = approvals_.pending_on(hop.movement);
        if (own != nullptr && own->inside != 0) return hop.line + own->waiting_place();
        const bool pulls_up = layout_.connectors[hop.movement].control == Control::StopSign &&
                              mark - odometer_ < kPullUpSpeed * vehicles_.time_gaps[slot_];
        return pulls_up && mark - odometer_ < kAtLine ? std::min(mark, odometer_) : mark;
    }

    void stop_at(float mark, Hold reason, uint16_t permit) {
        vehicles_.stop_marks[slot_] = mark;
        vehicles_.permits[slot_] = static_cast<uint8_t>(reason) | permit;
    }

    bool pass_line(const Hop& hop, bool is_last) {
        const Connector& connector = layout_.connectors[hop.movement];
        const float mark = hop.line - line_gap(vehicles_, slot_, layout_.lanes[connector.from]);
        Reservation* own = approvals_.pending_on(hop.movement);
        if (own != nullptr && std::abs(own->line - hop.line) > 1)
            is_last = true;  // its way has come full circle
        const bool decides = !is_last && (decides_ || (own != nullptr && !own->opens_leg));
        const bool is_granted = own != nullptr && own->stage == Reservation::Stage::Granted;
        if (mark - odometer_ > sight_ && !(decides && is_granted)) {
            if (is_granted && !is_last) approvals_.take_back(*own);
            stop_at(mark, Hold::None, Permit::Asks);
            return false;
        }
        if (!decides) {
            if (own != nullptr && !is_last) approvals_.take_back(*own);
            foresee(hop, mark);
            return false;
        }
        if (const Refusal refusal = approvals_.ask(hop, own)) {
            stop_at(waiting_mark(hop, mark), refusal.hold, permit_after(refusal, hop, mark));
            return false;
        }
        slow_down(hop);
        return true;
    }

    uint16_t permit_after(const Refusal& refusal, const Hop& hop, float mark) {
        // A change of the light wakes those who wait for it.
        if (refusal.hold == Hold::Light && step_.aspects[hop.movement] <= Aspect::Amber) return 0;
        if (refusal.clear_in == kFar) return Permit::Asks | skips_for(refusal.seconds, step_.dt);
        if (!gives_way(step_, hop.movement))
            return eases_off(hop, mark, refusal.clear_in) ? Permit::Asks | Permit::Expects : Permit::Asks;
        // One who starts from a crawl needs every moment of its gap.
        if (refusal.clear_in < 2 * kRetryPeriod && layout_.connectors[hop.movement].waits_inside &&
            vehicles_.speeds[slot_] < 2 * kQueueSpeed)
            ask_again();
        return Permit::Asks | skips_for(refusal.seconds, step_.dt);
    }

    void ask_again() { roads_.to_arbitrate.add(layout_.lanes[vehicle_.lane]); }

    /// One with priority does not brake for its line if those across will be gone in time, but at most holds
    /// back a little.
    bool eases_off(const Hop& hop, float mark, float clear_in) {
        const float seconds = clear_in + retry_seconds(step_.dt);
        const float speed = vehicles_.speeds[slot_];
        const float mean_speed = (mark - odometer_) / seconds;
        const float shed = std::min(speed, vehicles_.decelerations[slot_] * seconds) / 2;
        if (speed < kQueueSpeed || mean_speed < speed - shed) return false;
        slow_down(hop);
        if (mean_speed < vehicles_.wanted_speeds[slot_]) {
            // That lasts until it asks again.
            vehicles_.wanted_speeds[slot_] = mean_speed;
            const float run = mean_speed * (retry_seconds(step_.dt) - step_.dt);
            vehicles_.triggers[slot_] = std::min(vehicles_.triggers[slot_], odometer_ + run);
        }
        return true;
    }

    /// Where a junction and the lane after it are shorter than the gap that it keeps to a line, it must still
    /// get onto that lane to ask its way on.
    float beyond_last_line(const Hop& hop, float mark) const {
        return mark > last_line_ + 5 * kSurelyPast ? mark : (last_line_ + hop.line) / 2;
    }

    /// For a line that it cannot ask to cross before it is on the lane that leads there.
    void foresee(const Hop& hop, float mark) {
        const Hold hold = control_hold(step_, vehicles_, slot_, hop.movement, hop.line - odometer_);
        const bool expects = hold == Hold::None && !gives_way(step_, hop.movement);
        stop_at(beyond_last_line(hop, mark), hold, expects ? Permit::Expects : 0);
        if (expects) slow_down(hop);
    }

    void slow_down(const Hop& hop) {
        const float speed = vehicles_.wanted(slot_, layout_.connectors[hop.movement].limit);
        slow_for(vehicles_, slot_, hop.line, speed);
        if (!gives_way(step_, hop.movement) || layout_.connectors[hop.movement].zips) return;
        // Until it can see the others, it stays able to stop for them.
        const Stretch view = step_.network.rules_of(hop.movement).view;
        if (view.end > view.begin && hop.line + view.begin > odometer_) {
            slow_for(vehicles_, slot_, hop.line + view.begin,
                     approach_speed(view.end - view.begin, 0, vehicles_.decelerations[slot_], step_.dt / 4));
        }
    }

    /// Heeds what is on the lane after the connector, and moves `hop` on to that lane's line.
    bool pass_lane(Hop& hop) {
        const Connector& connector = layout_.connectors[hop.movement];
        const LaneLayout& lane = layout_.lanes[connector.to];
        const float start = hop.line + connector.length;
        last_line_ = hop.line;
        curvature_ = std::max({curvature_, connector.curvature, lane.curvature});
        const Neighbour last = nearest_ahead(layout_, roads_, connector.to,
                                             last_ahead_of(layout_, roads_, slot_, hop.movement), -kFar);
        if (last.slot != kNobody && last.slot != slot_) {
            const float gap = start + last.rear - odometer_ -
                              margin_behind(layout_, vehicles_, slot_, hop.movement, last.slot);
            if (last.rear < 0) heed_curve_of(vehicles_[last.slot].via);
            leaders_in_sight_ += gap < sight_ + vehicles_.space(slot_) ? 1 : 0;
            if (gap < leader_.rear) leader_ = {last.slot, gap, gap};
        }
        if (connector.has_foes) follow_merging(hop);
        const VehicleStop* stop = next_stop_of(step_.setup, vehicles_, slot_);
        if (stop != nullptr && layout_.lanes[stop->lane].road == lane.road) {
            const uint32_t index = vehicles_.route(slot_).index + hop.ahead + 1;
            stop_at(start + stop_position(step_, vehicles_, slot_, connector.to, index), Hold::Stop, 0);
            return false;
        }
        const float furthest_wait = kChangeMargin + kChangeRun * (lane.inward + lane.outward + 2);
        if (const float mark = start + lane.length - furthest_wait;
            !lane.inside_cluster && mark - odometer_ > sight_) {
            stop_at(mark, Hold::None, Permit::Asks);
            return false;
        }
        decides_ = decides_ && lane.inside_cluster && is_open(hop);
        int shift = 0;
        hop = approvals_.next_after(hop, &shift);
        if (hop.movement != kNone) return true;
        if (shift != 0) {
            stop_at(start + last_change_place(layout_, vehicles_, slot_, connector.to, 0, shift),
                    Hold::LaneChange, 0);
        } else if (vehicles_.is(slot_, Flag::Ends) && hop.ahead >= vehicles_.route(slot_).onward().size()) {
            stop_at(kNowhere, Hold::None, 0);
        } else {
            stop_at(beyond_last_line(hop, hop.line - line_gap(vehicles_, slot_, lane)), Hold::None,
                    Permit::Expects);
        }
        return false;
    }

    void heed_curve_of(uint32_t movement) {
        if (movement != kNone) curvature_ = std::max(curvature_, layout_.connectors[movement].curvature);
    }

    /// Those who were let toward the same lane before it may yet be stopped, so it looks again in every step.
    void follow_merging(const Hop& hop) {
        const uint32_t lane = layout_.connectors[hop.movement].to;
        for (const Reservation& it : reservations_) {
            if (!both(it.to == lane, it.stage == Reservation::Stage::Granted, it.movement != hop.movement))
                continue;
            const Reservation own{.slot = slot_, .movement = hop.movement, .line = hop.line};
            leaders_in_sight_ += 2;
            if (it.slot == slot_ || !is_ahead_in_file(layout_, vehicles_, it, own)) continue;
            const float gap = std::max(merging_gap(step_, vehicles_, own, it), -kZipperRun);
            heed_curve_of(it.movement);
            if (gap < leader_.rear) leader_ = {it.slot, gap, gap};
        }
    }

    /// Whether all who come to the next line, which is in this cluster, before the vehicle may cross it.
    bool is_open(const Hop& hop) const {
        const uint32_t lane = layout_.connectors[hop.movement].to;
        const Slot last = roads_.lanes[lane].last;
        if (last != kNobody && !vehicles_.may(last, Permit::Cleared) && !vehicles_.is(last, Flag::Leaves))
            return false;
        const Reservation own{.slot = slot_, .movement = hop.movement, .line = hop.line};
        const auto may_cross = [&](Slot slot) {
            return std::ranges::any_of(reservations_, [&](const Reservation& it) {
                return it.slot == slot && it.stage == Reservation::Stage::Granted && it.from == lane;
            });
        };
        return std::ranges::all_of(reservations_, [&](const Reservation& it) {
            return it.stage != Reservation::Stage::Granted || it.to != lane || it.slot == slot_ ||
                   !is_ahead_in_file(layout_, vehicles_, it, own) || may_cross(it.slot);
        });
    }

    const Step& step_;
    const Layout& layout_;
    Roads& roads_;
    Vehicles& vehicles_;
    std::vector<Reservation>& reservations_;
    Approvals approvals_;
    Slot slot_;
    Vehicle& vehicle_;
    float odometer_;
    float sight_;
    float last_line_ = -kNowhere;  ///< the mark of the last that it may cross
    bool decides_ = true;          ///< the line is in this cluster, and nobody who waits is before it
    Neighbour leader_;             ///< from the vehicle's front
    int leaders_in_sight_ = 0;
    uint8_t curvature_ = 0;
};

}  // namespace throng::driving
