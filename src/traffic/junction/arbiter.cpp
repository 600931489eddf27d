// The arbiter of a cluster serves its lanes in order of rank, and each lane from the front.
#include "traffic/junction/look_ahead.hpp"
#include "traffic/junction/parting.hpp"
#include "traffic/state/fetch.hpp"

namespace throng::driving {
namespace {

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
        ranked.emplace_back(-rank_of(step_, vehicles_, roads_.lanes[lane].first), lane);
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
        Slot waiting = serve_from(roads_.lanes[lane].first, kNobody, reviews);
        if (vehicles_.may(waiting, Permit::Reserved)) {
            waiting = fill_junction(waiting);
            const Slot next = vehicles_[waiting].follower;
            if (can_pass_inside(step_.layout, vehicles_, next, waiting))
                waiting = serve_from(next, waiting, reviews);
        }
        if ((asked_lanes_ & bit_for(lane)) != 0) withdraw_behind(lane, waiting);
    }

    /// Returns the first who must wait. They pass `inside`, unless that is kNobody.
    Slot serve_from(Slot slot, Slot inside, bool reviews) {
        for (; slot != kNobody; slot = vehicles_[slot].follower) {
            const bool is_settled =
                both(vehicles_.may(slot, Permit::Cleared), !vehicles_.may(slot, Permit::Calls), !reviews);
            if (is_settled) continue;
            if (inside != kNobody && !can_pass_inside(step_.layout, vehicles_, slot, inside))
                return vehicles_[slot].leader;
            if ((requesters_ & bit_for(slot)) != 0) drop_request(slot);
            if (vehicles_.is(slot, Flag::Leaves)) continue;
            LookAhead look(step_, roads_, reservations_, slot, scratch_);
            const bool is_cleared = look.run();
            if (look.is_contested()) roads_.to_arbitrate.add_cluster(step_.layout, cluster_);
            relink_at_line(step_.layout, roads_, slot);
            if (!is_cleared) break;
        }
        return slot;
    }

    /// Lets those who turn the same way queue behind one who waits inside the junction. Returns the last.
    Slot fill_junction(Slot slot) {
        const auto waits_inside = [&](const Reservation& it) { return it.slot == slot && it.inside != 0; };
        if (std::ranges::none_of(reservations_, waits_inside)) return slot;
        for (float taken = 0;; slot = vehicles_[slot].follower) {
            const Slot next = vehicles_[slot].follower;
            if (next == kNobody || vehicles_[next].movement != vehicles_[slot].movement) return slot;
            taken += vehicles_[slot].length + vehicles_.curve_gap(next);
            if (!LookAhead(step_, roads_, reservations_, next, scratch_).queue_inside(taken)) return slot;
        }
    }

    void drop_request(Slot slot) {
        std::erase_if(reservations_, [&](const Reservation& it) {
            return both(it.slot == slot, it.stage == Reservation::Stage::Requested);
        });
    }

    /// Those behind one who must wait, and whom they cannot pass, have no use for the junction, and those who
    /// have left the lane none for what they asked from it.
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
        kBeyondSharedCache,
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
        [&](const Agenda::Item& item) { fetch_holders(layout, roads, item.cluster); },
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
