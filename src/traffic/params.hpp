#pragma once

#include <cstdint>

namespace throng {

class ParamTable;

enum class FollowingModel : uint8_t { Linear, Krauss, Idm };
enum class Routing : uint8_t { Routes, Ambient };
enum class SignalMode : uint8_t { Map, Fixed, Actuated };

/// What sets vans, buses or lorries apart from cars.
struct KindParams {
    float share = 0;
    float length = 0;
    float top_speed = 0;
    float acceleration = 0;  ///< as a share of a car's
};

struct TrafficParams {
    // Demand
    int vehicles = 0;
    float trips_per_hour = 0;
    float trip_length = 3000;
    Routing routing = Routing::Routes;
    bool reroute = true;
    float route_greed = 1.2F;

    // Following
    FollowingModel model = FollowingModel::Linear;
    float max_velocity = 40;
    float brake_distance = 50;
    float stop_distance = 2;
    float length = 5;
    float spread = 0.1F;

    // Speed
    bool accelerate = true;
    float min_acceleration = 5;
    float max_acceleration = 8;
    float deceleration = 3;
    float speed_offset = 0;
    float dawdle = 0.5F;

    KindParams van{0, 5.8F, 36, 0.7F};
    KindParams bus{0, 11.5F, 25, 0.25F};
    KindParams lorry{0, 9, 25, 0.25F};

    // Junctions and lanes
    float room_share = 1;
    float stop_sign_wait = 1;
    float critical_gap = 1;
    float patience = 40;
    SignalMode signals = SignalMode::Map;
    bool overtake = true;
    bool lane_discipline = true;
    float remove_after = 0;

    // Accidents
    float wreck_speed = 5;
    float clear_after = 120;
    bool send_emergency = true;

    // Sounds
    bool sirens = true;
    float siren_interval = 1;
    bool make_way = true;
    float siren_threshold = 0.05F;
    bool horns = true;
    float horn_after = 90;
    bool engines = false;
    float engine_interval = 2;
};

void describe(ParamTable& table, TrafficParams& params);
/// Throws InputError unless brake_distance is above stop_distance and the shares add up to 1 at most.
void validate(const TrafficParams& params);

}  // namespace throng
