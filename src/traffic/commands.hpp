// Changes to running traffic. Up to SendEmergency, one that names what is not there gives a warning.
#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <variant>
#include <vector>

#include "core/archive.hpp"
#include "core/ids.hpp"
#include "core/validate.hpp"
#include "core/vec.hpp"
#include "traffic/vehicle.hpp"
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

// The commands of a controlling program. They are refused, with InputError, if they name what is not there.
// A signal is named by any of its junctions, and changes at once, with no amber that is not asked for.

/// The plan goes on from there.
struct StartPhase {
    uint32_t junction = 0;
    uint32_t phase = 0;
    float seconds = -1;  ///< that it lasts this time; below 0, as the plan has it

    void transfer(Archive& archive) { archive("junction", junction, "phase", phase, "seconds", seconds); }
};

/// Stops the plan, and shows these until another command comes.
struct HoldAspects {
    uint32_t junction = 0;
    std::vector<Aspect> aspects;  ///< by signal group

    void transfer(Archive& archive) { archive("junction", junction, "aspects", aspects); }
};

/// The signal keeps its groups, and starts the first phase. Without phases it gets its own plan back.
struct ReplacePlan {
    uint32_t junction = 0;
    SignalPlan plan;

    void transfer(Archive& archive) { archive("junction", junction, "plan", plan); }
};

/// It gets the next id, and sets off as soon as there is room.
struct AddVehicle {
    std::string name;
    std::vector<uint32_t> via;  ///< roads: the first, any that must be passed, and the last
    uint32_t type = kNone;      ///< in TrafficSetup::types; or else it is a `kind`, as the parameters have it
    VehicleKind kind = VehicleKind::Car;
    uint32_t lane = kNone;  ///< from the kerb; kNone for the one that suits its route
    float position = -1;    ///< m along the lane, of the front; below 0, with the rear at the start
    float speed = 0;        ///< m/s, or as much of that as is wanted and safe

    void transfer(Archive& archive) {
        archive("name", name, "via", via, "type", type, "kind", kind, "lane", lane, "position", position,
                "speed", speed);
    }
};

struct RemoveVehicle {
    uint32_t vehicle = 0;

    void transfer(Archive& archive) { archive("vehicle", vehicle); }
};

/// It takes the quickest way through these roads, and leaves at the end of the last.
struct RerouteVehicle {
    uint32_t vehicle = 0;
    std::vector<uint32_t> via;

    void transfer(Archive& archive) { archive("vehicle", vehicle, "via", via); }
};

/// It brakes to that speed at its comfortable rate, and goes no faster from then on.
struct CapSpeed {
    uint32_t vehicle = 0;
    float speed = std::numeric_limits<float>::infinity();  ///< m/s

    void transfer(Archive& archive) { archive("vehicle", vehicle, "speed", speed); }
};

using TrafficCommand = std::variant<SetJunction, SetSpeedLimit, CloseRoad, WreckVehicle, KnockVehicle,
                                    EditVehicle, SendEmergency, StartPhase, HoldAspects, ReplacePlan,
                                    AddVehicle, RemoveVehicle, RerouteVehicle, CapSpeed>;

}  // namespace throng
