#include "traffic/validate.hpp"

#include "core/validate.hpp"
#include "traffic/drive/stages.hpp"

namespace throng::driving {
namespace {

constexpr Expect kVehicle("a vehicle");
constexpr Expect kTraffic("the traffic");
constexpr double kLongestSaved = 1e9;  // m
constexpr double kFastestSaved = 1e5;  // m/s

/// Of a place that may be out of sight.
float finite_part(float place) {
    return std::abs(place) == kFar ? 0 : place;
}

void validate_set(const ActiveSet& set, size_t size) {
    ActiveSet empty;
    empty.reset(size);
    kTraffic.that(set.capacity() == empty.capacity());
    set.for_each([&](uint32_t member) { kTraffic.below(size, member); });
}

/// In the order of its methods, each of which follows only the indices that have been checked before.
class StateValidator {
public:
    explicit StateValidator(const State& state)
        : state_(state),
          fleet_(state.fleet),
          network_(state.network()),
          lanes_(state.lanes.size()),
          slots_(state.fleet.progress.size()) {}

    void run() const {
        check_sizes();
        for (uint32_t slot = 0; slot < slots_; ++slot) check_slot(slot);
        for (uint32_t lane = 0; lane < lanes_; ++lane) check_lane(lane);
        check_whereabouts();
        for (uint32_t road = 0; road < state_.roads.size(); ++road) check_road(road);
        for (const std::vector<Passage>& passages : state_.passages) {
            for (const Passage& passage : passages) check_passage(passage);
        }
        check_schedules();
        check_incidents();
    }

private:
    void check_sizes() const {
        kTraffic.flag(state_.awake);
        const size_t lanes = state_.awake ? network_.lanes.size() : 0;
        const size_t roads = state_.awake ? network_.roads.size() : 0;
        kTraffic.that(lanes_ == lanes && state_.entries.size() == lanes && state_.calls.size() == lanes);
        kTraffic.that(state_.roads.size() == roads && state_.history.size() == roads &&
                      state_.delays.size() == roads);
        kTraffic.that(fleet_.papers.size() == slots_ && fleet_.changes.size() == slots_ &&
                      fleet_.routes.size() == slots_);
        kTraffic.that(state_.awake ||
                      (slots_ == 0 && state_.passages.empty() && state_.open_crossings.empty()));
        kTraffic.that(state_.open_crossings.empty() ||
                      state_.open_crossings.size() == network_.crossings.size());
        kTraffic.within(0, 2, state_.dt);
        kTraffic.each_below(roads, state_.closed_roads);
        kTraffic.each_below(roads, state_.blocked_roads);
        validate_set(state_.busy_roads, roads);
        for (uint32_t id = 0; id < fleet_.slot_of.size(); ++id) {
            const uint32_t slot = fleet_.slot_of[id];
            kVehicle.that(slot == kNone || (slot < slots_ && fleet_.progress[slot].id == id));
        }
    }

    void check_slot(uint32_t slot) const {
        const Progress& progress = fleet_.progress[slot];
        const Papers& papers = fleet_.papers[slot];
        const LaneChange& change = fleet_.changes[slot];
        kVehicle.kind(progress.errand, Errand::Strays);
        kVehicle.below_or_none(lanes_, progress.lane, progress.changed_into, papers.depart_lane, change.from);
        for (const uint32_t movement : progress.trail)
            kVehicle.below_or_none(network_.movements.size(), movement);
        kVehicle.up_to(1e20, progress.distance, progress.ideal_seconds, progress.waiting,
                       progress.next_review, finite_part(progress.end_position), papers.depart,
                       papers.depart_delay, papers.arrival_speed);
        kVehicle.below_or_none(state_.setup.departures.size(), papers.departure);
        kVehicle.below_or_none(state_.setup.types.size(), papers.type);
        kVehicle.that(progress.next_stop == kNoStop || papers.departure != kNone);
        kVehicle.below(kVehicleKindNames.size(), papers.kind);
        kVehicle.flag(papers.large);
        kVehicle.within(0, 2000, papers.width);
        kVehicle.up_to(kLongestSaved, change.start, change.run);
        kVehicle.that(progress.changed_into == kNone || (change.from != kNone && change.run >= 1));
        kVehicle.each_below(network_.roads.size(), fleet_.routes[slot]);
        if (progress.errand == Errand::None) {
            kVehicle.that(progress.id == kNone && progress.lane == kNone);
            return;
        }
        kVehicle.that(progress.id < fleet_.slot_of.size() && fleet_.slot_of[progress.id] == slot);
        kVehicle.within(1, kAllClasses, progress.access);
        kVehicle.below(fleet_.routes[slot].size(), progress.index);
        kVehicle.that(progress.lane == kNone ? !is_kept(progress.errand) : papers.depart_lane != kNone);
    }

    void check_lane(uint32_t index) const {
        const LaneState& lane = state_.lanes[index];
        kTraffic.below_or_none(slots_, lane.tail.slot, lane.waits_for);
        kTraffic.below_or_none(lanes_, lane.wants);
        kTraffic.kind(lane.refusal, Refusal::Other);
        const Entry& entry = state_.entries[index];
        kTraffic.up_to(kLongestSaved, finite_part(lane.tail.position), finite_part(entry.position),
                       entry.reserved);
        kTraffic.within(0, kFastestSaved, lane.tail.speed, entry.speed);
        kTraffic.within(0, kLatestSaved, lane.denied);
        const uint32_t called = state_.calls[index].movement;
        kTraffic.below_or_none(network_.movements.size(), called);
        for (const Mover& mover : lane.movers) check_mover(index, mover);
    }

    void check_mover(uint32_t lane, const Mover& mover) const {
        kVehicle.below(slots_, mover.slot);
        kVehicle.up_to(kLongestSaved, mover.position, finite_part(mover.barrier));
        kVehicle.within(0, kFastestSaved, mover.speed);
        kVehicle.within(1e-6, 1e6, mover.length, mover.stop_distance, mover.time_gap, mover.max_velocity,
                        mover.speed_factor, mover.acceleration, mover.deceleration);
        kVehicle.up_to(kFastestSaved, mover.speed_offset);
        kVehicle.within(0, kLatestSaved, mover.stood);
        kVehicle.below(kHoldTexts.size(), mover.hold, mover.barrier_hold);
        if (mover.is(Mover::Shadow)) {
            kVehicle.that(mover.movement == kNone && !mover.is(Mover::Stops | Mover::Cleared));
            kVehicle.that(network_.roads[network_.lanes[lane].road].lanes.contains(lane + mover.shift));
            return;
        }
        const Progress& progress = fleet_.progress[mover.slot];
        kVehicle.that(progress.lane == lane);
        kVehicle.that(!mover.is(Mover::Changing) || progress.changed_into == lane);
        kVehicle.that(
            !mover.is(Mover::Stops) ||
            (progress.next_stop != kNoStop &&
             progress.next_stop < state_.setup.departures[fleet_.papers[mover.slot].departure].stops.size()));
        if (mover.movement == kNone) return;
        kVehicle.that(network_.lanes[lane].movements.contains(mover.movement));
        kVehicle.below(fleet_.routes[mover.slot].size(), progress.index + 1);
    }

    /// Each slot is free, waits or drives, and is listed once as such.
    void check_whereabouts() const {
        std::vector<uint32_t> listings(slots_);
        const auto note = [&](const std::vector<uint32_t>& slots, bool free) {
            kVehicle.each_below(slots_, slots);
            for (const uint32_t slot : slots) {
                const Progress& progress = fleet_.progress[slot];
                kVehicle.that(progress.lane == kNone && (progress.errand == Errand::None) == free);
                ++listings[slot];
            }
        };
        note(fleet_.free_slots, true);
        note(state_.waiting, false);
        for (const LaneState& lane : state_.lanes) {
            for (const Mover& mover : lane.movers) listings[mover.slot] += mover.is(Mover::Shadow) ? 0 : 1;
        }
        for (const uint32_t count : listings) kVehicle.that(count == 1);
    }

    void check_road(uint32_t index) const {
        const RoadState& road = state_.roads[index];
        const RoadHistory& history = state_.history[index];
        const IndexRange lanes = network_.roads[index].lanes;
        kTraffic.that(road.lanes.first == lanes.first && road.lanes.count == lanes.count);
        kTraffic.flag(road.closed, road.blocked);
        kTraffic.that(road.limit == 0 || (road.limit >= 0.5F && road.limit <= 100));
        kTraffic.within(0, 1e20, history.seconds, history.metres, state_.delays[index]);
        kTraffic.within(0, road.totals.vehicle_seconds, history.counted.vehicle_seconds);
        kTraffic.within(0, road.totals.vehicle_metres, history.counted.vehicle_metres);
        kTraffic.within(0, 1e20, road.totals.vehicle_seconds, road.totals.vehicle_metres);
    }

    void check_passage(const Passage& passage) const {
        kVehicle.below(slots_, passage.slot);
        kVehicle.below(network_.movements.size(), passage.movement);
        kVehicle.kind(passage.stage, Passage::Stage::Inside);
        kVehicle.that(!passage.inside() || passage.lane < lanes_);
        kVehicle.up_to(kLongestSaved, passage.offset, passage.front, passage.length, passage.reserves);
        kVehicle.within(0, kFastestSaved, passage.speed);
    }

    void check_schedules() const {
        for (const SetJunction& set : state_.switches) {
            kTraffic.below(state_.awake ? network_.junctions.size() : 0, set.junction);
            kTraffic.below(kJunctionControlNames.size(), set.control);
            kTraffic.flag(set.timing.actuated);
            kTraffic.within(0, 600, set.timing.green, set.timing.amber, set.timing.all_red);
        }
        for (const SignalClock& clock : state_.clocks)
            kTraffic.within(-kFar, 10 * kLatestSaved, clock.began, clock.review);
        for (const DueDeparture& due : state_.due) {
            kTraffic.below(state_.setup.departures.size(), due.departure);
            kTraffic.within(0, kFar, due.time);
        }
        for (const Event& request : state_.requests) {
            kTraffic.that(request.slot < slots_ && fleet_.progress[request.slot].lane != kNone);
            kTraffic.kind(request.kind, Event::Kind::Horn);
        }
        for (const float seconds : state_.walkers_waited) kTraffic.within(0, kLatestSaved, seconds);
    }

    void check_incidents() const {
        validate_each(state_.crashes);
        validate_each(state_.emissions);
        kTraffic.each_below(fleet_.slot_of.size(), state_.sirens);
        for (const Accident& accident : state_.accidents) {
            kTraffic.within(0, kLatestSaved, accident.time);
            kTraffic.below_or_none(fleet_.slot_of.size(), accident.rescue);
        }
        for (const Knock& knock : state_.knocks) {
            kVehicle.up_to(10, knock.offset, knock.yaw, knock.slid);
            kVehicle.within(0, kLatestSaved, knock.driven, knock.age);
        }
        for (const Edit& edit : state_.edits) {
            kVehicle.within(1e-7, 1e7, edit.max_velocity, edit.braking_span, edit.stop_distance, edit.length,
                            edit.acceleration);
            kVehicle.up_to(1000, edit.speed_offset);
        }
    }

    const State& state_;
    const Fleet& fleet_;
    const RoadNetwork& network_;
    size_t lanes_;
    size_t slots_;
};

/// A vehicle that is cleared leaves its lane, and only the junction's passage can put it on the next.
void validate_clearances(const State& state, uint32_t lane) {
    const std::vector<Passage>& passages = state.passages[state.layout.tracks[lane].cluster];
    for (const Mover& mover : state.lanes[lane].movers) {
        const auto takes_it = [&](const Passage& passage) {
            return passage.slot == mover.slot && passage.stage == Passage::Stage::Granted &&
                   passage.movement == mover.movement;
        };
        kVehicle.that(!mover.is(Mover::Cleared) || std::ranges::any_of(passages, takes_it));
    }
}

}  // namespace

void validate_saved(const State& state) {
    StateValidator(state).run();
}

void validate_clusters(const State& state) {
    const size_t clusters = state.layout.approaches.size();
    kTraffic.that(state.passages.size() == clusters);
    validate_set(state.called_clusters, clusters);
    validate_set(state.busy_clusters, clusters);
    std::vector<bool> busy(clusters);
    state.busy_clusters.for_each([&](uint32_t cluster) { busy[cluster] = true; });
    std::vector<uint32_t> claims(state.fleet.progress.size());
    for (uint32_t cluster = 0; cluster < clusters; ++cluster) {
        for (const Passage& passage : state.passages[cluster]) {
            kTraffic.that(busy[cluster] &&
                          state.layout.tracks[state.layout.links[passage.movement].from].cluster == cluster);
            if (passage.inside()) continue;
            // Each claim leads onto one more road of its route.
            kVehicle.below(state.fleet.routes[passage.slot].size(),
                           state.fleet.progress[passage.slot].index + ++claims[passage.slot]);
        }
    }
    for (uint32_t lane = 0; lane < state.lanes.size(); ++lane) validate_clearances(state, lane);
}

}  // namespace throng::driving
