// throng sweep: many runs of one input, over a grid or a sample of its keys, on one machine or many.
#include <algorithm>
#include <filesystem>
#include <future>
#include <mutex>

#include "cli/console.hpp"
#include "cli/input_options.hpp"
#include "cli/ranks.hpp"
#include "cli/result_options.hpp"
#include "cli/run_length.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "crowd/instruction_set.hpp"
#include "io/load_world.hpp"
#include "io/results/chart.hpp"
#include "io/results/results.hpp"
#include "io/results/summary.hpp"
#include "io/scenario/scenario_file.hpp"
#include "measure/sweep_table.hpp"

namespace throng {
namespace {

struct SweepOptions {
    InputOptions input;
    MachineOptions machine;
    LengthOptions length;
    std::vector<Variation> variations;
    int seeds = 1;
    int samples = 0;
    bool check = false;
    std::string out = "sweep";
    std::vector<std::string> plots;
    bool keeps_results = false;
    ResultOptions results;  ///< without the folder, since each run has its own
};

/// Makes the rows. Any thread may call it.
class SweepRunner {
public:
    explicit SweepRunner(const SweepOptions& options)
        : options_(options),
          base_(start_simulator(load({}), {.backend = WaveBackend::Cpu})),
          plan_(options.variations, options.samples, base().params().seed, options.seeds),
          columns_(plan_, flattened(summarise(base(), {}))),
          device_holder_({}, options.machine.hardware),
          hardware_(device_holder_.settle_hardware()) {
        const RunLength valid(options.length, base());
        require_projection(options.results, base());
        say_warnings(device_holder_.take_warnings());
    }

    const SweepPlan& plan() const { return plan_; }
    const SweepColumns& columns() const { return columns_; }
    Simulation& base() const { return base_.internals().simulation; }

    /// Empty if the run was interrupted.
    std::string row_of(size_t run) const {
        try {
            const Figures figures = figures_of(run);
            return interrupted() ? "" : columns_.row(run, figures);
        } catch (const std::exception& error) {
            return columns_.failed_row(run, error.what());
        }
    }

    /// The options that would pin what the hashes depend on.
    std::string machine() const {
        return fmt::format("--simd {} --waves {}", instruction_set_in_use(),
                           hardware_.backend == WaveBackend::Vulkan ? "vulkan" : "cpu");
    }

    /// Differs between two sweeps whose rows must not be mixed.
    SweepSignature signature() const {
        std::string runs;
        for (size_t run = 0; run < plan_.runs(); ++run) runs += columns_.row(run, {});
        return {machine(), fmt::format("runs {} {}\nstart {}\nseconds {}\nsteps {}\ncheck {}\n{}\n{}",
                                       plan_.runs(), hash_text(hash_of(runs)), hash_text(base().hash()),
                                       options_.length.seconds, options_.length.steps, options_.check,
                                       kept_files(), scenario_text(base().origin(), "/"))};
    }

private:
    std::string kept_files() const {
        const ResultOptions& it = options_.results;
        if (!options_.keeps_results) return {};
        return fmt::format("results {} {} {} {}\n", it.sample_seconds, it.lat_lon, it.pedpy, it.sumo);
    }

    ResultOptions results_of(size_t run) const {
        ResultOptions results = options_.results;
        results.folder = (std::filesystem::path(options_.out) / "runs" / std::to_string(run)).string();
        return results;
    }

    Scenario load(const std::vector<Override>& varied) const {
        LoadOptions load{.overrides = options_.input.overrides, .maps = &maps_};
        load.overrides.insert(load.overrides.end(), varied.begin(), varied.end());
        return load_input(options_.input.input, load);
    }

    Figures figures_of(size_t run) const {
        RunRecord record;
        std::optional<Simulation> simulation;
        record.load_seconds =
            seconds_of([&] { simulation.emplace(load(plan_.overrides_of(run)), hardware_); });
        const Tick start = simulation->tick();
        std::optional<Results> results;
        if (options_.keeps_results) {
            simulation->take_warnings();  // those of the input have been said
            results.emplace(*simulation, results_of(run));
            if (run == 0) say_warnings(simulation->take_warnings());
        }
        Messages violations;
        for (const RunLength length(options_.length, *simulation);
             !length.over(*simulation) && !interrupted() && violations.empty(); ++record.steps) {
            record.step_seconds += seconds_of([&] { simulation->step(); });
            if (options_.check) simulation->check(violations);
            if (results) results->after_step(*simulation);
        }
        record.sim_seconds = simulation->tick().time - start.time;
        record.interrupted = interrupted();
        if (options_.check) record.violations = violations.size();
        const Summary summary = summarise(*simulation, record);
        if (results) results->finish(*simulation, summary);
        if (!violations.empty())
            throw std::runtime_error(
                fmt::format("violation at {} s: {}", tidy_time(simulation->tick().time), violations.front()));
        return flattened(summary);
    }

    const SweepOptions& options_;
    mutable MapCache maps_;
    Simulator base_;
    SweepPlan plan_;
    SweepColumns columns_;
    Waves device_holder_;
    WaveHardware hardware_;  ///< the same for all runs, so that their rows can be compared
};

/// Each thread takes whole runs; if there are fewer runs than threads, each run gets several.
void work_on_runs(const SweepRunner& runner, Exchange exchange) {
    const int threads = thread_count();
    const size_t workers = std::min(runner.plan().runs(), static_cast<size_t>(threads));
    parallel_each(workers, 1, [&](size_t /*worker*/) {
        std::string row;
        while (const std::optional<size_t> run = exchange(row)) {
            with_threads(threads / static_cast<int>(workers), [&] { row = runner.row_of(*run); });
        }
    });
}

/// With none named, a figure that says something about whoever is in the scenario.
std::vector<std::string> figures_to_plot(const SweepOptions& options, const SweepRunner& runner) {
    const std::vector<std::string_view> known(runner.columns().figure_names().begin(),
                                              runner.columns().figure_names().end());
    for (const std::string& figure : options.plots) {
        if (std::ranges::count(known, figure) == 0)
            throw InputError("--plot: there is no result '{}'{}", figure, suggestion(figure, known));
    }
    if (!options.plots.empty()) return options.plots;
    const Simulation& base = runner.base();
    if (!base.world().map->network.roads.empty()) return {"traffic.mean_speed"};
    if (!base.origin().walkers.crowds.empty()) return {"walkers.arrived"};
    return {base.boids().count() > 0 ? "boids.mean_neighbours" : "step_seconds"};
}

/// The first release's had no line for the machine.
bool is_signature(std::string_view start) {
    return start.starts_with("--simd ") || start.starts_with("runs ");
}

ExitStatus lead_sweep(const SweepOptions& options, const SweepRunner& runner, const Ranks& ranks) {
    const std::vector<std::string> plots = figures_to_plot(options, runner);
    const OutputFolder folder(options.out, runner.base().origin().input_files);
    const std::string table_path = folder.writable_path("sweep.csv");
    std::vector<std::string> charts;
    charts.reserve(plots.size());
    for (const std::string& figure : plots)
        charts.push_back(folder.report_path(file_name_for(figure) + ".svg", is_chart_svg));
    SweepTable table(table_path, folder.report_path("sweep.id", is_signature), runner.signature(),
                     runner.columns().head());
    const size_t runs = runner.plan().runs();
    if (!table.rows().empty())
        say(fmt::format("resuming: {} of {} runs are done", table.rows().size(), runs));

    if (ranks.count() > 1) say(fmt::format("sweeping on {} ranks", ranks.count()));

    std::mutex mutex;
    ProgressBar bar;
    size_t next = 0;
    const auto exchange = [&](const std::string& row) -> std::optional<size_t> {
        const std::scoped_lock lock(mutex);
        if (!row.empty()) table.add(row);
        bar.show("sweeping", static_cast<double>(table.rows().size()) / static_cast<double>(runs));
        while (table.rows().contains(next)) ++next;
        return next < runs && !interrupted() ? std::optional(next++) : std::nullopt;
    };
    std::future<void> server = std::async(std::launch::async, [&] { ranks.serve(exchange); });
    work_on_runs(runner, exchange);
    server.get();

    table.finish();
    const auto failed = std::ranges::count_if(
        table.rows(), [&](const auto& row) { return runner.columns().has_failed(row.second); });
    say(fmt::format("{} of {} runs are done, {} of them failed{}", table.rows().size(), runs, failed,
                    table.rows().size() < runs ? "; the same command goes on with the rest" : ""));
    fmt::print("{}\n", table_path);
    for (size_t n = 0; n < plots.size(); ++n) {
        replace_file(charts[n], sweep_chart(runner.plan(), runner.columns(), table, plots[n]));
        fmt::print("{}\n", charts[n]);
    }
    return failed > 0 || table.rows().size() < runs ? RunFailed : Success;
}

ExitStatus sweep(const SweepOptions& options) {
    validate_result_options(options.results, options.keeps_results, "keep them with --keep-results");
    const Ranks ranks;
    const SweepRunner runner(options);
    if (const std::string first = ranks.of_first(runner.machine()); first != runner.machine()) {
        throw InputError("the first rank runs with {} and another with {}: give options that all can follow",
                         first, runner.machine());
    }
    catch_interrupts();
    if (ranks.is_first()) {
        say_warnings(runner.base().take_warnings());
        return lead_sweep(options, runner, ranks);
    }
    std::mutex mutex;
    work_on_runs(runner, [&](const std::string& row) {
        const std::scoped_lock lock(mutex);
        const std::optional<size_t> run = Ranks::ask(row);
        return interrupted() ? std::nullopt : run;
    });
    Ranks::leave();
    return Success;
}

}  // namespace

Subcommand sweep_command() {
    const auto options = std::make_shared<SweepOptions>();
    Subcommand command{"sweep",
                       "Run an input over a grid or a sample of its keys; under mpirun, on many machines"};
    declare_input_options(command, options->input);
    command.options.push_back(
        {"--vary", "KEY=VALUES", "FROM:TO:STEP or A,B,C; with --random also FROM:TO. Repeatable",
         [options](const std::string& typed) { options->variations.push_back(parse_variation(typed)); },
         true});
    command.number(
        "--seeds", "N", &options->seeds,
        {.min = 1, .max = 1e6, .help = "Runs at each point, with seeds counted up from the input's"});
    command.number("--random", "N", &options->samples,
                   {.min = 1, .max = 1e6, .help = "Take N points at random, not the whole grid"});
    declare_length_options(command, options->length);
    declare_machine_options(command, options->machine);
    command.flag("--check", options->check,
                 "Verify the invariants after every step; a violation fails its run");
    command.text("--out", "DIR", options->out, "The folder for sweep.csv and the charts (default: sweep)");
    command.flag("--keep-results", options->keeps_results,
                 "Also write each run's result files, into runs/N under that folder");
    declare_result_options(command, options->results, "--keep-results");
    command.options.push_back(
        {"--plot", "RESULT", "Chart this column against the first varied key. Repeatable",
         [options](const std::string& typed) { options->plots.push_back(typed); }, true});
    run_in_arena(command, options, sweep);
    return command;
}

}  // namespace throng
