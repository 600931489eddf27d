// A level that is being built cannot always start as it is: a hall has no door yet, or a signal has lost its
// road. What stands in the way is left out and kept, so that no edit is lost and every saved file opens.
#include <filesystem>
#include <set>

#include "core/error.hpp"
#include "io/files.hpp"
#include "io/load_world.hpp"
#include "io/scenario/scenario_file.hpp"
#include "sim/simulation.hpp"
#include "view/level/level.hpp"

namespace throng::ui {
namespace {

constexpr std::string_view kUnsavedFile = "level";

/// A line of a file that nobody has seen would only puzzle.
std::string without_place(std::string_view message) {
    const bool has_place = message.starts_with(std::string(kUnsavedFile) + ":");
    return std::string(has_place ? message.substr(message.find(": ") + 2) : message);
}

std::optional<std::string> refusal_of(FunctionRef<void()> attempt) {
    try {
        attempt();
        return std::nullopt;
    } catch (const InputError& error) {
        return without_place(error.what());
    }
}

bool shape_same_world(const Params& a, const Params& b) {
    return a.world == b.world &&
           (a.seed == b.seed || a.world.generate != Generator::Town || a.world.seed != 0);
}

void start_and_drop(Scenario scenario) {
    const Simulation simulation(std::move(scenario), {.backend = WaveBackend::Cpu});
}

/// Entries are tried in this order, so that a crowd takes the blame and not the wall that shuts it in.
int rank_of(const DocumentEntry& entry) {
    if (entry.table == "road" || entry.table == "building") return 0;
    if (entry.table == "vehicle_type") return 1;
    return entry.table == "crowd" || entry.table == "source" || entry.table == "flock" ? 3 : 2;
}

class LevelStarter {
public:
    LevelStarter(const Level& level, std::shared_ptr<const Scenario> world, const LoadProgress& progress)
        : entries_(*level.entries),
          progress_(progress),
          params_(level.params),
          result_{level, {}, std::move(world)} {}

    LevelStart run(FunctionRef<void(Scenario)> start) {
        build_world();
        const std::vector<size_t> rest = readable_entries();
        admitted_.insert(rest.begin(), rest.end());
        if (refusal_of([&] { start(read()); })) {
            for (const size_t index : rest) admitted_.erase(index);
            find_what_starts(rest);
            Scenario scenario = read();
            scenario.overrides = wanted_;  // so that the sliders stay where they were
            start(std::move(scenario));
        }
        result_.document = document();
        return std::move(result_);
    }

private:
    Document document() const {
        Document all{scenario_keys(params_, result_.world->map_defaults)};
        for (size_t i = 0; i < entries_.size(); ++i) {
            const auto fault = result_.faults.find(i);
            if (!admitted_.contains(i) && fault == result_.faults.end()) continue;
            all.entries.push_back(entries_[i]);
            if (fault != result_.faults.end()) set_key(all.entries.back(), kLeftOutKey, fault->second);
        }
        return all;
    }

    /// Through its text, so that what starts here is what will be saved.
    Scenario read() const {
        const std::string text = scenario_text(document(), "");
        if (text.size() > kLargestScenario)
            throw InputError("the level would take more than the limit of {} MiB", kLargestScenario >> 20U);
        const bool serves =
            !result_.world->world.bounds.empty() && shape_same_world(params_, result_.world->params);
        Scenario scenario =
            load_text(text, std::string(kUnsavedFile),
                      {.progress = progress_, .same_world = serves ? result_.world.get() : nullptr});
        for (std::string& warning : scenario.warnings) warning = without_place(warning);
        if (serves && scenario.world.map == result_.world->world.map)
            scenario.warnings.insert(scenario.warnings.begin(), world_warnings_.begin(),
                                     world_warnings_.end());
        return scenario;
    }

    /// Admits as many as `attempt` bears, by halves.
    void admit(std::span<const size_t> indices, FunctionRef<void()> attempt) {
        if (indices.empty()) return;
        admitted_.insert(indices.begin(), indices.end());
        const std::optional<std::string> refusal = refusal_of(attempt);
        if (!refusal) return;
        for (const size_t index : indices) admitted_.erase(index);
        if (indices.size() == 1) {
            result_.faults[indices.front()] = *refusal;
            return;
        }
        admit(indices.first(indices.size() / 2), attempt);
        admit(indices.subspan(indices.size() / 2), attempt);
    }

    std::vector<size_t> indices_of_rank(int rank) const {
        std::vector<size_t> indices;
        for (size_t i = 0; i < entries_.size(); ++i) {
            if (rank_of(entries_[i]) == rank) indices.push_back(i);
        }
        return indices;
    }

    void build_world() {
        const auto build = [&] {
            Scenario scenario = read();
            if (scenario.world.map != result_.world->world.map)
                world_warnings_ = std::move(scenario.warnings);
            result_.world = std::make_shared<const Scenario>(world_part_of(scenario));
        };
        const std::vector<size_t> shaping = indices_of_rank(0);
        admitted_.insert(shaping.begin(), shaping.end());
        if (!refusal_of(build)) return;
        admitted_.clear();
        if (const std::optional<std::string> refusal = refusal_of(build)) throw InputError("{}", *refusal);
        admit(shaping, build);
    }

    std::vector<size_t> readable_entries() {
        EntryChecker checker(*result_.world, params_);
        std::vector<size_t> readable;
        for (int rank = 1; rank <= 3; ++rank) {
            for (const size_t index : indices_of_rank(rank)) {
                if (std::optional<std::string> fault = checker.add(entries_[index])) {
                    result_.faults[index] = std::move(*fault);
                } else {
                    readable.push_back(index);
                }
            }
        }
        return readable;
    }

    void find_what_starts(std::span<const size_t> indices) {
        const auto attempt = [&] { start_and_drop(read()); };
        const ParamTable table = table_of(params_);
        SetParams populations;
        for (const Param& param : table.all()) {
            if (!is_population(param.key())) continue;
            populations.changes.push_back({param.key(), param.get()});
            param.set(0.0);
        }
        const bool has_player = std::exchange(params_.player.present, false);
        if (const std::optional<std::string> refusal = refusal_of(attempt)) throw InputError("{}", *refusal);
        admit(indices, attempt);
        for (const SetParam& wanted : populations.changes)
            fit_population(table.at(wanted.key), std::get<double>(wanted.value), attempt);
        params_.player.present = has_player;
        if (const std::optional<std::string> refusal = has_player ? refusal_of(attempt) : std::nullopt) {
            params_.player.present = false;
            result_.warnings.push_back("The player is left out: " + *refusal);
        }
    }

    void fit_population(const Param& param, double wanted, FunctionRef<void()> attempt) {
        constexpr double kCloseEnough = 0.02;
        param.set(wanted);
        const std::optional<std::string> refusal = wanted > 0 ? refusal_of(attempt) : std::nullopt;
        if (!refusal) return;
        double fits = 0;
        for (double fails = wanted; fails - fits > std::max(1.0, kCloseEnough * fails);) {
            const double count = fits == 0 ? 1 : std::floor((fits + fails) / 2);
            param.set(count);
            (refusal_of(attempt) ? fails : fits) = count;
        }
        param.set(fits);
        wanted_.changes.push_back({param.key(), wanted});
        result_.warnings.push_back(
            fmt::format("The file has {} = {}, since {}", param.key(), fits, *refusal));
    }

    const Entries& entries_;
    const LoadProgress& progress_;
    Params params_;
    LevelStart result_;
    std::set<size_t> admitted_;
    SetParams wanted_;  ///< the populations that were lowered
    Messages world_warnings_;
};

}  // namespace

LevelStart start_level(const Level& level, std::shared_ptr<const Scenario> world,
                       const LoadProgress& progress, FunctionRef<void(Scenario)> start) {
    return LevelStarter(level, std::move(world), progress).run(start);
}

LevelStart save_level(const Level& level, std::shared_ptr<const Scenario> world, const std::string& path) {
    LevelStart saved = start_level(level, std::move(world), {},
                                   [](Scenario scenario) { start_and_drop(std::move(scenario)); });
    replace_file(path, scenario_text(saved.document, std::filesystem::path(path).parent_path().string()));
    // A snapshot holds its world, but a scenario only names it.
    if (std::error_code missing;
        !level.params.world.map.empty() && !std::filesystem::exists(level.params.world.map, missing))
        saved.warnings.push_back(
            fmt::format("To open, the file needs its map, {}, which is not there.", level.params.world.map));
    return saved;
}

}  // namespace throng::ui
