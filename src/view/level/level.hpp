// A level is a scenario in the form in which it is edited and saved: parameters, and a list of entries.
#pragma once

#include <map>
#include <memory>

#include "view/level/entry.hpp"
#include "world/progress.hpp"

namespace throng {
class Simulation;
}

namespace throng::ui {

using Entries = std::vector<DocumentEntry>;

/// Cheap to copy.
struct Level {
    Params params;
    std::shared_ptr<const Entries> entries = std::make_shared<const Entries>();
};

/// Why an entry is left out, by its index.
using Faults = std::map<size_t, std::string>;

/// What became of a level when a run was started from it.
struct LevelStart {
    Level level;
    Faults faults;
    std::shared_ptr<const Scenario> world = std::make_shared<const Scenario>();  ///< from world_part_of()
    Document document;  ///< the file that starts the same; only from start_level()
    Messages warnings;  ///< about what the file lacks, beyond the faults
};

LevelStart level_of(const Scenario& scenario);

/// Has `start` start the level, and calls it again if it throws InputError: without the entries at fault, and
/// with no more agents than fit. `world` is used again if it still serves. Throws InputError if even that
/// fails.
LevelStart start_level(const Level& level, std::shared_ptr<const Scenario> world,
                       const LoadProgress& progress, FunctionRef<void(Scenario)> start);

/// Writes a file that is known to start.
LevelStart save_level(const Level& level, std::shared_ptr<const Scenario> world, const std::string& path);

/// Reads entries one at a time, to see what is wrong with each.
class EntryChecker {
public:
    /// `world` must outlive it.
    EntryChecker(const Scenario& world, const Params& params);

    /// Returns what is wrong, if anything. Later entries are held against this one.
    std::optional<std::string> add(const DocumentEntry& entry, std::vector<KeyInfo>* keys = nullptr);

private:
    void require_footing(const DocumentEntry& entry);

    Scenario scratch_;
    RoadFinder roads_;
};

/// Whether a run of one level cannot be made a run of the other by commands.
bool needs_restart(const Level& from, const Level& to);
/// Those commands, but for the parameters.
std::vector<Command> commands_between(const Level& from, const Level& to, const Simulation& simulation);

}  // namespace throng::ui
