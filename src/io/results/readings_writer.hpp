// What the writers of detectors' results share.
#pragma once

#include "io/results/results.hpp"

namespace throng {

/// Writes each interval as it ends, and at the end of the run those that were cut short.
class ReadingsWriter : public ResultWriter {
public:
    void after_step(Simulation& simulation) final { write_all(simulation, simulation.traffic().readings()); }
    void finish(Simulation& simulation) final {
        write_all(simulation, simulation.traffic().open_readings());
        close(simulation);
    }

private:
    virtual void write(const Simulation& simulation, const Detector& detector, const Reading& reading) = 0;
    virtual void close(const Simulation& simulation) = 0;

    void write_all(const Simulation& simulation, std::span<const Reading> readings) {
        for (const Reading& reading : readings)
            write(simulation, simulation.origin().traffic.measurements.detectors[reading.detector], reading);
    }
};

/// 0 where there is nothing to divide by.
inline double ratio(double sum, double count) {
    return count > 0 ? sum / count : 0;
}

/// The percentage of the time that a loop was covered, as a mean over its lanes, or of a lane area's length.
inline double occupancy_of(const Detector& detector, const Reading& reading) {
    const PassageSums& sums = reading.passages;
    if (detector.kind == DetectorKind::LaneArea) return 100 * ratio(sums.covered.mean(), reading.length);
    return 100 *
           ratio(sums.seconds, (reading.end - reading.begin) * static_cast<double>(detector.lanes.size()));
}

}  // namespace throng
