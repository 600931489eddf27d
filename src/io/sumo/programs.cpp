// Signal programs.
#include <algorithm>

#include "core/text.hpp"
#include "io/sumo/net.hpp"
#include "world/aspect_letters.hpp"

namespace throng::sumo {
namespace {

Aspect aspect_named(const XmlElement& phase, char letter) {
    const std::optional<Aspect> aspect = aspect_lettered(letter);
    if (!aspect) phase.fail("'{}' is no state of a signal", letter);
    return *aspect;
}

SignalPhase phase_in(const XmlElement& element, bool actuated) {
    SignalPhase phase{.duration = static_cast<float>(seconds(element, "duration", kPositive))};
    for (const char letter : required(element, "state"))
        phase.aspects.push_back(aspect_named(element, letter));
    const auto least = static_cast<float>(seconds(element, "minDur", kNotNegative, phase.duration));
    // With only a shortest time, the phase lasts while traffic comes.
    constexpr double kEndless = 1e6;  // s
    const auto most = static_cast<float>(
        seconds(element, "maxDur", kNotNegative, element.has("minDur") ? kEndless : phase.duration));
    phase.min_duration = actuated ? std::max(least, 0.1F) : phase.duration;
    phase.max_duration = actuated ? std::max(most, phase.min_duration) : phase.duration;
    return phase;
}

std::vector<uint32_t> successors_in(const XmlElement& phase, size_t phases) {
    std::vector<uint32_t> next;
    for (const std::string_view word : words(phase["next"])) {
        const double index = parse_number(word).value_or(-1);
        if (index < 0 || index >= static_cast<double>(phases) || index != std::floor(index))
            phase.fail("'{}' in next of <phase> is no phase from 0 to {}", word, phases - 1);
        next.push_back(static_cast<uint32_t>(index));
    }
    return next;
}

/// The links that some phase lets go after a stop, as for a turn on red. Both that and a permissive green are
/// Aspect::Permissive, so a link that has both needs no stop.
std::vector<bool> stopping_links(const XmlElement& program, size_t links) {
    std::vector<bool> stops(links);
    for (size_t link = 0; link < links; ++link) {
        const auto shows = [&](char letter) {
            return std::ranges::any_of(program.children, [&](const XmlElement& phase) {
                return phase.name == "phase" && phase["state"][link] == letter;
            });
        };
        stops[link] = shows('s') && !shows('g');
    }
    return stops;
}

/// Null unless the element is a parameter of the plan's loops.
float* loop_setting(const XmlElement& element, SignalPlan& plan) {
    const std::string_view key = element.name == "param" ? element["key"] : "";
    if (key == "max-gap") return &plan.loops.longest_gap;
    if (key == "detector-gap") return &plan.loops.lead;
    return key == "passing-time" ? &plan.loops.headway : nullptr;
}

void read_setting(const XmlElement& element, SignalPlan& plan, Unsupported& unsupported) {
    if (float* setting = loop_setting(element, plan)) {
        unsupported.tolerate("it keeps its default",
                             [&] { *setting = static_cast<float>(number(element, "value", kPositive)); });
    } else if (element.name == "param") {
        unsupported.add(element, fmt::format("the parameter '{}' of <tlLogic>", element["key"]));
    } else {
        unsupported.add(element, fmt::format("<{}> of <tlLogic>", element.name));
    }
}

void switch_off(Net& net, uint32_t index) {
    SignalPlan& plan = net.map.network.plans[index];
    net.stops_first[index].assign(net.stops_first[index].size(), false);
    plan.phases = {{std::vector(plan.phases.front().aspects.size(), Aspect::Permissive), 60, 60, 60}};
}

}  // namespace

void switch_signals_off(Net& net) {
    for (uint32_t plan = 0; plan < net.map.network.plans.size(); ++plan) switch_off(net, plan);
}

void read_program(const XmlElement& element, Net& net, Unsupported& unsupported) {
    const std::string_view type = element["type"];
    SignalPlan plan{.id = std::string(required(element, "id")),
                    .offset = static_cast<float>(seconds(element, "offset", kAnySign, 0)),
                    .actuated = type == "actuated" || type == "delay_based"};
    if (!plan.actuated && !type.empty() && type != "static")
        unsupported.add(element, fmt::format("the logic of {} signals", type));
    const auto phases = static_cast<size_t>(std::ranges::count(element.children, "phase", &XmlElement::name));
    for (const XmlElement& child : element.children) {
        if (child.name != "phase") {
            read_setting(child, plan, unsupported);
            continue;
        }
        plan.phases.push_back(phase_in(child, plan.actuated));
        unsupported.tolerate("the phases follow in their order",
                             [&] { plan.phases.back().next = successors_in(child, phases); });
        unsupported.add_unread_attributes(child);
        if (plan.phases.back().aspects.size() != plan.phases.front().aspects.size())
            child.fail("the states of a program must be equally long");
    }
    std::vector<SignalPlan>& plans = net.map.network.plans;
    const auto [entry, added] = net.plans.try_emplace(plan.id, plans.size());
    if (added && plan.phases.empty()) element.fail("the program of signal '{}' has no phases", plan.id);
    if (added) plans.emplace_back();
    net.stops_first.resize(plans.size());
    SignalPlan& running = plans[entry->second];
    if (!plan.phases.empty()) {
        net.stops_first[entry->second] = stopping_links(element, plan.phases.front().aspects.size());
        running = std::move(plan);
    } else if (element["programID"] == "off") {
        switch_off(net, entry->second);
    } else {
        running.offset = plan.offset;
    }
}

}  // namespace throng::sumo
