// The tables of what does not move.
#include "api/internals.hpp"
#include "world/movement_names.hpp"

namespace throng {
namespace {

using PlaceList = std::vector<Simulator::Place>;

void append_shape(const RoadNetwork& network, const Path& path, PlaceList& places) {
    for (const PathVertex& vertex : network.vertices_of(path))
        places.push_back({path.origin.x + vertex.at.x, path.origin.y + vertex.at.y});
}

void append_ring(const Polygon& ring, PlaceList& places) {
    for (const Point corner : ring) places.push_back({corner.x, corner.y});
}

/// No command changes the map, so such a table is filled once.
template <class View, class Fill>
const View& lasting_table(Simulator::Internals& self, std::string_view name, const Fill& fill) {
    if (const View* view = self.tables[name].shown_as<View>()) return *view;
    PublicTable& table = self.fresh_table(name);
    return table.show_as<View>(fill(table, self.network()));
}

}  // namespace

Simulator::Bounds Simulator::bounds() const {
    const Box& box = internals().simulation.world().bounds;
    return {{box.min.x, box.min.y}, {box.max.x, box.max.y}};
}

const Simulator::Roads& Simulator::roads() {
    return lasting_table<Roads>(internals(), "roads", [](PublicTable& table, const RoadNetwork& network) {
        const std::vector<Road>& rows = network.roads;
        return Roads{
            table.add<std::string>("id", rows_below(rows.size()),
                                   [&](uint32_t road) { return network.id_of(road); }),
            table.add<std::string>("name", rows, [&](const Road& it) { return network.texts[it.name]; }),
            table.add<uint32_t>("from_junction", rows, &Road::from),
            table.add<uint32_t>("to_junction", rows, &Road::to),
            table.add_lists<uint32_t>("lanes", rows,
                                      [](const Road& it, std::vector<uint32_t>& lanes) {
                                          for (const uint32_t lane : it.lanes) lanes.push_back(lane);
                                      }),
            table.add<int8_t>("layer", rows, &Road::layer)};
    });
}

const Simulator::Lanes& Simulator::lanes() {
    return lasting_table<Lanes>(internals(), "lanes", [](PublicTable& table, const RoadNetwork& network) {
        const std::vector<Lane>& rows = network.lanes;
        const auto id_of = [&](uint32_t lane) {
            const uint32_t road = rows[lane].road;
            return fmt::format("{}_{}", network.id_of(road), lane - network.roads[road].lanes.first);
        };
        return Lanes{table.add<std::string>("id", rows_below(rows.size()), id_of),
                     table.add<uint32_t>("road", rows, &Lane::road),
                     table.add<float>("length", rows, [](const Lane& it) { return it.path.length; }),
                     table.add<float>("width", rows, &Lane::width),
                     table.add<float>("speed_limit", rows, &Lane::speed_limit),
                     table.add_lists<Place>("shape", rows, [&](const Lane& it, PlaceList& places) {
                         append_shape(network, it.path, places);
                     })};
    });
}

const Simulator::Movements& Simulator::movements() {
    static_assert(static_cast<int>(Turn::Back) == static_cast<int>(throng::Turn::Back));
    return lasting_table<Movements>(
        internals(), "movements", [](PublicTable& table, const RoadNetwork& network) {
            const std::vector<Movement>& rows = network.movements;
            return Movements{
                table.add<uint32_t>("from_lane", rows, &Movement::from),
                table.add<uint32_t>("to_lane", rows, &Movement::to),
                table.add<uint32_t>("junction", rows, &Movement::junction),
                table.add<Turn>("turn", rows, &Movement::turn),
                table.add<float>("length", rows, [](const Movement& it) { return it.path.length; }),
                table.add_lists<Place>("shape", rows, [&](const Movement& it, PlaceList& places) {
                    append_shape(network, it.path, places);
                })};
        });
}

const Simulator::Junctions& Simulator::junctions() {
    return lasting_table<Junctions>(
        internals(), "junctions", [](PublicTable& table, const RoadNetwork& network) {
            const std::vector<Junction>& rows = network.junctions;
            const auto append_outline = [&](const Junction& it, PlaceList& places) {
                for (const Vec2 corner : network.outline_of(it))
                    places.push_back({it.centre.x + corner.x, it.centre.y + corner.y});
            };
            return Junctions{table.add<std::string>("id", rows_below(rows.size()),
                                                    [&](uint32_t row) { return junction_id(network, row); }),
                             table.add<double>("x", rows, [](const Junction& it) { return it.centre.x; }),
                             table.add<double>("y", rows, [](const Junction& it) { return it.centre.y; }),
                             table.add_lists<Place>("outline", rows, append_outline),
                             table.add<int8_t>("layer", rows, &Junction::layer)};
        });
}

const Simulator::Buildings& Simulator::buildings() {
    PublicTable& table = internals().fresh_table("buildings");
    const std::span<const Building> rows = internals().simulation.world().obstacles.buildings();
    return table.show_as(
        Buildings{table.add<float>("height", rows, &Building::height),
                  table.add_lists<Place>("outline", rows, [](const Building& it, PlaceList& places) {
                      append_ring(it.rings.front(), places);
                  })});
}

const Simulator::Courtyards& Simulator::courtyards() {
    using Yard = std::pair<uint32_t, const Polygon*>;
    PublicTable& table = internals().fresh_table("courtyards");
    const std::span<const Building> all = internals().simulation.world().obstacles.buildings();
    std::vector<Yard> rows;
    for (const uint32_t building : rows_below(all.size())) {
        for (const Polygon& ring : std::span(all[building].rings).subspan(1))
            rows.emplace_back(building, &ring);
    }
    return table.show_as(Courtyards{
        table.add<uint32_t>("building", rows, &Yard::first),
        table.add_lists<Place>("outline", rows,
                               [](const Yard& it, PlaceList& places) { append_ring(*it.second, places); })});
}

const Simulator::Walls& Simulator::walls() {
    PublicTable& table = internals().fresh_table("walls");
    const std::span<const Wall> rows = internals().simulation.world().obstacles.placed_walls();
    return table.show_as(Walls{table.add<double>("x1", rows, [](const Wall& it) { return it.a.x; }),
                               table.add<double>("y1", rows, [](const Wall& it) { return it.a.y; }),
                               table.add<double>("x2", rows, [](const Wall& it) { return it.b.x; }),
                               table.add<double>("y2", rows, [](const Wall& it) { return it.b.y; })});
}

const Simulator::Rocks& Simulator::rocks() {
    PublicTable& table = internals().fresh_table("rocks");
    const std::span<const Rock> rows = internals().simulation.world().obstacles.rocks();
    return table.show_as(Rocks{table.add<double>("x", rows, [](const Rock& it) { return it.at.x; }),
                               table.add<double>("y", rows, [](const Rock& it) { return it.at.y; }),
                               table.add<double>("radius", rows, &Rock::radius)});
}

const Simulator::VehicleTypes& Simulator::vehicle_types() {
    using Type = std::pair<std::string_view, VehicleKind>;
    PublicTable& table = internals().fresh_table("vehicle_types");
    std::vector<Type> rows;
    for (const uint32_t kind : rows_below(kVehicleKindNames.size()))
        rows.emplace_back(kVehicleKindNames[kind], static_cast<VehicleKind>(kind));
    for (const VehicleType& type : internals().simulation.traffic().setup().types)
        rows.emplace_back(type.id, type.kind);
    return table.show_as(VehicleTypes{table.add<std::string>("id", rows, &Type::first),
                                      table.add<uint32_t>("looks_like", rows, &Type::second)});
}

}  // namespace throng
