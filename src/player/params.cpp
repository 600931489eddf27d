#include "player/params.hpp"

namespace throng {

void describe(ParamTable& table, PlayerParams& params) {
    table.add("player.present", params.present,
              {.restart = true,
               .help = "Whether the run starts with the player's car; giving player.at implies it"});
    table.add("player.at", params.at,
              {.unit = "m",
               .min = -1e7,
               .max = 1e7,
               .restart = true,
               .help = "Where the middle of the rear axle starts"});
    table.add("player.heading", params.heading,
              {.unit = "°",
               .min = -360,
               .max = 360,
               .restart = true,
               .help = "Heading at the start, anticlockwise from east"});
    table.add(
        "player.wheelbase", params.wheelbase,
        {.unit = "m", .min = 1, .max = 8, .help = "Distance between the axles; a longer car turns wider"});
    table.add("player.steering_limit", params.steering_limit,
              {.unit = "°", .min = 1, .max = 70, .help = "How far the front wheels turn"});
    table.add("player.top_speed", params.top_speed,
              {.unit = "m/s", .min = 1, .max = 100, .help = "The car's highest speed forward"});
    table.add("player.reverse_speed", params.reverse_speed,
              {.unit = "m/s", .min = 0.5, .max = 30, .help = "The car's highest speed in reverse"});
    table.add("player.acceleration", params.acceleration,
              {.unit = "m/s²", .min = 0.5, .max = 30, .help = "How fast the throttle gains speed"});
    table.add("player.braking", params.braking,
              {.unit = "m/s²", .min = 0.5, .max = 30, .help = "How fast the brake sheds speed"});
    table.add("player.walk_speed", params.walk_speed,
              {.unit = "m/s", .min = 0.2, .max = 12, .help = "The avatar's speed on foot"});
    table.add("player.turn_rate", params.turn_rate,
              {.unit = "°/s", .min = 10, .max = 720, .help = "How fast the avatar turns on the spot"});
    table.add(
        "player.eye_height", params.eye_height,
        {.unit = "m", .min = 0.3, .max = 10, .help = "Height of the first-person eye, above the rear axle"});
}

}  // namespace throng
