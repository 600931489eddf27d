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
constexpr size_t kSweepChunk = 1024;

bool bends_within(const State& state, Slot slot, float reach) {
    const float heading = body_of(state, slot).heading;
    return std::ranges::any_of(std::array{0.25F, 0.6F, 1.0F}, [&](float share) {
        return std::abs(wrap_signed(body_of(state, slot, -share * reach).heading - heading)) > kSlightBend;
    });
}

/// A small vehicle keeps to the asphalt, but one that creeps round a corner can still reach into a crossing
/// that it has left.
void note_creeping(const State& state, Slot slot, const WalkerProbe& is_anyone_at, Sweeps& found) {
    constexpr float kCreeping = 4;  // m/s
    const Vehicles& vehicles = state.roads.vehicles;
    if (vehicles.is(slot, Flag::InJunction) && vehicles.speeds[slot] < kCreeping &&
        is_anyone_at(body_of(state, slot), kWalkersInSight))
        found.turning.push_back(vehicles.trip(slot).id);
}

void sweep(const Step& step, const State& state, Slot slot, const WalkerProbe& is_anyone_at, Sweeps& found) {
    const Vehicles& vehicles = state.roads.vehicles;
    const float speed = vehicles.speeds[slot];
    const float reach =
        std::min(kSweepAhead + speed * (step.dt + speed / (2 * vehicles.decelerations[slot])), kLongestSweep);
    if (!bends_within(state, slot, reach)) return;

    const size_t first = found.ground.size();
    bool is_anyone_near = false;
    bool is_held = false;
    for (int n = 0; static_cast<float>(n) * kSweepStep <= reach; ++n) {
        const float ahead = static_cast<float>(n) * kSweepStep;
        const Body& body = found.ground.emplace_back(body_of(state, slot, -ahead));
        is_anyone_near = is_anyone_near || is_anyone_at(body, kWalkersInSight + 2 * step.dt);
        if (is_held || !is_anyone_near || !is_anyone_at(body, kSweepMargin)) continue;
        is_held = true;
        found.barriers.push_back(
            {slot, vehicles.odometers[slot] + std::max(ahead - kSweepStep, 0.0F), 0, Hold::Walkers});
    }
    if (is_anyone_near) found.turning.push_back(vehicles.trip(slot).id);
    // One that stands for another reason claims no ground.
    if (!is_anyone_near || (vehicles.stands(slot) && vehicles.hold(slot) != Hold::Walkers))
        found.ground.resize(first);
}

}  // namespace

void find_sweeps(const Step& step, const WalkerProbe& is_anyone_at, State& state) {
    Sweeps& all = state.incidents.sweeps = {};
    if (!is_anyone_at) return;
    const Vehicles& vehicles = state.roads.vehicles;
    std::vector<Sweeps> parts(chunk_count(vehicles.used, kSweepChunk));
    parallel_each(vehicles.used, kSweepChunk, [&](size_t index) {
        const auto slot = static_cast<Slot>(index);
        if (slot == kNobody || vehicles.is(slot, Flag::Absent)) return;
        if (vehicles.is(slot, Flag::Large)) {
            sweep(step, state, slot, is_anyone_at, parts[index / kSweepChunk]);
        } else {
            note_creeping(state, slot, is_anyone_at, parts[index / kSweepChunk]);
        }
    });
    for (const Sweeps& part : parts) {
        all.turning.insert(all.turning.end(), part.turning.begin(), part.turning.end());
        all.ground.insert(all.ground.end(), part.ground.begin(), part.ground.end());
        all.barriers.insert(all.barriers.end(), part.barriers.begin(), part.barriers.end());
    }
}

}  // namespace throng::driving
