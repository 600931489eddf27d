#include "sim/params.hpp"

#include "sim/validate.hpp"

namespace throng {

ParamTable table_of(Params& params) {
    ParamTable table;
    table.add("seed", params.seed,
              {.min = 0, .max = INT32_MAX, .restart = true, .help = "Every random number follows from it"});
    table.add(
        "dt", params.dt,
        {.unit = "s", .min = 0.001, .max = 2, .logarithmic = true, .help = "Simulated time in one step"});
    table.add(
        "begin", params.begin,
        {.unit = "s", .min = 0, .max = 1e7, .restart = true, .help = "What the clock reads at the start"});
    table.add("seconds", params.seconds,
              {.unit = "s",
               .min = 0,
               .max = 1e7,
               .restart = true,
               .help = "Length of a headless run; 0 runs until every trip has ended"});
    describe(table, params.world);
    table.add("world.generated_rocks", params.generated_rocks,
              {.restart = true, .help = "Keep the rocks that come with a generated town"});
    describe(table, params.traffic);
    describe(table, params.boids);
    describe(table, params.walkers);
    describe(table, params.lizards);
    describe(table, params.waves);
    describe(table, params.player);
    return table;
}

void validate(const Params& params) {
    validate(params.world);
    validate(params.traffic);
}

void Params::transfer(Archive& archive) {
    const ParamTable table = table_of(*this);
    std::vector<SetParam> saved;
    saved.reserve(table.all().size());
    for (const Param& param : table.all()) saved.push_back({param.key(), param.get()});
    archive("values", saved);
    if (!archive.is_restoring()) return;
    validate_each(saved);
    for (const SetParam& param : saved) table.at(param.key).set(param.value);
}

}  // namespace throng
