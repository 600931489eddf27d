// A long vehicle lies along the chord of its way, so in a tight turn its middle passes over the pavement. It
// waits while a walker is there, and the walkers are told what ground to clear.
#include "core/parallel.hpp"
#include "traffic/poses.hpp"

namespace throng::driving {
namespace {

// In metres.
constexpr float kSweepStep = 1;
/// Beyond its braking distance: a whole turn, so that walkers leave it at once and not bit by bit.
constexpr float kSweepAhead = 16;
constexpr float kLongestSweep = 60;
constexpr double kSweepMargin = 0.08;
constexpr double kWalkersInSight = 1.5;

/// rad: a way that turns by no more than this keeps the body over its lane.
constexpr float kSlightBend = 0.04F;
/// m: so does one whose arc stands no further off the body's middle, unless the lane is narrow.
constexpr float kSlightSag = 0.15F;
/// m that one who stands for another reason than walkers must find clear, to set off.
constexpr float kSettingOff = 2;
/// Every so many places of a sweep are looked at first. No part of the body swings this many times as far as
/// its front.
constexpr int kPlacesPerGlance = 5;
constexpr double kMostSwing = 1.3;
constexpr float kCreeping = 4;  // m/s
/// s between two looks at a vehicle that is near no walker. Neither gets far into kWalkersInSight in that
/// time.
constexpr float kScreeningPeriod = 0.12F;
constexpr size_t kSweepChunk = 1024;

/// Whether the curvatures alone show that the body stays over the asphalt for the next `reach` metres.
bool keeps_to_lanes(const Layout& layout, const Roads& roads, Slot slot, float reach) {
    const Vehicles& vehicles = roads.vehicles;
    const Vehicle& vehicle = vehicles[slot];
    const LaneLayout& lane = layout.lanes[vehicle.lane];
    if (lane.narrow || vehicle.unsettled != 0 ||
        (!roads.aside.empty() && aside_of(roads, vehicles.trip(slot).id) != nullptr))
        return false;
    uint8_t curvature = lane.curvature;
    if (vehicles.is(slot, Flag::InJunction))
        curvature = std::max(curvature, layout.connectors[vehicle.via].curvature);
    const float over_line = vehicles.position(slot) + reach - lane.length;
    if (vehicle.movement != kNone && over_line > 0) {
        const Connector& onward = layout.connectors[vehicle.movement];
        const LaneLayout& next = layout.lanes[onward.to];
        if (!onward.gentle || over_line > onward.length + next.length) return false;
        curvature = std::max({curvature, onward.curvature, next.curvature});
    }
    return vehicle.length * vehicle.length / 8 * kCurvatureUnit * curvature <= kSlightSag;
}

bool bends_within(const State& state, Slot slot, float reach) {
    const float heading = body_of(state, slot).heading;
    return std::ranges::any_of(std::array{1.0F, 0.6F, 0.25F}, [&](float share) {
        return std::abs(wrap_signed(body_of(state, slot, -share * reach).heading - heading)) > kSlightBend;
    });
}

/// A small vehicle keeps to the asphalt, but one that creeps round a corner can still reach into a crossing
/// that it has left.
void note_creeping(const State& state, Slot slot, const WalkerProbe& is_anyone_at, Sweeps& found) {
    const Body body = body_of(state, slot);
    if (is_anyone_at(body, kWalkersInSight)) found.turning.push_back(body.id);
}

void sweep(const Step& step, const State& state, Slot slot, const WalkerProbe& is_anyone_at, Sweeps& found) {
    const Vehicles& vehicles = state.roads.vehicles;
    const float speed = vehicles.speeds[slot];
    float reach =
        std::min(kSweepAhead + speed * (step.dt + speed / (2 * vehicles.decelerations[slot])), kLongestSweep);
    if (keeps_to_lanes(step.layout, state.roads, slot, reach) || !bends_within(state, slot, reach)) return;
    // One that stands for another reason claims no ground.
    const bool claims = !vehicles.stands(slot) || vehicles.hold(slot) == Hold::Walkers;
    if (!claims)
        reach = std::min(kSettingOff + vehicles.accelerations[slot] * step.dt * step.dt, kLongestSweep);

    const double sight = kWalkersInSight + 2 * step.dt;
    const int places = static_cast<int>(reach / kSweepStep) + 1;
    std::array<std::optional<Body>, static_cast<size_t>(kLongestSweep / kSweepStep) + 1> bodies;
    const auto body_at = [&](int place) {
        std::optional<Body>& body = bodies[place];
        if (!body) body = body_of(state, slot, -static_cast<float>(place) * kSweepStep);
        return *body;
    };
    bool is_anyone_near = false;
    bool is_held = false;
    for (int first = 0; first < places && !is_held; first += kPlacesPerGlance) {
        const int half = kPlacesPerGlance / 2;
        const Body middle = body_at(std::min(first + half, places - 1));
        if (!is_anyone_at(middle, (is_anyone_near ? kSweepMargin : sight) + half * kSweepStep * kMostSwing))
            continue;
        for (int place = first; place < std::min(first + kPlacesPerGlance, places) && !is_held; ++place) {
            const Body body = body_at(place);
            is_anyone_near = is_anyone_near || is_anyone_at(body, sight);
            is_held = is_anyone_near && is_anyone_at(body, kSweepMargin);
            const float run = static_cast<float>(std::max(place - 1, 0)) * kSweepStep;
            if (is_held) found.barriers.push_back({slot, vehicles.odometers[slot] + run, 0, Hold::Walkers});
        }
    }
    if (!is_anyone_near) return;
    found.turning.push_back(vehicles.trip(slot).id);
    for (int place = 0; claims && place < places; ++place) found.ground.push_back(body_at(place));
}

}  // namespace

/// Those that were near a walker in the last step are looked at in each, and the others in turns.
void find_sweeps(const Step& step, const WalkerProbe& is_anyone_at, State& state) {
    const Vehicles& vehicles = state.roads.vehicles;
    std::vector<Slot> watched;
    watched.reserve(state.incidents.sweeps.turning.size());
    for (const uint32_t id : state.incidents.sweeps.turning) watched.push_back(vehicles.with_id(id));
    std::ranges::sort(watched);
    Sweeps& all = state.incidents.sweeps;
    all.turning.clear();
    all.ground.clear();
    all.barriers.clear();
    if (!is_anyone_at) return;
    const auto turns = static_cast<size_t>(std::max(1.0F, kScreeningPeriod / step.dt + 0.5F));
    std::vector<Sweeps> parts(chunk_count(vehicles.used, kSweepChunk));
    parallel_chunks(vehicles.used, kSweepChunk, [&](Chunk chunk) {
        const auto look_at = [&](Slot slot) {
            if (vehicles.is(slot, Flag::Absent)) return;
            if (vehicles.is(slot, Flag::Large)) {
                sweep(step, state, slot, is_anyone_at, parts[chunk.index]);
            } else if (vehicles.is(slot, Flag::InJunction) && vehicles.speeds[slot] < kCreeping) {
                note_creeping(state, slot, is_anyone_at, parts[chunk.index]);
            }
        };
        if ((chunk.index + step.index) % turns == 0) {
            for (auto slot = static_cast<Slot>(chunk.begin); slot < chunk.end; ++slot) look_at(slot);
        } else {
            std::for_each(std::ranges::lower_bound(watched, chunk.begin),
                          std::ranges::lower_bound(watched, chunk.end), look_at);
        }
    });
    for (const Sweeps& part : parts) {
        all.turning.insert(all.turning.end(), part.turning.begin(), part.turning.end());
        all.ground.insert(all.ground.end(), part.ground.begin(), part.ground.end());
        all.barriers.insert(all.barriers.end(), part.barriers.begin(), part.barriers.end());
    }
}

}  // namespace throng::driving
