#include "io/results/results.hpp"

#include <filesystem>

#include "core/error.hpp"
#include "io/files.hpp"

namespace throng {

Results::Results(Simulation& simulation, ResultOptions options)
    : options_(std::move(options)),
      inputs_(simulation.origin().input_files),
      start_time_(simulation.tick().time) {
    if (options_.lat_lon && !simulation.world().map->projection)
        throw InputError("--lat-lon needs a real map");
    add_agent_results(*this, simulation);
    add_traffic_results(*this, simulation);
    add_crowd_results(*this, simulation);
    add_wave_results(*this, simulation);
    sample_if_due(simulation);
}

void Results::after_step(Simulation& simulation) {
    for (const auto& writer : writers_) writer->after_step(simulation);
    sample_if_due(simulation);
}

void Results::sample_if_due(Simulation& simulation) {
    if (options_.sample_seconds <= 0) return;
    const Tick& tick = simulation.tick();
    const double due =
        std::floor((tick.time + tick.dt * kClockTolerance - start_time_) / options_.sample_seconds) + 1;
    if (due <= samples_taken_) return;
    samples_taken_ = due;
    for (const auto& writer : writers_) writer->sample(simulation);
}

void Results::finish(Simulation& simulation) {
    for (const auto& writer : writers_) writer->finish(simulation);
}

std::string Results::path_of(std::string_view name) const {
    std::string path = prepare_result_file(options_.folder, name, inputs_);
    for (const std::string& other : options_.other_outputs) refuse_to_share(path, other);
    return path;
}

std::string prepare_result_file(const std::string& folder, std::string_view name,
                                const std::vector<std::string>& inputs) {
    std::error_code error;
    std::filesystem::create_directories(folder, error);
    if (error) throw InputError("cannot make the folder {}: {}", folder, error.message());
    std::string path = (std::filesystem::path(folder) / name).string();
    refuse_to_replace(inputs, path);
    require_writable(path);
    return path;
}

void refuse_to_replace(const std::vector<std::string>& inputs, const std::string& path) {
    for (const std::string& input : inputs) {
        std::error_code missing;
        if (std::filesystem::equivalent(input, path, missing))
            throw InputError("{} is an input of this run, and will not be written over", path);
    }
}

void refuse_to_share(const std::string& path, const std::string& other) {
    const auto resolved = [](const std::string& given) {
        std::error_code error;
        return std::filesystem::weakly_canonical(std::filesystem::absolute(given), error);
    };
    if (!path.empty() && !other.empty() && resolved(path) == resolved(other))
        throw InputError("two outputs of this run would both be written to {}", path);
}

double tidy_time(double seconds) {
    return std::round(seconds * 1e6) / 1e6;
}

}  // namespace throng
