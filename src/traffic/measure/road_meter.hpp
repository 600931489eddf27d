// Sums over whole roads and lanes.
#pragma once

#include "traffic/measure/visits.hpp"
#include "traffic/readings.hpp"

namespace throng::driving {

/// It serves the result files, and is no part of the state: a run has one hash with them and without.
class RoadMeter {
public:
    bool is_on() const { return !sums_.empty(); }
    void switch_on(const RoadNetwork& network);
    void add(const Step& step, const Visits& visits);
    /// By road, since the last call.
    std::vector<RoadSums> take() { return std::exchange(sums_, std::vector<RoadSums>(sums_.size())); }

private:
    std::vector<RoadSums> sums_;
    std::vector<float> queues_;     ///< m by lane; all 0 between steps
    std::vector<uint32_t> queued_;  ///< the lanes that have one
};

/// Empty sums for the lanes that the edge data covers.
std::vector<LaneSums> blank_edge_data(const RoadNetwork& network, const Detector& detector);
void add_edge_data(const Step& step, const Vehicles& vehicles, const Visits& visits, const Detector& detector,
                   std::span<LaneSums> lanes);

/// Whether the vehicle is of a type that the detector sees.
inline bool sees(const Detector& detector, const Vehicles& vehicles, Slot slot) {
    return detector.types.empty() || std::ranges::count(detector.types, vehicles.timetable(slot).type) > 0;
}

}  // namespace throng::driving
