// Checks on restored traffic. Each follows only the indices that have been checked before it.
#include "core/validate.hpp"

#include "traffic/lane_change/steering.hpp"
#include "traffic/state/state.hpp"

namespace throng::driving {
namespace {

constexpr Expect kVehicle("a vehicle");
constexpr Expect kTraffic("the traffic");
constexpr double kFurthestMark = 2.0 * kNowhere;
constexpr double kFastestSaved = 1e5;  // m/s

void validate_by_road(const State& state) {
    const size_t roads = state.is_set_up ? state.network().roads.size() : 0;
    const Navigation& navigation = state.navigation;
    kTraffic.that(state.conditions.roads.size() == roads && navigation.history.size() == roads &&
                  navigation.delays.size() == roads);
    kTraffic.within(0, kBarredDelay, navigation.mean_delay);
    for (size_t road = 0; road < roads; ++road) {
        const RoadCondition& condition = state.conditions.roads[road];
        const RoadHistory& history = navigation.history[road];
        kTraffic.flag(condition.closed, condition.blocked);
        kTraffic.that(condition.limit == 0 || (condition.limit >= 0.5F && condition.limit <= 100));
        kTraffic.within(0, 1e20, history.seconds, history.metres, navigation.delays[road]);
        kTraffic.up_to(1e20, history.counted.vehicle_seconds, history.counted.vehicle_metres);
    }
}

void validate_controls(const State& state) {
    const RoadNetwork& network = state.network();
    for (const SetJunction& set : state.signals.switches) {
        kTraffic.below(state.is_set_up ? network.junctions.size() : 0, set.junction);
        kTraffic.below(kJunctionControlNames.size(), set.control);
        kTraffic.flag(set.timing.actuated);
        kTraffic.within(0, 600, set.timing.green, set.timing.amber, set.timing.all_red);
    }
    for (const SignalClock& clock : state.signals.clocks)
        kTraffic.within(-kFar, 10 * kLatestSaved, clock.began, clock.review);
    for (const size_t size : {state.crossings.open.size(), state.crossings.walkers_waited.size()})
        kTraffic.that(size == 0 || (state.is_set_up && size == network.crossings.size()));
    for (const float seconds : state.crossings.walkers_waited) kTraffic.within(0, kLatestSaved, seconds);
}

void validate_incidents(const Incidents& incidents, size_t ids) {
    validate_each(incidents.crashes);
    validate_each(incidents.emissions);
    kTraffic.each_below(ids, incidents.sirens);
    for (const Accident& accident : incidents.accidents) {
        kTraffic.within(0, kLatestSaved, accident.time);
        kTraffic.below_or_none(ids, accident.rescue);
    }
    for (const Knock& knock : incidents.knocks) {
        kVehicle.up_to(10, knock.offset, knock.yaw, knock.slid);
        kVehicle.within(0, kLatestSaved, knock.driven, knock.age);
    }
    for (const Listener& listener : incidents.listeners) kVehicle.up_to(10 * kLatestSaved, listener.until);
}

class RoadsValidator {
public:
    explicit RoadsValidator(const State& state)
        : state_(state), layout_(state.layout), roads_(state.roads), vehicles_(state.roads.vehicles) {}

    void run() const {
        kTraffic.that(roads_.lanes.size() == layout_.lanes.size() &&
                      roads_.clusters.size() == layout_.cluster_count());
        for (const Agenda* agenda : {&roads_.to_change, &roads_.to_arbitrate, &roads_.to_cross})
            kTraffic.that(agenda->suits(layout_));
        kTraffic.within(0, kLatestSaved, roads_.clock, roads_.sorted_at);
        kTraffic.that((vehicles_.used > 0) == state_.is_set_up &&
                      vehicles_.routes.size() == vehicles_.trips.size() &&
                      vehicles_.departs.size() == vehicles_.trips.size());
        kTraffic.each_below(vehicles_.used, roads_.heirs);
        kTraffic.each_below(layout_.cluster_count(), roads_.passings);
        for (Slot slot = 0; slot < vehicles_.records.size(); ++slot) check_slot(slot);
        check_trips();
        size_t listed = 0;
        for (uint32_t lane = 0; lane < roads_.lanes.size(); ++lane) listed += check_lane(lane);
        check_aside();
        for_each_off_lane(roads_, [&](Slot slot) {
            kVehicle.that(vehicles_[slot].follower == kNobody && !vehicles_.may(slot, Permit::Reserved));
            ++listed;
        });
        check_whereabouts(listed);
        for (uint32_t cluster = 0; cluster < roads_.clusters.size(); ++cluster) check_cluster(cluster);
    }

private:
    bool drives(Slot slot) const { return slot < vehicles_.used && !vehicles_.is(slot, Flag::Absent); }

    void check_slot(Slot slot) const {
        const Vehicle& vehicle = vehicles_[slot];
        kVehicle.up_to(kFurthestMark, vehicles_.odometers[slot], vehicles_.stop_marks[slot],
                       vehicles_.slow_marks[slot], vehicles_.triggers[slot], vehicle.origin);
        kVehicle.within(0, kFastestSaved, vehicles_.speeds[slot]);
        kVehicle.within(0, kLatestSaved, vehicles_.stood[slot]);
        kVehicle.within(1e-9, 1e9, vehicles_.wanted_speeds[slot], vehicles_.max_velocities[slot],
                        vehicles_.time_gaps[slot], vehicles_.stop_distances[slot],
                        vehicles_.accelerations[slot], vehicles_.decelerations[slot], vehicle.speed_factor());
        kVehicle.below(kHoldTexts.size(), vehicles_.hold(slot), vehicles_.stop_reason(slot));
        kVehicle.below(vehicles_.used, vehicle.leader, vehicle.follower);
        for (const Links& links : vehicles_.links) {
            kVehicle.below(vehicles_.used, links.leaders[slot]);
            kVehicle.up_to(kFurthestMark, links.offsets[slot]);
        }
        if (vehicles_.is(slot, Flag::Absent)) {
            constexpr uint32_t kOnRoad =
                Flag::InJunction | Flag::Changing | Flag::Stops | Flag::Leaves | Flag::Gridlocked;
            kVehicle.that(vehicle.lane == kNone && vehicle.movement == kNone && vehicle.via == kNone &&
                          !vehicles_.is(slot, kOnRoad) && vehicles_.permits[slot] == 0 &&
                          vehicle.follower == kNobody);
        }
        if (vehicle.trip == kNone) {
            kVehicle.that(vehicles_.flags[slot] == Flag::Absent);
            return;
        }
        kVehicle.that(slot != kNobody && slot < vehicles_.used && vehicle.trip < vehicles_.trips.size());
        kVehicle.within(1e-6, 1e6, vehicle.length);
        check_trip(slot);
        if (drives(slot)) check_place(slot);
    }

    void check_trip(Slot slot) const {
        const TripInfo& trip = vehicles_.trip(slot);
        const Route& route = vehicles_.route(slot);
        const Timetable timetable = vehicles_.timetable(slot);
        kVehicle.that(trip.id < vehicles_.slot_of.size() && vehicles_.slot_of[trip.id] == slot);
        kVehicle.kind(trip.kind, TripKind::Strays);
        kVehicle.below(kVehicleKindNames.size(), trip.vehicle_kind);
        kVehicle.up_to(1e20, vehicles_.depart(slot), trip.distance, trip.ideal_seconds, trip.waiting,
                       timetable.depart_delay, timetable.depart_position, timetable.depart_speed,
                       timetable.stop_seconds, timetable.top_speed);

        kVehicle.each_below(layout_.road_lanes.size(), route.roads());
        kVehicle.below(route.size(), uint32_t{route.index});
        kVehicle.below_or_none(state_.setup.departures.size(), timetable.departure);
        kVehicle.below_or_none(state_.setup.types.size(), timetable.type);
        kVehicle.that(timetable.next_stop == kNone || timetable.departure != kNone);
        kVehicle.that(drives(slot)
                          ? trip.depart_lane < layout_.lanes.size()
                          : !is_kept(trip.kind) && vehicles_[slot].trip < vehicles_.timetables.size());
    }

    void check_place(Slot slot) const {
        const Vehicle& vehicle = vehicles_[slot];
        kVehicle.below(layout_.lanes.size(), vehicle.lane);
        kVehicle.up_to(kFurthestSaved, vehicles_.odometers[slot], vehicle.origin);
        const LaneLayout& lane = layout_.lanes[vehicle.lane];
        kVehicle.that(vehicle.movement == kNone ? !vehicles_.may(slot, Permit::Reserved | Permit::Cleared)
                                                : lane.movements.contains(vehicle.movement) &&
                                                      !vehicles_.route(slot).is_on_last_road());
        kVehicle.that(vehicle.via == kNone ? !vehicles_.is(slot, Flag::InJunction)
                                           : vehicle.via < layout_.connectors.size() &&
                                                 layout_.connectors[vehicle.via].to == vehicle.lane);
        kVehicle.that(layout_.road_lanes[lane.road].contains(vehicle.lane + vehicle.shift));
        kVehicle.that(!vehicles_.is(slot, Flag::Stops) ||
                      next_stop_of(state_.setup, vehicles_, slot) != nullptr);
    }

    void check_trips() const {
        for (uint32_t id = 0; id < vehicles_.slot_of.size(); ++id) {
            const Slot slot = vehicles_.slot_of[id];
            kVehicle.that(slot == kNobody || (slot < vehicles_.used && vehicles_[slot].trip != kNone &&
                                              vehicles_.trip(slot).id == id));
        }
        std::vector<bool> is_free(vehicles_.trips.size());
        for (const uint32_t trip : vehicles_.free_trips) {
            kVehicle.that(trip < is_free.size() && !is_free[trip] && vehicles_.trips[trip].id == kNone &&
                          vehicles_.routes[trip].empty());
            is_free[trip] = true;
        }
        for (uint32_t trip = 0; trip < vehicles_.timetables.size(); ++trip) {
            const Timetable& it = vehicles_.timetables[trip];
            kVehicle.that(trip < is_free.size() &&
                          (!is_free[trip] || (it.departure & it.type & it.next_stop) == kNone));
        }
    }

    /// Returns how many are in its list.
    size_t check_lane(uint32_t index) const {
        const LaneState& lane = roads_.lanes[index];
        kTraffic.that(lane.tail == kNobody || drives(lane.tail));
        kTraffic.up_to(kFurthestMark, lane.tail_line);
        kTraffic.flag(lane.tail_has_room);
        kTraffic.up_to(1e20, lane.totals.vehicle_seconds, lane.totals.vehicle_metres);
        Slot leader = kNobody;
        size_t count = 0;
        for (Slot slot = lane.first; slot != kNobody;
             leader = std::exchange(slot, vehicles_[slot].follower), ++count)
            kVehicle.that(drives(slot) && vehicles_[slot].lane == index && vehicles_[slot].leader == leader);
        kTraffic.that(lane.last == leader && lane.count == count);
        return count;
    }

    void check_aside() const {
        kTraffic.that(std::ranges::adjacent_find(roads_.aside, std::greater_equal{}, &Aside::id) ==
                      roads_.aside.end());
        for (const Aside& it : roads_.aside) {
            kVehicle.below(layout_.lanes.size(), it.lane);
            kVehicle.below_or_none(layout_.lanes.size(), it.oncoming);
            kVehicle.up_to(kFurthestSaved, it.out.begin, it.out.end, it.back.begin, it.back.end, it.offset,
                           it.mirror);
            const Slot slot = vehicles_.with_id(it.id);
            kVehicle.that(it.out.begin < it.out.end && it.back.begin < it.back.end &&
                          (slot == kNobody || !is_off_lane(roads_, slot) || vehicles_[slot].lane == it.lane));
        }
    }

    /// Each vehicle drives or waits, and is listed once as such.
    void check_whereabouts(size_t listed) const {
        std::vector<Slot> waiting;
        size_t driving = 0;
        for (Slot slot = 0; slot < vehicles_.used; ++slot) {
            driving += drives(slot) ? 1 : 0;
            if (!drives(slot) && vehicles_[slot].trip != kNone) waiting.push_back(slot);
        }
        std::vector<Slot> sorted = state_.demand.waiting;
        std::ranges::sort(sorted);
        kTraffic.that(driving == listed && driving == state_.demand.counts.running && sorted == waiting);
    }

    void check_cluster(uint32_t index) const {
        const ClusterState& cluster = roads_.clusters[index];
        for (const Reservation& it : cluster.reservations) {
            kVehicle.that(drives(it.slot) && it.movement < layout_.connectors.size() &&
                          it.waits_for < vehicles_.used);
            const Connector& connector = layout_.connectors[it.movement];
            kVehicle.that(it.from == connector.from && it.to == connector.to);
            kVehicle.kind(it.stage, Reservation::Stage::Entered);
            kVehicle.flag(it.opens_leg, it.passes, it.has_room, it.keeps_way, it.parting);
            kVehicle.up_to(kFurthestMark, it.line, it.room);
            const LaneLayout& lane = layout_.lanes[vehicles_[it.slot].lane];
            kVehicle.that(layout_.lanes[it.from].cluster == index &&
                          (it.stage == Reservation::Stage::Entered ? lane.upstream : lane.cluster) == index);
            // Each leads onto one more road of its route.
            const auto is_pending = [&](const Reservation& other) {
                return other.slot == it.slot && other.is_pending();
            };
            kVehicle.that(std::ranges::count_if(cluster.reservations, is_pending) <=
                          std::ssize(vehicles_.route(it.slot).onward()));
        }
        for (const LaneChange& change : cluster.changes) {
            kVehicle.that(drives(change.slot) && change.into < layout_.lanes.size());
            const LaneLayout& into = layout_.lanes[change.into];
            const LaneLayout& lane = layout_.lanes[vehicles_[change.slot].lane];
            kVehicle.that(into.cluster == index && layout_.road_lanes[into.road].contains(change.from) &&
                          (lane.cluster == index || lane.upstream == index));
            kVehicle.up_to(kFurthestMark, change.origin, change.start, change.end);
            kVehicle.that(change.end - change.start >= 1);
        }
    }

    const State& state_;
    const Layout& layout_;
    const Roads& roads_;
    const Vehicles& vehicles_;
};

}  // namespace

void validate_settings(const State& state) {
    kTraffic.flag(state.is_set_up, state.is_stale);
    kTraffic.within(0, 2, state.dt);
    validate_by_road(state);
    validate_controls(state);
    validate_incidents(state.incidents, state.roads.vehicles.slot_of.size());
    kTraffic.that(state.demand.next_single <= state.demand.singles.size());
    for (const auto* list : {&state.demand.singles, &state.demand.due}) {
        for (const DueDeparture& due : *list) {
            kTraffic.below(state.is_set_up ? state.setup.departures.size() : 0, due.departure);
            kTraffic.within(0, kFar, due.time);
        }
    }
    for (const Edit& edit : state.demand.edits) {
        kVehicle.within(1e-7, 1e7, edit.max_velocity, edit.braking_span, edit.stop_distance, edit.length,
                        edit.acceleration);
        kVehicle.up_to(1000, edit.speed_offset);
    }
}

void validate_roads(const State& state) {
    RoadsValidator(state).run();
}

}  // namespace throng::driving
