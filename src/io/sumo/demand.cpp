#include "io/sumo/demand.hpp"

#include <algorithm>

#include "core/machine.hpp"
#include "core/text.hpp"
#include "io/sumo/vehicle_types.hpp"

namespace throng::sumo {
namespace {

constexpr size_t kMostDepartures = 5'000'000;
constexpr size_t kMostRouteEdges = 1'000'000;
constexpr size_t kMostStops = 60'000;  ///< of one vehicle
constexpr double kDay = 86'400;        // s
constexpr Range kFlowPeriods{1e-3, 1e9};
constexpr std::array<std::string_view, 5> kStoppingPlaces{"busStop", "trainStop", "containerStop",
                                                          "chargingStation", "parkingArea"};

/// A route, or a distribution of them.
struct RouteChoice {
    std::vector<Weighted> routes;
    std::vector<VehicleStop> stops;
};

void delay(std::span<VehicleStop> stops, double time) {
    for (VehicleStop& stop : stops) stop.until += stop.until > 0 ? static_cast<float>(time) : 0;
}

/// Repeats, timetables and distributions of distributions let a few lines stand for any amount of data.
class MemoryBudget {
public:
    /// Before `count` more items are made.
    template <class Item>
    void spend(const XmlElement& element, double count) {
        spent_ += count * sizeof(Item);
        if (spent_ <= most_) return;
        element.fail("the demand up to here takes more than {:.0f} MB, a third of the free memory",
                     most_ / kBytesPerMegabyte);
    }

private:
    /// A list holds its items twice while it grows, and the simulation keeps a copy.
    double most_ = static_cast<double>(available_memory_bytes()) / 3;
    double spent_ = 0;
};

void require_few_stops(const XmlElement& element, size_t stops) {
    if (stops > kMostStops)
        element.fail("there are more than the limit of {} stops on one route", kMostStops);
}

void require_few_members(const XmlElement& element, const std::vector<Weighted>& members) {
    constexpr size_t kMostMembers = 1'000'000;
    if (members.size() > kMostMembers)
        element.fail("a distribution has more than the limit of {} members", kMostMembers);
}

/// The members of a distribution that its attribute lists, with the weights that it may give them.
template <class Find>
std::vector<Weighted> listed_members(const XmlElement& element, std::string_view attribute,
                                     const Find& find) {
    const std::vector<std::string_view> ids = words(element[attribute]);
    const std::vector<std::string_view> weights = words(element["probabilities"]);
    std::vector<Weighted> members;
    for (size_t i = 0; i < ids.size(); ++i) {
        const double weight = i < weights.size() ? parse_number(weights[i]).value_or(-1) : 1;
        if (weight < 0 || weight > kNotNegative.high) element.fail("'{}' is no probability", weights[i]);
        for (const Weighted& member : find(ids[i]))
            members.push_back(
                {member.index, i < weights.size() ? static_cast<float>(weight) : member.weight});
        require_few_members(element, members);
    }
    return members;
}

void require_some_weight(const XmlElement& element, std::vector<Weighted>& members) {
    std::erase_if(members, [](const Weighted& member) { return member.weight <= 0; });
    if (members.empty()) element.fail("'{}' has nothing with a probability above 0", element["id"]);
}

float probability_of(const XmlElement& element) {
    return static_cast<float>(number(element, "probability", kNotNegative, 1));
}

class DemandReader {
public:
    DemandReader(Period period, Net& net, OutputNames& outputs, Unsupported& unsupported)
        : period_(period),
          net_(net),
          network_(net.map.network),
          outputs_(outputs),
          unsupported_(unsupported) {}

    void read(const std::string& path) {
        const auto take_root = [](const XmlElement& root) {
            if (root.name == "net" || root.name == "osm" || root.name.ends_with("onfiguration"))
                root.fail("is no file of routes or additions: it starts with <{}>", root.name);
        };
        read_xml(path, take_root, [this](const XmlElement& element) { take(element, period_); });
    }

    TrafficSetup setup;
    size_t early = 0;  ///< vehicles

private:
    /// `interval` gives flows their times, unless they have their own.
    void take(const XmlElement& element, const Period& interval) {
        const std::string_view name = element.name;
        if (name == "tlLogic") {
            read_program(element, net_, unsupported_);
            return;
        }
        if (name == "location") return;
        if (is_detector(name)) {
            read_detector(element, net_, period_.begin, outputs_, setup.measurements.detectors, unsupported_);
            return;
        }
        if (std::ranges::count(kStoppingPlaces, name) > 0) {
            const uint32_t lane = net_.lanes.at(element, required(element, "lane"));
            places_of(name).add(element, {lane, net_.place_on(lane, element, "endPos")});
            return;
        }
        if (name == "vehicle" || name == "trip" || name == "flow") {
            take_departure(element, interval);
        } else if (name == "vType") {
            add_type(element);
        } else if (name == "vTypeDistribution") {
            take_type_distribution(element);
        } else if (name == "route") {
            routes_.add(element, route_in(element));
        } else if (name == "routeDistribution") {
            routes_.add(element, route_distribution_in(element));
        } else if (name == "interval") {
            const Period own{seconds(element, "begin", kNotNegative), seconds(element, "end", kNotNegative)};
            for (const XmlElement& child : element.children) take(child, own);
        } else {
            unsupported_.add_element(element);
            return;
        }
        unsupported_.add_unread_attributes(element);
    }

    Names<VehicleStop>& places_of(std::string_view kind) {
        return places_.try_emplace(std::string(kind == "trainStop" ? "busStop" : kind), "stopping place")
            .first->second;
    }

    Weighted add_type(const XmlElement& element) {
        const Weighted type{static_cast<uint32_t>(setup.types.size()), probability_of(element)};
        setup.types.push_back(type_in(element, unsupported_));
        types_.add(element, {type});
        return type;
    }

    void take_type_distribution(const XmlElement& element) {
        std::vector<Weighted> members =
            listed_members(element, "vTypes", [&](std::string_view id) { return types_named(element, id); });
        for (const XmlElement& child : element.children) {
            if (child.name != "vType") continue;
            members.push_back(add_type(child));
            unsupported_.add_unread_attributes(child);
        }
        require_some_weight(element, members);
        budget_.spend<Weighted>(element, members.size());
        types_.add(element, std::move(members));
    }

    /// The types that SUMO has built in are made when they are first used.
    std::vector<Weighted> types_named(const XmlElement& user, std::string_view id) {
        constexpr std::array<std::pair<std::string_view, VehicleClass>, 3> kBuiltIn{
            {{"DEFAULT_VEHTYPE", VehicleClass::Passenger},
             {"DEFAULT_BIKETYPE", VehicleClass::Bicycle},
             {"DEFAULT_TAXITYPE", VehicleClass::Taxi}}};
        const auto* built_in = std::ranges::find(kBuiltIn, id, [](const auto& entry) { return entry.first; });
        if (built_in == kBuiltIn.end() || types_.find(id)) return types_.at(user, id);
        const auto [entry, added] = built_in_types_.try_emplace(built_in->second, setup.types.size());
        if (added) setup.types.emplace_back(default_type(built_in->second)).id = id;
        return {{entry->second}};
    }

    /// A vehicle with a speed factor of its own needs a type of its own.
    std::vector<Weighted> types_of(const XmlElement& vehicle) {
        std::vector<Weighted> types =
            types_named(vehicle, vehicle.has("type") ? vehicle["type"] : "DEFAULT_VEHTYPE");
        if (types.size() == 1) types.front().weight = 1;
        if (!vehicle.has("speedFactor")) return types;
        budget_.spend<VehicleType>(vehicle, types.size());
        for (Weighted& choice : types) {
            VehicleType type = setup.types[choice.index];
            type.speed_factor = static_cast<float>(number(vehicle, "speedFactor", {0.01, 10}));
            type.speed_deviation = 0;
            choice.index = static_cast<uint32_t>(setup.types.size());
            setup.types.push_back(std::move(type));
        }
        return types;
    }

    /// The lane nearest the kerb that is no pavement or cycle lane.
    uint32_t driving_lane(uint32_t road) const {
        const IndexRange lanes = network_.roads[road].lanes;
        const auto found = std::ranges::find_if(lanes, [&](uint32_t lane) {
            return (network_.lanes[lane].allowed &
                    ~mask_of(VehicleClass::Pedestrian, VehicleClass::Bicycle)) != 0;
        });
        return found != lanes.end() ? *found : lanes.first;
    }

    VehicleStop stop_in(const XmlElement& element) {
        VehicleStop stop{kNone};
        for (const std::string_view kind : kStoppingPlaces) {
            if (element.has(kind)) stop = places_of(kind).at(element, element[kind]);
        }
        if (stop.lane == kNone) {
            stop.lane = element.has("edge") ? driving_lane(net_.roads.at(element, element["edge"]))
                                            : net_.lanes.at(element, required(element, "lane"));
            stop.position = net_.place_on(stop.lane, element, "endPos");
            number(element, "startPos", kAnySign, 0);  // vehicles pull up to the end
        }
        stop.duration = static_cast<float>(std::max(seconds(element, "duration", kAnySign, 0), 0.0));
        stop.until = static_cast<float>(std::max(seconds(element, "until", kAnySign, 0), 0.0));
        stop.parking = flag(element, "parking", element.has("parkingArea"));
        unsupported_.add_unread_attributes(element);
        return stop;
    }

    bool leads_into(uint32_t road, uint32_t next) const {
        return std::ranges::any_of(network_.roads[road].lanes, [&](uint32_t lane) {
            return std::ranges::any_of(network_.lanes[lane].movements, [&](uint32_t movement) {
                return network_.lanes[network_.movements[movement].to].road == next;
            });
        });
    }

    RouteChoice route_in(const XmlElement& element) {
        if (element.has("refId")) {
            RouteChoice named = routes_.at(element, element["refId"]);
            budget_.spend<VehicleStop>(element, named.stops.size() + named.routes.size());
            if (named.routes.size() == 1) named.routes.front().weight = probability_of(element);
            return named;
        }
        const std::vector<std::string_view> ids = words(element["edges"]);
        const auto laps = 1 + static_cast<size_t>(number(element, "repeat", {0, kMostRouteEdges}, 0));
        if (ids.empty() || ids.size() * laps > kMostRouteEdges)
            element.fail("a route needs from 1 to {} edges", kMostRouteEdges);
        budget_.spend<uint32_t>(element, ids.size() * laps);
        std::vector<uint32_t> roads;
        roads.reserve(ids.size() * laps);
        for (size_t i = 0; i < ids.size() * laps; ++i) {
            roads.push_back(net_.roads.at(element, ids[i % ids.size()]));
            if (i > 0 && !leads_into(roads[i - 1], roads[i]))
                element.fail("no connection leads from edge '{}' to '{}'", network_.id_of(roads[i - 1]),
                             ids[i % ids.size()]);
        }
        RouteChoice choice{{{static_cast<uint32_t>(setup.routes.size()), probability_of(element)}}};
        setup.routes.push_back(std::move(roads));
        std::vector<VehicleStop> stops;
        for (const XmlElement& child : element.children) {
            if (child.name == "stop") stops.push_back(stop_in(child));
        }
        require_few_stops(element, stops.size() * laps);
        budget_.spend<VehicleStop>(element, stops.size() * laps);
        for (size_t lap = 0; lap < laps; ++lap) {
            choice.stops.insert(choice.stops.end(), stops.begin(), stops.end());
            delay(stops, seconds(element, "cycleTime", kNotNegative, 0));
        }
        return choice;
    }

    RouteChoice route_distribution_in(const XmlElement& element) {
        RouteChoice choice;
        const auto without_stops = [&](const RouteChoice& member) {
            if (!member.stops.empty()) unsupported_.add(element, "stops on the routes of a distribution");
            return member.routes;
        };
        choice.routes = listed_members(
            element, "routes", [&](std::string_view id) { return without_stops(routes_.at(element, id)); });
        for (const XmlElement& child : element.children) {
            if (child.name != "route") continue;
            const RouteChoice member = route_in(child);
            if (child.has("id") && !routes_.find(child["id"])) routes_.add(child, member);
            std::ranges::copy(without_stops(member), std::back_inserter(choice.routes));
        }
        require_some_weight(element, choice.routes);
        budget_.spend<Weighted>(element, choice.routes.size());
        return choice;
    }

    /// Returns false for a way that is given by districts, junctions or coordinates.
    bool take_way(const XmlElement& element, Departure& departure) {
        RouteChoice choice;
        if (element.has("route")) {
            choice = routes_.at(element, element["route"]);
            delay(choice.stops, departure.time);  // a shared route's timetable counts from each departure
        }
        for (const XmlElement& child : element.children) {
            if (child.name == "route") choice = route_in(child);
            if (child.name == "routeDistribution") choice = route_distribution_in(child);
        }
        for (const XmlElement& child : element.children) {
            if (child.name == "stop") choice.stops.push_back(stop_in(child));
            if (child.name != "stop" && !child.name.starts_with("route"))
                unsupported_.add(child, fmt::format("<{}> of <{}>", child.name, element.name));
        }
        require_few_stops(element, choice.stops.size());
        departure.routes = std::move(choice.routes);
        departure.stops = std::move(choice.stops);
        if (departure.routes.size() == 1) departure.routes.front().weight = 1;
        if (!departure.routes.empty()) return true;
        if (departure.stops.empty() && !(element.has("from") && element.has("to"))) {
            if (std::ranges::any_of(element.attributes,
                                    [](const XmlAttribute& one) { return one.name.starts_with("from"); }))
                return false;
            element.fail("<{}> '{}' needs a route, or from and to", element.name, element["id"]);
        }
        take_waypoints(element, departure);
        return true;
    }

    void take_waypoints(const XmlElement& element, Departure& departure) {
        if (element.has("from")) departure.via.push_back(net_.roads.at(element, element["from"]));
        for (const std::string_view id : words(element["via"]))
            departure.via.push_back(net_.roads.at(element, id));
        for (const VehicleStop& stop : departure.stops) {
            if (!element.has("via")) departure.via.push_back(network_.lanes[stop.lane].road);
        }
        if (element.has("to")) departure.via.push_back(net_.roads.at(element, element["to"]));
        const auto repeats = std::ranges::unique(departure.via);
        departure.via.erase(repeats.begin(), repeats.end());
        if (departure.via.size() > 1) return;
        departure.routes = {{static_cast<uint32_t>(setup.routes.size())}};
        setup.routes.push_back(std::exchange(departure.via, {}));
    }

    void take_start_and_end(const XmlElement& element, Departure& departure) {
        const std::vector<uint32_t>& roads =
            departure.routes.empty() ? departure.via : setup.routes[departure.routes.front().index];
        const IndexRange lanes = network_.roads[roads.front()].lanes;
        const auto is_number = [&](std::string_view name) { return parse_number(element[name]).has_value(); };
        const auto is_one_of = [&](std::string_view name, std::initializer_list<std::string_view> known) {
            return std::ranges::count(known, element[name]) > 0;
        };
        const auto expect = [&](std::string_view name, std::initializer_list<std::string_view> known) {
            if (element.has(name) && !is_number(name) && !is_one_of(name, known))
                unsupported_.add(element, fmt::format("{}=\"{}\"", name, element[name]));
        };
        expect("departLane", {"first", "random", "free", "allowed", "best"});
        departure.lane_choice = element["departLane"] == "random" ? DepartLane::Random : DepartLane::Kerb;
        if (is_one_of("departLane", {"free", "allowed"})) departure.lane_choice = DepartLane::Free;
        if (element["departLane"].starts_with("best")) departure.lane_choice = DepartLane::Best;
        if (is_number("departLane")) {
            departure.lane_choice = DepartLane::Given;
            departure.lane = static_cast<uint8_t>(number(element, "departLane", {0, lanes.count - 1.0}));
        }
        expect("departPos", {"base", "free", "random", "random_free"});
        if (is_one_of("departPos", {"free", "random", "random_free"})) departure.place = DepartPlace::Free;
        if (is_number("departPos")) {
            departure.place = DepartPlace::Given;
            departure.position = net_.place_on(lanes.first, element, "departPos");
        }
        expect("departSpeed", {"max", "desired", "speedLimit", "avg", "last"});
        if (is_one_of("departSpeed", {"max", "desired", "speedLimit", "avg", "last"}))
            departure.speed = std::numeric_limits<float>::infinity();
        if (is_number("departSpeed"))
            departure.speed = static_cast<float>(number(element, "departSpeed", kNotNegative));
        expect("arrivalPos", {"max"});
        if (is_number("arrivalPos"))
            departure.arrival_position =
                net_.place_on(network_.roads[roads.back()].lanes.first, element, "arrivalPos");
    }

    /// Sets the period or the rate, and the end. Returns false for a flow of no vehicles.
    bool take_repeats(const XmlElement& flow, const Period& interval, Departure& departure) {
        const double count = number(flow, "number", kNotNegative, -1);
        if (count != std::floor(count)) flow.fail("number=\"{}\" is no whole number", flow["number"]);
        constexpr std::array kRates{"period", "vehsPerHour", "perHour", "probability"};
        if (std::ranges::count_if(kRates, [&](const char* name) { return flow.has(name); }) > 1)
            flow.fail("flow '{}' takes only one of period, vehsPerHour and probability", departure.id);
        const bool open_ended = !flow.has("end") && count >= 0;
        departure.end = seconds(flow, "end", {departure.time, kNotNegative.high},
                                interval.end.value_or(departure.time + kDay));
        const double hourly =
            number(flow, flow.has("perHour") ? "perHour" : "vehsPerHour", {0, 3600 / kFlowPeriods.low}, -1);
        const std::vector<std::string_view> period = words(flow["period"], "()");
        if (period.size() == 2 && period[0] == "exp") {
            departure.rate = parse_number(period[1]).value_or(-1);
            if (departure.rate <= 0 || departure.rate > 1 / kFlowPeriods.low)
                flow.fail("period=\"{}\" has no usable rate", flow["period"]);
        } else if (flow.has("probability")) {
            departure.rate = number(flow, "probability", {0, 1});
        } else if (flow.has("period") || hourly > 0) {
            departure.period = seconds(flow, "period", kFlowPeriods, 3600 / hourly);
        } else if (count > 0) {
            departure.period = std::max((departure.end - departure.time) / count, kFlowPeriods.low);
        } else if (count < 0 && hourly < 0) {
            flow.fail("flow '{}' needs a period, vehsPerHour, a probability or a number", departure.id);
        }
        if (count == 0 || departure.rate + departure.period == 0) return false;
        if (count > 0 && departure.period > 0)
            departure.end = departure.time + (count - 0.5) * departure.period;
        if (open_ended && departure.rate > 0) {
            departure.end = departure.time + count / departure.rate;
            unsupported_.add(flow, "the exact number of a random flow (it is met on average)");
        }
        return true;
    }

    /// Before `count` departures like this one are made.
    void require_room_for(const XmlElement& element, const Departure& departure, double count) {
        if (static_cast<double>(setup.departures.size()) + count > kMostDepartures)
            element.fail("there are more than the limit of {} vehicles and flows", kMostDepartures);
        const size_t bytes =
            sizeof departure + departure.id.size() + sizeof(VehicleStop) * departure.stops.size() +
            sizeof(Weighted) * (departure.types.size() + departure.routes.size() + departure.via.size());
        budget_.spend<char>(element, count * static_cast<double>(bytes));
    }

    void add(const XmlElement& element, Departure departure) {
        if (departure.time < period_.begin) {
            ++early;
            return;
        }
        require_room_for(element, departure, 1);
        setup.departures.push_back(std::move(departure));
        setup.locate_last(element.file, element.line);
    }

    /// SUMO drops what departs before the scenario begins. A flow with a timetable becomes single vehicles,
    /// each with its own.
    void add_flow(const XmlElement& element, Departure flow) {
        const bool timetabled =
            flow.period > 0 &&
            std::ranges::any_of(flow.stops, [](const VehicleStop& stop) { return stop.until > 0; });
        if (!timetabled) {
            const double lead = std::max(period_.begin - flow.time, 0.0);
            flow.time += flow.period > 0 ? std::ceil(lead / flow.period) * flow.period : lead;
            if (flow.time < flow.end) add(element, std::move(flow));
            return;
        }
        const double first = std::ceil(std::max(period_.begin - flow.time, 0.0) / flow.period);
        require_room_for(element, flow, std::max((flow.end - flow.time) / flow.period - first, 0.0));
        for (double i = first; flow.time + i * flow.period < flow.end; ++i) {
            Departure one = flow;
            one.id = fmt::format("{}.{}", flow.id, i);
            one.time += i * flow.period;
            one.end = one.period = 0;
            delay(one.stops, i * flow.period);
            setup.departures.push_back(std::move(one));
            setup.locate_last(element.file, element.line);
        }
    }

    void take_departure(const XmlElement& element, const Period& interval) {
        const bool is_flow = element.name == "flow";
        Departure departure{
            .id = std::string(required(element, "id")), .time = interval.begin, .types = types_of(element)};
        const std::string_view time_name = is_flow ? "begin" : "depart";
        const std::string_view time = is_flow ? element[time_name] : required(element, time_name);
        const bool waits = time.ends_with("riggered") || time == "split";
        if (!time.empty() && time != "begin" && !waits)
            departure.time = seconds(element, time_name, kNotNegative);
        if (waits || !take_way(element, departure)) {
            for (const XmlAttribute& attribute : element.attributes) attribute.asked_for = true;
            unsupported_.add(element, waits ? "vehicles that wait for a trigger"
                                            : "trips between districts, junctions or coordinates");
            return;
        }
        take_start_and_end(element, departure);
        if (!is_flow) {
            add(element, std::move(departure));
            return;
        }
        if (take_repeats(element, interval, departure)) add_flow(element, std::move(departure));
    }

    Period period_;
    Net& net_;
    const RoadNetwork& network_;
    OutputNames& outputs_;
    Unsupported& unsupported_;
    MemoryBudget budget_;
    Names<std::vector<Weighted>> types_{"vehicle type"};
    std::map<VehicleClass, uint32_t> built_in_types_;
    Names<RouteChoice> routes_{"route"};
    std::map<std::string, Names<VehicleStop>> places_;  ///< by kind
};

}  // namespace

TrafficSetup read_demand(std::span<const std::string> paths, Period period, Net& net, OutputNames& outputs,
                         Unsupported& unsupported) {
    DemandReader reader(period, net, outputs, unsupported);
    for (const std::string& path : paths) reader.read(path);
    net.map.report.add_count(Outcome::LeftOut, "vehicles and trips that depart before the begin",
                             reader.early);
    return std::move(reader.setup);
}

}  // namespace throng::sumo
