// Changes to running traffic. One that names a vehicle, road or junction that is not there gives a warning.
#pragma once

#include <cstdint>
#include <variant>

#include "core/archive.hpp"
#include "core/ids.hpp"
#include "core/validate.hpp"
#include "core/vec.hpp"
#include "world/junction_rules.hpp"

namespace throng {

struct SetJunction {
    uint32_t junction = 0;
    JunctionControl control = JunctionControl::Light;
    SignalTiming timing;
    bool as_mapped = false;  ///< it gets the map's rules back, whatever `control` and `timing` say

    void transfer(Archive& archive) {
        archive("junction", junction, "control", control, "timing", timing, "as_mapped", as_mapped);
        if (!archive.is_restoring()) return;
        constexpr Expect kChange("a change to a junction");
        kChange.flag(as_mapped);
        kChange.up_to(kLatestOffset, timing.offset);
    }
};

struct SetSpeedLimit {
    uint32_t road = 0;
    float limit = 0;  ///< m/s; 0 restores the map's

    void transfer(Archive& archive) { archive("road", road, "limit", limit); }
};

/// Nothing enters a closed road. Vehicles that are on it drive out.
struct CloseRoad {
    uint32_t road = 0;
    bool closed = true;

    void transfer(Archive& archive) { archive("road", road, "closed", closed); }
};

struct WreckVehicle {
    uint32_t vehicle = kNone;  ///< or else the one nearest to `near`
    Point near{};

    void transfer(Archive& archive) { archive("vehicle", vehicle, "near", near); }
};

/// Wrecks the vehicle or, below traffic.wreck_speed, pushes it off its lane.
struct KnockVehicle {
    uint32_t vehicle = 0;
    Point velocity{};  ///< m/s

    void transfer(Archive& archive) { archive("vehicle", vehicle, "velocity", velocity); }
};

struct VehicleAttributes {
    float max_velocity = 0;
    float brake_distance = 0;
    float stop_distance = 0;
    float length = 0;
    float acceleration = 0;
    float speed_offset = 0;  ///< m/s above the limit

    void transfer(Archive& archive) {
        archive("max_velocity", max_velocity, "brake_distance", brake_distance, "stop_distance",
                stop_distance, "length", length, "acceleration", acceleration, "speed_offset", speed_offset);
    }
};

/// The values become the vehicle's personal factors, so it goes on following the parameters.
struct EditVehicle {
    uint32_t vehicle = 0;
    VehicleAttributes attributes;

    void transfer(Archive& archive) { archive("vehicle", vehicle, "attributes", attributes); }
};

/// Sends an emergency vehicle from the road nearest to one place to the road nearest to another.
struct SendEmergency {
    Point from{};
    Point to{};

    void transfer(Archive& archive) { archive("from", from, "to", to); }
};

using TrafficCommand = std::variant<SetJunction, SetSpeedLimit, CloseRoad, WreckVehicle, KnockVehicle,
                                    EditVehicle, SendEmergency>;

}  // namespace throng
