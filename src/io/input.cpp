#include "io/input.hpp"

#include <filesystem>

#include "core/error.hpp"
#include "core/text.hpp"
#include "io/file_kind.hpp"
#include "io/files.hpp"
#include "io/scenario/scenario_file.hpp"
#include "io/scenes.hpp"
#include "io/snapshot.hpp"

namespace throng {
namespace {

std::string folder_of(const std::string& path) {
    return std::filesystem::path(path).parent_path().string();
}

Scenario load_scene(const std::string& name, const LoadOptions& options) {
    std::vector<std::string_view> names;
    for (const Scene& scene : built_in_scenes()) {
        names.push_back(scene.name);
        if (scene.name == lower_case(name)) return load_text(scene.text, std::string(scene.name), options);
    }
    const std::string hint = suggestion(name, names);
    throw InputError("{}: there is no such file or built-in scene{}", name,
                     hint.empty() ? "; 'throng scenes' lists the scenes" : hint);
}

/// What shaped the saved run cannot change; the rest changes as a slider would.
Scenario resume(const std::string& path, const LoadOptions& options) {
    Scenario scenario = load_snapshot(path);
    Params params = scenario.params;
    const ParamTable table = table_of(params);
    for (const Override& given : options.overrides) {
        blame(given.typed, [&] {
            const Param& param = table.at(given.setting.key);
            const auto stored = [&] { return SetParam{param.key(), param.get()}.as_stored().value; };
            const ParamValue saved = stored();
            param.set(given.setting.value);
            if (param.info().restart && stored() != saved)
                throw InputError("{} shaped the run in {}, and cannot change now", param.key(), path);
        });
        scenario.overrides.changes.push_back(given.setting);
    }
    return scenario;
}

Scenario load_file(const std::string& path, const LoadOptions& options) {
    const FileKind kind = kind_of_file(path);
    if (kind == FileKind::Snapshot) return resume(path, options);
    const bool is_map = kind != FileKind::Scenario;
    Document document = is_map ? Document{.keys = {{"world.map", path}}}
                               : parse_document(read_text(path, kLargestScenario), path);
    if (document.keys.empty() && document.entries.empty())
        throw InputError("{}: the file holds nothing but comments", path);
    Scenario scenario = read_scenario(std::move(document), {path, is_map ? "" : folder_of(path)}, options);
    const std::string name = std::filesystem::path(path).filename().string();
    if (scenario.name.empty()) scenario.name = name.substr(0, name.find('.', 1));
    if (!is_map) scenario.path = std::filesystem::absolute(path).string();
    return scenario;
}

}  // namespace

Scenario load_input(const std::string& input, const LoadOptions& options) {
    std::error_code error;
    const bool is_file =
        std::filesystem::exists(input, error) && !std::filesystem::is_directory(input, error);
    if (!is_file && input.find_first_of("./") == std::string::npos) return load_scene(input, options);
    Scenario scenario = load_file(input, options);
    scenario.input_files.push_back(input);
    return scenario;
}

Scenario load_text(std::string_view text, const std::string& name, const LoadOptions& options) {
    Scenario scenario = read_scenario(parse_document(text, name), {name, ""}, options);
    if (scenario.name.empty()) scenario.name = name;
    return scenario;
}

void save_scenario(const Scenario& scenario, const std::string& path) {
    replace_file(path, scenario_text(scenario, folder_of(path)));
}

}  // namespace throng
