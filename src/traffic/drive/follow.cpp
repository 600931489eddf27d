// Moving the vehicles of each road. Each sees its leader where that was before the step, and no vehicle ever
// goes backward, so the gap that it finds is certain.
#include "traffic/drive/stages.hpp"

namespace throng::driving {
namespace {

/// s between two looks at the vehicles that stand.
constexpr double kSurveyPeriod = 3;
/// s between two looks for a faster lane.
constexpr float kOvertakePeriod = 3;

class RoadDriver {
public:
    explicit RoadDriver(const Step& step)
        : step_(step),
          state_(step.state),
          pace_(step.pace),
          survey_(step.every(kSurveyPeriod)),
          overtake_mask_(std::bit_ceil(static_cast<uint32_t>(std::min(kOvertakePeriod / step.dt, 1e6F))) - 1),
          dawdle_key_(Random(step.state.seed, "dawdle", 0, step.state.steps).bits()) {}

    /// Returns whether any vehicle is left on the road.
    bool drive(uint32_t index, Scratch& scratch) const {
        RoadState& road = state_.roads[index];
        if (road.shadows != 0) heed_shadows(step_, road);
        Sums sums;
        for (const uint32_t lane : road.lanes) {
            if (!state_.lanes[lane].movers.empty()) drive_lane(lane, sums, scratch);
        }
        road.totals.vehicle_seconds += sums.vehicles * step_.tick.dt;
        road.totals.vehicle_metres += sums.speed * step_.tick.dt;
        scratch.tally.vehicles += sums.vehicles;
        scratch.tally.speed += static_cast<uint64_t>(std::llrint(sums.speed * 1000.0));

        if (road.shadows != 0) move_shadows(step_, road);
        if (!scratch.shifting.empty()) change_lanes(step_, road, scratch);
        bool busy = false;
        for (const uint32_t lane : road.lanes) {
            if (state_.lanes[lane].movers.empty()) continue;
            busy = true;
            call_junction(step_, lane);
        }
        return busy;
    }

private:
    struct Sums {
        uint32_t vehicles = 0;
        float speed = 0;
    };

    void drive_lane(uint32_t lane, Sums& sums, Scratch& scratch) const {
        LaneState& state = state_.lanes[lane];
        const Track& track = step_.layout.tracks[lane];
        Tail ahead = state.tail;
        bool leaving = false;
        for (Mover& mover : state.movers) {
            const Tail before{mover.rear(), mover.speed, mover.slot};
            if (!mover.is(Mover::Shadow | Mover::Wreck)) {
                advance(lane, track, mover, ahead, scratch);
                sums.speed += mover.speed;
                leaving = leaving || mover.is(Mover::Leaves);
            }
            sums.vehicles += mover.is(Mover::Shadow) ? 0 : 1;
            state.lookout.fresh = false;
            ahead = before;
        }
        if (leaving) end_trips(lane, track, scratch);
        if (!state.movers.empty() && state.movers.front().position > track.length) hand_over(lane, track);
    }

    void advance(uint32_t lane, const Track& track, Mover& mover, const Tail& ahead, Scratch& scratch) const {
        Limit limit{pace_.free_speed(mover, limit_at(track, mover))};
        heed_lane_end(lane, track, mover, limit);
        if (ahead.position < kFar) {
            const float gap = ahead.position - mover.position;
            const bool straight = !track.bends && mover.position > mover.length &&
                                  ahead.position < track.length - kLargeBody.length;
            limit.lower(straight ? pace_.behind(mover, limit.speed, gap, ahead.speed)
                                 : pace_.behind_on_curve(mover, limit.speed, gap, ahead.speed),
                        Hold::Leader);
        }
        if (mover.barrier == kFar) mover.set(Mover::Evades, false);
        if (track.bends || mover.barrier < kFar || mover.is(Mover::Stops)) heed_the_rest(lane, mover, limit);

        const float speed = mover.dawdle == 0 ? limit.speed : dawdled(mover, limit.speed);
        mover.set(Mover::Braking, speed < mover.speed - 0.5F * step_.dt);
        mover.speed = speed;
        mover.position += speed * step_.dt;
        mover.hold = limit.hold;
        if (mover.stands()) {
            stand(lane, mover, scratch);
        } else if (mover.stood > 0) {
            state_.fleet.progress[mover.slot].waiting += std::exchange(mover.stood, 0);
            mover.set(Mover::Gridlocked, false);
        }
        if (track.inward + track.outward != 0 && looks_aside(mover))
            scratch.shifting.emplace_back(lane, mover.slot);
    }

    void heed_lane_end(uint32_t lane, const Track& track, Mover& mover, Limit& limit) const {
        const Lookout& lookout = state_.lanes[lane].lookout;
        if (lookout.fresh) {
            limit.lower(lookout.speed, lookout.hold);
            mover.movement = lookout.movement;
            mover.set(Mover::Claims, lookout.claims);
            mover.set(Mover::Cleared, lookout.cleared);
            return;
        }
        const float distance = track.length - mover.position;
        if (mover.movement != kNone) {
            if (distance > pace_.sight(mover, track.limit)) return;
            foresee_line(pace_, track, step_.layout.links[mover.movement], state_.aspects[mover.movement],
                         mover, distance, limit);
        } else if (!mover.is(Mover::Leaves)) {
            limit.stop_after(pace_, mover, waiting_place(track, mover) - mover.position, Hold::LaneChange);
        }
    }

    /// For one who has no way on from its lane. A change that is under way must be able to end.
    float waiting_place(const Track& track, const Mover& mover) const {
        constexpr float kBeyondChange = 0.3F;  // m, since a place is approached ever more slowly
        if (mover.shift == 0) return track.length - line_gap(pace_, track, mover);
        const float place = last_change_place(track, mover, mover.position, mover.shift);
        if (!mover.is(Mover::Changing)) return place;
        const LaneChange& change = state_.fleet.changes[mover.slot];
        return std::max(place, change.start_to + change.run + kBeyondChange);
    }

    void heed_the_rest(uint32_t lane, Mover& mover, Limit& limit) const {
        if (mover.barrier < kFar) {
            const float gap = std::exchange(mover.barrier, kFar) - mover.position;
            limit.lower(
                pace_.behind_on_curve(mover, limit.speed, gap, mover.barrier_speed * Mover::kSpeedUnit),
                mover.barrier_hold);
        }
        if (mover.is(Mover::Stops)) serve_stop(lane, mover, limit);
        if (!pace_.gradual) return;
        const std::span<const Bend> bends = step_.layout.bends[lane];
        const float reach =
            mover.position + limit.speed * (limit.speed / (2 * mover.deceleration) + step_.dt);
        auto bend = std::ranges::lower_bound(bends, mover.position, {},
                                             [](const Bend& it) { return it.stretch.end; });
        for (; bend != bends.end() && bend->stretch.begin < reach; ++bend) {
            const float distance = bend->stretch.begin - mover.position;
            const float inside = std::max(bend->speed, mover.speed - mover.deceleration * step_.dt);
            limit.lower(distance > 0 ? pace_.slowing(mover, limit.speed, distance, bend->speed) : inside,
                        Hold::None);
        }
    }

    void serve_stop(uint32_t lane, Mover& mover, Limit& limit) const {
        constexpr float kNearEnough = 4;  // m; more than the gap kept before a stop line
        const VehicleStop& stop = *next_stop_of(state_, mover.slot);
        const float run = std::min(stop.position, step_.layout.tracks[lane].length) - mover.position;
        Limit stopping = limit;
        stopping.stop_after(pace_, mover, run, Hold::Stop);
        const bool is_there = run <= kNearEnough && mover.stands() && stopping.speed < kStandingSpeed;
        if (!is_there || mover.stood < stop.duration || step_.tick.time < stop.until) {
            limit = is_there ? Limit{0, Hold::Stop} : stopping;
            return;
        }
        Progress& progress = state_.fleet.progress[mover.slot];
        ++progress.next_stop;
        progress.ideal_seconds += std::exchange(mover.stood, 0);
        steer(step_, lane, mover);
    }

    float dawdled(const Mover& mover, float speed) const {
        const float chance = static_cast<float>(scramble(dawdle_key_ + mover.slot) >> 40U) * 0x1p-24F;
        const float waste = mover.dawdle * (1.0F / 255) * chance * std::min(speed, mover.acceleration) *
                            std::min(step_.dt, 1.0F);
        return std::max(speed - waste, std::min(speed, mover.speed - mover.deceleration * step_.dt));
    }

    bool looks_aside(const Mover& mover) const {
        if (mover.is(Mover::Changing | Mover::Claims) || mover.rear() < 0) return false;
        if (mover.shift != 0 || mover.is(Mover::Evades | Mover::ClearsWay)) return true;
        return mover.hold == Hold::Leader && ((state_.steps + mover.slot) & overtake_mask_) == 0 &&
               step_.params.overtake && !mover.stands();
    }

    void stand(uint32_t lane, Mover& mover, Scratch& scratch) const {
        const TrafficParams& params = step_.params;
        const float before = std::exchange(mover.stood, mover.stood + step_.dt);
        ++scratch.tally.standing;
        if (mover.hold == Hold::Stop) return;
        scratch.tally.longest_stop = std::max<double>(scratch.tally.longest_stop, mover.stood);
        const auto raise = [&](Event::Kind kind) { scratch.events.push_back({mover.slot, kind}); };
        if (mover.stood >= params.horn_after && params.horns &&
            std::floor(mover.stood / params.horn_after) > std::floor(before / params.horn_after)) {
            raise(Event::Kind::Horn);
        }
        if (params.remove_after > 0 && mover.stood >= params.remove_after) raise(Event::Kind::Removed);
        if (!survey_) return;

        const LaneState& state = state_.lanes[lane];
        const bool first = &mover == state.movers.data();
        const bool weary = mover.stood >= params.patience / 2;
        const bool barred =
            mover.hold == Hold::Closed || mover.hold == Hold::Accident || mover.hold == Hold::Obstacle;
        if (mover.hold == Hold::LaneChange && (weary || mover.shift == 0)) raise(Event::Kind::Missed);
        if (barred && first && !mover.is(Mover::Evades)) raise(Event::Kind::Barred);
        if (mover.hold == Hold::NoRoom && params.reroute && weary && state.denied >= params.patience / 3) {
            raise(Event::Kind::Jammed);
        }
        if (weary && first) raise(Event::Kind::Stuck);
    }

    void end_trips(uint32_t lane, const Track& track, Scratch& scratch) const {
        std::erase_if(state_.lanes[lane].movers, [&](const Mover& mover) {
            if (!mover.is(Mover::Leaves) || mover.is(Mover::Shadow | Mover::Wreck | Mover::Stops))
                return false;
            if (mover.position < std::min(track.length, state_.fleet.progress[mover.slot].end_position))
                return false;
            close_trip(step_, lane, mover);
            scratch.events.push_back({mover.slot, Event::Kind::Left});
            return true;
        });
    }

    /// Leaves the first vehicle, which has passed the stop line, for the junction to take.
    void hand_over(uint32_t lane, const Track& track) const {
        LaneState& state = state_.lanes[lane];
        Mover& first = state.movers.front();
        if (!first.is(Mover::Cleared)) {
            first.position = track.length;  // by rounding
            return;
        }
        state.tail = {first.rear(), first.speed, first.slot};
        state.departed = true;
        state.denied = 0;
        state.wants = kNone;
        state_.outboxes[lane] = first;
        state.movers.erase(state.movers.begin());
    }

    const Step& step_;
    State& state_;
    Pace pace_;
    bool survey_;
    uint32_t overtake_mask_;
    uint64_t dawdle_key_;
};

}  // namespace

void call_junction(const Step& step, uint32_t lane) {
    const Mover& first = step.state.lanes[lane].movers.front();
    const Track& track = step.layout.tracks[lane];
    if (first.movement == kNone || first.is(Mover::Shadow | Mover::Wreck)) return;
    if (!first.is(Mover::Claims) && track.length - first.position > step.pace.sight(first, track.limit))
        return;
    const bool urgent =
        first.is(Mover::Claims | Mover::Siren | Mover::ClearsWay) || step.state.lanes[lane].wants != kNone;
    step.state.calls[lane] = urgent ? kUrgentCall : first.movement;
    step.state.called_clusters.add(track.cluster);
}

void drive_roads(const Step& step) {
    const RoadDriver driver(step);
    step.state.busy_roads.keep_if(
        [&](uint32_t road, int thread) { return driver.drive(road, step.state.scratch[thread]); });
}

}  // namespace throng::driving
