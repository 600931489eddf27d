// What makes one driver differ from the next.
#include "core/parallel.hpp"
#include "traffic/demand/demand.hpp"

namespace throng::driving {
namespace {

constexpr size_t kDriverChunk = 2048;
/// m/s by which, at a spread of 1, a driver may want more or less than the others.
constexpr float kOffsetRange = 14;
/// From this spread on, accelerations cover their whole range.
constexpr float kFullSpread = 0.1F;
constexpr KindParams kEmergencyKind{0, 6, 45, 0.8F};
constexpr KindParams kBicycleKind{0, 1.6F, 5.5F, 0.2F};
/// Times the limit.
constexpr float kEmergencyHaste = 1.3F;

/// m, by VehicleKind.
constexpr std::array<float, 6> kKindWidths{
    1.8F, kSmallBody.width, kLargeBody.width, kLargeBody.width, kSmallBody.width, 0.65F};

struct Driver {
    float length = 0;
    float stop_distance = 0;
    float time_gap = 0;
    float max_velocity = 0;
    float speed_cap = kFar;
    float speed_factor = 1;
    float speed_offset = 0;
    float acceleration = 0;
    float deceleration = 0;
    uint8_t dawdle = 0;
};

KindParams kind_params(const TrafficParams& params, VehicleKind kind) {
    switch (kind) {
        case VehicleKind::Van: return params.van;
        case VehicleKind::Bus: return params.bus;
        case VehicleKind::Lorry: return params.lorry;
        case VehicleKind::Emergency: return kEmergencyKind;
        case VehicleKind::Bicycle: return kBicycleKind;
        case VehicleKind::Car: break;
    }
    return {0, params.length, kFar, 1};
}

void draw_by_parameters(const TrafficParams& params, VehicleKind kind, Random& random, Driver& driver) {
    const auto signed_draw = [&] { return static_cast<float>(random.uniform(-1, 1)); };
    const auto personal = [&](float value) { return value * (1 + params.spread * signed_draw()); };
    const KindParams own = kind_params(params, kind);
    const float top_speed = personal(params.max_velocity);
    driver.time_gap = personal(params.brake_distance - params.stop_distance) / top_speed;
    driver.max_velocity = std::min(top_speed, own.top_speed);
    driver.stop_distance = personal(params.stop_distance);
    driver.length = std::min(personal(own.length),
                             own.length <= kSmallBody.length ? kSmallBody.length : kLargeBody.length);
    const float briskness = 0.5F + 0.5F * signed_draw() * std::min(1.0F, params.spread / kFullSpread);
    driver.acceleration =
        std::lerp(params.min_acceleration, params.max_acceleration, briskness) * own.acceleration;
    driver.deceleration = params.deceleration;
    driver.speed_offset =
        params.accelerate ? params.speed_offset + params.spread * kOffsetRange * signed_draw() : 0;
    driver.dawdle = static_cast<uint8_t>(std::lround(params.dawdle * 255));
}

/// A draw outside the bounds is made again, so that none pile up on them.
float draw_speed_factor(const VehicleType& type, Random& random) {
    constexpr int kMostDraws = 100;
    const float least = std::min(type.least_factor, type.speed_factor);
    const float most = std::max(type.most_factor, type.speed_factor);
    for (int draw = 0; draw < kMostDraws; ++draw) {
        const float factor = type.speed_factor + type.speed_deviation * static_cast<float>(random.normal());
        if (factor >= least && factor <= most) return factor;
    }
    return static_cast<float>(random.uniform(least, most));  // so narrow a band is flat
}

void draw_by_type(const VehicleType& type, Random& random, Driver& driver) {
    constexpr float kLeast = 0.05F;
    driver.length = type.length;
    driver.stop_distance = std::max(type.min_gap, kLeast);
    driver.speed_factor = draw_speed_factor(type, random);
    driver.max_velocity =
        std::max(std::min(type.max_speed, type.desired_speed * driver.speed_factor), kLeast);
    driver.time_gap = std::max(type.time_gap, kLeast);
    driver.acceleration = std::max(type.acceleration, kLeast);
    driver.deceleration = std::max(type.deceleration, kLeast);
    driver.dawdle = static_cast<uint8_t>(std::lround(std::clamp(type.dawdle, 0.0F, 1.0F) * 255));
}

void apply_edit(const Edit& edit, Driver& driver) {
    driver.max_velocity *= edit.max_velocity;
    driver.speed_cap = edit.speed_cap;
    if (edit.speed_cap != kFar) driver.dawdle = 0;  // so that it keeps the speed that it is given
    driver.time_gap *= edit.braking_span / edit.max_velocity;
    driver.stop_distance *= edit.stop_distance;
    driver.length = std::min(driver.length * edit.length, std::max(driver.length, kLargeBody.length));
    driver.acceleration *= edit.acceleration;
    driver.speed_offset += edit.speed_offset;
}

/// One that grows may now overlap others.
void draw_again(const Step& step, std::span<const Edit> edits, Vehicles& vehicles, Slot slot) {
    const float before = vehicles[slot].length;
    draw_driver(step, edits, vehicles, slot);
    if (vehicles[slot].length > before && !vehicles.is(slot, Flag::Absent))
        vehicles[slot].unsettled = kUnsettled;
}

}  // namespace

void draw_driver(const Step& step, std::span<const Edit> edits, Vehicles& vehicles, Slot slot) {
    const TripInfo& trip = vehicles.trip(slot);
    const uint32_t type = vehicles.timetable(slot).type;
    Random random(step.seed, "driver", trip.id);
    Driver driver;
    FollowingModel model = step.params.model;
    if (type == kNone) {
        draw_by_parameters(step.params, trip.vehicle_kind, random, driver);
    } else {
        draw_by_type(step.setup.types[type], random, driver);
        model = step.setup.types[type].model.value_or(model);
    }
    const auto edit = std::ranges::find(edits, trip.id, &Edit::id);
    if (edit != edits.end()) apply_edit(*edit, driver);

    vehicles[slot].length = driver.length;
    vehicles[slot].set_speed_wish(vehicles.is(slot, Flag::Siren) ? kEmergencyHaste : driver.speed_factor,
                                  driver.speed_offset);
    vehicles.stop_distances[slot] = driver.stop_distance;
    vehicles.time_gaps[slot] = driver.time_gap;
    vehicles.max_velocities[slot] = std::min(driver.max_velocity, driver.speed_cap);
    if (vehicles[slot].trip < vehicles.timetables.size())
        vehicles.own_timetable(slot).top_speed = driver.max_velocity;
    vehicles.accelerations[slot] = driver.acceleration;
    vehicles.decelerations[slot] = driver.deceleration;
    vehicles.flags[slot] = (vehicles.flags[slot] & ~Flag::DawdleBits) | uint32_t{driver.dawdle} << 24U;
    vehicles.set(slot, Flag::Krauss, model == FollowingModel::Krauss);
    vehicles.set(slot, Flag::Idm, model == FollowingModel::Idm);
    vehicles.set(
        slot, Flag::Large,
        driver.length > kSmallBody.length || width_of(step.setup, vehicles, slot) > kSmallBody.width);
}

float width_of(const TrafficSetup& setup, const Vehicles& vehicles, Slot slot) {
    const uint32_t type = vehicles.timetable(slot).type;
    return type != kNone ? setup.types[type].width
                         : kKindWidths[static_cast<size_t>(vehicles.trip(slot).vehicle_kind)];
}

VehicleAttributes attributes_of(const Vehicles& vehicles, Slot slot) {
    const float stop_distance = vehicles.stop_distances[slot];
    return {vehicles.max_velocities[slot],
            stop_distance + vehicles.time_gaps[slot] * vehicles.max_velocities[slot],
            stop_distance,
            vehicles[slot].length,
            vehicles.accelerations[slot],
            vehicles[slot].speed_offset()};
}

void edit_driver(const Step& step, Demand& demand, Vehicles& vehicles, Slot slot,
                 const VehicleAttributes& wanted) {
    const uint32_t id = vehicles.trip(slot).id;
    const float length = vehicles[slot].length;
    draw_driver(step, {}, vehicles, slot);
    const VehicleAttributes base = attributes_of(vehicles, slot);
    vehicles[slot].length = length;
    std::erase_if(demand.edits, [&](const Edit& edit) { return edit.id == id; });
    demand.edits.push_back(
        {id, wanted.max_velocity / base.max_velocity,
         (wanted.brake_distance - wanted.stop_distance) / (base.brake_distance - base.stop_distance),
         wanted.stop_distance / base.stop_distance, wanted.length / base.length,
         wanted.acceleration / base.acceleration, wanted.speed_offset - base.speed_offset});
    draw_again(step, demand.edits, vehicles, slot);
}

bool follow_parameters(const Step& step, Demand& demand, Vehicles& vehicles) {
    const TrafficParams& p = step.params;
    const std::array present{p.max_velocity,
                             p.brake_distance,
                             p.stop_distance,
                             p.length,
                             p.spread,
                             p.min_acceleration,
                             p.max_acceleration,
                             p.deceleration,
                             p.speed_offset,
                             p.dawdle,
                             p.van.length,
                             p.van.top_speed,
                             p.van.acceleration,
                             p.bus.length,
                             p.bus.top_speed,
                             p.bus.acceleration,
                             p.lorry.length,
                             p.lorry.top_speed,
                             p.lorry.acceleration,
                             static_cast<float>(p.accelerate),
                             static_cast<float>(p.model)};
    if (std::ranges::equal(present, demand.drawn_for)) return false;
    demand.drawn_for.assign(present.begin(), present.end());
    parallel_each(vehicles.used, kDriverChunk, [&](size_t slot) {
        if (vehicles[slot].trip != kNone) draw_again(step, demand.edits, vehicles, slot);
    });
    return true;
}

VehicleKind random_kind(const TrafficParams& params, Random& random) {
    const double draw = random.uniform();
    if (draw < params.van.share) return VehicleKind::Van;
    if (draw < params.van.share + params.bus.share) return VehicleKind::Bus;
    return draw < params.van.share + params.bus.share + params.lorry.share ? VehicleKind::Lorry
                                                                           : VehicleKind::Car;
}

ClassMask access_of(const TrafficParams& params, VehicleKind kind) {
    switch (kind) {
        case VehicleKind::Van: return mask_of(VehicleClass::Delivery);
        case VehicleKind::Bus: return mask_of(VehicleClass::Bus);
        case VehicleKind::Lorry: return mask_of(VehicleClass::Truck);
        case VehicleKind::Emergency: return kRescueClasses;
        case VehicleKind::Bicycle: return mask_of(VehicleClass::Bicycle);
        case VehicleKind::Car: break;
    }
    return mask_of(params.length > kSmallBody.length ? VehicleClass::Truck : VehicleClass::Passenger);
}

}  // namespace throng::driving
