// The standard workloads: built-in scenes, in worlds that grow with the count so that the density stays.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "io/input.hpp"

namespace throng {

struct Workload {
    std::string name;
    std::string input;
    std::vector<Override> overrides;
    int warm_up_steps = 10;
    int steps = 30;

    Workload& with(const std::string& key, const ParamValue& value);
};

/// With no routes, on the grid.
Workload vehicle_workload(int count);
/// With 20 others in sight.
Workload flock_workload(int count);
/// One a square metre, with 20 others in range.
Workload cautious_workload(int count);
Workload walker_workload(int count);
/// About `count` alive at a time, emitted by lizards among a town's buildings.
Workload wave_workload(int count);
/// A town with `count` each of vehicles, walkers and boids, and a live wave for every fifty of them.
Workload city_workload(int count);

constexpr std::array<std::string_view, 6> kSuiteNames{"quick", "headline", "scaling",
                                                      "city",  "waves",    "huge"};

/// Empty if there is no such suite.
std::vector<Workload> suite_named(std::string_view name);

}  // namespace throng
