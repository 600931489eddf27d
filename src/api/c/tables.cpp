// The C interface's tables. Each of its structs is a count and then a pointer for each column, or two for a
// column of lists, in the order in which the columns were added. So one function fills them all.
#include <cstring>

#include "api/c/handles.hpp"

namespace throng::c {
namespace {

std::vector<const void*> pointers_into(const PublicTable& table, ShownTable& shown) {
    std::vector<const void*> pointers;
    shown.texts.clear();
    for (const PublicColumn& column : table.columns()) {
        pointers.push_back(column.items.get());
        if (column.starts) pointers.push_back(column.starts->items.get());
        if (column.format != PublicColumn::Format::Text) continue;
        std::vector<const char*>& texts = shown.texts.emplace_back();
        for (const std::string& text : column.texts()) texts.push_back(text.c_str());
        pointers.back() = static_cast<const void*>(texts.data());
    }
    return pointers;
}

template <class Table>
ThrongStatus show(ThrongSimulator simulator, std::string_view name, const Table** result) {
    return with(simulator, [&](OpenSimulator& open) {
        given(result, "table");
        const PublicTable& table = read_table(open.simulator, name);
        ShownTable& shown = open.tables[name];
        const std::vector<const void*> pointers = pointers_into(table, shown);
        const std::span bytes = std::as_bytes(std::span(pointers));
        if (sizeof(size_t) + bytes.size() != sizeof(Table))
            throw std::logic_error("a table does not fit its struct");
        if (!shown.members) shown.members = std::make_shared<Table>();
        auto* const members = static_cast<Table*>(shown.members.get());
        members->count = table.rows();
        std::memcpy(reinterpret_cast<std::byte*>(members) + sizeof(size_t), bytes.data(), bytes.size());
        *result = members;
    });
}

}  // namespace
}  // namespace throng::c

using throng::c::show;

ThrongStatus throng_agents(ThrongSimulator simulator, uint8_t kind, const ThrongAgents** table) {
    using throng::kAgentKindNames;
    return show(simulator, kind < kAgentKindNames.size() ? kAgentKindNames[kind] : "", table);
}

ThrongStatus throng_roads(ThrongSimulator simulator, const ThrongRoads** table) {
    return show(simulator, "roads", table);
}

ThrongStatus throng_lanes(ThrongSimulator simulator, const ThrongLanes** table) {
    return show(simulator, "lanes", table);
}

ThrongStatus throng_movements(ThrongSimulator simulator, const ThrongMovements** table) {
    return show(simulator, "movements", table);
}

ThrongStatus throng_junctions(ThrongSimulator simulator, const ThrongJunctions** table) {
    return show(simulator, "junctions", table);
}

ThrongStatus throng_buildings(ThrongSimulator simulator, const ThrongBuildings** table) {
    return show(simulator, "buildings", table);
}

ThrongStatus throng_courtyards(ThrongSimulator simulator, const ThrongCourtyards** table) {
    return show(simulator, "courtyards", table);
}

ThrongStatus throng_walls(ThrongSimulator simulator, const ThrongWalls** table) {
    return show(simulator, "walls", table);
}

ThrongStatus throng_rocks(ThrongSimulator simulator, const ThrongRocks** table) {
    return show(simulator, "rocks", table);
}

ThrongStatus throng_vehicle_types(ThrongSimulator simulator, const ThrongVehicleTypes** table) {
    return show(simulator, "vehicle_types", table);
}

ThrongStatus throng_vehicles(ThrongSimulator simulator, const ThrongVehicles** table) {
    return show(simulator, "vehicles", table);
}

ThrongStatus throng_backlog(ThrongSimulator simulator, const ThrongBacklog** table) {
    return show(simulator, "backlog", table);
}

ThrongStatus throng_lane_traffic(ThrongSimulator simulator, const ThrongLaneTraffic** table) {
    return show(simulator, "lane_traffic", table);
}

ThrongStatus throng_signals(ThrongSimulator simulator, const ThrongSignals** table) {
    return show(simulator, "signals", table);
}

ThrongStatus throng_lights(ThrongSimulator simulator, const ThrongLights** table) {
    return show(simulator, "lights", table);
}

ThrongStatus throng_phases(ThrongSimulator simulator, const ThrongPhases** table) {
    return show(simulator, "phases", table);
}

ThrongStatus throng_detectors(ThrongSimulator simulator, const ThrongDetectors** table) {
    return show(simulator, "detectors", table);
}

ThrongStatus throng_arcs(ThrongSimulator simulator, const ThrongArcs** table) {
    return show(simulator, "arcs", table);
}

ThrongStatus throng_contacts(ThrongSimulator simulator, const ThrongContacts** table) {
    return show(simulator, "contacts", table);
}

ThrongStatus throng_events(ThrongSimulator simulator, const ThrongEvents** table) {
    return show(simulator, "events", table);
}

ThrongStatus throng_hearings(ThrongSimulator simulator, const ThrongHearings** table) {
    return show(simulator, "hearings", table);
}
