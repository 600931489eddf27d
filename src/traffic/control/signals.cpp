#include "traffic/control/signals.hpp"

#include "core/parallel.hpp"
#include "traffic/junction/junction.hpp"
#include "world/approaches.hpp"

namespace throng::driving {
namespace {

constexpr size_t kSignalChunk = 256;
constexpr int kMostLanesBack = 3;
/// s between two looks at the traffic, while a green may end.
constexpr double kDetectorPeriod = 0.5;
/// Of a lane with a vehicle and a green, where one that waits at red counts 1.
constexpr float kServedWeight = 10;

bool has_loops(const SignalPlan& plan) {
    return plan.actuated && !plan.id.empty();
}

const SignalPlan* plan_of(const RoadNetwork& network, const Layout& layout, uint32_t junction) {
    const auto rules = layout.switched.find(junction);
    // A junction that has been given its named plan back rejoins the others that run it.
    if (rules != layout.switched.end() && rules->second.plan.id.empty())
        return rules->second.plan.phases.empty() ? nullptr : &rules->second.plan;
    const uint32_t plan = network.junctions[junction].plan;
    return plan == kNone || network.plans[plan].phases.empty() ? nullptr : &network.plans[plan];
}

void add_lights(const RoadNetwork& network, const Layout& layout, uint32_t junction, Signals& signals) {
    const auto rules = layout.switched.find(junction);
    const IndexRange movements = network.junctions[junction].movements;
    for (const uint32_t movement : movements) {
        if (layout.controls[movement] != Control::Light) continue;
        signals.groups[movement] = rules == layout.switched.end()
                                       ? network.movements[movement].signal_group
                                       : rules->second.signal_groups[movement - movements.first];
        if (signals.groups[movement] != kNoSignal)
            signals.sets[signals.set_of[junction]].lights.push_back(movement);
    }
}

/// It keeps the clock that it had `before`, and any plan that a command has given it.
void add_signal(const SignalPlan& own, uint32_t junction, std::span<const SignalClock> before,
                Signals& signals) {
    const auto replaced = std::ranges::find(signals.plans, junction, &ReplacePlan::junction);
    const SignalPlan& plan = replaced == signals.plans.end() ? own : replaced->plan;
    const auto old = std::ranges::lower_bound(before, junction, {}, &SignalClock::junction);
    const bool goes_on = old != before.end() && old->junction == junction && old->phase < plan.phases.size();
    signals.sets.push_back({&plan});
    signals.clocks.push_back(goes_on ? *old : SignalClock{.junction = junction});
    const size_t groups = own.phases.front().aspects.size();
    Expect("a signal")
        .that(plan.phases.front().aspects.size() == groups &&
              signals.clocks.back().aspects_in(plan).size() == groups);
}

Aspect aspect_of(const SignalPlan& plan, const SignalClock& clock, uint32_t movement, uint16_t group) {
    const Aspect planned = clock.aspects_in(plan)[group];
    if (!clock.is_handing_over()) return planned;
    return std::ranges::count(clock.clearing, movement) > 0 ? std::max(planned, Aspect::Amber) : Aspect::Red;
}

void show_lights(Signals& signals, size_t index) {
    const Signal& signal = signals.sets[index];
    for (const uint32_t movement : signal.lights)
        signals.aspects[movement] =
            aspect_of(*signal.plan, signals.clocks[index], movement, signals.groups[movement]);
}

class Controller {
public:
    Controller(const Step& step, Signals& signals, size_t index, Roads& roads)
        : step_(step),
          signals_(signals),
          index_(index),
          signal_(signals.sets[index]),
          plan_(*signal_.plan),
          clock_(signals.clocks[index]),
          aspects_(signals.aspects),
          roads_(roads),
          vehicles_(roads.vehicles) {}

    void run(double now) {
        if (clock_.began == -kFar) {
            start_clock(plan_, now - roads_.clock, now, clock_);
            show_phase(step_.layout, signals_, index_, roads_);
        }
        if (clock_.is_handing_over()) {
            if (now >= clock_.handed_over) {
                clock_.handed_over = -kFar;
                clock_.clearing.clear();
            }
            show_phase(step_.layout, signals_, index_, roads_);
        }
        change_phases(now);
        if (clock_.is_handing_over()) clock_.review = std::min(clock_.review, clock_.handed_over);
    }

private:
    uint32_t lane_before(uint32_t movement) const { return step_.layout.connectors[movement].from; }

    void change_phases(double now) {
        for (;;) {
            const auto [least, most] = span_of(plan_, clock_, step_.params.signals);
            const double earliest = clock_.review = clock_.began + least;
            const double latest = clock_.began + most;
            const double next_look = step_.tick.time + kDetectorPeriod;
            if (has_loops(plan_) && least < most) {
                read_loops();
                clock_.review = std::min(earliest, std::max(next_look, earliest - plan_.loops.longest_gap));
            }
            if (now < earliest) return;
            const std::optional<uint32_t> next = choose_phase(now < latest);
            if (!next) {
                clock_.review = std::min(next_look, latest);
                return;
            }
            // A phase that ran over, since the mode was switched, must not eat into the amber that follows.
            const bool on_time = least >= most && now - earliest <= step_.tick.dt;
            clock_.began = on_time ? earliest : step_.tick.time;
            clock_.phase = *next;
            clock_.detected = -kFar;
            clock_.lasts = -1;
            show_phase(step_.layout, signals_, index_, roads_);
        }
    }

    /// Nothing if the present phase goes on.
    std::optional<uint32_t> choose_phase(bool may_go_on) const {
        const bool by_loops = has_loops(plan_) && step_.params.signals != SignalMode::Fixed;
        const auto has_traffic = [&] {
            return by_loops ? step_.tick.time - clock_.detected < plan_.loops.longest_gap
                            : is_in_use() && !is_wanted_elsewhere();
        };
        const bool goes_on = may_go_on && (has_traffic() || is_owed_green());
        if (by_loops && plan_.phases[clock_.phase].next.size() > 1) return most_wanted(may_go_on, goes_on);
        return goes_on ? std::nullopt : std::optional(phase_after(plan_, clock_.phase));
    }

    void read_loops() {
        if (!is_green_phase(plan_.phases[clock_.phase])) return;
        const float period = std::max(static_cast<float>(kDetectorPeriod), step_.dt);
        const auto green = static_cast<float>(step_.tick.time - clock_.began);
        for (const SignalLoop& loop : signal_.loops) {
            if (!loop.serves[clock_.phase]) continue;
            const float ago = seconds_since_use(step_.layout, roads_, loop, period, green);
            clock_.detected = std::max(clock_.detected, step_.tick.time - ago);
        }
    }

    /// A lane that has its green outweighs several that wait, until one of them has waited for minutes.
    float weight_of(const SignalLoop& loop) const {
        constexpr float kStarved = 180;  // s
        const Slot caller = first_caller(roads_, loop);
        if (caller == kNobody) return 0;
        if (loop.serves[clock_.phase]) return kServedWeight;
        return vehicles_.stood[caller] > kStarved ? vehicles_.stood[caller] : 1;
    }

    /// Of the green that `phase` is, or leads to.
    float weight_of(uint32_t phase) const {
        for (size_t i = 0; i < plan_.phases.size() && !is_green_phase(plan_.phases[phase]); ++i)
            phase = phase_after(plan_, phase);
        float sum = 0;
        for (const SignalLoop& loop : signal_.loops) sum += loop.serves[phase] ? weight_of(loop) : 0;
        return sum;
    }

    /// Among several phases that may follow. The first of them is taken if none is wanted, and is the way to
    /// a lane that none of them serves.
    std::optional<uint32_t> most_wanted(bool may_go_on, bool is_in_use) const {
        const std::vector<uint32_t>& choices = plan_.phases[clock_.phase].next;
        float most = is_in_use ? std::max(weight_of(clock_.phase), kServedWeight) : 0;
        uint32_t best = is_in_use ? clock_.phase : choices.front();
        for (const uint32_t choice : choices) {
            const float weight = weight_of(choice);
            if (weight <= most) continue;
            most = weight;
            best = choice;
        }
        if (std::ranges::any_of(signal_.loops,
                                [&](const SignalLoop& loop) { return weight_of(loop) > most; }))
            best = choices.front();
        return best == clock_.phase && may_go_on ? std::nullopt : std::optional(best);
    }

    /// The first driver of a queue could miss green after green, if those who clear the junction take up all
    /// of the shortest.
    bool is_owed_green() const {
        return std::ranges::any_of(signal_.lights, [&](uint32_t movement) {
            const Slot first = roads_.lanes[lane_before(movement)].first;
            return aspects_[movement] > Aspect::Amber && vehicles_[first].movement == movement &&
                   vehicles_.stop_reason(first) == Hold::CrossingTraffic &&
                   vehicles_.stood[first] >= step_.long_wait() &&
                   vehicles_.hold(awaited_by(step_.layout, roads_, first)) != Hold::Light;
        });
    }

    /// Whether a vehicle is about to use one of the greens.
    bool is_in_use() const {
        return std::ranges::any_of(signal_.lights, [&](uint32_t movement) {
            return aspects_[movement] > Aspect::Amber && is_approached(movement, 0, kMostLanesBack);
        });
    }

    /// Whether a vehicle is about to take a movement that begins `beyond` metres before the light. Behind a
    /// short lane with nobody on it, those on the lanes that lead there count too.
    bool is_approached(uint32_t movement, float beyond, int lanes_back) const {
        constexpr float kGap = 3;    // s
        constexpr float kNear = 15;  // m
        const uint32_t lane = lane_before(movement);
        const LaneLayout& layout = step_.layout.lanes[lane];
        const Slot first = roads_.lanes[lane].first;
        for (Slot slot = first; slot != kNobody; slot = vehicles_[slot].follower) {
            const Hold hold = vehicles_.hold(slot);
            const bool will_go =
                hold == Hold::Leader || hold == Hold::CrossingTraffic || hold == Hold::Walkers;
            const float distance = beyond + layout.length - vehicles_.position(slot);
            if ((vehicles_.stands(slot) && !will_go) || distance > kNear + kGap * vehicles_.speeds[slot])
                break;
            if (vehicles_[slot].movement == movement) return true;
        }
        if (first != kNobody || !layout.inside_cluster || lanes_back == 0) return false;
        return std::ranges::any_of(
            step_.network.movements_into(step_.network.lanes[lane]), [&](uint32_t way) {
                return is_approached(way, beyond + layout.length + step_.layout.connectors[way].length,
                                     lanes_back - 1);
            });
    }

    /// Whether the queue at a red light reaches back so far that it holds up somebody who is overdue, and
    /// could move off. Only Throng's own plans heed that; SUMO's know nothing but their detectors.
    bool is_wanted_elsewhere() const {
        constexpr float kOwnShare = 8;  // s of an inherited rank that may stem from the vehicle's own wait
        float at_red = 0;
        float at_green = 0;
        for (const uint32_t movement : signal_.lights) {
            const Slot first = roads_.lanes[lane_before(movement)].first;
            const float rank = vehicles_[first].inherited;
            if (rank < std::max(step_.params.patience, vehicles_.stood[first] + kOwnShare)) continue;
            const Reservation* request = request_of(step_.layout, roads_, first);
            const bool could_go =
                request == nullptr || request->waits_for == kNobody || vehicles_.is(first, Flag::MovesUp);
            float& most = aspects_[movement] > Aspect::Amber ? at_green : at_red;
            if (could_go && vehicles_[first].movement == movement) most = std::max(most, rank);
        }
        return at_red > at_green && plan_.id.empty();
    }

    const Step& step_;
    Signals& signals_;
    size_t index_;
    const Signal& signal_;
    const SignalPlan& plan_;
    SignalClock& clock_;
    std::span<const Aspect> aspects_;
    Roads& roads_;
    const Vehicles& vehicles_;
};

}  // namespace

std::pair<float, float> span_of(const SignalPlan& plan, const SignalClock& clock, SignalMode mode) {
    constexpr float kShortestGreen = 8;
    const SignalPhase& phase = plan.phases[clock.phase];
    if (clock.lasts >= 0) return {clock.lasts, clock.lasts};
    if (mode == SignalMode::Fixed || (mode == SignalMode::Map && !plan.actuated))
        return {phase.duration, phase.duration};
    if (plan.actuated) return {std::max(phase.min_duration, 0.1F), phase.max_duration};
    return phase.duration > kShortestGreen && is_green_phase(phase)
               ? std::pair(kShortestGreen, 1.6F * phase.duration)
               : std::pair(phase.duration, phase.duration);
}

float green_left(const Step& step, uint32_t movement) {
    const Signals& signals = step.signals;
    const uint16_t group = signals.groups[movement];
    if (signals.aspects[movement] <= Aspect::Amber) return 0;
    if (group == kNoSignal) return kFar;
    const uint32_t index = signals.set_of[step.network.movements[movement].junction];
    const SignalPlan& plan = *signals.sets[index].plan;
    const SignalClock& clock = signals.clocks[index];
    if (!clock.held.empty()) return kFar;
    const auto longest = [&](const SignalClock& it) { return span_of(plan, it, step.params.signals).second; };
    auto left = static_cast<float>(clock.began + longest(clock) - step.tick.time);
    for (SignalClock next{.phase = clock.phase}; plan.phases[next.phase].next.empty();
         left += longest(next)) {
        next.phase = phase_after(plan, next.phase);
        if (next.phase == clock.phase) return kFar;
        if (plan.phases[next.phase].aspects[group] <= Aspect::Amber) break;
    }
    return left;
}

void start_clock(const SignalPlan& plan, double begin, double now, SignalClock& clock) {
    const auto duration = [&](uint32_t phase) { return double{plan.phases[phase].duration}; };
    // As in SUMO, the offset is counted through all phases in their order, whichever of them follow each
    // other.
    double cycle = 0;
    for (const SignalPhase& phase : plan.phases) cycle += phase.duration;
    clock.began = plan.offset + cycle * std::floor((begin - plan.offset) / cycle);
    clock.phase = 0;
    while (clock.phase + 1 < plan.phases.size() && clock.began + duration(clock.phase) <= begin)
        clock.began += duration(clock.phase++);

    const auto catch_up = [&] {
        for (size_t i = 0; i < plan.phases.size() && clock.began + duration(clock.phase) <= now; ++i) {
            clock.began += duration(clock.phase);
            clock.phase = phase_after(plan, clock.phase);
        }
    };
    catch_up();
    if (clock.began + duration(clock.phase) > now) return;
    // After that many phases it is among those that repeat.
    cycle = duration(clock.phase);
    for (uint32_t phase = phase_after(plan, clock.phase); phase != clock.phase;
         phase = phase_after(plan, phase))
        cycle += duration(phase);
    clock.began += cycle * std::floor((now - clock.began) / cycle);
    catch_up();
}

void show_phase(const Layout& layout, Signals& signals, size_t index, Roads& roads) {
    const Signal& signal = signals.sets[index];
    uint32_t woken = kNone;
    for (const uint32_t movement : signal.lights) {
        const Aspect shown =
            aspect_of(*signal.plan, signals.clocks[index], movement, signals.groups[movement]);
        if (std::exchange(signals.aspects[movement], shown) == shown) continue;
        const uint32_t lane = layout.connectors[movement].from;
        const uint32_t cluster = layout.lanes[lane].cluster;
        if (std::exchange(woken, cluster) != cluster) roads.to_arbitrate.add_cluster(layout, cluster);
        // One who has not yet been refused will call by itself.
        if (shown > Aspect::Amber && roads.vehicles.may(roads.lanes[lane].first, kHoldBits))
            roads.to_arbitrate.add(layout.lanes[lane]);
    }
}

void wire_signals(const RoadNetwork& network, const Layout& layout, Signals& signals) {
    const std::vector<SignalClock> before = std::exchange(signals.clocks, {});
    signals.sets.clear();
    signals.set_of.assign(network.junctions.size(), kNone);
    signals.groups.assign(network.movements.size(), kNoSignal);
    signals.aspects.assign(network.movements.size(), Aspect::Green);
    // Junctions that share a named plan are one installation. Others only run alike.
    std::map<const SignalPlan*, uint32_t> named;
    for (uint32_t junction = 0; junction < network.junctions.size(); ++junction) {
        const SignalPlan* plan = plan_of(network, layout, junction);
        if (plan == nullptr) continue;
        auto index = static_cast<uint32_t>(signals.sets.size());
        if (!plan->id.empty()) index = named.try_emplace(plan, index).first->second;
        if (index == signals.sets.size()) add_signal(*plan, junction, before, signals);
        signals.set_of[junction] = index;
        add_lights(network, layout, junction, signals);
    }
    for (size_t i = 0; i < signals.sets.size(); ++i) {
        show_lights(signals, i);
        Signal& signal = signals.sets[i];
        if (has_loops(*signal.plan))
            signal.loops = place_loops(network, *signal.plan, signal.lights, signals.groups);
    }
}

void rewire_signals(const Step& step, const Roads& roads, uint32_t junction, Signals& signals) {
    const std::vector<Aspect> before = signals.aspects;
    std::erase_if(signals.clocks, [&](const SignalClock& clock) { return clock.junction == junction; });
    // Its signal, and the one that it may rejoin, are no longer under a controlling program.
    const uint32_t plan = step.network.junctions[junction].plan;
    const bool is_named = plan != kNone && !step.network.plans[plan].id.empty();
    const auto is_affected = [&](uint32_t other) {
        return other == junction || (is_named && step.network.junctions[other].plan == plan);
    };
    std::erase_if(signals.plans, [&](const ReplacePlan& it) { return is_affected(it.junction); });
    std::erase_if(signals.clocks,
                  [&](const SignalClock& it) { return !it.held.empty() && is_affected(it.junction); });
    wire_signals(step.network, step.layout, signals);
    if (roads.clock == 0) return;
    // The junctions that it leaves may have lost their clock with it.
    for (size_t i = 0; i < signals.sets.size(); ++i) {
        SignalClock& clock = signals.clocks[i];
        if (clock.began != -kFar && i != signals.set_of[junction]) continue;
        float fastest = 0;
        clock.clearing.clear();
        for (const uint32_t movement : signals.sets[i].lights) {
            if (before[movement] != Aspect::Red) clock.clearing.push_back(movement);
            fastest = std::max(fastest, step.layout.lanes[step.layout.connectors[movement].from].limit);
        }
        clock.handed_over = step.tick.time + amber_for(fastest);
        clock.review = -kFar;
        show_lights(signals, i);
    }
}

void change_signals(const Step& step, Signals& signals, Roads& roads) {
    const double now = step.tick.time + step.tick.dt * kClockTolerance;
    // With thousands of signals, even to look at their clocks is worth the tasks.
    constexpr size_t kManySignals = 8 * kSignalChunk;
    const size_t due =
        signals.clocks.size() >= kManySignals
            ? kManySignals
            : std::ranges::count_if(signals.clocks, [&](const SignalClock& it) { return now >= it.review; });
    if (due == 0) return;
    const size_t chunk = due < kSignalChunk ? signals.clocks.size() : kSignalChunk;
    parallel_each(signals.clocks.size(), chunk, [&](size_t i) {
        if (now >= signals.clocks[i].review) Controller(step, signals, i, roads).run(now);
    });
}

Aspect aspect_for_walkers(const RoadNetwork& network, const Layout& layout, const Signals& signals,
                          uint32_t crossing) {
    const Crossing& it = network.crossings[crossing];
    if (it.junction == kNone || signals.set_of[it.junction] == kNone) return Aspect::Permissive;
    const auto rules = layout.switched.find(it.junction);
    const uint16_t group =
        rules == layout.switched.end()
            ? it.signal_group
            : rules->second.crossing_groups[crossing - network.junctions[it.junction].crossings.first];
    if (group == kNoSignal) return Aspect::Permissive;
    const uint32_t signal = signals.set_of[it.junction];
    const Aspect aspect = signals.clocks[signal].aspects_in(*signals.sets[signal].plan)[group];
    return aspect > Aspect::Amber && !signals.clocks[signal].is_handing_over() ? Aspect::Green : Aspect::Red;
}

}  // namespace throng::driving
