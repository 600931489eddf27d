#include "traffic/measure/visits.hpp"

#include "core/parallel.hpp"
#include "traffic/poses.hpp"

namespace throng::driving {
namespace {

constexpr size_t kVisitChunk = 1024;

uint32_t lane_driven_by(const Roads& roads, Slot slot) {
    const bool is_parked = roads.vehicles.is(slot, Flag::Stops) && is_off_lane(roads, slot);
    return is_parked || roads.vehicles.is(slot, Flag::Absent) ? kNone : roads.vehicles[slot].lane;
}

/// m by which a way that leads back to the same lane is longer than it seems, at least.
constexpr float kLeastCircuit = 1;

Visits::Course course_of(const Roads& roads, Slot slot, const Visits::Start& start,
                         std::span<const uint8_t> watched) {
    const Vehicles& vehicles = roads.vehicles;
    const uint32_t lane = lane_driven_by(roads, slot);
    if (start.lane == kNone || lane == kNone) return Visits::Course::None;
    const float front = vehicles.position(slot);
    const float moved = vehicles.odometers[slot] - vehicles.old_odometers[slot];
    const bool keeps_lane =
        both(lane == start.lane, lane == start.earlier_lane, front - moved > start.front - kLeastCircuit);
    const bool stays_in_junction = both(front < 0, vehicles[slot].via != kNone);
    // A detector also sees the rear, which may be on an earlier lane.
    const bool is_unseen = watched.empty() || both(watched[lane] == 0, start.front >= vehicles[slot].length);
    const bool is_steady =
        both(keeps_lane, either(start.front >= 0, stays_in_junction), is_unseen, !start.is_last);
    return is_steady ? Visits::Course::Steady : Visits::Course::Traced;
}

/// Follows one vehicle's way back, from where its front is to where its rear was before the step.
class Tracer {
public:
    Tracer(const Step& step, const State& state, Slot slot, const Visits::Start& start,
           std::vector<Visit>& visits)
        : step_(step),
          layout_(step.layout),
          state_(state),
          vehicles_(state.roads.vehicles),
          slot_(slot),
          start_(start),
          visits_(visits),
          moved_(vehicles_.odometers[slot] - vehicles_.old_odometers[slot]),
          lane_(vehicles_[slot].lane),
          after_(vehicles_.position(slot)),
          duration_(step.dt),
          // Any other that was on no lane has come back from parking.
          departs_(start.earlier_lane == kNone && vehicles_.depart(slot) == step.tick.time) {
        if (!departs_ || start.head_start <= 0) return;
        start_.front -= start.head_start;
        moved_ += start.head_start;
        duration_ += start.head_start / std::max(vehicles_.old_speeds[slot], start.head_start / step.dt);
    }

    void run() {
        bool goes_on = true;
        for_each_behind(state_, slot_, [&](uint32_t movement) { return goes_on = visit_lane(movement); });
        while (goes_on) goes_on = visit_lane(forgotten_movement());
    }

private:
    /// A vehicle remembers only its last few movements. Over a run of very short lanes its route tells more.
    uint32_t forgotten_movement() const {
        const Route& route = vehicles_.route(slot_);
        if (depth_ == 0 || depth_ >= route.index) return kNone;
        uint32_t found = kNone;
        for (const uint32_t movement : step_.network.movements_into(step_.network.lanes[lane_])) {
            const uint32_t from = layout_.connectors[movement].from;
            if (layout_.lanes[from].road == route[route.index - depth_ - 1] &&
                (found == kNone || from == start_.lane))
                found = movement;
        }
        return found;
    }

    /// `via` leads into the present lane. Returns whether the way goes on before that.
    bool visit_lane(uint32_t via) {
        const bool has_front = !has_found_start_;
        // The noted place is exactly where the last step ended, so no line is crossed twice or never.
        const bool is_start =
            has_front && lane_ == start_.lane && after_ - moved_ > start_.front - kLeastCircuit;
        const float before = is_start ? start_.front : after_ - moved_;
        has_found_start_ |= is_start;
        const float junction = via == kNone ? 0 : layout_.connectors[via].length;
        // It is filled in its place. To copy one that has just been filled would stall the processor.
        Visit& visit = visits_.emplace_back();
        visit.slot = slot_;
        visit.lane = lane_;
        visit.via = via;
        visit.before = before;
        visit.after = after_;
        visit.duration = duration_;
        visit.is_last = start_.is_last;
        if (has_front) follow_front(junction, visit);
        if (is_start) tell_start(visit);
        if (via == kNone || (has_found_start_ && before - vehicles_[slot_].length >= -junction)) return false;
        lane_ = layout_.connectors[via].from;
        after_ += junction + layout_.lanes[lane_].length;
        ++depth_;
        return true;
    }

    void follow_front(float junction, Visit& visit) const {
        const LaneLayout& lane = layout_.lanes[lane_];
        visit.leaves = depth_ > 0;
        visit.enters = visit.before < 0 && (visit.after >= 0 || visit.leaves);
        visit.arrives = depth_ == 0 && start_.is_last;
        // One who waits inside the junction to turn is beyond the end of its lane, and still belongs to that.
        const float end = visit.leaves || visit.arrives ? lane.length : kFar;
        const auto on_lane = static_cast<float>(visit.metres_between(0, end));
        const auto across = static_cast<float>(visit.metres_between(-junction, 0));
        visit.metres = on_lane + across;
        visit.seconds = static_cast<float>(visit.seconds_between(-junction, end));
        if (serves_stop(vehicles_, slot_)) return;
        visit.lost_seconds = visit.seconds - on_lane / vehicles_.free_speed(slot_, lane.limit);
        if (across > 0)
            visit.lost_seconds -= across / vehicles_.free_speed(slot_, layout_.connectors[visit.via].limit);
    }

    void tell_start(Visit& visit) const {
        const uint32_t earlier = start_.earlier_lane;
        visit.departs = departs_;
        if (earlier != lane_ && earlier != kNone && layout_.lanes[earlier].road == layout_.lanes[lane_].road)
            visit.changed_by = static_cast<int8_t>(lane_ - earlier);
    }

    const Step& step_;
    const Layout& layout_;
    const State& state_;
    const Vehicles& vehicles_;
    Slot slot_;
    Visits::Start start_;
    std::vector<Visit>& visits_;
    float moved_;
    uint32_t lane_;
    float after_;  ///< of the front, along `lane_`
    float duration_;
    bool departs_;
    uint32_t depth_ = 0;  ///< movements between `lane_` and the vehicle's own
    bool has_found_start_ = false;
};

}  // namespace

void Visits::note_lanes(const Roads& roads) {
    const Vehicles& vehicles = roads.vehicles;
    starts_.resize(vehicles.used);
    parallel_each(vehicles.used, kVisitChunk,
                  [&](size_t slot) { starts_[slot] = {lane_driven_by(roads, slot)}; });
}

void Visits::note_places(const Roads& roads) {
    const Vehicles& vehicles = roads.vehicles;
    starts_.resize(vehicles.used);
    parallel_each(vehicles.used, kVisitChunk, [&](size_t slot) {
        Start& start = starts_[slot];
        start.lane = lane_driven_by(roads, slot);
        start.front = vehicles.position(slot);
        if (start.earlier_lane == kNone && start.lane != kNone)
            start.head_start = start.front + vehicles.trip(slot).distance;
    });
}

void Visits::trace(const Step& step, const State& state, std::span<const uint8_t> watched) {
    for (const Scratch& scratch : state.scratches) {
        for (const Event& event : scratch.events)
            starts_[event.slot].is_last |= event.kind <= Event::Kind::Removed;
    }
    chunks_.resize(chunk_count(starts_.size(), kVisitChunk));
    parallel_chunks(starts_.size(), kVisitChunk, [&](Chunk chunk) {
        // Neighbouring vectors share a cache line, so each is filled away from the others.
        std::vector<Visit> visits = std::move(chunks_[chunk.index]);
        visits.clear();
        for (Slot slot = chunk.begin; slot < chunk.end; ++slot) {
            Start& start = starts_[slot];
            start.course = course_of(state.roads, slot, start, watched);
            if (start.course == Course::Traced) Tracer(step, state, slot, start, visits).run();
        }
        chunks_[chunk.index] = std::move(visits);
    });
}

}  // namespace throng::driving
