// The arbiter of a cluster serves its lanes in order of rank, and each lane from the front. It tells each
// vehicle how far it may drive, and whom it follows beyond its line.
#include "traffic/follow/follow.hpp"
#include "traffic/follow/lanes.hpp"
#include "traffic/follow/marks.hpp"
#include "traffic/junction/approvals.hpp"
#include "traffic/junction/merging.hpp"
#include "traffic/lane_change/lane_change.hpp"
#include "traffic/lane_change/steering.hpp"
#include "traffic/state/fetch.hpp"

namespace throng::driving {
namespace {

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
        if (vehicles_.may(slot_, Permit::Reserved) && is_stalled()) withdraw();
        if (vehicle_.movement == kNone || vehicles_.is(slot_, Flag::Wreck | Flag::Stops)) return false;
        if (!vehicles_.may(slot_, Permit::Reserved)) {
            if (!is_due()) {
                vehicles_.permits[slot_] = Permit::Asks;
                return false;
            }
            vehicle_.movement = chosen_movement();
        }
        Hop hop{vehicle_.movement, 0, vehicle_.origin + layout_.lanes[vehicle_.lane].length};
        size_t passed = 0;
        while (pass_line(hop, passed == kMostHops)) {
            ++passed;
            if (!pass_lane(hop)) break;
        }
        const Reservation* first = approvals_.pending_on(vehicle_.movement);
        if (first != nullptr) vehicles_.permits[slot_] |= Permit::Reserved;
        if (passed == 0 && vehicles_.stop_reason(slot_) == Hold::CrossingTraffic) warn_followers(first);
        if (passed > 0) vehicles_.permits[slot_] |= Permit::Cleared | (first->has_room ? Permit::HasRoom : 0);
        if (leader_.slot == kNobody) {
            vehicles_.unlink(slot_, Beyond);
        } else {
            link_beyond(vehicles_, slot_, leader_.slot, leader_.rear, curvature_);
        }
        return passed > 0;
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
    bool queues_at_zipper() const { return is_at_zipper() && vehicles_.hold(slot_) == Hold::Leader; }
    bool is_held_short_of_line() const {
        return both(vehicles_.stands(slot_), (vehicles_.statuses[slot_] & Status::by_link(Ahead)) != 0);
    }
    /// One who cannot get to the line must not keep a junction from others, be it the next or a later one.
    bool is_stalled() const {
        return vehicles_.stood[slot_] > kStallSeconds && !queues_at_zipper() &&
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
            const float changes =
                steering_for(layout_, vehicles_, slot_, connector.to, route.index + 1, 0).cost;
            best = std::min(best, {kCostPerChange * changes + roads_.lanes[connector.to].count, movement});
        }
        return best.second;
    }

    void warn_followers(const Reservation* first) {
        if (first != nullptr && first->inside != 0 && vehicle_.follower != kNobody)
            link_ahead(layout_, roads_, vehicle_.follower);
        if (step_.params.overtake && gives_way(step_, vehicle_.movement))
            warn_of_obstruction(layout_, roads_, slot_);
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
        // A change of the light wakes those who wait for it. On amber one may yet prove too fast to stop.
        const Aspect last_stop = vehicles_.stands(slot_) ? Aspect::Amber : Aspect::Red;
        if (refusal.hold == Hold::Light && step_.aspects[hop.movement] <= last_stop) return 0;
        if (refusal.clear_in == kFar) return Permit::Asks | skips_for(refusal.seconds, step_.dt);
        if (!gives_way(step_, hop.movement))
            return eases_off(hop, mark, refusal.clear_in) ? Permit::Asks | Permit::Expects : Permit::Asks;
        if (refusal.clear_in < 2 * kRetryPeriod && layout_.connectors[hop.movement].waits_inside) ask_again();
        return Permit::Asks | skips_for(refusal.seconds, step_.dt);
    }

    void ask_again() { roads_.to_arbitrate.add(layout_.lanes[vehicle_.lane]); }

    /// One with priority does not brake for its line if those across will be gone in time, but at most holds
    /// back a little.
    bool eases_off(const Hop& hop, float mark, float clear_in) {
        const float seconds = clear_in + std::max(step_.dt, kRetryPeriod);
        const float speed = vehicles_.speeds[slot_];
        const float mean_speed = (mark - odometer_) / seconds;
        const float shed = std::min(speed, vehicles_.decelerations[slot_] * seconds) / 2;
        if (speed < kQueueSpeed || mean_speed < speed - shed) return false;
        slow_down(hop);
        if (mean_speed < vehicles_.wanted_speeds[slot_]) {
            vehicles_.wanted_speeds[slot_] = mean_speed;
            vehicles_.triggers[slot_] = odometer_;
            ask_again();
        }
        return true;
    }

    /// For a line that it cannot ask to cross before it is on the lane that leads there.
    void foresee(const Hop& hop, float mark) {
        const Hold hold = control_hold(step_, vehicles_, slot_, hop.movement, hop.line - odometer_);
        const bool expects = hold == Hold::None && !gives_way(step_, hop.movement);
        stop_at(mark, hold, expects ? Permit::Expects : 0);
        if (expects) slow_down(hop);
    }

    void slow_down(const Hop& hop) {
        const float speed = vehicles_.wanted(slot_, layout_.connectors[hop.movement].limit);
        slow_for(vehicles_, slot_, hop.line, speed);
    }

    /// Heeds what is on the lane after the connector, and moves `hop` on to that lane's line.
    bool pass_lane(Hop& hop) {
        const Connector& connector = layout_.connectors[hop.movement];
        const LaneLayout& lane = layout_.lanes[connector.to];
        const float start = hop.line + connector.length;
        curvature_ = std::max({curvature_, connector.curvature, lane.curvature});
        const Neighbour last = rearmost_on(layout_, roads_, connector.to);
        if (last.slot != kNobody && last.slot != slot_) {
            const float gap = start + last.rear - odometer_ -
                              margin_behind(layout_, vehicles_, slot_, hop.movement, last.slot);
            if (last.rear < 0) heed_curve_of(vehicles_[last.slot].via);
            leaders_in_sight_ += gap < sight_ + vehicles_.space(slot_) ? 1 : 0;
            if (gap < leader_.rear) leader_ = {last.slot, gap, gap};
        }
        if (connector.foes != 0) follow_merging(hop);
        const VehicleStop* stop = next_stop_of(step_.setup, vehicles_, slot_);
        if (stop != nullptr && layout_.lanes[stop->lane].road == lane.road) {
            stop_at(start + std::min(stop->position, lane.length), Hold::Stop, 0);
            return false;
        }
        const float furthest_wait = kChangeMargin + kChangeRun * (lane.inward + lane.outward + 2);
        if (const float mark = start + lane.length - furthest_wait;
            !lane.inside_cluster && mark - odometer_ > sight_) {
            stop_at(mark, Hold::None, Permit::Asks);
            return false;
        }
        decides_ = decides_ && lane.inside_cluster && is_open(connector.to);
        int shift = 0;
        hop = approvals_.next_after(hop, &shift);
        if (hop.movement != kNone) return true;
        if (shift != 0) {
            stop_at(start + last_change_place(layout_, vehicles_, slot_, connector.to, 0, shift),
                    Hold::LaneChange, 0);
        } else if (vehicles_.is(slot_, Flag::Ends) && hop.ahead >= vehicles_.route(slot_).onward().size()) {
            stop_at(kNowhere, Hold::None, 0);
        } else {
            stop_at(hop.line - line_gap(vehicles_, slot_, lane), Hold::None, Permit::Expects);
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

    /// Whether all who come to the line of a lane in this cluster before the vehicle may cross it.
    bool is_open(uint32_t lane) const {
        const Slot last = roads_.lanes[lane].last;
        if (last != kNobody && !vehicles_.may(last, Permit::Cleared) && !vehicles_.is(last, Flag::Leaves))
            return false;
        Slot before = kNobody;
        for (const Reservation& it : reservations_) {
            if (!it.is_pending() || it.to != lane) continue;
            if (it.slot == slot_) break;
            before = it.slot;
        }
        return before == kNobody || std::ranges::any_of(reservations_, [&](const Reservation& it) {
                   return it.slot == before && it.stage == Reservation::Stage::Granted && it.from == lane;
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
    bool decides_ = true;  ///< the line is in this cluster, and nobody who waits is before it
    Neighbour leader_;     ///< from the vehicle's front
    int leaders_in_sight_ = 0;
    uint8_t curvature_ = 0;
};

class Arbiter {
public:
    Arbiter(const Step& step, Roads& roads, uint32_t cluster, Scratch& scratch)
        : step_(step),
          roads_(roads),
          vehicles_(roads.vehicles),
          cluster_(cluster),
          reservations_(roads.clusters[cluster].reservations),
          scratch_(scratch) {}

    /// A review asks again for all who have a reservation or a request, and not only for those who call.
    void run(std::span<const uint32_t> called, bool reviews) {
        for (const Reservation& it : reservations_) {
            requesters_ |= bit_for(it.slot, it.stage == Reservation::Stage::Requested);
            asked_lanes_ |= bit_for(it.from, it.stage != Reservation::Stage::Entered);
        }
        auto& ranked = scratch_.ranked_lanes;
        ranked.clear();
        for (const uint32_t lane : called) {
            // What a vehicle is let do on a short lane decides what those before that lane may ask for.
            reviews = either(reviews, step_.layout.lanes[lane].inside_cluster);
            list_lane(lane);
        }
        if (both(reviews, asked_lanes_ != 0)) list_holders();
        for (const auto& [minus_rank, lane] : ranked) serve(lane, reviews);
    }

private:
    static uint64_t bit_for(uint32_t number, bool is_set = true) {
        return uint64_t{one_if(is_set)} << (number % 64);
    }

    /// In order of rank.
    void list_lane(uint32_t lane) {
        auto& ranked = scratch_.ranked_lanes;
        ranked.emplace_back(-rank_of(step_.params, vehicles_, roads_.lanes[lane].first), lane);
        for (auto it = ranked.end() - 1; it != ranked.begin() && *it < it[-1]; --it) std::swap(*it, it[-1]);
    }

    void list_holders() {
        for (const Reservation& it : reservations_) {
            const uint32_t lane = vehicles_[it.slot].lane;
            const auto is_listed = [&](const auto& entry) { return entry.second == lane; };
            if (it.stage != Reservation::Stage::Entered &&
                std::ranges::none_of(scratch_.ranked_lanes, is_listed))
                list_lane(lane);
        }
    }

    void serve(uint32_t lane, bool reviews) {
        Slot slot = roads_.lanes[lane].first;
        for (; slot != kNobody; slot = vehicles_[slot].follower) {
            const bool is_settled =
                both(vehicles_.may(slot, Permit::Cleared), !vehicles_.may(slot, Permit::Calls), !reviews);
            if (is_settled) continue;
            if ((requesters_ & bit_for(slot)) != 0) drop_request(slot);
            if (vehicles_.is(slot, Flag::Leaves)) continue;
            LookAhead look(step_, roads_, reservations_, slot, scratch_);
            const bool is_cleared = look.run();
            if (look.is_contested()) roads_.to_arbitrate.add_cluster(step_.layout, cluster_);
            if (!is_cleared) break;
        }
        if ((asked_lanes_ & bit_for(lane)) != 0) withdraw_behind(lane, slot);
    }

    void drop_request(Slot slot) {
        std::erase_if(reservations_, [&](const Reservation& it) {
            return both(it.slot == slot, it.stage == Reservation::Stage::Requested);
        });
    }

    /// Those behind one who must wait have no use for the junction, and those who have left the lane none for
    /// what they asked from it.
    void withdraw_behind(uint32_t lane, Slot waiting) {
        for (size_t i = 0; i < reservations_.size(); ++i) {
            const Reservation it = reservations_[i];
            if (either(it.stage == Reservation::Stage::Entered, it.from != lane, it.slot == waiting))
                continue;
            const Vehicle& holder = vehicles_[it.slot];
            const bool is_behind = holder.lane == lane && waiting != kNobody &&
                                   vehicles_.position(it.slot) < vehicles_.position(waiting);
            const bool is_outdated =
                it.stage == Reservation::Stage::Requested && !vehicles_.has_asked(it.slot);
            if (!is_behind && !is_outdated) continue;
            const size_t before = reservations_.size();
            drop_request(it.slot);
            if (is_behind) LookAhead(step_, roads_, reservations_, it.slot, scratch_).withdraw();
            if (reservations_.size() < before) i = SIZE_MAX;  // and so from the start
        }
    }

    const Step& step_;
    Roads& roads_;
    Vehicles& vehicles_;
    uint32_t cluster_;
    std::vector<Reservation>& reservations_;
    Scratch& scratch_;
    // A bit, modulo 64, for each slot with a request and each lane with one or a reservation. They spare
    // searches.
    uint64_t requesters_ = 0;
    uint64_t asked_lanes_ = 0;
};

}  // namespace

void arbitrate(const Step& step, Roads& roads, Scratches& scratches) {
    const Vehicles& vehicles = roads.vehicles;
    const Layout& layout = step.layout;
    const auto lane_beyond = [&](Slot slot) { return layout.connectors[vehicles[slot].movement].to; };
    work_off(
        roads.to_arbitrate, layout, roads, scratches,
        [&](const Agenda::Item& item, Scratch& scratch) {
            Arbiter(step, roads, item.cluster, scratch).run(item.lanes, item.is_listed);
        },
        [&](uint32_t /*lane*/, Slot& slot) {
            while (vehicles.may(slot, Permit::Cleared)) slot = vehicles[slot].follower;
            if (vehicles[slot].movement == kNone) slot = kNobody;
            if (slot == kNobody) return;
            fetch_driver(vehicles, slot);
            fetch_link(vehicles, slot, Beyond);
            fetch_at(vehicles[slot].movement, layout.connectors, step.aspects);
        },
        [&](uint32_t /*lane*/, Slot slot) {
            if (slot != kNobody) fetch_at(lane_beyond(slot), layout.lanes, roads.lanes);
        },
        [&](uint32_t /*lane*/, Slot slot) {
            if (slot == kNobody) return;
            const uint32_t beyond = lane_beyond(slot);
            fetch_body(vehicles, roads.lanes[beyond].last);
            if (roads.lanes[beyond].shadows != 0) fetch_at(layout.lanes[beyond].cluster, roads.clusters);
        },
        [&](uint32_t /*lane*/, Slot slot) {
            if (slot == kNobody || roads.lanes[lane_beyond(slot)].shadows == 0) return;
            fetch_lines<2>(roads.clusters[layout.lanes[lane_beyond(slot)].cluster].changes.data());
        });
}

void cancel_reservations(const Step& step, Roads& roads, Slot slot) {
    if (is_over_line(step.layout, roads.vehicles, slot)) return;
    const LaneLayout& lane = step.layout.lanes[roads.vehicles[slot].lane];
    std::erase_if(roads.clusters[lane.cluster].reservations, [&](const Reservation& it) {
        return it.slot == slot && it.stage != Reservation::Stage::Entered;
    });
    stop_before_line(step, roads, slot);
    roads.to_arbitrate.add(lane);
}

}  // namespace throng::driving
