// [[flock]], [[crowd]], [[source]], [[goal]], [[measuring_line]] and [[measuring_area]].
#include "core/error.hpp"
#include "io/scenario/tables.hpp"

namespace throng {
namespace {

/// Of goals, and of each kind of gauge. Every walker is held against each of them.
constexpr size_t kMostNamed = 10'000;
constexpr ParamInfo kAnyHeadcount{.min = 0, .max = 50e6};
constexpr ParamInfo kAnyDelay{.unit = "s", .min = 0, .max = 1e6};

void declare_flock(Fields& fields, PlaceBoids& flock) {
    fields.required("at", flock.at);
    fields.required("count", flock.count, kAnyHeadcount);
}

template <class Item>
void declare_unique_name(Fields& fields, std::string& name, const std::vector<Item>& earlier) {
    fields.required("name", name);
    if (!fields.reading()) return;
    if (earlier.size() >= kMostNamed)
        throw InputError("there are more than the limit of {} [[{}]]", kMostNamed, fields.entry().table);
    if (name.empty()) throw InputError("name must not be empty");
    if (std::ranges::count(earlier, name, &Item::name) > 0)
        throw InputError("there is already a [[{}]] named '{}'", fields.entry().table, name);
}

void declare_goal(Fields& fields, NamedArea& goal) {
    declare_unique_name(fields, goal.name, fields.scenario().walkers.goals);
    fields.required("area", AreaField{goal.area});
}

void declare_measuring_area(Fields& fields, NamedArea& area) {
    declare_unique_name(fields, area.name, fields.scenario().walkers.areas);
    fields.required("area", AreaField{area.area});
}

void declare_measuring_line(Fields& fields, MeasuringLine& line) {
    declare_unique_name(fields, line.name, fields.scenario().walkers.lines);
    std::vector points{line.a, line.b};
    fields.required("points", points);
    if (points.size() != 2 || points[0] == points[1])
        throw InputError("points takes the line's two ends, which must differ");
    line.a = points[0];
    line.b = points[1];
}

/// `delay` is one time, or the two between which each walker draws its own.
void declare_delay(Fields& fields, Crowd& crowd) {
    if (!fields.reading() && crowd.delay_max == 0) return;
    std::vector delay{crowd.delay_min, crowd.delay_max};
    fields.optional("delay", delay, kAnyDelay);
    if (delay.empty() || delay.size() > 2 || delay.front() > delay.back())
        throw InputError("delay takes a time, or the shortest and the longest, such as [0, 30]");
    crowd.delay_min = delay.front();
    crowd.delay_max = delay.back();
}

void declare_walking(Fields& fields, Crowd& crowd) {
    fields.optional("name", crowd.name);
    fields.required("area", AreaField{crowd.area});
    fields.optional("goal", crowd.goals);
    declare_angle(fields, "heading", crowd.heading);
    if (crowd.heading && !crowd.goals.empty()) throw InputError("give a goal or a heading, not both");
    if (fields.reading() || crowd.speed_factor != 1)
        fields.optional("speed_factor", crowd.speed_factor, {.min = 0, .max = 2});
}

void declare_crowd(Fields& fields, Crowd& crowd) {
    declare_walking(fields, crowd);
    fields.required("count", crowd.count, kAnyHeadcount);
    declare_delay(fields, crowd);
}

void declare_walker_source(Fields& fields, Crowd& source) {
    declare_walking(fields, source);
    fields.required("rate", source.rate, {.unit = "1/s", .min = 1e-6, .max = 1e4});
    if (fields.reading() || source.count > 0)
        fields.optional("count", source.count, {.min = 1, .max = UINT32_MAX});
    if (fields.reading() || source.delay_min > 0) fields.optional("delay", source.delay_min, kAnyDelay);
}

/// Crowds and sources share a list, in which the crowds come first: saving and reading again then keeps it.
Table walker_table(std::string_view name, bool sources, void (*declare)(Fields&, Crowd&)) {
    const auto is_crowd = [](const Crowd& crowd) { return crowd.rate == 0; };
    return {.name = name,
            .read =
                [=](Fields& fields, Scenario& scenario) {
                    std::vector<Crowd>& all = scenario.walkers.crowds;
                    declare(fields,
                            *all.emplace(sources ? all.end() : std::ranges::partition_point(all, is_crowd)));
                },
            .write =
                [=](const Scenario& scenario, const AddEntry& add) {
                    for (Crowd crowd : scenario.walkers.crowds) {
                        if (is_crowd(crowd) != sources) add([&](Fields& fields) { declare(fields, crowd); });
                    }
                }};
}

}  // namespace

void add_crowd_tables(std::vector<Table>& tables) {
    tables.insert(
        tables.end(),
        {list_table(
             "flock", [](auto& all) -> auto& { return all.boids.flocks; }, declare_flock),
         walker_table("crowd", false, declare_crowd), walker_table("source", true, declare_walker_source),
         list_table(
             "goal", [](auto& all) -> auto& { return all.walkers.goals; }, declare_goal),
         list_table(
             "measuring_line", [](auto& all) -> auto& { return all.walkers.lines; }, declare_measuring_line),
         list_table(
             "measuring_area", [](auto& all) -> auto& { return all.walkers.areas; },
             declare_measuring_area)});
}

}  // namespace throng
