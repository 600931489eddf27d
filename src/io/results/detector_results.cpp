// detectors.csv.
#include <algorithm>

#include "io/files.hpp"
#include "io/results/readings_writer.hpp"

namespace throng {
namespace {

class DetectorWriter : public ReadingsWriter {
public:
    explicit DetectorWriter(std::string path) : file_(std::move(path)) {
        file_.print("begin,end,detector,count,flow,speed,occupancy,mean_queue,max_queue\n");
    }

private:
    void write(const Simulation& /*simulation*/, const Detector& detector, const Reading& reading) override {
        if (detector.kind == DetectorKind::EdgeData) return;
        const PassageSums& sums = reading.passages;
        const Samples counted = sums.counted();
        const bool is_area = detector.kind == DetectorKind::LaneArea;
        const bool has_speed = (is_area ? sums.seconds : counted.count) > 0;
        const double speed = is_area ? ratio(sums.metres, sums.seconds) : counted.mean();
        const Samples& queue = sums.longest_jam_metres;
        file_.print("{},{},{},{:.0f},{:.1f},{},{:.3f},{}\n", tidy_time(reading.begin), tidy_time(reading.end),
                    csv_cell(detector.id), counted.count,
                    3600 * ratio(counted.count, reading.end - reading.begin),
                    has_speed ? fmt::format("{:.3f}", speed) : "", occupancy_of(detector, reading),
                    is_area ? fmt::format("{:.2f},{:.2f}", queue.mean(), queue.most) : ",");
    }

    void close(const Simulation& /*simulation*/) override { file_.flush(); }

    OutputFile file_;
};

}  // namespace

void add_detector_results(Results& results, Simulation& simulation) {
    if (std::ranges::any_of(simulation.origin().traffic.measurements.detectors,
                            [](const Detector& it) { return it.kind != DetectorKind::EdgeData; }))
        results.add<DetectorWriter>(results.path_of("detectors.csv"));
}

}  // namespace throng
