// The kept population and the random trips.
#include "core/error.hpp"
#include "traffic/drive/stages.hpp"

namespace throng::driving {
namespace {

/// Failures to place a random vehicle after which the rest wait for the next step.
constexpr int kMostFailures = 16;
/// m that stay free at each end of a lane when it is filled.
constexpr float kLaneMargin = 0.5F;

Random random_for_next(const State& state, Purpose purpose) {
    return {state.seed, purpose, state.fleet.slot_of.size()};
}

/// A kind that has no road on this map sets off as a car.
VehicleKind kind_for_next(const Step& step) {
    Random random = random_for_next(step.state, "vehicle kind");
    const VehicleKind kind = random_kind(step.params, random);
    return region_for(step.state, access_of(step.params, kind)).homes().empty() ? VehicleKind::Car : kind;
}

void warn_of_homeless_kinds(const Step& step) {
    const TrafficParams& params = step.params;
    for (const auto& [kind, share] :
         {std::pair(VehicleKind::Van, params.van.share), std::pair(VehicleKind::Bus, params.bus.share),
          std::pair(VehicleKind::Lorry, params.lorry.share)}) {
        if (share == 0 || !region_for(step.state, access_of(params, kind)).homes().empty()) continue;
        step.state.warn("no road for a kind",
                        fmt::format("a {} has no way round this world, so cars take its share",
                                    kVehicleKindNames[static_cast<size_t>(kind)]));
    }
}

/// Spreads up to `count` new vehicles evenly along the empty lane, and returns how many fit.
size_t fill_lane(const Step& step, uint32_t lane, size_t count, std::vector<Mover>& movers) {
    const float length = step.layout.tracks[lane].length;
    float spare = length - kLaneMargin;
    movers.clear();
    while (movers.size() < count) {
        VehicleKind kind = kind_for_next(step);
        if (!std::ranges::binary_search(region_for(step.state, access_of(step.params, kind)).homes(), lane)) {
            kind = VehicleKind::Car;
        }
        const Mover mover = mover_for(step, enlist(step, Errand::Kept, kind));
        const float space = mover.length + std::max(mover.stop_distance, kGapOnCurves);
        if (space > spare) {
            dismiss(step.state, mover.slot);
            break;
        }
        spare -= space;
        movers.push_back(mover);
    }
    const float slack = spare / std::max<size_t>(movers.size(), 1);
    float ahead = length + slack * static_cast<float>(Random(step.state.seed, "first place", lane).uniform());
    step.state.lanes[lane].movers.reserve(movers.size());
    for (Mover& mover : movers) {
        mover.position = ahead - slack - std::max(mover.stop_distance, kGapOnCurves);
        ahead = mover.rear();
        put_on(step, lane, step.state.lanes[lane].movers.size(), mover);
    }
    return movers.size();
}

bool start_at_random(const Step& step, Errand errand, uint32_t attempt) {
    State& state = step.state;
    const uint32_t slot = enlist(step, errand, kind_for_next(step));
    const Region& region = region_for(state, state.fleet.progress[slot].access);
    Random random(state.seed, "random start", attempt, state.steps);
    Mover mover = mover_for(step, slot);
    mover.position = mover.length + kLaneMargin;
    uint32_t lane = region.random_entry(random);
    if (lane != kNone && random.chance(0.9)) {
        mover.speed = kFar;
    } else if (lane = region.random_home(random); lane != kNone) {
        mover.position += (step.layout.tracks[lane].length - mover.space() - 1) *
                          static_cast<float>(random.uniform(0, 0.8));
    } else {
        state.warn("no roads", "there is no road for vehicles to set off from");
    }
    const bool started = lane != kNone && mover.rear() >= 0 && try_to_start(step, lane, mover);
    if (!started) dismiss(state, slot);
    return started;
}

void keep_population(const Step& step) {
    State& state = step.state;
    const auto wanted = static_cast<uint64_t>(step.params.vehicles);
    for (size_t slot = state.fleet.progress.size(); state.counters.kept > wanted && slot-- > 0;) {
        if (!is_kept(state.fleet.progress[slot].errand)) continue;
        take_off(state, slot);
        ++state.counters.withdrawn;
    }
    if (step.params.trips_per_hour > 0) {
        const double due = step.params.trips_per_hour / 3600 * step.tick.dt;
        state.counters.trips_due +=
            static_cast<uint64_t>(due + Random(state.seed, "trips due", 0, state.steps).uniform());
    } else {
        state.counters.trips_due = 0;
    }
    // Failures are allowed in proportion to successes, so that a busy map fills and a full one costs little.
    int credit = kMostFailures;
    for (uint32_t attempt = 0; credit > 0 && (state.counters.kept < wanted || state.counters.trips_due > 0);
         ++attempt) {
        const bool trip = state.counters.trips_due > 0 && (attempt % 2 == 0 || state.counters.kept >= wanted);
        const bool started = start_at_random(step, trip ? Errand::Trip : Errand::Kept, attempt);
        credit += started ? 1 : -1;
        state.counters.trips_due -= started && trip ? 1 : 0;
    }
}

}  // namespace

void populate(const Step& step) {
    const TrafficParams& params = step.params;
    const std::vector<uint32_t>& homes = region_for(step.state, access_of(params, VehicleKind::Car)).homes();
    float length = params.length;
    for (const KindParams& kind : {params.van, params.bus, params.lorry})
        length += kind.share * (kind.length - params.length);
    const float space = length + std::max(params.stop_distance, kGapOnCurves);
    const auto capacity_of = [&](uint32_t lane) {
        return static_cast<uint64_t>((step.layout.tracks[lane].length - kLaneMargin) / space);
    };
    uint64_t capacity = 0;
    for (const uint32_t lane : homes) capacity += capacity_of(lane);
    const auto wanted = static_cast<uint64_t>(params.vehicles);
    if (homes.empty() && params.length > kSmallBody.length) {
        throw InputError("traffic.length is {} m, but this world has no road for vehicles of over {} m",
                         params.length, kSmallBody.length);
    }
    if (homes.empty())
        throw InputError("traffic.vehicles is {}, but this world has no road for them", wanted);
    if (wanted > capacity)
        throw InputError("traffic.vehicles is {}, but only {} fit on the roads", wanted, capacity);

    warn_of_homeless_kinds(step);
    step.state.fleet.reserve(wanted);
    std::vector<Mover> movers;
    uint64_t passed = 0;
    uint64_t placed = 0;
    for (const uint32_t lane : homes) {
        passed += capacity_of(lane);
        placed += fill_lane(step, lane, (wanted * passed + capacity / 2) / capacity - placed, movers);
    }
    count_starts(step);
}

void meet_demand(const Step& step) {
    keep_population(step);
    start_departures(step);
    count_starts(step);
}

}  // namespace throng::driving
