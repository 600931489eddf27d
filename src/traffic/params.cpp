#include "traffic/params.hpp"

#include <string>

#include "core/error.hpp"
#include "core/params.hpp"
#include "world/vehicle_class.hpp"

namespace throng {
namespace {

void describe_demand(ParamTable& table, TrafficParams& params) {
    table.add("traffic.vehicles", params.vehicles,
              {.max = 2e7,
               .logarithmic = true,
               .help = "Vehicles kept on the road: one that arrives takes a new trip"});
    table.add("traffic.trips_per_hour", params.trips_per_hour,
              {.unit = "1/h",
               .max = 1e7,
               .logarithmic = true,
               .help = "Further vehicles that set off at random, make one trip and leave"});
    table.add("traffic.trip_length", params.trip_length,
              {.unit = "m",
               .min = 100,
               .max = 1e5,
               .logarithmic = true,
               .help = "Mean distance to a random destination, as far as the map allows"});
    table.add_choice("traffic.routing", params.routing, {"routes", "ambient"},
                     {.help = "Drive to destinations by the quickest way, or wander, which is cheaper"});
    table.add("traffic.reroute", params.reroute,
              {.help = "Drivers who are held up look for a quicker way by present travel times"});
    table.add("traffic.route_greed", params.route_greed,
              {.min = 1,
               .max = 3,
               .help = "A route takes at most this many times the best time; above 1 it is found sooner"});
}

void describe_following(ParamTable& table, TrafficParams& params) {
    table.add_choice("traffic.model", params.model, {"linear", "krauss", "idm"},
                     {.help = "How speed follows from the gap ahead"});
    table.add("traffic.max_velocity", params.max_velocity,
              {.unit = "m/s", .min = 0.5, .max = 100, .help = "Top speed, reached at the brake distance"});
    table.add(
        "traffic.brake_distance", params.brake_distance,
        {.unit = "m", .min = 0.2, .max = 300, .help = "Gap below which speed falls from the top speed"});
    table.add("traffic.stop_distance", params.stop_distance,
              {.unit = "m", .min = 0.1, .max = 20, .help = "Gap at which a vehicle stands"});
    table.add("traffic.length", params.length,
              {.unit = "m", .min = 1, .max = kLargeBody.length, .help = "Length of a car"});
    table.add("traffic.spread", params.spread,
              {.max = 0.5, .help = "How far drivers differ, as a share of each value; 0 makes them alike"});
    table.add("traffic.accelerate", params.accelerate,
              {.help = "Gain and shed speed gradually; if off, speed follows from the gap alone"});
    table.add("traffic.min_acceleration", params.min_acceleration,
              {.unit = "m/s²", .min = 0.2, .max = 20, .help = "Acceleration of the slowest driver"});
    table.add("traffic.max_acceleration", params.max_acceleration,
              {.unit = "m/s²", .min = 0.2, .max = 20, .help = "Acceleration of the briskest driver"});
    table.add("traffic.deceleration", params.deceleration,
              {.unit = "m/s²", .min = 0.5, .max = 10, .help = "Rate at which drivers like to brake"});
    table.add("traffic.speed_offset", params.speed_offset,
              {.unit = "m/s", .min = -10, .max = 20, .help = "What the mean driver adds to the speed limit"});
    table.add("traffic.dawdle", params.dawdle,
              {.max = 1, .help = "Krauss only: the share of its acceleration that a driver may waste"});
}

void describe_kind(ParamTable& table, const std::string& prefix, KindParams& kind, float longest) {
    table.add(prefix + "_share", kind.share, {.max = 1, .help = "Their share of the vehicles that set off"});
    table.add(prefix + "_length", kind.length,
              {.unit = "m", .min = 3, .max = longest, .help = "Their length"});
    table.add(prefix + "_top_speed", kind.top_speed,
              {.unit = "m/s", .min = 1, .max = 60, .help = "Their highest speed"});
    table.add(prefix + "_acceleration_factor", kind.acceleration,
              {.min = 0.05, .max = 2, .help = "Their acceleration, as a share of a car's"});
}

void describe_junctions(ParamTable& table, TrafficParams& params) {
    table.add("traffic.room_share", params.room_share,
              {.min = 0.5, .max = 1, .help = "Share of a vehicle that must fit beyond a junction it enters"});
    table.add("traffic.stop_sign_wait", params.stop_sign_wait,
              {.unit = "s", .max = 10, .help = "Time to stand at a stop sign"});
    table.add("traffic.critical_gap", params.critical_gap,
              {.unit = "s", .max = 10, .help = "Time to spare when crossing ahead of one who has priority"});
    table.add("traffic.patience", params.patience,
              {.unit = "s",
               .min = 5,
               .max = 600,
               .logarithmic = true,
               .help = "Wait after which a driver is let in, or takes another way"});
    table.add_choice(
        "traffic.signals", params.signals, {"map", "fixed", "actuated"},
        {.help = "Whether lights keep their times or follow the traffic; map leaves it to each"});
    table.add("traffic.overtake", params.overtake,
              {.help = "Change lanes to get on faster, not only to turn"});
    table.add("traffic.lane_discipline", params.lane_discipline,
              {.help = "On roads of over 70 km/h, keep to the kerb lane and pass only on the other side"});
    table.add("traffic.remove_after", params.remove_after,
              {.unit = "s", .max = 3600, .help = "Remove a vehicle that has stood this long; 0 never does"});
}

void describe_incidents(ParamTable& table, TrafficParams& params) {
    table.add(
        "traffic.wreck_speed", params.wreck_speed,
        {.unit = "m/s", .max = 50, .help = "A knock this fast wrecks a vehicle; a lighter one pushes it"});
    table.add(
        "traffic.clear_after", params.clear_after,
        {.unit = "s", .min = 1, .max = 7200, .logarithmic = true, .help = "How long a wreck lies at most"});
    table.add("traffic.send_emergency", params.send_emergency,
              {.help = "Send an emergency vehicle to each accident, which clears it on arrival"});
    table.add("traffic.sirens", params.sirens,
              {.help = "Emergency vehicles sound a siren and may pass on red"});
    table.add("traffic.siren_interval", params.siren_interval,
              {.unit = "s", .min = 0.1, .max = 5, .help = "Time between the waves of a siren"});
    table.add("traffic.make_way", params.make_way,
              {.help = "Drivers who hear a siren make way and hold at junctions"});
    table.add(
        "traffic.siren_threshold", params.siren_threshold,
        {.min = 1e-4, .max = 100, .logarithmic = true, .help = "Intensity at which a siren is noticed"});
    table.add("traffic.horns", params.horns, {.help = "Drivers who have waited too long sound their horns"});
    table.add("traffic.horn_after", params.horn_after,
              {.unit = "s", .min = 2, .max = 600, .logarithmic = true, .help = "Wait before each horn"});
    table.add("traffic.engines", params.engines, {.help = "Every moving vehicle makes waves"});
    table.add("traffic.engine_interval", params.engine_interval,
              {.unit = "s", .min = 0.1, .max = 30, .help = "Time between the waves of an engine"});
}

}  // namespace

void describe(ParamTable& table, TrafficParams& params) {
    describe_demand(table, params);
    describe_following(table, params);
    describe_kind(table, "traffic.van", params.van, kSmallBody.length);
    describe_kind(table, "traffic.bus", params.bus, kLargeBody.length);
    describe_kind(table, "traffic.lorry", params.lorry, kLargeBody.length);
    describe_junctions(table, params);
    describe_incidents(table, params);
}

void validate(const TrafficParams& params) {
    if (params.brake_distance <= params.stop_distance) {
        throw InputError("traffic.brake_distance ({}) must be above traffic.stop_distance ({})",
                         params.brake_distance, params.stop_distance);
    }
    const float shares = params.van.share + params.bus.share + params.lorry.share;
    if (shares > 1.0001F) {
        throw InputError("traffic.van_share, bus_share and lorry_share add up to {}, which is above 1",
                         shares);
    }
}

}  // namespace throng
