#include "io/sumo/detectors.hpp"

#include <algorithm>
#include <filesystem>

#include "core/text.hpp"

namespace throng::sumo {
namespace {

constexpr size_t kMostDetectors = 100'000;
constexpr size_t kMostAreaLanes = 100;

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
    } else {
        detector.kind = DetectorKind::EdgeData;
        choose_edges(element, net, detector);
    }
    return detector;
}

}  // namespace

std::string OutputNames::name_in(const XmlElement& element, std::string_view attribute) {
    std::string given(trimmed(element[attribute]));
    std::ranges::replace(given, '\\', '/');
    const std::filesystem::path path =
        (std::filesystem::path(element.file).parent_path() / given).lexically_normal();
    if (given.empty() || given == "/dev/null" || lower_case(given) == "nul" || !path.has_filename() ||
        path.filename() == "." || path.filename() == "..")
        return {};
    const auto [entry, added] = names_.try_emplace(path.string());
    if (!added) return entry->second;
    // Results are not packed.
    const std::string plain = (path.extension() == ".gz" ? path.stem() : path.filename()).string();
    size_t& uses = uses_[lower_case(plain)];
    entry->second = plain;
    while (uses++ > 0) {
        entry->second = fmt::format("{}-{}", uses, plain);
        if (uses_[lower_case(entry->second)]++ == 0) break;
    }
    return entry->second;
}

bool is_detector(std::string_view element) {
    return is_loop(element) || is_lane_area(element) || element == "edgeData";
}

void read_detector(const XmlElement& element, const Net& net, double begin, OutputNames& outputs,
                   std::vector<Detector>& detectors, Unsupported& unsupported) {
    // A loop's type only tells dfrouter what to make of it.
    if (const std::string_view type = element["type"];
        element.name == "edgeData" && !type.empty() && type != "performance" && type != "traffic") {
        unsupported.add(element, fmt::format("<edgeData> of type {}", type));
        return;
    }
    unsupported.tolerate("the detector is left out", [&] {
        if (detectors.size() >= kMostDetectors)
            element.fail("there are more than the limit of {} detectors", kMostDetectors);
        Detector detector = detector_in(element, net, begin);
        detector.file = outputs.name_in(element, "file");
        detectors.push_back(std::move(detector));
        unsupported.add_unread_attributes(element);
    });
}

}  // namespace throng::sumo
