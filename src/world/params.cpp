#include "world/params.hpp"

#include "core/error.hpp"
#include "core/params.hpp"

namespace throng {

void describe(ParamTable& table, WorldParams& params) {
    table.add("world.size", params.size,
              {.unit = "m",
               .min = 1,
               .max = 100'000,
               .logarithmic = true,
               .restart = true,
               .help = "Width and height of a field or a generated town"});
    table.add(
        "world.origin", params.origin,
        {.unit = "m", .min = -1e7, .max = 1e7, .restart = true, .help = "The south-west corner of a field"});
    table.add("world.wrap", params.wrap, {.restart = true, .help = "Join the opposite edges of a field"});
    table.add("world.map", params.map,
              {.restart = true,
               .help = "An OpenStreetMap file, a SUMO network or a floor plan, relative to the scenario"});
    table.add("world.plan_unit", params.plan_unit,
              {.unit = "m",
               .min = 0,
               .max = 1000,
               .logarithmic = true,
               .restart = true,
               .help = "The length of one unit of a floor plan; 0 goes by the file"});
    table.add_choice("world.generate", params.generate, {"field", "town", "grid", "ring"},
                     {.restart = true, .help = "What to generate when there is no map"});
    table.add("world.seed", params.seed,
              {.min = 0,
               .max = INT32_MAX,
               .logarithmic = true,
               .restart = true,
               .help = "Keeps one generated town while the run's seed varies; 0 takes the run's seed"});
    table.add("world.blocks", params.blocks,
              {.min = 1,
               .max = 600,
               .logarithmic = true,
               .restart = true,
               .help = "Blocks along a side of the grid, each 300 m"});
    table.add("world.length", params.length,
              {.unit = "m",
               .min = 50,
               .max = 100'000,
               .logarithmic = true,
               .restart = true,
               .help = "Length of the ring"});
    table.add(
        "world.speed_limit", params.speed_limit,
        {.unit = "m/s", .min = 1, .max = 100, .restart = true, .help = "Speed limit of generated roads"});
    table.add_choice(
        "world.driving_side", params.driving_side, {"auto", "right", "left"},
        {.restart = true, .help = "The side that traffic keeps to; auto goes by where the map lies"});
}

void validate(const WorldParams& params) {
    const bool generated = params.generate != Generator::Field;
    if (generated && !params.map.empty()) throw InputError("world.map and world.generate exclude each other");
    if (params.wrap && (generated || !params.map.empty())) {
        throw InputError("world.wrap needs a plain field: roads cannot wrap");
    }
}

}  // namespace throng
