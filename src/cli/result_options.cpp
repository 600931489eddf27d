#include "cli/result_options.hpp"

#include "core/error.hpp"

namespace throng {

void declare_result_options(Subcommand& command, ResultOptions& options, std::string_view needed) {
    command.number("--sample", "S", &options.sample_seconds,
                   {.unit = "s",
                    .min = 0.001,
                    .max = 1e7,
                    .help = "In the result files: trajectories, every S seconds"});
    command.flag("--lat-lon", options.lat_lon,
                 fmt::format("With {}, on a real map: add latitude and longitude", needed));
    command.flag("--pedpy", options.pedpy,
                 "With --sample: also the walkers' trajectories in PedPy's text form");
    command.flag("--sumo-xml", options.sumo,
                 fmt::format("With {}: also SUMO's tripinfo XML and, with --sample, its FCD", needed));
}

void validate_result_options(const ResultOptions& options, bool are_written, std::string_view remedy) {
    if (!are_written && (options.sample_seconds > 0 || options.lat_lon || options.pedpy || options.sumo))
        throw InputError("--sample, --lat-lon, --pedpy and --sumo-xml shape the result files: {}", remedy);
    if (options.pedpy && options.sample_seconds == 0)
        throw InputError("--pedpy needs --sample, such as --sample 0.04 for 25 frames a second");
}

}  // namespace throng
