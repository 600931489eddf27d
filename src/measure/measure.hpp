// Times a workload, for `throng bench` and `throng stress`.
#pragma once

#include <string>
#include <vector>

#include "core/report.hpp"
#include "measure/workloads.hpp"

namespace throng {

struct Measurement {
    std::vector<double> step_seconds;  ///< of each timed step, shortest first
    double updates_per_second = 0;     ///< of vehicles, boids, walkers and waves together
    double agents = 0;                 ///< their mean number
    double serial_share = 0;           ///< of the time, spent outside parallel loops
    double load_seconds = 0;
    uint64_t peak_bytes = 0;   ///< of the whole process
    uint64_t added_bytes = 0;  ///< by which the workload raised that
    uint64_t hash = 0;
    Figures stages;  ///< seconds a step, slowest first
    std::string wave_device;

    double step_quantile(double share) const;
};

/// Loads, warms up and times, in the present arena. Throws InputError if the workload cannot start.
Measurement measure(const Workload& workload, const WaveHardware& hardware);

/// Of values in rising order, by linear interpolation.
double quantile(std::span<const double> sorted, double share);

}  // namespace throng
