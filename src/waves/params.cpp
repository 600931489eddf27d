#include "waves/params.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/angle.hpp"

namespace throng {
namespace {

void describe_constants(ParamTable& table, std::string_view prefix, WaveConstants& constants) {
    const auto add = [&](std::string_view name, double& field, ParamInfo info) {
        info.logarithmic = true;
        table.add(fmt::format("{}{}", prefix, name), field, info);
    };
    add("energy", constants.energy, {.min = 0.01, .max = 1e7, .help = "The energy with which a wave starts"});
    add("radius", constants.radius,
        {.unit = "m", .min = 0.01, .max = 1000, .help = "The radius with which a wave starts"});
    add("mu", constants.mu,
        {.unit = "m", .min = 0.1, .max = 1e6, .help = "The distance over which the energy falls to 37%"});
    add("speed", constants.speed, {.unit = "m/s", .min = 0.1, .max = 5000, .help = "How fast a front grows"});
}

void describe_factors(ParamTable& table, std::string_view prefix, WaveConstants& factors) {
    const auto add = [&](std::string_view name, double& field, std::string_view help) {
        table.add(fmt::format("{}{}_factor", prefix, name), field,
                  {.min = 0.05, .max = 20, .logarithmic = true, .help = help});
    };
    add("energy", factors.energy, "Multiplies waves.energy for this source");
    add("radius", factors.radius, "Multiplies waves.radius for this source");
    add("mu", factors.mu, "Multiplies waves.mu for this source");
    add("speed", factors.speed, "Multiplies waves.speed for this source");
}

void describe_echoes(ParamTable& table, EchoParams& echoes) {
    table.add("waves.reflections", echoes.reflections,
              {.min = 0, .max = 1000, .logarithmic = true, .help = "How often a front may bounce off walls"});
    table.add("waves.absorption", echoes.absorption,
              {.min = 0, .max = 1, .help = "The share that a bounce takes, unless the wall has its own"});
    table.add("waves.diffractions", echoes.diffractions,
              {.min = 0, .max = 8, .help = "How often a front may bend round corners"});
    table.add("waves.pitch", echoes.pitch,
              {.unit = "Hz",
               .min = 20,
               .max = 20000,
               .logarithmic = true,
               .help = "The lower it is, the more sound bends round a corner"});
}

WaveConstants scaled(const WaveConstants& base, const WaveConstants& factors) {
    return {base.energy * factors.energy, base.radius * factors.radius, base.mu * factors.mu,
            base.speed * factors.speed};
}

}  // namespace

void describe(ParamTable& table, WaveParams& params) {
    describe_constants(table, "waves.", params.placed);
    table.add(
        "waves.threshold", params.threshold,
        {.min = 1e-6, .max = 1000, .logarithmic = true, .help = "The intensity below which a wave is gone"});
    table.add("waves.thickness_ratio", params.thickness_ratio,
              {.unit = "m",
               .min = 0.001,
               .max = 1000,
               .logarithmic = true,
               .help = "The drawn thickness of a front of intensity 1"});
    table.add_choice(
        "waves.shadow", params.shadow, {"centre", "exact"},
        {.help = "A rock cuts the arc that holds its centre, or takes its exact shadow from all"});
    table.add_choice(
        "waves.spreading", params.spreading, {"circle", "sphere"},
        {.help = "A front loses 3 dB for each doubling of distance, or 6 dB as real sound does"});
    describe_echoes(table, params.echoes);
    table.add("waves.max_alive", params.max_alive,
              {.min = 1,
               .max = 1e9,
               .logarithmic = true,
               .help = "While this many waves are in flight, no other starts"});
    table.add(
        "waves.max_echoes", params.max_echoes,
        {.min = 1,
         .max = 1e9,
         .logarithmic = true,
         .help = "The arcs of echoes that all waves share; one that takes more than its share loses them"});
    table.add("waves.exposure", params.exposure, {.help = "Sum what the fronts deposit on a map"});
    table.add("waves.exposure_cell", params.exposure_cell,
              {.unit = "m",
               .min = 0,
               .max = 1000,
               .help = "The cell of the exposure map; 0 suits the world. A change clears the map"});
    describe_factors(table, "sounds.lizard_", params.lizard);
    describe_factors(table, "sounds.emitter_", params.emitter);
    describe_constants(table, "sounds.player_horn_", params.player_horn);
    describe_constants(table, "sounds.driver_horn_", params.driver_horn);
    describe_constants(table, "sounds.siren_", params.siren);
    describe_constants(table, "sounds.crash_", params.crash);
    describe_constants(table, "sounds.engine_", params.engine);
}

void describe(ParamTable& table, LizardParams& params) {
    table.add(
        "lizards.count", params.count,
        {.min = 0, .max = 1e7, .logarithmic = true, .help = "How many wander, besides those placed by hand"});
    table.add(
        "lizards.frequency", params.frequency,
        {.unit = "Hz", .min = 0, .max = 100, .logarithmic = true, .help = "Waves a second from each lizard"});
    table.add("lizards.speed", params.speed,
              {.unit = "m/s", .min = 0, .max = 20, .help = "How fast a lizard walks"});
    table.add("lizards.radius", params.radius,
              {.unit = "m", .min = 0.05, .max = 5, .help = "How far a lizard keeps from obstacles"});
}

WaveConstants constants_of(const WaveParams& params, Source source) {
    switch (source) {
        case Source::Placed: break;
        case Source::Lizard: return scaled(params.placed, params.lizard);
        case Source::Emitter: return scaled(params.placed, params.emitter);
        case Source::PlayerHorn: return params.player_horn;
        case Source::DriverHorn: return params.driver_horn;
        case Source::Siren: return params.siren;
        case Source::Crash: return params.crash;
        case Source::Engine: return params.engine;
    }
    return params.placed;
}

double intensity_at(const WaveConstants& constants, double radius, Spreading spreading) {
    const double front = std::max(radius, constants.radius);
    return constants.energy * std::exp(-front / constants.mu) /
           (kTau * front * (spreading == Spreading::Sphere ? front : 1));
}

double reach_of(const WaveConstants& constants, double threshold, Spreading spreading) {
    if (intensity_at(constants, constants.radius, spreading) < threshold) return 0;
    // With u = ln(R / mu) the equation is exp(u) + power u = level. That is convex, so Newton's method closes
    // in from above without overshooting.
    const double power = spreading == Spreading::Sphere ? 2 : 1;
    const double level = std::log(constants.energy / (kTau * threshold * std::pow(constants.mu, power)));
    double u = level > 1 ? std::log(level) : level / power;
    double change = 1;
    while (change > 1e-12) {
        const double ratio = std::exp(u);
        change = (ratio + power * u - level) / (ratio + power);
        u -= change;
    }
    return constants.mu * std::exp(u);
}

}  // namespace throng
