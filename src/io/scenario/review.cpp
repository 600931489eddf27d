#include "io/scenario/review.hpp"

#include <algorithm>
#include <set>

#include "core/error.hpp"
#include "core/machine.hpp"
#include "io/scenario/fields.hpp"
#include "io/scenario/scenario_file.hpp"
#include "sim/memory.hpp"

namespace throng {
namespace {

std::vector<const DocumentEntry*> entries_of(std::span<const DocumentEntry> entries, std::string_view table) {
    std::vector<const DocumentEntry*> found;
    for (const DocumentEntry& entry : entries) {
        if (entry.table == table) found.push_back(&entry);
    }
    return found;
}

/// The first is named, and the others are counted.
void warn_of_first(const Messages& slips, Scenario& scenario) {
    if (slips.empty()) return;
    scenario.warnings.push_back(slips.front() +
                                (slips.size() > 1 ? fmt::format(" (and {} more)", slips.size() - 1) : ""));
}

void warn_of_outsiders(std::span<const DocumentEntry> entries, std::string_view table,
                       const std::string& file, Scenario& scenario) {
    const Box& bounds = scenario.world.bounds;
    Messages slips;
    for (const DocumentEntry* entry : entries_of(entries, table)) {
        const DocumentField& field = *std::ranges::find(entry->fields, "at", &DocumentField::key);
        const Point at = places_in(field, scenario.world).front();
        if (bounds.grown(1e-6).contains(at)) continue;
        slips.push_back(fmt::format(
            "{}:{}: the {} at [{:g}, {:g}] lies outside the world, which reaches from [{:g}, {:g}] to [{:g}, "
            "{:g}]",
            file, field.line, table, at.x, at.y, bounds.min.x, bounds.min.y, bounds.max.x, bounds.max.y));
    }
    warn_of_first(slips, scenario);
}

void warn_of_namesakes(std::span<const DocumentEntry> entries, const std::string& file, Scenario& scenario) {
    const std::vector<const DocumentEntry*> listeners = entries_of(entries, "listener");
    std::set<std::string_view> names;
    Messages slips;
    for (size_t i = 0; i < listeners.size(); ++i) {
        const std::string& name = scenario.waves.listeners.at(i).name;
        if (names.insert(name).second) continue;
        slips.push_back(
            fmt::format("{}:{}: there is already a listener '{}'; both share that name in the results", file,
                        listeners[i]->line, name));
    }
    warn_of_first(slips, scenario);
}

/// That of the key which the message is about, or else the entry's.
int line_at_fault(const DocumentEntry& entry, std::string_view message) {
    const auto field = std::ranges::find_if(
        entry.fields, [&](const DocumentField& it) { return message.starts_with(it.key + ' '); });
    return field == entry.fields.end() ? entry.line : field->line;
}

/// Scripted changes can contradict each other or outgrow the memory; that should not come out an hour into
/// the run.
void rehearse_script(std::span<const DocumentEntry> entries, const std::string& file,
                     const Scenario& scenario) {
    const std::vector<const DocumentEntry*> sets = entries_of(entries, "set");
    if (sets.empty()) return;
    std::vector<std::pair<const Event*, const DocumentEntry*>> script;
    for (const Event& event : scenario.events) {
        if (std::holds_alternative<SetParams>(event.command))
            script.emplace_back(&event, sets.at(script.size()));
    }
    std::ranges::stable_sort(script, {}, [](const auto& it) { return it.first->time; });
    Params params = scenario.params;
    const uint64_t free_bytes = available_memory_bytes();
    blame(file, [&] { require_memory_for(params, {}, free_bytes); });
    for (const auto& [event, entry] : script) {
        try {
            change_params(params, param_changes_in(event->command));
            require_memory_for(params, {}, free_bytes);
        } catch (const InputError& error) {
            throw InputError("{}:{}: the [[set]] at {} s: {}", file, line_at_fault(*entry, error.what()),
                             event->time, error.what());
        }
    }
}

}  // namespace

void review_entries(std::span<const DocumentEntry> entries, const std::string& file, Scenario& scenario) {
    for (const std::string_view table : {"rock", "listener"})
        warn_of_outsiders(entries, table, file, scenario);
    warn_of_namesakes(entries, file, scenario);
    rehearse_script(entries, file, scenario);
}

}  // namespace throng
