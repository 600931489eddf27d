#include "io/sumo/configuration.hpp"

#include <algorithm>

#include "io/sumo/vehicle_types.hpp"

namespace throng::sumo {
namespace {

constexpr std::string_view kValue = "value";

bool is_named(const XmlElement& option, std::initializer_list<std::string_view> names) {
    return std::ranges::count(names, option.name) > 0;
}

// Each of these returns whether it knows the option.

bool take_files(const XmlElement& option, Configuration& configuration) {
    const auto add_to = [&](std::vector<std::string>& files) {
        std::ranges::move(files_named(option, kValue), std::back_inserter(files));
    };
    if (is_named(option, {"net-file", "net", "n"})) {
        add_to(configuration.nets);
    } else if (is_named(option, {"route-files", "routes", "r"})) {
        add_to(configuration.routes);
    } else if (is_named(option, {"additional-files", "additional", "a"})) {
        add_to(configuration.additions);
    } else if (is_named(option, {"tripinfo-output", "tripinfo"})) {
        configuration.tripinfo_file = configuration.outputs.name_in(option, kValue);
    } else {
        return false;
    }
    return true;
}

bool take_clock(const XmlElement& option, Configuration& configuration) {
    if (is_named(option, {"begin", "b"})) {
        configuration.period.begin = seconds(option, kValue, {0, 1e7});
    } else if (is_named(option, {"end", "e"})) {
        if (const double end = seconds(option, kValue, {-1, 1e7}); end >= 0) configuration.period.end = end;
    } else if (option.name == "step-length") {
        configuration.step_length = seconds(option, kValue, {1e-3, 2});
    } else if (option.name == "seed") {
        configuration.seed = static_cast<int>(number(option, kValue, {0, INT32_MAX}));
    } else {
        return false;
    }
    return true;
}

bool take_processing(const XmlElement& option, Configuration& configuration, Unsupported& unsupported) {
    if (option.name == "ignore-route-errors") {
        configuration.ignores_route_errors = flag(option, kValue);
    } else if (is_named(option, {"device.rerouting.with-taz", "device.routing.with-taz", "with-taz"})) {
        configuration.prefers_districts = flag(option, kValue);
    } else if (option.name == "tls.all-off") {
        configuration.signals_off = flag(option, kValue);
    } else if (option.name == "scale") {
        configuration.scale = number(option, kValue, {0, 1000});
    } else if (option.name == "default.speeddev") {
        configuration.speed_deviation = number(option, kValue, {kAnySign.low, 10});
    } else if (is_named(option, {"default.carfollowmodel", "carfollow.model"})) {
        configuration.model = model_named(option, option[kValue], unsupported);
    } else if (is_named(option, {"time-to-teleport", "max-depart-delay"})) {
        return seconds(option, kValue, kAnySign) < (option.name == "max-depart-delay" ? 0 : kPositive.low);
    } else {
        return option.name == "junction-taz";  // junctions always serve as districts
    }
    return true;
}

void take_option(const XmlElement& element, Configuration& configuration, Unsupported& unsupported) {
    // These sections only say what SUMO prints and shows.
    if (element.name == "report" || element.name == "gui_only") return;
    for (const XmlElement& child : element.children) take_option(child, configuration, unsupported);
    const std::string_view given = element[element.has("v") ? "v" : kValue];
    const std::string value = with_variables(given.empty() ? element.text : given);
    if (value.empty()) return;
    const XmlElement option{element.name, element.file, element.line, {{kValue, value}}};
    if (take_files(option, configuration) || take_clock(option, configuration)) return;
    unsupported.tolerate("the option is ignored", [&] {
        if (!take_processing(option, configuration, unsupported)) unsupported.add_element(option);
    });
}

}  // namespace

Configuration read_configuration(const std::string& path, Unsupported& unsupported) {
    Configuration configuration;
    read_xml(
        path, [](const XmlElement& /*root*/) {},
        [&](const XmlElement& option) { take_option(option, configuration, unsupported); });
    if (configuration.nets.size() != 1)
        throw InputError("{}: must name one network, as <net-file value=\"...\"/>", path);
    const Period& period = configuration.period;
    if (period.end && *period.end <= period.begin)
        throw InputError("{}: the scenario ends at {} s, and begins at {} s", path, *period.end,
                         period.begin);
    return configuration;
}

}  // namespace throng::sumo
