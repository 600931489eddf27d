// What each road has carried lately, and the delay that routes therefore expect on it.
#include "core/parallel.hpp"
#include "traffic/routing/navigation.hpp"
#include "traffic/state/fetch.hpp"

namespace throng::driving {
namespace {

constexpr double kDelayPeriod = 10;  // s
/// The share of its history that a road keeps from one period to the next.
constexpr float kFade = 0.75F;
constexpr float kLongestDelay = 900;  // s
constexpr size_t kRoadChunk = 128;

/// What is not yet in the history, added to what is. Sums that are kept as differences may be off by
/// rounding.
RoadHistory brought_up_to(const RoadHistory& history, const RoadTotals& totals, float fade) {
    const auto since = [](double now, double before) {
        return static_cast<float>(std::max(0.0, now - before));
    };
    return {totals, history.seconds * fade + since(totals.vehicle_seconds, history.counted.vehicle_seconds),
            history.metres * fade + since(totals.vehicle_metres, history.counted.vehicle_metres)};
}

void update_history(const Step& step, const Roads& roads, Navigation& navigation, uint32_t road) {
    constexpr float kForgotten = 1e-3F;  // vehicle-seconds
    RoadHistory& history = navigation.history[road];
    const RoadHistory now = brought_up_to(history, totals_on(roads, step.layout.road_lanes[road]), kFade);
    if (now.seconds == 0 && history.seconds == 0) return;
    history = now.seconds < kForgotten ? RoadHistory{now.counted} : now;
    update_delay(step, navigation, road);
}

}  // namespace

void update_delay(const Step& step, Navigation& navigation, uint32_t road) {
    // A tenth of a vehicle at the limit is counted in, so that a road recovers once it is empty.
    constexpr float kPrior = 0.1F;
    const RoadCondition& condition = step.conditions.roads[road];
    const RoadHistory& history = navigation.history[road];
    const uint32_t kerb = step.layout.road_lanes[road].first;
    const LaneLayout& lane = step.layout.lanes[kerb];
    const float empty = lane.length / lane.limit;
    const float taken =
        lane.length * (history.seconds + kPrior * empty) / (history.metres + kPrior * lane.length);
    const float planned = condition.limit > 0 ? lane.length / step.network.lanes[kerb].speed_limit : empty;
    navigation.delays[road] = std::clamp(taken - planned, 0.0F, kLongestDelay) +
                              (condition.closed || condition.blocked ? kBarredDelay : 0);
}

void update_delays(const Step& step, const Roads& roads, Navigation& navigation, Layout& layout) {
    if (!step.every(kDelayPeriod)) return;
    parallel_chunks(navigation.history.size(), kRoadChunk, [&](Chunk chunk) {
        for (size_t road = chunk.begin; road < chunk.end; ++road) {
            for (const uint32_t lane : step.layout.road_lanes[road]) {
                for (const Slot end : {roads.lanes[lane].first, roads.lanes[lane].last})
                    fetch_at(end, roads.vehicles.records, roads.vehicles.odometers);
            }
        }
        for (size_t road = chunk.begin; road < chunk.end; ++road) {
            update_history(step, roads, navigation, road);
            update_queue(navigation, layout, road);
        }
    });
    double sum = 0;
    for (const float delay : navigation.delays) sum += delay < kBarredDelay ? delay : 0;
    navigation.mean_delay = static_cast<float>(sum / std::max<size_t>(navigation.delays.size(), 1));
}

void update_queue(const Navigation& navigation, Layout& layout, uint32_t road) {
    constexpr float kSpacing = 7.5F;  // m
    constexpr float kWindow = kDelayPeriod / (1 - kFade);
    const IndexRange lanes = layout.road_lanes[road];
    if (lanes.count == 1) return;
    // At its longest, the queue in one lane is about the mean of those in two.
    const RoadHistory& history = navigation.history[road];
    const float queueing = (history.seconds - history.metres / layout.lanes[lanes.first].limit) / kWindow;
    layout.set_queue(road, kSpacing * queueing);
}

RoadLoad load_on(const Layout& layout, const Roads& roads, const Navigation& navigation, uint32_t road) {
    const IndexRange lanes = layout.road_lanes[road];
    const LaneLayout& kerb = layout.lanes[lanes.first];
    const RoadHistory now = brought_up_to(navigation.history[road], totals_on(roads, lanes), 1);
    if (now.seconds < 1) return {.speed = kerb.limit};
    const auto window =
        static_cast<float>(std::min(roads.clock, kDelayPeriod / (1 - kFade) + kDelayPeriod / 2));
    const float speed = now.metres / now.seconds;
    return {1000 * now.seconds / window / (kerb.length * lanes.count), speed,
            3600 * now.metres / window / kerb.length, std::clamp(1 - speed / kerb.limit, 0.0F, 1.0F)};
}

bool jam_ahead(const Navigation& navigation, const Route& route) {
    constexpr size_t kRoadsSeen = 12;
    constexpr float kUsual = 20;  // s that any junction may cost, beyond what all roads do
    constexpr float kJam = 70;    // s more, in all; longer than a red light
    const std::span<const uint32_t> ahead = route.onward();
    float lost = 0;
    for (const uint32_t road : ahead.first(std::min(ahead.size(), kRoadsSeen)))
        lost += std::max(0.0F, navigation.delays[road] - navigation.mean_delay - kUsual);
    return lost > kJam;
}

}  // namespace throng::driving
