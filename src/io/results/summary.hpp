// The summary of a run.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sim/simulation.hpp"

namespace throng {

/// What whoever ran the steps knows about them.
struct RunRecord {
    uint64_t steps = 0;
    double sim_seconds = 0;
    double load_seconds = 0;
    double step_seconds = 0;
    std::optional<uint64_t> violations;  ///< if the run was checked
    bool interrupted = false;
};

/// The first section has no name, and holds the figures of the run as a whole.
using Summary = std::vector<FigureSection>;

/// In the arena that ran the steps.
Summary summarise(Simulation& simulation, const RunRecord& record);

/// A figure whose name has dots, such as "lines.door.flow", is nested, except in "stages".
std::string summary_json(const Summary& summary);
/// For people: it leaves out the systems that had nothing to do.
std::string summary_text(const Summary& summary);

/// Each figure as "section.name".
Figures flattened(const Summary& summary);
/// Numbers with all their digits.
std::string figure_text(const Figure& figure);
/// Throws std::out_of_range if the figures hold no such number.
double number_named(const Figures& figures, std::string_view name);

std::string hash_text(uint64_t hash);

}  // namespace throng
