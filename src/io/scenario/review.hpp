// Looks at a scenario's entries together, once each has been read.
#pragma once

#include "io/scenario/document.hpp"
#include "sim/scenario.hpp"

namespace throng {

/// Warns of likely slips, and throws InputError for a [[set]] that the run would refuse when its time came.
/// The scenario's events must still be in the order of the entries.
void review_entries(std::span<const DocumentEntry> entries, const std::string& file, Scenario& scenario);

}  // namespace throng
