// Wrecks and knocks, and the emergency vehicles that are sent to them.
#include "traffic/drive/stages.hpp"

namespace throng::driving {
namespace {

constexpr float kSlideSeconds = 0.6F;
constexpr float kMostKnockOffset = 2.5F;  // m
constexpr float kMostKnockYaw = 0.5F;
constexpr double kStationDistance = 700;  // m from an accident at which help sets off
constexpr double kAtScene = 30;           // m

void send_help(const Step& step, const Mover& casualty, Accident& accident) {
    constexpr int kDraws = 4;
    const Region& region = region_for(step.state, access_of(step.params, VehicleKind::Emergency));
    const uint32_t lane = step.state.lane_of(casualty);
    Random random(step.state.seed, "station", accident.wreck);
    for (int draw = 0; draw < kDraws && accident.rescue == kNone; ++draw) {
        const uint32_t home =
            region.home_about(step.network.lanes[lane].path.origin, kStationDistance, random);
        if (home == kNone || step.layout.tracks[home].road == step.layout.tracks[lane].road) continue;
        accident.rescue = send_emergency(step, step.layout.tracks[home].road, step.layout.tracks[lane].road);
    }
}

/// Help has arrived when it is near the wreck, or at the end of the queue behind it.
bool help_has_come(const State& state, const Accident& accident, const Mover& casualty) {
    const Mover* help = state.with_id(accident.rescue);
    if (help == nullptr) return false;
    const std::vector<uint32_t>& route = state.fleet.routes[help->slot];
    const bool queues = help->stood > 1 && state.fleet.progress[help->slot].index + 2 >= route.size();
    return queues || glm::distance(body_of(state, *help).centre, body_of(state, casualty).centre) < kAtScene;
}

/// Returns whether the accident is over.
bool attend(const Step& step, const Accident& accident) {
    State& state = step.state;
    const Mover* casualty = state.with_id(accident.wreck);
    if (casualty != nullptr) {
        const bool due = step.tick.time >= accident.time + step.params.clear_after;
        if (!due && !help_has_come(state, accident, *casualty)) return false;
        take_off(state, casualty->slot);
        ++state.counters.towed;
    }
    const uint32_t help = accident.rescue == kNone ? kNone : state.fleet.slot_of[accident.rescue];
    if (help != kNone && state.fleet.progress[help].errand == Errand::Rescue)
        state.fleet.progress[help].errand = Errand::Trip;
    return true;
}

/// Returns whether the vehicle is back on its lane, or gone.
bool recover(const Step& step, Knock& knock) {
    Mover* mover = step.state.with_id(knock.id);
    if (mover == nullptr) return true;
    step.state.fleet.progress[mover->slot].unsettled = kUnsettled;
    knock.age += step.dt;
    if (knock.slid < 1) {
        knock.slid = std::min(1.0F, knock.slid + step.dt / kSlideSeconds);
        mover->keep_behind(mover->position, 0, Hold::Obstacle);
    }
    return knock.driven >= kRecoveryRun;
}

}  // namespace

void wreck(const Step& step, Mover& mover) {
    if (mover.is(Mover::Wreck)) return;
    State& state = step.state;
    release_claims(state, mover);
    mover.set(Mover::Wreck, true);
    mover.set(Mover::Siren | Mover::Braking | Mover::Gridlocked, false);
    mover.speed = 0;
    mover.hold = Hold::Wrecked;
    ++state.counters.accidents;
    state.crashes.push_back({body_of(state, mover).centre, step.tick.time, Source::Crash});
    Accident accident{step.tick.time, state.fleet.progress[mover.slot].id};
    if (step.params.send_emergency) send_help(step, mover, accident);
    state.accidents.push_back(accident);
}

void knock(const Step& step, Mover& mover, Point velocity) {
    constexpr float kSlidePerSpeed = 0.5F;  // m for each m/s
    constexpr float kYawPerSpeed = 0.08F;
    State& state = step.state;
    const uint32_t id = state.fleet.progress[mover.slot].id;
    if (std::ranges::count(state.knocks, id, &Knock::id) == 0 && !mover.is(Mover::Wreck)) {
        // A knock from behind still turns the vehicle a little, toward the side that it lies nearer to.
        const auto sideways =
            static_cast<float>(cross(direction<double>(body_of(state, mover).heading), velocity));
        const float push = std::copysign(
            std::max(std::abs(sideways), 0.2F * static_cast<float>(glm::length(velocity))), sideways);
        state.knocks.push_back({id, std::clamp(push * kSlidePerSpeed, -kMostKnockOffset, kMostKnockOffset),
                                std::clamp(push * kYawPerSpeed, -kMostKnockYaw, kMostKnockYaw)});
    }
    if (glm::length(velocity) >= step.params.wreck_speed) wreck(step, mover);
}

uint32_t send_emergency(const Step& step, uint32_t from_road, uint32_t to_road) {
    State& state = step.state;
    prepare_router(state);
    const uint32_t slot = enlist(step, Errand::Rescue, VehicleKind::Emergency);
    if (!route_through(step, slot, std::array{from_road, to_road}, state.scratch.front())) {
        dismiss(state, slot);
        return kNone;
    }
    state.waiting.insert(state.waiting.begin(), slot);
    state.sirens.push_back(state.fleet.progress[slot].id);
    return state.sirens.back();
}

void attend_accidents(const Step& step) {
    std::erase_if(step.state.accidents, [&](const Accident& accident) { return attend(step, accident); });
    std::vector<Knock>& knocks = step.state.knocks;
    for (size_t i = knocks.size(); i-- > 0;) {
        if (recover(step, knocks[i])) knocks.erase(knocks.begin() + i);
    }
}

void steer_back(const Step& step) {
    for (Knock& knock : step.state.knocks) {
        if (const Mover* mover = step.state.with_id(knock.id)) knock.driven += mover->speed * step.dt;
    }
}

}  // namespace throng::driving
