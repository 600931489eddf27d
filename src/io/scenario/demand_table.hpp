// Traffic between the user's own origins and destinations.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/scenario/road_finder.hpp"
#include "sim/scenario.hpp"

namespace throng {

constexpr double kMostPerHour = 1e5;

/// Vehicles that set off at random from one road to another or, without a rate, one that does so at `begin`.
struct Flow {
    std::string name;
    TripEnd from;
    TripEnd to;
    std::optional<double> per_hour;
    std::optional<double> begin;  ///< s; else from the start of the run
    std::optional<double> end;    ///< s; else for ever
    uint32_t type = kNone;        ///< in TrafficSetup::types; else the parameters' mix of vehicles
};

/// `file` and `line` are where it was given. Throws InputError if it ends before it begins.
void add_flow(const Flow& flow, Scenario& scenario, RoadFinder& roads, std::string_view file, size_t line);
/// Those that `add_flow` added, and none that came with the map. Their ends are roads.
std::vector<Flow> flows_of(const Scenario& scenario);
/// Adds a flow for each row of a CSV file. Throws InputError, naming the file and the line.
void read_demand_table(const std::string& path, Scenario& scenario, RoadFinder& roads);

}  // namespace throng
