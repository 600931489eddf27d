// The options that shape the result files, which `run` and `sweep` share.
#pragma once

#include "cli/subcommand.hpp"
#include "io/results/results.hpp"

namespace throng {

/// --sample, --lat-lon, --pedpy and --sumo-xml. `needed` is the option without which no files are written.
void declare_result_options(Subcommand& command, ResultOptions& options, std::string_view needed);

/// Throws InputError if they contradict each other, or with `remedy` if they shape files that are not
/// written.
void validate_result_options(const ResultOptions& options, bool are_written, std::string_view remedy);

}  // namespace throng
