#include "traffic/remote/remote.hpp"
#include "world/movement_names.hpp"
#include "world/validate.hpp"

namespace throng::driving {
namespace {

uint32_t signal_at(const State& state, uint32_t junction) {
    if (junction >= state.signals.set_of.size() || state.signals.set_of[junction] == kNone)
        throw InputError("junction {} has no signal", junction);
    return state.signals.set_of[junction];
}

std::string describe_signal(const State& state, uint32_t signal) {
    const std::string& id = state.signals.sets[signal].plan->id;
    return fmt::format("signal '{}'",
                       id.empty() ? junction_id(state.network(), state.signals.clocks[signal].junction) : id);
}

void require_state(const State& state, uint32_t signal, std::span<const Aspect> aspects) {
    const size_t groups = state.signals.sets[signal].plan->phases.front().aspects.size();
    if (aspects.size() != groups) {
        throw InputError("a state of {} has {} letters, one for each of its groups, and not {}",
                         describe_signal(state, signal), groups, aspects.size());
    }
    for (const Aspect aspect : aspects) Expect("a signal's state").kind(aspect, Aspect::Green);
}

void set_clock(const Step& step, uint32_t signal, SignalClock clock, State& state) {
    clock.began = step.tick.time;
    clock.junction = state.signals.clocks[signal].junction;
    state.signals.clocks[signal] = std::move(clock);
    show_phase(step.layout, state.signals, signal, state.roads);
}

}  // namespace

void obey(const Step& step, const StartPhase& command, State& state) {
    const uint32_t signal = signal_at(state, command.junction);
    const size_t phases = state.signals.sets[signal].plan->phases.size();
    if (command.phase >= phases) {
        throw InputError("{} has no phase {}: its plan has {}, counted from 0",
                         describe_signal(state, signal), static_cast<int32_t>(command.phase), phases);
    }
    if (std::isnan(command.seconds) || command.seconds > kLatestOffset)
        throw InputError("a phase lasts up to {} s, and not {}", kLatestOffset, command.seconds);
    set_clock(step, signal, {.phase = command.phase, .lasts = std::max(command.seconds, -1.0F)}, state);
}

void obey(const Step& step, const HoldAspects& command, State& state) {
    const uint32_t signal = signal_at(state, command.junction);
    require_state(state, signal, command.aspects);
    if (state.signals.clocks[signal].held != command.aspects)
        set_clock(step, signal, {.review = kLatestSaved, .held = command.aspects}, state);
}

void obey(const Step& step, const ReplacePlan& command, State& state) {
    Signals& signals = state.signals;
    const uint32_t signal = signal_at(state, command.junction);
    for (const SignalPhase& phase : command.plan.phases) require_state(state, signal, phase.aspects);
    const bool is_own = command.plan.phases.empty();
    if (!is_own) validate(command.plan);

    ReplacePlan kept{signals.clocks[signal].junction, command.plan};
    kept.plan.id = signals.sets[signal].plan->id;
    kept.plan.loops = signals.sets[signal].plan->loops;
    signals.clocks[signal] = {.began = is_own ? -kFar : step.tick.time, .junction = kept.junction};
    std::erase_if(signals.plans, [&](const ReplacePlan& old) { return old.junction == kept.junction; });
    if (!is_own) signals.plans.push_back(std::move(kept));
    wire_signals(step.network, step.layout, signals);
    state.is_stale = true;
}

}  // namespace throng::driving
