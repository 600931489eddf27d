#include "io/sumo/vehicle_types.hpp"

#include <algorithm>

#include "core/text.hpp"

namespace throng::sumo {
namespace {

struct ClassDefault {
    VehicleClass vehicle_class;
    VehicleKind kind;
    float length;
    float width;
    float min_gap;
    float acceleration;
    float deceleration;
    float top_speed;  ///< km/h
    float speed_deviation;
};

/// Any other class is like the first.
constexpr std::array<ClassDefault, 18> kDefaultsByClass{
    {{VehicleClass::Passenger, VehicleKind::Car, 5, 1.8F, 2.5F, 2.6F, 4.5F, 200, 0.1F},
     {VehicleClass::Taxi, VehicleKind::Car, 5, 1.8F, 2.5F, 2.6F, 4.5F, 200, 0.05F},
     {VehicleClass::Delivery, VehicleKind::Van, 6.5F, 2.16F, 2.5F, 2.6F, 4.5F, 200, 0.05F},
     {VehicleClass::Emergency, VehicleKind::Emergency, 6.5F, 2.16F, 2.5F, 2.6F, 4.5F, 200, 0},
     {VehicleClass::Truck, VehicleKind::Lorry, 7.1F, 2.4F, 2.5F, 1.3F, 4, 130, 0.05F},
     {VehicleClass::Trailer, VehicleKind::Lorry, 16.5F, 2.55F, 2.5F, 1.1F, 4, 130, 0.05F},
     {VehicleClass::Bus, VehicleKind::Bus, 12, 2.5F, 2.5F, 1.2F, 4, 100, 0},
     {VehicleClass::Coach, VehicleKind::Bus, 14, 2.6F, 2.5F, 2, 4, 100, 0.05F},
     {VehicleClass::Motorcycle, VehicleKind::Car, 2.2F, 0.9F, 2.5F, 6, 10, 200, 0.1F},
     {VehicleClass::Moped, VehicleKind::Car, 2.1F, 0.8F, 2.5F, 1.1F, 7, 60, 0.1F},
     {VehicleClass::Bicycle, VehicleKind::Car, 1.6F, 0.65F, 0.5F, 1.2F, 3, 20, 0.1F},
     {VehicleClass::Pedestrian, VehicleKind::Car, 0.215F, 0.478F, 0.25F, 1.5F, 2, 5, 0.1F},
     {VehicleClass::Tram, VehicleKind::Bus, 22, 2.4F, 2.5F, 1, 3, 80, 0},
     {VehicleClass::RailUrban, VehicleKind::Bus, 109.5F, 3, 5, 1, 3, 100, 0},
     {VehicleClass::Rail, VehicleKind::Bus, 135, 2.84F, 5, 0.25F, 1.3F, 160, 0},
     {VehicleClass::RailElectric, VehicleKind::Bus, 200, 2.95F, 5, 0.5F, 1.3F, 220, 0},
     {VehicleClass::RailFast, VehicleKind::Bus, 200, 2.95F, 5, 0.5F, 1.3F, 330, 0},
     {VehicleClass::Ship, VehicleKind::Lorry, 17, 4, 2.5F, 0.1F, 0.15F, 14.8F, 0.1F}}};

void take_value(const XmlElement& element, std::string_view name, Range range, float& value) {
    value = static_cast<float>(number(element, name, range, value));
}

void take_following(const XmlElement& element, VehicleType& type) {
    take_value(element, "accel", {0.01, 100}, type.acceleration);
    take_value(element, "decel", {0.01, 100}, type.deceleration);
    take_value(element, "sigma", {0, 1}, type.dawdle);
    take_value(element, "tau", {0.01, 100}, type.time_gap);
}

/// A number, or "norm(mean, deviation)", or "normc(mean, deviation, least, most)".
void take_speed_factor(const XmlElement& element, VehicleType& type) {
    constexpr Range kFactors{0.01, 10};
    const std::vector<std::string_view> parts = words(element["speedFactor"], "(), ");
    if (parts.size() < 3 || !parts[0].starts_with("norm")) {
        take_value(element, "speedFactor", kFactors, type.speed_factor);
        return;
    }
    const double mean = parse_number(parts[1]).value_or(-1);
    const double deviation = parse_number(parts[2]).value_or(-1);
    if (mean < kFactors.low || mean > kFactors.high || deviation < 0 || deviation > kFactors.high) {
        element.fail("speedFactor=\"{}\" is no distribution of factors", element["speedFactor"]);
    }
    type.speed_factor = static_cast<float>(mean);
    type.speed_deviation = static_cast<float>(deviation);
}

}  // namespace

VehicleType default_type(VehicleClass vehicle_class) {
    const bool on_rails = vehicle_class >= VehicleClass::Tram && vehicle_class <= VehicleClass::Ship;

    const auto* found = std::ranges::find(kDefaultsByClass, vehicle_class, &ClassDefault::vehicle_class);
    const ClassDefault& row = found != kDefaultsByClass.end() ? *found : kDefaultsByClass.front();
    return {.vehicle_class = vehicle_class,
            .kind = row.kind,
            .length = row.length,
            .width = row.width,
            .min_gap = row.min_gap,
            .max_speed = row.top_speed / 3.6F,
            .acceleration = row.acceleration,
            .deceleration = row.deceleration,
            .dawdle = on_rails ? 0 : VehicleType{}.dawdle,
            .speed_deviation = row.speed_deviation};
}

VehicleType type_in(const XmlElement& element, Unsupported& unsupported) {
    const std::string_view class_name = element["vClass"];
    const auto vehicle_class = vehicle_class_named(class_name);
    if (!vehicle_class && !class_name.empty())
        unsupported.add(element, fmt::format("vClass=\"{}\", taken as passenger", class_name));
    VehicleType type = default_type(vehicle_class.value_or(VehicleClass::Passenger));
    type.id = required(element, "id");
    take_value(element, "length", {0.1, 2000}, type.length);
    take_value(element, "width", {0.1, 100}, type.width);
    take_value(element, "minGap", {0, 1000}, type.min_gap);
    take_value(element, "maxSpeed", {0.01, 1e4}, type.max_speed);
    type.max_speed = std::min(
        type.max_speed, static_cast<float>(number(element, "desiredMaxSpeed", {0.01, 1e5}, type.max_speed)));
    take_following(element, type);
    take_speed_factor(element, type);
    take_value(element, "speedDev", {0, 10}, type.speed_deviation);
    if (element.has("carFollowModel") && element["carFollowModel"] != "Krauss") {
        unsupported.add(element, fmt::format("carFollowModel=\"{}\" (traffic.model sets one for all)",
                                             element["carFollowModel"]));
    }
    for (const XmlElement& child : element.children) {
        if (child.name.starts_with("carFollowing-")) take_following(child, type);
        if (child.name != "carFollowing-Krauss")
            unsupported.add(child, fmt::format("<{}> of <vType>", child.name));
    }
    return type;
}

}  // namespace throng::sumo
