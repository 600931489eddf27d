#include "io/scenario/road_fields.hpp"

#include "core/error.hpp"

namespace throng {

const RoadNetwork& network_in(const Fields& fields) {
    const RoadNetwork& network = fields.scenario().world.map->network;
    if (network.roads.empty()) throw InputError("[[{}]] needs a world with roads", fields.entry().table);
    return network;
}

void declare_end(Fields& fields, std::string_view place_key, std::string_view id_key, TripEnd& end) {
    const RoadNetwork& network = network_in(fields);
    std::optional<Point> place;
    std::string id;
    if (!fields.reading() && std::get<uint32_t>(end) < network.roads.size()) {
        const Path& path = network.lanes[network.roads[std::get<uint32_t>(end)].lanes.first].path;
        place = network.point_at(path, path.length / 2);
    }
    fields.optional(place_key, place);
    fields.optional(id_key, IdField{id});
    if (!fields.reading()) return;
    if (place.has_value() != id.empty()) throw InputError("give either '{}' or '{}'", place_key, id_key);
    end = place ? TripEnd(*place) : TripEnd(fields.roads().road_named(id));
}

}  // namespace throng
