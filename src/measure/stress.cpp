#include "measure/stress.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/error.hpp"
#include "core/machine.hpp"
#include "core/parallel.hpp"
#include "io/files.hpp"
#include "io/results/chart.hpp"

namespace throng {
namespace {

constexpr int kFirstStressCount = 250;

/// Memory is linear in the count, so the largest trial so far says what the next would take.
bool would_exhaust_memory(const std::vector<StressTrial>& trials, int count) {
    constexpr double kSafeShare = 0.7;
    const auto run_count = [](const StressTrial& trial) { return trial.refusal.empty() ? trial.count : 0; };
    const auto largest = std::ranges::max_element(trials, {}, run_count);
    if (largest == trials.end() || count <= largest->count) return false;
    reset_peak_memory();
    const double needed = static_cast<double>(largest->measurement.added_bytes) * count / largest->count;
    return needed > kSafeShare * static_cast<double>(available_memory_bytes());
}

StressTrial try_count(const StressPlan& plan, const std::vector<StressTrial>& earlier, int count) {
    if (would_exhaust_memory(earlier, count)) return {count, "memory would run out"};
    try {
        return {.count = count, .measurement = measure(stress_workload(plan, count), plan.hardware)};
    } catch (const InputError& error) {
        return {count, error.what()};
    } catch (const std::bad_alloc&) {
        return {count, "memory ran out"};
    }
}

std::string slowest_stage(const Measurement& measurement) {
    return measurement.stages.empty() ? "" : measurement.stages.front().name;
}

}  // namespace

Workload stress_workload(const StressPlan& plan, int count) {
    constexpr std::array kWorkloads{vehicle_workload, flock_workload, walker_workload, wave_workload,
                                    city_workload};
    Workload workload = kWorkloads[static_cast<size_t>(plan.population)](count);
    workload.steps = plan.steps;
    workload.with("dt", std::clamp(plan.budget_seconds, 0.001, 1.0));
    if (!plan.input.empty()) {
        workload.input = plan.input;
        std::erase_if(workload.overrides, [](const Override& given) {
            const std::string& key = given.setting.key;
            return key.starts_with("world.") || key == "traffic.routing" || key == "walkers.sight";
        });
        // The input's other populations would be timed too.
        for (const char* key : {"traffic.vehicles", "boids.count", "walkers.count", "lizards.count"}) {
            workload.overrides.insert(workload.overrides.begin(), {{key, 0.0}, key});
        }
    }
    workload.overrides.insert(workload.overrides.end(), plan.overrides.begin(), plan.overrides.end());
    return workload;
}

StressSearch::StressSearch(const StressPlan& plan)
    : budget_seconds_(plan.budget_seconds),
      quantile_(plan.judge == StressJudge::P99 ? 0.99 : 0.5),
      ramp_(kFirstStressCount, plan.most) {}

const StressTrial& StressSearch::add(StressTrial trial) {
    trial.holds = trial.refusal.empty() && trial.measurement.step_quantile(quantile_) <= budget_seconds_;
    ramp_.report(trial.count, trial.holds);
    result_.largest = ramp_.largest_held();
    if (!trial.holds) result_.limited_by = trial.refusal.empty() ? "the step budget" : trial.refusal;
    return result_.trials.emplace_back(std::move(trial));
}

StressResult run_stress(const StressPlan& plan, FunctionRef<bool(const StressTrial&)> go_on) {
    const Workload smallest = stress_workload(plan, 1);
    load_input(smallest.input, {smallest.overrides});  // a fault in the input is not a count that is too high

    StressSearch search(plan);
    while (const std::optional<int> count = search.next()) {
        if (go_on(search.add(try_count(plan, search.result().trials, *count)))) continue;
        return {search.result().trials, search.result().largest, "an interruption"};
    }
    return search.result();
}

std::string stress_table_head() {
    return fmt::format("{:>10} {:>10} {:>9} {:>9} {:>7}  {:<5}  {}\n", "count", "median ms", "p99 ms",
                       "worst ms", "MB", "holds", "slowest stage");
}

std::string stress_table_row(const StressTrial& trial) {
    if (!trial.refusal.empty()) return fmt::format("{:>10}  not run: {}\n", trial.count, trial.refusal);
    const Measurement& measured = trial.measurement;
    return fmt::format("{:>10} {:>10.2f} {:>9.2f} {:>9.2f} {:>7.0f}  {:<5}  {}\n", trial.count,
                       1e3 * measured.step_quantile(0.5), 1e3 * measured.step_quantile(0.99),
                       1e3 * measured.step_quantile(1),
                       static_cast<double>(measured.peak_bytes) / kBytesPerMegabyte,
                       trial.holds ? "yes" : "no", slowest_stage(measured));
}

std::string stress_csv(const StressResult& result) {
    std::string text = "count,median_ms,p99_ms,worst_ms,holds,not_run\n";
    for (const StressTrial& trial : result.trials) {
        text += std::to_string(trial.count);
        for (const double share : {0.5, 0.99, 1.0})
            text += trial.refusal.empty()
                        ? fmt::format(",{:.3f}", 1e3 * trial.measurement.step_quantile(share))
                        : ",";
        text += fmt::format(",{},{}\n", trial.holds, csv_cell(trial.refusal));
    }
    return text;
}

bool is_stress_json(std::string_view start) {
    return start.starts_with("{\n  \"format\": 1,\n  \"population\": ");
}

std::string stress_json(const StressPlan& plan, const StressResult& result) {
    nlohmann::ordered_json root{{"format", 1},
                                {"population", kPopulationNames[static_cast<size_t>(plan.population)]},
                                {"budget_seconds", plan.budget_seconds},
                                {"processor", processor_name()},
                                {"threads", thread_count()},
                                {"largest", result.largest},
                                {"limited_by", result.limited_by}};
    for (const StressTrial& trial : result.trials) {
        nlohmann::ordered_json& item = root["trials"].emplace_back();
        item = {{"count", trial.count}, {"holds", trial.holds}};
        const Measurement& measured = trial.measurement;
        if (!trial.refusal.empty()) {
            item["not_run"] = trial.refusal;
            continue;
        }
        item["step_seconds"] = {{"median", measured.step_quantile(0.5)},
                                {"p99", measured.step_quantile(0.99)},
                                {"worst", measured.step_quantile(1)}};
        item["agents"] = measured.agents;
        item["peak_rss_mb"] = static_cast<double>(measured.peak_bytes) / kBytesPerMegabyte;
        item["slowest_stage"] = slowest_stage(measured);
    }
    root["judged_by"] = kStressJudgeNames[static_cast<size_t>(plan.judge)];
    return root.dump(2, ' ', false, nlohmann::ordered_json::error_handler_t::replace) + "\n";
}

std::string stress_chart(const StressPlan& plan, StressResult result) {
    std::erase_if(result.trials, [](const StressTrial& trial) { return !trial.refusal.empty(); });
    std::ranges::sort(result.trials, {}, &StressTrial::count);
    Chart chart{.title = fmt::format("Largest count within the budget: {}", result.largest),
                .x_label = std::string(kPopulationNames[static_cast<size_t>(plan.population)]),
                .y_label = "ms a step",
                .series = {{"median"}, {"99th percentile"}, {"budget"}},
                .logarithmic = true};
    for (const StressTrial& trial : result.trials) {
        const auto count = static_cast<double>(trial.count);
        chart.series[0].points.push_back({count, 1e3 * trial.measurement.step_quantile(0.5)});
        chart.series[1].points.push_back({count, 1e3 * trial.measurement.step_quantile(0.99)});
        chart.series[2].points.push_back({count, 1e3 * plan.budget_seconds});
    }
    return chart_svg(chart);
}

}  // namespace throng
