// throng bench: times a suite of workloads, with repeats, on several thread counts.
#include <fmt/format.h>

#include "cli/console.hpp"
#include "cli/input_options.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "io/files.hpp"
#include "io/results/output_folder.hpp"
#include "measure/bench_report.hpp"

namespace throng {
namespace {

struct BenchOptions {
    InputOptions input{"quick"};
    WaveHardware hardware;
    std::vector<int> threads;
    std::string only;
    int repeats = 3;
    int warm_up = -1;
    int steps = -1;
    bool json = false;
    std::string out;
    std::string compare;
};

std::vector<int> doubling_up_to(int most) {
    std::vector<int> counts;
    for (int count = 1; count < most; count *= 2) counts.push_back(count);
    counts.push_back(most);
    return counts;
}

std::vector<Workload> chosen_workloads(const BenchOptions& options) {
    const std::string& input = options.input.input;
    std::vector<Workload> workloads = suite_named(lower_case(input));
    if (workloads.empty()) workloads.push_back({input.substr(input.rfind('/') + 1), input, {}, 10, 100});
    std::erase_if(workloads, [&](const Workload& workload) {
        return workload.name.find(options.only) == std::string::npos;
    });
    if (workloads.empty())
        throw InputError("--only {}: no workload of '{}' has that in its name", options.only, input);
    for (Workload& workload : workloads) {
        workload.overrides.insert(workload.overrides.end(), options.input.overrides.begin(),
                                  options.input.overrides.end());
        if (options.warm_up >= 0) workload.warm_up_steps = options.warm_up;
        if (options.steps > 0) workload.steps = options.steps;
    }
    return workloads;
}

/// Thread counts take turns, so that a machine that drifts favours none of them.
std::vector<BenchResult> time_workload(const Workload& workload, const std::vector<int>& threads,
                                       const BenchOptions& options) {
    ProgressBar bar;
    std::vector<std::vector<Measurement>> repeats(threads.size());
    const size_t rounds = threads.size() * static_cast<size_t>(options.repeats);
    for (size_t round = 0; round < rounds; ++round) {
        bar.show(workload.name, static_cast<double>(round) / static_cast<double>(rounds));
        const size_t turn = round % threads.size();
        with_threads(threads[turn], [&] { repeats[turn].push_back(measure(workload, options.hardware)); });
    }
    std::vector<BenchResult> results;
    results.reserve(threads.size());
    for (size_t turn = 0; turn < threads.size(); ++turn)
        results.push_back(combine_repeats(workload.name, threads[turn], repeats[turn]));
    return results;
}

ExitStatus run_bench(const BenchOptions& options) {
    const std::vector<Workload> workloads = chosen_workloads(options);
    const std::vector<BenchResult> old_results =
        options.compare.empty() ? std::vector<BenchResult>{} : read_bench_json(options.compare);
    std::optional<OutputFolder> folder;
    if (!options.out.empty()) folder.emplace(options.out, std::vector{options.compare, options.input.input});
    const std::string report = folder ? folder->report_path("bench.json", is_bench_json) : "";
    std::FILE* const table = options.json ? stderr : stdout;

    std::vector<BenchResult> results;
    ExitStatus status = Success;
    for (const Workload& workload : workloads) {
        const std::vector<BenchResult> timed = time_workload(
            workload, options.threads.empty() ? doubling_up_to(thread_count()) : options.threads, options);
        if (results.empty()) fmt::print(table, "{}", bench_table_head());
        for (const BenchResult& result : timed) {
            fmt::print(table, "{}", bench_table_row(result));
            results.push_back(result);
            if (result.typical.hash == timed.front().typical.hash) continue;
            say(fmt::format("throng: the hash of {} depends on the number of threads", workload.name));
            status = RunFailed;
        }
        std::fflush(table);
    }
    if (!options.compare.empty()) fmt::print(table, "\n{}", bench_comparison(old_results, results));
    if (options.json) fmt::print("{}", bench_json(results));
    if (!report.empty()) replace_file(report, bench_json(results));
    return status;
}

}  // namespace

Subcommand bench_command() {
    const auto options = std::make_shared<BenchOptions>();
    Subcommand command{"bench", "Time a suite of workloads, or one input, on several thread counts"};
    declare_input_options(command, options->input);
    command.options.front().help =
        fmt::format("A suite ({}; default: quick), or any input", fmt::join(kSuiteNames, ", "));
    command.text("--only", "WORD", options->only, "Only the workloads with this in their name");
    command.options.push_back(
        {"--threads", "N,N,...", "The thread counts (default: 1, 2, 4 and so on up to the cores)",
         [options](const std::string& typed) {
             for (const std::string_view part : split_at(typed, ',')) {
                 Param("--threads", &options->threads.emplace_back(), kThreadRange).set(std::string(part));
             }
         }});
    command.number("--repeats", "N", &options->repeats,
                   {.min = 1, .max = 1000, .help = "Runs of each workload (default: 3)"});
    command.number("--warm-up", "N", &options->warm_up,
                   {.min = 0, .max = 1e7, .help = "Steps before the timed ones (default: the workload's)"});
    command.number("--steps", "N", &options->steps,
                   {.min = 1, .max = 1e7, .help = "Timed steps (default: the workload's)"});
    declare_hardware_options(command, options->hardware);
    command.flag("--json", options->json, "Print JSON, and the table on standard error");
    command.text("--out", "DIR", options->out, "Write bench.json into this folder");
    command.text("--compare", "OLD.json", options->compare,
                 "Show what changed beyond the noise since that run");
    command.run = [options] { return run_bench(*options); };
    return command;
}

}  // namespace throng
