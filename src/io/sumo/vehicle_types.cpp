#include "io/sumo/vehicle_types.hpp"

#include <algorithm>

#include "io/sumo/distributions.hpp"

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
     {VehicleClass::Bicycle, VehicleKind::Bicycle, 1.6F, 0.65F, 0.5F, 1.2F, 3, 50, 0.1F},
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
    const auto bound = [&](size_t index, double fallback) {
        const double given = index < parts.size() ? parse_number(parts[index]).value_or(fallback) : fallback;
        return static_cast<float>(std::clamp(given, kFactors.low, kFactors.high));
    };
    type.least_factor = bound(3, type.least_factor);
    type.most_factor = bound(4, kFactors.high);
}

/// For a cyclist, either speed alone stands for the other too, as it did before SUMO told them apart.
void take_speeds(const XmlElement& element, VehicleType& type) {
    take_value(element, "maxSpeed", {0.01, 1e4}, type.max_speed);
    take_value(element, "desiredMaxSpeed", {0.01, 1e5}, type.desired_speed);
    if (type.vehicle_class != VehicleClass::Bicycle ||
        element.has("maxSpeed") == element.has("desiredMaxSpeed"))
        return;
    if (element.has("maxSpeed")) type.desired_speed = type.max_speed;
    type.max_speed = std::clamp(type.desired_speed, type.max_speed, 1e4F);
}

/// What SUMO takes for a vehicle of the class when its type says no more.
VehicleType default_type(VehicleClass vehicle_class, const Configuration& configuration) {
    constexpr float kCyclingSpeed = 20 / 3.6F;
    const bool on_rails = vehicle_class >= VehicleClass::Tram && vehicle_class <= VehicleClass::Ship;
    const auto* found = std::ranges::find(kDefaultsByClass, vehicle_class, &ClassDefault::vehicle_class);
    const ClassDefault& row = found != kDefaultsByClass.end() ? *found : kDefaultsByClass.front();
    VehicleType type{.vehicle_class = vehicle_class,
                     .kind = row.kind,
                     .length = row.length,
                     .width = row.width,
                     .min_gap = row.min_gap,
                     .max_speed = row.top_speed / 3.6F,
                     .acceleration = row.acceleration,
                     .deceleration = row.deceleration,
                     .speed_deviation = row.speed_deviation,
                     .model = configuration.model};
    if (on_rails) type.dawdle = 0;
    if (vehicle_class == VehicleClass::Bicycle) type.desired_speed = kCyclingSpeed;
    if (configuration.speed_deviation >= 0)
        type.speed_deviation = static_cast<float>(configuration.speed_deviation);
    return type;
}

VehicleType type_in(const XmlElement& element, const Configuration& configuration, Unsupported& unsupported) {
    constexpr std::string_view kModelPrefix = "carFollowing-";
    const std::string_view class_name = element["vClass"];
    const auto vehicle_class = vehicle_class_named(class_name);
    if (!vehicle_class && !class_name.empty())
        unsupported.add(element, fmt::format("vClass=\"{}\", taken as passenger", class_name));
    VehicleType type = default_type(vehicle_class.value_or(VehicleClass::Passenger), configuration);
    type.id = required(element, "id");
    take_value(element, "length", {0.1, 2000}, type.length);
    take_value(element, "width", {0.1, 100}, type.width);
    take_value(element, "minGap", {0, 1000}, type.min_gap);
    take_speeds(element, type);
    take_following(element, type);
    take_speed_factor(element, type);
    take_value(element, "speedDev", {0, 10}, type.speed_deviation);
    if (element.has("carFollowModel"))
        type.model = model_named(element, element["carFollowModel"], unsupported);
    for (const XmlElement& child : element.children) {
        if (!child.name.starts_with(kModelPrefix)) {
            unsupported.add(child, fmt::format("<{}> of <vType>", child.name));
            continue;
        }
        take_following(child, type);
        type.model = model_named(child, child.name.substr(kModelPrefix.size()), unsupported);
        unsupported.add_unread_attributes(child);
    }
    return type;
}

}  // namespace

std::optional<FollowingModel> model_named(const XmlElement& element, std::string_view name,
                                          Unsupported& unsupported) {
    if (name == "Krauss") return FollowingModel::Krauss;
    if (name == "IDM") return FollowingModel::Idm;
    const bool is_idm = name == "IDMM" || name == "EIDM";
    unsupported.add(
        element, fmt::format("carFollowModel=\"{}\", taken as {}", name, is_idm ? "IDM" : "traffic.model"));
    return is_idm ? std::optional(FollowingModel::Idm) : std::nullopt;
}

Weighted TypeTable::add_type(const XmlElement& element) {
    const Weighted type{static_cast<uint32_t>(in_.setup.types.size()), probability_of(element)};
    in_.setup.types.push_back(type_in(element, in_.configuration, in_.unsupported));
    types_.add(element, {type});
    return type;
}

void TypeTable::take_type_distribution(const XmlElement& element) {
    std::vector<Weighted> members =
        listed_members(element, "vTypes", [&](std::string_view id) { return types_named(element, id); });
    for (const XmlElement& child : element.children) {
        if (child.name != "vType") continue;
        members.push_back(add_type(child));
        in_.unsupported.add_unread_attributes(child);
    }
    require_some_weight(element, members);
    in_.budget.spend<Weighted>(element, members.size());
    types_.add(element, std::move(members));
}

/// The types that SUMO has built in are made when they are first used.
std::vector<Weighted> TypeTable::types_named(const XmlElement& user, std::string_view id) {
    constexpr std::array<std::pair<std::string_view, VehicleClass>, 3> kBuiltIn{
        {{"DEFAULT_VEHTYPE", VehicleClass::Passenger},
         {"DEFAULT_BIKETYPE", VehicleClass::Bicycle},
         {"DEFAULT_TAXITYPE", VehicleClass::Taxi}}};
    const auto* built_in = std::ranges::find(kBuiltIn, id, [](const auto& entry) { return entry.first; });
    if (built_in == kBuiltIn.end() || types_.find(id)) return types_.at(user, id);
    const auto [entry, added] = built_in_types_.try_emplace(built_in->second, in_.setup.types.size());
    if (added) in_.setup.types.emplace_back(default_type(built_in->second, in_.configuration)).id = id;
    return {{entry->second}};
}

/// A vehicle with a speed factor of its own needs a type of its own.
std::vector<Weighted> TypeTable::types_of(const XmlElement& vehicle) {
    std::vector<Weighted> types =
        types_named(vehicle, vehicle.has("type") ? vehicle["type"] : "DEFAULT_VEHTYPE");
    if (types.size() == 1) types.front().weight = 1;
    if (!vehicle.has("speedFactor")) return types;
    in_.budget.spend<VehicleType>(vehicle, types.size());
    for (Weighted& choice : types) {
        VehicleType type = in_.setup.types[choice.index];
        type.speed_factor = static_cast<float>(number(vehicle, "speedFactor", {0.01, 10}));
        type.speed_deviation = 0;
        choice.index = static_cast<uint32_t>(in_.setup.types.size());
        in_.setup.types.push_back(std::move(type));
    }
    return types;
}

std::vector<uint32_t> TypeTable::covered_by(std::string_view ids) const {
    const std::vector<VehicleType>& types = in_.setup.types;
    std::set<std::string_view> names;
    for (const std::string_view id : words(ids)) {
        names.insert(id);
        if (const std::vector<Weighted>* members = types_.find(id)) {
            for (const Weighted& member : *members) names.insert(types[member.index].id);
        }
    }
    std::vector<uint32_t> covered;
    for (uint32_t i = 0; i < types.size(); ++i) {
        if (names.contains(types[i].id)) covered.push_back(i);
    }
    return covered;
}

}  // namespace throng::sumo
