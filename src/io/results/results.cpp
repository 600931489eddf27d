#include "io/results/results.hpp"

#include <algorithm>
#include <filesystem>

#include "core/error.hpp"
#include "core/text.hpp"
#include "io/files.hpp"
#include "io/results/sumo_xml.hpp"

namespace throng {
namespace {

/// Neither need be there yet, and either may be empty.
bool would_be_one_file(const std::string& path, const std::string& other) {
    const auto resolved = [](const std::string& given) {
        std::error_code error;
        return std::filesystem::weakly_canonical(std::filesystem::absolute(given), error);
    };
    return !path.empty() && !other.empty() && resolved(path) == resolved(other);
}

/// The last part of a path, or a stand-in if that will not do as the name of a file.
std::string bare_name(std::string_view path) {
    constexpr size_t kLongestName = 240;  // bytes, which leaves room for a number
    const std::string_view name = path.substr(path.find_last_of("/\\") + 1);
    const bool is_usable = name.find_first_not_of('.') != std::string_view::npos &&
                           name.size() <= kLongestName &&
                           std::ranges::none_of(name, [](unsigned char letter) { return letter < ' '; });
    return std::string(is_usable ? name : "output.xml");
}

}  // namespace

Results::Results(Simulation& simulation, ResultOptions options)
    : options_(std::move(options)), start_time_(simulation.tick().time) {
    require_projection(options_, simulation);
    folder_.emplace(options_.folder, simulation.origin().input_files);
    add_agent_results(*this, simulation);
    add_road_results(*this, simulation);
    add_detector_results(*this, simulation);
    add_crowd_results(*this, simulation);
    add_wave_results(*this, simulation);
    summary_path_ = path_of("summary.json");
    // These come last, since the names that an input gives must make way for all others.
    add_sumo_vehicle_results(*this, simulation);
    add_sumo_detector_results(*this, simulation);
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

void Results::finish(Simulation& simulation, const Summary& summary) {
    for (const auto& writer : writers_) writer->finish(simulation);
    writers_.clear();
    if (!summary.empty()) {
        OutputFile file(summary_path_);
        file.print("{}", summary_json(summary));
        file.flush();
    }
    for (std::string& warning : folder_->commit()) simulation.warn(std::move(warning));
    folder_.reset();
}

std::string Results::path_of(std::string_view name) {
    for (const std::string& other : options_.other_outputs) refuse_to_share(folder_->path() / name, other);
    taken_.insert(lower_case(name));
    return folder_->draft_of(std::string(name));
}

std::string Results::free_path_for(std::string_view wanted, Simulation& simulation) {
    const std::filesystem::path bare = bare_name(wanted);
    std::string name = bare.string();
    for (int number = 2; !is_free(name); ++number)
        name = fmt::format("{}-{}{}", bare.stem().string(), number, bare.extension().string());
    if (name != wanted) {
        simulation.warn(fmt::format("the output '{}' is written to {}, since its own name {}", wanted, name,
                                    bare == wanted ? "is taken" : "will not do under --out"));
    }
    return path_of(name);
}

bool Results::is_free(const std::string& name) const {
    const std::string path = folder_->path() / name;
    std::error_code missing;
    const std::filesystem::file_status status = std::filesystem::symlink_status(path, missing);
    // A link could lead out of the folder.
    if (exists(status) && !is_regular_file(status)) return false;
    return !taken_.contains(lower_case(name)) && !folder_->holds_input(name) && !folder_->holds_other(name) &&
           std::ranges::none_of(options_.other_outputs,
                                [&](const std::string& other) { return would_be_one_file(path, other); });
}

void require_projection(const ResultOptions& options, const Simulation& simulation) {
    if (options.lat_lon && !simulation.world().map->projection)
        throw InputError("--lat-lon needs a real map");
}

void refuse_to_share(const std::string& path, const std::string& other) {
    if (would_be_one_file(path, other))
        throw InputError("two outputs of this run would both be written to {}", path);
}

double tidy_time(double seconds) {
    return std::round(seconds * 1e6) / 1e6;
}

}  // namespace throng
