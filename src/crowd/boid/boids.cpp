#include "crowd/boids.hpp"

#include <utility>

#include "core/error.hpp"
#include "core/overloaded.hpp"
#include "crowd/boid/populate.hpp"
#include "crowd/boid/rules.hpp"
#include "crowd/overlap_checker.hpp"
#include "crowd/validate.hpp"

namespace throng {

using namespace crowd;

namespace {

/// rad: how far to either side of straight away a startled boid may flee.
constexpr double kScatterFan = 0.9;

float usual_speed(const BoidParams& params) {
    return params.rule == BoidRule::Flock ? params.speed : params.walk_speed;
}

Outlook outlook_of(const World& world, const BoidParams& params, const Population& population, double dt) {
    const Point extent = population.frame.extent();
    const double step = usual_speed(params) * population.fastest * kScatterHaste * dt;
    const auto longest_step = static_cast<float>(std::min(step, std::max(extent.x, extent.y) / 2));
    const float heeded = params.rule == BoidRule::Flock ? params.avoid_distance
                                                        : params.reaction_distance * population.wariest;
    return {world.obstacles.revision(), params.radius, std::max(heeded, longest_step), longest_step,
            params.flying};
}

/// How far away another boid can matter.
double range_of(const BoidParams& params, const Population& population, const Outlook& outlook) {
    if (params.rule == BoidRule::Flock) return params.sight;
    const float within_a_step =
        2 * (params.radius + outlook.longest_step) + kLeastReactionGap * params.radius;
    return std::max({params.sight, params.reaction_distance * population.wariest,
                     within_a_step + population.frame.skin()});
}

Body boid_body(const Population& population, const BoidParams& params, size_t i) {
    Body body = population.body(i, params.radius);
    BoidState state = body.speed < kStanding ? BoidState::Waiting : BoidState::Moving;
    if (kAlarm.of(population.now.timers[i]) > 0) state = BoidState::Scattering;
    body.state = static_cast<uint8_t>(state);
    body.layer = params.flying ? 1 : 0;
    return body;
}

/// The distance from a boid's centre within which it heeds what it would touch at `touching`.
float reaction_reach(const BoidParams& params, const Agents& agents, size_t i, float touching) {
    const float full = params.reaction_distance * unpacked(agents.traits[i]).reaction;
    if (params.rule == BoidRule::Nearest) return full;
    const float calm = 1 - static_cast<float>(kImpatience.of(agents.timers[i])) / kImpatience.most;
    return touching + std::max((full - touching) * calm, kLeastReactionGap * params.radius);
}

Promises promises_of(const BoidParams& params) {
    return {"boid", params.radius, params.rule == BoidRule::Cautious, !params.flying};
}

}  // namespace

struct Boids::State {
    Population population;
    Outlook outlook;
    Tally tally;
    uint64_t steps = 0;
    int asked = 0;  ///< the `boids.count` that has been acted on

    Messages warnings;
    bool warned_of_sight = false;
    BodyTable bodies;
    Startler startler;
    HullFinder hull_finder;
    std::vector<Moved> moved;
    OverlapChecker checker;

    explicit State(const World& world) : population(world) {}

    void follow_count(const World& world, const BoidParams& params, uint64_t seed) {
        const int change = params.count - std::exchange(asked, params.count);
        if (change < 0) {
            // Never more than would leave the count asked for: some may not have fitted, or been erased.
            const size_t surplus =
                population.now.count - std::min<size_t>(population.now.count, params.count);
            population.erase_newest(std::min<size_t>(-change, surplus),
                                    [](size_t /*index*/) { return true; });
        }
        if (change <= 0) return;
        const size_t affordable = population.memory_for(change);
        const size_t added = BoidPlacer{world, params, seed, population}.spread(affordable);
        if (std::cmp_equal(added, change)) return;
        warnings.push_back(fmt::format("boids.count is {}, but the {} has room for only {} of radius {} m",
                                       params.count, added == affordable ? "memory" : "world",
                                       population.now.count, params.radius));
    }

    void place(const World& world, const BoidParams& params, uint64_t seed, const PlaceBoids& flock) {
        const size_t added = BoidPlacer{world, params, seed, population}.gather(
            {flock.at, static_cast<uint32_t>(population.memory_for(flock.count))});
        if (added == flock.count) return;
        warnings.push_back(fmt::format("the flock of {} at ({}, {}) has room for only {} boids", flock.count,
                                       flock.at.x, flock.at.y, added));
    }

    void hear(const BoidParams& params, const Tick& tick, std::span<const Hearing> hearings) {
        const auto is_loud = [&](const Hearing& heard) {
            return heard.intensity >= params.scatter_threshold;
        };
        startler.startle(population, hearings, is_loud, params.scatter_seconds, [&](size_t i, Vec2 away) {
            const double veer =
                Random(tick.seed, "boid scatter", population.now.id[i], tick.step).uniform(-1, 1);
            const float heading = heading_of(away) + static_cast<float>(veer * kScatterFan);
            population.now.set_velocity(i, direction(heading) * std::max(usual_speed(params), kAtRest));
        });
    }

    std::span<const Spot> hull(const World& world, const BoidParams& params) {
        if (params.rule == BoidRule::Flock || !params.unlimited_sight) return {};
        if (!world.wrap) return hull_finder.find(population.now);
        if (!std::exchange(warned_of_sight, true)) {
            warnings.emplace_back("a world that wraps has no furthest boid, so boids.sight still applies");
        }
        return {};
    }
};

Boids::Boids(const World& world, const BoidParams& params, const BoidSetup& setup, uint64_t seed)
    : state_(std::make_unique<State>(world)) {
    for (const PlaceBoids& flock : setup.flocks) {
        if (const size_t most = state_->population.memory_for(flock.count); most < flock.count)
            throw InputError("a flock has {} boids, but the memory has room for only {}", flock.count, most);
        state_->place(world, params, seed, flock);
    }
    state_->follow_count(world, params, seed);
    if (!state_->warnings.empty()) throw InputError("{}", state_->warnings.front());
    state_->outlook.flying = params.flying;
    state_->checker = {world, promises_of(params)};
}

Boids::Boids(Boids&& other) noexcept = default;
Boids& Boids::operator=(Boids&& other) noexcept = default;
Boids::~Boids() = default;

void Boids::apply(const World& world, const BoidParams& params, const BoidCommand& command,
                  const Tick& tick) {
    std::visit(Overloaded{[&](const PlaceBoids& flock) { state_->place(world, params, tick.seed, flock); },
                          [&](const EraseAgents& disc) { state_->population.erase(disc); },
                          [&](const EditAgent& edit) { state_->population.edit(edit); }},
               command);
}

void Boids::step(const World& world, const BoidParams& params, const Tick& tick, const BoidInputs& inputs,
                 StageTimes& times) {
    State& state = *state_;
    Population& population = state.population;
    ++state.steps;
    state.follow_count(world, params, tick.seed);
    if (population.now.count == 0) return;

    renew(state.outlook, outlook_of(world, params, population, tick.dt), population);
    const double range = range_of(params, population, state.outlook);
    if (range != population.range) times.run("boids.sort", [&] { population.sort(range); });
    if (params.scatter && !inputs.hearings.empty()) {
        times.run("boids.hear", [&] { state.hear(params, tick, inputs.hearings); });
    }
    Effort effort;
    times.run("boids.move", [&] {
        state.bodies.fill(params.flying ? std::span<const Body>() : inputs.bodies,
                          params.radius + state.outlook.reach);
        state.checker.note_step(world, population, promises_of(params));
        const Surroundings around{world, population.frame, state.outlook,
                                  state.bodies.empty() ? nullptr : &state.bodies};
        const Motion motion{population, around, tick};
        const std::span<const Spot> hull = state.hull(world, params);
        effort = move_all(population, state.tally, state.moved, [&](Chunk chunk) {
            return params.rule == BoidRule::Flock ? move_flocking(motion, params, chunk)
                                                  : move_reacting(motion, params, hull, chunk);
        });
    });
    times.run("boids.sort", [&] { population.keep_sorted(effort); });
}

uint32_t Boids::next_id() const {
    return state_->population.next_id;
}

size_t Boids::count() const {
    return state_->population.now.count;
}

void Boids::append_bodies(const World& /*world*/, const BoidParams& params, const Box& area,
                          std::vector<Body>& bodies) const {
    const Population& population = state_->population;
    population.for_each_in(area.grown(params.radius),
                           [&](size_t i) { bodies.push_back(boid_body(population, params, i)); });
}

void Boids::list_ears(const BoidParams& params, std::vector<Ear>& ears) const {
    if (params.scatter) {
        state_->population.list_ears(ears);
    } else {
        ears.clear();
    }
}

void Boids::count_into(DensityGrid& grid) const {
    state_->population.count_into(grid);
}

std::optional<BoidInspection> Boids::inspect(const World& world, const BoidParams& params,
                                             uint32_t id) const {
    const Population& population = state_->population;
    const std::optional<size_t> i = population.find(id);
    if (!i) return std::nullopt;
    const bool flocks = params.rule == BoidRule::Flock;
    BoidInspection found{.body = boid_body(population, params, *i),
                         .traits = unpacked(population.now.traits[*i])};
    found.wanted_speed = usual_speed(params) * found.traits.speed;
    found.sight = params.sight;
    found.neighbours = population.neighbours_of(*i, params.sight);
    found.reaction_distance = flocks ? std::min(params.spacing, params.sight)
                                     : reaction_reach(params, population.now, *i, 2 * params.radius);

    std::vector<Vec2> obstacles;
    for (const Point other : population.neighbours_of(*i, found.reaction_distance)) {
        if (other != found.body.centre) obstacles.emplace_back(other - found.body.centre);
    }
    const float reach = flocks ? params.avoid_distance
                               : reaction_reach(params, population.now, *i, params.radius) - params.radius;
    const Surroundings around{world, population.frame, {0, params.radius, reach, 0, params.flying}, {}};
    std::vector<Contact> contacts;
    int32_t timers = population.now.timers[*i];
    around.sense_obstacles(found.body.centre, 0, timers, contacts);
    for (const Contact& contact : contacts) obstacles.push_back(contact.toward);
    for (const Vec2 obstacle : obstacles) found.bearings.push_back(heading_of(obstacle));
    if (params.rule == BoidRule::Cautious) found.way_out = way_out(obstacles);
    return found;
}

void Boids::check(const World& world, const BoidParams& /*params*/, Messages& violations) {
    state_->checker.check(world, state_->population, state_->steps, violations);
}

Figures Boids::figures() const {
    const Tally& tally = state_->tally;
    return {{"count", uint64_t{count()}},
            {"updates", tally.updates},
            {"mean_neighbours", tally.per_update(tally.neighbours)},
            {"moving_share", tally.per_update(tally.moving)}};
}

Messages Boids::take_warnings() {
    return std::exchange(state_->warnings, {});
}

void Boids::transfer(Archive& archive) {
    State& state = *state_;
    archive("herd", state.population, "outlook", state.outlook, "tally", state.tally, "steps", state.steps,
            "asked", state.asked);
    if (!archive.is_restoring()) return;
    validate(state.population, state.outlook, state.tally, state.asked);
    state.checker = {};
}

}  // namespace throng
