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

std::string scenario_text(const Scenario& scenario, const std::string& folder) {
    Params params = scenario.params;
    Params base = scenario.map_defaults;
    if (!params.world.map.empty()) {
        params.world.map = std::filesystem::proximate(
                               params.world.map, std::filesystem::absolute(folder.empty() ? "." : folder))
                               .string();
    }
    base.player.present = params.player.at != base.player.at;  // as the reader will take it
    Document document{changed_keys(params, base, [](const Param& /*param*/) { return true; })};

    const auto adder_for = [&](const Table& table) -> AddEntry {
        return [&](const auto& fill) {
            Fields fields(document.entries.emplace_back(DocumentEntry{std::string(table.name)}), scenario);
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
    return print_document(document);
}

}  // namespace throng
