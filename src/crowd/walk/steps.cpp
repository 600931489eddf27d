// The stages of the walkers' step.
#include <fmt/core.h>

#include <atomic>
#include <utility>

#include "crowd/walk/state.hpp"
#include "crowd/walk/turns.hpp"

namespace throng {

using namespace crowd;

namespace {

/// How often a second the detours are renewed.
constexpr float kReroutesPerSecond = 2;

/// m/s from which a body from outside is dodged, and the s of its way that walkers clear.
constexpr float kThreateningSpeed = 1;
constexpr float kWarningSeconds = 2;
/// m/s²: how gently a jaywalker expects a vehicle to brake.
constexpr float kGentleBraking = 1.5F;
/// m: how far from a hazard or a vehicle a walker may need to know of it, beyond its step.
constexpr double kHazardReach = 1.5;

/// m that walkers keep from the side of a vehicle that turns.
constexpr float kTurningBerth = 0.15F;

/// A walker is stuck if it has not got this far in this time.
constexpr double kStuckDistance = 0.3;  // m
constexpr double kStuckSeconds = 60;
/// With this many others this near, it may just be at the back of a long queue.
constexpr size_t kQueueNeighbours = 4;
constexpr double kQueueReach = 1.5;  // m

Outlook walkers_outlook(const World& world, const WalkerParams& params, const Population& population,
                        const Floors* floors, double dt, bool haste) {
    const Point extent = population.frame.extent();
    double step = params.speed * population.fastest * (haste ? kHurryHaste : 1) * dt;
    if (floors) step = std::min(step, floors->longest_step(params.radius));
    const auto longest_step = static_cast<float>(std::min(step, std::max(extent.x, extent.y) / 2));
    return {world.obstacles.revision(), params.radius, std::max(kWallSight, longest_step), longest_step};
}

/// How far away another walker can matter.
double walkers_range(const WalkerParams& params, const Population& population, const Outlook& outlook) {
    const float beyond_touching = std::max(2 * outlook.longest_step, params.personal_space);
    return std::max(params.sight, 2 * params.radius + beyond_touching + population.frame.skin());
}

/// With the ground that it covers in its next `metres`.
Body stretched(Body body, float metres) {
    body.centre += direction<double>(body.heading) * (metres / 2.0);
    body.length += std::abs(metres);
    return body;
}

/// A walker's kAnchor is a place that repeats every 800 m.
constexpr double kAnchorUnit = 0.05;  // m
constexpr BitField kAnchorX{0, 0x3fff};
constexpr BitField kAnchorY{14, 0x3fff};
constexpr BitField kAnchored{28, 1};

/// Moves the anchor to `p`, and returns whether it was near there.
bool has_stayed(int32_t& anchor, Point p) {
    const Spot spot(p / kAnchorUnit);
    const auto shift = [&](BitField field, int32_t now) {
        const int32_t half = field.most / 2;
        const int32_t moved = ((now - field.of(anchor) + half) & field.most) - half;
        field.set(anchor, now & field.most);
        return moved * kAnchorUnit;
    };
    const bool was_anchored = kAnchored.of(anchor) != 0;
    kAnchored.set(anchor, 1);
    return std::hypot(shift(kAnchorX, spot.x), shift(kAnchorY, spot.y)) < kStuckDistance && was_anchored;
}

}  // namespace

void Walkers::State::step(const World& world, const WalkerParams& params, const Tick& tick,
                          const WalkerInputs& inputs, StageTimes& times) {
    ++steps;
    trips.clear();
    trip_details.clear();
    jaywalkers.clear();
    gauges.begin_step(tick.dt);
    if (!keeper.empty())
        times.run("walkers.route", [&] { keeper.follow_obstacles(world, params, tick.dt, warnings); });
    if (auto refusal = follow_count(world, params, tick.seed)) warnings.push_back(std::move(*refusal));
    if (!released.empty()) times.run("walkers.release", [&] { release(world, params, tick); });

    // The traffic has yet to learn of the first walkers, so they wait for a step.
    const bool announced = !crossing_use.empty();
    crossing_use.assign(population.now.count > 0 ? crossing_count() : 0, 0);
    if (population.now.count == 0) {
        clock += tick.dt;
        return;
    }
    if (inputs.open_crossings.empty()) crossings_alike.assign(crossing_use.size(), announced ? 1 : 0);

    if (params.hurry && !inputs.hearings.empty())
        times.run("walkers.hear", [&] { hear(params, tick, inputs.hearings); });
    if (!keeper.empty() && ticks_between(clock, clock + tick.dt, kReroutesPerSecond) > 0)
        times.run("walkers.route",
                  [&] { reroute(params, std::max<double>(tick.dt, 1 / kReroutesPerSecond)); });
    find_hazards(params, tick, inputs);
    renew(outlook, walkers_outlook(world, params, population, floors(), tick.dt, clock < hurry_until),
          population);
    const double range = walkers_range(params, population, outlook);
    if (range != population.range) times.run("walkers.sort", [&] { population.sort(range); });
    Effort effort;
    times.run("walkers.move", [&] {
        checker.note_step(world, population, {"walker", params.radius, true, true});
        find_solids(params, inputs);
        const Surroundings around{
            world,    population.frame, outlook, solids.table.empty() ? nullptr : &solids.table,
            floors(), levels(),         true};
        effort = walk({{population, around, tick},
                       params,
                       itineraries,
                       keeper,
                       gauges,
                       streets(),
                       town(),
                       legs,
                       inputs.open_crossings.empty() ? crossings_alike : inputs.open_crossings,
                       hazards.table.empty() ? nullptr : &hazards.table,
                       traffic.table,
                       clock});
    });
    times.run("walkers.sort", [&] { population.keep_sorted(effort); });
    const bool searches = steps == 1 || ticks_between(clock, clock + tick.dt, 1 / kStuckSeconds) > 0;
    clock += tick.dt;
    if (searches && params.speed > 0 && (!released.empty() || !keeper.empty())) report_stuck();
}

/// How many more a source should have sent by that time.
uint64_t Walkers::State::owed(size_t index, double time) const {
    const Crowd& source = itineraries.setup.crowds[index];
    const double open_for = time - source.delay.min;
    if (source.rate <= 0 || open_for < 0) return 0;
    const auto due = static_cast<uint64_t>(open_for * source.rate) + 1;
    const uint64_t limited = source.count > 0 ? std::min<uint64_t>(due, source.count) : due;
    return limited - std::min(limited, released[index]);
}

void Walkers::State::release(const World& world, const WalkerParams& params, const Tick& tick) {
    waiting = 0;
    WalkerPlacer sources = placer(world, params, tick.seed);
    for (size_t index = 0; index < released.size(); ++index) {
        const uint64_t count = owed(index, clock + tick.dt * kClockTolerance);
        const size_t sent = count > 0 ? sources.release(index, count, tick.step) : 0;
        released[index] += sent;
        waiting += count - sent;
    }
    sources.finish();
}

void Walkers::State::hear(const WalkerParams& params, const Tick& tick, std::span<const Hearing> hearings) {
    const auto is_alarming = [&](const Hearing& heard) {
        return heard.source == Source::Crash && heard.intensity >= params.hurry_threshold;
    };
    if (std::ranges::none_of(hearings, is_alarming)) return;
    hurry_until = std::max(hurry_until, clock + params.hurry_seconds + tick.dt);
    startler.startle(population, hearings, is_alarming, params.hurry_seconds, [&](size_t i, Vec2 away) {
        kAway.set(population.now.extra[kPlan][i], bearing_of(away));
        int32_t& link = population.now.extra[kLink][i];
        const std::optional<WayLink> way = link_of(i);
        if (way && way->crossing == kNone && glm::dot(way->along, away) < 0)
            link = static_cast<int32_t>(town()->ways.reverse_of(link));
    });
}

void Walkers::State::reroute(const WalkerParams& params, double seconds) {
    const Agents& agents = population.now;
    occupants.resize(agents.count);
    parallel_each(agents.count, kAgentChunk, [&](size_t i) {
        Occupant& it = occupants[i] = {.at = population.position(i), .level = level_of(i)};
        it.wish = wish_in(agents.extra[kFacing][i]);
        const double alone =
            params.speed * unpacked(agents.traits[i]).speed * stair_pace(floors(), it.at, it.level, it.wish);
        it.stands = alone == 0 || is_lingering(i);
        if (!it.stands) it.pace = agents.velocity(i) / static_cast<float>(alone);
        if (kAtKerb.of(plan_of(i))) it.pace = {1, 0};  // that is no queue: all go when the crossing opens
        if (kHasGoal.of(plan_of(i))) it.field = keeper.stage(agents.extra[kStage][i]).destination;
    });
    if (keeper.field_count() > 1) take_turns(population, occupants, clock);
    keeper.follow_crowds(occupants, clock, seconds);
}

void Walkers::State::find_hazards(const WalkerParams& params, const Tick& tick, const WalkerInputs& inputs) {
    hazards.list.assign(inputs.sweeps.begin(), inputs.sweeps.end());
    for (Body& sweep : hazards.list) sweep.speed = 0;
    for (const Body& body : inputs.bodies) {
        // The player on foot is no larger than a walker, and no danger.
        if (std::abs(body.speed) < kThreateningSpeed || body.length < 1) continue;
        hazards.list.push_back(stretched(body, body.speed * kWarningSeconds));
        hurry_until = std::max(hurry_until, clock + kWarningSeconds + tick.dt);
    }
    hazards.table.fill(hazards.list, params.radius + kHazardReach + outlook.longest_step);
}

void Walkers::State::find_solids(const WalkerParams& params, const WalkerInputs& inputs) {
    solids.list.assign(inputs.bodies.begin(), inputs.bodies.end());
    for (const Body& vehicle : inputs.turning) solids.list.emplace_back(vehicle).width += 2 * kTurningBerth;
    traffic.list.clear();
    const double reach = std::max<double>(params.radius + outlook.reach, kBodyForesight);
    for (const Body& vehicle : inputs.vehicles) {
        bool is_met = false;
        population.for_each_near(vehicle.centre, (vehicle.length + vehicle.width) / 2 + reach,
                                 [&](size_t i, Point /*offset*/) {
                                     is_met = is_met || kJaywalks.of(population.now.extra[kStreet][i]);
                                 });
        if (is_met) solids.list.push_back(vehicle);
        if (vehicle.speed > kStanding)
            traffic.list.push_back(
                stretched(vehicle, vehicle.speed * (1 + vehicle.speed / (2 * kGentleBraking))));
    }
    solids.table.fill(solids.list, reach);
    traffic.table.fill(traffic.list, params.radius + kHazardReach);
}

Effort Walkers::State::walk(const Outing& outing) {
    if (town() && std::exchange(legs_are_stale, false)) legs.hand_out(population.now, population.next_id);
    diaries.resize(chunk_count(population.now.count, kAgentChunk));
    const Effort effort = move_all(population, tally, moved, [&](Chunk chunk) {
        Guide guide(outing, chunk, diaries[chunk.index]);
        const Moved part = move_walking(outing.motion, outing.params, guide.advise(), chunk);
        guide.follow_up();
        for (const auto& [crossing, bit] : diaries[chunk.index].crossings)
            std::atomic_ref(crossing_use[crossing]).fetch_or(bit, std::memory_order_relaxed);
        return part;
    });
    std::swap(population.now.extra[kFacing], population.next.extra[kFacing]);
    if (levels()) std::swap(population.now.extra[kLevel], population.next.extra[kLevel]);

    const Tick& tick = outing.motion.tick;
    for (const Diary& diary : diaries) {
        trips.insert(trips.end(), diary.trips.begin(), diary.trips.end());
        for (const auto& [party, goal] : diary.trip_ends) {
            trip_details.push_back(
                {crowd_of(party) == kNone ? "" : itineraries.names[party - 1], goal ? goal->name : ""});
            if (!goal) continue;
            exits.add_arrival(goal->name, tick.end_time());
            exits.add_gone(evacuates(party) ? 1 : 0, tick.end_time());
        }
        gauges.add(diary.sightings, tick.dt);
        jaywalkers.insert(jaywalkers.end(), diary.jaywalkers.begin(), diary.jaywalkers.end());
    }
    arrived += trips.size();
    return effort;
}

/// Names the place of the one who is furthest on, since the others are likely to wait behind it.
void Walkers::State::report_stuck() {
    Agents& agents = population.now;
    const bool queues_move = std::exchange(arrived_when_searched, arrived) != arrived;
    std::vector<size_t> found;
    for (size_t i = 0; i < agents.count; ++i) {
        if (strolls(itineraries, plan_of(i)) || is_lingering(i) || unpacked(agents.traits[i]).speed == 0)
            continue;
        if (!has_stayed(agents.extra[kAnchor][i], population.position(i) + floor_at(level_of(i)) * 1.0) ||
            kStuck.of(plan_of(i)) || kAtKerb.of(plan_of(i)))
            continue;
        if ((queues_move || !field_of(i)) &&
            population.neighbours_of(i, kQueueReach).size() >= kQueueNeighbours)
            continue;
        if (!is_within(agents.velocity(i), 2 * kStanding)) continue;  // it has come full circle
        kStuck.set(agents.extra[kPlan][i], 1);
        found.push_back(i);
    }
    if (found.empty()) return;
    stuck += found.size();
    const size_t first = std::ranges::min(found, {}, [&](size_t i) {
        const Field* field = field_of(i);
        return field && found.size() <= kAgentChunk ? field->path(population.position(i), level_of(i)).size()
                                                    : 0;
    });
    const Point p = population.position(first);
    warnings.push_back(
        fmt::format("walker {} has been stuck for {:.0f} s at ({:.2f}, {:.2f}){}, {}{}", agents.id[first],
                    kStuckSeconds, p.x, p.y, on_floor(floor_at(level_of(first))), doing(first),
                    found.size() > 1 ? fmt::format("; so have {} more", found.size() - 1) : ""));
}

}  // namespace throng
