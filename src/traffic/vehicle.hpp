// What a vehicle's Body says in its `type`, `state` and `flags`.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace throng {

/// Body::type.
enum class VehicleKind : uint8_t { Car, Van, Bus, Lorry, Emergency, Bicycle };

constexpr std::array<std::string_view, 6> kVehicleKindNames{"car",   "van",       "bus",
                                                            "lorry", "emergency", "bicycle"};

/// Body::state.
enum class VehicleState : uint8_t { Driving, Braking, Standing, Wrecked, Gridlocked };

constexpr std::array<std::string_view, 5> kVehicleStateNames{"driving", "braking", "standing", "wrecked",
                                                             "gridlocked"};

/// The bits of Body::flags.
constexpr uint8_t kBrakeLights = 1;
constexpr uint8_t kSirenOn = 2;

/// A slower vehicle stands, in m/s.
constexpr float kStandingSpeed = 0.1F;

/// Why a vehicle may not go on.
enum class Hold : uint8_t {
    None,
    Leader,
    // The four approvals of a junction: its control,
    Closed,
    Light,
    StopSign,
    // accidents, room and crossing traffic.
    Accident,
    NoRoom,
    CrossingTraffic,
    Siren,
    Walkers,
    Obstacle,
    LaneChange,
    Courtesy,
    Stop,
    Wrecked
};

constexpr std::array<std::string_view, 15> kHoldTexts{"nothing holds it",
                                                      "it follows the vehicle ahead",
                                                      "the way ahead is closed",
                                                      "the light is not green",
                                                      "it waits at a stop sign",
                                                      "an accident blocks the way ahead",
                                                      "there is no room beyond the junction",
                                                      "it gives way to crossing traffic",
                                                      "it waits for an emergency vehicle",
                                                      "walkers are crossing",
                                                      "something is in the road",
                                                      "it waits for a gap in the next lane",
                                                      "it lets another vehicle in",
                                                      "it is at a stop",
                                                      "it is wrecked"};

}  // namespace throng
