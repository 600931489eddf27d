#include "traffic/demand/placement.hpp"

#include "traffic/demand/demand.hpp"
#include "traffic/follow/lanes.hpp"
#include "traffic/lane_change/steering.hpp"

namespace throng::driving {
namespace {

/// m that a newcomer keeps beyond what it must, so that rounding does not refuse it.
constexpr float kSpare = 0.1F;
constexpr double kBriefDelay = 2;  // s
const Departure kAnyhow;

/// One try at putting a vehicle on its first road.
class Placement {
public:
    Placement(const Step& step, Roads& roads, Slot slot, const Departure& departure, Scratch& scratch)
        : step_(step),
          layout_(step.layout),
          roads_(roads),
          vehicles_(roads.vehicles),
          slot_(slot),
          departure_(departure),
          route_(vehicles_.route(slot)),
          lanes_(layout_.road_lanes[route_[route_.index]]),
          scratch_(scratch),
          random_(step.seed, "depart lane", vehicles_.trip(slot).id, step.index),
          // The place was meant for a road that is too short to start on.
          place_(route_.index == 0 || departure.place == DepartPlace::Free ? departure.place
                                                                           : DepartPlace::Base),
          share_(static_cast<float>(random_.uniform())) {}

    Start run(std::span<uint8_t> is_full) {
        const uint32_t lane = choose_lane(is_full);
        if (lane == kNone) return Start::NoWay;
        if (is_full[lane] == 0 && insert_on(lane)) return Start::Started;
        is_full[lane] = 1;
        return Start::NoRoom;
    }

private:
    const VehicleStop* stop_here() const {
        const VehicleStop* stop = next_stop_of(step_.setup, vehicles_, slot_);
        return stop != nullptr && lanes_.contains(stop->lane) ? stop : nullptr;
    }

    float stop_on(uint32_t lane) const { return stop_position(step_, vehicles_, slot_, lane, route_.index); }

    float base_on(uint32_t lane) const {
        return std::min(vehicles_[slot_].length + kSpare, layout_.lanes[lane].length);
    }

    /// A place that is left open does not lie beyond the first stop, or the end of the trip.
    float furthest_on(uint32_t lane) const {
        float furthest = layout_.lanes[lane].length;
        if (route_.is_on_last_road() && departure_.arrival_position >= 0)
            furthest = std::min(furthest, departure_.arrival_position);
        if (stop_here() != nullptr) furthest = std::min(furthest, stop_on(lane));
        return std::max(furthest, base_on(lane));
    }

    /// The place that it tries first, as far as that does not depend on other vehicles.
    float place_on(uint32_t lane) const {
        const float length = layout_.lanes[lane].length;
        switch (place_) {
            case DepartPlace::Given:
                return std::clamp(departure_.position + (departure_.position < 0 ? length : 0), base_on(lane),
                                  length);
            case DepartPlace::Random: return std::lerp(base_on(lane), furthest_on(lane), share_);
            case DepartPlace::Stop: return stop_here() != nullptr ? furthest_on(lane) : base_on(lane);
            default: return base_on(lane);
        }
    }

    float steering_cost(uint32_t lane, float position) const {
        return std::min(steering_for(layout_, vehicles_, slot_, lane, route_.index, position).cost,
                        kUndrivable);
    }

    bool leads_on(uint32_t lane) const {
        return route_.is_on_last_road() ||
               std::ranges::any_of(layout_.lanes[lane].movements, [&](uint32_t movement) {
                   const Connector& connector = layout_.connectors[movement];
                   return connector.to_road == route_.onward().front() &&
                          (connector.allowed & route_.access()) != 0;
               });
    }

    /// Less is better. No choice takes a lane from which the route cannot be followed while another will do.
    float unfitness_of(uint32_t lane) const {
        const float cost = steering_cost(lane, place_on(lane));
        if (departure_.lane_choice == DepartLane::Best || cost >= kUndrivable) return std::floor(cost);
        return departure_.lane_choice == DepartLane::Allowed && !leads_on(lane) ? 1 : 0;
    }

    /// Between lanes that are equally fit; less is better.
    float rank_of_lane(uint32_t lane) {
        const auto place = static_cast<float>(lane - lanes_.first);
        switch (departure_.lane_choice) {
            case DepartLane::Kerb: return place;
            case DepartLane::Given: return std::abs(place - static_cast<float>(departure_.lane));
            case DepartLane::Random: return static_cast<float>(random_.uniform());
            default: break;
        }
        const Slot last = roads_.lanes[lane].last;
        return last == kNobody ? -kNowhere : -vehicles_.rear(last);
    }

    /// kNone if it may use none. A long queue of departures comes here in every step, so no more lanes are
    /// judged than it takes to find one that is full.
    uint32_t choose_lane(std::span<const uint8_t> is_full) {
        auto& lanes = scratch_.ranked_lanes;
        lanes.clear();
        for (const uint32_t lane : lanes_) {
            if ((layout_.lanes[lane].allowed & route_.access()) != 0)
                lanes.emplace_back(rank_of_lane(lane), lane);
        }
        if (lanes.empty()) return kNone;
        std::ranges::sort(lanes);
        const bool has_choice = departure_.lane_choice >= DepartLane::Free;
        if (is_full[lanes.front().second] != 0 && !has_choice) return lanes.front().second;
        if (std::ranges::all_of(lanes, [&](const auto& it) { return is_full[it.second] != 0; }) ||
            lanes.size() == 1)
            return lanes.front().second;
        std::pair best{kFar, kNone};
        uint32_t fittest = 0;
        for (const auto& [rank, lane] : lanes) {
            const float unfitness = unfitness_of(lane) + (has_choice && is_full[lane] != 0 ? 0.5F : 0);
            const uint32_t bit = 1U << (lane - lanes_.first);
            if (unfitness < best.first) {
                best = {unfitness, lane};
                fittest = bit;
            } else if (unfitness == best.first && has_choice) {
                fittest |= bit;
            }
            if (unfitness == 0) break;
        }
        if (departure_.lane_choice != DepartLane::Random && vehicles_.timetable(slot_).departure != kNone)
            roads_.vehicles.own_timetable(slot_).full_lanes = is_full[best.second] != 0 ? fittest : 0;
        return best.second;
    }

    float mean_speed_on(uint32_t lane) const {
        float sum = 0;
        for (Slot slot = roads_.lanes[lane].first; slot != kNobody; slot = vehicles_[slot].follower)
            sum += vehicles_.speeds[slot];
        const uint32_t count = roads_.lanes[lane].count;
        return count > 0 ? sum / static_cast<float>(count) : layout_.lanes[lane].limit;
    }

    float speed_on(uint32_t lane) {
        const float wanted = vehicles_.wanted(slot_, layout_.lanes[lane].limit);
        const Slot last = roads_.lanes[lane].last;
        switch (departure_.speed_choice) {
            case DepartSpeed::Random: return wanted * static_cast<float>(random_.uniform());
            case DepartSpeed::Limit: return std::min(wanted, layout_.lanes[lane].limit);
            case DepartSpeed::Last:
                return last != kNobody ? std::min(wanted, vehicles_.speeds[last]) : wanted;
            case DepartSpeed::Average: return std::min(wanted, mean_speed_on(lane));
            default: return std::min(wanted, departure_.speed);
        }
    }

    /// From the front of `follower` at `speed` to the rear of `leader` at `leader_speed`: what Krauss holds
    /// safe, and at least a step's run, since no step takes a vehicle beyond where its leader was.
    float safe_gap(Slot follower, float speed, Slot leader, float leader_speed) const {
        const float own = vehicles_.decelerations[follower];
        const float theirs = std::max(own, vehicles_.decelerations[leader]);
        const float braking = speed * speed / (2 * own) - leader_speed * leader_speed / (2 * theirs);
        return vehicles_.curve_gap(follower) +
               std::max(speed * step_.dt, speed * vehicles_.time_gaps[follower] + braking);
    }

    /// It always goes slowly enough for its line and its stop.
    float allowed_at(uint32_t lane, float position, float speed) const {
        if (stop_here() != nullptr)
            speed = std::min(
                speed, approach_speed(stop_on(lane) - position, 0, vehicles_.decelerations[slot_], step_.dt));
        return std::min(speed, speed_before_line(step_, vehicles_, slot_, lane, position));
    }

    /// It is put `lead` beyond its place of departure.
    bool insert_at(uint32_t lane, float position, float speed, float lead = 0) {
        if (!try_to_insert(step_, roads_, slot_, lane, position + lead,
                           allowed_at(lane, position + lead, speed), scratch_))
            return false;
        roads_.vehicles.trip(slot_).distance += lead;
        if (vehicles_.timetable(slot_).departure == kNone) return true;
        Timetable& timetable = roads_.vehicles.own_timetable(slot_);
        timetable.depart_position = position;
        timetable.depart_speed = vehicles_.speeds[slot_];
        return true;
    }

    /// The speed with which it could set off `room` behind its stop distance from a leader; nothing if it
    /// must wait.
    std::optional<float> entry_speed(float room, float leader_speed, float speed) const {
        const float safe =
            approach_speed(room, leader_speed, vehicles_.decelerations[slot_], vehicles_.time_gaps[slot_]);
        const bool insists = departure_.speed_choice >= DepartSpeed::Given;
        return room < 0 || (insists && safe < speed) ? std::nullopt : std::optional(std::min(speed, safe));
    }

    /// No step takes a vehicle beyond where its leader was, so with long steps a speed that is safe behind a
    /// faster leader may not last. It then waits a step, and starts where it would have got to meanwhile.
    bool insert_in_stream(uint32_t lane, float position, float speed) {
        speed = allowed_at(lane, position, speed);
        if (speed == 0) return insert_at(lane, position, 0);
        const Neighbour ahead = surroundings_at(layout_, roads_, lane, position).ahead;
        const float leader_speed = vehicles_.speeds[ahead.slot];
        const float room = ahead.rear - position - vehicles_.stop_distances[slot_];
        const auto is_cramped = [&](float metres, std::optional<float> pace) {
            return pace && *pace < leader_speed && *pace * step_.dt > metres;
        };
        const std::optional<float> now = entry_speed(room, leader_speed, speed);
        if (!now || is_cramped(room, now)) return false;

        const float room_before = room - leader_speed * step_.dt;
        const std::optional<float> before = entry_speed(room_before, leader_speed, speed);
        const double delay = step_.tick.time - vehicles_.depart(slot_);
        float lead = 0;
        if (delay >= step_.dt * (1 - kClockTolerance) && is_cramped(room_before, before)) {
            // One who is hardly late keeps up with the stream, so that a single hitch starts no queue. A
            // queue of departures trickles in at whatever speed is safe, as in SUMO.
            const float pace = delay <= kBriefDelay ? std::min(speed, leader_speed) : *before;
            lead = std::max(
                0.0F, std::min({*before * step_.dt, room - pace * step_.dt, furthest_on(lane) - position}));
            if (steering_cost(lane, position + lead) >= kUndrivable) lead = 0;
        }
        return insert_at(lane, position, speed, lead);
    }

    /// Tries the start of the lane, and then just ahead of each vehicle.
    bool insert_anywhere(uint32_t lane, float speed) {
        if (insert_at(lane, base_on(lane), speed)) return true;
        const float furthest = furthest_on(lane);
        for (Slot behind = roads_.lanes[lane].last; behind != kNobody; behind = vehicles_[behind].leader) {
            const Slot ahead = vehicles_[behind].leader;
            const float pace = ahead != kNobody ? std::min(speed, vehicles_.speeds[ahead]) : speed;
            const float position =
                std::max(base_on(lane), vehicles_.position(behind) +
                                            safe_gap(behind, vehicles_.speeds[behind], slot_, pace) +
                                            vehicles_[slot_].length + kSpare);
            if (position > furthest || steering_cost(lane, position) >= kUndrivable) return false;
            const bool fits = ahead == kNobody || vehicles_.rear(ahead) - position >=
                                                      safe_gap(slot_, pace, ahead, vehicles_.speeds[ahead]);
            if (fits && insert_at(lane, position, pace)) return true;
        }
        return false;
    }

    bool insert_at_random(uint32_t lane, float speed) {
        constexpr int kTries = 10;
        for (int i = 0; i < kTries; ++i) {
            const auto position = static_cast<float>(random_.uniform(base_on(lane), furthest_on(lane)));
            if (steering_cost(lane, position) < kUndrivable && insert_in_stream(lane, position, speed))
                return true;
        }
        return insert_anywhere(lane, speed);
    }

    /// As far on as it can go at that speed, and still stop at its line or change lanes for its route.
    bool insert_last(uint32_t lane, float speed) {
        const float base = base_on(lane);
        float position = furthest_on(lane);
        if (layout_.lanes[lane].movements.count > 0 || stop_here() != nullptr)
            position =
                std::max(base, position - speed * (speed / (2 * vehicles_.decelerations[slot_]) + step_.dt));
        const Neighbour last = rearmost_on(layout_, roads_, lane);
        if (last.slot != kNobody) {
            const float safe =
                last.rear - safe_gap(slot_, speed, last.slot, vehicles_.speeds[last.slot]) - kSpare;
            if (safe < base) return false;
            position = std::min(position, safe);
        }
        while (position > base && steering_cost(lane, position) >= kUndrivable)
            position = std::max(base, position - kChangeRun);
        return insert_at(lane, position, speed);
    }

    bool insert_on(uint32_t lane) {
        const float speed = speed_on(lane);
        switch (place_) {
            case DepartPlace::Free: return insert_anywhere(lane, speed);
            case DepartPlace::RandomFree: return insert_at_random(lane, speed);
            case DepartPlace::Last: return insert_last(lane, speed);
            default: return insert_in_stream(lane, place_on(lane), speed);
        }
    }

    const Step& step_;
    const Layout& layout_;
    Roads& roads_;
    const Vehicles& vehicles_;
    Slot slot_;
    const Departure& departure_;
    const Route& route_;
    IndexRange lanes_;
    Scratch& scratch_;
    Random random_;
    DepartPlace place_;
    float share_;  ///< of the lane, for a random place
};

}  // namespace

bool can_start_on(const Step& step, uint32_t road, float length) {
    return std::ranges::all_of(step.layout.road_lanes[road], [&](uint32_t lane) {
        return step.layout.lanes[lane].length >= length + kSpare ||
               step.network.lanes[lane].incoming.count == 0;
    });
}

Start try_departure(const Step& step, Roads& roads, Slot slot, uint32_t road, std::span<uint8_t> is_full,
                    Scratch& scratch) {
    if (road == kNone) return Start::NotHere;
    // Which lanes suit a driver changes only as the queues do.
    constexpr uint32_t kStepsBetweenReviews = 16;
    const IndexRange lanes = step.layout.road_lanes[road];
    const uint32_t known =
        step.index % kStepsBetweenReviews == 0 ? 0 : roads.vehicles.timetable(slot).full_lanes;
    const auto is_no_use = [&](uint32_t lane) {
        return is_full[lane] != 0 || (known != 0 && (known >> (lane - lanes.first) & 1U) == 0);
    };
    if (std::ranges::all_of(lanes, is_no_use)) return Start::NoRoom;
    // If no road of its route holds it, it sets off at the very end, and is there at once unless it must
    // stop.
    const bool just_arrives =
        roads.vehicles.route(slot).is_on_last_road() && !roads.vehicles.is(slot, Flag::HasStops);
    if (!can_start_on(step, road, roads.vehicles[slot].length) && !just_arrives) return Start::NotHere;
    const uint32_t given = roads.vehicles.timetable(slot).departure;
    return Placement(step, roads, slot, given == kNone ? kAnyhow : step.setup.departures[given], scratch)
        .run(is_full);
}

}  // namespace throng::driving
