// throng stress: the largest population that holds a step budget; with --soak, a long checked run.
#include "measure/stress.hpp"

#include <utility>

#include "cli/console.hpp"
#include "cli/input_options.hpp"
#include "cli/soak.hpp"
#include "core/error.hpp"
#include "io/files.hpp"
#include "io/results/chart.hpp"
#include "io/results/output_folder.hpp"

namespace throng {
namespace {

struct StressOptions {
    InputOptions input{""};
    MachineOptions machine;
    StressPlan plan;
    double hertz = 60;
    bool json = false;
    std::string out = "stress";
    bool soak = false;
    SoakLength soak_length;
    std::string first_of_search;  ///< the first option given that only the search takes
    std::string first_of_soak;
};

ExitStatus stress(const StressOptions& options) {
    if (options.soak && !options.first_of_search.empty())
        throw InputError("{} does not go with --soak", options.first_of_search);
    if (!options.soak && !options.first_of_soak.empty())
        throw InputError("{} needs --soak", options.first_of_soak);
    catch_interrupts();
    if (options.soak) return soak(options.input, options.machine.hardware, options.soak_length);

    StressPlan plan = options.plan;
    plan.input = options.input.input;
    plan.overrides = options.input.overrides;
    plan.hardware = options.machine.hardware;
    plan.budget_seconds = 1 / options.hertz;
    const OutputFolder folder(options.out, {plan.input});
    const std::string report = folder.report_path("stress.json", is_stress_json);
    const std::string chart = folder.report_path("stress.svg", is_chart_svg);

    std::FILE* const table = options.json ? stderr : stdout;
    std::string head = stress_table_head();
    const StressResult result = run_stress(plan, [&](const StressTrial& trial) {
        fmt::print(table, "{}{}", std::exchange(head, ""), stress_table_row(trial));
        std::fflush(table);
        return !interrupted();
    });
    replace_file(report, stress_json(plan, result));
    replace_file(chart, stress_chart(plan, result));
    fmt::print(table, "\nLargest count that holds {} Hz on {} threads: {}\nLimited by: {}\nWrote {} and {}\n",
               options.hertz, thread_count(), result.largest, result.limited_by, report, chart);
    if (options.json) fmt::print("{}", stress_json(plan, result));
    return Success;
}

}  // namespace

Subcommand stress_command() {
    const auto options = std::make_shared<StressOptions>();
    Subcommand command{"stress", "Find the largest population that this machine carries in real time"};
    declare_input_options(command, options->input);
    command.options.front().help =
        "A map, scenario or scene to fill (default: a world that grows with the count)";
    declare_machine_options(command, options->machine);
    const size_t search_options = command.options.size();
    command.choice("--of", options->plan.population, kPopulationNames, "What to count (default: boids)");
    command.number("--hz", "N", &options->hertz,
                   {.unit = "Hz", .min = 0.1, .max = 10'000, .help = "Steps a second to hold (default: 60)"});
    command.choice("--by", options->plan.judge, kStressJudgeNames,
                   "Which step must be in time: the median (default), or the 99th percentile");
    command.number("--most", "N", &options->plan.most,
                   {.min = 1, .max = 1e8, .help = "The highest count to try"});
    command.number("--steps", "N", &options->plan.steps,
                   {.min = 1, .max = 1e6, .help = "Timed steps at each count (default: 100)"});
    command.flag("--json", options->json, "Print JSON, and the table on standard error");
    command.text("--out", "DIR", options->out, "The folder for stress.json and stress.svg (default: stress)");
    command.note_first_use(search_options, options->first_of_search);
    command.flag("--soak", options->soak,
                 "Instead run under --check with random slider changes, placements and accidents");
    const size_t soak_options = command.options.size();
    command.number("--minutes", "M", &options->soak_length.minutes,
                   {.min = 0, .max = 1e6, .help = "With --soak: wall time to go on for (default: 30)"});
    command.number("--seconds", "S", &options->soak_length.seconds_a_seed,
                   {.unit = "s",
                    .min = 0.001,
                    .max = 1e7,
                    .help = "With --soak: simulated time before the next seed (default: 120)"});
    command.note_first_use(soak_options, options->first_of_soak);
    run_in_arena(command, options, stress);
    return command;
}

}  // namespace throng
