// Crossing takes two passes, so that each lane has one writer in each: the cluster at its end takes vehicles
// off it, and then the cluster at its start puts vehicles on.
#include <cstring>

#include "core/parallel.hpp"
#include "traffic/follow/lanes.hpp"
#include "traffic/follow/marks.hpp"
#include "traffic/junction/junction.hpp"
#include "traffic/junction/merging.hpp"
#include "traffic/junction/parting.hpp"
#include "traffic/lane_change/lane_change.hpp"
#include "traffic/lane_change/steering.hpp"
#include "traffic/state/fetch.hpp"

namespace throng::driving {
namespace {

/// The reservations of those who have not parted from the other ways out of their lanes.
using Partings = std::span<const Reservation* const>;

/// Of those that have left the lane, the rearmost.
void renew_tail(const Step& step, Roads& roads, Partings partings, uint32_t index) {
    LaneState& lane = roads.lanes[index];
    static constexpr Reservation kNoTail;
    const Reservation* tail = &kNoTail;
    float rearmost = kNowhere;
    for (const Reservation* it : partings) {
        const float rear = it->rear(roads.vehicles) + 2 * kNowhere * one_if(it->from != index);
        tail = rear < rearmost ? it : tail;
        rearmost = std::min(rear, rearmost);
    }
    lane.tail = tail->slot;
    lane.tail_line = tail->line;
    lane.tail_has_room = tail->has_room;
    for (Slot slot = lane.first; slot != kNobody; slot = roads.vehicles[slot].follower) {
        link_ahead(step.layout, roads, slot);
        if (roads.vehicles.position(slot) <= step.layout.lanes[index].length) return;
    }
}

/// Two that have left one lane for different ones still follow each other until their ways have parted.
void link_parting(const Layout& layout, Vehicles& vehicles, const Reservation& behind,
                  const Reservation& ahead) {
    const float front = behind.front(vehicles);
    if (ahead.slot == behind.slot || ahead.front(vehicles) <= front ||
        has_parted(layout, vehicles, ahead.slot, ahead.rear(vehicles), ahead.movement, behind.movement))
        return;
    const float gap = ahead.rear(vehicles) - front - parting_margin(layout, ahead.movement, behind.movement);
    if (gap >= vehicles.gap(behind.slot, Beside)) return;
    const uint8_t curvature =
        std::max(layout.connectors[ahead.movement].curvature, layout.connectors[behind.movement].curvature);
    vehicles.link(behind.slot, Beside, ahead.slot, gap,
                  std::max(kLeastGap, vehicles.gap_on_curve(behind.slot, ahead.slot, curvature)));
}

void link_partings(const Layout& layout, Vehicles& vehicles, Partings partings) {
    for (const Reservation* it : partings) {
        if (vehicles.links[Beside].leaders[it->slot] != kNobody) vehicles.unlink(it->slot, Beside);
    }
    for (const Reservation* behind : partings) {
        for (const Reservation* ahead : partings) {
            if (both(ahead->from == behind->from, ahead->movement != behind->movement))
                link_parting(layout, vehicles, *behind, *ahead);
        }
    }
}

class Crosser {
public:
    Crosser(const Step& step, const Navigation& navigation, Roads& roads, uint32_t cluster, Scratch& scratch)
        : step_(step),
          layout_(step.layout),
          navigation_(navigation),
          roads_(roads),
          vehicles_(roads.vehicles),
          cluster_(cluster),
          reservations_(roads.clusters[cluster].reservations),
          scratch_(scratch),
          crossed_before_(std::ssize(scratch.crossed)) {}

    void run(std::span<const uint32_t> lanes) {
        // Each reservation touches its lane at most twice.
        if (scratch_.lanes.size() < 2 * reservations_.size()) scratch_.lanes.resize(2 * reservations_.size());
        if (scratch_.partings.size() < reservations_.size()) scratch_.partings.resize(reservations_.size());
        for (const uint32_t lane : lanes) carry_from(lane);
        const Partings partings = release_cleared();
        link_partings(layout_, vehicles_, partings);
        for (const uint32_t lane : std::span(scratch_.lanes).first(touched_)) {
            renew_tail(step_, roads_, partings, lane);
            // Those who look across a short lane may now find other leaders.
            if (layout_.lanes[lane].inside_cluster) roads_.to_arbitrate.add_cluster(layout_, cluster_);
        }
    }

private:
    Reservation* pending_from(Slot slot, uint32_t lane) const {
        for (Reservation& it : reservations_) {
            if (it.slot == slot && it.is_pending() && it.from == lane) return &it;
        }
        return nullptr;
    }
    static bool is_grant(const Reservation* it) {
        return it != nullptr && it->stage == Reservation::Stage::Granted;
    }

    void carry_from(uint32_t lane) {
        for (Slot next = roads_.lanes[lane].first;
             next != kNobody && vehicles_.position(next) > layout_.lanes[lane].length;) {
            const Slot slot = std::exchange(next, vehicles_[next].follower);
            if (Reservation* const pending = pending_from(slot, lane); is_grant(pending))
                carry(slot, pending);
        }
    }

    void carry(Slot slot, Reservation* next) {
        Vehicle& vehicle = vehicles_[slot];
        leave_lane(roads_, slot);
        do {
            enter(slot, *next);
            next = layout_.lanes[vehicle.lane].inside_cluster ? pending_from(slot, vehicle.lane) : nullptr;
        } while (is_grant(next) && vehicles_.position(slot) > layout_.lanes[vehicle.lane].length);

        const Connector& via = layout_.connectors[vehicle.via];
        const float rear = vehicles_.rear(slot) + via.length - kSurelyPast;
        vehicles_.set(slot, Flag::Changing | Flag::Courteous | Flag::MovesUp | Flag::Evades | Flag::Looks,
                      false);
        vehicles_.set(slot, Flag::InJunction, true);
        vehicles_.set(slot, Flag::Parting, rear < via.parts_at);
        vehicles_.unlink(slot, Beside);
        vehicles_.statuses[slot] &= ~Status::HadRoom;
        vehicles_.permits[slot] &= ~(Permit::Reserved | Permit::Cleared | Permit::HasRoom);
        vehicles_.permits[slot] |=
            (next != nullptr ? Permit::Reserved : 0) | (is_grant(next) ? Permit::Cleared : 0);
        vehicle.movement = next != nullptr ? next->movement : kNone;
        choose_way_on(step_, navigation_, vehicles_, slot, scratch_);
        renew_speeds(step_, roads_, slot);
        if (next == nullptr) stop_before_line(step_, roads_, slot);
        if (vehicles_.is(slot, Flag::Leaves) && !vehicles_.is(slot, Flag::Stops) &&
            vehicles_.position(slot) >= end_position(step_, vehicles_, slot))
            scratch_.events.push_back({slot, Event::Kind::Left});
        line_up(slot);
    }

    /// Those who enter one lane in one step do so in the order of their places: one who has waited inside
    /// the junction may be far ahead of one who is only now crossing its line.
    void line_up(Slot slot) {
        std::vector<Slot>& crossed = scratch_.crossed;
        const auto is_behind = [&](Slot other) {
            return vehicles_[other].lane == vehicles_[slot].lane &&
                   vehicles_.position(other) < vehicles_.position(slot);
        };
        crossed.insert(std::find_if(crossed.begin() + crossed_before_, crossed.end(), is_behind), slot);
    }

    /// Takes the vehicle over one stop line.
    void enter(Slot slot, Reservation& grant) {
        constexpr uint32_t kByte = 8;
        const Connector& connector = layout_.connectors[grant.movement];
        const LaneLayout& from = layout_.lanes[connector.from];
        Vehicle& vehicle = vehicles_[slot];
        grant.stage = Reservation::Stage::Entered;
        grant.parting = true;
        grant.line = vehicle.origin + from.length;
        scratch_.lanes[touched_++] = connector.from;

        TripInfo& trip = vehicles_.trip(slot);
        trip.distance += from.length + connector.length;
        trip.ideal_seconds += from.length / vehicles_.free_speed(slot, from.limit) +
                              connector.length / vehicles_.free_speed(slot, connector.limit);
        trip.trail = trip.trail << kByte | (vehicle.via == kNone ? 0 : layout_.connectors[vehicle.via].entry);
        ++vehicles_.route(slot).index;
        vehicle.origin = grant.line + connector.length;
        vehicle.lane = connector.to;
        vehicle.via = grant.movement;
        if (vehicle.unsettled > 0 && !layout_.lanes[connector.to].inside_cluster) --vehicle.unsettled;
    }

    /// Returns those that are left and parting. What each reservation is cannot be guessed, so it takes no
    /// branch.
    Partings release_cleared() {
        Reservation* kept = reservations_.data();
        size_t partings = 0;
        for (const Reservation& it : reservations_) {
            const Connector& connector = layout_.connectors[it.movement];
            const float rear = it.rear(vehicles_);
            const bool stays = either(it.stage != Reservation::Stage::Entered, rear < connector.length);
            const bool parting = both(it.parting, rear < connector.parts_at);
            scratch_.lanes[touched_] = it.from;
            touched_ += one_if(it.parting != parting);
            std::memmove(kept, &it, sizeof it);  // an assignment copies in overlapping parts, which stall
            kept->parting = parting;
            scratch_.partings[partings] = kept;
            partings += one_if(parting) & one_if(stays);
            kept += one_if(stays);
        }
        reservations_.erase(reservations_.begin() + (kept - reservations_.data()), reservations_.end());
        return {scratch_.partings.data(), partings};
    }

    const Step& step_;
    const Layout& layout_;
    const Navigation& navigation_;
    Roads& roads_;
    Vehicles& vehicles_;
    uint32_t cluster_;
    std::vector<Reservation>& reservations_;
    Scratch& scratch_;
    ptrdiff_t crossed_before_;  ///< of Scratch::crossed: those of other clusters
    size_t touched_ = 0;        ///< of Scratch::lanes: those whose tails have changed
};

/// The vehicle becomes the last of its lane, unless some there let it pass, and so the leader of all who have
/// been let toward that.
void arrive(const Step& step, Roads& roads, Slot slot) {
    Vehicles& vehicles = roads.vehicles;
    const uint32_t lane = vehicles[slot].lane;
    const LaneLayout& layout = step.layout.lanes[lane];
    const Slot leader = last_ahead_of(step.layout, roads, slot, vehicles[slot].via);
    const Slot passed = leader != kNobody ? vehicles[leader].follower : roads.lanes[lane].first;
    join_lane(roads, slot, lane, leader, passed);
    link_ahead(step.layout, roads, slot);
    if (passed != kNobody) link_ahead(step.layout, roads, passed);
    ask_in_time(step, roads, slot);
    pick_shorter_queue(step, roads, slot);
    if (layout.inside_cluster || passed != kNobody) {
        roads.to_arbitrate.add_cluster(step.layout, layout.upstream);
        return;
    }
    for (const Reservation& it : roads.clusters[layout.upstream].reservations) {
        if (either(it.to != lane, it.stage != Reservation::Stage::Granted)) continue;
        const Connector& connector = step.layout.connectors[it.movement];
        if (step.layout.lanes[connector.from].inside_cluster) continue;  // it is reviewed
        const float gap = it.line + connector.length + vehicles.rear(slot) - vehicles.odometers[it.slot] -
                          margin_behind(step.layout, vehicles, it.slot, it.movement, slot);
        const uint8_t curvature = step.layout.connectors[vehicles[slot].via].curvature;
        link_beyond(vehicles, it.slot, slot, gap,
                    std::max({connector.curvature, layout.curvature, curvature}));
    }
}

}  // namespace

void cross_junctions(const Step& step, const Navigation& navigation, Roads& roads, Scratches& scratches) {
    constexpr size_t kCrossingsWorthTasks = 8;
    const Vehicles& vehicles = roads.vehicles;
    const Layout& layout = step.layout;
    const auto lane_beyond = [&](Slot slot) { return layout.connectors[vehicles[slot].movement].to; };
    const auto wanders_on = [&](Slot slot) { return vehicles.route(slot).onward().size() == 1; };
    work_off(
        roads.to_cross, layout, roads, scratches,
        [&](const Agenda::Item& item, Scratch& scratch) {
            Crosser(step, navigation, roads, item.cluster, scratch).run(item.lanes);
        },
        kBeyondOwnCache,
        [&](uint32_t /*lane*/, Slot& slot) {
            if (vehicles[slot].movement == kNone) slot = kNobody;
            if (slot == kNobody) return;
            fetch_at(vehicles[slot].trip, vehicles.routes, vehicles.trips);
            fetch_at(vehicles[slot].movement, layout.connectors);
            fetch_body(vehicles, vehicles[slot].follower);
            fetch_driver(vehicles, slot);
            for (const LinkKind kind : {Ahead, Beyond, Beside}) fetch_link(vehicles, slot, kind);
        },
        [&](uint32_t /*lane*/, Slot slot) {
            if (slot == kNobody) return;
            fetch_at(lane_beyond(slot), layout.lanes, roads.lanes);
            fetch_at(vehicles.route(slot).index + 2, vehicles.route(slot).roads());
        },
        [&](const Agenda::Item& item) { fetch_holders(layout, roads, item.cluster); },
        [&](uint32_t /*lane*/, Slot slot) {
            if (slot == kNobody) return;
            const IndexRange movements = layout.lanes[lane_beyond(slot)].movements;
            fetch_lines<2>(layout.connectors.data() + movements.first);
            fetch_body(vehicles, roads.lanes[lane_beyond(slot)].last);
            if (wanders_on(slot)) fetch_turns(step, navigation, lane_beyond(slot));
        },
        [&](uint32_t /*lane*/, Slot slot) {
            if (slot != kNobody && wanders_on(slot)) fetch_roads_after(step, navigation, lane_beyond(slot));
        });
    size_t crossed = 0;
    for (const Scratch& scratch : scratches) crossed += scratch.crossed.size();
    roads.misplaced += crossed;
    // All who enter one lane are in one list, in the order in which their cluster took them.
    const auto arrive_all = [&](size_t begin, size_t end) {
        for (Scratch& scratch : std::span(scratches).subspan(begin, end - begin)) {
            for (const Slot slot : scratch.crossed) arrive(step, roads, slot);
            scratch.crossed.clear();
        }
    };
    if (crossed < kCrossingsWorthTasks || roads.districts.firsts().size() < kLeastShared) {
        arrive_all(0, scratches.size());
    } else {
        parallel_shares(scratches.size(), 1, arrive_all);
    }
}

void renew_tails(const Step& step, Roads& roads, uint32_t cluster) {
    std::vector<const Reservation*> partings;
    for (const Reservation& it : roads.clusters[cluster].reservations) {
        if (it.parting) partings.push_back(&it);
    }
    for (const Approach& approach : step.layout.approaches_of(cluster))
        renew_tail(step, roads, partings, approach.lane);
    link_partings(step.layout, roads.vehicles, partings);
}

void vacate_junctions(const Step& step, Roads& roads, Slot slot) {
    const LaneLayout& lane = step.layout.lanes[roads.vehicles[slot].lane];
    for (const uint32_t cluster : {lane.upstream, lane.cluster}) {
        if (std::erase_if(roads.clusters[cluster].reservations,
                          [&](const Reservation& it) { return it.slot == slot; }) == 0)
            continue;
        renew_tails(step, roads, cluster);
        roads.to_arbitrate.add_cluster(step.layout, cluster);
    }
}

}  // namespace throng::driving
