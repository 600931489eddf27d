#include "io/results/summary.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/machine.hpp"
#include "core/parallel.hpp"
#include "crowd/instruction_set.hpp"
#include "io/results/results.hpp"

namespace throng {
namespace {

constexpr std::string_view kStagesSection = "stages";

std::string rounded_text(const Figure& figure) {
    const auto* number = std::get_if<double>(&figure.value);
    if (!number) return figure_text(figure);
    return std::abs(*number) >= 1000 ? fmt::format("{:.0f}", *number) : fmt::format("{:.4g}", *number);
}

bool is_idle(const FigureSection& section) {
    return std::ranges::none_of(section.figures, [](const Figure& figure) {
        const auto* count = std::get_if<uint64_t>(&figure.value);
        const auto* number = std::get_if<double>(&figure.value);
        return (count && *count > 0) || (number && *number > 0);
    });
}

/// The stages that matter, slowest first.
Figures slowest_stages(Figures stages) {
    constexpr size_t kShown = 6;
    std::ranges::stable_sort(stages, std::greater{},
                             [](const Figure& stage) { return std::get<double>(stage.value); });
    stages.resize(std::min(stages.size(), kShown));
    return stages;
}

}  // namespace

Summary summarise(Simulation& simulation, const RunRecord& record) {
    Figures run{{"steps", record.steps},
                {"sim_seconds", tidy_time(record.sim_seconds)},
                {"load_seconds", record.load_seconds},
                {"step_seconds", record.step_seconds},
                {"threads", static_cast<uint64_t>(thread_count())},
                {"simd", instruction_set_in_use()},
                {"hash", hash_text(simulation.hash())},
                {"peak_rss_mb", static_cast<double>(peak_memory_bytes()) / kBytesPerMegabyte}};
    if (record.violations) run.push_back({"violations", *record.violations});
    if (record.interrupted) run.push_back({"interrupted", uint64_t{1}});

    Summary summary = simulation.figures();
    summary.insert(summary.begin(), {"", run});
    FigureSection& stages = summary.emplace_back(FigureSection{std::string(kStagesSection)});
    for (const StageTimes::Stage& stage : simulation.stage_times().stages())
        stages.figures.push_back({std::string(stage.name), stage.seconds});
    return summary;
}

std::string summary_json(const Summary& summary) {
    nlohmann::ordered_json root;
    for (const FigureSection& section : summary) {
        nlohmann::ordered_json& object = section.name.empty() ? root : root[section.name];
        if (object.is_null()) object = nlohmann::ordered_json::object();
        for (const Figure& figure : section.figures) {
            // The middle part is a user's name, and may have dots of its own.
            const std::string& name = figure.name;
            const size_t first = name.find('.');
            const size_t last = name.rfind('.');
            nlohmann::ordered_json& place = first == last || section.name == kStagesSection
                                                ? object[name]
                                                : object[name.substr(0, first)][name.substr(
                                                      first + 1, last - first - 1)][name.substr(last + 1)];
            std::visit([&](const auto& value) { place = value; }, figure.value);
        }
    }
    return root.dump(2, ' ', false, nlohmann::ordered_json::error_handler_t::replace) + "\n";
}

std::string summary_text(const Summary& summary) {
    std::string text;
    for (const FigureSection& section : summary) {
        if (!section.name.empty() && is_idle(section)) continue;
        const bool is_stages = section.name == kStagesSection;
        if (!section.name.empty())
            text += is_stages ? "\nslowest stages, s\n" : fmt::format("\n{}\n", section.name);
        for (const Figure& figure : is_stages ? slowest_stages(section.figures) : section.figures) {
            text += fmt::format("{:<26} {}\n", (section.name.empty() ? "" : "  ") + figure.name,
                                rounded_text(figure));
        }
    }
    return text;
}

Figures flattened(const Summary& summary) {
    Figures all;
    for (const FigureSection& section : summary) {
        for (const Figure& figure : section.figures)
            all.push_back(
                {section.name.empty() ? figure.name : section.name + "." + figure.name, figure.value});
    }
    return all;
}

std::string figure_text(const Figure& figure) {
    return std::visit([](const auto& value) { return fmt::format("{}", value); }, figure.value);
}

double number_named(const Figures& figures, std::string_view name) {
    const auto found = std::ranges::find(figures, name, &Figure::name);
    if (found != figures.end()) {
        if (const auto* count = std::get_if<uint64_t>(&found->value)) return static_cast<double>(*count);
        if (const auto* number = std::get_if<double>(&found->value)) return *number;
    }
    throw std::out_of_range(fmt::format("the summary has no number called {}", name));
}

std::string hash_text(uint64_t hash) {
    return fmt::format("{:016x}", hash);
}

}  // namespace throng
