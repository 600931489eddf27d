#include "io/sumo/demand.hpp"

#include <algorithm>

#include "io/sumo/departures.hpp"
#include "io/sumo/detectors.hpp"
#include "io/sumo/rerouters.hpp"

namespace throng::sumo {
namespace {

constexpr size_t kDeepestInclude = 8;
constexpr size_t kMostIncludes = 1000;

class DemandReader {
public:
    DemandReader(Configuration& configuration, Net& net, Unsupported& unsupported,
                 std::vector<std::string>& files)
        : in_{configuration, net, net.map.network, unsupported}, files_(files) {}

    TrafficSetup read_all() {
        if (in_.net.has_districts) {
            read_xml(
                in_.configuration.nets.front(), [](const XmlElement& /*root*/) {},
                [this](const XmlElement& element) {
                    if (element.name == "taz") districts_.add(element);
                });
        }
        for (const std::string& path : in_.configuration.additions) read(path, 0);
        for (const std::string& path : in_.configuration.routes) read(path, 0);
        departures_.finish();
        detectors_.choose_types(types_);
        rerouters_.bar_roads();
        in_.setup.measurements.tripinfo_file = in_.configuration.tripinfo_file;
        return std::move(in_.setup);
    }

private:
    void read(const std::string& path, size_t depth) {
        const auto take_root = [](const XmlElement& root) {
            if (root.name == "net" || root.name == "osm" || root.name.ends_with("onfiguration"))
                root.fail("is no file of routes or additions: it starts with <{}>", root.name);
        };
        files_.push_back(path);
        read_xml(path, take_root, [&](const XmlElement& element) { take(element, std::nullopt, depth); });
    }

    void include(const XmlElement& element, size_t depth) {
        in_.unsupported.tolerate("the rest of the included file is left out", [&] {
            for (const std::string& path : files_named(element, "href")) {
                if (depth >= kDeepestInclude || ++includes_ > kMostIncludes)
                    element.fail("files are included past the limit of {} deep or {} times", kDeepestInclude,
                                 kMostIncludes);
                read(path, depth + 1);
            }
        });
    }

    /// `interval` gives flows their times, unless they have their own.
    void take(const XmlElement& element, const std::optional<Period>& interval, size_t depth) {
        const std::string_view name = element.name;
        if (name == "vehicle" || name == "trip" || name == "flow") {
            departures_.take(element, interval);
        } else if (name == "interval") {
            const Period own{seconds(element, "begin", kNotNegative), seconds(element, "end", kNotNegative)};
            for (const XmlElement& child : element.children) take(child, own, depth);
        } else if (name == "routes" || name == "additional") {
            in_.unsupported.tolerate("the rest of the group is left out", [&] {
                for (const XmlElement& child : element.children) take(child, interval, depth);
            });
        } else if (name == "include") {
            include(element, depth);
        } else {
            take_definition(element);
        }
    }

    void take_definition(const XmlElement& element) {
        const std::string_view name = element.name;
        if (name == "vType") {
            types_.add_type(element);
            in_.unsupported.add_unread_attributes(element);
        } else if (name == "vTypeDistribution") {
            types_.take_type_distribution(element);
            in_.unsupported.add_unread_attributes(element);
        } else if (name == "route" || name == "routeDistribution") {
            routes_.add_route(element);
        } else if (is_stopping_place(name)) {
            routes_.add_stopping_place(element);
        } else if (name == "tlLogic") {
            read_program(element, in_.net, in_.unsupported);
        } else if (is_detector(name)) {
            detectors_.take(element);
        } else if (name == "taz") {
            districts_.add(element);
        } else if (name == "rerouter") {
            rerouters_.take(element, files_);
        } else if (name != "location") {
            in_.unsupported.add_element(element);
        }
    }

    Reading in_;
    std::vector<std::string>& files_;
    TypeTable types_{in_};
    RouteTable routes_{in_};
    Districts districts_{in_};
    DepartureReader departures_{in_, types_, routes_, districts_};
    DetectorReader detectors_{in_};
    RerouterReader rerouters_{in_};
    size_t includes_ = 0;
};

}  // namespace

TrafficSetup read_demand(Configuration& configuration, Net& net, Unsupported& unsupported,
                         std::vector<std::string>& files) {
    return DemandReader(configuration, net, unsupported, files).read_all();
}

}  // namespace throng::sumo
