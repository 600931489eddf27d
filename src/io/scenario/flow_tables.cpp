// [[vehicle_type]], [[flow]], [[trip]] and [[demand]].
#include <filesystem>

#include "core/error.hpp"
#include "core/text.hpp"
#include "io/scenario/demand_table.hpp"
#include "io/scenario/road_fields.hpp"
#include "io/scenario/vehicle_types.hpp"

namespace throng {
namespace {

uint32_t type_named(Scenario& scenario, const std::string& name) {
    const uint32_t type = find_vehicle_type(scenario, name);
    if (type != kNone) return type;
    std::vector<std::string_view> known(kVehicleKindNames.begin(), kVehicleKindNames.end());
    for (const VehicleType& other : scenario.traffic.types) known.emplace_back(other.id);
    throw InputError("there is no vehicle type '{}'{}", name, suggestion(name, known));
}

/// `type` comes last, so that its line is blamed if there is no such type.
void declare_flow(Fields& fields, Flow& flow, std::string& type) {
    fields.optional("name", IdField{flow.name});
    declare_end(fields, "from", "from_road", flow.from);
    declare_end(fields, "to", "to_road", flow.to);
    if (flow.per_hour) {
        fields.required("per_hour", *flow.per_hour, {.unit = "1/h", .min = 0, .max = kMostPerHour});
        fields.optional("begin", flow.begin, kAnyTime);
        fields.optional("end", flow.end, kAnyTime);
    } else {
        fields.optional("time", flow.begin, kAnyTime);
    }
    fields.optional("type", IdField{type});
}

void read_flow(Fields& fields, Scenario& scenario, Flow flow) {
    std::string type;
    declare_flow(fields, flow, type);
    if (!type.empty()) flow.type = type_named(scenario, type);
    fields.point_at_entry();
    add_flow(flow, scenario, fields.roads(), fields.file(), fields.entry().line);
}

void write_flows(const Scenario& scenario, const AddEntry& add, bool repeats) {
    for (Flow flow : flows_of(scenario)) {
        std::string type = flow.type == kNone ? "" : scenario.traffic.types[flow.type].id;
        if (flow.per_hour.has_value() == repeats)
            add([&](Fields& fields) { declare_flow(fields, flow, type); });
    }
}

Table flow_table(std::string_view name, bool repeats) {
    return {
        .name = name,
        .read =
            [=](Fields& fields, Scenario& scenario) {
                read_flow(fields, scenario, repeats ? Flow{.per_hour = 0} : Flow{});
            },
        .write = [=](const Scenario& scenario, const AddEntry& add) { write_flows(scenario, add, repeats); }};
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

void add_demand_tables(std::vector<Table>& tables) {
    tables.insert(tables.end(), {vehicle_type_table(),
                                 flow_table("flow", true),
                                 flow_table("trip", false),
                                 {.name = "demand", .read = read_demand}});
}

}  // namespace throng
