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
    void add(const Step& step, const Vehicles& vehicles, const Visits& visits);
    /// By road, since the last call.
    std::vector<RoadSums> take();

private:
    /// The steady steps that were driven in one slot on one road, and are not yet in that road's sums. So a
    /// thread adds them up without touching what others share.
    struct Run {
        uint32_t road = kNone;
        double seconds = 0;
        double metres = 0;
        double lost_seconds = 0;
    };
    /// What one chunk of slots leaves to the sums in a step.
    struct alignas(64) Part {
        std::vector<Run> ended;
        std::vector<std::pair<uint32_t, float>> queues;  ///< lanes, and the metres that it adds to theirs
    };

    void extend_run(const Step& step, const Vehicles& vehicles, Slot slot, const Visits::Start& start,
                    Part& part);
    void add_run(const Run& run);
    void add_visit(const Step& step, const Visit& visit);
    void add_queues(const Step& step);

    std::vector<RoadSums> sums_;
    std::vector<Run> runs_;  ///< by slot
    std::vector<Part> parts_;
    std::vector<float> queues_;  ///< m by lane; all 0 between steps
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
