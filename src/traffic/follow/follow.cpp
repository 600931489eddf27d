// The work on the vehicles that the vector pass has flagged. It writes only their own columns, and leaves all
// else to the agendas of later stages.
#include "traffic/follow/follow.hpp"

#include "core/parallel.hpp"
#include "core/random.hpp"
#include "traffic/aside/aside.hpp"
#include "traffic/follow/marks.hpp"
#include "traffic/follow/vector_pass.hpp"
#include "traffic/lane_change/overtaking.hpp"
#include "traffic/lane_change/steering.hpp"
#include "traffic/state/fetch.hpp"

namespace throng::driving {
namespace {

/// s between two tries at a lane that the route needs, and two looks for a faster lane.
constexpr float kShiftPeriod = 0.75F;
constexpr float kOvertakePeriod = 2;
/// s that a refused vehicle stands before a survey starts from it.
constexpr float kShortWait = 4;

uint32_t mask_for(float period, float dt) {
    return std::bit_ceil(static_cast<uint32_t>(std::clamp(std::round(period / dt), 1.0F, 1e6F))) - 1;
}

FollowRules rules_for(const Step& step, bool surveys) {
    const TrafficParams& params = step.params;
    const float ever = std::min(params.horns ? params.horn_after : kNowhere,
                                params.remove_after > 0 ? params.remove_after : kNowhere);
    return {.dt = step.dt,
            .gradual = params.accelerate,
            .overtakes = params.overtake,
            .step = step.index,
            .retry_mask = mask_for(kRetryPeriod, step.dt),
            .shift_mask = mask_for(kShiftPeriod, step.dt),
            .overtake_mask = mask_for(kOvertakePeriod, step.dt),
            .dawdle_key = static_cast<uint32_t>(Random(step.seed, "dawdle", 0, step.index).bits()),
            .impatient_in_queue = std::min(ever, surveys ? 1.5F * params.patience : kNowhere),
            .impatient_at_light = std::min(ever, surveys ? params.patience : kNowhere),
            .impatient_at_head = std::min(ever, surveys ? kShortWait : kNowhere)};
}

class Attendant {
public:
    Attendant(const Step& step, bool surveys, Roads& roads, Scratch& scratch, int thread)
        : step_(step),
          surveys_(surveys),
          roads_(roads),
          vehicles_(roads.vehicles),
          scratch_(scratch),
          to_change_(roads.to_change.page_of(thread)),
          to_arbitrate_(roads.to_arbitrate.page_of(thread)),
          to_cross_(roads.to_cross.page_of(thread)),
          judge_(step.layout, roads, vehicles_.old_odometers, vehicles_.old_speeds) {}

    /// One reason at a time, so that few branches are left to guess.
    void attend_all(const Flagged& flagged) {
        const auto& [starting, triggered, asking, looking, held_up, impatient] = flagged;
        if (vehicles_.used >= kBeyondSharedCache) fetch_for(flagged);
        for (const Slot slot : starting) start(slot);
        for (const Slot slot : triggered) pass_trigger(slot);
        for (const Slot slot : asking) ask(slot);
        for (const Slot slot : looking) look_aside(slot);
        for (const Slot slot : held_up) {
            if (judge_.has_faster_lane(slot)) look_aside(slot);
        }
        for (const Slot slot : impatient) lose_patience(slot);
    }

private:
    void fetch_for(const Flagged& flagged) const {
        const auto& [starting, triggered, asking, looking, held_up, impatient] = flagged;
        for (const SlotList* slots : {&starting, &triggered, &asking, &looking, &held_up}) {
            for (const Slot slot : *slots) fetch_at(slot, vehicles_.records);
        }
        for (const Slot slot : starting) fetch_at(vehicles_[slot].trip, vehicles_.trips);
        for (const Slot slot : triggered) {
            fetch_at(vehicles_[slot].via, step_.layout.connectors);
            fetch_at(slot, vehicles_.max_velocities);
        }
        for (const SlotList* slots : {&triggered, &asking, &looking}) {
            for (const Slot slot : *slots) fetch_at(vehicles_[slot].lane, step_.layout.lanes);
        }

        for (const Slot slot : held_up) {
            const uint32_t lane = vehicles_[slot].lane;
            fetch_at(lane, step_.layout.lanes);
            fetch_at(slot, vehicles_.max_velocities);
            for (const uint32_t beside : {lane - 1, lane + 1})
                fetch_at(beside, step_.layout.lanes, roads_.lanes);
        }

        for (const Slot slot : triggered) {
            if (vehicles_.is(slot, Flag::Changing)) fetch_at(lane_of(slot).cluster, roads_.clusters);
        }
        for (const Slot slot : held_up) {
            const uint32_t lane = vehicles_[slot].lane;
            const Slot last = roads_.lanes[lane + (lane_of(slot).inward != 0 ? 1 : -1)].last;
            fetch_at(last, vehicles_.records, vehicles_.old_odometers);
        }
        for (const Slot slot : triggered) {
            if (vehicles_.is(slot, Flag::Changing))
                fetch_lines<3>(roads_.clusters[lane_of(slot).cluster].changes.data());
        }
    }

    void start(Slot slot) {
        vehicles_.trip(slot).waiting += std::exchange(vehicles_.stood[slot], 0);
        vehicles_.halts[slot] += one_if(vehicles_.halts[slot] < UINT8_MAX);
        vehicles_.set(slot, Flag::Gridlocked, false);
    }

    void ask(Slot slot) {
        vehicles_.permits[slot] = (vehicles_.permits[slot] & ~Permit::Asks) | Permit::Calls;
        to_arbitrate_.add(lane_of(slot));
    }

    const LaneLayout& lane_of(Slot slot) const { return step_.layout.lanes[vehicles_[slot].lane]; }
    void raise(Slot slot, Event::Kind kind) { scratch_.events.push_back({slot, kind}); }

    void look_aside(Slot slot) {
        vehicles_.set(slot, Flag::Looks, true);
        to_change_.add(lane_of(slot));
    }

    void pass_trigger(Slot slot) {
        if (vehicles_.is(slot, Flag::InJunction)) clear_junction(slot);
        if (vehicles_.is(slot, Flag::Changing)) go_on_changing(slot);
        if (vehicles_.is(slot, Flag::Stops)) serve_stop(slot);
        const float position = vehicles_.position(slot);
        if (vehicles_.max_velocities[slot] < kSlowVehicle && vehicles_[slot].follower != kNobody)
            raise(slot, Event::Kind::Obstructs);
        if (lane_of(slot).zips && !vehicles_.may(slot, Permit::Cleared) &&
            position > lane_of(slot).length - kZipperRun)
            to_arbitrate_.add(lane_of(slot));
        if (vehicles_.may(slot, Permit::Cleared) && position > lane_of(slot).length) {
            to_cross_.add(lane_of(slot));
            fetch_at(vehicles_[slot].trip, vehicles_.routes, vehicles_.trips);
        } else if (vehicles_.is(slot, Flag::Leaves) && !vehicles_.is(slot, Flag::Stops) &&
                   position >= end_position(step_, vehicles_, slot)) {
            raise(slot, Event::Kind::Left);
        } else {
            renew_speeds(step_, roads_, slot);
            if (has_lane_discipline(step_.params, lane_of(slot))) keep_lane_discipline(slot);
        }
    }

    /// A lane that alone leads where the driver is going, as an exit does, is exempt.
    void keep_lane_discipline(Slot slot) {
        if (vehicles_.speeds[slot] < kDenseSpeed || !vehicles_.is(slot, Flag::MayOvertake) ||
            vehicles_.is(slot, Flag::InJunction | Flag::Changing | Flag::Shifts | Flag::Siren))
            return;
        float& wanted = vehicles_.wanted_speeds[slot];
        wanted = std::min(wanted, judge_.speed_without_undertaking(slot));
        if (judge_.is_free_outward(slot)) look_aside(slot);
    }

    void clear_junction(Slot slot) {
        const Connector& via = step_.layout.connectors[vehicles_[slot].via];
        const float rear = vehicles_.rear(slot) + via.length - kSurelyPast;
        const bool was_parting = vehicles_.is(slot, Flag::Parting);
        if (was_parting || rear >= via.length) to_cross_.add_cluster(step_.layout, lane_of(slot).upstream);
        if (was_parting) vehicles_.unlink(slot, Beside);
        vehicles_.set(slot, Flag::Parting, rear < via.parts_at);
        vehicles_.set(slot, Flag::InJunction, rear < via.length);
        if (rear >= via.length) close_up(slot);
    }

    void go_on_changing(Slot slot) {
        to_change_.add(lane_of(slot));
        const LaneChange* change = change_of(step_.layout, roads_, slot);
        if (change != nullptr && vehicles_.odometers[slot] < change->end) return;
        vehicles_.set(slot, Flag::Changing, false);
        vehicles_.unlink(slot, Beside);
        close_up(slot);
    }

    /// Back in line, one who has kept more than its usual gap is relinked.
    void close_up(Slot slot) {
        if (vehicles_.stop_distances[slot] < kLeastGap || vehicles_.is(slot, Flag::Looks)) look_aside(slot);
    }

    void serve_stop(Slot slot) {
        if (stop_position(step_, vehicles_, slot) - vehicles_.position(slot) > kStopApproach) return;
        const bool is_parked = is_off_lane(roads_, slot);
        const bool is_over = is_stop_over(step_, vehicles_, slot);
        if (!is_parked || is_over) raise(slot, Event::Kind::Obstructs);
        if (!is_at_stop(step_, vehicles_, slot)) return;
        if (is_parked || !is_over) {
            vehicles_.stop_marks[slot] = vehicles_.odometers[slot];
            vehicles_.permits[slot] =
                (vehicles_.permits[slot] & Permit::Reserved) | static_cast<uint8_t>(Hold::Stop);
            return;
        }
        ++vehicles_.own_timetable(slot).next_stop;
        vehicles_.own_timetable(slot).stop_seconds += vehicles_.stood[slot];
        vehicles_.trip(slot).ideal_seconds += std::exchange(vehicles_.stood[slot], 0);
        steer(step_, vehicles_, slot);
        renew_marks(step_, roads_, slot);
        to_arbitrate_.add(lane_of(slot));
    }

    void lose_patience(Slot slot) {
        const TrafficParams& params = step_.params;
        const float stood = vehicles_.stood[slot];
        if (params.horns && stood >= params.horn_after &&
            std::floor(stood / params.horn_after) > std::floor((stood - step_.dt) / params.horn_after))
            raise(slot, Event::Kind::Horn);
        if (params.remove_after > 0 && stood >= params.remove_after) raise(slot, Event::Kind::Removed);
        if (!surveys_) return;

        const Hold hold = vehicles_.hold(slot);
        const float rank = std::max<float>(stood, vehicles_[slot].inherited);
        const bool is_weary = rank >= params.patience / 2;
        // One at a red light sleeps, and holds nobody up for long.
        if (hold == Hold::Light && rank < params.patience) return;
        if (hold == Hold::Light || hold == Hold::None) to_arbitrate_.add(lane_of(slot));
        raise(slot, Event::Kind::Waits);
        // One who keeps to its route sits out a red light in the lane that it wants. If an inherited rank
        // alone made drivers give up, all on a jammed ring would miss their exits, round after round.
        const bool may_turn_off = params.reroute || vehicles_.is(slot, Flag::Gridlocked);
        const bool gives_up = is_weary && stood >= params.patience / (may_turn_off ? 4 : 1);
        if (hold == Hold::LaneChange && (gives_up || vehicles_[slot].shift == 0))
            raise(slot, Event::Kind::Missed);
        const bool is_barred = hold == Hold::Closed || hold == Hold::Accident || hold == Hold::Obstacle;
        if (is_barred && vehicles_[slot].leader == kNobody && !vehicles_.is(slot, Flag::Evades))
            raise(slot, Event::Kind::Barred);
        const bool is_jammed =
            hold == Hold::NoRoom || (hold == Hold::CrossingTraffic && vehicles_.is(slot, Flag::Gridlocked));
        if (is_jammed && params.reroute && is_weary && stood >= params.patience / 3)
            raise(slot, Event::Kind::Jammed);
    }

    const Step& step_;
    bool surveys_;
    Roads& roads_;
    Vehicles& vehicles_;
    Scratch& scratch_;
    Agenda::Page to_change_;
    Agenda::Page to_arbitrate_;
    Agenda::Page to_cross_;
    LaneJudge
        judge_;  ///< other threads are moving the neighbours, so it goes by where they were before the step
};

}  // namespace

float retry_seconds(float dt) {
    return dt * (mask_for(kRetryPeriod, dt) + 1);
}

uint16_t skips_for(float seconds, float dt) {
    constexpr float kLongestSkip = 3;  // s, since whoever is waited for may stop short of the junction
    const float turns = std::min(seconds, kLongestSkip) / retry_seconds(dt);
    return static_cast<uint16_t>(std::max(turns, 0.0F)) * Permit::OneSkip;
}

void follow_leaders(const Step& step, std::span<const Barrier> barriers, Roads& roads, Scratches& scratches) {
    Vehicles& vehicles = roads.vehicles;
    const size_t slots = chunk_count(vehicles.used, kSlotBlock) * kSlotBlock;
    for (LargeVector<float>* old : {&vehicles.old_odometers, &vehicles.old_speeds}) old->resize(slots);
    std::swap(vehicles.odometers, vehicles.old_odometers);
    std::swap(vehicles.speeds, vehicles.old_speeds);
    roads.clock += step.tick.dt;

    const bool surveys = step.every(kSurveyPeriod);
    const FollowRules rules = rules_for(step, surveys);
    for (Agenda* agenda : {&roads.to_change, &roads.to_arbitrate, &roads.to_cross})
        agenda->open_pages(scratches.size());
    const std::span<const Slot> firsts = roads.districts.firsts();
    const auto follow = [&](size_t begin, size_t end) {
        const int thread = thread_index();
        Flagged flagged;
        scratches[thread].tally.add(
            follow_groups(rules, barriers, firsts.subspan(begin, end - begin), vehicles, flagged));
        Attendant(step, surveys, roads, scratches[thread], thread).attend_all(flagged);
    };
    if (firsts.size() >= kLeastShared) {
        parallel_shares(firsts.size(), kGroupsAtOnce, follow);
        return;
    }
    for (size_t begin = 0; begin < firsts.size(); begin += kGroupsAtOnce)
        follow(begin, std::min<size_t>(begin + kGroupsAtOnce, firsts.size()));
}

}  // namespace throng::driving
