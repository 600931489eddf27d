#include "crowd/params.hpp"

#include "core/params.hpp"

namespace throng {
namespace {

constexpr double kMostAgents = 50e6;
constexpr double kLongestAlarm = 60;

ParamInfo linear(std::string_view unit, double min, double max, std::string_view help) {
    return {.unit = unit, .min = min, .max = max, .help = help};
}

ParamInfo scaled(std::string_view unit, double min, double max, std::string_view help) {
    return {.unit = unit, .min = min, .max = max, .logarithmic = true, .help = help};
}

void describe_flocking(ParamTable& table, BoidParams& params) {
    table.add("boids.speed", params.speed, linear("m/s", 0, 40, "Flock: cruising speed"));
    table.add("boids.separation", params.separation,
              linear("", 0, 5, "Flock: weight of keeping away from close neighbours"));
    table.add("boids.alignment", params.alignment,
              linear("", 0, 5, "Flock: weight of matching the neighbours' velocity"));
    table.add("boids.cohesion", params.cohesion,
              linear("", 0, 5, "Flock: weight of steering toward the neighbours' centre"));
    table.add("boids.wander", params.wander,
              linear("", 0, 5, "Flock: weight of the slow turns that make it wheel"));
    table.add("boids.homing", params.homing,
              linear("", 0, 5, "Flock: weight of the pull toward the middle of the world"));
    table.add("boids.spacing", params.spacing,
              scaled("m", 0.1, 20, "Flock: separation acts within this distance, if it is in sight"));
    table.add("boids.avoid_distance", params.avoid_distance,
              scaled("m", 0.1, 20, "Flock: how far from a wall, a rock or a vehicle it turns away"));
}

void describe_reacting(ParamTable& table, BoidParams& params) {
    table.add("boids.walk_speed", params.walk_speed, linear("m/s", 0, 10, "Nearest and cautious: speed"));
    table.add("boids.reaction_distance", params.reaction_distance,
              scaled("m", 0.05, 20, "Nearest and cautious: a boid's centre or a wall this near is avoided"));
    table.add("boids.turn_rate", params.turn_rate,
              scaled("°/s", 5, 1800, "Nearest and cautious: how fast a moving boid turns"));
    table.add("boids.patience", params.patience,
              scaled("s", 0.1, 30, "Cautious: the wait in which the reaction distance shrinks to touching"));
    table.add("boids.unlimited_sight", params.unlimited_sight,
              {.help = "Nearest and cautious: seek the furthest boid of all; not in a world that wraps"});
}

}  // namespace

void describe(ParamTable& table, BoidParams& params) {
    table.add("boids.count", params.count, scaled("", 0, kMostAgents, "Boids spread over the world"));
    table.add_choice("boids.rule", params.rule, {"flock", "nearest", "cautious"},
                     {.help = "How a boid chooses its move"});
    table.add("boids.radius", params.radius, scaled("m", 0.02, 5, "Radius of a boid's body"));
    table.add("boids.sight", params.sight, scaled("m", 0.1, 100, "Every boid this near is a neighbour"));
    table.add("boids.spread", params.spread,
              linear("", 0, 0.5, "Personal speeds and reaction distances differ by up to this share"));
    table.add("boids.flying", params.flying,
              {.help = "Pass over buildings, walls, rocks, vehicles and the player"});
    describe_flocking(table, params);
    describe_reacting(table, params);
    table.add("boids.scatter", params.scatter, {.help = "Flee from a loud wave"});
    table.add("boids.scatter_threshold", params.scatter_threshold,
              scaled("", 0.001, 1000, "The least intensity that scatters boids"));
    table.add("boids.scatter_seconds", params.scatter_seconds,
              scaled("s", 0.1, kLongestAlarm, "How long a boid flees before it regroups"));
}

void describe(ParamTable& table, WalkerParams& params) {
    table.add("walkers.count", params.count,
              scaled("", 0, kMostAgents, "Walkers strolling all over the map"));
    table.add("walkers.radius", params.radius, linear("m", 0.05, 1, "Radius of a walker's body"));
    table.add("walkers.speed", params.speed, linear("m/s", 0, 6, "Mean speed with nobody in the way"));
    table.add("walkers.spread", params.spread,
              linear("", 0, 0.5, "Personal speeds differ by up to this share"));
    table.add("walkers.sight", params.sight, linear("m", 1, 10, "A walker heeds everyone this near"));
    table.add("walkers.time_gap", params.time_gap,
              linear("s", 0.1, 3, "Least time kept to whoever is directly in the way"));
    table.add("walkers.crowding", params.crowding,
              linear("", 0, 3, "How strongly the density ahead slows a walker"));
    table.add("walkers.personal_space", params.personal_space,
              linear("m", 0.05, 1, "The gap between bodies below which a walker gives way"));
    table.add("walkers.sidestep", params.sidestep,
              linear("", 0, 3, "How strongly a walker steers round oncoming and standing people"));
    table.add("walkers.stroll_distance", params.stroll_distance,
              {.unit = "m",
               .min = 10,
               .max = 2000,
               .logarithmic = true,
               .restart = true,
               .help = "How far apart the places lie that strollers walk between"});
    table.add("walkers.field_cell", params.field_cell,
              {.unit = "m",
               .min = 0.02,
               .max = 2,
               .logarithmic = true,
               .restart = true,
               .help = "Cell of the distance fields near walls, rocks and goals"});
    table.add("walkers.hurry", params.hurry, {.help = "Hurry away from a crash"});
    table.add("walkers.hurry_threshold", params.hurry_threshold,
              scaled("", 0.001, 1000, "The least intensity of a crash that makes walkers hurry"));
    table.add("walkers.hurry_seconds", params.hurry_seconds,
              scaled("s", 0.1, kLongestAlarm, "How long a walker hurries"));
}

}  // namespace throng
