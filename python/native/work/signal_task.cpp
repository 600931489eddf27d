#include "native/work/signal_task.hpp"

#include <numeric>

namespace throng::python {
namespace {

template <class Enum>
Enum choice_named(const std::string& key, const std::string& name, std::span<const std::string_view> names) {
    Enum choice{};
    ParamTable table;
    table.add_choice(key, choice, {names.begin(), names.end()}, {});
    table.at(key).set(name);
    return choice;
}

void validate_times(TaskTimes times, double dt) {
    const auto require = [](const char* key, double& seconds, double least, double most) {
        Param(key, &seconds, {.unit = "s", .min = least, .max = most}).set(seconds);
    };
    require("seconds", times.episode, 0, 1e7);
    require("interval", times.interval, dt, 3600);
    require("amber", times.amber, 0, 60);
    require("min_green", times.min_green, 0, 3600);
    require("max_green", times.max_green, times.min_green, INFINITY);
    if (std::abs(std::remainder(times.interval, dt)) > dt * kClockTolerance)
        throw InputError("interval = {} is no whole number of steps of dt = {}", times.interval, dt);
}

/// The phases that have a green for vehicles and no amber. Two that differ only for walkers count as one.
std::vector<std::vector<Aspect>> greens_of(const SignalPlan& plan, std::span<const Light> lights) {
    // Throng's own plans keep some greens on between two stages, and that is no choice of its own.
    const auto covers = [&](const std::vector<Aspect>& one, const std::vector<Aspect>& other) {
        return std::ranges::all_of(lights, [&](const Light& it) {
            return one[it.group] == other[it.group] || (plan.id.empty() && one[it.group] > other[it.group]);
        });
    };
    std::vector<std::vector<Aspect>> greens;
    for (const SignalPhase& phase : plan.phases) {
        const auto shown = [&](const Light& light) { return phase.aspects[light.group]; };
        const bool lets_go = std::ranges::any_of(lights, [](Aspect it) { return it > Aspect::Amber; }, shown);
        if (!lets_go || std::ranges::count(lights, Aspect::Amber, shown) > 0 ||
            std::ranges::any_of(greens, [&](const auto& green) { return covers(green, phase.aspects); }))
            continue;
        std::erase_if(greens, [&](const auto& green) { return covers(phase.aspects, green); });
        greens.push_back(phase.aspects);
    }
    return greens;
}

size_t size_of(Feature feature, const ControlledSignal& signal) {
    switch (feature) {
        case Feature::Phase: return signal.greens.size();
        case Feature::MinGreen: return 1;
        case Feature::ExitDensity: return signal.exits.size();
        default: return signal.lanes.size();
    }
}

ControlledSignal describe(const Simulator::Internals& self, uint32_t row, std::span<const Feature> features) {
    if (row >= self.probe.signal_count()) throw InputError("there is no signal {}", row);
    const SignalReport report =
        self.probe.signal(row, self.simulation.params().traffic, self.simulation.tick().time);
    std::vector<Light> lights = self.probe.lights_of(row);
    std::ranges::stable_sort(lights, {}, &Light::group);
    ControlledSignal signal{row, report.junction, greens_of(*report.plan, lights)};
    const auto add_once = [](std::vector<uint32_t>& lanes, uint32_t lane) {
        if (std::ranges::count(lanes, lane) == 0) lanes.push_back(lane);
    };
    for (const Light& light : lights) {
        add_once(signal.lanes, self.network().movements[light.movement].from);
        add_once(signal.exits, self.network().movements[light.movement].to);
    }
    for (const Feature feature : features) signal.observed += size_of(feature, signal);
    return signal;
}

}  // namespace

SignalTask::SignalTask(Simulator& simulator, const std::vector<uint32_t>& rows,
                       const std::vector<std::string>& feature_names, const std::string& reward_name,
                       const TaskTimes& given_times)
    : reward(choice_named<Reward>("reward", reward_name, kRewardNames)), times(given_times) {
    const Simulator::Internals& self = simulator.internals();
    validate_times(times, self.simulation.params().dt);
    for (const std::string& name : feature_names)
        features.push_back(choice_named<Feature>("observation", name, kFeatureNames));
    if (features.empty()) throw InputError("an observation needs at least one part");

    for (const uint32_t row : rows) {
        const bool is_twice = std::ranges::count(signals, row, &ControlledSignal::row) > 0;
        if (signals.emplace_back(describe(self, row, features)).greens.empty() || is_twice)
            throw InputError("signal '{}' {}", simulator.signals().id[row],
                             is_twice ? "is named twice" : "has no green phase");
    }
    for (const uint32_t row : rows_below(rows.empty() ? self.probe.signal_count() : 0)) {
        if (signals.emplace_back(describe(self, row, features)).greens.empty()) signals.pop_back();
    }
    if (signals.empty()) throw InputError("the map has no signal to control");
}

size_t SignalTask::observed() const {
    return std::transform_reduce(signals.begin(), signals.end(), size_t{0}, std::plus{},
                                 std::mem_fn(&ControlledSignal::observed));
}

std::vector<Aspect> amber_between(std::span<const Aspect> from, std::span<const Aspect> to) {
    std::vector<Aspect> aspects(from.size());
    std::ranges::transform(from, to, aspects.begin(), [](Aspect now, Aspect next) {
        return now > Aspect::Amber && next == Aspect::Red ? Aspect::Amber : now;
    });
    return aspects;
}

}  // namespace throng::python
