// The demand that a scenario spells out, beside the populations that the parameters ask for.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/archive.hpp"
#include "core/ids.hpp"
#include "traffic/commands.hpp"
#include "traffic/detector.hpp"
#include "traffic/params.hpp"
#include "traffic/vehicle.hpp"
#include "world/vehicle_class.hpp"

namespace throng {

/// Attributes that stand in for the parameters. The defaults are those of SUMO's passenger car.
struct VehicleType {
    std::string id;
    VehicleClass vehicle_class = VehicleClass::Passenger;
    VehicleKind kind = VehicleKind::Car;  ///< how it is drawn
    float length = 5;
    float width = 1.8F;
    float min_gap = 2.5F;  ///< the stop distance
    float max_speed = 55.56F;
    float acceleration = 2.6F;
    float deceleration = 4.5F;
    float time_gap = 1;      ///< s
    float dawdle = 0.5F;     ///< Krauss's sigma
    float speed_factor = 1;  ///< the mean of the multiple of the limit that its drivers want
    float speed_deviation = 0.1F;
    std::optional<FollowingModel> model{};  ///< without one, traffic.model
    float least_factor = 0.2F;              ///< the bounds of the drivers' speed factors
    float most_factor = 2;
    float desired_speed = 1e4;  ///< m/s: a limit of its own, which the speed factor multiplies like any other

    void transfer(Archive& archive) {
        archive("id", id, "vehicle_class", vehicle_class, "kind", kind, "length", length, "width", width,
                "min_gap", min_gap, "max_speed", max_speed, "acceleration", acceleration, "deceleration",
                deceleration, "time_gap", time_gap, "dawdle", dawdle, "speed_factor", speed_factor,
                "speed_deviation", speed_deviation, "model", model, "least_factor", least_factor,
                "most_factor", most_factor, "desired_speed", desired_speed);
    }
};

/// It lasts until both `duration` has passed and the time is `until`.
struct VehicleStop {
    uint32_t lane = 0;
    float position = 0;    ///< m along the lane, of the vehicle's front
    float duration = 0;    ///< s
    float until = 0;       ///< s
    bool parking = false;  ///< the vehicle leaves its lane meanwhile

    void transfer(Archive& archive) {
        archive("lane", lane, "position", position, "duration", duration, "until", until, "parking", parking);
    }
};

/// An index, and how often it is drawn compared with the others in its list.
struct Weighted {
    uint32_t index = 0;
    float weight = 1;

    void transfer(Archive& archive) { archive("index", index, "weight", weight); }
};

enum class DepartLane : uint8_t {
    Kerb,
    Given,
    Random,
    Free,    ///< the one with the most room
    Best,    ///< the same, of those from which the route needs the fewest changes
    Allowed  ///< the same, of those that lead into the next road
};

enum class DepartPlace : uint8_t {
    Base,  ///< with the rear at the start of the lane
    Given,
    Free,  ///< the first place with room
    Random,
    RandomFree,  ///< Free, once some random places have had no room
    Last,        ///< as close behind the lane's last vehicle as is safe
    Stop         ///< at its first stop
};

/// The first two are lowered to what is safe behind the vehicle ahead. With the others it waits for a gap.
enum class DepartSpeed : uint8_t {
    AtMost,
    Random,
    Given,
    Limit,
    Last,    ///< that of the lane's last vehicle
    Average  ///< that of the lane's vehicles
};

/// One vehicle or, if it repeats, a flow of them. A row of an origin-destination table is a flow with a rate.
struct Departure {
    std::string id;
    double time = 0;  ///< s, on the clock of the steps
    /// It repeats before `end`: every `period` seconds, or at random with a mean of `rate` a second.
    double end = 0;
    double period = 0;
    double rate = 0;
    uint32_t count = 0;      ///< of a random flow: it ends after this many, unless that is 0
    double draw_period = 0;  ///< s; unless it is 0, a random flow sends one vehicle or none each time

    std::vector<Weighted> types;   ///< in TrafficSetup::types; if empty, the parameters' mix of vehicles
    std::vector<Weighted> routes;  ///< in TrafficSetup::routes; if empty, the quickest way through `via`
    std::vector<uint32_t> via;     ///< roads: the first, any that must be passed, and the last
    std::vector<VehicleStop> stops;

    DepartLane lane_choice = DepartLane::Best;
    uint8_t lane = 0;  ///< from the kerb, if Given
    DepartPlace place = DepartPlace::Base;
    float position = 0;  ///< m along the lane, of the front, if Given; below 0 it counts from the end
    float speed =
        0;  ///< m/s, if AtMost or Given; never more than the driver wants, so infinity asks for that
    float arrival_position = -1;  ///< m along the last road; negative for its end
    DepartSpeed speed_choice = DepartSpeed::AtMost;

    /// Where it was read, for messages. A snapshot keeps neither.
    uint32_t source = kNone;  ///< in TrafficSetup::sources
    uint32_t line = 0;

    void transfer(Archive& archive) {
        archive("id", id, "time", time, "end", end, "period", period, "rate", rate, "types", types, "routes",
                routes, "via", via, "stops", stops, "lane_choice", lane_choice, "lane", lane, "place", place,
                "position", position, "speed", speed, "arrival_position", arrival_position, "speed_choice",
                speed_choice, "count", count, "draw_period", draw_period);
    }
};

struct ClosedRoad {
    uint32_t road = 0;
    bool is_barred = false;  ///< nothing can enter it, as under CloseRoad

    void transfer(Archive& archive) { archive("road", road, "is_barred", is_barred); }
};

/// Drivers who pass one of its signs from `begin` until `end` go round its closed roads, if there is a way.
struct Diversion {
    std::vector<uint32_t> signs;  ///< roads, sorted
    std::vector<ClosedRoad> closed;
    double begin = 0;
    double end = 0;
    float share = 1;  ///< of the drivers, who heed it

    void transfer(Archive& archive) {
        archive("signs", signs, "closed", closed, "begin", begin, "end", end, "share", share);
    }
};

struct TrafficSetup {
    std::vector<VehicleType> types;
    std::vector<std::vector<uint32_t>> routes;  ///< roads, each leading into the next; none is empty
    std::vector<Departure> departures;          ///< in any order
    std::vector<TrafficCommand> overrides;      ///< of roads and junctions, applied before the first step
    Measurements measurements;
    std::vector<Diversion> diversions{};
    std::vector<std::string> sources{};  ///< the files that the departures were read from

    /// Notes where the last departure was read.
    void locate_last(std::string_view file, uint64_t line) {
        if (sources.empty() || sources.back() != file) sources.emplace_back(file);
        departures.back().source = sources.size() - 1;
        departures.back().line = line;
    }

    void transfer(Archive& archive) {
        archive("types", types, "routes", routes, "departures", departures, "overrides", overrides,
                "measurements", measurements, "diversions", diversions);
    }
};

}  // namespace throng
