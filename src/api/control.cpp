// The changes that a program makes to single things. Each is a command.
#include "api/internals.hpp"
#include "core/error.hpp"
#include "core/validate.hpp"
#include "world/aspect_letters.hpp"

namespace throng {
namespace {

uint32_t junction_with_signal(const Simulator::Internals& self, uint32_t signal) {
    if (signal >= self.probe.signal_count())
        throw InputError("there is no signal {}: the map has {}", static_cast<int32_t>(signal),
                         self.probe.signal_count());
    return self.probe.junction_of(signal);
}

std::vector<Aspect> aspects_lettered(std::string_view state) {
    std::vector<Aspect> aspects;
    aspects.reserve(state.size());
    for (const char letter : state) {
        const std::optional<Aspect> aspect = aspect_lettered(letter);
        if (!aspect) throw InputError("'{}' is no state of a signal: its letters are r, y, g and G", state);
        aspects.push_back(*aspect);
    }
    return aspects;
}

SignalPhase signal_phase(const Simulator::Phase& phase, size_t index) {
    constexpr double kShortest = 0.1;  // s
    const bool varies = phase.max_duration > phase.min_duration;
    if (!varies && phase.max_duration != 0 && phase.max_duration != phase.min_duration) {
        throw InputError("phase {} cannot last at least {} s and at most {} s", index, phase.min_duration,
                         phase.max_duration);
    }
    const auto checked = [&](double seconds) {
        if (seconds >= kShortest && seconds <= kLatestOffset) return static_cast<float>(seconds);
        throw InputError("phase {} must last from {} to {} s, and not {}", index, kShortest, kLatestOffset,
                         seconds);
    };
    return {aspects_lettered(phase.state), checked(phase.duration),
            checked(varies ? std::max(phase.min_duration, kShortest) : phase.duration),
            checked(varies ? phase.max_duration : phase.duration)};
}

Body outside_body(const Simulator::OutsideBody& body) {
    constexpr float kLargest = 1000;  // m, and m/s
    const Simulator::Pose& pose = body.pose;
    const bool is_disc = body.kind != Simulator::Kind::Vehicle && body.kind != Simulator::Kind::Player;
    const float length = is_disc ? pose.width : pose.length;
    const bool sound = std::isfinite(pose.x + pose.y + pose.heading) && std::abs(pose.speed) <= kLargest &&
                       length > 0 && length <= kLargest && pose.width > 0 && pose.width <= kLargest;
    if (!sound) {
        throw InputError(
            "outside body {} needs a finite pose, a length and a width above 0 and up to {} m, and a speed "
            "up to {} m/s",
            body.id, kLargest, kLargest);
    }
    if (body.kind > Simulator::Kind::Player)
        throw InputError("outside body {}: there is no kind {}", body.id, static_cast<int>(body.kind));
    return {.centre = {pose.x, pose.y},
            .heading = wrap_heading(pose.heading),
            .speed = pose.speed,
            .length = length,
            .width = pose.width,
            .id = body.id,
            .type = static_cast<uint8_t>(body.kind),
            .layer = body.layer};
}

Point checked_place(Simulator::Place place) {
    if (std::abs(place.x) <= kFurthestSaved && std::abs(place.y) <= kFurthestSaved) return {place.x, place.y};
    throw InputError("({}, {}) is no place in the world", place.x, place.y);
}

}  // namespace

void Simulator::set_outside_bodies(std::span<const Pose> bodies) {
    std::vector<OutsideBody> named;
    for (const uint32_t id : rows_below(bodies.size())) named.push_back({.id = id, .pose = bodies[id]});
    set_bodies(named);
}

void Simulator::set_bodies(std::span<const OutsideBody> bodies) {
    SetOutsideBodies command;
    std::vector<uint32_t> ids;
    for (const OutsideBody& body : bodies) ids.push_back(command.bodies.emplace_back(outside_body(body)).id);
    std::ranges::sort(ids);
    if (const auto twice = std::ranges::adjacent_find(ids); twice != ids.end())
        throw InputError("two outside bodies have the id {}", *twice);
    internals().apply(command);
}

void Simulator::set_phase(uint32_t signal, uint32_t phase, double seconds) {
    internals().apply(TrafficCommand(
        StartPhase{junction_with_signal(internals(), signal), phase, static_cast<float>(seconds)}));
}

void Simulator::set_state(uint32_t signal, std::string_view state) {
    internals().apply(
        TrafficCommand(HoldAspects{junction_with_signal(internals(), signal), aspects_lettered(state)}));
}

void Simulator::set_plan(uint32_t signal, std::span<const Phase> phases) {
    ReplacePlan command{junction_with_signal(internals(), signal)};
    for (const Phase& phase : phases) {
        command.plan.phases.push_back(signal_phase(phase, command.plan.phases.size()));
        command.plan.actuated |= phase.max_duration > phase.min_duration;
    }
    internals().apply(TrafficCommand(std::move(command)));
}

uint32_t Simulator::add_vehicle(const NewVehicle& vehicle) {
    Internals& self = internals();
    const size_t kinds = kVehicleKindNames.size();
    const size_t types = kinds + self.simulation.traffic().setup().types.size();
    if (vehicle.type >= types)
        throw InputError("there is no vehicle type {}: the scenario has {}",
                         static_cast<int32_t>(vehicle.type), types);
    const bool is_kind = vehicle.type < kinds;
    self.apply(TrafficCommand(
        AddVehicle{vehicle.name, vehicle.route, is_kind ? kNone : static_cast<uint32_t>(vehicle.type - kinds),
                   static_cast<VehicleKind>(is_kind ? vehicle.type : 0), vehicle.lane,
                   static_cast<float>(vehicle.position), static_cast<float>(vehicle.speed)}));
    return self.probe.next_id() - 1;
}

void Simulator::remove_vehicle(uint32_t id) {
    internals().apply(TrafficCommand(RemoveVehicle{id}));
}

void Simulator::reroute_vehicle(uint32_t id, std::span<const uint32_t> roads) {
    internals().apply(TrafficCommand(RerouteVehicle{id, {roads.begin(), roads.end()}}));
}

void Simulator::slow_vehicle(uint32_t id, double speed) {
    internals().apply(TrafficCommand(CapSpeed{id, static_cast<float>(speed)}));
}

uint32_t Simulator::add_walker(Place at, int floor) {
    const uint32_t id = internals().simulation.walkers().next_id();
    internals().apply(WalkerCommand(AddWalker{.at = checked_place(at), .floor = floor}));
    return id;
}

void Simulator::send_walker(uint32_t id, Place goal, int floor) {
    internals().apply(WalkerCommand(SendWalker{id, {.place = checked_place(goal), .floor = floor}}));
}

void Simulator::send_walker(uint32_t id, const std::string& goal) {
    internals().apply(WalkerCommand(SendWalker{id, {.name = goal}}));
}

}  // namespace throng
