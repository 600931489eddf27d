#include "io/sumo/departures.hpp"

#include <algorithm>

namespace throng::sumo {
namespace {

constexpr size_t kMostDepartures = 5'000'000;

/// It asks for them all, so that none counts as unread.
bool has_any(const XmlElement& element, std::initializer_list<std::string_view> attributes) {
    return std::ranges::count_if(attributes, [&](std::string_view name) { return element.has(name); }) > 0;
}

/// The road at which all of its vehicles start, or end; kNone if their routes differ in that.
uint32_t common_road(const TrafficSetup& setup, const Departure& departure, bool at_start) {
    const auto end_of = [&](const std::vector<uint32_t>& roads) {
        return at_start ? roads.front() : roads.back();
    };
    if (departure.routes.empty()) return end_of(departure.via);
    const uint32_t road = end_of(setup.routes[departure.routes.front().index]);
    const auto agrees = [&](const Weighted& route) { return end_of(setup.routes[route.index]) == road; };
    return std::ranges::all_of(departure.routes, agrees) ? road : kNone;
}

bool is_flow(const Departure& departure) {
    return departure.period + departure.rate > 0;
}

}  // namespace

/// Returns nothing if the vehicle is left out.
std::optional<OpenEnds> DepartureReader::take_way(const XmlElement& element, Departure& departure) {
    RouteChoice choice = routes_.choice_of(element, departure.time);
    departure.routes = std::move(choice.routes);
    departure.stops = std::move(choice.stops);
    if (!departure.routes.empty()) return OpenEnds{};
    if (has_any(element, {"fromXY", "fromLonLat", "toXY", "toLonLat"}) &&
        !(element.has("from") && element.has("to"))) {
        in_.unsupported.add(element, "trips between coordinates");
        return std::nullopt;
    }
    const OpenEnds ends = districts_.ends_of(element);
    const bool has_ends =
        (ends.from != kNone || element.has("from")) && (ends.to != kNone || element.has("to"));
    if (!has_ends && departure.stops.empty())
        element.fail("<{}> '{}' needs a route, or from and to", element.name, element["id"]);
    take_waypoints(element, ends, departure);
    return ends;
}

void DepartureReader::take_waypoints(const XmlElement& element, OpenEnds ends, Departure& departure) {
    std::vector<uint32_t>& via = departure.via;
    const auto add = [&](std::string_view id) { via.push_back(in_.net.roads.at(element, id)); };
    if (element.has("from") && ends.from == kNone) add(element["from"]);
    std::ranges::for_each(words(element["via"]), add);
    for (const VehicleStop& stop : departure.stops) {
        if (!element.has("via")) via.push_back(in_.network.lanes[stop.lane].road);
    }
    if (element.has("to") && ends.to == kNone) add(element["to"]);
    via.erase(std::ranges::unique(via).begin(), via.end());
    if (ends.from != kNone) via.insert(via.begin(), districts_.stand_in(ends.from));
    if (ends.to != kNone) via.push_back(districts_.stand_in(ends.to));
}

/// Before `count` departures like this one are made.
void DepartureReader::require_room_for(const XmlElement& element, const Departure& departure, double count) {
    if (static_cast<double>(in_.setup.departures.size()) + count > kMostDepartures)
        element.fail("there are more than the limit of {} vehicles and flows", kMostDepartures);
    const size_t bytes =
        sizeof departure + departure.id.size() + sizeof(VehicleStop) * departure.stops.size() +
        sizeof(Weighted) * (departure.types.size() + departure.routes.size() + departure.via.size());
    in_.budget.spend<char>(element, count * static_cast<double>(bytes));
}

void DepartureReader::keep(const XmlElement& element, Departure departure) {
    in_.setup.departures.push_back(std::move(departure));
    in_.setup.locate_last(element.file, element.line);
}

/// SUMO drops what departs before the scenario begins. To scale the demand, it drops or copies evenly.
void DepartureReader::add_vehicle(const XmlElement& element, Departure vehicle) {
    if (vehicle.time < in_.configuration.period.begin) {
        ++early_;
        return;
    }
    const auto scaled = [&] {
        return std::llround(static_cast<double>(vehicles_) * in_.configuration.scale);
    };
    const int64_t before = scaled();
    ++vehicles_;
    const int64_t count = scaled() - before;
    require_room_for(element, vehicle, static_cast<double>(count));
    for (int64_t copy = 1; copy < count; ++copy) {
        keep(element, vehicle);
        in_.setup.departures.back().id += fmt::format(".{}", copy);
    }
    if (count > 0) keep(element, std::move(vehicle));
}

/// A flow with a timetable becomes single vehicles, each with its own.
void DepartureReader::add_flow(const XmlElement& element, Departure flow) {
    const double lead = std::max(in_.configuration.period.begin - flow.time, 0.0);
    const bool timetabled = flow.period > 0 && std::ranges::any_of(flow.stops, [](const VehicleStop& stop) {
                                return stop.until > 0;
                            });
    if (!timetabled) {
        flow.time += flow.period > 0 ? std::ceil(lead / flow.period) * flow.period : lead;
        if (flow.time >= flow.end) return;
        require_room_for(element, flow, 1);
        keep(element, std::move(flow));
        return;
    }
    const double first = std::ceil(lead / flow.period);
    require_room_for(element, flow, std::max((flow.end - flow.time) / flow.period - first, 0.0));
    for (double i = first; flow.time + i * flow.period < flow.end; ++i) {
        Departure one = flow;
        one.id = fmt::format("{}.{}", flow.id, i);
        one.time += i * flow.period;
        one.end = one.period = 0;
        delay(one.stops, i * flow.period);
        keep(element, std::move(one));
    }
}

void DepartureReader::take(const XmlElement& element, const std::optional<Period>& interval) {
    // The districts are in a file of their own, which a scenario may well lack.
    if (has_any(element, {"fromTaz", "toTaz", "fromJunction", "toJunction"})) {
        in_.unsupported.tolerate("the trip is left out", [&] { take_departure(element, interval); });
    } else {
        take_departure(element, interval);
    }
}

void DepartureReader::take_departure(const XmlElement& element, const std::optional<Period>& interval) {
    const bool repeats = element.name == "flow";
    Departure departure{.id = std::string(required(element, "id")),
                        .time = interval.value_or(in_.configuration.period).begin,
                        .types = types_.types_of(element)};
    const std::string_view time_name = repeats ? "begin" : "depart";
    const std::string_view time = repeats ? element[time_name] : required(element, time_name);
    if (time.ends_with("riggered") || time == "split") {
        in_.unsupported.add(element, "vehicles that wait for a trigger");
        return;
    }
    if (!time.empty() && time != "begin") departure.time = seconds(element, time_name, kNotNegative);
    std::optional<OpenEnds> ends;
    in_.read_route([&] { ends = take_way(element, departure); });
    if (!ends) return;
    take_start_and_end(element, ends->from == kNone ? common_road(in_.setup, departure, true) : kNone,
                       ends->to == kNone ? common_road(in_.setup, departure, false) : kNone, in_, departure);
    const size_t first = in_.setup.departures.size();
    if (!repeats) {
        add_vehicle(element, std::move(departure));
    } else if (take_repeats(element, interval, in_.configuration, departure)) {
        add_flow(element, std::move(departure));
    }
    for (size_t i = first; i < in_.setup.departures.size(); ++i) districts_.leave_open(i, *ends);
    in_.unsupported.add_unread_attributes(element);
}

/// SUMO refuses them, but they can all be driven.
void DepartureReader::warn_of_namesakes() {
    const std::vector<Departure>& departures = in_.setup.departures;
    std::vector<std::pair<size_t, uint32_t>> hashes(departures.size());
    for (uint32_t i = 0; i < departures.size(); ++i)
        hashes[i] = {2 * std::hash<std::string>{}(departures[i].id) + (is_flow(departures[i]) ? 1 : 0), i};
    std::ranges::sort(hashes);
    std::vector<uint32_t> namesakes;
    for (size_t i = 1; i < hashes.size(); ++i) {
        if (hashes[i].first == hashes[i - 1].first &&
            departures[hashes[i].second].id == departures[hashes[i - 1].second].id)
            namesakes.push_back(hashes[i].second);
    }
    std::ranges::sort(namesakes);
    for (const uint32_t index : namesakes) {
        const Departure& it = departures[index];
        in_.unsupported.add_fault(
            "both run, and share that name in the results",
            fmt::format("{}:{}: there is already a {} '{}'", in_.setup.sources[it.source], it.line,
                        is_flow(it) ? "flow" : "vehicle", it.id));
    }
}

void DepartureReader::finish() {
    districts_.choose_roads();
    for (Departure& departure : in_.setup.departures) {
        std::vector<uint32_t>& via = departure.via;
        via.erase(std::ranges::unique(via).begin(), via.end());
        if (via.size() != 1) continue;
        departure.routes = {{static_cast<uint32_t>(in_.setup.routes.size())}};
        in_.setup.routes.push_back(std::exchange(via, {}));
    }
    warn_of_namesakes();
    in_.net.map.report.add_count(Outcome::LeftOut, "vehicles and trips that depart before the begin", early_);
}

}  // namespace throng::sumo
