#include "io/sumo/read_sumo.hpp"

#include <algorithm>

#include "io/file_kind.hpp"
#include "io/sumo/demand.hpp"

namespace throng::sumo {
namespace {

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
    map.report.add_count(Outcome::Read, "intervals in which rerouters close edges",
                         traffic.diversions.size());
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
    sumo::Configuration configuration =
        scenario.is_configured ? sumo::read_configuration(path, unsupported) : sumo::Configuration{{path}};
    scenario.begin = configuration.period.begin;
    scenario.end = configuration.period.end;
    scenario.step_length = configuration.step_length;
    scenario.seed = configuration.seed;
    if (progress) progress("reading the network", 0);
    sumo::Net net = sumo::read_net(configuration.nets.front(), unsupported);
    if (progress) progress("reading the routes", 0.4);
    scenario.traffic = sumo::read_demand(configuration, net, unsupported, scenario.files);
    if (std::ranges::count(scenario.traffic.types, VehicleClass::Ignoring, &VehicleType::vehicle_class) > 0)
        sumo::admit_ignoring(net.map.network);
    if (configuration.signals_off) sumo::switch_signals_off(net);
    if (progress) progress("finding conflicts", 0.7);
    sumo::settle_right_of_way(net, path);
    scenario.files.insert(scenario.files.end(), {configuration.nets.front(), path});

    sumo::report_contents(scenario.traffic, net.map);
    net.map.report.warnings = unsupported.warnings();
    for (const Lane& lane : net.map.network.lanes)
        scenario.world.bounds.add(net.map.network.bounds_of(lane.path).grown(kGroundMargin));
    scenario.world.map = std::make_shared<const Map>(std::move(net.map));
    return scenario;
}

}  // namespace throng
