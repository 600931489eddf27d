// The outputs of SUMO's induction loops, lane-area detectors and edge data.
#include <map>

#include "io/files.hpp"
#include "io/results/readings_writer.hpp"
#include "io/results/sumo_xml.hpp"

namespace throng {
namespace {

/// What SUMO writes for the mean of nothing.
constexpr double kNoMean = -1;

/// One element's attributes, in SUMO's precision.
class Attributes {
public:
    Attributes& number(std::string_view name, double value) { return add(" {}=\"{:.2f}\"", name, value); }
    Attributes& count(std::string_view name, double value) { return add(" {}=\"{:.0f}\"", name, value); }
    const std::string& text() const { return text_; }

private:
    Attributes& add(fmt::format_string<std::string_view&, double&> format, std::string_view name,
                    double value) {
        fmt::format_to(std::back_inserter(text_), format, name, value);
        return *this;
    }

    std::string text_;
};

std::string loop_attributes(const Detector& detector, const Reading& reading) {
    const PassageSums& sums = reading.passages;
    return Attributes()
        .count("nVehContrib", sums.speeds.count)
        .number("flow", 3600 * ratio(sums.speeds.count, reading.end - reading.begin))
        .number("occupancy", occupancy_of(detector, reading))
        .number("speed", sums.speeds.mean(kNoMean))
        .number("harmonicMeanSpeed", sums.paces.sum > 0 ? sums.paces.count / sums.paces.sum : kNoMean)
        .number("length", sums.lengths.mean(kNoMean))
        .count("nVehEntered", sums.entered)
        .text();
}

std::string area_attributes(const Detector& detector, const Reading& reading) {
    const PassageSums& sums = reading.passages;
    const double seen = sums.inherited + sums.entered;
    return Attributes()
        .number("sampledSeconds", sums.seconds)
        .count("nVehEntered", sums.entered)
        .count("nVehLeft", sums.left)
        .count("nVehSeen", seen)
        .number("meanSpeed", sums.seconds > 0 ? ratio(sums.metres, sums.seconds) : kNoMean)
        .number("meanTimeLoss", seen > 0 ? sums.lost_seconds / seen : kNoMean)
        .number("meanOccupancy", occupancy_of(detector, reading))
        .number("maxOccupancy", 100 * ratio(sums.covered.most, reading.length))
        .number("meanMaxJamLengthInVehicles", sums.longest_jam_vehicles.mean())
        .number("meanMaxJamLengthInMeters", sums.longest_jam_metres.mean())
        .count("maxJamLengthInVehicles", sums.longest_jam_vehicles.most)
        .number("maxJamLengthInMeters", sums.longest_jam_metres.most)
        .count("jamLengthInVehiclesSum", sums.jammed_vehicles)
        .number("jamLengthInMetersSum", sums.jammed_metres)
        .number("meanHaltingDuration", sums.halts.mean())
        .number("maxHaltingDuration", sums.halts.most)
        .number("haltingDurationSum", sums.halts.sum)
        .number("meanIntervalHaltingDuration", sums.halts_within.mean())
        .number("maxIntervalHaltingDuration", sums.halts_within.most)
        .number("intervalHaltingDurationSum", sums.halts_within.sum)
        .number("startedHalts", sums.started_halts)
        .number("meanVehicleNumber", sums.vehicles.mean())
        .count("maxVehicleNumber", sums.vehicles.most)
        .text();
}

LaneSums sum_of(std::span<const LaneSums> lanes) {
    LaneSums all;
    for (const LaneSums& lane : lanes) all.add(lane);
    return all;
}

bool had_traffic(const LaneSums& sums) {
    return sums.seconds + sums.entered + sums.left + sums.departed + sums.arrived + sums.changed_from > 0;
}

/// Of one lane, or of all lanes of a road.
std::string lane_attributes(const RoadNetwork& network, std::span<const LaneSums> lanes, double period) {
    constexpr double kLongestTravel = 1e5;  // s, SUMO's for those who stand
    const LaneSums sums = sum_of(lanes);
    const auto count = static_cast<double>(lanes.size());
    double length = 0;
    double limit = 0;
    for (const LaneSums& lane : lanes) {
        length += network.lanes[lane.lane].path.length / count;
        limit = std::max<double>(limit, network.lanes[lane.lane].speed_limit);
    }
    const auto travel_time = [&](double way, double speed) {
        return speed > 0 ? std::min(way / speed, kLongestTravel) : kLongestTravel;
    };
    Attributes attributes;
    attributes.number("sampledSeconds", sums.seconds);
    if (sums.seconds > 0) {
        const double speed = sums.metres / sums.seconds;
        const double density = 1000 * ratio(sums.seconds, period * length);
        if (sums.front_metres > 0)
            attributes.number("traveltime",
                              travel_time(length, ratio(sums.front_metres, sums.front_seconds)));
        attributes
            .number("overlapTraveltime", travel_time(length + sums.length_seconds / sums.seconds, speed))
            .number("density", density)
            .number("laneDensity", density / count)
            .number("occupancy", 100 * ratio(sums.covered_seconds, period * length * count))
            .number("waitingTime", sums.standing_seconds)
            .number("timeLoss", sums.lost_seconds)
            .number("speed", speed)
            .number("speedRelative", ratio(speed, limit));
    }
    return attributes.count("departed", sums.departed)
        .count("arrived", sums.arrived)
        .count("entered", sums.entered)
        .count("left", sums.left)
        .count("laneChangedFrom", sums.changed_from)
        .count("laneChangedTo", sums.changed_to)
        .text();
}

/// `lanes` are those of one road.
std::string edge_element(const RoadNetwork& network, const Detector& detector,
                         std::span<const LaneSums> lanes, double period) {
    const std::string start = fmt::format("        <edge id=\"{}\"",
                                          xml_text(network.id_of(network.lanes[lanes.front().lane].road)));
    if (!detector.by_lane) return start + lane_attributes(network, lanes, period) + "/>\n";
    std::string text = start + ">\n";
    for (const LaneSums& lane : lanes) {
        text += fmt::format("            <lane id=\"{}\"{}/>\n", sumo_lane_id(network, lane.lane),
                            lane_attributes(network, {&lane, 1}, period));
    }
    return text + "        </edge>\n";
}

std::string interval_element(const RoadNetwork& network, const Detector& detector, const Reading& reading) {
    std::string text = fmt::format(R"(    <interval begin="{:.2f}" end="{:.2f}" id="{}")", reading.begin,
                                   reading.end, xml_text(detector.id));
    if (detector.kind == DetectorKind::Loop) return text + loop_attributes(detector, reading) + "/>\n";
    if (detector.kind == DetectorKind::LaneArea) return text + area_attributes(detector, reading) + "/>\n";
    text += ">\n";
    for (std::span<const LaneSums> rest = reading.lanes; !rest.empty();) {
        const auto lanes = rest.first(network.roads[network.lanes[rest.front().lane].road].lanes.count);
        rest = rest.subspan(lanes.size());
        if (!detector.omits_empty || had_traffic(sum_of(lanes)))
            text += edge_element(network, detector, lanes, reading.end - reading.begin);
    }
    return text + "    </interval>\n";
}

/// A scenario may name more files than a process can have open, so each is opened only to be added to.
class SumoDetectorWriter : public ReadingsWriter {
public:
    SumoDetectorWriter(Results& results, Simulation& simulation) {
        const std::vector<Detector>& detectors = simulation.origin().traffic.measurements.detectors;
        for (uint32_t index = 0; index < detectors.size(); ++index) {
            const Detector& detector = detectors[index];
            if (detector.file.empty() || files_.contains(key_of(detector))) continue;
            const File& file =
                files_[key_of(detector)] = {results.free_path_for(detector.file, simulation), index};
            OutputFile start(file.path);
            start.print("{}\n<{}>\n", kXmlDeclaration, root_of(detector));
            start.flush();
        }
    }

private:
    struct File {
        std::string path;
        uint32_t first_detector = 0;
        bool has_interval = false;
        std::string pending{};

        void flush() {
            OutputFile file(path, OutputFile::Mode::Append);
            file.print("{}", std::exchange(pending, {}));
            file.flush();
        }
    };
    /// Each kind has a schema of its own, and so cannot share a file with another.
    using Key = std::pair<std::string, DetectorKind>;

    static Key key_of(const Detector& detector) { return {detector.file, detector.kind}; }
    static std::string_view root_of(const Detector& detector) {
        return detector.kind == DetectorKind::EdgeData ? "meandata" : "detector";
    }

    void write(const Simulation& simulation, const Detector& detector, const Reading& reading) override {
        constexpr size_t kPendingBytes = 1U << 14U;
        if (detector.file.empty()) return;
        File& file = files_.at(key_of(detector));
        file.pending += interval_element(simulation.world().map->network, detector, reading);
        file.has_interval = true;
        if (file.pending.size() > kPendingBytes) file.flush();
    }

    void close(const Simulation& simulation) override {
        const double now = simulation.tick().time;
        for (auto& [key, file] : files_) {
            const Detector& detector =
                simulation.origin().traffic.measurements.detectors[file.first_detector];
            // The loops' schema asks for one at least.
            if (!file.has_interval && detector.kind == DetectorKind::Loop)
                write(simulation, detector, {file.first_detector, now, now});
            file.pending += fmt::format("</{}>\n", root_of(detector));
            file.flush();
        }
    }

    std::map<Key, File> files_;
};

}  // namespace

void add_sumo_detector_results(Results& results, Simulation& simulation) {
    results.add<SumoDetectorWriter>(results, simulation);
}

}  // namespace throng
