// [[rock]], [[wall]] and [[erase]].
#include "io/scenario/tables.hpp"

namespace throng {
namespace {

void declare_rock(Fields& fields, AddRock& add) {
    Rock& rock = add.rock;
    fields.required("at", rock.at);
    const Point size = fields.scenario().world.bounds.size();
    const Rock drawn = random_rock(rock.at, std::max(size.x, size.y), fields.scenario().params.seed);
    if (fields.reading()) rock = drawn;
    fields.optional("radius", rock.radius, kAnyRadius);
    std::optional<double> orientation;
    if (rock.orientation != drawn.orientation) orientation = rock.orientation;
    declare_angle(fields, "orientation", orientation);
    rock.orientation = orientation.value_or(drawn.orientation);
}

void declare_wall(Fields& fields, AddWall& add) {
    constexpr ParamInfo kShare{.min = 0, .max = 1};
    WallSurface& surface = add.surface;
    fields.required("points", add.points);
    if (fields.reading() || surface.absorption != WallSurface::kUsual)
        fields.optional("absorption", surface.absorption, kShare);
    if (fields.reading() || surface.transmission > 0)
        fields.optional("transmission", surface.transmission, kShare);
}

void declare_erase(Fields& fields, EraseObstacles& erase) {
    fields.required("at", erase.at);
    fields.required("radius", erase.radius, kAnyRadius);
}

/// Joins each segment to the one before if it begins where that ends, and has the same surface.
std::vector<AddWall> as_polylines(std::span<const Wall> walls) {
    std::vector<AddWall> polylines;
    for (const Wall& wall : walls) {
        if (polylines.empty() || polylines.back().points.back() != wall.a ||
            polylines.back().surface != wall.surface)
            polylines.push_back({{wall.a}, wall.surface});
        polylines.back().points.push_back(wall.b);
    }
    return polylines;
}

/// What is there from the start must be there before any agent is placed, so it is no event.
template <class Kind, class Keep>
Table obstacle_table(std::string_view name, void (*declare)(Fields&, Kind&), Keep keep) {
    Table table = event_table<Command>(name, declare);
    table.read = [read_event = table.read, keep](Fields& fields, Scenario& scenario) {
        read_event(fields, scenario);
        if (scenario.events.back().time > scenario.params.begin) return;
        keep(scenario, std::get<Kind>(scenario.events.back().command));
        scenario.events.pop_back();
    };
    return table;
}

}  // namespace

void add_world_tables(std::vector<Table>& tables) {
    Table rocks = obstacle_table("rock", declare_rock, [](Scenario& scenario, const AddRock& add) {
        scenario.rocks.push_back(add.rock);
    });
    rocks.write = [write = rocks.write_event](const Scenario& scenario, const AddEntry& add) {
        for (const Rock& rock : scenario.rocks) write({0, AddRock{rock}}, add);
    };
    Table walls = obstacle_table("wall", declare_wall, [](Scenario& scenario, const AddWall& add) {
        for (const Wall& wall : walls_along(add.points, add.surface)) scenario.walls.push_back(wall);
    });
    walls.write = [write = walls.write_event](const Scenario& scenario, const AddEntry& add) {
        for (const AddWall& polyline : as_polylines(scenario.walls)) write({0, polyline}, add);
    };
    tables.insert(tables.end(), {rocks, walls, event_table<Command>("erase", declare_erase)});
}

}  // namespace throng
