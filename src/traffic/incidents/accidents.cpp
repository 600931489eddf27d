// Wrecks and knocks, and the emergency vehicles that are sent to them.
#include "traffic/junction/junction.hpp"
#include "traffic/poses.hpp"

namespace throng::driving {
namespace {

constexpr float kSlideSeconds = 0.6F;
constexpr float kMostKnockOffset = 2.5F;  // m
constexpr float kMostKnockYaw = 0.5F;
constexpr double kStationDistance = 700;  // m from an accident at which help sets off
constexpr double kAtScene = 30;           // m

void send_help(const Step& step, uint32_t lane, Accident& accident, State& state) {
    constexpr int kDraws = 4;
    const Region& region =
        region_for(step.network, state.navigation, access_of(step.params, VehicleKind::Emergency));
    const uint32_t road = step.layout.lanes[lane].road;
    Random random(step.seed, "station", accident.wreck);
    for (int draw = 0; draw < kDraws && accident.rescue == kNone; ++draw) {
        const uint32_t home =
            region.home_about(step.network.lanes[lane].path.origin, kStationDistance, random);
        if (home == kNone || step.layout.lanes[home].road == road) continue;
        accident.rescue = send_emergency(step, step.layout.lanes[home].road, road, state);
    }
}

/// Help has arrived when it is near the wreck, or at the end of the queue behind it.
bool help_has_come(const State& state, const Accident& accident, Slot casualty) {
    const Vehicles& vehicles = state.roads.vehicles;
    const Slot help = vehicles.with_id(accident.rescue);
    if (help == kNobody) return false;
    const bool queues = vehicles.stood[help] > 1 && vehicles.route(help).onward().size() <= 1;
    return queues || glm::distance(body_of(state, help).centre, body_of(state, casualty).centre) < kAtScene;
}

/// Returns whether the accident is over.
bool attend(const Step& step, const Accident& accident, State& state) {
    Vehicles& vehicles = state.roads.vehicles;
    if (const Slot casualty = vehicles.with_id(accident.wreck)) {
        const bool due = step.tick.time >= accident.time + step.params.clear_after;
        if (!due && !help_has_come(state, accident, casualty)) return false;
        remove_vehicle(step, state.demand, state.roads, casualty);
        ++state.incidents.towed;
    }
    const Slot help = accident.rescue == kNone ? kNobody : vehicles.slot_of[accident.rescue];
    if (help != kNobody && vehicles.trip(help).kind == TripKind::Rescue)
        vehicles.trip(help).kind = TripKind::Trip;
    return true;
}

/// Returns whether the vehicle is back on its lane, or gone.
bool recover(const Step& step, Vehicles& vehicles, Knock& knock) {
    const Slot slot = vehicles.with_id(knock.id);
    if (slot == kNobody) return true;
    vehicles[slot].unsettled = kUnsettled;
    knock.age += step.dt;
    knock.slid = std::min(1.0F, knock.slid + step.dt / kSlideSeconds);
    return knock.driven >= kRecoveryRun;
}

}  // namespace

void wreck(const Step& step, Slot slot, State& state) {
    Vehicles& vehicles = state.roads.vehicles;
    if (vehicles.is(slot, Flag::Wreck)) return;
    cancel_reservations(step, state.roads, slot);
    vehicles.set(slot, Flag::Wreck, true);
    vehicles.set(slot, Flag::Siren | Flag::Gridlocked, false);
    vehicles.speeds[slot] = 0;
    vehicles.statuses[slot] = static_cast<uint8_t>(Hold::Wrecked);
    ++state.incidents.wrecked;
    state.incidents.crashes.push_back({body_of(state, slot).centre, step.tick.time, Source::Crash});
    Accident accident{step.tick.time, vehicles.trip(slot).id};
    if (step.params.send_emergency) send_help(step, vehicles[slot].lane, accident, state);
    state.incidents.accidents.push_back(accident);
}

void knock(const Step& step, Slot slot, Point velocity, State& state) {
    constexpr float kSlidePerSpeed = 0.5F;  // m for each m/s
    constexpr float kYawPerSpeed = 0.08F;
    const uint32_t id = state.roads.vehicles.trip(slot).id;
    if (std::ranges::count(state.incidents.knocks, id, &Knock::id) == 0 &&
        !state.roads.vehicles.is(slot, Flag::Wreck)) {
        // A knock from behind still turns the vehicle a little, toward the side that it lies nearer to.
        const auto sideways =
            static_cast<float>(cross(direction<double>(body_of(state, slot).heading), velocity));
        const float push = std::copysign(
            std::max(std::abs(sideways), 0.2F * static_cast<float>(glm::length(velocity))), sideways);
        state.incidents.knocks.push_back(
            {id, std::clamp(push * kSlidePerSpeed, -kMostKnockOffset, kMostKnockOffset),
             std::clamp(push * kYawPerSpeed, -kMostKnockYaw, kMostKnockYaw)});
    }
    if (glm::length(velocity) >= step.params.wreck_speed) wreck(step, slot, state);
}

uint32_t send_emergency(const Step& step, uint32_t from_road, uint32_t to_road, State& state) {
    Vehicles& vehicles = state.roads.vehicles;
    prepare_router(step.network, state.navigation);
    const Slot slot = create_vehicle(step, state.demand, vehicles, TripKind::Rescue, VehicleKind::Emergency);
    if (!route_through(step, state.navigation, vehicles.route(slot), std::array{from_road, to_road},
                       state.scratches.front())) {
        uncreate_vehicle(state.demand, vehicles);
        return kNone;
    }
    draw_driver(step, {}, vehicles, slot);
    vehicles.own_timetable(slot);
    state.demand.waiting.insert(state.demand.waiting.begin(), slot);
    return state.incidents.sirens.emplace_back(vehicles.trip(slot).id);
}

void attend_accidents(const Step& step, State& state) {
    std::erase_if(state.incidents.accidents,
                  [&](const Accident& accident) { return attend(step, accident, state); });
    std::vector<Knock>& knocks = state.incidents.knocks;
    for (size_t i = knocks.size(); i-- > 0;) {
        if (recover(step, state.roads.vehicles, knocks[i])) knocks.erase(knocks.begin() + i);
    }
}

void steer_back(const Step& step, const Vehicles& vehicles, Incidents& incidents) {
    for (Knock& knock : incidents.knocks) {
        if (const Slot slot = vehicles.with_id(knock.id)) knock.driven += vehicles.speeds[slot] * step.dt;
    }
}

}  // namespace throng::driving
