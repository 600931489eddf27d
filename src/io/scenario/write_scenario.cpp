#include <algorithm>
#include <filesystem>

#include "io/scenario/scenario_file.hpp"
#include "io/scenario/tables.hpp"

namespace throng {
namespace {

/// Puts the keys of each section together, those of no section first, and otherwise keeps their order.
void group_by_section(std::vector<DocumentField>& keys) {
    std::vector<std::string> sections{""};
    const auto rank = [&](const DocumentField& field) {
        const size_t dot = field.key.rfind('.');
        const std::string section = field.key.substr(0, dot == std::string::npos ? 0 : dot);
        const auto place = std::ranges::find(sections, section) - sections.begin();
        if (place == std::ssize(sections)) sections.push_back(section);
        return place;
    };
    std::ranges::for_each(keys, rank);
    std::ranges::stable_sort(keys, {}, rank);
}

}  // namespace

std::vector<DocumentField> changed_keys(Params params, Params base, FunctionRef<bool(const Param&)> wanted) {
    std::vector<DocumentField> keys{{"format", double{kScenarioFormat}}};
    const ParamTable table = table_of(params);
    const ParamTable base_table = table_of(base);
    for (const Param& param : table.all()) {
        if (wanted(param) && param.get() != base_table.at(param.key()).get())
            keys.push_back({param.key(), to_document_value(param.get())});
    }
    group_by_section(keys);
    return keys;
}

std::vector<DocumentField> scenario_keys(const Params& params, Params map_defaults) {
    map_defaults.player.present = params.player.at != map_defaults.player.at;  // as the reader will take it
    return changed_keys(params, std::move(map_defaults), [](const Param& /*param*/) { return true; });
}

std::vector<DocumentEntry> scenario_entries(const Scenario& scenario) {
    std::vector<DocumentEntry> entries;
    const auto adder_for = [&](const Table& table) -> AddEntry {
        return [&](const auto& fill) {
            Fields fields(entries.emplace_back(DocumentEntry{std::string(table.name)}), scenario);
            fill(fields);
        };
    };
    for (const Table& table : all_tables()) {
        if (table.write) table.write(scenario, adder_for(table));
    }
    for (const Event& event : scenario.events) {
        for (const Table& table : all_tables()) {
            if (table.write_event) table.write_event(event, adder_for(table));
        }
    }
    std::ranges::move(parse_document(scenario.left_out, scenario.name).entries, std::back_inserter(entries));
    return entries;
}

std::string scenario_text(Document document, const std::string& folder) {
    const auto make_relative = [&](std::vector<DocumentField>& fields, std::string_view key) {
        const auto field = std::ranges::find(fields, key, &DocumentField::key);
        auto* path = field == fields.end() ? nullptr : std::get_if<std::string>(&field->value);
        if (path && !path->empty())
            *path =
                std::filesystem::proximate(*path, std::filesystem::absolute(folder.empty() ? "." : folder))
                    .string();
    };
    make_relative(document.keys, "world.map");
    for (DocumentEntry& entry : document.entries) make_relative(entry.fields, "file");
    return print_document(document);
}

std::string scenario_text(const Scenario& scenario, const std::string& folder) {
    return scenario_text(
        Document{scenario_keys(scenario.params, scenario.map_defaults), scenario_entries(scenario)}, folder);
}

}  // namespace throng
