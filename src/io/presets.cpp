#include "io/presets.hpp"

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "core/embedded.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "io/files.hpp"
#include "io/scenario/scenario_file.hpp"

namespace throng {

std::span<const EmbeddedFile> preset_files();

namespace {

bool belongs_in_preset(const Param& param) {
    const std::string& key = param.key();
    return !param.info().restart && !is_population(key) && key != "traffic.trips_per_hour" && key != "dt";
}

std::filesystem::path preset_path(const std::string& name) {
    constexpr size_t kLongestName = 80;
    if (trimmed(name).empty() || name.size() > kLongestName)
        throw InputError("a preset's name takes 1 to {} bytes", kLongestName);
    return std::filesystem::path(preset_folder()) / (file_name_for(name) + ".toml");
}

/// A preset changes only what it names.
Preset read_preset(std::string_view text, const std::string& file, bool built_in) {
    Document document = parse_document(text, file);
    take_format(document, file);
    if (!document.entries.empty()) {
        throw InputError("{}:{}: a preset holds only parameters, and no [[{}]]", file,
                         document.entries.front().line, document.entries.front().table);
    }
    Preset preset{take_name(document, file), built_in};
    if (preset.name.empty()) preset.name = std::filesystem::path(file).stem().string();
    Params params;
    const ParamTable table = table_of(params);
    for (const DocumentField& field : document.keys) {
        blame(fmt::format("{}:{}", file, field.line),
              [&] { table.at(field.key).set(to_param_value(field)); });
    }
    for (const Param& param : table.all()) {
        const bool named = std::ranges::count(document.keys, param.key(), &DocumentField::key) > 0;
        if (belongs_in_preset(param) && named) preset.values.changes.push_back({param.key(), param.get()});
    }
    return preset;
}

}  // namespace

std::string preset_folder() {
    const char* config = std::getenv("XDG_CONFIG_HOME");
    if (config && *config != 0) return fmt::format("{}/throng/presets", config);
    const char* home = std::getenv("HOME");
    return fmt::format("{}/.config/throng/presets", home ? home : ".");
}

std::vector<Preset> list_presets(Messages& problems) {
    std::vector<Preset> presets;
    for (const EmbeddedFile& file : preset_files())
        presets.push_back(read_preset(file.bytes, std::string(file.name), true));
    std::error_code no_folder;
    for (const auto& entry : std::filesystem::directory_iterator(preset_folder(), no_folder)) {
        if (lower_case(entry.path().extension().string()) != ".toml") continue;
        try {
            presets.push_back(read_preset(read_text(entry.path(), kLargestScenario), entry.path(), false));
        } catch (const InputError& error) {
            problems.emplace_back(error.what());
        }
    }
    std::ranges::sort(presets, {},
                      [](const Preset& preset) { return std::pair(!preset.built_in, preset.name); });
    return presets;
}

void save_preset(const std::string& name, const Params& params, const Params& base) {
    const std::filesystem::path path = preset_path(name);
    Document document{
        changed_keys(params, base, [](const Param& param) { return belongs_in_preset(param); })};
    if (document.keys.size() == 1)
        throw InputError("nothing has been tuned, so there is nothing to keep in a preset");
    document.keys.insert(document.keys.begin() + 1, {"name", name});
    std::filesystem::create_directories(path.parent_path());
    replace_file(path, print_document(document));
}

void delete_preset(const std::string& name) {
    if (!std::filesystem::remove(preset_path(name)))
        throw InputError("there is no file {}", preset_path(name).string());
}

}  // namespace throng
