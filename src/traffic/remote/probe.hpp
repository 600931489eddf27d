// What a controlling program reads of the traffic. Looking changes nothing in the state.
#pragma once

#include "core/function_ref.hpp"
#include "traffic/traffic.hpp"

namespace throng {

/// All of one vehicle that is on the road.
struct VehicleFacts {
    Body body;
    Trip trip;  ///< so far
    TripDetail detail;
    uint32_t lane = kNone;
    uint32_t movement = kNone;  ///< if its front is in a junction, on the way to `lane`
    float position = 0;         ///< m along the movement, or else the lane
    float stood = 0;            ///< s, in the present stop
    float wanted_speed = 0;
    std::span<const uint32_t> route;  ///< until the next step or command
    uint32_t route_index = 0;         ///< of the lane's road
};

/// As much of a vehicle as is cheap to read in every step.
struct VehicleGlimpse {
    double depart = 0;  ///< s; while it waits to set off, the time at which it was due
    uint32_t id = 0;
    float speed = 0;
    float wanted_speed = 0;
    float length = 0;
    float stood = 0;   ///< s, in the present stop
    float waited = 0;  ///< s, on the whole trip
};

struct SignalReport {
    uint32_t junction = 0;  ///< the first that it serves
    const SignalPlan* plan = nullptr;
    uint32_t phase = kNone;       ///< kNone while a state is held
    double elapsed = 0;           ///< s of that phase or state
    double remaining = 0;         ///< s until the earliest change; infinite while a state is held
    std::vector<Aspect> aspects;  ///< by signal group
};

struct Light {
    uint32_t movement = 0;
    uint32_t group = 0;
};

struct DetectorReport {
    uint64_t passed = 0;  ///< since the start
    float length = 0;     ///< m, of a lane area
    std::span<const Presence> presences;
};

class TrafficProbe {
public:
    using Glimpse = FunctionRef<void(const VehicleGlimpse&)>;

    /// The traffic must outlive it.
    explicit TrafficProbe(const Traffic& traffic);
    TrafficProbe(const TrafficProbe&) = delete;
    TrafficProbe& operator=(const TrafficProbe&) = delete;
    ~TrafficProbe();

    /// In order of id.
    std::vector<VehicleFacts> vehicles(double now) const;
    /// These visit those on the road, those whose front is on a lane, and those that wait to set off.
    void glimpse_all(Glimpse visit) const;
    void glimpse_lane(uint32_t lane, Glimpse visit) const;
    void glimpse_backlog(FunctionRef<void(const VehicleGlimpse&, uint32_t road)> visit) const;
    /// Also of one that waits to set off.
    std::string name_of(uint32_t id) const;
    /// That the next vehicle gets.
    uint32_t next_id() const;
    /// Departures that are not yet due. A flow counts as one.
    size_t departures_to_come() const;
    /// Since the start.
    uint64_t arrived() const;

    size_t signal_count() const;
    uint32_t junction_of(uint32_t signal) const;
    SignalReport signal(uint32_t signal, const TrafficParams& params, double now) const;
    std::vector<Light> lights_of(uint32_t signal) const;

    DetectorReport detector(uint32_t index) const;

private:
    /// Traffic that has had neither a vehicle nor a command has not laid out its signals, so they are read
    /// from a copy that has.
    const TrafficState& laid_out() const;

    const TrafficState& state_;
    mutable std::unique_ptr<TrafficState> spare_;
};

}  // namespace throng
