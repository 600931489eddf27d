// [[flock]], [[crowd]], [[source]], [[goal]], [[stair]], [[measuring_line]] and [[measuring_area]].
#include "core/error.hpp"
#include "io/scenario/tables.hpp"

namespace throng {
namespace {

/// Of goals, and of each kind of gauge.
constexpr size_t kMostNamed = 10'000;
constexpr ParamInfo kAnyHeadcount{.min = 0, .max = 50e6};
constexpr ParamInfo kAnyDelay{.unit = "s", .min = 0, .max = 1e6};

constexpr ParamInfo kAnyWalkingSpeed{.unit = "m/s", .min = 0, .max = 4};
constexpr std::array<std::string_view, 3> kShapeNames{"uniform", "normal", "lognormal"};

void declare_floor(Fields& fields, int& floor, int highest = kHighestFloor) {
    if (fields.reading() || floor != 0)
        fields.optional("floor", floor, {.min = kLowestFloor, .max = static_cast<double>(highest)});
}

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
    declare_floor(fields, goal.floor);
}

void declare_measuring_area(Fields& fields, NamedArea& area) {
    declare_unique_name(fields, area.name, fields.scenario().walkers.areas);
    fields.required("area", AreaField{area.area});
    declare_floor(fields, area.floor);
}

void declare_measuring_line(Fields& fields, MeasuringLine& line) {
    declare_unique_name(fields, line.name, fields.scenario().walkers.lines);
    std::vector points{line.a, line.b};
    fields.required("points", points);
    if (points.size() != 2 || points[0] == points[1])
        throw InputError("points takes the line's two ends, which must differ");
    line.a = points[0];
    line.b = points[1];
    declare_floor(fields, line.floor);
}

void declare_stair(Fields& fields, Stair& stair) {
    constexpr ParamInfo kAnyStairSpeed{.unit = "m/s", .min = 0.05, .max = Stair::kLevelSpeed};
    std::vector points{stair.foot, stair.head};
    fields.required("points", points);
    if (points.size() != 2 || glm::distance(points[0], points[1]) < Stair::kShortest)
        throw InputError("points takes the middles of the stair's foot and head, {} m apart at least",
                         Stair::kShortest);
    stair.foot = points[0];
    stair.head = points[1];
    fields.optional("width", stair.width, {.unit = "m", .min = 0.1, .max = 100});
    declare_floor(fields, stair.floor, kHighestFloor - 1);
    fields.optional("speed_up", stair.speed_up, kAnyStairSpeed);
    fields.optional("speed_down", stair.speed_down, kAnyStairSpeed);
}

/// Only walkers meet a [[wall]] off the ground, so it goes into their setup.
void add_floors_to_walls(Table& walls) {
    walls.read = [on_ground = walls.read](Fields& fields, Scenario& scenario) {
        FloorWall wall;
        declare_floor(fields, wall.floor);
        if (wall.floor == 0) {
            on_ground(fields, scenario);
            return;
        }
        for (const char* key : {"time", "absorption", "transmission"}) {
            if (double unused = 0; fields.optional(key, unused, kAnyTime))
                throw InputError("{} is only for a wall on floor 0", key);
        }
        fields.required("points", wall.points);
        scenario.walkers.walls.push_back(std::move(wall));
    };
    walls.write = [on_ground = walls.write](const Scenario& scenario, const AddEntry& add) {
        on_ground(scenario, add);
        for (FloorWall wall : scenario.walkers.walls) {
            add([&](Fields& fields) {
                fields.required("points", wall.points);
                declare_floor(fields, wall.floor);
            });
        }
    };
}

/// A uniform one is one number, or the two between which each walker draws its own. The others are a mean and
/// a deviation, which the least and the greatest may follow.
void declare_distribution(Fields& fields, std::string_view key, std::string_view shape_key,
                          std::optional<Distribution>& given, const ParamInfo& range,
                          std::string_view example) {
    if (!fields.reading() && !given) return;
    Distribution it = given.value_or(Distribution());
    const bool has_shape = (fields.reading() || it.shape != Distribution::Shape::Uniform) &&
                           fields.optional(shape_key, ChoiceField{it.shape, kShapeNames});
    const bool is_uniform = it.shape == Distribution::Shape::Uniform;
    std::vector numbers =
        is_uniform ? std::vector{it.min, it.max} : std::vector{it.mean, it.deviation, it.min, it.max};
    if (!fields.optional(key, numbers, range)) {
        if (has_shape) throw InputError("{} needs the key '{}' too", shape_key, key);
        return;
    }
    if (is_uniform) {
        if (numbers.empty() || numbers.size() > 2 || numbers.front() > numbers.back()) {
            throw InputError("{} takes one number, or the {}, such as {}", key,
                             key == "delay" ? "shortest and the longest" : "least and the greatest", example);
        }
        given = {numbers.front(), numbers.back()};
        return;
    }
    if (numbers.size() == 2)
        numbers.insert(numbers.end(), {key == "speed" ? numbers[0] / 4 : range.min, range.max});
    if (numbers.size() != 4 || numbers[0] < numbers[2] || numbers[0] > numbers[3]) {
        throw InputError(
            "a {} {} takes [mean, deviation], or [mean, deviation, least, greatest] with the mean between "
            "those two",
            kShapeNames[static_cast<size_t>(it.shape)], key);
    }
    given = {numbers[2], numbers[3], it.shape, numbers[0], numbers[1]};
}

void declare_walking(Fields& fields, Crowd& crowd) {
    fields.optional("name", crowd.name);
    fields.required("area", AreaField{crowd.area});
    declare_floor(fields, crowd.floor);
    fields.optional("goal", crowd.goals);
    fields.optional("via", crowd.via);
    if (!crowd.via.empty() && crowd.goals.empty()) throw InputError("via needs a goal to go on to");
    declare_angle(fields, "heading", crowd.heading);
    if (crowd.heading && !crowd.goals.empty()) throw InputError("give a goal or a heading, not both");
    if (fields.reading() || crowd.speed_factor != 1)
        fields.optional("speed_factor", crowd.speed_factor, {.min = 0, .max = 2});
    declare_distribution(fields, "speed", "speed_distribution", crowd.speed, kAnyWalkingSpeed, "[1.1, 1.5]");
}

void declare_crowd(Fields& fields, Crowd& crowd) {
    declare_walking(fields, crowd);
    fields.required("count", crowd.count, kAnyHeadcount);
    std::optional<Distribution> delay;
    if (crowd.delay.max > 0) delay = crowd.delay;
    declare_distribution(fields, "delay", "delay_distribution", delay, kAnyDelay, "[0, 30]");
    crowd.delay = delay.value_or(Distribution());
}

void declare_walker_source(Fields& fields, Crowd& source) {
    declare_walking(fields, source);
    fields.required("rate", source.rate, {.unit = "1/s", .min = 1e-6, .max = 1e4});
    if (fields.reading() || source.count > 0)
        fields.optional("count", source.count, {.min = 1, .max = UINT32_MAX});
    if (fields.reading() || source.delay.min > 0) fields.optional("delay", source.delay.min, kAnyDelay);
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
    add_floors_to_walls(*std::ranges::find(tables, "wall", &Table::name));
    tables.insert(
        tables.end(),
        {list_table(
             "flock", [](auto& all) -> auto& { return all.boids.flocks; }, declare_flock),
         walker_table("crowd", false, declare_crowd), walker_table("source", true, declare_walker_source),
         list_table(
             "goal", [](auto& all) -> auto& { return all.walkers.goals; }, declare_goal),
         list_table(
             "stair", [](auto& all) -> auto& { return all.walkers.stairs; }, declare_stair),
         list_table(
             "measuring_line", [](auto& all) -> auto& { return all.walkers.lines; }, declare_measuring_line),
         list_table(
             "measuring_area", [](auto& all) -> auto& { return all.walkers.areas; },
             declare_measuring_area)});
}

}  // namespace throng
