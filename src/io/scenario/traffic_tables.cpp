// [[junction]], [[speed_limit]], [[closure]], [[accident]], [[knock]], [[emergency]] and [[detector]].
#include "core/error.hpp"
#include "io/scenario/junction_table.hpp"
#include "io/scenario/road_fields.hpp"
#include "io/scenario/tables.hpp"

namespace throng {
namespace {

constexpr ParamInfo kAnyVehicle{.min = 0, .max = kNone - 1};

/// Returns the end as it was given.
TripEnd declare_road(Fields& fields, uint32_t& road) {
    TripEnd end = road;
    declare_end(fields, "at", "road", end);
    const auto* place = std::get_if<Point>(&end);
    road = place ? fields.roads().road_near(*place) : std::get<uint32_t>(end);
    return end;
}

void declare_speed_limit(Fields& fields, SetSpeedLimit& set) {
    declare_road(fields, set.road);
    fields.required("limit", set.limit, {.unit = "m/s", .min = 0, .max = 100});
    if (set.limit > 0 && set.limit < 0.5F) throw InputError("limit is 0.5 m/s at least, or 0 for the map's");
}

void declare_closure(Fields& fields, CloseRoad& close) {
    declare_road(fields, close.road);
    fields.optional("closed", close.closed);
}

void declare_accident(Fields& fields, WreckVehicle& accident) {
    const bool by_place =
        (fields.reading() || accident.vehicle == kNone) && fields.optional("at", accident.near);
    const bool by_id =
        (fields.reading() || !by_place) && fields.optional("vehicle", accident.vehicle, kAnyVehicle);
    if (by_place == by_id) throw InputError("give either 'at' or 'vehicle'");
}

void declare_knock(Fields& fields, KnockVehicle& knock) {
    fields.required("vehicle", knock.vehicle, kAnyVehicle);
    std::vector velocity{knock.velocity.x, knock.velocity.y};
    fields.required("velocity", velocity, {.unit = "m/s", .min = -100, .max = 100});
    if (velocity.size() != 2) throw InputError("velocity takes two numbers, east and north");
    knock.velocity = {velocity[0], velocity[1]};
}

void declare_emergency(Fields& fields, SendEmergency& send) {
    fields.required("from", send.from);
    fields.required("to", send.to);
    if (!fields.reading()) return;
    for (const Point place : {send.from, send.to}) fields.roads().road_near(place);
}

/// It lies abreast of `at`, or else in the middle of its road, unless it has a `position`.
void declare_detector_place(Fields& fields, Detector& detector) {
    const RoadNetwork& network = network_in(fields);
    uint32_t road = fields.reading() ? kNone : network.lanes[detector.lanes.front()].road;
    const TripEnd given = declare_road(fields, road);
    const IndexRange lanes = network.roads[road].lanes;
    std::optional<uint32_t> lane;
    if (!fields.reading() && detector.lanes.size() < lanes.count)
        lane = detector.lanes.front() - lanes.first + 1;
    fields.optional("lane", lane, {.min = 1, .max = static_cast<double>(lanes.count)});
    detector.lanes.clear();
    for (const uint32_t own : lane ? IndexRange{lanes.first + *lane - 1, 1} : lanes)
        detector.lanes.push_back(own);

    const Path& path = network.lanes[detector.lanes.front()].path;
    if (fields.reading()) {
        const auto* place = std::get_if<Point>(&given);
        detector.position = place ? network.nearest_on(path, *place) : path.length / 2;
    }
    fields.optional("position", detector.position, {.unit = "m", .min = -path.length, .max = path.length});
    if (detector.position < 0) detector.position += path.length;
}

void declare_detector(Fields& fields, Detector& detector) {
    fields.required("name", IdField{detector.id});
    if (detector.id.empty()) throw InputError("a detector's name cannot be empty");
    const std::vector<Detector>& others = fields.scenario().traffic.measurements.detectors;
    if (fields.reading() && std::ranges::count(others, detector.id, &Detector::id) > 0)
        throw InputError("there are two detectors '{}'", detector.id);
    declare_detector_place(fields, detector);
    fields.optional("period", detector.period, kAnyTime);
    if (detector.period > 0 && detector.period < 1)
        throw InputError("period is 1 s at least, or 0 for the whole run");
    if (fields.reading() || detector.begin > fields.scenario().params.begin)
        fields.optional("begin", detector.begin, kAnyTime);
    if (fields.reading() || detector.end <= kAnyTime.max) fields.optional("end", detector.end, kAnyTime);
    if (detector.end <= detector.begin) throw InputError("end must come after begin");
}

Table detector_table() {
    return {.name = "detector",
            .read =
                [](Fields& fields, Scenario& scenario) {
                    Detector detector{.period = 60, .begin = scenario.params.begin};
                    declare_detector(fields, detector);
                    scenario.traffic.measurements.detectors.push_back(std::move(detector));
                    ++scenario.own_traffic.detectors;
                },
            .write =
                [](const Scenario& scenario, const AddEntry& add) {
                    for (Detector detector :
                         last_of(scenario.traffic.measurements.detectors, scenario.own_traffic.detectors)) {
                        if (!detector.lanes.empty())
                            add([&](Fields& fields) { declare_detector(fields, detector); });
                    }
                }};
}

}  // namespace

void add_traffic_tables(std::vector<Table>& tables) {
    tables.insert(tables.end(),
                  {event_table<TrafficCommand>("junction", declare_junction),
                   event_table<TrafficCommand>("speed_limit", declare_speed_limit),
                   event_table<TrafficCommand>("closure", declare_closure),
                   event_table<TrafficCommand>("accident", declare_accident),
                   event_table<TrafficCommand>("knock", declare_knock),
                   event_table<TrafficCommand>("emergency", declare_emergency), detector_table()});
}

}  // namespace throng
