#include "crowd/walkers.hpp"

#include <utility>

#include "core/error.hpp"
#include "core/overloaded.hpp"
#include "core/validate.hpp"
#include "crowd/overlap_checker.hpp"
#include "crowd/validate.hpp"
#include "crowd/walk/arrivals.hpp"

namespace throng {

using namespace crowd;

namespace {

Outlook walkers_outlook(const World& world, const WalkerParams& params, const Population& population,
                        double dt, bool haste) {
    const Point extent = population.frame.extent();
    const double step = params.speed * population.fastest * (haste ? kHurryHaste : 1) * dt;
    const auto longest_step = static_cast<float>(std::min(step, std::max(extent.x, extent.y) / 2));
    return {world.obstacles.revision(), params.radius, std::max(2 * kWallSpace, longest_step), longest_step};
}

/// How far away another walker can matter.
double walkers_range(const WalkerParams& params, const Population& population, const Outlook& outlook) {
    const float beyond_touching = std::max(2 * outlook.longest_step, params.personal_space);
    return std::max(params.sight, 2 * params.radius + beyond_touching + population.frame.skin());
}

std::vector<Point> path_in_town(const Town& town, uint32_t link, int32_t route) {
    std::vector<Point> path;
    for (uint32_t node = town.ways.links[link].to;;) {
        path.push_back(town.ways.nodes[node].at);
        const Signpost sign = town.signposts[route][node];
        if (sign.link == Signpost::kHere) return path;
        node = town.ways.links[town.ways.first_link[node] + sign.link].to;
    }
}

}  // namespace

struct Walkers::State {
    Messages warnings;
    Errands errands;
    FieldKeeper keeper;
    Gauges gauges;
    Population population;
    Outlook outlook;
    Tally tally;
    uint64_t steps = 0;
    uint64_t arrived = 0;
    uint64_t waiting = 0;            ///< due from a source, but without room so far
    double clock = 0;                ///< s since the run began
    double hurry_until = 0;          ///< on that clock: from then on nobody hurries
    int asked = 0;                   ///< the `walkers.count` that has been acted on
    std::vector<uint64_t> released;  ///< by crowd: how many a source has sent
    std::vector<uint8_t> crossing_use;

    size_t crossings;  ///< of the map
    std::optional<Town> surveyed;
    Legs legs;
    bool legs_are_stale = true;            ///< some strollers have none
    std::vector<uint8_t> crossings_alike;  ///< stands in for the traffic's word
    std::vector<Trip> trips;
    std::vector<Diary> diaries;
    std::vector<Tally> tallies;
    BodyTable bodies;
    Startler startler;
    OverlapChecker checker;

    State(const World& world, const WalkerParams& params, const WalkerSetup& setup)
        : errands(world, setup),
          keeper(world, params, errands, warnings),
          gauges(errands.setup),
          population(world, kWalkerColumnNames),
          released(setup.crowds.size()),
          crossings(world.map->network.crossings.size()),
          checker(world, params.radius) {}

    const Town* town() const { return surveyed && !surveyed->ways.links.empty() ? &*surveyed : nullptr; }
    int32_t party_of(size_t i) const { return kParty.of(population.now.extra[kPlan][i]); }
    const WayLink* link_of(size_t i) const {
        return town() && party_of(i) == 0 ? &town()->ways.links[population.now.extra[kLink][i]] : nullptr;
    }
    WalkerPlacer placer(const World& world, const WalkerParams& params, uint64_t seed) {
        return {world, params, errands, keeper, seed, clock, population};
    }

    void survey(const World& world, const WalkerParams& params, uint64_t seed) {
        if (surveyed || (params.count == 0 && asked == 0)) return;
        Ways ways = find_ways(world);
        Signposts signposts = put_up_signposts(ways, params.stroll_distance, seed);
        surveyed = {std::move(ways), std::move(signposts)};
        validate_links();
    }

    /// Of restored strollers, as soon as the ways are known.
    void validate_links() const {
        if (town())
            validate_strollers(population.now, town()->ways.links.size(), crossing_use.size() == crossings);
    }

    /// Returns why not, if they do not all fit.
    std::optional<std::string> follow_count(const World& world, const WalkerParams& params, uint64_t seed) {
        survey(world, params, seed);
        const int change = params.count - std::exchange(asked, params.count);
        if (change == 0) return std::nullopt;
        legs_are_stale = true;
        size_t strollers = 0;
        for (size_t i = 0; i < population.now.count; ++i) strollers += party_of(i) == 0 ? 1 : 0;
        crossing_use.resize(town() && asked > 0 ? crossings : 0);
        if (change < 0) {
            population.erase_newest(strollers - std::min<size_t>(strollers, asked),
                                    [&](size_t i) { return party_of(i) == 0; });
            return std::nullopt;
        }
        const size_t affordable = population.memory_for(change, town() ? sizeof(Leg) : 0);
        const size_t added = placer(world, params, seed).spread(affordable, town());
        if (std::cmp_equal(added, change)) return std::nullopt;
        const std::string_view ground = town() ? "the map's pavements and footways have" : "the world has";
        return fmt::format("walkers.count is {}, but {} room for only {} of radius {} m", asked,
                           added == affordable ? "the memory has" : ground, strollers + added, params.radius);
    }

    /// How many more a source should have sent by that time.
    uint64_t owed(size_t index, double time) const {
        const Crowd& source = errands.setup.crowds[index];
        const double open_for = time - source.delay_min;
        if (source.rate <= 0 || open_for < 0) return 0;
        const auto due = static_cast<uint64_t>(open_for * source.rate) + 1;
        const uint64_t limited = source.count > 0 ? std::min<uint64_t>(due, source.count) : due;
        return limited - std::min(limited, released[index]);
    }

    void release(const World& world, const WalkerParams& params, const Tick& tick) {
        waiting = 0;
        for (size_t index = 0; index < released.size(); ++index) {
            const uint64_t count = owed(index, clock + tick.dt * kClockTolerance);
            const size_t sent =
                count > 0 ? placer(world, params, tick.seed).release(index, count, tick.step) : 0;
            released[index] += sent;
            waiting += count - sent;
        }
    }

    void hear(const WalkerParams& params, const Tick& tick, std::span<const Hearing> hearings) {
        const auto is_alarming = [&](const Hearing& heard) {
            return heard.source == Source::Crash && heard.intensity >= params.hurry_threshold;
        };
        if (std::ranges::none_of(hearings, is_alarming)) return;
        hurry_until = std::max(hurry_until, clock + params.hurry_seconds + tick.dt);
        startler.startle(population, hearings, is_alarming, params.hurry_seconds, [&](size_t i, Vec2 away) {
            kAway.set(population.now.extra[kPlan][i], bearing_of(away));
            int32_t& link = population.now.extra[kLink][i];
            if (link_of(i) && link_of(i)->crossing == kNone && glm::dot(link_of(i)->along, away) < 0)
                link = static_cast<int32_t>(town()->ways.reverse_of(link));
        });
    }

    void walk(const Outing& outing) {
        if (town() && std::exchange(legs_are_stale, false)) legs.hand_out(population.now, population.next_id);
        diaries.resize(chunk_count(population.now.count, kAgentChunk));
        move_all(population, tally, tallies, [&](Chunk chunk) {
            Guide guide(outing, chunk, diaries[chunk.index]);
            const Tally part = move_walking(outing.motion, outing.params, guide.advise(), chunk);
            guide.follow_up();
            return part;
        });
        std::swap(population.now.extra[kFacing], population.next.extra[kFacing]);
        for (const Diary& diary : diaries) {
            trips.insert(trips.end(), diary.trips.begin(), diary.trips.end());
            gauges.add(diary.sightings, outing.motion.tick.dt);
            for (const auto& [crossing, bit] : diary.crossings) crossing_use[crossing] |= bit;
        }
        arrived += trips.size();
    }

    Body body(const WalkerParams& params, size_t i) const {
        Body body = population.body(i, params.radius);
        WalkerState state = body.speed < kStanding ? WalkerState::Waiting : WalkerState::Walking;
        if (kAlarm.of(population.now.timers[i]) > 0) state = WalkerState::Hurrying;
        body.state = static_cast<uint8_t>(state);
        body.type = party_of(i) == 0 ? 0 : 1 + (party_of(i) - 1) % 255;
        if (const WayLink* link = link_of(i)) body.layer = town()->ways.nodes[link->to].layer;
        return body;
    }

    std::string doing(size_t i) const {
        const int32_t party = party_of(i);
        if (kAlarm.of(population.now.timers[i]) > 0) return "hurrying away from a crash";
        if (millis_between(population.now.extra[kDepart][i], millis_of(clock)) < 0)
            return strolls(errands, party) ? "pausing" : "waiting to start";
        if (kAtKerb.of(population.now.extra[kPlan][i])) return "waiting to cross";
        if (link_of(i) && link_of(i)->crossing != kNone) return "crossing the road";
        if (strolls(errands, party)) return "strolling";
        const uint32_t field = field_of_party(errands, party);
        if (field == kNone) return "walking straight on";
        const std::vector<std::string>& goals = errands.setup.crowds[party - 1].goals;
        const std::string which = goals.size() == 1 ? fmt::format("'{}'", goals[0])
                                                    : fmt::format("the nearest of {} goals", goals.size());
        return (keeper.fields().direction_at(field, population.position(i)) ? "heading for "
                                                                            : "cut off from ") +
               which;
    }

    std::vector<Point> path(size_t i) const {
        const Agents& agents = population.now;
        const uint32_t field = field_of_party(errands, party_of(i));
        if (field != kNone) return keeper.fields().path(field, population.position(i));
        std::vector<Point> points;
        if (link_of(i)) {
            points = path_in_town(*town(), agents.extra[kLink][i], kRoute.of(agents.extra[kPlan][i]));
        } else if (agents.extra[kAimY][i] != kGone) {
            points = {population.frame.point_at({agents.extra[kAimX][i], agents.extra[kAimY][i]})};
        }
        points.insert(points.begin(), population.position(i));
        return points;
    }
};

Walkers::Walkers(const World& world, const WalkerParams& params, const WalkerSetup& setup, uint64_t seed)
    : state_(std::make_unique<State>(world, params, setup)) {
    for (size_t index = 0; index < setup.crowds.size(); ++index) {
        const Crowd& crowd = setup.crowds[index];
        if (crowd.rate > 0) continue;
        const size_t added = state_->placer(world, params, seed).fill(index);
        if (added == crowd.count) continue;
        throw InputError(
            "{} does not fit: it has {} walkers, and its area has room for only {} of radius {} m",
            state_->errands.label(index), crowd.count, added, params.radius);
    }
    if (const auto refusal = state_->follow_count(world, params, seed)) throw InputError("{}", *refusal);
}

Walkers::Walkers(Walkers&& other) noexcept = default;
Walkers& Walkers::operator=(Walkers&& other) noexcept = default;
Walkers::~Walkers() = default;

void Walkers::apply(const World& /*world*/, const WalkerParams& /*params*/, const WalkerCommand& command,
                    const Tick& /*tick*/) {
    std::visit(Overloaded{[&](const EraseAgents& disc) { state_->population.erase(disc); },
                          [&](const EditAgent& edit) { state_->population.edit(edit); }},
               command);
}

void Walkers::step(const World& world, const WalkerParams& params, const Tick& tick,
                   const WalkerInputs& inputs, StageTimes& times) {
    State& state = *state_;
    Population& population = state.population;
    ++state.steps;
    state.trips.clear();
    state.gauges.begin_step(tick.dt);
    state.keeper.update(world, params, tick.dt, state.warnings);
    // The traffic has yet to learn of the first strollers, so they wait for a step.
    const bool announced = !state.crossing_use.empty();
    if (auto refusal = state.follow_count(world, params, tick.seed))
        state.warnings.push_back(std::move(*refusal));
    state.release(world, params, tick);
    std::ranges::fill(state.crossing_use, 0);
    std::span<const uint8_t> open = inputs.open_crossings;
    if (open.empty()) {
        state.crossings_alike.assign(state.crossing_use.size(), announced ? 1 : 0);
        open = state.crossings_alike;
    }

    if (population.now.count > 0) {
        if (params.hurry && !inputs.hearings.empty())
            times.run("walkers.hear", [&] { state.hear(params, tick, inputs.hearings); });
        renew(state.outlook,
              walkers_outlook(world, params, population, tick.dt, state.clock < state.hurry_until),
              population);
        const double range = walkers_range(params, population, state.outlook);
        if (range != population.range) times.run("walkers.sort", [&] { population.sort(range); });
        times.run("walkers.move", [&] {
            state.bodies.fill(inputs.bodies,
                              std::max<double>(params.radius + state.outlook.reach, kBodyForesight));
            const Surroundings around{world, population.frame, state.outlook,
                                      state.bodies.empty() ? nullptr : &state.bodies};
            state.walk({{population, around, tick},
                        params,
                        state.errands,
                        state.keeper,
                        state.gauges,
                        state.town(),
                        state.legs,
                        open,
                        state.clock});
        });
        times.run("walkers.sort", [&] { population.sort(range); });
    }
    state.clock += tick.dt;
}

size_t Walkers::count() const {
    return state_->population.now.count;
}

bool Walkers::finished() const {
    const std::vector<Crowd>& crowds = state_->errands.setup.crowds;
    for (size_t n = 0; n < crowds.size(); ++n) {
        if (crowds[n].rate > 0 && (crowds[n].count == 0 || state_->released[n] < crowds[n].count))
            return false;
    }
    return count() == 0;
}

std::span<const Trip> Walkers::trips() const {
    return state_->trips;
}

std::span<const uint8_t> Walkers::crossing_use() const {
    return state_->crossing_use;
}

std::vector<LineReading> Walkers::line_readings() const {
    return state_->gauges.line_readings();
}

std::vector<AreaReading> Walkers::area_readings() const {
    return state_->gauges.area_readings();
}

void Walkers::append_bodies(const World& /*world*/, const WalkerParams& params, const Box& area,
                            std::vector<Body>& bodies) const {
    state_->population.for_each_in(area.grown(params.radius),
                                   [&](size_t i) { bodies.push_back(state_->body(params, i)); });
}

void Walkers::append_ears(const WalkerParams& params, std::vector<Ear>& ears) const {
    if (params.hurry) state_->population.append_ears(ears);
}

void Walkers::count_into(DensityGrid& grid) const {
    state_->population.count_into(grid);
}

std::optional<WalkerInspection> Walkers::inspect(const World& /*world*/, const WalkerParams& params,
                                                 uint32_t id) const {
    const Population& population = state_->population;
    const std::optional<size_t> i = population.find(id);
    if (!i) return std::nullopt;
    const Traits traits = unpacked(population.now.traits[*i]);
    return WalkerInspection{.body = state_->body(params, *i),
                            .traits = traits,
                            .wanted_speed = params.speed * traits.speed,
                            .sight = params.sight,
                            .neighbours = population.neighbours_of(*i, params.sight),
                            .doing = state_->doing(*i),
                            .path = state_->path(*i)};
}

void Walkers::check(const World& world, const WalkerParams& params, Messages& violations) {
    state_->checker.check(world, state_->population, {"walker", params.radius, true, true}, state_->steps,
                          violations);
}

Figures Walkers::figures() const {
    const State& state = *state_;
    Figures figures{{"count", uint64_t{count()}},
                    {"arrived", state.arrived},
                    {"updates", state.tally.updates},
                    {"waiting", state.waiting},
                    {"moving_share", state.tally.per_update(state.tally.moving)}};
    state.gauges.append_figures(figures);
    return figures;
}

Messages Walkers::take_warnings() {
    return std::exchange(state_->warnings, {});
}

void Walkers::transfer(Archive& archive) {
    State& state = *state_;
    archive("herd", state.population, "outlook", state.outlook, "tally", state.tally, "steps", state.steps,
            "arrived", state.arrived, "clock", state.clock, "hurry_until", state.hurry_until, "asked",
            state.asked);
    archive("waiting", state.waiting, "released", state.released, "crossing_use", state.crossing_use,
            "keeper", state.keeper, "gauges", state.gauges);
    if (!archive.is_restoring()) return;
    constexpr Expect kWalkers("a crowd");
    kWalkers.that(state.released.size() == state.errands.setup.crowds.size());
    kWalkers.that(state.crossing_use.empty() || state.crossing_use.size() == state.crossings);
    kWalkers.within(0, 2 * kLatestSaved, state.clock, state.hurry_until);
    validate(state.population, state.outlook, state.tally, state.asked);
    validate_walkers(state.population.now, state.released.size());
    state.validate_links();
    state.checker = {};
    state.legs_are_stale = true;
    state.trips.clear();
}

}  // namespace throng
