#include "measure/measure.hpp"

#include <algorithm>
#include <numeric>

#include "core/machine.hpp"
#include "core/parallel.hpp"
#include "io/results/summary.hpp"

namespace throng {
namespace {

double updates_so_far(const Simulation& simulation) {
    const Figures figures = flattened(simulation.figures());
    double updates = 0;
    for (const char* name : {"traffic.updates", "boids.updates", "walkers.updates", "waves.updates"})
        updates += number_named(figures, name);
    return updates;
}

Figures stages_between(const StageTimes& before, const StageTimes& after, int steps) {
    StageTimes between = after;
    for (const StageTimes::Stage& stage : before.stages()) between.add(stage.name, -stage.seconds);
    std::vector<StageTimes::Stage> stages(between.stages().begin(), between.stages().end());
    std::ranges::stable_sort(stages, std::greater{}, &StageTimes::Stage::seconds);
    Figures figures;
    for (const StageTimes::Stage& stage : stages)
        figures.push_back({std::string(stage.name), stage.seconds / steps});
    return figures;
}

std::string wave_device_of(const Simulation& simulation) {
    const Figures figures = flattened(simulation.figures());
    if (number_named(figures, "waves.emitted") == 0) return "";
    return figure_text(*std::ranges::find(figures, "waves.device", &Figure::name));
}

}  // namespace

Measurement measure(const Workload& workload, const WaveHardware& hardware) {
    Measurement result;
    reset_peak_memory();
    const uint64_t bytes_before = resident_memory_bytes();
    std::optional<Simulation> simulation;
    result.load_seconds =
        seconds_of([&] { simulation.emplace(load_input(workload.input, {workload.overrides}), hardware); });
    for (int step = 0; step < workload.warm_up_steps; ++step) simulation->step();

    const StageTimes stages_before = simulation->stage_times();
    const double updates_before = updates_so_far(*simulation);
    const double parallel_before = parallel_seconds();
    for (int step = 0; step < workload.steps; ++step)
        result.step_seconds.push_back(seconds_of([&] { simulation->step(); }));

    const double seconds = std::accumulate(result.step_seconds.begin(), result.step_seconds.end(), 0.0);
    const double updates = updates_so_far(*simulation) - updates_before;
    std::ranges::sort(result.step_seconds);
    result.updates_per_second = updates / seconds;
    result.agents = updates / workload.steps;
    result.serial_share = 1 - (parallel_seconds() - parallel_before) / seconds;
    result.stages = stages_between(stages_before, simulation->stage_times(), workload.steps);
    result.hash = simulation->hash();
    result.peak_bytes = peak_memory_bytes();
    result.added_bytes = result.peak_bytes - std::min(result.peak_bytes, bytes_before);
    result.wave_device = wave_device_of(*simulation);
    return result;
}

double Measurement::step_quantile(double share) const {
    return quantile(step_seconds, share);
}

double quantile(std::span<const double> sorted, double share) {
    const double place = share * static_cast<double>(sorted.size() - 1);
    const auto below = static_cast<size_t>(place);
    return std::lerp(sorted[below], sorted[std::min(below + 1, sorted.size() - 1)],
                     place - std::floor(place));
}

}  // namespace throng
