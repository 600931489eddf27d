#include "io/scenario/vehicle_types.hpp"

#include "core/error.hpp"
#include "core/text.hpp"

namespace throng {
namespace {

constexpr std::array<std::string_view, 3> kModelNames{"linear", "krauss", "idm"};

/// What a type of that kind has unless it says otherwise.
VehicleType usual_type(VehicleKind kind) {
    struct Usual {
        VehicleClass vehicle_class;
        float length, width, min_gap, max_speed, acceleration, deceleration;
    };
    constexpr std::array<Usual, kVehicleKindNames.size()> kUsual{
        {{VehicleClass::Passenger, 5, 1.8F, 2.5F, 55, 2.6F, 4.5F},
         {VehicleClass::Delivery, 6, 2, 2.5F, 40, 2, 4.5F},
         {VehicleClass::Bus, 12, 2.5F, 2.5F, 25, 1.2F, 4},
         {VehicleClass::Truck, 10, 2.5F, 2.5F, 25, 1.3F, 4},
         {VehicleClass::Emergency, 6, 2, 2.5F, 45, 2.6F, 4.5F},
         {VehicleClass::Bicycle, 1.6F, 0.65F, 0.5F, 5.5F, 1.2F, 3}}};
    const Usual& usual = kUsual.at(static_cast<size_t>(kind));
    VehicleType type;
    type.kind = kind;
    type.vehicle_class = usual.vehicle_class;
    type.length = usual.length;
    type.width = usual.width;
    type.min_gap = usual.min_gap;
    type.max_speed = usual.max_speed;
    type.acceleration = usual.acceleration;
    type.deceleration = usual.deceleration;
    return type;
}

bool fits(const VehicleType& type, const DesignBody& body) {
    return type.length <= body.length && type.width <= body.width;
}

void declare_driver(Fields& fields, VehicleType& type) {
    FollowingModel model = type.model.value_or(FollowingModel::Linear);
    if ((fields.reading() || type.model) && fields.optional("model", ChoiceField{model, kModelNames}))
        type.model = model;
    fields.optional("max_speed", type.max_speed, {.unit = "m/s", .min = 0.1, .max = 200});
    fields.optional("acceleration", type.acceleration, {.unit = "m/s²", .min = 0.05, .max = 50});
    fields.optional("deceleration", type.deceleration, {.unit = "m/s²", .min = 0.05, .max = 50});
    fields.optional("min_gap", type.min_gap, {.unit = "m", .min = 0.05, .max = 50});
    fields.optional("time_gap", type.time_gap, {.unit = "s", .min = 0.05, .max = 20});
    fields.optional("dawdle", type.dawdle, {.min = 0, .max = 1});
    fields.optional("speed_factor", type.speed_factor, {.min = 0.2, .max = 2});
    fields.optional("speed_deviation", type.speed_deviation, {.min = 0, .max = 1});
}

void declare_type(Fields& fields, VehicleType& type) {
    fields.optional("kind", ChoiceField{type.kind, kVehicleKindNames});
    if (fields.reading()) type = usual_type(type.kind);
    fields.required("name", IdField{type.id});
    if (type.id.empty()) throw InputError("a vehicle type's name cannot be empty");
    if (fields.reading() &&
        std::ranges::count(fields.scenario().traffic.types, type.id, &VehicleType::id) > 0)
        throw InputError("there are two vehicle types '{}'", type.id);
    fields.optional("length", type.length, {.unit = "m", .min = 0.5, .max = 60});
    fields.optional("width", type.width, {.unit = "m", .min = 0.2, .max = 5});
    // The corners that a class may take are laid out for its size.
    if (fields.reading() && !fits(type, kSmallBody) && (mask_of(type.vehicle_class) & kLargeClasses) == 0)
        type.vehicle_class = VehicleClass::Truck;
    fields.optional("class", ChoiceField{type.vehicle_class, kVehicleClassNames});
    declare_driver(fields, type);
}

uint32_t add_type(Scenario& scenario, VehicleType type) {
    scenario.traffic.types.push_back(std::move(type));
    ++scenario.own_traffic.types;
    return scenario.traffic.types.size() - 1;
}

void read_type(Fields& fields, Scenario& scenario) {
    VehicleType type;
    declare_type(fields, type);
    const DesignBody& body = (mask_of(type.vehicle_class) & kLargeClasses) != 0 ? kLargeBody : kSmallBody;
    if (!fits(type, body)) {
        scenario.warnings.push_back(fmt::format(
            "{}:{}: the roads of its class are laid out for {} by {} m, so '{}' may touch others in bends",
            fields.file(), fields.entry().line, body.length, body.width, type.id));
    }
    add_type(scenario, std::move(type));
}

}  // namespace

Table vehicle_type_table() {
    return {.name = "vehicle_type",
            .read = read_type,
            .write = [](const Scenario& scenario, const AddEntry& add) {
                for (VehicleType type : last_of(scenario.traffic.types, scenario.own_traffic.types))
                    add([&](Fields& fields) { declare_type(fields, type); });
            }};
}

uint32_t find_vehicle_type(Scenario& scenario, std::string_view name) {
    const std::vector<VehicleType>& types = scenario.traffic.types;
    const std::string lower = lower_case(trimmed(name));
    auto found = std::ranges::find(types, name, &VehicleType::id);
    if (found == types.end())
        found = std::ranges::find(types, lower, [](const VehicleType& type) { return lower_case(type.id); });
    if (found != types.end()) return found - types.begin();
    const auto* kind = std::ranges::find(kVehicleKindNames, lower);
    if (kind == kVehicleKindNames.end()) return kNone;
    VehicleType type = usual_type(static_cast<VehicleKind>(kind - kVehicleKindNames.begin()));
    type.id = lower;
    return add_type(scenario, std::move(type));
}

}  // namespace throng
