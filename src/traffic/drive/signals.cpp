// Traffic lights, on fixed times or following the traffic.
#include "traffic/drive/stages.hpp"

namespace throng::driving {
namespace {

constexpr size_t kSignalChunk = 2048;

const SignalPlan* plan_of(const State& state, uint32_t junction) {
    const auto rules = state.layout.switched.find(junction);
    if (rules != state.layout.switched.end())
        return rules->second.plan.phases.empty() ? nullptr : &rules->second.plan;
    const uint32_t plan = state.network().junctions[junction].plan;
    return plan == kNone || state.network().plans[plan].phases.empty() ? nullptr
                                                                       : &state.network().plans[plan];
}

void add_lights(const State& state, uint32_t junction, Signal& signal) {
    const auto rules = state.layout.switched.find(junction);
    const IndexRange movements = state.network().junctions[junction].movements;
    for (const uint32_t movement : movements) {
        if (state.layout.controls[movement] != Control::Light) continue;
        signal.lights.emplace_back(movement, rules == state.layout.switched.end()
                                                 ? state.network().movements[movement].signal_group
                                                 : rules->second.signal_groups[movement - movements.first]);
    }
}

void show_phase(State& state, const Signal& signal, const SignalClock& clock) {
    const std::vector<Aspect>& aspects = signal.plan->phases[clock.phase].aspects;
    for (const auto& [movement, group] : signal.lights) state.aspects[movement] = aspects[group];
}

/// The shortest and the longest that a phase lasts, in s.
std::pair<float, float> span_of(const SignalPlan& plan, const SignalPhase& phase, SignalMode mode) {
    constexpr float kShortestGreen = 8;
    if (mode == SignalMode::Fixed || (mode == SignalMode::Map && !plan.actuated))
        return {phase.duration, phase.duration};
    if (plan.actuated) return {std::max(phase.min_duration, 0.1F), phase.max_duration};
    const bool is_green =
        phase.duration > kShortestGreen && std::ranges::count(phase.aspects, Aspect::Amber) == 0 &&
        std::ranges::any_of(phase.aspects, [](Aspect aspect) { return aspect > Aspect::Amber; });
    return is_green ? std::pair(kShortestGreen, 1.6F * phase.duration)
                    : std::pair(phase.duration, phase.duration);
}

/// Whether a vehicle is about to use one of the greens.
bool is_in_use(const State& state, const Signal& signal) {
    constexpr float kGap = 3;    // s
    constexpr float kNear = 15;  // m
    return std::ranges::any_of(signal.lights, [&](const auto& light) {
        if (state.aspects[light.first] <= Aspect::Amber) return false;
        const uint32_t lane = state.layout.links[light.first].from;
        for (const Mover& mover : state.lanes[lane].movers) {
            const bool gives_way = mover.hold == Hold::CrossingTraffic || mover.hold == Hold::Walkers;
            const bool stuck = mover.stands() && mover.hold != Hold::Leader && !gives_way;
            if (stuck || state.layout.tracks[lane].length - mover.position > kNear + kGap * mover.speed)
                break;
            if (mover.movement == light.first) return true;
        }
        return false;
    });
}

/// Sets the clock to the phase that `time` lies in.
void start_clock(const SignalPlan& plan, double time, SignalClock& clock) {
    double cycle = 0;
    for (const SignalPhase& phase : plan.phases) cycle += phase.duration;
    clock.began = plan.offset + cycle * std::floor((time - plan.offset) / cycle);
    clock.phase = 0;
    while (clock.phase + 1 < plan.phases.size() && clock.began + plan.phases[clock.phase].duration <= time) {
        clock.began += plan.phases[clock.phase++].duration;
    }
}

bool is_all_red(const SignalPhase& phase) {
    return std::ranges::all_of(phase.aspects, [](Aspect aspect) { return aspect == Aspect::Red; });
}

/// The seniority of the longest-waiting vehicle that `phase` would let go.
float need_for(const Step& step, const Signal& signal, const SignalPhase& phase) {
    float most = 0;
    for (const auto& [movement, group] : signal.lights) {
        if (phase.aspects[group] <= Aspect::Amber) continue;
        const LaneState& lane = step.state.lanes[step.layout.links[movement].from];
        if (lane.movers.empty() || lane.movers.front().movement != movement || lane.seniority() <= most)
            continue;
        if (!lacks_room(step, lane) || lane.movers.front().stood > step.starved() + step.overdue())
            most = lane.seniority();
    }
    return most;
}

bool keeps_walkers_waiting(const Step& step, uint32_t junction) {
    return !step.state.walkers_waited.empty() &&
           std::ranges::any_of(step.network.junctions[junction].crossings, [&](uint32_t crossing) {
               return step.state.walkers_waited[crossing] > step.overdue();
           });
}

/// While all is red, any stage may come next. If an approach is starved, Throng's own actuated plans then
/// skip the stages that nobody has waited long for, or could use.
uint32_t phase_after(const Step& step, const Signal& signal, const SignalClock& clock) {
    const std::vector<SignalPhase>& phases = signal.plan->phases;
    const auto after = [&](size_t phase) { return static_cast<uint32_t>((phase + 1) % phases.size()); };
    const auto is_starved = [&](const SignalPhase& phase) {
        return need_for(step, signal, phase) > step.starved();
    };
    const bool adapts =
        signal.plan->actuated && signal.plan->id.empty() && step.params.signals != SignalMode::Fixed;
    uint32_t stage = after(clock.phase);
    if (!adapts || !is_all_red(phases[clock.phase]) || std::ranges::none_of(phases, is_starved) ||
        keeps_walkers_waiting(step, clock.junction)) {
        return stage;
    }
    for (uint32_t phase = stage; need_for(step, signal, phases[phase]) <= step.overdue();
         phase = after(phase)) {
        if (is_all_red(phases[phase])) stage = after(phase);
    }
    return stage;
}

void run_signal(const Step& step, const Signal& signal, SignalClock& clock, double now) {
    const SignalPlan& plan = *signal.plan;
    if (clock.began == -kFar) start_clock(plan, now, clock);
    for (;;) {
        show_phase(step.state, signal, clock);
        const auto [least, most] = span_of(plan, plan.phases[clock.phase], step.params.signals);
        clock.review = clock.began + least;
        if (now < clock.review || (now < clock.began + most && is_in_use(step.state, signal))) return;
        // A phase that ran over, since the mode was switched, must not eat into the amber that follows.
        const bool on_time = least >= most && now - clock.review <= step.tick.dt;
        clock.began = on_time ? clock.review : step.tick.time;
        clock.phase = phase_after(step, signal, clock);
    }
}

}  // namespace

void wire_signals(State& state) {
    const RoadNetwork& network = state.network();
    const std::vector<SignalClock> before = std::exchange(state.clocks, {});
    state.signals.clear();
    state.signal_of.assign(network.junctions.size(), kNone);
    state.aspects.assign(network.movements.size(), Aspect::Green);
    // Junctions that share a named plan are one installation. Others only run alike.
    std::map<const SignalPlan*, uint32_t> named;
    for (uint32_t junction = 0; junction < network.junctions.size(); ++junction) {
        const SignalPlan* plan = plan_of(state, junction);
        if (plan == nullptr) continue;
        auto index = static_cast<uint32_t>(state.signals.size());
        if (!plan->id.empty()) index = named.try_emplace(plan, index).first->second;
        if (index == state.signals.size()) {
            const auto old = std::ranges::lower_bound(before, junction, {}, &SignalClock::junction);
            const bool goes_on =
                old != before.end() && old->junction == junction && old->phase < plan->phases.size();
            state.signals.push_back({plan});
            state.clocks.push_back(goes_on ? *old : SignalClock{.junction = junction});
        }
        state.signal_of[junction] = index;
        add_lights(state, junction, state.signals[index]);
    }
    for (size_t i = 0; i < state.signals.size(); ++i) show_phase(state, state.signals[i], state.clocks[i]);
}

void change_signals(const Step& step) {
    const double now = step.tick.time + step.tick.dt * kClockTolerance;
    parallel_each(step.state.clocks.size(), kSignalChunk, [&](size_t i) {
        if (now >= step.state.clocks[i].review)
            run_signal(step, step.state.signals[i], step.state.clocks[i], now);
    });
}

Aspect aspect_for_walkers(const State& state, uint32_t crossing) {
    const Crossing& it = state.network().crossings[crossing];
    if (it.junction == kNone || state.signal_of[it.junction] == kNone) return Aspect::Permissive;
    const auto rules = state.layout.switched.find(it.junction);
    const uint16_t group =
        rules == state.layout.switched.end()
            ? it.signal_group
            : rules->second
                  .crossing_groups[crossing - state.network().junctions[it.junction].crossings.first];
    if (group == kNoSignal) return Aspect::Permissive;
    const uint32_t signal = state.signal_of[it.junction];
    const Aspect aspect = state.signals[signal].plan->phases[state.clocks[signal].phase].aspects[group];
    return aspect > Aspect::Amber ? Aspect::Green : Aspect::Red;
}

}  // namespace throng::driving
