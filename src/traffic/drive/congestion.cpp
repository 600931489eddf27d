// What each road has carried lately, and the delay that routes therefore expect on it.
#include "traffic/drive/stages.hpp"

namespace throng::driving {
namespace {

constexpr double kDelayPeriod = 10;  // s
/// The share of its history that a road keeps from one period to the next.
constexpr float kFade = 0.75F;
constexpr float kLongestDelay = 900;  // s
constexpr size_t kRoadChunk = 8192;

}  // namespace

void update_delay(State& state, uint32_t road) {
    // A tenth of a vehicle at the limit is counted in, so that a road recovers once it is empty.
    constexpr float kPrior = 0.1F;
    const RoadState& it = state.roads[road];
    const RoadHistory& history = state.history[road];
    const Track& track = state.layout.tracks[it.lanes.first];
    const float empty = track.length / track.limit;
    const float taken =
        track.length * (history.seconds + kPrior * empty) / (history.metres + kPrior * track.length);
    const float planned =
        it.limit > 0 ? track.length / state.network().lanes[it.lanes.first].speed_limit : empty;
    state.delays[road] =
        std::clamp(taken - planned, 0.0F, kLongestDelay) + (it.closed || it.blocked ? kBarredDelay : 0);
}

void update_delays(const Step& step) {
    if (!step.every(kDelayPeriod)) return;
    State& state = step.state;
    parallel_each(state.roads.size(), kRoadChunk, [&](size_t road) {
        constexpr float kForgotten = 1e-3F;  // vehicle-seconds
        const RoadTotals& totals = state.roads[road].totals;
        RoadHistory& history = state.history[road];
        const auto seconds = static_cast<float>(totals.vehicle_seconds - history.counted.vehicle_seconds);
        if (seconds == 0 && history.seconds == 0) return;
        const auto metres = static_cast<float>(totals.vehicle_metres - history.counted.vehicle_metres);
        history = {totals, history.seconds * kFade + seconds, history.metres * kFade + metres};
        if (history.seconds < kForgotten) history = {totals};
        update_delay(state, road);
    });
}

RoadLoad load_on(const State& state, uint32_t road) {
    const RoadState& it = state.roads[road];
    const RoadHistory& history = state.history[road];
    const Track& track = state.layout.tracks[it.lanes.first];
    const auto seconds =
        static_cast<float>(history.seconds + it.totals.vehicle_seconds - history.counted.vehicle_seconds);
    const auto metres =
        static_cast<float>(history.metres + it.totals.vehicle_metres - history.counted.vehicle_metres);
    if (seconds < 1) return {.speed = track.limit};
    const auto window =
        static_cast<float>(std::min(state.steps * state.dt, kDelayPeriod / (1 - kFade) + kDelayPeriod / 2));
    const float speed = metres / seconds;
    return {1000 * seconds / window / (track.length * it.lanes.count), speed,
            3600 * metres / window / track.length, std::clamp(1 - speed / track.limit, 0.0F, 1.0F)};
}

bool jam_ahead(const State& state, uint32_t slot) {
    constexpr size_t kRoadsSeen = 12;
    constexpr float kUsual = 20;  // s that any junction may cost
    constexpr float kJam = 70;    // s more, in all; longer than a red light
    const std::span<const uint32_t> ahead =
        std::span(state.fleet.routes[slot]).subspan(state.fleet.progress[slot].index + 1);
    float lost = 0;
    for (const uint32_t road : ahead.first(std::min(ahead.size(), kRoadsSeen)))
        lost += std::max(0.0F, state.delays[road] - kUsual);
    return lost > kJam;
}

}  // namespace throng::driving
