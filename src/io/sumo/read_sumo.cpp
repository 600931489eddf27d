#include "io/sumo/read_sumo.hpp"

#include <algorithm>
#include <filesystem>

#include "core/text.hpp"
#include "io/file_kind.hpp"
#include "io/sumo/demand.hpp"

namespace throng::sumo {
namespace {

struct NamedFiles {
    std::vector<std::string> nets;
    std::vector<std::string> additions;
    std::vector<std::string> routes;
    OutputNames outputs;
    std::string tripinfo;
};

void take_files(const XmlElement& option, std::string_view attribute, std::vector<std::string>& files) {
    const std::filesystem::path folder = std::filesystem::path(option.file).parent_path();
    for (const std::string_view word : words(option[attribute], ",")) {
        std::string name(trimmed(word));
        std::ranges::replace(name, '\\', '/');  // as written on Windows
        std::error_code error;
        // Older versions part the names by spaces.
        const bool whole = std::filesystem::exists(folder / name, error);
        for (const std::string_view part : whole ? std::vector<std::string_view>{name} : words(name)) {
            if (!std::filesystem::exists(folder / part, error))
                option.fail("there is no file {}", (folder / name).string());
            files.push_back((folder / part).string());
        }
    }
}

void take_option(const XmlElement& option, NamedFiles& files, SumoScenario& scenario,
                 Unsupported& unsupported) {
    // These sections only say what SUMO prints and shows.
    if (option.name == "report" || option.name == "gui_only") return;
    for (const XmlElement& child : option.children) take_option(child, files, scenario, unsupported);
    const std::string_view value = option.has("v") ? "v" : "value";
    if (!option.has(value)) return;
    const auto is = [&](std::initializer_list<std::string_view> names) {
        return std::ranges::count(names, option.name) > 0;
    };
    if (is({"net-file", "net", "n"})) {
        take_files(option, value, files.nets);
    } else if (is({"route-files", "routes", "r"})) {
        take_files(option, value, files.routes);
    } else if (is({"additional-files", "additional", "a"})) {
        take_files(option, value, files.additions);
    } else if (is({"tripinfo-output", "tripinfo"})) {
        files.tripinfo = files.outputs.name_in(option, value);
    } else if (is({"begin", "b"})) {
        scenario.begin = seconds(option, value, {0, 1e7});
    } else if (is({"end", "e"})) {
        if (const double end = seconds(option, value, {-1, 1e7}); end >= 0) scenario.end = end;
    } else if (is({"step-length"})) {
        scenario.step_length = seconds(option, value, {1e-3, 2});
    } else if (is({"seed"})) {
        scenario.seed = static_cast<int>(number(option, value, {0, INT32_MAX}));
    } else if (!is({"time-to-teleport"}) || seconds(option, value, kAnySign) > 0) {
        unsupported.add_element(option);
    }
}

NamedFiles read_configuration(const std::string& path, SumoScenario& scenario, Unsupported& unsupported) {
    NamedFiles files;
    read_xml(
        path, [](const XmlElement& /*root*/) {},
        [&](const XmlElement& option) { take_option(option, files, scenario, unsupported); });
    if (files.nets.size() != 1)
        throw InputError("{}: must name one network, as <net-file value=\"...\"/>", path);
    if (scenario.end && *scenario.end <= scenario.begin)
        throw InputError("{}: the scenario ends at {} s, and begins at {} s", path, *scenario.end,
                         scenario.begin);
    return files;
}

void report_contents(const TrafficSetup& traffic, Map& map) {
    const auto flows = std::ranges::count_if(traffic.departures,
                                             [](const Departure& one) { return one.period + one.rate > 0; });
    map.report.add_count(Outcome::Read, "edges", map.network.roads.size());
    map.report.add_count(Outcome::Read, "connections", map.network.movements.size());
    map.report.add_count(Outcome::Read, "signal programs", map.network.plans.size());
    map.report.add_count(Outcome::Read, "crossings", map.network.crossings.size());
    map.report.add_count(Outcome::Read, "vehicle types", traffic.types.size());
    map.report.add_count(Outcome::Read, "vehicles and trips", traffic.departures.size() - flows);
    map.report.add_count(Outcome::Read, "flows", flows);
    map.report.add_count(Outcome::Read, "detectors", traffic.measurements.detectors.size());
    map.report.add_count(
        Outcome::Guessed, "edges that pass over another, taken for bridges",
        std::ranges::count_if(map.network.roads, [](const Road& road) { return road.layer > 0; }));
}

}  // namespace
}  // namespace throng::sumo

namespace throng {

SumoScenario read_sumo(const std::string& path, const LoadProgress& progress) {
    constexpr double kGroundMargin = 30;  // m
    SumoScenario scenario{.is_configured = kind_of_file(path) == FileKind::SumoScenario};
    sumo::Unsupported unsupported;
    sumo::NamedFiles files = scenario.is_configured ? sumo::read_configuration(path, scenario, unsupported)
                                                    : sumo::NamedFiles{{path}};
    if (progress) progress("reading the network", 0);
    sumo::Net net = sumo::read_net(files.nets.front(), unsupported);
    if (progress) progress("reading the routes", 0.4);
    scenario.files = std::move(files.additions);
    scenario.files.insert(scenario.files.end(), files.routes.begin(), files.routes.end());
    scenario.traffic =
        sumo::read_demand(scenario.files, {scenario.begin, scenario.end}, net, files.outputs, unsupported);
    scenario.traffic.measurements.tripinfo_file = files.tripinfo;
    if (progress) progress("finding conflicts", 0.7);
    sumo::settle_right_of_way(net, path);
    scenario.files.insert(scenario.files.end(), {files.nets.front(), path});

    sumo::report_contents(scenario.traffic, net.map);
    net.map.report.warnings = unsupported.warnings();
    for (const Lane& lane : net.map.network.lanes)
        scenario.world.bounds.add(net.map.network.bounds_of(lane.path).grown(kGroundMargin));
    scenario.world.map = std::make_shared<const Map>(std::move(net.map));
    return scenario;
}

}  // namespace throng
