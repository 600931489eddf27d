// Moving the vehicles of each road. Each sees its leader where that was before the step, and no vehicle ever
// goes backward, so the gap that it finds is certain.
#include "traffic/drive/fetch.hpp"
#include "traffic/drive/stages.hpp"

namespace throng::driving {
namespace {

/// s between two looks for a faster lane.
constexpr float kOvertakePeriod = 3;

/// s of standing before which a driver does nothing about it, unless it is held by more than a queue.
float restless_after(const TrafficParams& params, bool survey) {
    return std::min({params.horns ? params.horn_after : kFar,
                     params.remove_after > 0 ? params.remove_after : kFar,
                     survey ? params.patience / 2 : kFar});
}

class RoadDriver {
public:
    explicit RoadDriver(const Step& step)
        : step_(step),
          state_(step.state),
          pace_(step.pace),
          survey_(step.every(kSurveyPeriod)),
          restless_after_(restless_after(step.params, survey_)),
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
        scratch.tally.add({.vehicles = sums.vehicles,
                           .standing = sums.standing,
                           .speed = static_cast<uint64_t>(std::llrint(sums.speed * 1000.0)),
                           .longest_stop = sums.longest_stop});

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
        uint32_t standing = 0;
        float speed = 0;
        float longest_stop = 0;
    };

    /// What a vehicle sees of the one ahead.
    struct Leader {
        float rear = kFar;
        float speed = 0;
    };

    void drive_lane(uint32_t lane, Sums& sums, Scratch& scratch) const {
        LaneState& state = state_.lanes[lane];
        const Track track = step_.layout.tracks[lane];
        const Lookout* lookout = std::exchange(state.lookout.fresh, false) ? &state.lookout : nullptr;
        Leader ahead{state.tail.position, state.tail.speed};
        unsigned flags = 0;
        for (Mover& mover : state.movers) {
            const Leader before{mover.rear(), mover.speed};
            if (!mover.is(Mover::Shadow | Mover::Wreck)) [[likely]] {
                advance(mover, limit_for(lane, track, mover, lookout, ahead));
                note(lane, mover, sums, scratch);
                if (track.inward + track.outward != 0 && looks_aside(mover)) [[unlikely]]
                    scratch.shifting.emplace_back(lane, mover.slot);
            } else {
                sums.vehicles += mover.is(Mover::Shadow) ? 0 : 1;
            }
            flags |= mover.flags;
            lookout = nullptr;
            ahead = before;
        }
        if ((flags & Mover::Leaves) != 0) end_trips(lane, scratch);
        if (!state.movers.empty() && state.movers.front().position > track.length) hand_over(lane);
    }

    Limit limit_for(uint32_t lane, const Track& track, Mover& mover, const Lookout* lookout,
                    Leader ahead) const {
        Limit limit{pace_.free_speed(mover, limit_at(track, mover))};
        if (lookout != nullptr) {
            limit.lower(lookout->speed, lookout->hold);
            mover.movement = lookout->movement;
            mover.set(Mover::Claims, lookout->claims);
            mover.set(Mover::Cleared, lookout->cleared);
        } else if (mover.movement == kNone ||
                   track.length - mover.position <= pace_.sight(mover, limit.speed)) {
            limit = before_lane_end(lane, mover, limit);
        }
        if (ahead.rear < kFar) {
            float gap = ahead.rear - mover.position;
            if (mover.stop_distance < kGapOnCurves && may_curve(track, mover, ahead)) [[unlikely]]
                gap -= kGapOnCurves - mover.stop_distance;
            limit.lower(pace_.behind(mover, limit.speed, gap, ahead.speed), Hold::Leader);
        }
        const bool has_more = track.bends || mover.barrier < kFar || mover.is(Mover::Stops | Mover::Evades);
        return has_more ? with_the_rest(lane, mover, limit) : limit;
    }

    static bool may_curve(const Track& track, const Mover& mover, Leader ahead) {
        return track.bends || mover.position <= mover.length ||
               ahead.rear >= track.length - kLargeBody.length;
    }

    void advance(Mover& mover, Limit limit) const {
        const float speed = mover.dawdle == 0 ? limit.speed : dawdled(mover, limit.speed);
        mover.set(Mover::Braking, speed < mover.speed - 0.5F * pace_.dt);
        mover.speed = speed;
        mover.position += speed * pace_.dt;
        mover.hold = limit.hold;
    }

    /// Keeps the books of a vehicle that has had its turn.
    void note(uint32_t lane, Mover& mover, Sums& sums, Scratch& scratch) const {
        ++sums.vehicles;
        sums.speed += mover.speed;
        if (!mover.stands()) {
            if (mover.stood == 0) [[likely]]
                return;
            state_.fleet.progress[mover.slot].waiting += std::exchange(mover.stood, 0);
            mover.set(Mover::Gridlocked, false);
            return;
        }
        const float before = std::exchange(mover.stood, mover.stood + pace_.dt);
        ++sums.standing;
        if (mover.hold == Hold::Stop) return;
        sums.longest_stop = std::max(sums.longest_stop, mover.stood);
        if (mover.stood >= restless_after_ || (survey_ && mover.hold != Hold::Leader)) [[unlikely]]
            grow_restless(lane, mover, before, scratch);
    }

    // What few vehicles need is kept out of line, so that the loop over all of them stays in registers.
    [[gnu::noinline]] Limit before_lane_end(uint32_t lane, const Mover& mover, Limit limit) const {
        const Track& track = step_.layout.tracks[lane];
        if (mover.movement != kNone) {
            foresee_line(step_, track, mover.movement, mover, track.length - mover.position, limit);
        } else if (!mover.is(Mover::Leaves)) {
            limit.stop_after(pace_, mover, waiting_place(track, mover) - mover.position, Hold::LaneChange);
        }
        return limit;
    }

    /// For one who has no way on from its lane. A change that is under way must be able to end.
    float waiting_place(const Track& track, const Mover& mover) const {
        constexpr float kBeyondChange = 0.3F;  // m, since a place is approached ever more slowly
        if (mover.shift == 0) return track.length - line_gap(pace_, track, mover);
        const float place = last_change_place(track, mover, mover.position, mover.shift);
        if (!mover.is(Mover::Changing)) return place;
        const LaneChange& change = state_.fleet.changes[mover.slot];
        return std::max(place, change.start + change.run + kBeyondChange);
    }

    [[gnu::noinline]] Limit with_the_rest(uint32_t lane, Mover& mover, Limit limit) const {
        if (mover.barrier == kFar) {
            mover.set(Mover::Evades, false);
        } else {
            const float gap = std::exchange(mover.barrier, kFar) - mover.position;
            limit.lower(
                pace_.behind_on_curve(mover, limit.speed, gap, mover.barrier_speed * Mover::kSpeedUnit),
                mover.barrier_hold);
        }
        if (mover.is(Mover::Stops)) serve_stop(lane, mover, limit);
        if (pace_.gradual && step_.layout.tracks[lane].bends) slow_for_bends(lane, mover, limit);
        return limit;
    }

    void slow_for_bends(uint32_t lane, const Mover& mover, Limit& limit) const {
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

    [[gnu::noinline]] void grow_restless(uint32_t lane, const Mover& mover, float before,
                                         Scratch& scratch) const {
        const TrafficParams& params = step_.params;
        const auto raise = [&](Event::Kind kind) { scratch.events.push_back({mover.slot, kind}); };
        if (mover.stood >= params.horn_after && params.horns &&
            std::floor(mover.stood / params.horn_after) > std::floor(before / params.horn_after)) {
            raise(Event::Kind::Horn);
        }
        if (params.remove_after > 0 && mover.stood >= params.remove_after) raise(Event::Kind::Removed);
        if (!survey_) return;

        const LaneState& state = state_.lanes[lane];
        const bool first = &mover == state.movers.data();
        const bool weary = mover.stood >= params.patience / 2 || state.urged > 0;
        const bool barred =
            mover.hold == Hold::Closed || mover.hold == Hold::Accident || mover.hold == Hold::Obstacle;
        if (mover.hold == Hold::LaneChange && (weary || mover.shift == 0)) raise(Event::Kind::Missed);
        if (barred && first && !mover.is(Mover::Evades)) raise(Event::Kind::Barred);
        if (mover.hold == Hold::NoRoom && params.reroute && weary && state.denied >= params.patience / 3) {
            raise(Event::Kind::Jammed);
        }
        if (weary && first) raise(Event::Kind::Stuck);
    }

    [[gnu::noinline]] void end_trips(uint32_t lane, Scratch& scratch) const {
        const Track& track = step_.layout.tracks[lane];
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
    [[gnu::noinline]] void hand_over(uint32_t lane) const {
        LaneState& state = state_.lanes[lane];
        Mover& first = state.movers.front();
        if (!first.is(Mover::Cleared)) {
            first.position = step_.layout.tracks[lane].length;  // by rounding
            return;
        }
        state.tail = {first.rear(), first.speed, first.slot};
        state.departed = true;
        state.denied = 0;
        state.urged = 0;
        state.wants = kNone;
        state_.outboxes[lane] = first;
        state.movers.erase(state.movers.begin());
    }

    const Step& step_;
    State& state_;
    Pace pace_;
    bool survey_;
    float restless_after_;
    uint32_t overtake_mask_;
    uint64_t dawdle_key_;
};

}  // namespace

void call_junction(const Step& step, uint32_t lane) {
    const Mover& first = step.state.lanes[lane].movers.front();
    const Track& track = step.layout.tracks[lane];
    if (first.movement == kNone || first.is(Mover::Shadow | Mover::Wreck)) return;
    const float sight = step.pace.sight(first, step.pace.free_speed(first, track.limit));
    if (!first.is(Mover::Claims) && track.length - first.position > sight) return;
    const bool urgent =
        first.is(Mover::Claims | Mover::Siren | Mover::ClearsWay) || step.state.lanes[lane].wants != kNone;
    step.state.calls[lane] = {first.movement, urgent ? 1U : 0U};
    step.state.called_clusters.add(track.cluster);
}

void drive_roads(const Step& step) {
    const RoadDriver driver(step);
    step.state.busy_roads.keep_if(
        [&](std::span<const uint32_t> roads, int /*thread*/) { fetch_roads(step.state, roads); },
        [&](uint32_t road, int thread) { return driver.drive(road, step.state.scratch[thread]); });
}

}  // namespace throng::driving
