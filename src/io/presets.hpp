// Named sets of parameter values: the built-in ones, and those that the user has saved.
#pragma once

#include <string>
#include <vector>

#include "core/report.hpp"
#include "sim/command.hpp"
#include "sim/params.hpp"

namespace throng {

struct Preset {
    std::string name;
    bool built_in = false;
    SetParams values;  ///< applying them is applying the preset
};

/// $XDG_CONFIG_HOME/throng/presets, or the same under ~/.config.
std::string preset_folder();

/// A file that cannot be read is left out, and named in `problems`.
std::vector<Preset> list_presets(Messages& problems);

/// Keeps each parameter that differs from `base` and can change during a run, except the populations and
/// the step. Any text will do as a name. Replaces the user's preset of that name.
void save_preset(const std::string& name, const Params& params, const Params& base = {});
void delete_preset(const std::string& name);

}  // namespace throng
