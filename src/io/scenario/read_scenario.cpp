#include <algorithm>
#include <filesystem>

#include "core/error.hpp"
#include "core/text.hpp"
#include "io/load_world.hpp"
#include "io/scenario/scenario_file.hpp"
#include "io/scenario/tables.hpp"
#include "sim/simulation.hpp"

namespace throng {
namespace {

std::vector<std::string_view> table_names() {
    std::vector<std::string_view> names;
    for (const Table& table : all_tables()) names.push_back(table.name);
    return names;
}

std::string absolute_path(const std::string& folder, const std::string& path) {
    return path.empty()
               ? path
               : std::filesystem::absolute(std::filesystem::path(folder) / path).lexically_normal().string();
}

bool has_word(std::string_view text, std::string_view word) {
    const auto is_letter = [&](size_t at) {
        return at < text.size() && (text[at] == '_' || (text[at] >= 'a' && text[at] <= 'z'));
    };
    for (size_t at = text.find(word); at != std::string_view::npos; at = text.find(word, at + 1)) {
        if ((at == 0 || !is_letter(at - 1)) && !is_letter(at + word.size())) return true;
    }
    return false;
}

/// A flow may name a type that stands below it. Trips are saved after the flows, and must not change their
/// draws.
int reading_order(const DocumentEntry& entry) {
    if (entry.table == "vehicle_type") return 0;
    return entry.table == "trip" ? 2 : 1;
}

void read_entry(DocumentEntry& entry, Scenario& scenario, RoadFinder& roads, const std::string& file) {
    Fields fields(entry, scenario, roads, file);
    try {
        const auto table = std::ranges::find(all_tables(), entry.table, &Table::name);
        if (table == all_tables().end())
            throw InputError("unknown table [[{}]]{}", entry.table, suggestion(entry.table, table_names()));
        table->read(fields, scenario);
        fields.refuse_undeclared();
    } catch (const InputError& error) {
        throw InputError("{}:{}: {}", file, fields.line(), error.what());
    }
}

class ScenarioReader {
public:
    ScenarioReader(Document document, const ScenarioSource& source, const LoadOptions& options)
        : document_(std::move(document)), source_(source), options_(options) {}

    Scenario read() {
        take_format(document_, source_.file);
        std::string name = take_name(document_, source_.file);
        set_params();
        blame(place_of("world."), [&] { validate(scenario_.params.world); });
        const auto load = [&] {
            options_.maps ? options_.maps->load(scenario_) : load_world(scenario_, options_.progress);
        };
        if (is_bare_map()) {
            load();
            suit_populations_to_map(scenario_);
        } else {
            blame(place_of("world."), load);
        }
        set_params();  // again: what the user gave outranks what the map brought
        place_player();
        validate_params();
        if (!source_.folder.empty()) scenario_.path = source_.file;  // entries may name files beside it
        RoadFinder roads(scenario_.world.map->network);
        std::ranges::stable_sort(document_.entries, {}, reading_order);
        for (DocumentEntry& entry : document_.entries) read_entry(entry, scenario_, roads, source_.file);
        for (const std::string& warning : roads.warnings())
            scenario_.warnings.push_back(source_.file + ": " + warning);
        std::ranges::stable_sort(scenario_.events, {}, &Event::time);
        rehearse_script();
        scenario_.name = std::move(name);
        return std::move(scenario_);
    }

private:
    /// Its one key came from no file.
    bool is_bare_map() const { return document_.keys.size() == 1 && document_.keys.front().line == 0; }

    std::string at_line(int line) const {
        return line > 0 ? fmt::format("{}:{}", source_.file, line) : source_.file;
    }

    /// Where the last key that `matches` was given.
    std::string place_of(FunctionRef<bool(std::string_view)> matches) const {
        std::string place = source_.file;
        for (const DocumentField& field : document_.keys) {
            if (matches(field.key)) place = at_line(field.line);
        }
        for (const Override& given : options_.overrides) {
            if (matches(lower_case(given.setting.key))) place = given.typed;
        }
        return place;
    }
    std::string place_of(std::string_view section) const {
        const std::string map = place_of([](std::string_view key) { return key == "world.map"; });
        return map != source_.file ? map
                                   : place_of([&](std::string_view key) { return key.starts_with(section); });
    }

    void set_params() {
        Params& params = scenario_.params;
        const ParamTable table = table_of(params);
        for (const DocumentField& field : document_.keys) {
            blame(at_line(field.line), [&] {
                const std::string_view section = std::string_view(field.key).substr(0, field.key.find('.'));
                if (!table.find(field.key) && section != field.key &&
                    std::ranges::count(table_names(), section) > 0) {
                    throw InputError("write [[{0}]] with two brackets, once for each {0}", section);
                }
                const Param& param = table.at(field.key);
                if (field.key != "player.at") param.set(to_param_value(field));
            });
        }
        params.world.map = absolute_path(source_.folder, params.world.map);
        for (const Override& given : options_.overrides) {
            blame(given.typed, [&] { table.at(given.setting.key).set(given.setting.value); });
        }
        params.world.map = absolute_path("", params.world.map);
    }

    /// This waits for the world, since the place may be a latitude and a longitude.
    void place_player() {
        const auto given = [&](std::string_view wanted) {
            return place_of([&](std::string_view key) { return key == wanted; });
        };
        PlayerParams& player = scenario_.params.player;
        const auto field = std::ranges::find(document_.keys, "player.at", &DocumentField::key);
        if (field != document_.keys.end() && given("player.at") == at_line(field->line)) {
            blame(at_line(field->line), [&] { player.at = places_in(*field, scenario_.world).front(); });
        }
        if (given("player.at") != source_.file && given("player.present") == source_.file)
            player.present = true;
    }

    void validate_params() const {
        try {
            validate(scenario_.params);
        } catch (const InputError& error) {
            const std::string_view message = error.what();
            const auto is_named = [&](std::string_view key) {
                return has_word(message, key.substr(key.find('.') + 1));
            };
            throw InputError("{}: {}", place_of(is_named), message);
        }
    }

    /// Scripted changes can contradict each other; that should not come out an hour into the run.
    void rehearse_script() const {
        Params params = scenario_.params;
        for (const Event& event : scenario_.events) {
            if (param_changes_in(event.command).empty()) continue;
            blame(fmt::format("{}: the [[set]] at {} s", source_.file, event.time),
                  [&] { change_params(params, param_changes_in(event.command)); });
        }
    }

    Document document_;
    const ScenarioSource& source_;
    const LoadOptions& options_;
    Scenario scenario_;
};

}  // namespace

Scenario read_scenario(Document document, const ScenarioSource& source, const LoadOptions& options) {
    return ScenarioReader(std::move(document), source, options).read();
}

std::vector<Command> read_commands(std::string_view entry, const Simulation& simulation) {
    Document document = parse_document(entry, "entry");
    if (!document.keys.empty() || document.entries.size() != 1)
        throw InputError("a command is one [[entry]], and nothing else");
    Scenario scratch{.params = simulation.params(), .world = simulation.world()};
    scratch.params.begin = -1;  // so that nothing counts as there from the start
    RoadFinder roads(scratch.world.map->network);
    read_entry(document.entries.front(), scratch, roads, "entry");

    std::vector<Event>& events = scratch.events;
    for (const Emission& wave : scratch.waves.waves)
        events.push_back({wave.time, WaveCommand(EmitWave{wave.at, wave.source})});
    for (const Emitter& emitter : scratch.waves.emitters)
        events.push_back({0, WaveCommand(PlaceEmitter{emitter})});
    for (const PlaceBoids& flock : scratch.boids.flocks) events.push_back({0, BoidCommand(flock)});
    if (events.empty())
        throw InputError("[[{}]] can stand only in a scenario", document.entries.front().table);

    std::vector<Command> commands;
    for (Event& event : events) {
        if (event.time > 0) throw InputError("a command acts at once, so it takes no time");
        commands.push_back(std::move(event.command));
    }
    return commands;
}

void take_format(Document& document, const std::string& file) {
    const auto field = std::ranges::find(document.keys, "format", &DocumentField::key);
    if (field == document.keys.end()) return;
    blame(fmt::format("{}:{}", file, field->line), [&] {
        int format = 0;
        Param("format", &format, {.min = 1, .max = INT32_MAX}).set(to_param_value(*field));
        if (format > kScenarioFormat) {
            throw InputError("format = {} is from a newer Throng; this one reads up to format {}", format,
                             kScenarioFormat);
        }
    });
    document.keys.erase(field);
}

std::string take_name(Document& document, const std::string& file) {
    std::string name;
    const auto field = std::ranges::find(document.keys, "name", &DocumentField::key);
    if (field == document.keys.end()) return name;
    blame(fmt::format("{}:{}", file, field->line),
          [&] { Param("name", &name, {}).set(to_param_value(*field)); });
    document.keys.erase(field);
    return name;
}

void blame(const std::string& place, FunctionRef<void()> work) {
    try {
        work();
    } catch (const InputError& error) {
        throw InputError("{}: {}", place, error.what());
    }
}

}  // namespace throng
