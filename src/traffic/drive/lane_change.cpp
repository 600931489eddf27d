// Changing lanes. The vehicle joins the new lane at once, and leaves a shadow in the old one until it is
// across.
#include "traffic/drive/stages.hpp"

namespace throng::driving {
namespace {

/// How close a driver cuts in.
struct Boldness {
    float headway = 0;       ///< s
    float deceleration = 0;  ///< m/s²
};
constexpr Boldness kAtEase{1.0F, 2};
constexpr Boldness kPressed{0.6F, 4};

/// m/s: a slower vehicle counts as the end of a queue.
constexpr float kQueueSpeed = 1;
/// s: a vehicle is judged by where it will be after this long.
constexpr float kForesight = 3;

bool can_follow(float gap, float stop_distance, float speed, float leader_speed, Boldness bold) {
    const float closing =
        std::max(0.0F, speed * speed - leader_speed * leader_speed) / (2 * bold.deceleration);
    return gap >= stop_distance + speed * bold.headway + closing;
}

float abreast_on(const Step& step, uint32_t lane, float position, uint32_t other) {
    const bool alike = step.layout.tracks[lane].length == step.layout.tracks[other].length;
    return alike ? position : step.network.abreast(lane, position, other);
}

class LaneChanger {
public:
    LaneChanger(const Step& step, uint32_t lane, Mover& mover)
        : step_(step),
          state_(step.state),
          lane_(lane),
          track_(step.layout.tracks[lane]),
          mover_(mover),
          leader_(leader_of(state_.lanes[lane], mover)) {}

    /// Returns whether it has changed.
    bool run() {
        if (mover_.is(Mover::Evades)) return try_side(1, true) || try_side(-1, true);
        if (mover_.is(Mover::ClearsWay) && (try_side(-1, false) || try_side(1, false))) return true;
        if (mover_.shift != 0) return try_side(mover_.shift > 0 ? 1 : -1, is_pressed());
        if (mover_.is(Mover::Stops | Mover::ClearsWay)) return false;
        return (is_better(1) && try_side(1, false)) || (is_better(-1) && try_side(-1, false));
    }

private:
    static Tail leader_of(const LaneState& lane, const Mover& mover) {
        if (&mover == lane.movers.data()) return lane.tail;
        const Mover& leader = *(&mover - 1);
        return {leader.rear(), leader.speed, leader.slot};
    }

    /// One who waited for the end of its lane to ask for a gap would stand there, in the way of all behind.
    bool is_pressed() const {
        constexpr float kRunningOut = 200;  // m
        return mover_.hold == Hold::LaneChange ||
               (mover_.movement == kNone && track_.length - mover_.position < kRunningOut);
    }

    bool is_open(int side) const {
        if ((side > 0 ? track_.inward : track_.outward) == 0) return false;
        const ClassMask allowed = step_.layout.tracks[lane_ + side].allowed;
        return allowed == track_.allowed || (allowed & state_.fleet.progress[mover_.slot].access) != 0;
    }

    bool is_better(int side) const {
        constexpr float kWorthwhile = 12;  // m
        if (!is_open(side) || leader_.position == kFar) return false;
        const float wanted = mover_.wanted(track_.limit);
        const auto prospect = [&](const Tail& ahead) {
            return std::min({ahead.position + std::min(ahead.speed, wanted) * kForesight,
                             mover_.position + 2 * wanted * kForesight, track_.length + wanted * kForesight});
        };
        const uint32_t other = lane_ + side;
        const Tail ahead = neighbours_at(step_, other, mover_.position).ahead;
        if (prospect(ahead) < prospect(leader_) + kWorthwhile) return false;
        if (leader_.speed > 0.9F * wanted) return false;
        const uint32_t index = state_.fleet.progress[mover_.slot].index;
        const Steering there = steering_for(step_, mover_, other, index, mover_.position);
        return there.shift == 0 &&
               there.cost <= steering_for(step_, mover_, lane_, index, mover_.position).cost + 0.5F;
    }

    /// m over which to move across; below kLeastChangeRun if there is no room to.
    float run_for(int side) const {
        constexpr float kSeconds = 2.5F;
        const int changes = mover_.shift * side > 0 ? std::abs(mover_.shift) : 1;
        // Each further change needs its own run, and a little more since a place is approached slowly.
        float room = track_.length - kChangeMargin - mover_.position - (changes - 1) * kChangeRun;
        if (changes > 1)
            room = std::min(room - 0.4F,
                            std::max(kLeastChangeRun, (room + (changes - 1) * kChangeRun) / changes - 1));
        if (leader_.speed < kQueueSpeed)
            room = std::min(room, leader_.position - mover_.stop_distance - mover_.position - 0.2F);
        for (const Blockage& blockage : state_.blockages_on(lane_)) {
            if (!blockage.lasting || blockage.stretch.end < mover_.position) continue;
            room = std::min(room, blockage.stretch.begin - mover_.stop_distance - mover_.position - 0.2F);
        }
        return std::min(room, std::max({kLeastChangeRun, mover_.speed * kSeconds, 1.5F * mover_.length}));
    }

    bool is_obstructed(uint32_t lane, const Mover& moved, float run) const {
        if (!mover_.is(Mover::Siren) && std::ranges::binary_search(state_.siren_lanes, lane)) return true;
        return std::ranges::any_of(state_.blockages_on(lane), [&](const Blockage& blockage) {
            return blockage.stretch.end > moved.rear() - 1 &&
                   (blockage.lasting || blockage.stretch.begin < moved.position + run);
        });
    }

    /// In a queue a driver may nose in and block both lanes for a while, but not near the start of its lane,
    /// where that shuts the junction behind it, nor while it holds up someone who is overdue.
    bool would_stand_astride(uint32_t lane, const Mover& moved, float run) const {
        const bool shuts_lane = mover_.rear() < 2 * mover_.space();
        if (!shuts_lane && state_.lanes[lane_].urged == 0) return false;
        const Tail ahead = neighbours_at(step_, lane, moved.position).ahead;
        return ahead.speed < kQueueSpeed && ahead.position < moved.position + run + moved.stop_distance;
    }

    bool try_side(int side, bool pressed) {
        if (!is_open(side)) return false;
        const float run = run_for(side);
        if (run < kLeastChangeRun) return false;
        const uint32_t other = lane_ + side;
        Mover moved = mover_;
        moved.position = abreast_on(step_, lane_, mover_.position, other);
        if (moved.rear() < 0 || moved.position + run > step_.layout.tracks[other].length - 0.5F) return false;
        if (is_obstructed(other, moved, run)) return false;

        const Neighbours around = neighbours_at(step_, other, moved.position);
        const Boldness bold = pressed ? kPressed : kAtEase;
        // A gap within a queue is no part of the room at its end.
        const bool cuts_into_queue =
            pressed && around.index < state_.lanes[other].movers.size() && around.behind_speed < kQueueSpeed;
        const bool fits =
            !around.behind_claims && leaves_room_behind(around, moved, bold.headway, bold.deceleration) &&
            can_follow(around.ahead.position - moved.position, std::max(moved.stop_distance, kGapOnCurves),
                       moved.speed, around.ahead.speed, bold) &&
            (cuts_into_queue || !takes_promised_room(step_, other, moved)) &&
            !would_stand_astride(other, moved, run);
        if (fits) {
            move_over(other, moved, around.index, run);
        } else if (pressed) {
            ask_for_gap(other, moved, around.index);
        }
        return fits;
    }

    /// The nearest vehicle behind in that lane that can do so in comfort holds back.
    void ask_for_gap(uint32_t lane, const Mover& moved, size_t first) const {
        constexpr float kSlack = 0.5F;  // m
        for (Mover& other : std::span(state_.lanes[lane].movers).subspan(first)) {
            const float run = moved.rear() - other.position - std::max(other.stop_distance, kGapOnCurves);
            if (run < 0 || other.position < 0 || other.is(Mover::Shadow)) continue;
            if (!can_stop_within(other, run + moved.speed * moved.speed / (2 * other.deceleration),
                                 kAmberDeceleration))
                continue;
            other.keep_behind(moved.rear() - kSlack, moved.speed, Hold::Courtesy);
            return;
        }
    }

    void move_over(uint32_t lane, Mover& moved, size_t index, float run) {
        Progress& progress = state_.fleet.progress[moved.slot];
        state_.fleet.changes[moved.slot] = {lane_, moved.position, run};
        progress.distance += mover_.position - moved.position;
        progress.lane = progress.changed_into = lane;
        moved.set(Mover::Changing, true);
        moved.set(Mover::Evades | Mover::Forces, false);
        moved.barrier = kFar;
        steer(step_, lane, moved);
        LaneState& target = state_.lanes[lane];
        target.movers.insert(target.movers.begin() + index, moved);
        if (index == 0) target.denied = 0;
        mover_.flags = Mover::Shadow | (mover_.flags & Mover::Large);
        mover_.movement = kNone;
        mover_.shift = static_cast<int8_t>(lane - lane_);
        mover_.across_at() = moved.position + run;
    }

    const Step& step_;
    State& state_;
    uint32_t lane_;
    const Track& track_;
    Mover& mover_;
    Tail leader_;
};

/// The vehicle whose shadow this is; null once it is across or gone.
Mover* caster_of(State& state, uint32_t lane, const Mover& shadow) {
    Mover* mover = state.find(lane + shadow.shift, shadow.slot);
    return mover != nullptr && mover->is(Mover::Changing) ? mover : nullptr;
}

}  // namespace

Neighbours neighbours_at(const Step& step, uint32_t lane, float position) {
    const LaneState& state = step.state.lanes[lane];
    const auto behind = std::ranges::lower_bound(state.movers, position, std::greater{}, &Mover::position);
    Neighbours around{static_cast<size_t>(behind - state.movers.begin()), state.tail};
    if (behind != state.movers.begin()) around.ahead = {behind[-1].rear(), behind[-1].speed, behind[-1].slot};
    const Entry& entry = step.state.entries[lane];
    if (behind != state.movers.end()) {
        around.behind = behind->position;
        around.behind_speed = behind->speed;
        around.behind_stop_distance = behind->stop_distance;
        around.behind_claims = behind->is(Mover::Claims);
    } else if (entry.step == step.state.steps) {
        around.behind = entry.position;
        around.behind_speed = entry.speed;
        around.behind_stop_distance = step.params.stop_distance;
    }
    around.behind_claims = around.behind_claims || (entry.step == step.state.steps && entry.passes != 0);
    return around;
}

bool leaves_room_behind(const Neighbours& around, const Mover& mover, float headway, float deceleration) {
    return can_follow(mover.rear() - around.behind, std::max(around.behind_stop_distance, kGapOnCurves),
                      around.behind_speed, mover.speed, {headway, deceleration});
}

bool has_room(const Step& step, uint32_t lane, float metres) {
    const LaneState& state = step.state.lanes[lane];
    float taken = 0;
    for (const Mover& mover : state.movers | std::views::reverse) {
        if (mover.rear() >= taken + metres) return true;
        if (mover.speed < kQueueSpeed) return false;
        if (mover.is(Mover::Stops))
            return next_stop_of(step.state, mover.slot)->position - mover.length >= taken + metres;
        if (mover.is(Mover::Cleared)) break;
        if (mover.is(Mover::Leaves) && &mover == state.movers.data()) return true;
        taken += mover.space();
    }
    if (state.tail.speed < kQueueSpeed && state.tail.position < taken + metres) return false;
    return taken + metres <= step.layout.tracks[lane].length;
}

bool takes_promised_room(const Step& step, uint32_t lane, const Mover& mover) {
    const Entry& entry = step.state.entries[lane];
    return entry.step == step.state.steps && entry.reserved > 0 &&
           !has_room(step, lane, entry.reserved + mover.space());
}

void heed_shadows(const Step& step, const RoadState& road) {
    for (const uint32_t lane : road.lanes) {
        Tail ahead = step.state.lanes[lane].tail;
        for (Mover& shadow : step.state.lanes[lane].movers) {
            if (Mover* mover = shadow.is(Mover::Shadow) ? caster_of(step.state, lane, shadow) : nullptr) {
                shadow.keep_behind(ahead.position, ahead.speed, Hold::Leader);
                const float barrier = std::exchange(shadow.barrier, kFar);
                // On the inside of a bend the shadow's lane is the longer or the shorter one.
                const float place = barrier < step.layout.tracks[lane].length && barrier > 0
                                        ? abreast_on(step, lane, barrier, lane + shadow.shift)
                                        : barrier - shadow.position + mover->position;
                mover->keep_behind(place, shadow.barrier_speed * Mover::kSpeedUnit, shadow.barrier_hold);
            }
            ahead = {shadow.rear(), shadow.speed};
        }
    }
}

void move_shadows(const Step& step, RoadState& road) {
    for (const uint32_t lane : road.lanes) {
        std::vector<Mover>& movers = step.state.lanes[lane].movers;
        for (size_t i = movers.size(); i-- > 0;) {
            Mover& shadow = movers[i];
            if (!shadow.is(Mover::Shadow)) continue;
            Mover* mover = caster_of(step.state, lane, shadow);
            if (mover != nullptr && mover->position < shadow.across_at()) {
                shadow.position = abreast_on(step, lane + shadow.shift, mover->position, lane);
                shadow.speed = mover->speed;
                continue;
            }
            if (mover != nullptr) mover->set(Mover::Changing, false);
            movers.erase(movers.begin() + i);
            --road.shadows;
        }
    }
}

void change_lanes(const Step& step, RoadState& road, Scratch& scratch) {
    for (const auto& [lane, slot] : scratch.shifting) {
        Mover* mover = step.state.find(lane, slot);
        if (mover == nullptr || !LaneChanger(step, lane, *mover).run()) continue;
        ++road.shadows;
        ++scratch.tally.lane_changes;
    }
    scratch.shifting.clear();
}

}  // namespace throng::driving
