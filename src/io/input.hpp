// Opens whatever the user names: a scenario, a map, a SUMO scenario, a snapshot or a built-in scene.
#pragma once

#include <string>
#include <vector>

#include "sim/scenario.hpp"
#include "world/progress.hpp"

namespace throng {

/// A value from the command line, which takes the place of the input's.
struct Override {
    SetParam setting;
    std::string typed;  ///< for messages: "--vehicles 20"
};

class MapCache;

struct LoadOptions {
    std::vector<Override> overrides;
    LoadProgress progress;
    MapCache* maps = nullptr;  ///< for loading many variants of one input
    /// From world_part_of(), of a scenario whose parameters shape the same world. It serves if its roads do
    /// too.
    const Scenario* same_world = nullptr;
};

/// A file is told by its content, not its name. Throws InputError, naming the file and the line. Safe to call
/// on any thread.
Scenario load_input(const std::string& input, const LoadOptions& options = {});

/// A scenario's text. `name` stands for the file in messages.
Scenario load_text(std::string_view text, const std::string& name, const LoadOptions& options);

/// Writes a scenario file that runs the same. Throws, and leaves any old file whole, if that fails.
void save_scenario(const Scenario& scenario, const std::string& path);

}  // namespace throng
