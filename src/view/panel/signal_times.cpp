#include "view/panel/signal_times.hpp"

#include <algorithm>

namespace throng::ui {

SignalTimes times_in(const SignalPlan& plan) {
    SignalTimes longest;
    float green = 0;  // may run over several phases: the walkers' green ends before the vehicles'
    for (const SignalPhase& phase : plan.phases) {
        const bool has_amber = std::ranges::count(phase.aspects, Aspect::Amber) > 0;
        const bool has_green =
            std::ranges::any_of(phase.aspects, [](Aspect aspect) { return aspect > Aspect::Amber; });
        green = has_green && !has_amber ? green + phase.duration : 0;
        longest.green = std::max(longest.green, green);
        if (has_amber) longest.amber = std::max(longest.amber, phase.duration);
    }
    return longest;
}

}  // namespace throng::ui
