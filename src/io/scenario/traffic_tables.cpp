// [[junction]], [[speed_limit]], [[closure]], [[accident]], [[knock]], [[emergency]], [[flow]] and
// [[demand]].
#include <filesystem>

#include "core/error.hpp"
#include "io/scenario/demand_table.hpp"
#include "io/scenario/tables.hpp"

namespace throng {
namespace {

constexpr ParamInfo kAnyVehicle{.min = 0, .max = kNone - 1};

const RoadNetwork& network_in(const Fields& fields) {
    const RoadNetwork& network = fields.scenario().world.map->network;
    if (network.roads.empty()) throw InputError("[[{}]] needs a world with roads", fields.entry().table);
    return network;
}

/// A road is given as a place near it or by its id. It is written as a place, which outlasts a new import.
void declare_road(Fields& fields, std::string_view place_key, std::string_view id_key, uint32_t& road) {
    const RoadNetwork& network = network_in(fields);
    std::optional<Point> place;
    std::string id;
    if (!fields.reading() && road < network.roads.size()) {
        const Path& path = network.lanes[network.roads[road].lanes.first].path;
        place = network.point_at(path, path.length / 2);
    }
    fields.optional(place_key, place);
    fields.optional(id_key, id);
    if (!fields.reading()) return;
    if (place.has_value() != id.empty()) throw InputError("give either '{}' or '{}'", place_key, id_key);
    road = place ? fields.roads().road_near(*place) : fields.roads().road_named(id);
}

void declare_junction(Fields& fields, SetJunction& set) {
    const RoadNetwork& network = network_in(fields);
    Point place = set.junction < network.junctions.size() ? network.junctions[set.junction].centre : Point{};
    fields.required("at", place);
    if (fields.reading()) set.junction = fields.roads().junction_near(place);
    fields.required("control", ChoiceField{set.control, kJunctionControlNames});
    if (!fields.reading() && set.control != JunctionControl::Light) return;
    fields.optional("green", set.timing.green, {.unit = "s", .min = 0, .max = 600});
    fields.optional("amber", set.timing.amber, {.unit = "s", .min = 0, .max = 60});
    fields.optional("all_red", set.timing.all_red, {.unit = "s", .min = 0, .max = 60});
    fields.optional("actuated", set.timing.actuated);
}

void declare_speed_limit(Fields& fields, SetSpeedLimit& set) {
    declare_road(fields, "at", "road", set.road);
    fields.required("limit", set.limit, {.unit = "m/s", .min = 0, .max = 100});
    if (set.limit > 0 && set.limit < 0.5F) throw InputError("limit is 0.5 m/s at least, or 0 for the map's");
}

void declare_closure(Fields& fields, CloseRoad& close) {
    declare_road(fields, "at", "road", close.road);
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

void declare_flow(Fields& fields, Flow& flow) {
    fields.optional("name", flow.name);
    declare_road(fields, "from", "from_road", flow.from);
    declare_road(fields, "to", "to_road", flow.to);
    fields.required("per_hour", flow.per_hour, {.unit = "1/h", .min = 0, .max = kMostPerHour});
    fields.optional("begin", flow.begin, kAnyTime);
    fields.optional("end", flow.end, kAnyTime);
}

Table flow_table() {
    return {.name = "flow",
            .read =
                [](Fields& fields, Scenario& scenario) {
                    Flow flow;
                    declare_flow(fields, flow);
                    add_flow(flow, scenario);
                },
            .write =
                [](const Scenario& scenario, const AddEntry& add) {
                    for (Flow flow : flows_of(scenario))
                        add([&](Fields& fields) { declare_flow(fields, flow); });
                }};
}

/// Its rows become flows, and are saved as such.
void read_demand(Fields& fields, Scenario& scenario) {
    std::string file;
    fields.required("file", file);
    network_in(fields);
    read_demand_table((std::filesystem::path(scenario.path).parent_path() / file).string(), scenario,
                      fields.roads());
}

}  // namespace

void add_traffic_tables(std::vector<Table>& tables) {
    tables.insert(tables.end(), {event_table<TrafficCommand>("junction", declare_junction),
                                 event_table<TrafficCommand>("speed_limit", declare_speed_limit),
                                 event_table<TrafficCommand>("closure", declare_closure),
                                 event_table<TrafficCommand>("accident", declare_accident),
                                 event_table<TrafficCommand>("knock", declare_knock),
                                 event_table<TrafficCommand>("emergency", declare_emergency),
                                 flow_table(),
                                 {.name = "demand", .read = read_demand}});
}

}  // namespace throng
