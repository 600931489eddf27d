#include "io/sumo/detectors.hpp"

#include <algorithm>

#include "sim/memory.hpp"
#include "traffic/readings.hpp"

namespace throng::sumo {
namespace {

constexpr size_t kMostDetectors = 100'000;
constexpr size_t kMostEdgeData = 1000;
constexpr size_t kMostChosenTypes = 10'000'000;  ///< of all detectors together
constexpr size_t kMostAreaLanes = 100;
constexpr std::string_view kLeftOut = "the detector is left out";

bool is_loop(std::string_view name) {
    return name == "inductionLoop" || name == "e1Detector";
}

bool is_lane_area(std::string_view name) {
    return name == "laneAreaDetector" || name == "e2Detector";
}

/// The way on from the lane's end, or back from its start, that turns least. kNone if there is none.
uint32_t straightest(const RoadNetwork& network, uint32_t lane, bool onward) {
    const Lane& own = network.lanes[lane];
    std::pair best{std::numeric_limits<double>::infinity(), kNone};
    const auto consider = [&](uint32_t index) {
        const Path& path = network.movements[index].path;
        const double turn = network.pose_at(path, path.length).heading - network.pose_at(path, 0).heading;
        best = std::min(best, {std::abs(wrap_signed(turn)), index});
    };
    if (onward) {
        std::ranges::for_each(own.movements, consider);
    } else {
        std::ranges::for_each(network.movements_into(own), consider);
    }
    return best.second;
}

/// An area that is longer than the rest of its lane goes on across junctions, as far as there is a road.
void extend_area(const XmlElement& element, const Net& net, bool onward, Detector& area) {
    const RoadNetwork& network = net.map.network;
    uint32_t lane = area.lanes.front();
    const double share = (onward ? area.position : area.end_position) / network.lanes[lane].path.length;
    // Counted from the end of `lane` by which the area enters it.
    double reach =
        number(element, "length", kPositive) + (onward ? share : 1 - share) * net.stated_lengths[lane];
    while (reach > net.stated_lengths[lane] && area.lanes.size() <= kMostAreaLanes) {
        const uint32_t index = straightest(network, lane, onward);
        if (index == kNone) break;
        const Movement& movement = network.movements[index];
        if (reach <= net.stated_lengths[lane] + movement.path.length) break;
        reach -= net.stated_lengths[lane] + movement.path.length;
        lane = onward ? movement.to : movement.from;
        area.lanes.push_back(lane);
    }
    if (onward) {
        area.end_position = net.place_on(lane, reach);
        return;
    }
    area.position = net.place_on(lane, net.stated_lengths[lane] - reach);
    std::ranges::reverse(area.lanes);
}

void place_area(const XmlElement& element, const Net& net, Detector& area) {
    const RoadNetwork& network = net.map.network;
    for (const std::string_view id : words(required(element, element.has("lanes") ? "lanes" : "lane"))) {
        if (id.starts_with(':')) continue;  // inside a junction
        const uint32_t lane = net.lanes.at(element, id);
        const auto leads_here = [&](uint32_t movement) { return network.movements[movement].to == lane; };
        if (!area.lanes.empty() &&
            std::ranges::none_of(network.lanes[area.lanes.back()].movements, leads_here))
            element.fail("lane '{}' does not follow the one before it", id);
        area.lanes.push_back(lane);
    }
    if (area.lanes.empty()) element.fail("'{}' lies on no lane outside a junction", area.id);
    area.position = element.has("pos") ? net.place_on(area.lanes.front(), element, "pos") : 0;
    area.end_position = net.place_on(area.lanes.back(), element, "endPos");
    if (element.has("length") && !element.has("lanes") && !(element.has("pos") && element.has("endPos")))
        extend_area(element, net, element.has("pos"), area);
    if (area.lanes.size() > kMostAreaLanes)
        element.fail("'{}' covers more than the limit of {} lanes", area.id, kMostAreaLanes);
    if (area.lanes.size() == 1 && area.end_position <= area.position)
        element.fail("'{}' ends before it begins", area.id);
}

void choose_edges(const XmlElement& element, const Net& net, Detector& data) {
    for (const std::string_view id : words(element["edges"]))
        data.lanes.push_back(net.map.network.roads[net.roads.at(element, id)].lanes.first);
    data.begin = seconds(element, "begin", kNotNegative, data.begin);
    if (const double end = seconds(element, "end", {-1, kNotNegative.high}, -1); end >= 0) data.end = end;
    if (data.end <= data.begin) element.fail("'{}' ends before it begins", data.id);
    data.omits_empty = flag(element, "excludeEmpty");
    data.by_lane = element.name == "laneData";
}

Detector detector_in(const XmlElement& element, const Net& net, double begin) {
    Detector detector{.id = std::string(required(element, "id")),
                      .period = seconds(element, element.has("freq") ? "freq" : "period", kPositive, 0),
                      .begin = begin};
    if (is_loop(element.name)) {
        detector.lanes = {net.lanes.at(element, required(element, "lane"))};
        required(element, "pos");
        detector.position = net.place_on(detector.lanes.front(), element, "pos");
    } else if (is_lane_area(element.name)) {
        detector.kind = DetectorKind::LaneArea;
        place_area(element, net, detector);
        constexpr Range kThresholds{0, 1e6};
        detector.halting_speed =
            static_cast<float>(number(element, "speedThreshold", kThresholds, kHaltingSpeed));
        detector.halting_seconds = static_cast<float>(seconds(element, "timeThreshold", kThresholds, 1));
        detector.jam_gap = static_cast<float>(number(element, "jamThreshold", kThresholds, kJamGap));
    } else {
        detector.kind = DetectorKind::EdgeData;
        choose_edges(element, net, detector);
    }
    return detector;
}

}  // namespace

bool is_detector(std::string_view element) {
    return is_loop(element) || is_lane_area(element) || element == "edgeData" || element == "laneData";
}

void DetectorReader::make_room_for(const XmlElement& element, const Detector& edge_data) {
    if (edge_data_ >= kMostEdgeData)
        element.fail("there are more than the limit of {} <edgeData> and <laneData>", kMostEdgeData);
    const size_t lanes = lanes_summed_by(edge_data, in_.network);
    if (edge_data_lanes_ + lanes > kMostSummedLanes)
        element.fail("<edgeData> and <laneData> cover more than the limit of {} lanes together",
                     kMostSummedLanes);
    in_.budget.spend<LaneSums>(element, static_cast<double>(lanes));
    ++edge_data_;
    edge_data_lanes_ += lanes;
}

void DetectorReader::take(const XmlElement& element) {
    // A loop's type only tells dfrouter what to make of it.
    const std::string_view type = element["type"];
    if (element.name.ends_with("Data") && !type.empty() && type != "performance" && type != "traffic") {
        in_.unsupported.add(element, fmt::format("<{}> of type {}", element.name, type));
        return;
    }
    in_.unsupported.tolerate(kLeftOut, [&] {
        std::vector<Detector>& detectors = in_.setup.measurements.detectors;
        if (detectors.size() >= kMostDetectors)
            element.fail("there are more than the limit of {} detectors", kMostDetectors);
        Detector detector = detector_in(element, in_.net, in_.configuration.period.begin);
        if (detector.kind == DetectorKind::EdgeData) make_room_for(element, detector);
        detector.file = in_.configuration.outputs.name_in(element, "file");
        detectors.push_back(std::move(detector));
        type_lists_.emplace_back(trimmed(element["vTypes"]));
        in_.unsupported.add_unread_attributes(element);
    });
}

void DetectorReader::choose_types(const TypeTable& types) {
    std::vector<Detector>& detectors = in_.setup.measurements.detectors;
    std::map<std::string_view, std::vector<uint32_t>> covered;
    std::vector<Detector> kept;
    size_t chosen = 0;
    for (size_t i = 0; i < detectors.size(); ++i) {
        const std::string& list = type_lists_[i];
        if (!list.empty() && chosen <= kMostChosenTypes && !covered.contains(list))
            covered[list] = types.covered_by(list);
        chosen += covered[list].size();
        if (!list.empty() && chosen > kMostChosenTypes) {
            in_.unsupported.add_fault(
                kLeftOut, fmt::format("with '{}' the detectors' vTypes pass the limit of {} types",
                                      detectors[i].id, kMostChosenTypes));
            continue;
        }
        detectors[i].types = covered[list];
        if (list.empty() || !detectors[i].types.empty()) {
            kept.push_back(std::move(detectors[i]));
        } else {
            in_.unsupported.add_fault(
                kLeftOut, fmt::format("no vehicle type is among the vTypes of '{}'", detectors[i].id));
        }
    }
    detectors = std::move(kept);
}

}  // namespace throng::sumo
