// What makes one driver differ from the next. Its draws depend on its id alone, so a slider moves everyone.
#include "core/random.hpp"
#include "traffic/drive/stages.hpp"

namespace throng::driving {
namespace {

/// m/s by which, at a spread of 1, a driver may want more or less than the others.
constexpr float kOffsetRange = 14;
/// From this spread on, accelerations cover their whole range.
constexpr float kFullSpread = 0.1F;
constexpr KindParams kEmergencyKind{0, 6, 45, 0.8F};
/// Times the limit.
constexpr float kEmergencyHaste = 1.3F;

KindParams kind_params(const TrafficParams& params, VehicleKind kind) {
    switch (kind) {
        case VehicleKind::Van: return params.van;
        case VehicleKind::Bus: return params.bus;
        case VehicleKind::Lorry: return params.lorry;
        case VehicleKind::Emergency: return kEmergencyKind;
        case VehicleKind::Car: break;
    }
    return {0, params.length, kFar, 1};
}

void dress_by_parameters(const TrafficParams& params, VehicleKind kind, Random& random, Mover& mover) {
    const auto signed_draw = [&] { return static_cast<float>(random.uniform(-1, 1)); };
    const auto personal = [&](float value) { return value * (1 + params.spread * signed_draw()); };
    const KindParams own = kind_params(params, kind);
    const float top_speed = personal(params.max_velocity);
    mover.time_gap = personal(params.brake_distance - params.stop_distance) / top_speed;
    mover.max_velocity = std::min(top_speed, own.top_speed);
    mover.stop_distance = personal(params.stop_distance);
    mover.length = std::min(personal(own.length),
                            own.length <= kSmallBody.length ? kSmallBody.length : kLargeBody.length);
    const float briskness = 0.5F + 0.5F * signed_draw() * std::min(1.0F, params.spread / kFullSpread);
    mover.acceleration =
        std::lerp(params.min_acceleration, params.max_acceleration, briskness) * own.acceleration;
    mover.deceleration = params.deceleration;
    mover.speed_offset =
        params.accelerate ? params.speed_offset + params.spread * kOffsetRange * signed_draw() : 0;
    mover.speed_factor = mover.is(Mover::Siren) ? kEmergencyHaste : 1;
    mover.dawdle = static_cast<uint8_t>(params.dawdle * 255);
}

void dress_by_type(const VehicleType& type, Random& random, Mover& mover) {
    constexpr float kLeast = 0.05F;
    mover.length = type.length;
    mover.stop_distance = std::max(type.min_gap, kLeast);
    mover.max_velocity = std::max(type.max_speed, kLeast);
    mover.time_gap = std::max(type.time_gap, kLeast);
    mover.acceleration = std::max(type.acceleration, kLeast);
    mover.deceleration = std::max(type.deceleration, kLeast);
    mover.speed_offset = 0;
    // SUMO cuts the draw off at 0.2 and 2.
    mover.speed_factor =
        std::clamp(type.speed_factor + type.speed_deviation * static_cast<float>(random.normal()),
                   std::min(0.2F, type.speed_factor), std::max(2.0F, type.speed_factor));
    mover.dawdle = static_cast<uint8_t>(std::clamp(type.dawdle, 0.0F, 1.0F) * 255);
}

void apply_edit(const Edit& edit, Mover& mover) {
    mover.max_velocity *= edit.max_velocity;
    mover.time_gap *= edit.braking_span / edit.max_velocity;
    mover.stop_distance *= edit.stop_distance;
    mover.length = std::min(mover.length * edit.length, std::max(mover.length, kLargeBody.length));
    mover.acceleration *= edit.acceleration;
    mover.speed_offset += edit.speed_offset;
}

/// As `dress`, for a vehicle on the road. One that grows may now overlap others.
void dress_again(const Step& step, Mover& mover) {
    const float before = mover.length;
    dress(step, mover);
    if (mover.length > before) step.state.fleet.progress[mover.slot].unsettled = kUnsettled;
}

}  // namespace

void dress(const Step& step, Mover& mover) {
    const State& state = step.state;
    const Papers& papers = state.fleet.papers[mover.slot];
    const uint32_t id = state.fleet.progress[mover.slot].id;
    Random random(state.seed, "driver", id);
    if (papers.type == kNone) {
        dress_by_parameters(step.params, papers.kind, random, mover);
    } else {
        dress_by_type(state.setup.types[papers.type], random, mover);
    }
    if (step.params.model != FollowingModel::Krauss) mover.dawdle = 0;
    const auto edit = std::ranges::find(state.edits, id, &Edit::id);
    if (edit != state.edits.end()) apply_edit(*edit, mover);
    mover.set(Mover::Large, mover.length > kSmallBody.length || papers.width > kSmallBody.width);
}

VehicleAttributes attributes_of(const Mover& mover) {
    return {mover.max_velocity, mover.law().brake_distance, mover.stop_distance,
            mover.length,       mover.acceleration,         mover.speed_offset};
}

void edit_driver(const Step& step, Mover& mover, const VehicleAttributes& wanted) {
    const uint32_t id = step.state.fleet.progress[mover.slot].id;
    std::erase_if(step.state.edits, [&](const Edit& edit) { return edit.id == id; });
    Mover plain = mover;
    dress(step, plain);
    const VehicleAttributes base = attributes_of(plain);
    step.state.edits.push_back(
        {id, wanted.max_velocity / base.max_velocity,
         (wanted.brake_distance - wanted.stop_distance) / (base.brake_distance - base.stop_distance),
         wanted.stop_distance / base.stop_distance, wanted.length / base.length,
         wanted.acceleration / base.acceleration, wanted.speed_offset - base.speed_offset});
    dress_again(step, mover);
}

void follow_parameters(const Step& step) {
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
    if (std::ranges::equal(present, step.state.dressed_for)) return;
    step.state.dressed_for.assign(present.begin(), present.end());
    step.state.busy_roads.keep_if([&](uint32_t road, int /*thread*/) {
        for (const uint32_t lane : step.state.roads[road].lanes) {
            for (Mover& mover : step.state.lanes[lane].movers) dress_again(step, mover);
        }
        return true;
    });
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
        case VehicleKind::Emergency: return mask_of(VehicleClass::Emergency, VehicleClass::Passenger);
        case VehicleKind::Car: break;
    }
    return mask_of(params.length > kSmallBody.length ? VehicleClass::Truck : VehicleClass::Passenger);
}

}  // namespace throng::driving
