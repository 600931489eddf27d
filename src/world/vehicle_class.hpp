// Who may use a lane, and the bodies that roads are laid out for.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace throng {

/// SUMO's vehicle classes. A car is Passenger, a van Delivery and a lorry Truck.
enum class VehicleClass : uint8_t {
    Passenger,
    Delivery,
    Bus,
    Truck,
    Emergency,
    Taxi,
    Coach,
    Trailer,
    Motorcycle,
    Moped,
    Bicycle,
    Pedestrian,
    Private,
    Authority,
    Army,
    Vip,
    Hov,
    Evehicle,
    Tram,
    RailUrban,
    Rail,
    RailElectric,
    RailFast,
    Ship,
    Custom1,
    Custom2,
    Ignoring  ///< heeds no ban
};

constexpr std::array<std::string_view, 27> kVehicleClassNames{
    "passenger",     "delivery",   "bus",   "truck",    "emergency",  "taxi",       "coach",
    "trailer",       "motorcycle", "moped", "bicycle",  "pedestrian", "private",    "authority",
    "army",          "vip",        "hov",   "evehicle", "tram",       "rail_urban", "rail",
    "rail_electric", "rail_fast",  "ship",  "custom1",  "custom2",    "ignoring"};

/// One bit for each VehicleClass.
using ClassMask = uint32_t;

template <class... Classes>
constexpr ClassMask mask_of(Classes... classes) {
    return ((1U << static_cast<unsigned>(classes)) | ...);
}

constexpr ClassMask kAllClasses = (1U << kVehicleClassNames.size()) - 1;
/// The classes that are laid out for as kLargeBody, and barred from where it does not fit.
constexpr ClassMask kLargeClasses =
    mask_of(VehicleClass::Bus, VehicleClass::Truck, VehicleClass::Coach, VehicleClass::Trailer);

/// A rectangle that lies along the chord between the two points of its way at which its front and its rear
/// are, centred on that chord. Clearances and conflicts hold for any body placed so, up to these sizes.
struct DesignBody {
    float length = 0;
    float width = 0;
};

constexpr DesignBody kSmallBody{6.5F, 2.0F};
constexpr DesignBody kLargeBody{12.0F, 2.5F};

}  // namespace throng
