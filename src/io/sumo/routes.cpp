#include "io/sumo/routes.hpp"

#include <algorithm>

#include "io/sumo/distributions.hpp"

namespace throng::sumo {
namespace {

constexpr size_t kMostRouteEdges = 1'000'000;
constexpr size_t kMostStops = 60'000;  ///< of one vehicle
constexpr std::array<std::string_view, 5> kStoppingPlaces{"busStop", "trainStop", "containerStop",
                                                          "chargingStation", "parkingArea"};

void require_few_stops(const XmlElement& element, size_t stops) {
    if (stops > kMostStops)
        element.fail("there are more than the limit of {} stops on one route", kMostStops);
}

}  // namespace

void delay(std::span<VehicleStop> stops, double time) {
    for (VehicleStop& stop : stops) stop.until += stop.until > 0 ? static_cast<float>(time) : 0;
}

bool is_stopping_place(std::string_view element) {
    return std::ranges::count(kStoppingPlaces, element) > 0;
}

void RouteTable::add_stopping_place(const XmlElement& element) {
    const uint32_t lane = in_.net.lanes.at(element, required(element, "lane"));
    places_of(element.name).add(element, {lane, in_.net.place_on(lane, element, "endPos")});
}

void RouteTable::add_route(const XmlElement& element) {
    if (in_.read_route([&] {
            routes_.add(element,
                        element.name == "route" ? route_in(element) : route_distribution_in(element));
        }))
        in_.unsupported.add_unread_attributes(element);
}

RouteChoice RouteTable::choice_of(const XmlElement& vehicle, double departure) {
    RouteChoice choice;
    if (vehicle.has("route")) {
        choice = routes_.at(vehicle, vehicle["route"]);
        delay(choice.stops, departure);  // a shared route's timetable counts from each departure
    }
    for (const XmlElement& child : vehicle.children) {
        if (child.name == "route") choice = route_in(child);
        if (child.name == "routeDistribution") choice = route_distribution_in(child);
    }
    for (const XmlElement& child : vehicle.children) {
        if (child.name == "stop") choice.stops.push_back(stop_in(child));
        if (child.name != "stop" && !child.name.starts_with("route"))
            in_.unsupported.add(child, fmt::format("<{}> of <{}>", child.name, vehicle.name));
    }
    require_few_stops(vehicle, choice.stops.size());
    if (choice.routes.size() == 1) choice.routes.front().weight = 1;
    return choice;
}

Names<VehicleStop>& RouteTable::places_of(std::string_view kind) {
    return places_.try_emplace(std::string(kind == "trainStop" ? "busStop" : kind), "stopping place")
        .first->second;
}

/// The lane nearest the kerb that is no pavement or cycle lane.
uint32_t RouteTable::driving_lane(uint32_t road) const {
    const IndexRange lanes = in_.network.roads[road].lanes;
    const auto found = std::ranges::find_if(lanes, [&](uint32_t lane) {
        return (in_.network.lanes[lane].allowed &
                ~mask_of(VehicleClass::Pedestrian, VehicleClass::Bicycle)) != 0;
    });
    return found != lanes.end() ? *found : lanes.first;
}

VehicleStop RouteTable::stop_in(const XmlElement& element) {
    VehicleStop stop{kNone};
    for (const std::string_view kind : kStoppingPlaces) {
        if (element.has(kind)) stop = places_of(kind).at(element, element[kind]);
    }
    if (stop.lane == kNone) {
        stop.lane = element.has("edge") ? driving_lane(in_.net.roads.at(element, element["edge"]))
                                        : in_.net.lanes.at(element, required(element, "lane"));
        stop.position = in_.net.place_on(stop.lane, element, "endPos");
        number(element, "startPos", kAnySign, 0);  // vehicles pull up to the end
    }
    stop.duration = static_cast<float>(std::max(seconds(element, "duration", kAnySign, 0), 0.0));
    stop.until = static_cast<float>(std::max(seconds(element, "until", kAnySign, 0), 0.0));
    stop.parking = flag(element, "parking", element.has("parkingArea"));
    in_.unsupported.add_unread_attributes(element);
    return stop;
}

bool RouteTable::leads_into(uint32_t road, uint32_t next) const {
    return std::ranges::any_of(in_.network.roads[road].lanes, [&](uint32_t lane) {
        return std::ranges::any_of(in_.network.lanes[lane].movements, [&](uint32_t movement) {
            return in_.network.lanes[in_.network.movements[movement].to].road == next;
        });
    });
}

RouteChoice RouteTable::route_in(const XmlElement& element) {
    if (element.has("refId")) {
        RouteChoice named = routes_.at(element, element["refId"]);
        in_.budget.spend<VehicleStop>(element, named.stops.size() + named.routes.size());
        if (named.routes.size() == 1) named.routes.front().weight = probability_of(element);
        return named;
    }
    const std::vector<std::string_view> ids = words(element["edges"]);
    const auto laps = 1 + static_cast<size_t>(number(element, "repeat", {0, kMostRouteEdges}, 0));
    if (ids.empty() || ids.size() * laps > kMostRouteEdges)
        element.fail("a route needs from 1 to {} edges", kMostRouteEdges);
    in_.budget.spend<uint32_t>(element, ids.size() * laps);
    std::vector<uint32_t> roads;
    roads.reserve(ids.size() * laps);
    for (size_t i = 0; i < ids.size() * laps; ++i) {
        roads.push_back(in_.net.roads.at(element, ids[i % ids.size()]));
        if (i > 0 && !leads_into(roads[i - 1], roads[i]))
            element.fail("no connection leads from edge '{}' to '{}'", in_.network.id_of(roads[i - 1]),
                         ids[i % ids.size()]);
    }
    RouteChoice choice{{{static_cast<uint32_t>(in_.setup.routes.size()), probability_of(element)}}};
    in_.setup.routes.push_back(std::move(roads));
    std::vector<VehicleStop> stops;
    for (const XmlElement& child : element.children) {
        if (child.name == "stop") stops.push_back(stop_in(child));
    }
    require_few_stops(element, stops.size() * laps);
    in_.budget.spend<VehicleStop>(element, stops.size() * laps);
    for (size_t lap = 0; lap < laps; ++lap) {
        choice.stops.insert(choice.stops.end(), stops.begin(), stops.end());
        delay(stops, seconds(element, "cycleTime", kNotNegative, 0));
    }
    return choice;
}

RouteChoice RouteTable::route_distribution_in(const XmlElement& element) {
    RouteChoice choice;
    const auto without_stops = [&](const RouteChoice& member) {
        if (!member.stops.empty()) in_.unsupported.add(element, "stops on the routes of a distribution");
        return member.routes;
    };
    choice.routes = listed_members(
        element, "routes", [&](std::string_view id) { return without_stops(routes_.at(element, id)); });
    for (const XmlElement& child : element.children) {
        if (child.name != "route") continue;
        in_.read_route([&] {
            const RouteChoice member = route_in(child);
            if (child.has("id") && !routes_.find(child["id"])) routes_.add(child, member);
            std::ranges::copy(without_stops(member), std::back_inserter(choice.routes));
        });
    }
    require_some_weight(element, choice.routes);
    in_.budget.spend<Weighted>(element, choice.routes.size());
    return choice;
}

}  // namespace throng::sumo
