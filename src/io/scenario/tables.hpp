// The kinds of [[table]] that a scenario file can hold.
#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "io/scenario/fields.hpp"

namespace throng {

/// Adds an empty entry of the table to the file, and has `fill` declare its keys.
using AddEntry = std::function<void(const std::function<void(Fields&)>& fill)>;

/// Any of its writers may be empty.
struct Table {
    std::string_view name;
    std::function<void(Fields&, Scenario&)> read;
    /// Writes the entries that stand for the scenario's lists.
    std::function<void(const Scenario&, const AddEntry&)> write;
    /// Writes an entry for the event if it is of this table's kind.
    std::function<void(const Event&, const AddEntry&)> write_event;
};

/// A table whose entries are the items of a list: `list_of` takes a Scenario, const or not, and returns it.
template <class Item, class ListOf>
Table list_table(std::string_view name, ListOf list_of, void (*declare)(Fields&, Item&)) {
    return {.name = name,
            .read =
                [=](Fields& fields, Scenario& scenario) {
                    Item item;
                    declare(fields, item);
                    list_of(scenario).push_back(std::move(item));
                },
            .write =
                [=](const Scenario& scenario, const AddEntry& add) {
                    for (Item item : list_of(scenario)) add([&](Fields& fields) { declare(fields, item); });
                }};
}

/// The last `count` items, or all if there are fewer.
template <class Item>
std::span<const Item> last_of(const std::vector<Item>& items, size_t count) {
    return std::span(items).last(std::min(count, items.size()));
}

/// Declares `time`, which is left out of a file when it is 0.
void declare_time(Fields& fields, double& time);

/// Declares an optional angle, which is in radians here and, like every angle that users type, in degrees
/// there.
void declare_angle(Fields& fields, std::string_view key, std::optional<double>& angle);

/// A table whose entries are commands of one kind, each with an optional `time`. `Family` is the variant that
/// the kind belongs to: TrafficCommand, say.
template <class Family, class Kind>
Table event_table(std::string_view name, void (*declare)(Fields&, Kind&)) {
    return {.name = name,
            .read =
                [=](Fields& fields, Scenario& scenario) {
                    double time = 0;
                    Kind command;
                    declare_time(fields, time);
                    declare(fields, command);
                    scenario.events.push_back({time, Family(std::move(command))});
                },
            .write_event =
                [=](const Event& event, const AddEntry& add) {
                    const Kind* found = command_as<Kind>(event.command);
                    if (!found) return;
                    add([&, time = event.time, command = *found](Fields& fields) {
                        auto [when, what] = std::pair(time, command);
                        declare_time(fields, when);
                        declare(fields, what);
                    });
                }};
}

void add_drawn_tables(std::vector<Table>& tables);
void add_world_tables(std::vector<Table>& tables);
void add_wave_tables(std::vector<Table>& tables);
void add_player_tables(std::vector<Table>& tables);
void add_crowd_tables(std::vector<Table>& tables);
void add_traffic_tables(std::vector<Table>& tables);
void add_demand_tables(std::vector<Table>& tables);

const std::vector<Table>& all_tables();

/// Adds the entry to the scenario. Throws InputError without the place, which `fields` then tells.
void read_entry(Fields& fields, Scenario& scenario);

}  // namespace throng
