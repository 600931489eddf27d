// Making, saving and restoring the walkers.
#include <utility>

#include "core/error.hpp"
#include "core/machine.hpp"
#include "core/validate.hpp"
#include "crowd/validate.hpp"
#include "crowd/walk/state.hpp"

namespace throng {

using namespace crowd;

namespace {

std::span<const std::string_view> columns_for(const Map& map, const Floors& floors) {
    return std::span(kWalkerColumnNames)
        .first(has_ways(map) ? kWalkerColumns : kPlainColumns + (floors.is_flat() ? 0 : 1));
}

Itineraries checked_itineraries(const World& world, const WalkerParams& params, const WalkerSetup& setup) {
    Itineraries itineraries(world, setup);
    refuse_far_too_many(world, params, itineraries);
    return itineraries;
}

}  // namespace

Walkers::State::State(const World& world, const WalkerParams& params, const WalkerSetup& setup)
    : origin(world),
      itineraries(checked_itineraries(world, params, setup)),
      all_floors(itineraries.setup),
      keeper(
          world, params, itineraries, floors(), [this] { return streets(); }, warnings),
      gauges(itineraries.setup),
      exits(itineraries.setup),
      population(world, columns_for(*world.map, all_floors)),
      released(setup.crowds.size()),
      checker(world, {"walker", params.radius, true, true}) {}

const Streetscape* Walkers::State::streets() {
    if (origin.map->network.lanes.empty()) return nullptr;
    return streetscape ? &*streetscape : &streetscape.emplace(origin);
}

void Walkers::State::fill_crowds(const World& world, const WalkerParams& params, uint64_t seed) {
    WalkerPlacer crowds = placer(world, params, seed);
    for (size_t index = 0; index < released.size(); ++index) {
        const Crowd& crowd = itineraries.setup.crowds[index];
        if (crowd.rate > 0) continue;
        const size_t affordable = population.memory_for(crowd.count);
        const size_t added = affordable < crowd.count ? affordable : crowds.fill(index);
        if (added == crowd.count) continue;
        throw InputError("{} does not fit: it has {} walkers, and {} has room for only {} of radius {} m",
                         itineraries.label(index), crowd.count,
                         affordable < crowd.count ? "the memory" : "its area", added, params.radius);
    }
    crowds.finish();
}

std::optional<std::string> Walkers::State::follow_count(const World& world, const WalkerParams& params,
                                                        uint64_t seed) {
    if (!surveyed && (params.count > 0 || asked > 0)) {
        Ways ways = find_ways(*origin.map, streetscape ? *streetscape : streetscape.emplace(origin));
        return_freed_memory();
        Signposts signposts = put_up_signposts(ways, params.stroll_distance, seed);
        surveyed = {std::move(ways), std::move(signposts)};
        adopt_links();
    }
    const int change = params.count - std::exchange(asked, params.count);
    if (change == 0) return std::nullopt;
    legs_are_stale = true;
    size_t strollers = 0;
    for (size_t i = 0; i < population.now.count; ++i) strollers += party_of(i) == 0 ? 1 : 0;
    if (change < 0) {
        population.erase_newest(strollers - std::min<size_t>(strollers, asked),
                                [&](size_t i) { return party_of(i) == 0; });
        return std::nullopt;
    }
    const size_t affordable = population.memory_for(change, town() ? Leg::kBytes : 0);
    WalkerPlacer more = placer(world, params, seed);
    const size_t added = more.spread(affordable, town());
    more.finish();
    if (std::cmp_equal(added, change)) return std::nullopt;
    const std::string_view ground = town() ? "the map's pavements and footways have" : "the world has";
    return fmt::format("walkers.count is {}, but {} room for only {} of radius {} m", asked,
                       added == affordable ? "the memory has" : ground, strollers + added, params.radius);
}

uint64_t Walkers::State::yet_to_leave() const {
    uint64_t count = 0;
    for (size_t i = 0; i < population.now.count; ++i) count += evacuates(party_of(i)) ? 1 : 0;
    for (size_t n = 0; n < released.size(); ++n) {
        const Crowd& source = itineraries.setup.crowds[n];
        if (source.rate > 0 && !source.goals.empty())
            count += source.count - std::min<uint64_t>(source.count, released[n]);
    }
    return count;
}

Walkers::Walkers(const World& world, const WalkerParams& params, const WalkerSetup& setup, uint64_t seed)
    : state_(std::make_unique<State>(world, params, setup)) {
    state_->fill_crowds(world, params, seed);
    if (const auto refusal = state_->follow_count(world, params, seed)) throw InputError("{}", *refusal);
    if (count() > 0) state_->crossing_use.resize(state_->crossing_count());
}

Walkers::Walkers(Walkers&& other) noexcept = default;
Walkers& Walkers::operator=(Walkers&& other) noexcept = default;
Walkers::~Walkers() = default;

void Walkers::step(const World& world, const WalkerParams& params, const Tick& tick,
                   const WalkerInputs& inputs, StageTimes& times) {
    state_->step(world, params, tick, inputs, times);
}

void Walkers::check(const World& world, const WalkerParams& /*params*/, Messages& violations,
                    std::span<const Body> vehicles) {
    State& state = *state_;
    const auto layer = [&](size_t i) {
        return layer_of(state.population.now, i, state.population.position(i), state.town());
    };
    state.checker.check_vehicles(state.population, vehicles, layer, violations);
    state.checker.check(world, state.population, state.steps, violations, {state.floors(), state.levels()});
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
    archive("exits", state.exits, "stuck", state.stuck, "arrived_when_searched", state.arrived_when_searched,
            "jaywalkers", state.jaywalkers);
    if (archive.is_restoring()) {
        state.ways_key = 0;
    } else if (state.town()) {
        state.ways_key = state.present_ways_key();
    }
    archive("ways_key", state.ways_key);
    if (!archive.is_restoring()) return;
    constexpr Expect kWalkers("a crowd");
    kWalkers.that(state.released.size() == state.itineraries.setup.crowds.size());
    kWalkers.that(state.crossing_use.empty() || state.crossing_use.size() == state.crossing_count());
    kWalkers.within(0, 2 * kLatestSaved, state.clock, state.hurry_until);
    validate_each(state.jaywalkers);
    validate(state.population, state.outlook, state.tally, state.asked);
    Agents& walkers = state.population.now;
    validate_walkers(walkers, state.released.size(), state.keeper.stage_count(), state.crossing_count(),
                     state.floors());
    state.adopt_links();
    // The first release kept no stages.
    for (size_t i = 0; i < walkers.count && !archive.has("exits"); ++i) {
        if (state.evacuates(state.party_of(i)))
            set_stage(walkers, i, state.itineraries.first_stages[state.party_of(i) - 1]);
    }
    state.exits.expect(state.yet_to_leave());
    state.checker = {};
    state.legs_are_stale = true;
    state.trips.clear();
    state.trip_details.clear();
}

}  // namespace throng
