#include "sim/validate.hpp"

#include <algorithm>

#include "core/overloaded.hpp"
#include "sim/memory.hpp"

namespace throng {
namespace {

constexpr uint64_t kMostSteps = uint64_t{1} << 62U;
constexpr Expect kCommand("a command");

void validate_disc(Point centre, double radius) {
    kCommand.place(centre);
    kCommand.within(0, kFurthestSaved, radius);
}

void validate_own(const TrafficCommand& command) {
    std::visit(
        Overloaded{[](const SetJunction& set) {
                       kCommand.below(kJunctionControlNames.size(), set.control);
                       kCommand.flag(set.timing.actuated);
                   },
                   [](const CloseRoad& close) { kCommand.flag(close.closed); },
                   [](const WreckVehicle& wreck) { kCommand.place(wreck.near); },
                   [](const KnockVehicle& hit) { kCommand.up_to(1e4, hit.velocity.x, hit.velocity.y); },
                   [](const SendEmergency& send) { kCommand.place(send.from, send.to); },
                   [](const auto& /*other*/) {}},
        command);
}

void validate_own(const PlayerCommand& command) {
    std::visit(Overloaded{[](const PlacePlayer& place) {
                              kCommand.place(place.pose.at);
                              kCommand.up_to(1000, place.pose.heading);
                          },
                          [](const PressPedals& pedals) { kCommand.up_to(1, pedals.throttle, pedals.steer); },
                          [](const TurnOnFoot& turn) { kCommand.up_to(1000, turn.angle); },
                          [](const HoldControls& held) { kCommand.up_to(1000, held.speed, held.steering); },
                          [](const auto& /*other*/) {}},
               command);
}

/// Of the crowds, the waves and the lizards.
template <class Family>
void validate_own(const Family& command) {
    std::visit(
        Overloaded{[](const PlaceBoids& flock) { validate(flock); },
                   [](const EraseAgents& disc) { validate_disc(disc.at, disc.radius); },
                   [](const EditAgent& /*edit*/) {},
                   [](const AddWalker& add) { kCommand.place(add.at, add.goal.place.value_or(Point())); },
                   [](const SendWalker& send) { kCommand.place(send.goal.place.value_or(Point())); },
                   [](const EmitWave& wave) { validate(Emission{wave.at, 0, wave.source}); },
                   [](const PlaceEmitter& place) { validate(place.emitter); },
                   [](const EraseEmitters& disc) { validate_disc(disc.centre, disc.radius); },
                   [](const PlaceLizard& lizard) { kCommand.place(lizard.at); },
                   [](const RemoveLizard& lizard) { kCommand.place(lizard.home); },
                   [](const EraseLizards& disc) { validate_disc(disc.centre, disc.radius); }},
        command);
}

void validate_type(const VehicleType& type) {
    constexpr Expect kType("a vehicle type");
    kType.below(kVehicleClassNames.size(), type.vehicle_class);
    kType.below(kVehicleKindNames.size(), type.kind);
    kType.within(0.09, 2000, type.length, type.width);
    kType.within(0.009, 1e4, type.max_speed);
    kType.within(0.009, 100, type.acceleration, type.deceleration, type.time_gap, type.speed_factor);
    kType.within(0, 1000, type.min_gap, type.speed_deviation);
    kType.within(0, 1, type.dawdle);
    kType.within(0.009, 100, type.least_factor, type.most_factor);
    kType.within(0.009, 1e5, type.desired_speed);
    kType.kind(type.model.value_or(FollowingModel::Linear), FollowingModel::Idm);
}

void validate_departure(const Departure& departure, const TrafficSetup& setup, const RoadNetwork& network) {
    constexpr Expect kDeparture("a departure");
    const auto check_choices = [&](const std::vector<Weighted>& choices, size_t size) {
        for (const Weighted& choice : choices) {
            kDeparture.below(size, choice.index);
            kDeparture.within(0, 1e9, choice.weight);
        }
    };
    check_choices(departure.types, setup.types.size());
    check_choices(departure.routes, setup.routes.size());
    kDeparture.that(!departure.routes.empty() || departure.via.size() >= 2);
    kDeparture.that(!departure.types.empty() || departure.via.size() == 2);
    kDeparture.each_below(network.roads.size(), departure.via);
    kDeparture.within(0, kLatestSaved, departure.time);
    kDeparture.within(0, INFINITY, departure.end, departure.speed);
    kDeparture.that(departure.period == 0 || (departure.period >= 1e-4 && departure.period < INFINITY));
    kDeparture.within(0, 1e4, departure.rate);
    kDeparture.kind(departure.lane_choice, DepartLane::Allowed);
    kDeparture.kind(departure.place, DepartPlace::Stop);
    kDeparture.kind(departure.speed_choice, DepartSpeed::Average);
    kDeparture.that(departure.draw_period == 0 ||
                    (departure.draw_period >= 1e-4 && departure.draw_period <= 10));
    kDeparture.up_to(kFurthestSaved, departure.position, departure.arrival_position);
    for (const VehicleStop& stop : departure.stops) {
        kDeparture.below(network.lanes.size(), stop.lane);
        kDeparture.within(0, network.lanes[stop.lane].path.length, stop.position);
        kDeparture.within(0, 1e30, stop.duration, stop.until);
        kDeparture.flag(stop.parking);
    }
}

void validate_diversion(const Diversion& diversion, const RoadNetwork& network) {
    constexpr Expect kDiversion("a diversion");
    kDiversion.each_below(network.roads.size(), diversion.signs);
    kDiversion.that(std::ranges::is_sorted(diversion.signs));
    kDiversion.within(0, kLatestSaved, diversion.begin, diversion.end);
    kDiversion.within(0, 1, diversion.share);
    for (const ClosedRoad& closed : diversion.closed) {
        kDiversion.below(network.roads.size(), closed.road);
        kDiversion.flag(closed.is_barred);
    }
}

/// Traffic checks the rest of a detector, but only when it has already set the memory aside.
void validate_edge_data(std::span<const Detector> detectors, const RoadNetwork& network) {
    constexpr Expect kDetector("a detector");
    size_t lanes = 0;
    for (const Detector& detector : detectors) {
        kDetector.each_below(network.lanes.size(), detector.lanes);
        lanes += lanes_summed_by(detector, network);
    }
    kDetector.that(lanes <= kMostSummedLanes);
}

void validate_traffic(const TrafficSetup& setup, const RoadNetwork& network) {
    constexpr Expect kRoute("a route");
    for (const VehicleType& type : setup.types) validate_type(type);
    for (const std::vector<uint32_t>& route : setup.routes) {
        kRoute.that(!route.empty());
        kRoute.each_below(network.roads.size(), route);
    }
    for (const Departure& departure : setup.departures) validate_departure(departure, setup, network);
    for (const Diversion& diversion : setup.diversions) validate_diversion(diversion, network);
    validate_edge_data(setup.measurements.detectors, network);
    for (const TrafficCommand& command : setup.overrides) validate_own(command);
}

}  // namespace

void validate(const Command& command) {
    std::visit(Overloaded{[](const SetParam& change) { validate(change); },
                          [](const SetParams& all) { validate_each(all.changes); },
                          [](const AddRock& add) { validate(add.rock); },
                          [](const AddWall& add) {
                              kCommand.places(add.points, 0);
                              validate(add.surface);
                          },
                          [](const EraseObstacles& disc) { validate_disc(disc.at, disc.radius); },
                          [](const ReplaceObstacles& all) {
                              validate_each(all.rocks);
                              validate_each(all.walls);
                          },
                          [](const SetOutsideBodies& outside) { validate_each(outside.bodies); },
                          [](const auto& own) { validate_own(own); }},
               command);
}

void validate(const SetParam& change) {
    if (const bool* flag = std::get_if<bool>(&change.value)) Expect("a parameter").flag(*flag);
}

void validate(const Event& event) {
    kCommand.within(0, kLatestSaved, event.time);
    validate(event.command);
}

void validate(const PlaceBoids& flock) {
    kCommand.place(flock.at);
}

void validate(const Emitter& emitter) {
    validate(Emission{emitter.at, emitter.start, emitter.source});
}

void validate(const Recording& recording) {
    constexpr Expect kRecording("the recording");
    kRecording.below(kMostSteps, recording.last_step);
    kRecording.that(std::ranges::is_sorted(recording.commands, {}, &RecordedCommand::step) &&
                    std::ranges::is_sorted(recording.hashes, {}, &RecordedHash::step));
    for (const RecordedCommand& recorded : recording.commands) validate(recorded.command);
}

void validate(const Tick& tick, const Params& params) {
    constexpr Expect kClock("the clock");
    constexpr double kLongestStep = 2.001;  // s, with what summing may round up
    kClock.below(kMostSteps, tick.step);
    kClock.within(0, std::min(kLatestSaved, params.begin + kLongestStep * (tick.step + 1.0)), tick.time);
    kClock.that(tick.dt == params.dt);
}

void validate_setup(const Scenario& scenario) {
    validate_each(scenario.buildings);
    Expect("the scenario").that(scenario.buildings.size() <= scenario.world.obstacles.buildings().size());
    validate_each(scenario.rocks);
    validate_each(scenario.walls);
    validate_traffic(scenario.traffic, scenario.world.map->network);
    validate_each(scenario.boids.flocks);
    validate(scenario.walkers);
    validate_each(scenario.waves.waves);
    validate_each(scenario.waves.emitters);
    for (const Listener& listener : scenario.waves.listeners) Expect("a listener").place(listener.at);
    validate_each(scenario.events);
}

void refuse_damage(FunctionRef<void()> read) {
    try {
        read();
    } catch (const InputError& error) {
        throw InputError("the snapshot is damaged: {}", error.what());
    }
}

void warn_of_unknown(std::span<const std::string> fields, Messages& warnings) {
    if (fields.empty()) return;
    warnings.push_back(fmt::format("the file holds what this Throng does not know, and leaves out: {}{}",
                                   fields.front(),
                                   fields.size() > 1 ? fmt::format(" and {} more", fields.size() - 1) : ""));
}

}  // namespace throng
