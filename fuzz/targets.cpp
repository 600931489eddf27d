// An input that stands for several files has a form feed between them.
#include "fuzz/targets.hpp"

#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "core/error.hpp"
#include "core/text.hpp"
#include "fuzz/mutate.hpp"
#include "fuzz/trial.hpp"
#include "io/file_kind.hpp"
#include "io/files.hpp"
#include "io/scenario/scenario_file.hpp"
#include "io/scenes.hpp"
#include "io/snapshot.hpp"
#include "sim/random_edit.hpp"

namespace throng::fuzz {
namespace {

using Seeds = std::vector<std::string>;

struct WorkFolder {
    WorkFolder() { std::filesystem::create_directory(path); }
    ~WorkFolder() { std::filesystem::remove_all(path); }

    std::filesystem::path path =
        std::filesystem::temp_directory_path() / fmt::format("throng-fuzz-{}", getpid());
};

/// Returns the path of the first.
std::string write_files(std::string_view input, std::initializer_list<const char*> names) {
    static const WorkFolder folder;
    std::vector<std::string_view> parts = split_at(input, '\f');
    parts.resize(names.size());
    auto part = parts.begin();
    for (const char* name : names) std::ofstream(folder.path / name, std::ios::binary) << *part++;
    return folder.path / *names.begin();
}

std::string seed_file(std::string_view name) {
    return read_whole(fmt::format("{}/fuzz/seeds/{}", THRONG_SOURCE_DIR, name), kLargestScenario);
}

/// A made-up path must not lead to a file of the machine, and a world is judged before it is generated.
void require_tame(const Document& document) {
    const auto require_no_path = [](const DocumentField& field) {
        const auto* text = std::get_if<std::string>(&field.value);
        if (text && (field.key == "file" || field.key == "world.map") && text->find('/') != std::string::npos)
            throw InputError("a path leaves the folder");
    };
    Params params;
    const ParamTable table = table_of(params);
    for (const DocumentField& field : document.keys) {
        require_no_path(field);
        if (field.key.starts_with("world.")) table.at(field.key).set(to_param_value(field));
    }
    require_light(params);
    for (const DocumentEntry& entry : document.entries) std::ranges::for_each(entry.fields, require_no_path);
}

Scenario scenario_in(std::string_view input) {
    const std::string path = write_files(input, {"scenario.toml", "demand.csv"});
    require_tame(parse_document(as_utf8(input.substr(0, input.find('\f'))), path));
    return load_input(path);
}

void run_scenario(std::string_view input) {
    Scenario scenario = scenario_in(input);
    scenario_text(scenario, "");
    put_on_trial(std::move(scenario), 6);
}

Seeds own_scenarios() {
    return {seed_file("field.toml"), seed_file("room.toml"), seed_file("ring.toml"),
            seed_file("streets.toml"), seed_file("grid.toml") + '\f' + seed_file("demand.csv")};
}

Seeds scenario_seeds() {
    Seeds seeds = own_scenarios();
    for (const Scene& scene : built_in_scenes()) seeds.emplace_back(scene.text);
    return seeds;
}

/// Long steps, so that a few of them bring vehicles across junctions.
Scenario map_in(const std::string& path, double vehicles, double walkers) {
    const FileKind kind = kind_of_file(path);
    if (kind == FileKind::Scenario || kind == FileKind::Snapshot) throw InputError("no map");
    return load_input(path, {{{{"traffic.vehicles", vehicles}},
                              {{"walkers.count", walkers}},
                              {{"boids.count", 0.0}},
                              {{"lizards.count", 0.0}},
                              {{"dt", 1.0}}}});
}

Scenario osm_in(std::string_view input) {
    const std::string path = write_files(input, {"map.osm"});
    if (kind_of_file(path) != FileKind::Osm) throw InputError("another reader's");
    return map_in(path, 6, 4);
}

Seeds osm_seeds() {
    return {seed_file("crossroads.osm"), seed_file("roundabout.osm"), seed_file("land.osm")};
}

Scenario sumo_in(std::string_view input) {
    const std::string_view configuration = input.substr(0, input.find('\f'));
    for (size_t i = 0; i < configuration.size(); ++i) {
        const bool closes_tag = configuration.substr(i, 2) == "/>" || (i > 0 && configuration[i - 1] == '<');
        if (std::string_view("/\\&%$").find(configuration[i]) != std::string_view::npos && !closes_tag)
            throw InputError("a path may leave the folder");
    }
    const auto holds = [&](std::string_view word) {
        return input.find(word, configuration.size()) != std::string_view::npos;
    };
    if (holds("href") || (holds("rerouter") && holds("file")))
        throw InputError("a path may leave the folder");
    return map_in(write_files(input, {"a.sumocfg", "a.net.xml", "a.rou.xml"}), 0, 0);
}

Seeds sumo_seeds() {
    return {seed_file("a.sumocfg") + '\f' + seed_file("a.net.xml") + '\f' + seed_file("a.rou.xml")};
}

void run_plan(std::string_view input) {
    const std::string path = write_files(input, {"plan"});
    const FileKind kind = kind_of_file(path);
    if (kind != FileKind::Dxf && kind != FileKind::Wkt) throw InputError("another reader's");
    Scenario scenario = load_input(path);
    require_light(scenario.params);
    try {
        load_text(scenario_text(scenario, ""), "saved", {});
    } catch (const InputError& error) {
        throw std::logic_error(fmt::format("a plan that was saved does not open: {}", error.what()));
    }
    put_on_trial(std::move(scenario), 4);
}

Seeds plan_seeds() {
    return {seed_file("hall.dxf"), seed_file("hall.wkt")};
}

template <uint64_t Format>
void run_snapshot(std::string_view input) {
    put_on_trial(scenario_in_snapshot({Format, std::string(input)}), 8, true);
}

/// The smaller of the files that the first release wrote.
Seeds format1_seeds() {
    Seeds seeds;
    for (const char* name : {"format-1.snap", "format-1/blocks.snap", "format-1/hall.snap",
                             "format-1/commands.snap", "format-1/commands.recording"}) {
        const std::string path = fmt::format("{}/tests/fixtures/{}", THRONG_SOURCE_DIR, name);
        seeds.push_back(unpack_snapshot(read_whole(path, kLargestScenario)).contents);
    }
    return seeds;
}

/// Each small scenario, as `contents_of` saves it.
Seeds saved_seeds(std::string (*contents_of)(Simulation&)) {
    std::vector scenarios{sumo_in(sumo_seeds().front()), osm_in(osm_seeds().front())};
    for (const std::string& text : own_scenarios()) scenarios.push_back(scenario_in(text));
    Seeds seeds;
    for (Scenario& scenario : scenarios) {
        Simulation simulation(std::move(scenario), {.backend = WaveBackend::Cpu});
        seeds.push_back(contents_of(simulation));
    }
    return seeds;
}

std::string snapshot_under_way(Simulation& simulation) {
    for (int i = 0; i < 20; ++i) simulation.step();
    return snapshot_contents(simulation.origin(), bytes_of(simulation), {});
}

/// Every command of the script comes from outside too, among random ones.
std::string recording_of_edits(Simulation& simulation) {
    Timeline timeline(simulation);
    std::vector<Command> commands;
    for (const Event& event : simulation.origin().events) commands.push_back(event.command);
    const Point middle = simulation.world().bounds.centre();
    commands.insert(commands.end(),
                    {ReplaceObstacles{{{middle, 1}}, {{middle, middle + 2.0}}},
                     SetOutsideBodies{{{.centre = middle + 9.0, .length = 4, .width = 2}}},
                     TrafficCommand(EditVehicle{1, {10, 30, 2, 4, 3, 0}}), BoidCommand(EditAgent{1}),
                     WalkerCommand(EditAgent{1}), WalkerCommand(EraseAgents{middle, 2}),
                     WaveCommand(PlaceEmitter{{middle - 5.0}}), WaveCommand(EraseEmitters{middle, 1}),
                     PlayerCommand(PlacePlayer{{middle - 9.0}}), PlayerCommand(PressPedals{1, 0.5})});
    for (int i = 0; i < 6; ++i) {
        // A larger population would make the seed too heavy to be put on trial.
        const Command edit = random_edit(simulation).command;
        if (std::ranges::none_of(param_changes_in(edit), is_population, &SetParam::key))
            commands.push_back(edit);
        for (const Command& command : std::exchange(commands, {})) {
            try {
                timeline.apply(command);
            } catch (const InputError&) {
                continue;  // it does not suit this world
            }
        }
        timeline.step();
    }
    return snapshot_contents(simulation.origin(), "", timeline.recording());
}

}  // namespace

std::span<const Target> all_targets() {
    static const std::vector<Target> targets{
        {"scenario", run_scenario, mutate_text, scenario_seeds},
        {"osm", [](std::string_view input) { put_on_trial(osm_in(input), 10); }, mutate_text, osm_seeds},
        {"sumo", [](std::string_view input) { put_on_trial(sumo_in(input), 30); }, mutate_text, sumo_seeds},
        {"plan", run_plan, mutate_text, plan_seeds},
        {"snapshot", run_snapshot<kSnapshotFormat>, mutate_saved,
         [] { return saved_seeds(snapshot_under_way); }},
        {"recording", run_snapshot<kSnapshotFormat>, mutate_saved,
         [] { return saved_seeds(recording_of_edits); }},
        {"format1", run_snapshot<1>, mutate_saved, format1_seeds}};
    return targets;
}

}  // namespace throng::fuzz
