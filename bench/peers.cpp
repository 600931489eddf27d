#include "peers.hpp"

#include <algorithm>
#include <cstdio>

#include "core/error.hpp"
#include "core/machine.hpp"
#include "core/parallel.hpp"
#include "crowd/instruction_set.hpp"
#include "measure/measure.hpp"

namespace throng::bench {

void report(const std::string& workload, double rate, const std::string& peer, double peer_rate,
            const std::string& remark) {
    fmt::print("{:<22} {:>12.0f}   {:<28} {:>9.0f} {:>8.2f}   {}\n", workload, rate, peer, peer_rate,
               rate / peer_rate, remark);
    std::fflush(stdout);
}

double median_of_repeats(const Settings& settings, const std::function<double()>& rate) {
    std::vector<double> rates(static_cast<size_t>(settings.repeats));
    std::ranges::generate(rates, rate);
    std::ranges::sort(rates);
    return quantile(rates, 0.5);
}

void report_beside(const Settings& settings, const Workload& workload, const std::string& peer,
                   double peer_rate) {
    Measurement last;
    const double rate = median_of_repeats(settings, [&] {
        with_threads(settings.threads, [&] { last = measure(workload, {}); });
        return last.updates_per_second;
    });
    report(workload.name, rate, peer, peer_rate,
           fmt::format("{:.0f} agents, {:.0f} MB", last.agents,
                       static_cast<double>(last.peak_bytes) / kBytesPerMegabyte));
}

namespace {

constexpr const char* kUsage =
    "throng_peers [traffic] [crowds] [waves] [--threads N] [--repeats N] [--simd SET] [--sumocfg FILE] "
    "[--map FILE]";

struct Comparison {
    std::string_view name;
    void (*run)(const Settings&);
};

constexpr std::array kComparisons{Comparison{"traffic", compare_with_sumo},
                                  Comparison{"crowds", compare_with_detour},
                                  Comparison{"waves", compare_with_embree}};

void run_comparisons(const std::vector<std::string>& arguments) {
    Settings settings;
    std::string simd = "auto";
    ParamTable options;
    options.add("--threads", settings.threads, {.min = 1, .max = 1024});
    options.add("--repeats", settings.repeats, {.min = 1, .max = 100});
    options.add("--simd", simd, {});
    options.add("--sumocfg", settings.sumo_scenario, {});
    options.add("--map", settings.map, {});
    std::vector<Comparison> chosen;
    for (size_t i = 0; i < arguments.size(); ++i) {
        if (const auto* named = std::ranges::find(kComparisons, arguments[i], &Comparison::name);
            named != kComparisons.end()) {
            chosen.push_back(*named);
        } else if (const Param* option = options.find(arguments[i]); option && i + 1 < arguments.size()) {
            option->set(arguments[++i]);
        } else {
            throw InputError("cannot use '{}'. Usage: {}", arguments[i], kUsage);
        }
    }
    if (chosen.empty()) chosen.assign(kComparisons.begin(), kComparisons.end());
    pin_instruction_set(simd);

    fmt::print("{}, {}; {} threads; medians of {}\n\n{:<22} {:>12}   {:<28} {:>9} {:>8}\n", processor_name(),
               instruction_set_in_use(), settings.threads, settings.repeats, "workload", "Throng, /s", "peer",
               "peer, /s", "ratio");
    for (const Comparison& comparison : chosen) comparison.run(settings);
}

}  // namespace
}  // namespace throng::bench

int main(int argc, char** argv) {
    try {
        throng::bench::run_comparisons({argv + 1, argv + argc});
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "throng_peers: %s\n", error.what());
        return dynamic_cast<const throng::InputError*>(&error) ? 2 : 1;
    }
}
