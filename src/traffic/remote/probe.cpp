#include "traffic/remote/probe.hpp"

#include "core/parallel.hpp"
#include "traffic/poses.hpp"

namespace throng {
namespace {

using driving::Flag;
using driving::Slot;

VehicleGlimpse glimpse_of(const driving::Vehicles& vehicles, Slot slot) {
    const driving::TripInfo& trip = vehicles.trip(slot);
    return {vehicles.depart(slot),
            trip.id,
            vehicles.speeds[slot],
            vehicles.wanted_speeds[slot],
            vehicles[slot].length,
            vehicles.stood[slot],
            trip.waiting + vehicles.stood[slot]};
}

VehicleFacts facts_of(const driving::State& state, Slot slot, double now) {
    const driving::Vehicles& vehicles = state.roads.vehicles;
    const driving::Vehicle& vehicle = vehicles[slot];
    const auto [trip, detail] = trip_so_far(state.layout, vehicles, slot, now);
    VehicleFacts facts{.body = body_of(state, slot),
                       .trip = trip,
                       .detail = detail,
                       .lane = vehicle.lane,
                       .position = vehicles.position(slot),
                       .stood = vehicles.stood[slot],
                       .route = vehicles.route(slot).roads(),
                       .route_index = vehicles.route(slot).index};
    const float beyond = facts.position - state.layout.lanes[vehicle.lane].length;
    if (facts.position < 0 && vehicle.via != kNone) {
        facts.movement = vehicle.via;
        facts.position += state.layout.connectors[vehicle.via].length;
    } else if (beyond > 0 && vehicle.movement != kNone) {
        // It waits inside the junction, and still belongs to the lane before that.
        facts.movement = vehicle.movement;
        facts.lane = state.layout.connectors[vehicle.movement].to;
        facts.position = beyond;
        ++facts.route_index;
    }
    facts.wanted_speed =
        vehicles.free_speed(slot, facts.movement == kNone ? state.layout.lanes[facts.lane].limit
                                                          : state.layout.connectors[facts.movement].limit);
    return facts;
}

}  // namespace

TrafficProbe::TrafficProbe(const Traffic& traffic) : state_(*traffic.state_) {}
TrafficProbe::~TrafficProbe() = default;

std::vector<VehicleFacts> TrafficProbe::vehicles(double now) const {
    constexpr size_t kFactsChunk = 1024;
    const driving::Vehicles& vehicles = state_.roads.vehicles;
    std::vector<std::pair<uint32_t, Slot>> by_id;
    for (Slot slot = 0; slot < vehicles.used; ++slot) {
        if (!vehicles.is(slot, Flag::Absent)) by_id.emplace_back(vehicles.trip(slot).id, slot);
    }
    std::ranges::sort(by_id);
    std::vector<VehicleFacts> facts(by_id.size());
    parallel_each(facts.size(), kFactsChunk,
                  [&](size_t i) { facts[i] = facts_of(state_, by_id[i].second, now); });
    return facts;
}

void TrafficProbe::glimpse_all(Glimpse visit) const {
    const driving::Vehicles& vehicles = state_.roads.vehicles;
    for (Slot slot = 0; slot < vehicles.used; ++slot) {
        if (!vehicles.is(slot, Flag::Absent)) visit(glimpse_of(vehicles, slot));
    }
}

void TrafficProbe::glimpse_lane(uint32_t lane, Glimpse visit) const {
    if (!state_.is_set_up) return;
    const driving::Vehicles& vehicles = state_.roads.vehicles;
    for (Slot slot = state_.roads.lanes[lane].first; slot != driving::kNobody;
         slot = vehicles[slot].follower) {
        const float position = vehicles.position(slot);
        const bool is_before = position < 0 && vehicles[slot].via != kNone;
        const bool is_beyond =
            position > state_.layout.lanes[lane].length && vehicles[slot].movement != kNone;
        if (!is_before && !is_beyond) visit(glimpse_of(vehicles, slot));
    }
}

void TrafficProbe::glimpse_backlog(FunctionRef<void(const VehicleGlimpse&, uint32_t)> visit) const {
    const driving::Vehicles& vehicles = state_.roads.vehicles;
    for (const Slot slot : state_.demand.waiting)
        visit(glimpse_of(vehicles, slot), vehicles.route(slot)[vehicles.route(slot).index]);
}

std::string TrafficProbe::name_of(uint32_t id) const {
    return driving::name_of(state_, state_.roads.vehicles.slot_of[id]);
}

uint32_t TrafficProbe::next_id() const {
    return state_.roads.vehicles.slot_of.size();
}

size_t TrafficProbe::departures_to_come() const {
    return state_.demand.singles.size() - state_.demand.next_single + state_.demand.due.size();
}

uint64_t TrafficProbe::arrived() const {
    return state_.demand.counts.arrived;
}

const TrafficState& TrafficProbe::laid_out() const {
    if (state_.is_set_up) return state_;
    if (!spare_) {
        spare_ = std::make_unique<TrafficState>();
        spare_->map = state_.map;
        spare_->set_up();
    }
    return *spare_;
}

size_t TrafficProbe::signal_count() const {
    return laid_out().signals.sets.size();
}

uint32_t TrafficProbe::junction_of(uint32_t signal) const {
    return laid_out().signals.clocks[signal].junction;
}

SignalReport TrafficProbe::signal(uint32_t signal, const TrafficParams& params, double now) const {
    const driving::Signals& signals = laid_out().signals;
    const SignalPlan& plan = *signals.sets[signal].plan;
    driving::SignalClock clock = signals.clocks[signal];
    if (clock.began == -driving::kFar) start_clock(plan, now - state_.roads.clock, now, clock);
    const std::span<const Aspect> aspects = clock.aspects_in(plan);
    SignalReport report{clock.junction,    &plan,         kNone,
                        now - clock.began, driving::kFar, {aspects.begin(), aspects.end()}};
    if (clock.held.empty()) {
        report.phase = clock.phase;
        report.remaining = std::max(0.0, span_of(plan, clock, params.signals).first - report.elapsed);
    }
    if (clock.is_handing_over()) {
        for (const Light& light : lights_of(signal))
            report.aspects[light.group] = signals.aspects[light.movement];
    }
    return report;
}

std::vector<Light> TrafficProbe::lights_of(uint32_t signal) const {
    const driving::Signals& signals = laid_out().signals;
    std::vector<Light> lights;
    lights.reserve(signals.sets[signal].lights.size());
    for (const uint32_t movement : signals.sets[signal].lights)
        lights.push_back({movement, signals.groups[movement]});
    return lights;
}

DetectorReport TrafficProbe::detector(uint32_t index) const {
    const driving::Detectors& detectors = state_.detectors;
    return {static_cast<uint64_t>(detectors.passed(index).count), detectors.length_of(index),
            detectors.presences(index)};
}

}  // namespace throng
