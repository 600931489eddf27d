// The kept population and the random trips.
#include "core/error.hpp"
#include "core/machine.hpp"
#include "traffic/demand/demand.hpp"

namespace throng::driving {
namespace {

/// Failures to place a random vehicle after which the rest wait for the next step.
constexpr int kMostFailures = 16;
/// m that stay free at each end of a lane when it is filled.
constexpr float kLaneMargin = 0.5F;

std::string too_many(uint64_t wanted, uint64_t capacity) {
    return fmt::format("traffic.vehicles is {}, but only {} fit on the roads", wanted, capacity);
}

class Population {
public:
    Population(const Step& step, Demand& demand, Navigation& navigation, Roads& roads, Scratch& scratch)
        : step_(step),
          demand_(demand),
          navigation_(navigation),
          roads_(roads),
          vehicles_(roads.vehicles),
          scratch_(scratch) {}

    const Region& region_of(VehicleKind kind) const {
        return region_for(step_.network, navigation_, access_of(step_.params, kind));
    }

    /// How many vehicles of the parameters' mix can stand on the lane.
    uint64_t capacity_of(uint32_t lane) const {
        const TrafficParams& params = step_.params;
        float length = params.length;
        for (const KindParams& kind : {params.van, params.bus, params.lorry})
            length += kind.share * (kind.length - params.length);
        const float space = length + std::max(params.stop_distance, kLeastGap);
        return static_cast<uint64_t>((step_.layout.lanes[lane].length - kLaneMargin) / space);
    }

    uint64_t capacity() const {
        uint64_t sum = 0;
        for (const uint32_t lane : region_of(VehicleKind::Car).homes()) sum += capacity_of(lane);
        return sum;
    }

    void warn_of_homeless_kinds() const {
        const TrafficParams& params = step_.params;
        for (const auto& [kind, share] :
             {std::pair(VehicleKind::Van, params.van.share), std::pair(VehicleKind::Bus, params.bus.share),
              std::pair(VehicleKind::Lorry, params.lorry.share)}) {
            if (share == 0 || !region_of(kind).homes().empty()) continue;
            demand_.warnings.add("no road for a kind",
                                 fmt::format("a {} has no way round this world, so cars take its share",
                                             kVehicleKindNames[static_cast<size_t>(kind)]));
        }
    }

    /// Spreads up to `count` new vehicles evenly along the empty lane, and returns how many fit.
    size_t fill_lane(uint32_t lane, size_t count) {
        const LaneLayout& layout = step_.layout.lanes[lane];
        const Slot first = vehicles_.used;
        const auto gap_of = [&](Slot slot) {
            return std::max(vehicles_.curve_gap(slot),
                            vehicles_.gap_on_curve(slot, slot - 1, layout.curvature));
        };
        float spare = layout.length - kLaneMargin;
        size_t made = 0;
        for (; made < count; ++made) {
            VehicleKind kind = next_kind();
            if (!std::ranges::binary_search(region_of(kind).homes(), lane)) kind = VehicleKind::Car;
            const Slot slot = create(TripKind::Kept, kind);
            const float space = vehicles_[slot].length + gap_of(slot);
            if (space > spare) {
                uncreate_vehicle(demand_, vehicles_);
                break;
            }
            spare -= space;
        }
        const float slack = spare / std::max<size_t>(made, 1);
        float ahead =
            layout.length + slack * static_cast<float>(Random(step_.seed, "first place", lane).uniform());
        for (Slot slot = first; slot < first + made; ++slot) {
            insert_vehicle(step_, roads_, slot, lane, ahead - slack - gap_of(slot), scratch_);
            ahead = vehicles_.rear(slot);
        }
        return made;
    }

    bool start_at_random(TripKind trip_kind, uint32_t attempt) {
        const VehicleKind kind = next_kind();
        const Slot slot = create(trip_kind, kind);
        const Region& region = region_of(kind);
        Random random(step_.seed, "random start", attempt, step_.index);
        float position = vehicles_[slot].length + kLaneMargin;
        float speed = 0;
        uint32_t lane = region.random_entry(random);
        if (lane != kNone && random.chance(0.9)) {
            speed = kFar;
        } else if (lane = region.random_home(random); lane != kNone) {
            position += (step_.layout.lanes[lane].length - vehicles_.space(slot) - 1) *
                        static_cast<float>(random.uniform(0, 0.8));
        } else {
            demand_.warnings.add("no roads", "there is no road for vehicles to set off from");
        }
        const bool started = lane != kNone && position >= vehicles_[slot].length &&
                             try_to_insert(step_, roads_, slot, lane, position, speed, scratch_);
        if (!started) uncreate_vehicle(demand_, vehicles_);
        return started;
    }

private:
    Slot create(TripKind trip_kind, VehicleKind kind) {
        const Slot slot = create_vehicle(step_, demand_, vehicles_, trip_kind, kind);
        draw_driver(step_, {}, vehicles_, slot);
        return slot;
    }

    /// A kind that has no road on this map sets off as a car.
    VehicleKind next_kind() const {
        Random random(step_.seed, "vehicle kind", vehicles_.slot_of.size());
        const VehicleKind kind = random_kind(step_.params, random);
        return region_of(kind).homes().empty() ? VehicleKind::Car : kind;
    }

    const Step& step_;
    Demand& demand_;
    Navigation& navigation_;
    Roads& roads_;
    Vehicles& vehicles_;
    Scratch& scratch_;
};

}  // namespace

void populate(const Step& step, Demand& demand, Navigation& navigation, Roads& roads, Scratches& scratches) {
    const TrafficParams& params = step.params;
    Population population(step, demand, navigation, roads, scratches.front());
    const std::vector<uint32_t>& homes = population.region_of(VehicleKind::Car).homes();
    const uint64_t capacity = population.capacity();
    const auto wanted = static_cast<uint64_t>(params.vehicles);
    if (homes.empty() && params.length > kSmallBody.length) {
        throw InputError("traffic.length is {} m, but this world has no road for vehicles of over {} m",
                         params.length, kSmallBody.length);
    }
    if (homes.empty())
        throw InputError("traffic.vehicles is {}, but this world has no road for them", wanted);
    if (wanted > capacity) throw InputError("{}", too_many(wanted, capacity));

    population.warn_of_homeless_kinds();
    return_freed_memory();
    roads.vehicles.reserve(wanted, false);
    uint64_t passed = 0;
    uint64_t placed = 0;
    for (const uint32_t lane : homes) {
        constexpr size_t kRoutedAtOnce = 1U << 14U;
        passed += population.capacity_of(lane);
        placed += population.fill_lane(lane, (wanted * passed + capacity / 2) / capacity - placed);
        if (scratches.front().events.size() >= kRoutedAtOnce)
            count_insertions(step, demand, navigation, roads, scratches);
    }
    count_insertions(step, demand, navigation, roads, scratches);
    sort_slots(step.layout, roads, demand.waiting);
}

void keep_population(const Step& step, Demand& demand, Navigation& navigation, Roads& roads,
                     Scratch& scratch) {
    TripCounts& counts = demand.counts;
    const auto wanted = static_cast<uint64_t>(step.params.vehicles);
    for (size_t id = roads.vehicles.slot_of.size(); counts.kept > wanted && id-- > 0;) {
        const Slot slot = roads.vehicles.with_id(id);
        if (slot == kNobody || !is_kept(roads.vehicles.trip(slot).kind)) continue;
        remove_vehicle(step, demand, roads, slot);
        ++counts.withdrawn;
    }
    if (step.params.trips_per_hour > 0) {
        const double due = step.params.trips_per_hour / 3600 * step.tick.dt;
        counts.trips_due +=
            static_cast<uint64_t>(due + Random(step.seed, "trips due", 0, step.index).uniform());
    } else {
        counts.trips_due = 0;
    }
    // Failures are allowed in proportion to successes, so that a busy map fills and a full one costs little.
    Population population(step, demand, navigation, roads, scratch);
    if (counts.kept < wanted && std::exchange(demand.weighed, wanted) != wanted &&
        wanted > population.capacity())
        demand.warnings.add(too_many(wanted, population.capacity()));
    int credit = kMostFailures;
    for (uint32_t attempt = 0; credit > 0 && (counts.kept < wanted || counts.trips_due > 0); ++attempt) {
        const bool trip = counts.trips_due > 0 && (attempt % 2 == 0 || counts.kept >= wanted);
        const bool started = population.start_at_random(trip ? TripKind::Trip : TripKind::Kept, attempt);
        credit += started ? 1 : -1;
        counts.trips_due -= started && trip ? 1 : 0;
    }
}

}  // namespace throng::driving
