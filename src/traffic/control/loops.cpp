#include "traffic/control/loops.hpp"

#include "traffic/follow/lanes.hpp"

namespace throng::driving {
namespace {

/// The lights at the end of one lane.
class LaneLights {
public:
    LaneLights(const RoadNetwork& network, const SignalPlan& plan, uint32_t lane,
               std::span<const uint16_t> groups)
        : network_(network), plan_(plan), lane_(network.lanes[lane]), groups_(groups) {}

    /// A lane prolongs a phase only if nobody on it is expected to stand through that phase. Those who give
    /// way are, unless they have no better phase and no lane of their own, or the road has no other lane.
    bool serves(const SignalPhase& phase) const {
        if (phase.min_duration == phase.max_duration) return false;
        const bool has_priority = shows(phase, Aspect::Green);
        return std::ranges::all_of(lane_.movements, [&](uint32_t movement) {
            if (groups_[movement] == kNoSignal) return true;
            const Aspect aspect = phase.aspects[groups_[movement]];
            if (aspect != Aspect::Permissive) return aspect == Aspect::Green;
            return is_only_lane() || (has_priority && is_minor(movement));
        });
    }

    /// m before the line: the plan's lead, but no further than the queue that the shortest green clears.
    /// Nothing if no green of the lane's can be prolonged.
    std::optional<float> setback() const {
        constexpr float kSpacing = 7.5F;  // m
        float shortest = kFar;
        for (const SignalPhase& phase : plan_.phases) {
            const bool goes = shows(phase, Aspect::Green) || shows(phase, Aspect::Permissive);
            if (goes && phase.min_duration != phase.max_duration)
                shortest = std::min(shortest, phase.min_duration);
        }
        if (shortest == kFar) return std::nullopt;
        return std::min(plan_.loops.lead * lane_.speed_limit,
                        (shortest / plan_.loops.headway + 0.5F) * kSpacing);
    }

private:
    bool shows(const SignalPhase& phase, Aspect aspect) const {
        return std::ranges::any_of(lane_.movements, [&](uint32_t movement) {
            return groups_[movement] != kNoSignal && phase.aspects[groups_[movement]] == aspect;
        });
    }

    bool is_minor(uint32_t movement) const {
        return network_.movements[movement].turn == Turn::Back ||
               std::ranges::none_of(plan_.phases, [&](const SignalPhase& phase) {
                   return phase.aspects[groups_[movement]] == Aspect::Green;
               });
    }

    bool is_only_lane() const {
        constexpr ClassMask kMotorised = ~mask_of(VehicleClass::Pedestrian, VehicleClass::Bicycle);
        return std::ranges::count_if(network_.roads[lane_.road].lanes, [&](uint32_t lane) {
                   return (network_.lanes[lane].allowed & kMotorised) != 0;
               }) == 1;
    }

    const RoadNetwork& network_;
    const SignalPlan& plan_;
    const Lane& lane_;
    std::span<const uint16_t> groups_;
};

/// The loop moves upstream for as long as there is only one way to come by, but not into the queue of another
/// light.
std::vector<SignalLoop::Place> places_before(const RoadNetwork& network, uint32_t lane, float setback) {
    constexpr size_t kMostPlaces = 16;
    std::vector<SignalLoop::Place> places{{lane, network.lanes[lane].path.length - setback}};
    while (places.back().position < 0 && places.size() < kMostPlaces) {
        const std::span<const uint32_t> ways_in = network.movements_into(network.lanes[places.back().lane]);
        if (ways_in.size() != 1 || network.movements[ways_in.front()].control == Control::Light) {
            const float shortfall = places.back().position;
            for (SignalLoop::Place& place : places) place.position -= shortfall;
            break;
        }
        const Movement& way = network.movements[ways_in.front()];
        const float position = places.back().position + way.path.length;
        if (position >= 0) break;  // a vehicle in the junction already belongs to the lane after it
        places.push_back({way.from, position + network.lanes[way.from].path.length});
    }
    return places;
}

/// Nor does a lane prolong a phase in which its vehicles would stand at the same signal's next light.
void heed_next_lights(const RoadNetwork& network, std::span<SignalLoop> loops) {
    const std::vector<SignalLoop> alone(loops.begin(), loops.end());
    for (SignalLoop& loop : loops) {
        for (const uint32_t movement : network.lanes[loop.lane()].movements) {
            const Movement& way = network.movements[movement];
            const auto next = std::ranges::find(alone, way.to, &SignalLoop::lane);
            if (way.turn == Turn::Back || next == alone.end()) continue;
            for (size_t phase = 0; phase < loop.serves.size(); ++phase)
                loop.serves[phase] = loop.serves[phase] && next->serves[phase];
        }
    }
}

}  // namespace

bool is_green_phase(const SignalPhase& phase) {
    return std::ranges::count(phase.aspects, Aspect::Amber) == 0 &&
           std::ranges::any_of(phase.aspects, [](Aspect aspect) { return aspect > Aspect::Amber; });
}

std::vector<SignalLoop> place_loops(const RoadNetwork& network, const SignalPlan& plan,
                                    std::span<const uint32_t> lights, std::span<const uint16_t> groups) {
    std::vector<SignalLoop> loops;
    uint32_t last = kNone;
    for (const uint32_t movement : lights) {
        const uint32_t lane = network.movements[movement].from;
        if (std::exchange(last, lane) == lane) continue;
        const LaneLights own(network, plan, lane, groups);
        const std::optional<float> setback = own.setback();
        if (!setback) continue;
        SignalLoop& loop = loops.emplace_back(SignalLoop{places_before(network, lane, *setback)});
        for (const SignalPhase& phase : plan.phases) loop.serves.push_back(own.serves(phase));
    }
    heed_next_lights(network, loops);
    return loops;
}

float seconds_since_use(const Layout& layout, const Roads& roads, const SignalLoop& loop, float period,
                        float green) {
    // A phase may have no longest time, and one who stands on the loop for good would then stop all others.
    constexpr float kJammed = 60;  // s
    const Vehicles& vehicles = roads.vehicles;
    float least = kFar;
    for (const auto [lane, position] : loop.places) {
        for (Slot slot = roads.lanes[lane].first; slot != kNobody; slot = vehicles[slot].follower) {
            const float front = vehicles.position(slot);
            const float speed = vehicles.speeds[slot];
            const float cleared_by = front - vehicles[slot].length - position;
            // The next look will not find one who has left the lane by then.
            const float reach = front + (speed + vehicles.accelerations[slot] * period) * period;
            const bool leaves = lane == loop.lane() && reach > layout.lanes[lane].length;
            if (cleared_by > 0) {
                if (cleared_by <= speed * period) least = std::min(least, cleared_by / speed);
            } else if (front < position && !leaves) {
                break;
            } else if (std::min(vehicles.stood[slot], green) < kJammed) {
                least = std::min(least, leaves ? cleared_by / std::max(speed, kStartingPace) : 0);
            }
        }
    }
    return least;
}

Slot first_caller(const Roads& roads, const SignalLoop& loop) {
    for (const auto [lane, position] : loop.places) {
        const Slot first = roads.lanes[lane].first;
        if (first != kNobody && roads.vehicles.position(first) >= position) return first;
    }
    return kNobody;
}

}  // namespace throng::driving
