// Between a scenario and its text.
#pragma once

#include <string>
#include <string_view>

#include "core/function_ref.hpp"
#include "io/input.hpp"
#include "io/scenario/document.hpp"

namespace throng {

class Simulation;

constexpr int kScenarioFormat = 1;
constexpr size_t kLargestScenario = size_t{32} << 20U;  ///< bytes

struct ScenarioSource {
    std::string file;    ///< as messages name it
    std::string folder;  ///< what paths in it are relative to
};

/// Throws InputError with the file and the line.
Scenario read_scenario(Document document, const ScenarioSource& source, const LoadOptions& options);

/// What one [[entry]] asks of a running simulation. Throws InputError if it is of a kind that can stand only
/// in a scenario.
std::vector<Command> read_commands(std::string_view entry, const Simulation& simulation);

/// The commands that an entry stands for at the start of a run in that world; none if it is of another kind.
std::vector<Command> commands_of(DocumentEntry entry, const Params& params, const World& world);

/// The key of an entry that the file keeps but does not use. Its value says why.
constexpr std::string_view kLeftOutKey = "left_out";
/// What a file says of these parameters, and of that scenario's entries. Paths are as they are held.
std::vector<DocumentField> scenario_keys(const Params& params, Params map_defaults);
std::vector<DocumentEntry> scenario_entries(const Scenario& scenario);
/// Paths in the text are relative to `folder`.
std::string scenario_text(Document document, const std::string& folder);
std::string scenario_text(const Scenario& scenario, const std::string& folder);

/// Takes `format` from among the keys. Throws InputError if the file is of a later format.
void take_format(Document& document, const std::string& file);

/// Likewise takes `name`, which a preset has; empty if there is none.
std::string take_name(Document& document, const std::string& file);

/// `format`, and then each parameter that differs from its value in `base` and that `wanted` lets through.
std::vector<DocumentField> changed_keys(Params params, Params base, FunctionRef<bool(const Param&)> wanted);

/// Runs `work`, and puts `place` before the message of any InputError.
void blame(const std::string& place, FunctionRef<void()> work);

}  // namespace throng
