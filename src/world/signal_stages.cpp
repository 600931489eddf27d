#include "world/signal_stages.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/geometry.hpp"
#include "core/validate.hpp"

namespace throng {
namespace {

bool lines_cross(const RoadNetwork& network, const Path& a, const Path& b) {
    const std::span<const PathVertex> first = network.vertices_of(a);
    const std::span<const PathVertex> second = network.vertices_of(b);
    for (size_t i = 1; i < first.size(); ++i) {
        for (size_t j = 1; j < second.size(); ++j) {
            if (segment_crossing(a.origin + Point(first[i - 1].at), a.origin + Point(first[i].at),
                                 b.origin + Point(second[j - 1].at), b.origin + Point(second[j].at)))
                return true;
        }
    }
    return false;
}

bool clash(const RoadNetwork& network, const Movement& a, const Movement& b) {
    if (network.lanes[a.from].road == network.lanes[b.from].road) return false;
    if (a.to == b.to) return true;
    const bool opposing_turns =
        crosses_traffic(network, a) && crosses_traffic(network, b) && face_each_other(network, a, b);
    return !opposing_turns && lines_cross(network, a.path, b.path);
}

bool has_times_in_range(const SignalStage& stage) {
    const auto lasts = [](float seconds, float least) {
        return seconds >= least && seconds <= kLongestStage;
    };
    return lasts(stage.green, kShortestStage) && lasts(stage.amber, 0) && lasts(stage.all_red, 0) &&
           lasts(stage.min_green, 0) && lasts(stage.max_green, 0);
}

/// Each movement has a group of its own, and then each crossing.
class StagePlanner {
public:
    StagePlanner(const RoadNetwork& network, const Junction& junction, const SignalTiming& timing,
                 JunctionRules& rules)
        : network_(network), junction_(junction), timing_(timing), rules_(rules) {}

    void run() {
        for (uint32_t i = 0; i < junction_.movements.count; ++i)
            rules_.signal_groups[i] = static_cast<uint16_t>(i);
        const std::vector<SignalStage>& stages = timing_.stages;
        for (size_t i = 0; i < stages.size(); ++i) {
            add_green(stages[i]);
            add_change(stages[i], stages[(i + 1) % stages.size()]);
        }
    }

private:
    void add(std::vector<Aspect> aspects, float duration, float least, float most) {
        aspects.resize(junction_.movements.count + junction_.crossings.count, Aspect::Red);
        if (duration > 0) rules_.plan.phases.push_back({std::move(aspects), duration, least, most});
    }

    /// The stage's aspects with those of the crossings. A crossing that no stage serves is left without a
    /// light.
    std::vector<Aspect> with_walkers(const SignalStage& stage) {
        std::vector<Aspect> aspects = stage.aspects;
        const bool may_walk = stage.walkers || std::ranges::none_of(timing_.stages, &SignalStage::walkers);
        for (uint32_t i = 0; i < junction_.crossings.count; ++i) {
            const bool walks =
                may_walk && walks_beside(network_, network_.crossings[junction_.crossings.first + i],
                                         [&](uint32_t own) { return stage.aspects[own] != Aspect::Red; });
            if (walks) rules_.crossing_groups[i] = static_cast<uint16_t>(aspects.size());
            aspects.push_back(walks ? Aspect::Green : Aspect::Red);
        }
        return aspects;
    }

    /// Beside vehicles, walkers set off only at the start, so that they are across by the end.
    void add_green(const SignalStage& stage) {
        const std::vector<Aspect> walking = with_walkers(stage);
        if (std::ranges::count(stage.aspects, Aspect::Red) == std::ssize(stage.aspects)) {
            add(walking, stage.green, stage.green, stage.green);
            return;
        }
        const auto [least, most] =
            timing_.actuated ? stage.green_span() : std::pair(stage.green, stage.green);
        const bool has_walkers =
            std::ranges::count(std::span(walking).subspan(stage.aspects.size()), Aspect::Green) > 0;
        const float walk =
            has_walkers ? std::min({kWalkGreen, stage.green / 2, least - kShortestStage / 2}) : 0;
        add(walking, walk, walk, walk);
        add(stage.aspects, stage.green - walk, least - walk, most - walk);
    }

    void add_change(const SignalStage& stage, const SignalStage& next) {
        std::vector<Aspect> amber;
        std::vector<Aspect> red;
        for (size_t i = 0; i < stage.aspects.size(); ++i) {
            red.push_back(std::min(stage.aspects[i], next.aspects[i]));
            const bool ends = stage.aspects[i] != Aspect::Red && next.aspects[i] == Aspect::Red;
            amber.push_back(ends ? Aspect::Amber : red.back());
        }
        add(amber, stage.amber, stage.amber, stage.amber);
        add(red, stage.all_red, stage.all_red, stage.all_red);
    }

    const RoadNetwork& network_;
    const Junction& junction_;
    const SignalTiming& timing_;
    JunctionRules& rules_;
};

/// Reads stages out of the phases that repeat.
class StageFinder {
public:
    StageFinder(const RoadNetwork& network, uint32_t junction, const JunctionRules& rules)
        : network_(network),
          movements_(network.junctions[junction].movements),
          rules_(rules),
          plan_(rules.plan),
          clashes_(clashes_at(network, junction)) {}

    SignalTiming run() {
        SignalTiming timing{.actuated = plan_.actuated, .offset = plan_.offset};
        std::vector<uint32_t> cycle = phases_that_repeat();
        const auto first =
            std::ranges::find_if(cycle, [&](uint32_t phase) { return opens_stage(plan_.phases[phase]); });
        if (first == cycle.end()) return timing;
        for (uint32_t phase = 0; phase < *first; ++phase) timing.offset += plan_.phases[phase].duration;
        std::ranges::rotate(cycle, first);
        for (const uint32_t phase : cycle) take(plan_.phases[phase], timing.stages);
        // A plan of stages closes no way for good.
        for (size_t i = 0; i < rules_.controls.size(); ++i) {
            const auto is_red = [&](const SignalStage& stage) { return stage.aspects[i] == Aspect::Red; };
            if (std::ranges::all_of(timing.stages, is_red))
                timing.stages.front().aspects[i] = Aspect::Permissive;
        }
        for (SignalStage& stage : timing.stages) tidy(stage);
        return timing;
    }

private:
    std::vector<uint32_t> phases_that_repeat() const {
        uint32_t start = 0;
        for (size_t i = 0; i < plan_.phases.size(); ++i) start = phase_after(plan_, start);
        std::vector<uint32_t> cycle{start};
        while (phase_after(plan_, cycle.back()) != start) cycle.push_back(phase_after(plan_, cycle.back()));
        std::ranges::rotate(cycle, std::ranges::min_element(cycle));
        return cycle;
    }

    /// A movement without a light may always go.
    std::vector<Aspect> aspects_in(const SignalPhase& phase) const {
        std::vector<Aspect> aspects;
        aspects.reserve(rules_.controls.size());
        for (size_t i = 0; i < rules_.controls.size(); ++i) {
            aspects.push_back(rules_.controls[i] == Control::Light ? phase.aspects[rules_.signal_groups[i]]
                                                                   : Aspect::Permissive);
        }
        return aspects;
    }

    bool shows(const SignalPhase& phase, Aspect aspect) const {
        for (size_t i = 0; i < rules_.controls.size(); ++i) {
            if (rules_.controls[i] == Control::Light && phase.aspects[rules_.signal_groups[i]] == aspect)
                return true;
        }
        return false;
    }

    bool lets_drive(const SignalPhase& phase) const {
        return shows(phase, Aspect::Green) || shows(phase, Aspect::Permissive);
    }

    bool opens_stage(const SignalPhase& phase) const {
        const bool lets_walk = std::ranges::any_of(rules_.crossing_groups, [&](uint16_t group) {
            return group != kNoSignal && phase.aspects[group] > Aspect::Amber;
        });
        return !shows(phase, Aspect::Amber) && (lets_drive(phase) || lets_walk);
    }

    void take(const SignalPhase& phase, std::vector<SignalStage>& stages) const {
        if (!opens_stage(phase)) {
            (shows(phase, Aspect::Amber) ? stages.back().amber : stages.back().all_red) += phase.duration;
            return;
        }
        std::vector<Aspect> aspects = aspects_in(phase);
        if (stages.empty() || stages.back().aspects != aspects ||
            stages.back().seconds() > stages.back().green)
            stages.push_back({.aspects = std::move(aspects), .green = 0, .amber = 0, .all_red = 0});
        stages.back().green += phase.duration;
        if (!plan_.actuated) return;
        stages.back().min_green += phase.min_duration;
        stages.back().max_green += phase.max_duration;
    }

    uint32_t exit_of(uint32_t movement) const { return network_.lanes[network_.movements[movement].to].road; }

    /// Makes a stage of it that passes the check, and in which the ways from one lane into one road show
    /// alike, since they have one name.
    void tidy(SignalStage& stage) const {
        for (const auto& [a, b] : clashes_) {
            if (stage.aspects[a] == Aspect::Green && stage.aspects[b] == Aspect::Green)
                stage.aspects[a] = stage.aspects[b] = Aspect::Permissive;
        }
        for (uint32_t i = 0; i < movements_.count; ++i) {
            for (const uint32_t other :
                 network_.lanes[network_.movements[movements_.first + i].from].movements) {
                Aspect& theirs = stage.aspects[other - movements_.first];
                if (theirs != stage.aspects[i] && exit_of(other) == exit_of(movements_.first + i))
                    theirs = stage.aspects[i] = Aspect::Permissive;
            }
        }
        stage.green = std::max(stage.green, kShortestStage);
        for (float* seconds :
             {&stage.green, &stage.amber, &stage.all_red, &stage.min_green, &stage.max_green})
            *seconds = std::min(*seconds, kLongestStage);
    }

    const RoadNetwork& network_;
    IndexRange movements_;
    const JunctionRules& rules_;
    const SignalPlan& plan_;
    std::vector<std::pair<uint32_t, uint32_t>> clashes_;
};

}  // namespace

std::pair<float, float> SignalStage::green_span() const {
    constexpr float kUsualLeast = 8;  // s
    const float most = max_green > 0 ? max_green : std::max(kGreenStretch * green, min_green);
    const float least = min_green > 0 ? min_green : std::min({green, most, kUsualLeast});
    return {std::max(least, kShortestStage), std::max({least, most, kShortestStage})};
}

void SignalStage::transfer(Archive& archive) {
    archive("aspects", aspects, "green", green, "amber", amber, "all_red", all_red, "min_green", min_green,
            "max_green", max_green, "walkers", walkers);
    if (!archive.is_restoring()) return;
    constexpr Expect kStage("a stage of a signal");
    kStage.flag(walkers);
    kStage.that(has_times_in_range(*this));
    for (const Aspect aspect : aspects) kStage.kind(aspect, Aspect::Green);
}

bool face_each_other(const RoadNetwork& network, const Movement& a, const Movement& b) {
    const float apart =
        network.vertices_of(a.path).front().heading - network.vertices_of(b.path).front().heading;
    return std::cos(apart) < -std::cos(radians(60));
}

std::vector<std::pair<uint32_t, uint32_t>> clashes_at(const RoadNetwork& network, uint32_t junction) {
    const IndexRange movements = network.junctions[junction].movements;
    std::vector<std::pair<uint32_t, uint32_t>> clashes;
    for (uint32_t i = 0; i < movements.count; ++i) {
        const Movement& own = network.movements[movements.first + i];
        for (const Conflict& conflict : network.conflicts_of(own)) {
            if (conflict.other > i && clash(network, own, network.movements[network.other_of(own, conflict)]))
                clashes.emplace_back(i, conflict.other);
        }
    }
    return clashes;
}

void check_stage(const RoadNetwork& network, uint32_t junction, const SignalStage& stage, size_t number) {
    const IndexRange movements = network.junctions[junction].movements;
    const std::string place = fmt::format("junction {}, stage {}", junction_id(network, junction), number);
    if (stage.aspects.size() != movements.count || std::ranges::count(stage.aspects, Aspect::Amber) > 0)
        throw InputError("{}: it takes a red or a green for each of {} movements", place, movements.count);
    if (!has_times_in_range(stage)) {
        throw InputError("{}: a green lasts {} s at least, and no time is negative or over {} s", place,
                         kShortestStage, kLongestStage);
    }
    for (const auto& [a, b] : clashes_at(network, junction)) {
        if (stage.aspects[a] != Aspect::Green || stage.aspects[b] != Aspect::Green) continue;
        const MovementNames names(network, junction);
        const bool merge =
            network.movements[movements.first + a].to == network.movements[movements.first + b].to;
        throw InputError(
            "{}: '{}' and '{}' {}, so they cannot both have priority; let one give way, or go in "
            "another stage",
            place, names.name_of(a), names.name_of(b), merge ? "lead into one lane" : "cross");
    }
}

void check_stages(const RoadNetwork& network, uint32_t junction, std::span<const SignalStage> stages) {
    if (junction >= network.junctions.size()) throw InputError("there is no junction {}", junction);
    const std::string id = junction_id(network, junction);
    if (stages.size() > kMostStages)
        throw InputError("junction {}: it has more than the limit of {} stages", id, kMostStages);
    std::vector<Aspect> best(network.junctions[junction].movements.count, Aspect::Red);
    for (size_t i = 0; i < stages.size(); ++i) {
        check_stage(network, junction, stages[i], i + 1);
        std::ranges::transform(best, stages[i].aspects, best.begin(), std::ranges::max);
    }
    if (std::ranges::count(best, Aspect::Red) == 0) return;
    throw InputError("junction {}: no stage gives a green to '{}'", id,
                     fmt::join(MovementNames(network, junction).names_of(best, Aspect::Red), "', '"));
}

void plan_stages(const RoadNetwork& network, uint32_t junction, const SignalTiming& timing,
                 JunctionRules& rules) {
    check_stages(network, junction, timing.stages);
    StagePlanner(network, network.junctions[junction], timing, rules).run();
}

SignalTiming stages_of(const RoadNetwork& network, uint32_t junction, const JunctionRules& rules) {
    return rules.plan.phases.empty() ? SignalTiming{} : StageFinder(network, junction, rules).run();
}

}  // namespace throng
