#include "traffic/control/crossings.hpp"

#include "core/parallel.hpp"
#include "core/random.hpp"
#include "traffic/follow/lanes.hpp"
#include "traffic/state/fetch.hpp"

namespace throng::driving {
namespace {

/// s of waiting after which neither turning vehicles nor a queue over the crossing take the walkers' turn.
constexpr float kWalkersPatience = 120;
/// Once a vehicle has stood on a crossing for this long, others no longer wait for walkers who cannot cross.
constexpr float kStuckSeconds = 30;
constexpr size_t kCrossingChunk = 1024;

template <class Test>
bool any_on(const Roads& roads, uint32_t lane, const Test& test) {
    for (Slot slot = roads.lanes[lane].first; slot != kNobody; slot = roads.vehicles[slot].follower) {
        if (test(slot)) return true;
    }
    return false;
}

/// Whether a vehicle that has stood for at least so long is on the span, or too near it to stop. One that has
/// been let into a junction goes on, unless it would stand in nobody's way there.
bool is_driven_over(const Step& step, const Roads& roads, const CrossingSpan& span, float stood) {
    const Vehicles& vehicles = roads.vehicles;
    const auto can_stop = [&](Slot slot, float front) {
        return vehicles.can_stop_within(slot, span.stretch.begin - front - 0.01F,
                                        vehicles.decelerations[slot]);
    };
    if (span.lane == kNone) {
        const Connector& connector = step.layout.connectors[span.movement];
        const uint32_t cluster = step.layout.lanes[connector.from].cluster;
        return std::ranges::any_of(roads.clusters[cluster].reservations, [&](const Reservation& it) {
            return it.movement == span.movement && it.reaches(span.stretch) &&
                   it.rear(vehicles) < span.stretch.end && vehicles.stood[it.slot] >= stood &&
                   !(connector.plain && can_stop(it.slot, it.front(vehicles)));
        });
    }
    const auto is_too_near = [&](const Neighbour& it) {
        return it.slot != kNobody && it.rear < span.stretch.end && vehicles.stood[it.slot] >= stood &&
               !can_stop(it.slot, it.front);
    };
    return is_too_near(nearest_entering(step.layout, roads, span.lane)) ||
           is_too_near(nearest_ahead(step.layout, roads, span.lane, kNobody, span.stretch.begin)) ||
           any_on(roads, span.lane, [&](Slot slot) { return is_too_near(neighbour_of(vehicles, slot)); });
}

/// Whether `test(slot, distance)` holds for any vehicle that has the span ahead of it. For a span in a
/// junction, one that is not yet inside has the distance to its stop line.
template <class Test>
bool any_before(const Step& step, const Roads& roads, const CrossingSpan& span, const Test& test) {
    const Vehicles& vehicles = roads.vehicles;
    if (span.lane != kNone) {
        return any_on(roads, span.lane, [&](Slot slot) {
            const float distance = span.stretch.begin - vehicles.position(slot);
            return distance > 0 && test(slot, distance);
        });
    }
    const uint32_t from = step.layout.connectors[span.movement].from;
    const LaneLayout& lane = step.layout.lanes[from];
    const auto is_outside = [&](Slot slot) {
        return vehicles[slot].movement == span.movement && test(slot, lane.length - vehicles.position(slot));
    };
    const auto is_inside = [&](const Reservation& it) {
        if (it.movement != span.movement) return false;
        const float front = it.front(vehicles);
        return front > 0 && front < span.stretch.begin && test(it.slot, span.stretch.begin - front);
    };
    return any_on(roads, from, is_outside) ||
           std::ranges::any_of(roads.clusters[lane.cluster].reservations, is_inside);
}

bool has_vehicle_near(const Step& step, const Roads& roads, const CrossingSpan& span) {
    constexpr float kGap = 5;    // s
    constexpr float kNear = 10;  // m
    return any_before(step, roads, span, [&](Slot slot, float distance) {
        return distance < kNear + kGap * roads.vehicles.speeds[slot];
    });
}

/// A second of open crossing pays off many of waiting, but a moment of it, which lets only the first few
/// across, does not pay off them all.
float waited_after(float waited, bool open, float dt) {
    constexpr float kPayOff = 20;
    return std::clamp(waited + (open ? -kPayOff * dt : dt), 0.0F, 2 * kWalkersPatience);
}

/// A vehicle that turns over the walkers' green. Those at the kerb have gone first; later ones wait for it.
/// If that took a whole green, all wait in the next. It must have stood for `longer_than` seconds too.
bool has_vehicle_waiting(const Step& step, const Roads& roads, const CrossingSpan& span, float longer_than) {
    constexpr float kCourtesy = 5;      // s
    constexpr float kMissedGreen = 65;  // s
    const Vehicles& vehicles = roads.vehicles;
    return span.movement != kNone && any_before(step, roads, span, [&](Slot slot, float /*distance*/) {
               const Hold hold = vehicles.hold(slot);
               const bool on_green = hold == Hold::Walkers || hold == Hold::CrossingTraffic;
               return (on_green || hold == Hold::Light) &&
                      vehicles.stood[slot] > std::max(on_green ? kCourtesy : kMissedGreen, longer_than);
           });
}

/// Without a light: a vehicle that the walkers have kept through its own part of a whole cycle.
bool has_vehicle_starving(const Step& step, const Roads& roads, const CrossingSpan& span, float longer_than) {
    constexpr float kMissedTurn = 35;  // s
    const Vehicles& vehicles = roads.vehicles;
    return any_before(step, roads, span, [&](Slot slot, float /*distance*/) {
        const Hold hold = vehicles.hold(slot);
        return vehicles.stood[slot] > std::max(kMissedTurn, longer_than) &&
               (hold == Hold::Walkers || hold == Hold::CrossingTraffic);
    });
}

/// Without a light, walkers cross in gaps, and have the right of way for a part of every cycle. All crossings
/// of a junction share that part, so that a vehicle finds both of its own free at once.
bool is_walkers_turn(const Step& step, const Roads& roads, uint32_t index, Aspect aspect, float waited,
                     std::span<const CrossingSpan> spans) {
    constexpr double kCycle = 40;  // s
    const Crossing& crossing = step.network.crossings[index];
    const auto on_any_span = [&](const auto& holds, auto... more) {
        return std::ranges::any_of(
            spans, [&](const CrossingSpan& span) { return holds(step, roads, span, more...); });
    };
    // Once the walkers are out of patience, whoever has waited longer goes.
    const float overdue = waited > kWalkersPatience ? waited : 0;
    if (aspect != Aspect::Permissive)
        return aspect == Aspect::Green && !on_any_span(has_vehicle_waiting, overdue);
    const double phase =
        Random(0, "crossing", crossing.junction != kNone ? crossing.junction : index).uniform(0, kCycle);
    const bool is_their_part =
        std::fmod(std::abs(step.tick.time) + phase, kCycle) < (crossing.marked ? 16 : 6);
    return is_their_part || overdue > 0 ? !on_any_span(has_vehicle_starving, overdue)
                                        : !on_any_span(has_vehicle_near);
}

std::span<const CrossingSpan> spans_of(const RoadNetwork& network, uint32_t crossing) {
    const IndexRange range = network.crossings[crossing].spans;
    return std::span(network.crossing_spans).subspan(range.first, range.count);
}

void fetch_lights(const RoadNetwork& network, const Signals& signals, std::span<const uint32_t> batch) {
    for (const uint32_t index : batch) fetch_at(index, network.crossings);
    for (const uint32_t index : batch) {
        fetch_lines<2>(spans_of(network, index).data());
        fetch_at(network.crossings[index].junction, signals.set_of);
    }
    std::array<uint32_t, kCrossingChunk> sets;
    size_t count = 0;
    for (const uint32_t index : batch) {
        const uint32_t junction = network.crossings[index].junction;
        sets[count] = junction == kNone ? kNone : signals.set_of[junction];
        count += one_if(sets[count] != kNone);
    }
    const std::span lit(sets.data(), count);
    for (const uint32_t set : lit) fetch_at(set, signals.sets, signals.clocks);
    for (const uint32_t set : lit) fetch_lines<1>(signals.sets[set].plan);
    for (const uint32_t set : lit) fetch_at(signals.clocks[set].phase, signals.sets[set].plan->phases);
    for (const uint32_t set : lit)
        fetch_lines<1>(signals.clocks[set].aspects_in(*signals.sets[set].plan).data());
}

/// Each crossing leads by its spans to lanes and their vehicles. See fetch.hpp.
void fetch_vehicles(const Step& step, const Roads& roads, std::span<const uint32_t> batch) {
    const RoadNetwork& network = step.network;
    const auto for_each_span = [&](const auto& fetch) {
        for (const uint32_t index : batch) std::ranges::for_each(spans_of(network, index), fetch);
    };
    const auto lane_of = [&](const CrossingSpan& span) {
        return span.lane != kNone ? span.lane : step.layout.connectors[span.movement].from;
    };
    for_each_span([&](const CrossingSpan& span) { fetch_at(span.movement, step.layout.connectors); });
    for_each_span([&](const CrossingSpan& span) { fetch_at(lane_of(span), step.layout.lanes, roads.lanes); });
    for_each_span([&](const CrossingSpan& span) {
        fetch_at(step.layout.lanes[lane_of(span)].cluster, roads.clusters);
        const Vehicles& vehicles = roads.vehicles;
        fetch_at(roads.lanes[lane_of(span)].first, vehicles.records, vehicles.odometers, vehicles.speeds,
                 vehicles.statuses);
    });
    for_each_span([&](const CrossingSpan& span) {
        fetch_lines<2>(roads.clusters[step.layout.lanes[lane_of(span)].cluster].reservations.data());
    });
}

void share_crossing(const Step& step, const Roads& roads, uint32_t index, uint8_t use, Aspect aspect,
                    Crossings& crossings, std::vector<Blockage>& blockages) {
    const std::span<const CrossingSpan> spans = spans_of(step.network, index);
    float& waited = crossings.walkers_waited[index];
    const bool their_turn = is_walkers_turn(step, roads, index, aspect, waited, spans);
    const auto is_taken = [&](float stood) {
        return std::ranges::any_of(
            spans, [&](const CrossingSpan& span) { return is_driven_over(step, roads, span, stood); });
    };
    const bool open = their_turn && !is_taken(0);
    const bool in_use = open || (use & kCrossingOccupied) != 0;
    crossings.open[index] = open ? 1 : 0;
    waited = waited_after(waited, open, step.dt);
    // One who is stuck on the crossing may be waiting, by way of others, for those who would be held here.
    if (!in_use && (!their_turn || is_taken(kStuckSeconds))) return;
    for (const CrossingSpan& span : spans) {
        blockages.push_back(
            {.segment = span.lane != kNone ? span.lane : segment_of(step.layout, span.movement),
             .stretch = span.stretch,
             .hold = Hold::Walkers,
             .polite = !in_use});
    }
}

}  // namespace

void share_crossings(const Step& step, const Roads& roads, const Signals& signals,
                     std::span<const uint8_t> uses, Crossings& crossings, std::vector<Blockage>& blockages) {
    crossings.open.assign(uses.size(), 0);
    crossings.walkers_waited.resize(uses.size());
    if (uses.empty()) return;
    std::vector<std::vector<Blockage>> parts(chunk_count(uses.size(), kCrossingChunk));
    parallel_chunks(uses.size(), kCrossingChunk, [&](Chunk chunk) {
        std::array<uint32_t, kCrossingChunk> used;
        size_t count = 0;
        for (size_t index = chunk.begin; index < chunk.end; ++index) {
            used[count] = static_cast<uint32_t>(index);
            count += one_if(uses[index] != 0);
        }
        const std::span batch(used.data(), count);
        fetch_lights(step.network, signals, batch);
        std::array<Aspect, kCrossingChunk> aspects;
        std::array<uint32_t, kCrossingChunk> contested;  // at red, no vehicle is looked at
        size_t contested_count = 0;
        for (size_t n = 0; n < count; ++n) {
            aspects[n] = aspect_for_walkers(step.network, step.layout, signals, batch[n]);
            contested[contested_count] = batch[n];
            contested_count += one_if(aspects[n] != Aspect::Red);
        }
        fetch_vehicles(step, roads, std::span(contested).first(contested_count));
        for (size_t n = 0; n < count; ++n)
            share_crossing(step, roads, batch[n], uses[batch[n]], aspects[n], crossings, parts[chunk.index]);
    });
    append_parts(blockages, parts);
}

}  // namespace throng::driving
