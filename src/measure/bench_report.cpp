#include "measure/bench_report.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <thread>

#include "core/error.hpp"
#include "core/machine.hpp"
#include "crowd/instruction_set.hpp"
#include "io/files.hpp"
#include "io/results/summary.hpp"

namespace throng {
namespace {

using Json = nlohmann::ordered_json;

double bytes_per_agent(const Measurement& measurement) {
    return static_cast<double>(measurement.added_bytes) / std::max(1.0, measurement.agents);
}

Json result_json(const BenchResult& result) {
    const Measurement& typical = result.typical;
    Json stages = Json::object();
    for (const Figure& stage : typical.stages) stages[stage.name] = std::get<double>(stage.value);
    return {{"workload", result.workload},
            {"threads", result.threads},
            {"agents", typical.agents},
            {"updates_per_second",
             {{"median", result.median_rate}, {"min", result.lowest_rate}, {"max", result.highest_rate}}},
            {"step_seconds",
             {{"median", typical.step_quantile(0.5)},
              {"p99", typical.step_quantile(0.99)},
              {"worst", typical.step_quantile(1)}}},
            {"serial_share", typical.serial_share},
            {"load_seconds", typical.load_seconds},
            {"peak_rss_mb", static_cast<double>(typical.peak_bytes) / kBytesPerMegabyte},
            {"bytes_per_agent", bytes_per_agent(typical)},
            {"hash", hash_text(typical.hash)},
            {"wave_device", typical.wave_device},
            {"stages", stages}};
}

std::string_view verdict(const BenchResult& old, const BenchResult& now) {
    constexpr double kLeastChange = 1.05;
    if (now.lowest_rate > old.highest_rate && now.median_rate > old.median_rate * kLeastChange)
        return "faster";
    if (now.highest_rate < old.lowest_rate && now.median_rate * kLeastChange < old.median_rate)
        return "slower";
    return "within the noise";
}

}  // namespace

BenchResult combine_repeats(std::string workload, int threads, std::vector<Measurement> repeats) {
    std::ranges::sort(repeats, {}, &Measurement::updates_per_second);
    std::vector<double> rates;
    std::vector<double> steps;
    for (const Measurement& repeat : repeats) {
        rates.push_back(repeat.updates_per_second);
        steps.insert(steps.end(), repeat.step_seconds.begin(), repeat.step_seconds.end());
    }
    std::ranges::sort(steps);
    BenchResult result{std::move(workload), threads,      quantile(rates, 0.5),
                       rates.front(),       rates.back(), repeats[repeats.size() / 2]};
    result.typical.step_seconds = std::move(steps);
    return result;
}

std::string bench_table_head() {
    return fmt::format(
        "{}, {} threads, {}\n\n{:<14} {:>7} {:>11} {:>6} {:>8} {:>8} {:>6} {:>6} {:>7}  {:<16}  {}\n",
        processor_name(), std::thread::hardware_concurrency(), instruction_set_in_use(), "workload",
        "threads", "M updates/s", "spread", "step ms", "p99 ms", "serial", "MB", "B/agent", "hash",
        "slowest stages, ms");
}

std::string bench_table_row(const BenchResult& result) {
    const Measurement& typical = result.typical;
    std::string stages;
    for (const Figure& stage : std::span(typical.stages).first(std::min<size_t>(3, typical.stages.size()))) {
        stages += fmt::format("{} {:.2f}  ", stage.name, 1e3 * std::get<double>(stage.value));
    }
    const double spread =
        result.median_rate > 0 ? (result.highest_rate - result.lowest_rate) / result.median_rate : 0;
    return fmt::format(
        "{:<14} {:>7} {:>11.2f} {:>5.0f}% {:>8.2f} {:>8.2f} {:>5.1f}% {:>6.0f} {:>7.0f}  {}  {}{}\n",
        result.workload, result.threads, result.median_rate / 1e6, 100 * spread,
        1e3 * typical.step_quantile(0.5), 1e3 * typical.step_quantile(0.99), 100 * typical.serial_share,
        static_cast<double>(typical.peak_bytes) / kBytesPerMegabyte, bytes_per_agent(typical),
        hash_text(typical.hash), stages, typical.wave_device);
}

std::string bench_json(const std::vector<BenchResult>& results) {
    Json root{{"format", 1},
              {"hardware",
               {{"processor", processor_name()},
                {"threads", std::thread::hardware_concurrency()},
                {"simd", instruction_set_in_use()}}},
              {"results", Json::array()}};
    for (const BenchResult& result : results) root["results"].push_back(result_json(result));
    return root.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

bool is_bench_json(std::string_view start) {
    return start.starts_with("{\n  \"format\": 1,\n  \"hardware\": ");
}

std::vector<BenchResult> read_bench_json(const std::string& path) {
    constexpr size_t kLargestReport = size_t{16} << 20U;
    try {
        std::vector<BenchResult> results;
        const Json root = Json::parse(as_utf8(read_whole(path, kLargestReport)));
        for (const Json& item : root.at("results")) {
            const Json& rate = item.at("updates_per_second");
            BenchResult& result = results.emplace_back(BenchResult{
                item.at("workload"), item.at("threads"), rate.at("median"), rate.at("min"), rate.at("max")});
            result.typical.hash = std::strtoull(item.at("hash").get<std::string>().c_str(), nullptr, 16);
        }
        return results;
    } catch (const Json::exception& error) {
        throw InputError("{}: is not the JSON of 'throng bench': {}", path, error.what());
    }
}

std::string bench_comparison(const std::vector<BenchResult>& old_results,
                             const std::vector<BenchResult>& results) {
    std::string text = fmt::format("{:<14} {:>7} {:>9} {:>9} {:>7}\n", "workload", "threads", "old M/s",
                                   "new M/s", "change");
    for (const BenchResult& now : results) {
        const auto old = std::ranges::find_if(old_results, [&](const BenchResult& each) {
            return each.workload == now.workload && each.threads == now.threads;
        });
        text += fmt::format("{:<14} {:>7} ", now.workload, now.threads);
        text += old == old_results.end()
                    ? "not in the old file\n"
                    : fmt::format("{:>9.2f} {:>9.2f} {:>+6.0f}%  {}{}\n", old->median_rate / 1e6,
                                  now.median_rate / 1e6, 100 * (now.median_rate / old->median_rate - 1),
                                  verdict(*old, now),
                                  old->typical.hash == now.typical.hash ? "" : "; the hash differs");
    }
    return text;
}

}  // namespace throng
