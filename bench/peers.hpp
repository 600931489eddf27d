// Throng beside its peers, on the same work in the same run.
#pragma once

#include <string>
#include <vector>

#include "measure/workloads.hpp"

namespace throng::bench {

struct Settings {
    int threads = 2;
    int repeats = 3;
    std::string sumo_scenario;  ///< a .sumocfg to time in place of the generated grid
    std::string map;            ///< a real map for the routed workload; it is left out without one
};

/// Prints a line of the table. Rates are units of work a second.
void report(const std::string& workload, double rate, const std::string& peer, double peer_rate,
            const std::string& remark = "");

/// Times the workload, and reports its median rate.
void report_beside(const Settings& settings, const Workload& workload, const std::string& peer,
                   double peer_rate);

/// The median of what `rate` returns.
double median_of_repeats(const Settings& settings, const std::function<double()>& rate);

void compare_with_sumo(const Settings& settings);
void compare_with_detour(const Settings& settings);
void compare_with_embree(const Settings& settings);

}  // namespace throng::bench
