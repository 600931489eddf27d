#include <algorithm>
#include <filesystem>

#include "core/error.hpp"
#include "core/text.hpp"
#include "io/load_world.hpp"
#include "io/scenario/review.hpp"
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

void read_entry_of(DocumentEntry& entry, Scenario& scenario, RoadFinder& roads, const std::string& file) {
    Fields fields(entry, scenario, roads, file);
    try {
        read_entry(fields, scenario);
    } catch (const InputError& error) {
        if (fields.line() == 0) throw InputError("{}: {}", file, error.what());
        throw InputError("{}:{}: {}", file, fields.line(), error.what());
    }
}

std::vector<Event> events_of(DocumentEntry& entry, const Params& params, const World& world) {
    Scenario scratch{.params = params, .world = world};
    scratch.params.begin = -1;  // so that nothing counts as there from the start
    RoadFinder roads(world.map->network);
    read_entry_of(entry, scratch, roads, "entry");

    std::vector<Event> events = std::move(scratch.events);
    for (const Emission& wave : scratch.waves.waves)
        events.push_back({wave.time, WaveCommand(EmitWave{wave.at, wave.source})});
    for (const Emitter& emitter : scratch.waves.emitters)
        events.push_back({0, WaveCommand(PlaceEmitter{emitter})});
    for (const PlaceBoids& flock : scratch.boids.flocks) events.push_back({0, BoidCommand(flock)});
    return events;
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
        in_place_of_world([&] { add_floor_plan(); });
        put_aside_left_out();
        read_roads();
        in_place_of_world([&] { load(); });
        if (is_bare_map() && !plan_) suit_populations_to_map(scenario_);
        set_params();  // again: what the user gave outranks what the map brought
        place_player();
        validate_params();
        if (!source_.folder.empty()) scenario_.path = source_.file;  // entries may name files beside it
        const size_t earlier_buildings = std::exchange(scenario_.buildings, {}).size();
        RoadFinder roads(scenario_.world.map->network);
        std::ranges::stable_sort(document_.entries, {}, reading_order);
        for (DocumentEntry& entry : document_.entries) read_entry_of(entry, scenario_, roads, source_.file);
        put_up_buildings(scenario_, earlier_buildings);
        scenario_.warnings.insert(scenario_.warnings.end(), warnings_.begin(), warnings_.end());
        for (const std::string& warning : roads.warnings())
            scenario_.warnings.push_back(source_.file + ": " + warning);
        review_entries(document_.entries, source_.file, scenario_);
        std::ranges::stable_sort(scenario_.events, {}, &Event::time);
        scenario_.name = std::move(name);
        return std::move(scenario_);
    }

private:
    /// Its one key came from no file.
    bool is_bare_map() const { return document_.keys.size() == 1 && document_.keys.front().line == 0; }

    void in_place_of_world(FunctionRef<void()> work) const {
        is_bare_map() ? work() : blame(place_of("world."), work);
    }

    /// A floor plan is no map: it becomes entries in a field, and is saved as such.
    void add_floor_plan() {
        const WorldParams& world = scenario_.params.world;
        if (world.map.empty() || options_.same_world) return;
        plan_ = load_floor_plan(world);
        if (!plan_) return;
        std::vector<DocumentEntry>& entries = document_.entries;
        if (std::ranges::none_of(
                entries, [](const DocumentEntry& it) { return it.table == "crowd" || it.table == "source"; }))
            std::ranges::move(plan_->crowds, std::back_inserter(plan_->entries));
        entries.insert(entries.begin(), plan_->entries.begin(), plan_->entries.end());
        warnings_ = plan_->warnings;
        plan_file_ = world.map;
        set_params();
    }

    void put_aside_left_out() {
        Document left_out;
        std::erase_if(document_.entries, [&](const DocumentEntry& entry) {
            const auto why = std::ranges::find(entry.fields, kLeftOutKey, &DocumentField::key);
            if (why == entry.fields.end()) return false;
            const auto* words = std::get_if<std::string>(&why->value);
            if (!words)
                throw InputError("{}: {} takes the reason, in quotes", at_line(why->line), kLeftOutKey);
            warnings_.push_back(
                fmt::format("{}: a [[{}]] is left out: {}", at_line(entry.line), entry.table, *words));
            left_out.entries.push_back(entry);
            return true;
        });
        left_out_ = print_document(left_out);
    }

    /// They shape the world, so they come before it. A latitude needs the map's projection all the same.
    void read_roads() {
        const auto others = std::ranges::stable_partition(
            document_.entries, [](const DocumentEntry& it) { return it.table == "road"; });
        const std::span entries(document_.entries.begin(), others.begin());
        const auto is_geographic = [](const DocumentField& field) {
            return std::holds_alternative<Places>(field.value) && std::get<Places>(field.value).geographic;
        };
        Scenario read{.params = scenario_.params};
        if (std::ranges::any_of(entries, [&](const DocumentEntry& it) {
                return std::ranges::any_of(it.fields, is_geographic);
            }))
            in_place_of_world([&] { load_world(read, options_.progress); });
        RoadFinder unused(read.world.map->network);
        for (DocumentEntry& entry : entries) read_entry_of(entry, read, unused, source_.file);
        scenario_.roads = std::move(read.roads);
        document_.entries.erase(document_.entries.begin(), others.begin());
    }

    void load() {
        if (options_.same_world && options_.same_world->roads == scenario_.roads) {
            scenario_ = *options_.same_world;
            scenario_.params = scenario_.map_defaults;
        } else {
            options_.maps ? options_.maps->load(scenario_) : load_world(scenario_, options_.progress);
        }
        scenario_.left_out = std::move(left_out_);
        if (plan_) scenario_.input_files.push_back(plan_file_);
    }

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
        if (!plan_) return;
        params.world.map.clear();
        params.world.plan_unit = 0;
        if (place_of([](std::string_view key) { return key == "world.size"; }) != source_.file) return;
        params.world.origin = plan_->bounds.min;
        params.world.size = plan_->bounds.size();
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

    Document document_;
    const ScenarioSource& source_;
    const LoadOptions& options_;
    Scenario scenario_;
    std::optional<FloorPlan> plan_;
    std::string plan_file_;
    std::string left_out_;
    Messages warnings_;
};

}  // namespace

void read_entry(Fields& fields, Scenario& scenario) {
    const std::string& name = fields.entry().table;
    const auto table = std::ranges::find(all_tables(), name, &Table::name);
    if (table == all_tables().end())
        throw InputError("unknown table [[{}]]{}", name, suggestion(name, table_names()));
    table->read(fields, scenario);
    fields.refuse_undeclared();
}

std::vector<Command> commands_of(DocumentEntry entry, const Params& params, const World& world) {
    std::vector<Command> commands;
    for (Event& event : events_of(entry, params, world)) {
        if (event.time <= params.begin) commands.push_back(std::move(event.command));
    }
    return commands;
}

Scenario read_scenario(Document document, const ScenarioSource& source, const LoadOptions& options) {
    return ScenarioReader(std::move(document), source, options).read();
}

std::vector<Command> read_commands(std::string_view entry, const Simulation& simulation) {
    Document document = parse_document(entry, "entry");
    if (!document.keys.empty() || document.entries.size() != 1)
        throw InputError("a command is one [[entry]], and nothing else");
    std::vector<Event> events = events_of(document.entries.front(), simulation.params(), simulation.world());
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
